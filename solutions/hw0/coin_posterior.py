# mypy takes a decorated class for the class itself, which has no `cases`.
# mypy: disable-error-code="attr-defined, untyped-decorator"

# %% [markdown]
# ## A belief that learns
# The whole posterior of a coin fits in two numbers, so an object can learn for ever without storing its data.
#
# Write a class that holds the posterior over $\theta$. {{ prior }} Its two numbers are passed when the object
# is made. `update` takes an integer array `y` of new observations, and may be called any number of times, or
# never. {{ experiment }} {{ "Each call passes its own $m$ as `m`." * (experiment == "batches") }}
# The other methods describe the belief as it then stands. You may assume that its density falls to zero at
# both ends.
#
# $\mathrm{Beta}(\alpha, \beta)$ has the variance $\alpha\beta / [(\alpha + \beta)^2 (\alpha + \beta + 1)]$.

# %%
from typing import Any

import numpy as np
from scipy import stats

from autograder.declaring import Forms, Mistake, exercise
from lecture_lib import coin
from solutions.hw0._coin import BATCH, EXPERIMENTS, PRIORS, as_flips
from solutions.inputs import Array, Case, Form, Generator

APPLICATION = """
import matplotlib.pyplot as plt

met = np.random.default_rng(6).permutation(is_gentoo)
records = {{ RECORDS[experiment.name] }}
belief, history = Coin{{ prior.tried }}, []
for record in records[:60]:
    belief.update(np.array([record]){{ ", 5" * (experiment == "batches") }})
    history.append([belief.map_estimate(), belief.predict(), belief.variance() ** 0.5])
modes, chances, spreads = np.array(history, dtype=float).T
steps = np.arange(1, len(history) + 1)
plt.plot(steps, chances, label="predictive")
plt.plot(steps, modes, "--", label="MAP")
plt.fill_between(steps, chances - 2 * spreads, chances + 2 * spreads, alpha=0.2)
plt.axhline(is_gentoo.mean(), color="k", linestyle=":", label="share among all the birds")
plt.gca().set(xlabel="observations", ylabel="probability of a Gentoo")
plt.legend()
plt.show()
"""
RECORDS = {
    "flips": "met",
    "batches": "met[:330].reshape(-1, 5).sum(axis=1)",
    "until_heads": "np.diff(np.flatnonzero(met), prepend=-1)",
    "streaks": "np.diff(np.flatnonzero(1 - met), prepend=-1) - 1",
}


@exercise(
    position=30,
    section="full-posterior",
    forms=Forms(experiment=EXPERIMENTS, prior=PRIORS),
    application=APPLICATION,
    application_intro="Meet the penguins in a random order, and call a Gentoo heads. The band is two of your "
    "posterior's standard deviations on each side. The MAP and the prediction differ only while data are "
    "few.",
)
class Coin:
    def __init__(self, a: float, b: float, c: float, s: float, u: float, v: float, form: Form) -> None:
        """Start from the prior."""
        if form.prior == "beta":
            self.alpha, self.beta = a, b
        elif form.prior == "mean_and_strength":
            self.alpha, self.beta = s * c, s * (1 - c)
        else:
            self.alpha, self.beta = u + 1, v + 1

    def update(self, y: Array, m: int, form: Form) -> None:
        """Learn from more observations."""
        if form.experiment == "flips":
            heads, tails = np.sum(y), len(y) - np.sum(y)
        elif form.experiment == "batches":
            heads, tails = np.sum(y), m * len(y) - np.sum(y)
        elif form.experiment == "until_heads":
            heads, tails = len(y), np.sum(y) - len(y)
        else:
            heads, tails = np.sum(y), len(y)
        self.alpha, self.beta = self.alpha + heads, self.beta + tails

    def map_estimate(self) -> float:
        """Return the most probable theta."""
        return (self.alpha - 1) / (self.alpha + self.beta - 2)

    def predict(self) -> float:
        """Return the probability that the next single flip is a head, averaged over theta."""
        return self.alpha / (self.alpha + self.beta)

    def variance(self) -> float:
        """Return the variance of theta."""
        total = self.alpha + self.beta
        return self.alpha * self.beta / (total**2 * (total + 1))


@Coin.script
def learn_then_describe(Coin: Any, prior: Case, updates: list[Case]) -> Case:
    belief = Coin(*prior)
    for arguments in updates:
        belief.update(*arguments)
    map_estimate, predict, variance = belief.map_estimate(), belief.predict(), belief.variance()
    return map_estimate, predict, variance


@Coin.reference
def by_library(prior: Case, updates: list[Case], form: Form) -> Case:
    flips = [flip for arguments in updates for flip in as_flips(form.experiment, *arguments)]
    before = coin.Beta(*form.prior.usual(*prior))
    after = coin.posterior(flips, before)
    return coin.map_estimate(flips, before), coin.predictive(flips, before), stats.beta.var(after.a, after.b)


def case(rng: Generator, form: Form, *sizes: int) -> Case:
    batch = [BATCH] * (form.experiment == "batches")
    updates = [(form.experiment.draw(rng, size), *(m + at for m in batch)) for at, size in enumerate(sizes)]
    return form.prior.draw_pair(rng), updates


@Coin.cases(points=3)
def one_update(rng: Generator, form: Form) -> list[Case]:
    return [case(rng, form, 6), case(rng, form, 9)]


@Coin.cases(points=1.5)
def several_updates_or_none(rng: Generator, form: Form) -> list[Case]:
    """Does your object begin at the prior, and keep all that it learns?"""
    return [case(rng, form, 3, 6, 4), case(rng, form)]


Coin.mistakes(
    [
        Mistake(
            "mean_for_mode",
            "Your MAP estimate is the posterior's mean. Where is its density highest?",
            {"(self.alpha - 1) / (self.alpha + self.beta - 2)": "self.predict()"},
        ),
        Mistake(
            "mode_denominator",
            "Your MAP estimates of heads and of tails would not add up to 1. How much comes off the total?",
            {"self.beta - 2)": "self.beta - 1)"},
        ),
        Mistake(
            "plug_in",
            "You predict with the most probable θ alone. What should be averaged over?",
            {"return self.alpha / (self.alpha + self.beta)": "return self.map_estimate()"},
        ),
        Mistake(
            "sides_swapped",
            "Your heads and tails have changed places. Write out the flips behind one observation.",
            {"heads, tails = ": "tails, heads = "},
        ),
        Mistake(
            "flips_for_tails",
            "You count every flip as a tail, even the heads. Write out the flips behind one observation.",
            {"self.beta + tails": "self.beta + tails + heads"},
        ),
        Mistake(
            "standard_deviation",
            "Your `variance` returns the standard deviation.",
            {"(total**2 * (total + 1))": "(total**2 * (total + 1))\n        return spread**0.5"}
            | {"return self.alpha * self.beta": "spread = self.alpha * self.beta"},
        ),
        Mistake(
            "variance_of_a_flip",
            "This is the variance of the next flip, not of θ. Which of the two shrinks as data arrive?",
            {"(total**2 * (total + 1))": "total**2"},
        ),
    ]
)
