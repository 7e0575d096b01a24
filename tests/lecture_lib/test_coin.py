import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from lecture_lib import coin
from tests.lecture_lib.problems import for_random_problems

FLIPS = [1, 1, 0, 1, 0, 1, 1]
GRID = np.linspace(0, 1, 10_001)


@for_random_problems
def test_the_beta_distribution_agrees_with_scipy(rng):
    a, b = rng.uniform(0.2, 9, 2)
    ours, theta = coin.Beta(a, b), rng.random(5)
    assert_allclose([ours.mean, ours.variance], stats.beta.stats(a, b))
    assert_allclose(ours.logpdf(theta), stats.beta.logpdf(theta, a, b))
    assert_allclose(ours.interval(0.8), stats.beta.interval(0.8, a, b))


def test_draws_follow_the_distribution():
    draws = coin.Beta(2, 5).sample(2000, np.random.default_rng(0))
    assert stats.kstest(draws, stats.beta(2, 5).cdf).pvalue > 0.01


def test_the_three_ways_to_learn_agree_with_brute_force():
    prior = coin.Beta(2, 3)
    likelihood = stats.bernoulli.pmf(FLIPS, GRID[:, None]).prod(axis=1)
    joint = likelihood * stats.beta.pdf(GRID, 2, 3)
    evidence = integrate.simpson(joint, x=GRID)
    assert_allclose(np.exp(-coin.nll(GRID, FLIPS)), likelihood)
    assert_allclose(coin.mle(FLIPS), GRID[likelihood.argmax()], atol=1e-4)
    assert_allclose(coin.map_estimate(FLIPS, prior), GRID[joint.argmax()], atol=1e-4)
    assert_allclose(np.exp(coin.posterior(FLIPS, prior).logpdf(GRID)), joint / evidence)
    assert_allclose(coin.predictive(FLIPS, prior), integrate.simpson(GRID * joint, x=GRID) / evidence)
    assert_allclose(coin.log_marginal_likelihood(FLIPS, prior), np.log(evidence))


@pytest.mark.parametrize(("a", "b"), [(1, 3), (3, 1), (0.5, 1), (1, 0.5), (0.5, 2)])
def test_a_mode_at_an_end(a, b):
    assert coin.Beta(a, b).mode == GRID[stats.beta.logpdf(GRID, a, b).argmax()]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: coin.Beta(1, 1).mode, "no single mode"),
        (lambda: coin.Beta(0.5, 0.7).mode, "no single mode"),
        (lambda: coin.Beta(0, 1), "a must be positive"),
        (lambda: coin.mle([]), "no flips"),
        (lambda: coin.mle([0, 2]), "labels 0 and 1"),
        (lambda: coin.nll(1.5, FLIPS), "between 0 and 1"),
    ],
)
def test_a_question_with_no_answer_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
