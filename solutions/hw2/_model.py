"""The model that `linear_map` and `posterior` share, in each of its forms."""

from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import Group, Mistake
from lecture_lib import gaussian, linear
from solutions import slips
from solutions.conventions import Spread, lines, listed, only_if
from solutions.hw2 import NOISE_PRECISION, PRIOR_PRECISION
from solutions.inputs import Array, Generator, regression, vector


class Model(NamedTuple):
    noise: Spread
    prior: Spread
    w0: str = ""  # the name of the prior's mean, if that is not zero

    @property
    def parameters(self) -> str:
        return listed("X, y", self.noise.name, self.prior.name, self.w0)

    @property
    def words(self) -> str:
        centre = f"the vector `{self.w0}`" if self.w0 else "zero"
        return f"{self.noise.words} {self.prior.words} The prior's mean is {centre}."

    @property
    def code(self) -> str:
        """Defines the posterior's `precision`, and `pull`, which is that times its mean."""
        return lines(
            self.noise.line,
            self.prior.line,
            "precision = beta * X.T @ X + lam * np.eye(X.shape[1])",
            "pull = beta * X.T @ y" + (f" + lam * {self.w0}" if self.w0 else ""),
        )

    @property
    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(
                "noise_left_out",
                "Your result does not depend on the noise. Should noisy data count as much as clean data?",
                {"beta * X.T": "X.T"},
            ),
            Mistake(
                "noise_missing_from_mean",
                "The noise scales one of the two places where the data enter, but not the other.",
                {"beta * X.T @ y": "X.T @ y"},
            ),
            Mistake(
                "prior_added_everywhere",
                "The prior's term reaches every entry of a matrix. Which entries does an independent prior "
                "touch?",
                {"lam * np.eye(X.shape[1])": "lam"},
            ),
            self.noise.misread,
            self.prior.misread,
            *slips.prior_misweighted({"lam * ": "amount * lam * "}),
            slips.prior_subtracted({"+ lam": "- lam"}),
            Mistake(
                "first_weight_unpenalised",
                "Your first weight is free, like an intercept. Which weights does this prior cover?",
                {"np.eye(X.shape[1])": "np.diag(np.arange(X.shape[1]) > 0)"},
            ),
            slips.argument_ignored(self.prior.name),
            slips.argument_squared(self.prior.name),
            Mistake(
                "noise_missing_from_precision",
                "The noise scales the data in your right-hand side, but not in your matrix.",
                {"beta * X.T @ X": "X.T @ X"},
            ),
            Mistake(
                "noise_counted_twice",
                "The noise counts twice against the prior. Where does it enter, and to which power?",
                {"+ lam * np.eye": "+ lam / beta * np.eye"},
            ),
            Mistake(
                "likelihood_averaged",
                "Your prior grows stronger with N. Is the log likelihood a sum or a mean over examples?",
                {"beta * X.T": "beta / len(y) * X.T"},
            ),
            *only_if(
                self.w0,
                Mistake(
                    "prior_mean_ignored",
                    "With no data, what should the answer be? Yours shrinks towards zero.",
                    {f" + lam * {self.w0}": ""},
                ),
            ),
        ]

    def example(self, rows: str) -> str:
        noise = self.noise.example(NOISE_PRECISION, f"len({rows})")
        prior = self.prior.example(PRIOR_PRECISION, "2")
        return listed(f"design[{rows}], mass[{rows}]", noise, prior, self.w0 and "np.zeros(2)")

    def posterior(self, X: Array, y: Array, noise: Any, prior: Any, w0: Any = 0.0) -> gaussian.Gaussian:
        ones = np.ones(X.shape[1])
        belief = gaussian.Gaussian(w0 * ones, np.diag(ones / self.prior.precision(prior)))
        return linear.posterior(X, y, self.noise.precision(noise), belief)

    def groups(self, points: float) -> list[Group]:
        def case(rng: Generator, N: int, D: int) -> tuple[Any, ...]:
            centre = [vector(rng, D)] if self.w0 else []
            return *regression(rng, N, D), self.noise.draw(rng, N), self.prior.draw(rng, D), *centre

        return [
            Group(
                "more examples than features",
                0.75 * points,
                lambda rng: [case(rng, 9, 3), case(rng, 14, 4), case(rng, 5, 1)],
            ),
            Group(
                "no more examples than features",
                0.25 * points,
                lambda rng: [case(rng, 2, 5), case(rng, 3, 3), case(rng, 1, 2)],
                hint="The data alone cannot fix the weights here. Does a step of yours assume that they can?",
            ),
        ]
