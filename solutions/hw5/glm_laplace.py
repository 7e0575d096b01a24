from typing import Any

from numpy.linalg import inv

from autograder.declaring import CodeExercise, Group, Mistake
from solutions import slips
from solutions.hw5._likelihood import Likelihood
from solutions.hw5._likelihoods import LIKELIHOODS
from solutions.hw5.glm_map import case as fitting_case
from solutions.inputs import Array, Case, Generator

FORMS = LIKELIHOODS

APPLICATION = """
import matplotlib.pyplot as plt

best = np.array({best})  # the MAP weights under the wide prior
around = np.array(glm_laplace(best, design, outputs, prior_for(2), *known))
sampled = np.random.default_rng(0).multivariate_normal(best, around, 30)
grid = np.linspace(inputs.min(), inputs.max(), 100)
plt.plot(inputs, outputs, ".", color="grey", alpha=0.3)
plt.plot(grid, mean_output(design_for(grid) @ sampled.T, *known), color="C0", alpha=0.25)
plt.gca().set(title=f"slope {{best[1]:.2f}} ± {{2 * around[1, 1] ** 0.5:.2f}}, at two standard deviations")
plt.gca().set(**axis_labels)
plt.show()
"""
APART = "np.linalg.inv(curvature - precision) + np.linalg.pinv(precision)"


def declare(model: Likelihood) -> CodeExercise:
    prior = model.prior

    def case(rng: Generator, N: int, D: int) -> Case:
        data = fitting_case(model, rng, N, D)
        return model.laplace(*data)[0], *data

    def covariance(w_map: Array, *data: Any) -> Array:
        X, y, width, *known = data
        return inv(model.hessian(w_map, X, y, *known) + prior.precision(width, len(w_map)))

    return CodeExercise(
        id="glm_laplace",
        position=80,
        title="Approximate the posterior",
        section="laplace-approximation",
        statement=f"The posterior of your {model.title} model has no closed form, so we put a Gaussian at "
        f"its mode, `w_map`. Return the covariance of that Laplace approximation. {prior.words} "
        f"{model.rest_words}",
        parameters=f"w_map, X, y, {prior.name}{model.rest}",
        returns="Return the covariance, of shape (D, D).",
        solution=f"{prior.code}\ncurvature = glm_hessian(w_map, X, y{model.rest}) + precision\n"
        "return np.linalg.inv(curvature)",
        reference=covariance,
        groups=[Group("ordinary data", 2, lambda rng: [case(rng, 12, 3), case(rng, 14, 2)])],
        mistakes=[
            Mistake(
                "precision_returned",
                "This is the Gaussian's precision. Does a sharper peak mean a larger covariance?",
                {"np.linalg.inv(curvature)": "curvature"},
            ),
            *prior.mistakes(),
            slips.inverted_by_entry({"np.linalg.inv(curvature)": "1 / curvature"}),
            slips.inverted_by_term({"np.linalg.inv(curvature)": APART}),
        ],
        application_intro="The mean output under 30 draws from your Gaussian. The curves fan out where the "
        "data are few.",
        application=model.mean_output + APPLICATION.format(best=model.fit_to_the_data[0].round(3).tolist()),
    )
