import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der, rosen_hess

from lecture_lib import optimize
from lecture_lib.errors import ConvergenceError, NotPositiveDefiniteError
from tests.lecture_lib.problems import TWO_CLASSES

pytestmark = pytest.mark.filterwarnings("error")


def test_gradient_descent_on_a_bowl_shrinks_each_axis_geometrically():
    run = optimize.gradient_descent(lambda w: [1, 3] * w, [1, 1], 0.25)
    assert run.converged
    assert_allclose(run.path, np.array([0.75, 0.25]) ** np.arange(len(run.path))[:, None])
    assert run.w[0] <= 1e-8 < run.path[-2, 0]


def test_newton_finds_statsmodels_estimate():
    X, y = TWO_CLASSES["vote"]
    model = sm.Logit(y, X)
    run = optimize.newton(lambda w: -model.score(w), lambda w: -model.hessian(w), np.zeros(5))
    assert_allclose(run.w, model.fit(disp=False).params)
    assert len(run.path) < 10


@pytest.mark.parametrize(("step_size", "cause"), [(1e-3, "did not converge in 500 steps"), (100, "diverged")])
def test_a_run_that_fails_says_so(step_size, cause):
    with pytest.raises(ConvergenceError, match=cause):
        optimize.gradient_descent(lambda w: w, [1], step_size, max_steps=500)
    run = optimize.gradient_descent(lambda w: w, [1], step_size, max_steps=500, must_converge=False)
    assert not run.converged
    assert np.isfinite(run.path).all()


def test_newton_refuses_a_hessian_that_is_not_positive_definite():
    with pytest.raises(NotPositiveDefiniteError, match="Hessian"):
        optimize.newton(rosen_der, rosen_hess, [0, 1])


def test_finite_differences_agree_with_known_derivatives():
    w = np.array([0.3, -1.2, 2.0])
    assert_allclose(optimize.finite_difference(rosen, w), rosen_der(w))
    assert_allclose(optimize.finite_difference(rosen_der, w), rosen_hess(w), atol=1e-6)
    assert_allclose(optimize.finite_difference(lambda w: w**3, 2, step=0.5), 12.25)
