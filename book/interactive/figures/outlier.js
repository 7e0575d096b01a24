import { Figure, fixed } from "figure";
import { dot } from "linalg";
import { leastAbsoluteLine, linearPosterior, normals } from "models";

const POINTS = normals(5, 12, 1).map(([noise], n) => [0.5 + 0.5 * n, 1 + 0.8 * (0.5 + 0.5 * n) + 0.4 * noise]);
const leastSquaresLine = (points) =>
  linearPosterior(points.map(([x]) => [1, x]), points.map(([, y]) => y), 1, 0, 2).mean;

export function render(root) {
  const figure = new Figure(root);
  const plot = figure.plot({
    title: "Lines fitted under Gaussian and Laplace noise to data with one outlier",
    x: [0, 30], y: [-8, 16], xLabel: "x", yLabel: "y",
  });
  figure.legend({ "Gaussian noise": "line blue", "Laplace noise": "line orange dashed", "Gaussian noise, outlier left out": "line ink thin" });
  const y = figure.slider("The outlier's y", { min: -8, max: 16, step: 0.1, value: -6 });
  const x = figure.slider("The outlier's x", { min: 0, max: 30, step: 0.1, value: 5.8 });
  const outlier = figure.handle(plot, "The outlier", "green", {
    get at() {
      return [x.value, y.value];
    },
    set at(point) {
      [x.value, y.value] = point;
    },
  });
  figure.start(() => {
    const points = [...POINTS, outlier.at];
    const [clean, gaussian, laplace] = [leastSquaresLine(POINTS), leastSquaresLine(points), leastAbsoluteLine(points)];
    plot.curve((t) => dot(clean, [1, t]), "ink thin");
    plot.curve((t) => dot(gaussian, [1, t]), "blue");
    plot.curve((t) => dot(laplace, [1, t]), "orange dashed");
    plot.dots(POINTS, "ink", 3.5);
    return `The slope is ${fixed(gaussian[1])} under Gaussian noise and ${fixed(laplace[1])} under Laplace noise. ` +
      `Without the outlier it is ${fixed(clean[1])}.`;
  });
}
