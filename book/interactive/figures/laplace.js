import { twoClasses } from "examples";
import { Figure, pair, powerOfTen } from "figure";
import { dot, scale, sum } from "linalg";
import { ellipse, laplaceApproximation, logisticObjective, normalDensity } from "models";

/** The posterior's share of each cell of a grid over the plot, its two marginals, and its mean. */
export function onGrid(plot, objective, mode) {
  const lowest = objective.value(mode);
  const { xs, ys, values } = plot.grid((w) => Math.exp(lowest - objective.value(w)), 81);
  const total = sum(values.map(sum));
  const shares = values.map((column) => scale(column, 1 / total));
  const marginals = [shares.map(sum), ys.map((_, j) => sum(shares.map((column) => column[j])))];
  return { xs, ys, values: shares, marginals, mean: [dot(xs, marginals[0]), dot(ys, marginals[1])] };
}

/** The height of the contour that holds the given probability. */
function levelHolding({ values }, mass) {
  let held = 0;
  return values.flat().sort((a, b) => b - a).find((share) => (held += share) >= mass);
}

export function render(root) {
  const figure = new Figure(root);
  const joint = figure.plot({
    title: "Contours of the exact posterior and of its Laplace approximation",
    x: [0, 1], y: [0, 1], xLabel: "w₁", yLabel: "w₂", equal: true,
  });
  const marginal = figure.plot({ title: "Both densities of w₁", x: [0, 1], y: [0, 1], xLabel: "w₁", yLabel: "density" });
  figure.legend({ "Exact (contours hold 50% and 95%)": "line blue", Laplace: "line orange dashed", MAP: "dot orange", "Exact mean": "dot blue hollow" });
  const count = figure.slider("Examples N", { min: 2, max: 100, step: 1, value: 8 });
  const prior = figure.slider("Prior precision λ", { min: -1, max: 1, step: 0.1, value: -1, show: powerOfTen });
  figure.start(() => {
    const { X, y } = twoClasses(count.value);
    const objective = logisticObjective(X, y, 10 ** prior.value);
    const laplace = laplaceApproximation(objective, 2);
    // The axes follow the posterior, so that the grid holds nearly all of it and still resolves it.
    const reach = 5 * Math.sqrt(Math.max(laplace.cov[0][0], laplace.cov[1][1]));
    [joint.x, joint.y] = laplace.mean.map((centre) => [centre - reach, centre + reach]);
    const exact = onGrid(joint, objective, laplace.mean);
    const gaussian = (w) => normalDensity(w, laplace.mean[0], laplace.cov[0][0]);
    const density = exact.xs.map((w, i) => [w, exact.marginals[0][i] / (exact.xs[1] - exact.xs[0])]);
    [marginal.x, marginal.y] = [joint.x, [0, 1.25 * gaussian(laplace.mean[0])]];
    joint.clear();
    marginal.clear();
    for (const mass of [0.5, 0.95]) {
      joint.contour(exact, levelHolding(exact, mass), "blue");
      joint.line(ellipse(laplace, mass), "orange dashed");
    }
    joint.dots([exact.mean], "blue hollow");
    joint.dots([laplace.mean], "orange");
    marginal.area(density, "blue");
    marginal.line(density, "blue");
    marginal.curve(gaussian, "orange dashed");
    return `The approximation is centred on the MAP, ${pair(laplace.mean)}. The posterior's mean, from the grid, is ${pair(exact.mean)}.`;
  });
}
