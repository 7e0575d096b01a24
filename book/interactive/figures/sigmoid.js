import { twoClasses } from "examples";
import { Figure, fixed } from "figure";
import { clamp, dot } from "linalg";
import { logisticObjective, sigmoid } from "models";

const { X, y } = twoClasses(40);
const CLASS_STYLES = ["blue hollow", "orange"];

export function render(root) {
  const figure = new Figure(root);
  const inputs = figure.plot({
    title: "The probability of class 1 over the inputs, and the boundary",
    x: [-4, 4], y: [-3.4, 3.4], xLabel: "x₁", yLabel: "x₂", equal: true,
  });
  const scores = figure.plot({
    title: "The sigmoid, with each example's label at its score",
    x: [-8, 8], y: [-0.08, 1.08], xLabel: "score wᵀx", yLabel: "probability of class 1",
  });
  figure.legend({ "Class 0": "dot blue hollow", "Class 1": "dot orange", Boundary: "line ink", "Probability 0.1 and 0.9": "line ink thin", Sigmoid: "line green" });
  const sliders = [["Weight w₁", 1], ["Weight w₂", 0.5], ["Intercept", 0]].map(([label, value]) =>
    figure.slider(label, { min: -4, max: 4, step: 0.1, value }),
  );
  figure.start(() => {
    const w = sliders.map((slider) => slider.value);
    const score = (x) => dot(w, [...x, 1]);
    inputs.shade((x) => [sigmoid(-score(x)), sigmoid(score(x))], ["blue", "orange"]);
    for (const [level, style] of [[-Math.log(9), "ink thin"], [0, "ink"], [Math.log(9), "ink thin"]]) {
      inputs.contour(inputs.grid(score, 2), level, style);
      scores.vertical(level, style);
    }
    scores.curve(sigmoid, "green");
    X.forEach((x, n) => {
      inputs.dots([x], CLASS_STYLES[y[n]]);
      scores.dots([[clamp(score(x), scores.x), y[n]]], CLASS_STYLES[y[n]]);
    });
    const right = X.filter((x, n) => Number(score(x) >= 0) === y[n]).length;
    const nll = logisticObjective(X.map((x) => [...x, 1]), y, 0).value(w);
    return `${right} of the ${X.length} examples are on their own side of the boundary. The NLL is ${fixed(nll)}.`;
  });
}
