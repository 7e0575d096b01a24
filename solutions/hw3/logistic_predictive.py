# %% [markdown]
# ## Let every classifier vote
# The MAP weights are only one of many that fit. The posterior predictive averages over them all, and draws
# from the posterior turn that integral into a mean.
#
# `draws` is (S, D), one draw of $w$ a row. {{ weighting }} Given $w$, the probability that $y_n = 1$ is
# $\sigma({{ score.formula }})${{ score.legend }}. For each row $x_n$ of `X_new`, estimate the posterior
# predictive probability that $y_n = 1$, and return {{ result }}. You may assume that no score is larger than
# 20 in size.

# %%
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.declaring import Mistake, Option, exercise
from lecture_lib import logistic
from solutions.hw3._model import OFFSETS, extras
from solutions.inputs import Array, Case, Form, Generator, scored
from solutions.twists import LINEAR, Overlooked, books_version, centred, ignored, tempered, two_twists

APPLICATION = """
# The covariance of the Laplace approximation.
doubt = np.array([[0.037, 0.006, 0.011], [0.006, 0.161, 0.146], [0.011, 0.146, 0.182]])
many = np.random.default_rng(0).multivariate_normal(fitted, doubt, 2000)
birds = np.array([[1, 0.3, 0.2], [1, 3, -2.3], [1, 12, -10.8]])
plugged = logistic_predictive({{ arguments("birds", "fitted[None]", "np.zeros(3)", "np.ones(1)") }})
averaged = logistic_predictive({{ arguments("birds", "many", "np.zeros(3)", "np.ones(2000)") }})
for name, one, mean in zip(("ordinary", "unusual", "impossible"), plugged, averaged):
    print(f"an {name} bird: plug-in {one:.2f}, averaged {mean:.2f}")
"""

_OTHER_SOURCE = "They come from an approximation to the posterior, so draw $s$ counts in proportion to "
EQUAL = Option("equal", "They come from the posterior.", is_weighted=False)
WEIGHTED = Option(
    "weighted",
    _OTHER_SOURCE + "`weights[s]`.",
    is_weighted=True,
    mistakes=ignored("weights", {"weights": "np.ones(len(draws))"}),
)


@Option(
    words=_OTHER_SOURCE + "the number whose logarithm is `log_weights[s]`.",
    is_weighted=True,
    case=lambda weights: {"log_weights": np.log(weights)},
    example=lambda weights: {"log_weights": f"np.log({weights})"},
    mistakes=ignored("log_weights", {"np.exp(log_weights)": "np.ones(len(draws))"}),
)
def log_weighted(log_weights: Array) -> Array:
    weights = np.exp(log_weights)
    return weights


RESULTS = [
    Option("probability", "it"),
    Option(
        "log_odds",
        "its log odds",
        mistakes=[
            Overlooked(
                "probability_returned",
                "This is the averaged probability. Which function of it is asked for?",
                {"np.log(p / (1 - p))": "p"},
            )
        ],
    ),
]


@exercise(
    position=100,
    section="logistic-predictive",
    application=APPLICATION,
    application_intro="The {{ result.name.replace('_', ' ') }} of being male, for three imagined birds. "
    "Averaging matters most far from the birds that were measured.",
    forms=two_twists(
        score=[LINEAR, OFFSETS, tempered.renaming(X="X_new"), centred.renaming(X="X_new")],
        weighting=[EQUAL, WEIGHTED, log_weighted],
        result=RESULTS,
    ),
)
def logistic_predictive(X_new: Array, draws: Array, offsets: Array, weights: Array, form: Form) -> Array:
    """Return one number for each of the M rows of X_new, in shape (M,)."""
    scores = draws @ X_new.T + offsets if form.score == "offsets" else draws @ X_new.T
    mu = np.exp(-np.logaddexp(0, -scores))
    p = weights @ mu / np.sum(weights) if form.weighting.is_weighted else np.mean(mu, axis=0)
    return np.log(p / (1 - p)) if form.result == "log_odds" else p


@logistic_predictive.reference
def by_library(X_new: Array, draws: Array, offsets: Any = 0.0, weights: Any = None, *, form: Form) -> Any:
    of_1, of_0 = (
        np.average([logistic.sigmoid(sign * (X_new @ w + offsets)) for w in draws], axis=0, weights=weights)
        for sign in (1, -1)
    )
    return np.log(of_1) - np.log(of_0) if form.result == "log_odds" else of_1


def case(rng: Generator, M: int, D: int, S: int) -> Case:
    draws, X_new = scored(rng, M, D, 5.0, S)
    return X_new, draws.T, extras(rng, M)[0], rng.uniform(1.5, 6, S)


@logistic_predictive.cases(points=2.5)
def several_inputs_and_draws(rng: Generator) -> list[Case]:
    return [case(rng, 5, 3, 8), case(rng, 4, 4, 4), case(rng, 6, 2, 3)]


@logistic_predictive.cases(points=0.5)
def one_input_one_feature_or_one_draw(rng: Generator) -> list[Case]:
    """An axis of length 1 is still an axis. Does a step of yours drop it?"""
    return [case(rng, 1, 3, 5), case(rng, 4, 1, 6), case(rng, 3, 2, 1)]


SIGMOID = "np.exp(-np.logaddexp(0, -scores))"


@logistic_predictive.mistakes
def edits_of_the_solution(form: Form) -> Iterator[Mistake]:
    is_weighted = form.weighting.is_weighted
    yield from books_version(form)
    yield Mistake(
        "weights_averaged",
        "This is the plug-in prediction at the mean draw. Which comes first, the sigmoid or the average?",
        first=f"draws = 0 * draws + np.average(draws, axis=0, weights={'weights' if is_weighted else None})",
    )
    yield Mistake(
        "one_draw_used",
        "Only one draw has a say in your result. What do the others predict?",
        first="draws = 0 * draws + draws[0]",
    )
    yield Mistake(
        "one_draw_used",
        "Only one draw has a say in your result. What do the others predict?",
        first="draws = 0 * draws + draws[-1]",
    )
    yield Mistake(
        "sigmoid_mirrored",
        "Your probabilities fall as the scores rise. Check the sign inside the sigmoid.",
        {"0, -scores": "0, scores"},
    )
    if form.result == "probability":
        yield Mistake(
            "decisions_averaged",
            "Each draw gives you a 0 or a 1. Should a draw that is unsure count like one that is sure?",
            {SIGMOID: "1.0 * (scores > 0)"},
        )
        yield Mistake(
            "sigmoid_left_out", "You average the scores. What does each draw predict?", {SIGMOID: "scores"}
        )
        yield Mistake(
            "not_normalised",
            "Your result grows with the number of draws. What must the shares in an average add up to?",
            {" / np.sum(weights)": ""} if is_weighted else {"np.mean": "np.sum"},
        )
    average = "weights @ {} / np.sum(weights)" if is_weighted else "np.mean({}, axis=0)"
    yield Mistake(
        "logarithms_averaged",
        "You average the logarithms of the probabilities. Of what is the predictive the mean?",
        {average.format("mu"): f"np.exp({average.format('np.log(mu)')})"},
    )
    if is_weighted:
        yield Mistake(
            "divided_by_count",
            "You divide by the number of draws. Do the weights add up to that?",
            {"np.sum(weights)": "len(draws)"},
        )
    else:
        yield Mistake(
            "averaged_over_inputs",
            "You return one number for each draw. Which axis runs over the draws?",
            {"axis=0": "axis=1"},
        )
