import { Figure, fixed, pair } from "figure";
import { dot } from "linalg";
import { softmax } from "models";

const COLOURS = ["blue", "orange", "green"];

export function render(root) {
  const figure = new Figure(root);
  const plot = figure.plot({
    title: "The regions of three classes, and their weight vectors",
    x: [-4, 4], y: [-3, 3], xLabel: "x₁", yLabel: "x₂", equal: true,
  });
  figure.legend({ "Weights w₁": "dot blue", "w₂": "dot orange", "w₃": "dot green", "Test input": "dot ink", Boundaries: "line ink" });
  const gain = figure.slider("Multiply every score by", { min: 0.1, max: 4, step: 0.1, value: 1 });
  const intercept = figure.slider("Intercept of class 3", { min: -5, max: 5, step: 0.1, value: 0 });
  const weights = [[-1.6, 0.8], [1.6, 1], [0.2, -1.6]].map((at, k) =>
    figure.handle(plot, `The weights of class ${k + 1}`, COLOURS[k], { at }),
  );
  const probe = figure.handle(plot, "The test input", "ink", { at: [0.3, 1.8] });
  figure.start(() => {
    const scores = (x) => weights.map((w, k) => gain.value * (dot(w.at, x) + (k === 2 ? intercept.value : 0)));
    plot.shade((x) => softmax(scores(x)), COLOURS);
    weights.forEach((w, k) => {
      const lead = (x) => scores(x)[k] - Math.max(...scores(x).filter((_, other) => other !== k));
      plot.contour(plot.grid(lead, 81), 0, "ink");
      plot.line([[0, 0], w.at], `${COLOURS[k]} dashed`);
    });
    const [first, second, third] = softmax(scores(probe.at)).map((p) => fixed(p));
    return `At the test input ${pair(probe.at)}, classes 1, 2 and 3 have probabilities ${first}, ${second} and ${third}.`;
  });
}
