# %% [markdown]
# ## Does averaging pay?
# Suppose that you had blood tests only for the {{ species }} penguins of {{ year }}, and had to sex all the
# others. Now the analysis is yours.
#
# Fit the plain model, $\sigma(w^\top x)$, to those birds' rows of `design` and `is_male`, with the prior
# $\mathcal N(0, {{ variance }}\, I)$. Make the Laplace approximation. Then use the probit approximation of
# chapter 9 to give each of the other birds its probability of being male. What is the NLL of their sexes,
# divided by their number? To check your fit: with the MAP weights plugged in, it is {{ plugged }}.
#
# The arrays `penguins["species"]` and `penguins["year"]` hold text. You may call your own functions, with
# arguments that make them compute the plain model.

# %%
import numpy as np

from autograder.declaring import Forms, Number
from lecture_lib import datasets, features, logistic
from lecture_lib.gaussian import Gaussian
from solutions.hw3._model import prior_over
from solutions.inputs import Array, Form
from solutions.slips import told_apart

BIRDS = datasets.penguins()
DESIGN = features.with_intercept(
    features.standardise(np.column_stack([BIRDS.bill_depth_mm, BIRDS.body_mass_g]))
)
IS_MALE = (BIRDS.sex == "male").astype(int)
RTOL = 0.005


@Forms(
    species=["Adelie", "Chinstrap", "Gentoo"],
    year=["2007", "2008", "2009"],
    variance={"wide": 36, "wider": 100},
)
def averaged_nll(form: Form) -> Number:
    tested = (BIRDS.species == form.species) & (BIRDS.year == int(form.year))
    X, X_new = DESIGN[tested], DESIGN[~tested]

    def fitted(precision: float, rows: Array = X) -> Gaussian:
        prior = prior_over(DESIGN, precision)
        return logistic.laplace_approximation(logistic.map_estimate(X, IS_MALE[tested], prior), rows, prior)

    def nll(chances: Array, birds: Array = ~tested) -> float:
        return float(-np.mean(np.log(np.where(IS_MALE[birds], chances, 1 - chances))))

    posterior, narrow, too_sure = (
        fitted(1 / form.variance),
        fitted(form.variance),
        fitted(1 / form.variance, DESIGN),
    )
    right = nll(logistic.probit_predictive(X_new, posterior))
    plugged = nll(logistic.probabilities(posterior.mean, X_new))
    unrooted = X_new @ posterior.mean / (1 + np.pi / 8 * np.sum(X_new @ posterior.cov * X_new, axis=1))
    of_all = nll(logistic.probit_predictive(DESIGN, posterior), np.ones(len(DESIGN), dtype=bool))
    slips = {
        plugged: "This is the plug-in's NLL. What does the score's variance do to each probability?",
        right * len(X_new): "This is the total. What is it for each bird?",
        -right: "This is the log likelihood. What does the N in NLL stand for?",
        of_all: "You score every bird. Which has the classifier already seen?",
        nll(logistic.sigmoid(unrooted)): "You shrink each score too much. Is a square root missing?",
        nll(logistic.probit_predictive(X_new, narrow)): "Your prior is narrow. Is its variance a precision?",
        nll(logistic.probit_predictive(X_new, too_sure)): "Your Hessian sums over birds that had no test.",
    }
    return Number(
        right,
        position=110,
        section="logistic-predictive",
        points=2,
        values={"plugged": f"{plugged:.3f}"},
        rtol=RTOL,
        wrong=told_apart(right, RTOL, slips),
    )
