"""Linear regression, y = wᵀx + noise: maximum likelihood, MAP and the full posterior."""

from lecture_lib.linear._bayes import (
    Predictive,
    map_estimate,
    next_query,
    plug_in_predictive,
    posterior,
    predictive,
)
from lecture_lib.linear._evidence import Precisions, log_marginal_likelihood, maximise_marginal_likelihood
from lecture_lib.linear._laplace import l1_map_estimate, laplace_mle, laplace_nll
from lecture_lib.linear._likelihood import mle, nll, noise_precision_mle, weighted_mle

__all__ = [
    "Precisions",
    "Predictive",
    "l1_map_estimate",
    "laplace_mle",
    "laplace_nll",
    "log_marginal_likelihood",
    "map_estimate",
    "maximise_marginal_likelihood",
    "mle",
    "next_query",
    "nll",
    "noise_precision_mle",
    "plug_in_predictive",
    "posterior",
    "predictive",
    "weighted_mle",
]
