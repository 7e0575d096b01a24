# %% [markdown]
# ## Let the data choose the prior
# This time the analysis is yours. `standardised(name)` gives a column of the data with mean 0 and standard
# deviation 1 over all birds, and `penguins["species"]` gives their species.
#
# Standardise the inputs and the output, and then keep only the first 15 birds of the species
# `"{{ species }}"`. Predict `"{{ target }}"` from {{ inputs }}, with no intercept. The noise has the
# precision $\beta = 4$, and the prior is $\mathcal N(0, \lambda^{-1} I)$. Which $\lambda$ between 0.1 and
# 100 has the largest marginal likelihood? A fine grid will do. If you use your `log_evidence`, mind what its
# arguments mean.

# %%
import numpy as np
from scipy.optimize import minimize_scalar

from autograder.declaring import Forms, Number
from lecture_lib import features, linear
from solutions.hw2._model import prior_over
from solutions.inputs import Array, Form
from solutions.penguins import MEASURES, SPECIES, columns
from solutions.slips import told_apart

BIRDS, BETA, RTOL = 15, 4.0, 0.02


def best(table: Array, beta: float = BETA) -> float:
    X, y = table[:, :-1], table[:, -1]

    def loss(log_lam: float) -> float:
        return -linear.log_marginal_likelihood(X, y, beta, prior_over(X, np.exp(log_lam)))

    return float(np.exp(minimize_scalar(loss, bounds=np.log([0.1, 100])).x))


@Forms(species=SPECIES, target=MEASURES)
def best_lambda(form: Form) -> Number:
    data, inputs = columns(), [name for name in MEASURES.values() if name != form.target]
    table = features.standardise(
        np.column_stack([data[name] for name in [*inputs, form.target]]).astype(float)
    )
    of_species = table[data["species"] == form.species]
    right = best(chosen := of_species[:BIRDS])
    slips = {
        1 / right: "That is the prior's variance. Which measure of width is λ?",
        right**-0.5: "That is the prior's standard deviation. Which measure of width is λ?",
        right / BETA: "That is the strength of ridge regression. How is it related to λ?",
        best(of_species): f"That is for all the birds of the species, and not for the first {BIRDS}.",
        best(
            features.standardise(chosen)
        ): f"You standardise within the {BIRDS} birds. Over which is it due?",
        best(chosen, 1 / BETA): "That is for a noise whose variance is β. Which measure of width is β?",
    }
    # Many faults end at an edge of the grid, so a value there tells nothing.
    slips = {value: hint for value, hint in slips.items() if not np.isclose(value, [0.1, 100], RTOL).any()}
    return Number(
        right,
        position=97,
        section="choosing-the-precisions",
        points=2,
        rtol=RTOL,
        values={"inputs": '`"{}"`, `"{}"` and `"{}"`'.format(*inputs)},
        wrong=told_apart(right, RTOL, slips),
    )
