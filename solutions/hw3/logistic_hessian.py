from typing import Any

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import logistic
from solutions import slips
from solutions.conventions import lines, listed, only_if
from solutions.hw3._model import MODERATE, Model
from solutions.inputs import Array, Generator, scored

FORMS = [Model(), Model("weights"), Model("offsets"), Model("temperature"), Model("offsets", total="mean")]

SLOPE = "mu * (1 - mu)"


def declare(form: Model) -> CodeExercise:
    def reference(w: Array, X: Array, *extra: Any) -> Array:
        return logistic.hessian(w, **form.options(X, *extra))

    def case(rng: Generator, N: int, D: int, largest: float = 3.0) -> tuple[Any, ...]:
        return *scored(rng, N, D, largest), *form.draw_extra(rng, N)

    return CodeExercise(
        id="logistic_hessian",
        position=70,
        title="The shape of the valley",
        section="logistic-hessian",
        statement=f"""
            The curvature of the NLL tells Newton's method how far to step, and tells you how well the data
            fix the weights. It does not depend on the labels.

            Return the Hessian with respect to `w` of {form.nll}. {form.words} {MODERATE}
        """,
        parameters=listed("w, X", form.extra),
        returns="Return the Hessian, of shape (D, D).",
        solution=lines(
            form.prelude,
            f"scores = {form.scores}",
            "mu = np.exp(-np.logaddexp(0, -scores))",
            f"curvatures = {form.weighted}{SLOPE}",
            f"return X.T @ (curvatures[:, None] * X){form.averaged}",
        ),
        reference=reference,
        groups=[
            Group(
                "several examples and features",
                2.5,
                lambda rng: [case(rng, 9, 3), case(rng, 4, 4), case(rng, 2, 4), case(rng, 12, 2, 14)],
            ),
            Group(
                "one example or one feature",
                0.5,
                lambda rng: [case(rng, 1, 3), case(rng, 6, 1)],
                hint="An axis of length 1 is still an axis. Does a step of yours drop it?",
            ),
        ],
        mistakes=[
            Mistake(
                "hessian_of_log_likelihood",
                "Your matrix has the opposite sign. At a minimum, which way does the NLL curve?",
                {"return ": "return -"},
            ),
            Mistake(
                "probability_for_slope",
                "You weight each example by its probability. What is the derivative of the sigmoid?",
                {SLOPE: "mu"},
            ),
            Mistake(
                "examples_unweighted",
                "Your matrix does not depend on `w`, as in linear regression. Differentiate μ as well.",
                {SLOPE: "np.ones(len(X))"},
            ),
            Mistake(
                "slope_squared",
                "Each example's weight enters your matrix twice. Did you scale both copies of `X`?",
                {SLOPE: f"({SLOPE}) ** 2"},
            ),
            Mistake(
                "sigmoid_left_out",
                "Your weights are made from the scores, and can be negative. What is μ?",
                {SLOPE: "scores * (1 - scores)"},
            ),
            Mistake(
                "one_weight_for_all",
                "All examples share one weight in your matrix. Did a dot product sum them too early?",
                {SLOPE: "(mu @ (1 - mu)) * np.ones(len(X))"},
            ),
            Mistake(
                "diagonal_only",
                "Your diagonal is right and the rest is zero. What are the mixed second derivatives?",
                {"X.T @ (curvatures[:, None] * X)": "np.diag(curvatures @ X**2)"},
            ),
            Mistake(
                "wrong_total",
                f"Each example's term is right, but the exercise asks for their {form.total}.",
                {form.averaged: ""} if form.averaged else {"* X)": "* X) / len(X)"},
            ),
            *form.mistakes,
            *only_if(
                form.extra == "temperature",
                Mistake(
                    "chain_rule_forgotten",
                    "Your probabilities are right. What does each derivative take from wᵀx / T?",
                    first="w, X = w / temperature, X * temperature",
                ),
            ),
            slips.inner_for_outer(
                {"X.T @ (curvatures[:, None] * X)": "np.full(2 * w.shape, np.sum(curvatures @ X**2))"}
            ),
            Mistake(
                "wrong_slope",
                "Your weight keeps growing as μ nears 1. Where is the sigmoid steepest?",
                {SLOPE: "mu**2"},
            ),
            Mistake(
                "wrong_slope",
                "Your weight keeps growing as μ nears 1. Where is the sigmoid steepest?",
                {SLOPE: "mu * (1 + mu)"},
            ),
            Mistake(
                "complement_for_slope",
                "You weight each example by 1 − μ alone. What is the derivative of the sigmoid?",
                {SLOPE: "(1 - mu)"},
            ),
            Mistake(
                "slope_rooted",
                "Each example's weight enters as its square root. Did you scale only one copy of `X`?",
                {SLOPE: f"np.sqrt({SLOPE})"},
            ),
            Mistake(
                "pairs_weighted",
                "Your weights couple different examples. Which entries of that N × N matrix are due?",
                {"(curvatures[:, None] * X)": "np.outer(mu, 1 - mu) @ X"},
            ),
            Mistake(
                "prior_added",
                "Your diagonal holds a prior's term. Is there one in the NLL?",
                {"return ": "return np.eye(len(w)) + "},
            ),
            Mistake(
                "curvature_at_zero",
                "This is the curvature at w = 0. Where is it asked for?",
                first="w = 0 * w",
            ),
        ],
        application_intro="The valley is long and narrow, which is why gradient descent took so many steps.",
        application=f"""
            bends, directions = np.linalg.eigh(logistic_hessian(fitted, design{form.example_extra}))
            print(f"One direction curves {{bends[-1] / bends[0]:.0f}} times as much as the flattest.")
            print(f"The flattest, {{directions[:, 0].round(2)}}, scales all the weights together.")
        """,
    )
