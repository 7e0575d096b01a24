from autograder.declaring import Close, CodeExercise, Mistake
from solutions import slips
from solutions.conventions import BETA, LAM, SIGMA, SIGMA2, TAU, TAU2, TAUS, VARIANCES, lines
from solutions.hw2._model import Model

FORMS = [
    Model(BETA, LAM),
    Model(SIGMA2, TAU),
    Model(SIGMA, LAM, "w0"),
    Model(VARIANCES, TAU2),
    Model(BETA, TAUS),
]


def declare(form: Model) -> CodeExercise:
    return CodeExercise(
        id="linear_map",
        position=20,
        title="The most probable weights",
        section="map-is-ridge",
        statement=f"""
            With few examples, least squares follows the noise; with fewer than there are features, it has no
            single answer. A prior cures both.

            Return the MAP weights of linear regression. {form.words}
        """,
        parameters=form.parameters,
        returns="Return the MAP weights, of shape (D,).",
        solution=lines(form.code, "return np.linalg.solve(precision, pull)"),
        reference=lambda *arguments: form.posterior(*arguments).mean,
        compare=Close(atol=3e-4),  # an optimiser is a fair way to find them
        groups=form.groups(points=4),
        mistakes=[
            *form.mistakes,
            Mistake(
                "prior_left_out",
                "These are the weights of maximum likelihood. Where does the prior come in?",
                {"np.linalg.solve(precision, pull)": "np.linalg.pinv(beta * X.T @ X) @ (beta * X.T @ y)"},
            ),
            slips.inverted_by_entry({"np.linalg.solve(precision, pull)": "(1 / precision) @ pull"}),
            Mistake(
                "not_inverted",
                "You multiply by the matrix of the normal equations. How do you get `w` alone on one side?",
                {"np.linalg.solve(precision, pull)": "precision @ pull"},
            ),
        ],
        application_intro="Six small birds get even the slope's sign wrong, and the line gives no warning.",
        application=f"""
            for birds in (weighed, np.arange(len(mass))):
                intercept, slope = linear_map({form.example("birds")})
                print(f"{{len(birds):3}} birds: mass = {{intercept:.2f}} {{slope:+.2f}} × flipper")
        """,
    )
