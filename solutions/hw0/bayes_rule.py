# %% [markdown]
# ## From one measurement to a species
# A generative model says what each class looks like. Bayes' rule turns that round.
#
# There are K classes, and class $k$ has the prior probability `priors[k]`. Within it, a measurement
# {{ density }}. For each of the N measurements in `x`, return {{ wanted }}.

# %%
from collections.abc import Iterator

import numpy as np
from scipy import special, stats

from autograder.declaring import Forms, Mistake, Option, exercise
from solutions.inputs import Array, Case, Form, Generator

GAUSSIAN = "is Gaussian, with mean `centres[k]` and {} `widths[k]`"
# `from_deviation` is code for the width that gives the standard deviation `spreads`.
DENSITIES = [
    Option(
        "deviations",
        GAUSSIAN.format("standard deviation"),
        logpdf=lambda x, centres, widths: stats.norm.logpdf(x, centres, widths),
        from_deviation="spreads",
    ),
    Option(
        "precisions",
        GAUSSIAN.format("precision"),
        logpdf=lambda x, centres, widths: stats.norm.logpdf(x, centres, widths**-0.5),
        from_deviation="1 / spreads**2",
    ),
    Option(
        "laplace",
        r"$x$ has the density $e^{-|x - c| / b} / (2b)$, where $c$ is `centres[k]` and $b$ is `widths[k]`",
        logpdf=stats.laplace.logpdf,
        from_deviation="spreads / 2**0.5",
    ),
    Option(
        "cauchy",
        r"$x$ has the density $b / [\pi (b^2 + (x - c)^2)]$, where $c$ is `centres[k]` and $b$ is "
        r"`widths[k]`",
        logpdf=stats.cauchy.logpdf,
        from_deviation="0.67 * spreads",
    ),
]
WANTED = [
    Option("probabilities", r"the probability of each class, $p(k \mid x)$", label="probability"),
    Option(
        "log_odds",
        r"the log odds of each class against all the others, $\log [p(k \mid x) / (1 - p(k \mid x))]$",
        label="log odds",
    ),
    Option(
        "surprises",
        r"how surprising each class would be, $-\log p(k \mid x)$",
        label="surprise, in nats",
    ),
]

APPLICATION = """
import matplotlib.pyplot as plt

names = np.unique(species)
shares, middles, spreads = np.transpose(
    [[np.mean(species == name), bill[species == name].mean(), bill[species == name].std()] for name in names]
)
lengths = np.linspace(35, 55, 100)
plt.plot(lengths, bayes_rule(lengths, shares, middles, {{ density.from_deviation }}), label=list(names))
plt.gca().set(xlabel="bill length (mm)", ylabel="{{ wanted.label }}")
plt.legend()
plt.show()
"""


@exercise(
    position=60,
    section="generative-models",
    forms=Forms(density=DENSITIES, wanted=WANTED),
    application=APPLICATION,
    application_intro="What a bill's length says about the species. A short one settles it. A long one does "
    "not.",
)
def bayes_rule(x: Array, priors: Array, centres: Array, widths: Array, form: Form) -> Array:
    """Return an array of shape (N, K)."""
    gaps = x[:, None] - centres
    if form.density == "deviations":
        densities = np.exp(-0.5 * (gaps / widths) ** 2) / (np.sqrt(2 * np.pi) * widths)
    elif form.density == "precisions":
        densities = np.exp(-0.5 * widths * gaps**2) * np.sqrt(widths / (2 * np.pi))
    elif form.density == "laplace":
        densities = np.exp(-np.abs(gaps) / widths) / (2 * widths)
    else:
        densities = widths / (np.pi * (widths**2 + gaps**2))
    joint = priors * densities
    posterior = joint / joint.sum(axis=1, keepdims=True)
    if form.wanted == "probabilities":
        return posterior
    if form.wanted == "log_odds":
        return np.log(posterior / (1 - posterior))
    return -np.log(posterior)


@bayes_rule.reference
def by_scipy(x: Array, priors: Array, centres: Array, widths: Array, form: Form) -> Array:
    logs = special.log_softmax(np.log(priors) + form.density.logpdf(x[:, None], centres, widths), axis=1)
    wanted = {"probabilities": np.exp(logs), "log_odds": special.logit(np.exp(logs)), "surprises": -logs}
    return wanted[form.wanted.name]


def case(rng: Generator, N: int, K: int) -> Case:
    priors = rng.permutation(np.arange(1, K + 1) + rng.uniform(0, 0.5, K))
    return rng.uniform(-1, 2, N), priors / priors.sum(), rng.uniform(-0.5, 1.5, K), rng.uniform(1.3, 2.6, K)


@bayes_rule.cases(points=2)
def several_measurements(rng: Generator) -> list[Case]:
    return [case(rng, 5, 3), case(rng, 3, 4)]


@bayes_rule.cases(points=1)
def one_measurement_or_as_many_as_classes(rng: Generator) -> list[Case]:
    """Which axis runs over the classes?"""
    return [case(rng, 1, 2), case(rng, 3, 3)]


@bayes_rule.mistakes
def edits_of_the_solution(form: Form) -> Iterator[Mistake]:
    yield Mistake(
        "priors_ignored",
        "Your result does not depend on `priors`. Is a rare class as likely?",
        {"priors * ": ""},
    )
    yield Mistake(
        "not_normalised",
        "You use the joint p(x, k). What must the probabilities of the classes add up to?",
        {" / joint.sum(axis=1, keepdims=True)": ""},
    )
    yield Mistake(
        "evidence_without_priors",
        "Your probabilities do not add up to 1. Is the denominator the sum of the numerators?",
        {"joint.sum(": "densities.sum("},
    )
    yield Mistake(
        "normalised_over_measurements",
        "Your probabilities add up to 1 over the measurements. Over what should they?",
        {"axis=1": "axis=0"},
    )
    yield Mistake(
        "height_left_out",
        "Every class's density has the same height in yours. Does its normaliser cancel when the widths "
        "differ?",
        {
            "joint = ": f"densities = densities * widths ** "
            f"{-0.5 if form.density == 'precisions' else 1}\njoint = "
        },
    )
    yield Mistake(
        "width_inverted",
        "It behaves as if `widths` were upside down. Does a larger one mean a wider density, or a narrower?",
        first="widths = 1 / widths",
    )
    yield Mistake(
        "width_rooted",
        "It behaves as if you took a square root of `widths` once too often. Which measure of width is it?",
        first="widths = np.sqrt(widths)",
    )
