import { Figure, fixed, pair, powerOfTen } from "figure";
import { dot } from "linalg";
import { colour, ellipse, linearPosterior, linearPredictive, normals } from "models";

// A seed whose twelve draws are spread as the Gaussian is.
const NORMALS = normals(55, 12, 2);

export function render(root) {
  const figure = new Figure(root);
  const data = figure.plot({
    title: "The data, lines drawn from the posterior, and the predictive band",
    x: [-3, 3], y: [-3, 3], xLabel: "x (click to add a point)", yLabel: "y", equal: true,
  });
  const weights = figure.plot({
    title: "The prior and posterior over intercept and slope",
    x: [-3, 3], y: [-3, 3], xLabel: "intercept", yLabel: "slope", equal: true,
  });
  figure.legend({ "Posterior mean": "line blue", "95% region": "area blue", "Posterior draws": "line orange thin", "Prior, 95%": "line green dashed" });
  const noise = figure.slider("Noise precision β", { min: -0.5, max: 2, step: 0.1, value: 0.8, show: powerOfTen });
  const prior = figure.slider("Prior precision λ", { min: -1, max: 2, step: 0.1, value: 0, show: powerOfTen });
  const points = [[1, 1.1]];
  figure.picker(data, "Add a point", (point) => points.push(point));
  figure.button("Remove the last point", () => points.pop());
  figure.button("Remove all", () => points.splice(0));
  figure.start(() => {
    const [beta, lam] = [10 ** noise.value, 10 ** prior.value];
    const posterior = linearPosterior(points.map(([x]) => [1, x]), points.map(([, y]) => y), beta, lam, 2);
    const spread = (x) => Math.sqrt(linearPredictive(posterior, [1, x], beta).variance);
    const mean = (x) => dot(posterior.mean, [1, x]);
    const draws = colour(posterior, NORMALS);
    data.band((x) => mean(x) - 1.96 * spread(x), (x) => mean(x) + 1.96 * spread(x), "blue");
    for (const w of draws) data.curve((x) => dot(w, [1, x]), "orange thin");
    data.curve(mean, "blue");
    data.dots(points, "ink", 5);
    weights.line(ellipse(linearPosterior([], [], beta, lam, 2), 0.95), "green dashed");
    weights.area(ellipse(posterior, 0.95), "blue");
    weights.line(ellipse(posterior, 0.95), "blue thin");
    weights.dots(draws, "orange", 3);
    weights.dots([posterior.mean], "blue");
    return `N = ${points.length}. The posterior mean is ${pair(posterior.mean)}. The predictive standard deviation is ` +
      `${fixed(spread(0))} at x = 0 and ${fixed(spread(3))} at x = 3. Noise alone would give ${fixed(beta ** -0.5)}.`;
  });
}
