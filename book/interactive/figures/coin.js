import { Figure, fixed } from "figure";
import { linspace } from "linalg";
import { betaDensity, coinEstimates } from "models";

export function render(root) {
  const figure = new Figure(root);
  const plot = figure.plot({
    title: "The prior, likelihood and posterior of a coin's bias",
    x: [0, 1], y: [0, 4], xLabel: "θ, the probability of heads", yLabel: "density",
  });
  figure.legend({ Prior: "line green dashed", "Likelihood, scaled to area 1": "line orange dotted", Posterior: "line blue" });
  const sliders = [
    figure.slider("Heads", { min: 0, max: 50, step: 1, value: 4 }),
    figure.slider("Tails", { min: 0, max: 50, step: 1, value: 1 }),
    figure.slider("Prior a", { min: 1, max: 20, step: 1, value: 3 }),
    figure.slider("Prior b", { min: 1, max: 20, step: 1, value: 3 }),
  ];
  figure.start(() => {
    const [heads, tails, a, b] = sliders.map((slider) => slider.value);
    const curves = [betaDensity(a, b), betaDensity(heads + 1, tails + 1), betaDensity(heads + a, tails + b)];
    const [prior, likelihood, posterior] = curves;
    plot.y = [0, Math.max(4, ...curves.flatMap((f) => linspace(0, 1, 201).map((theta) => 1.08 * f(theta))))];
    plot.clear();
    plot.band(() => 0, posterior, "blue");
    plot.curve(prior, "green dashed");
    plot.curve(likelihood, "orange dotted");
    plot.curve(posterior, "blue");
    const { mle, map, predictive } = coinEstimates(heads, tails, a, b);
    if (!Number.isNaN(mle)) plot.dots([[mle, likelihood(mle)]], "orange");
    if (!Number.isNaN(map)) plot.dots([[map, posterior(map)]], "blue");
    const show = (estimate) => (Number.isNaN(estimate) ? "not defined" : fixed(estimate));
    return `The posterior is Beta(${heads + a}, ${tails + b}). The probability of heads on the next toss is ` +
      `${show(mle)} by MLE, ${show(map)} by MAP, and ${show(predictive)} by averaging over the posterior.`;
  });
}
