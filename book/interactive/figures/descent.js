import { twoClasses } from "examples";
import { Figure, fixed } from "figure";
import { gradientStep, iterate, laplaceApproximation, logisticObjective, newtonStep } from "models";

const { X, y } = twoClasses(60);
const OBJECTIVE = logisticObjective(X, y, 1);
const BEST = laplaceApproximation(OBJECTIVE, 2).mean;
const SMALLEST_GAP = 1e-10;
const gap = (w) => Math.max(OBJECTIVE.value(w) - OBJECTIVE.value(BEST), SMALLEST_GAP);

function describe(w) {
  if (gap(w) === SMALLEST_GAP) return "within 10⁻¹⁰ of";
  return `${gap(w) < 0.01 ? gap(w).toExponential(1).replace("-", "−") : fixed(gap(w))} above`;
}

export function render(root) {
  const figure = new Figure(root);
  const weights = figure.plot({
    title: "The paths of gradient descent and Newton's method on the objective's contours",
    x: [-2, 5], y: [-4, 2], xLabel: "w₁", yLabel: "w₂", equal: true,
  });
  const progress = figure.plot({
    title: "Height above the minimum after each step",
    x: [0, 30], y: [-10.5, 3], xLabel: "step", yLabel: "log₁₀ height above minimum",
  });
  figure.legend({ "Gradient descent": "line orange", "Newton, step halved if uphill": "line blue dashed", "Start (drag it)": "dot green" });
  const size = figure.slider("Gradient step size", { min: 0.01, max: 0.15, step: 0.005, value: 0.03 });
  const steps = figure.slider("Steps", { min: 1, max: 30, step: 1, value: 15 });
  const start = figure.handle(weights, "The starting point", "green", { at: [-1, -2.5] });
  const heights = weights.grid(gap);
  figure.start(() => {
    for (const level of [0.5, 2, 5, 10, 20, 40, 80, 160]) weights.contour(heights, level, "ink thin");
    const descent = iterate((w) => gradientStep(OBJECTIVE, w, size.value), start.at, steps.value);
    const newton = iterate((w) => newtonStep(OBJECTIVE, w), start.at, steps.value);
    for (const [path, style] of [[descent, "orange"], [newton, "blue dashed"]]) {
      for (const [plot, points] of [[weights, path], [progress, path.map((w, t) => [t, Math.log10(gap(w))])]]) {
        plot.line(points, style);
        plot.dots(points, style.split(" ")[0], 3);
      }
    }
    return `After step ${steps.value}, gradient descent is ${describe(descent.at(-1))} the minimum, ` +
      `and Newton's method is ${describe(newton.at(-1))} it.`;
  });
}
