"""A classifier's MLE is refused just when it does not exist."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from lecture_lib import logistic, softmax
from lecture_lib._numerics import convex
from lecture_lib.errors import ConvergenceError, RankDeficientError, SeparableDataError
from lecture_lib.gaussian import isotropic
from tests.lecture_lib.problems import MEASUREMENTS, SPECIES, TWO_CLASSES, design, for_random_problems

pytestmark = pytest.mark.filterwarnings("error")
either_model = pytest.mark.parametrize("model", [logistic, softmax], ids=["logistic", "softmax"])

X_VOTE, VOTE = TWO_CLASSES["vote"]
SEPARABLE = {
    "complete": (design([1, 2, 3, 4]), [0, 0, 1, 1]),
    "a tie on the boundary": (design([1, 2, 3, 3, 4]), [0, 0, 0, 1, 1]),
    "a narrow gap": (design([-1, 0, 1e-7, 1]), [0, 0, 1, 1]),
    "far from the origin": (design(1e7 + np.arange(4)), [0, 0, 1, 1]),
    "gentoos": (MEASUREMENTS, SPECIES == 2),
    "a feature that one voter has": (np.column_stack([X_VOTE, np.arange(len(VOTE)) == 5]), VOTE),
}


@either_model
@pytest.mark.parametrize("name", SEPARABLE)
def test_separable_data_have_no_mle(model, name):
    with pytest.raises(SeparableDataError, match="separable"):
        model.mle(*SEPARABLE[name])


def test_one_class_alone_has_no_mle():
    with pytest.raises(SeparableDataError):
        logistic.mle(design([1, 2, 3]), [1, 1, 1])


def test_the_species_are_separable_on_all_four_measurements():
    with pytest.raises(SeparableDataError):
        softmax.mle(MEASUREMENTS, SPECIES)


@either_model
@pytest.mark.parametrize("precision", [1, 1e-10])
def test_separable_data_have_a_map_estimate(model, precision):
    X, y = SEPARABLE["gentoos"]
    w = model.map_estimate(X, y, isotropic(5, precision))
    assert_allclose(-model.gradient(w, X, y) / precision, w, atol=1e-6 * np.abs(w).max())


@either_model
@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8])
def test_the_slightest_overlap_has_an_mle(model, overlap):
    X, y = design([-2, -1, overlap, -overlap, 1, 2]), [0, 0, 0, 1, 1, 1]
    assert_allclose(model.gradient(model.mle(X, y), X, y), 0, atol=1e-5 * overlap)


@either_model
def test_dependent_columns_are_not_mistaken_for_separation(model):
    with pytest.raises(RankDeficientError, match=r"columns \[1, 5\]"):
        model.mle(np.column_stack([X_VOTE, 0.3 * X_VOTE[:, 1]]), VOTE)


@either_model
def test_the_units_of_the_features_do_not_matter(model):
    units = np.array([1e-150, 1e8, 1, 1e-8, 1e150])
    assert_allclose(model.mle(X_VOTE * units, VOTE).T * units, model.mle(X_VOTE, VOTE).T, rtol=1e-9)


def has_mle(X, y, n_classes):
    """By Stiemke's lemma, the MLE exists just when positive multiples of the margins' gradients cancel."""
    one_hot = np.eye(n_classes)
    margins = np.array(
        [np.kron(one_hot[own] - one_hot[k], x) for x, own in zip(X, y, strict=True) for k in range(n_classes)]
    )
    return linprog(
        np.zeros(len(margins)), A_eq=margins.T, b_eq=np.zeros(margins.shape[1]), bounds=(1, None)
    ).success


@for_random_problems
def test_the_verdict_agrees_with_the_dual_linear_programme(rng):
    n_classes, length = rng.integers(2, 4), rng.integers(8, 20)
    X = design(*rng.integers(-2, 3, size=(2, length)))
    y = np.argmax(X @ rng.normal(size=(3, n_classes)) + rng.gumbel(size=(length, n_classes)), axis=1)
    y[:n_classes] = range(n_classes)
    model = logistic if n_classes == 2 else softmax
    if has_mle(X, y, n_classes):
        assert_allclose(model.gradient(model.mle(X, y), X, y), 0, atol=1e-10)
    else:
        with pytest.raises(SeparableDataError):
            model.mle(X, y)


def test_a_fit_that_runs_out_of_steps_says_so():
    with pytest.raises(ConvergenceError, match="did not converge in 20 steps"):
        convex.minimise(lambda w: (np.exp(w[0]), np.exp(w)), lambda w: np.diag(np.exp(w)), np.eye(1), 20)
