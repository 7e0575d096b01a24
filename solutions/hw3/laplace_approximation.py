from typing import Any, NamedTuple

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import logistic
from solutions import conventions as given
from solutions import slips
from solutions.hw3._model import PRIOR_PRECISION, Model, prior_over
from solutions.inputs import Array, Generator, scored


class Form(NamedTuple):
    prior: given.Spread
    model: Model


FORMS = [
    Form(given.LAM, Model()),
    Form(given.TAUS, Model()),
    Form(given.TAU2, Model("offsets")),
    Form(given.LAM, Model("weights")),
    Form(given.TAU, Model("temperature")),
]

PRIOR = "lam * np.eye(len(w))"
INVERSE = f"np.linalg.inv(hessian + {PRIOR})"


def declare(form: Form) -> CodeExercise:
    prior, model = form

    def reference(w_map: Array, X: Array, width: Any, *extra: Any) -> Array:
        belief = prior_over(X, prior, width)
        return logistic.laplace_approximation(w_map, prior=belief, **model.options(X, *extra)).cov

    def case(rng: Generator, N: int, D: int) -> tuple[Any, ...]:
        return *scored(rng, N, D, 3.0), prior.draw(rng, D), *model.draw_extra(rng, N)

    return CodeExercise(
        id="laplace_approximation",
        position=90,
        title="Error bars for the classifier",
        section="laplace-approximation",
        statement=f"""
            This posterior has no closed form. But near its peak it looks like a Gaussian, and a Gaussian is
            something that you can sample from and reason with.

            Return the covariance of the Laplace approximation at `w_map`. {model.words} {prior.words}
        """,
        parameters=given.listed("w_map, X", prior.name, model.extra),
        returns="Return the covariance, of shape (D, D).",
        solution=given.lines(
            prior.line,
            model.prelude,
            "w = w_map",
            f"mu = np.exp(-np.logaddexp(0, -({model.scores})))",
            f"hessian = ({model.weighted}mu * (1 - mu) * X.T) @ X",
            f"return {INVERSE}",
        ),
        reference=reference,
        groups=[
            Group(
                "more examples than features",
                2.25,
                lambda rng: [case(rng, 12, 3), case(rng, 20, 4), case(rng, 6, 1)],
            ),
            Group(
                "no more examples than features",
                0.75,
                lambda rng: [case(rng, 2, 4), case(rng, 3, 3), case(rng, 1, 2)],
                hint="The NLL's Hessian alone may have no inverse here. What makes up for that?",
            ),
        ],
        mistakes=[
            prior.misread,
            Mistake(
                "precision_returned",
                "Your matrix grows as data arrive. Should a sharper peak mean a larger covariance?",
                {"np.linalg.inv": ""},
            ),
            Mistake(
                "prior_left_out",
                "This is the curvature of the likelihood alone. Which distribution are you approximating?",
                {INVERSE: "np.linalg.inv(hessian)"},
            ),
            Mistake(
                "prior_added_everywhere",
                "The prior's term reaches every entry of a matrix. Which entries does an independent prior "
                "touch?",
                {PRIOR: "lam"},
            ),
            Mistake(
                "examples_unweighted",
                "Your matrix does not depend on `w_map`. Is this NLL equally curved everywhere?",
                {"mu * (1 - mu) * ": ""},
            ),
            Mistake(
                "probability_for_slope",
                "You weight each example by its probability. What is the derivative of the sigmoid?",
                {" * (1 - mu)": ""},
            ),
            Mistake(
                "likelihood_averaged",
                "More examples do not make your Gaussian narrower. Is the NLL a sum or a mean?",
                {"hessian + ": "hessian / len(X) + "},
            ),
            *model.mistakes,
            *slips.prior_misweighted({PRIOR: f"amount * {PRIOR}"}),
            slips.prior_subtracted({f"+ {PRIOR}": f"- {PRIOR}"}),
            slips.argument_ignored(prior.name),
            slips.argument_squared(prior.name),
            slips.inverted_by_entry({"np.linalg.inv": "1 / "}),
            slips.inverted_by_term({INVERSE: "np.linalg.pinv(hessian) + np.eye(len(w)) / lam"}),
            Mistake(
                "prior_added_afterwards",
                "You add the prior's precision to a covariance. Which comes first, the sum or the inverse?",
                {INVERSE: f"np.linalg.pinv(hessian) + {PRIOR}"},
            ),
            Mistake(
                "hessian_sign",
                "More data make your Gaussian wider. At a minimum, which way does the NLL curve?",
                {"(hessian +": "(-hessian +"},
            ),
            Mistake(
                "curvature_at_zero",
                "This is the curvature at w = 0. Where is the posterior's peak?",
                first="w_map = 0 * w_map",
            ),
            Mistake(
                "correlations_ignored",
                "You invert only the diagonal. Does the posterior leave the weights independent?",
                {INVERSE: f"np.diag(1 / np.diag(hessian + {PRIOR}))"},
            ),
            Mistake(
                "prior_scales_data",
                "The prior's precision multiplies your data's term. Which term is it the curvature of?",
                {f"hessian + {PRIOR}": "np.mean(lam) * hessian + np.eye(len(w))"},
            ),
        ],
        application_intro="Which weights can be told from zero?",
        application=f"""
            width = {prior.example(PRIOR_PRECISION, "3")}
            spread = laplace_approximation(fitted, design, width{model.example_extra})
            for name, weight, doubt in zip(("intercept", "bill depth", "mass"), fitted, np.diag(spread)):
                print(f"{{name:10}} {{weight:5.2f}} ± {{2 * doubt ** 0.5:.2f}}")
        """,
    )
