from typing import Any

from autograder.declaring import Close, CodeExercise, Mistake
from solutions import slips
from solutions.conventions import BETA, LAM, PRIOR_VARIANCES, SIGMA, SIGMA2, SIGMAS, TAU, TAU2, lines
from solutions.hw2._model import Model
from solutions.inputs import Array

FORMS = [
    Model(BETA, LAM),
    Model(SIGMA, TAU),
    Model(SIGMA2, TAU2, "w0"),
    Model(SIGMAS, LAM),
    Model(BETA, PRIOR_VARIANCES),
]


def declare(form: Model) -> CodeExercise:
    def reference(*arguments: Any) -> tuple[Array, Array]:
        belief = form.posterior(*arguments)
        return belief.mean, belief.cov

    return CodeExercise(
        id="posterior",
        position=50,
        title="The posterior over the weights",
        section="weight-posterior",
        statement=f"""
            The MAP line looks just as sure of itself after six birds as after six hundred. The posterior
            keeps what one estimate throws away: which other lines are nearly as good.

            Return the mean and the covariance of $p(w \\mid X, y)$. {form.words}
        """,
        parameters=form.parameters,
        returns="Return (mean, cov), of shapes (D,) and (D, D).",
        results=["mean", "cov"],
        solution=lines(form.code, "cov = np.linalg.inv(precision)", "return cov @ pull, cov"),
        reference=reference,
        compare=(Close(atol=3e-4), Close()),  # the mean may come from an optimiser
        groups=form.groups(points=4),
        mistakes=[
            *form.mistakes,
            Mistake(
                "precision_returned",
                "Your `cov` grows as data arrive. Should it? Which matrix does completing the square give?",
                {"pull, cov": "pull, precision"},
            ),
            Mistake(
                "never_inverted",
                "Both results grow without limit as data arrive. Which matrix is the sum of two precisions?",
                {"np.linalg.inv(precision)": "precision"},
            ),
            Mistake(
                "prior_left_out",
                "Your result does not depend on the prior. What would it be with no data at all?",
                {"np.linalg.inv(precision)": "np.linalg.pinv(beta * X.T @ X)"},
            ),
            slips.inverted_by_entry({"np.linalg.inv(precision)": "1 / precision"}),
            slips.inverted_by_term(
                {"np.linalg.inv(precision)": "np.linalg.pinv(beta * X.T @ X) + np.eye(len(pull)) / lam"}
            ),
            Mistake(
                "least_squares_mean",
                "Your mean is that of maximum likelihood. Should the prior not pull on it too?",
                {"cov @ pull": "np.linalg.pinv(X) @ y"},
            ),
            Mistake(
                "correlations_ignored",
                "You invert only the diagonal. Does the posterior leave the weights independent?",
                {"np.linalg.inv(precision)": "np.diag(1 / np.diag(precision))"},
            ),
            Mistake(
                "prior_missing_from_cov",
                "Your `cov` does not depend on the prior. What would it be with no data at all?",
                {"pull, cov": "pull, np.linalg.pinv(beta * X.T @ X)"},
            ),
            Mistake(
                "precision_in_mean",
                "Your mean grows without limit as data arrive. Which matrix should multiply there?",
                {"cov @ pull": "precision @ pull"},
            ),
        ],
        application_intro="The slope's error bar shrinks as more birds are weighed.",
        application=f"""
            for birds in (weighed, np.arange(0, len(mass), 10), np.arange(len(mass))):
                centre, spread = posterior({form.example("birds")})
                print(f"{{len(birds):3}} birds: slope {{centre[1]:.2f}} ± {{2 * spread[1][1] ** 0.5:.2f}} kg")
        """,
    )
