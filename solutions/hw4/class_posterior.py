from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from autograder.declaring import CodeExercise, Group, Mistake
from lecture_lib import generative
from solutions.conventions import lines, only_if
from solutions.inputs import Array, Generator, covariance


class Form(NamedTuple):
    name: str
    words: str
    cov: str  # code for the covariance of class k
    to_covs: Callable[[Array], Any]
    from_covs: Callable[[Array], Array]
    example: str  # code for the argument, from `spreads`


FORMS = [
    Form("covs", "covariance `covs[k]`; `covs` is (K, D, D)", "covs[k]", np.array, np.array, "spreads"),
    Form(
        "precisions",
        "precision matrix `precisions[k]`; `precisions` is (K, D, D)",
        "np.linalg.inv(precisions[k])",
        np.linalg.inv,
        np.linalg.inv,
        "np.linalg.inv(spreads)",
    ),
    Form(
        "chols",
        "covariance $LL^\\top$, where $L$ is the lower triangular `chols[k]`; `chols` is (K, D, D)",
        "chols[k] @ chols[k].T",
        lambda chols: chols @ chols.mT,
        np.linalg.cholesky,
        "np.linalg.cholesky(spreads)",
    ),
    Form(
        "sigmas",
        "independent features, whose standard deviations are `sigmas[k]`; `sigmas` is (K, D)",
        "np.diag(sigmas[k] ** 2)",
        lambda sigmas: [np.diag(row**2) for row in sigmas],
        lambda covs: np.sqrt(np.linalg.diagonal(covs)),
        "np.sqrt(np.diagonal(spreads, axis1=1, axis2=2))",
    ),
    Form(
        "shared_cov",
        "the (D, D) covariance `shared_cov`, which is the same for every class",
        "shared_cov",
        lambda cov: cov,
        lambda covs: covs[0],
        "np.tensordot(shares, spreads, axes=1)",
    ),
]

LOG_DET = "np.linalg.slogdet(cov)[1]"
LARGEST = "log_joint.max(axis=1, keepdims=True)"
NORMALISED = "odds / odds.sum(axis=1, keepdims=True)"


def declare(form: Form) -> CodeExercise:
    def reference(X: Array, priors: Array, means: Array, shape: Array) -> Array:
        covs = np.broadcast_to(form.to_covs(shape), (*means.shape, X.shape[1]))
        return generative.class_posterior(X, priors, means, covs)

    def case(rng: Generator, N: int, D: int, K: int) -> tuple[Any, ...]:
        priors = rng.permutation(np.arange(K) + rng.uniform(0.5, 1.0))
        covs = np.array([size * covariance(rng, D) for size in rng.permutation(np.geomspace(0.6, 2, K))])
        return rng.normal(size=(N, D)), priors / priors.sum(), rng.normal(size=(K, D)), form.from_covs(covs)

    def far_away(rng: Generator) -> tuple[Any, ...]:
        """Densities of about 1e-20: far below a constant added for safety, and far above underflow."""
        X, priors, means, _ = case(rng, 2, 2, 3)
        X = 10 * X / np.linalg.norm(X, axis=1, keepdims=True)
        return X, priors, means / 10, form.from_covs(rng.uniform(0.98, 1.02, (3, 1, 1)) * np.eye(2))

    return CodeExercise(
        id="class_posterior",
        position=40,
        title="The other way round",
        section="generative-classifiers",
        statement=f"""
            A field guide draws no boundaries. It describes each species, and leaves you to ask which
            description fits the bird. That is a generative classifier, and fitting it takes only averages.

            Return $p(y = k \\mid x)$ for each row $x$ of `X`. Class $k$ has prior probability `priors[k]`.
            Its inputs are Gaussian, with mean `means[k]` and {form.words}. You may assume that no
            density is small enough to round to 0.
        """,
        parameters=f"X, priors, means, {form.name}",
        returns="Return the probabilities, of shape (N, K).",
        solution=lines(
            f"""
            log_joint = np.empty((len(X), len(priors)))
            for k, mean in enumerate(means):
                cov = {form.cov}
                distances = np.sum((X - mean) @ np.linalg.inv(cov) * (X - mean), axis=1)
                log_joint[:, k] = np.log(priors[k]) - 0.5 * (distances + {LOG_DET})
            odds = np.exp(log_joint - {LARGEST})
            return {NORMALISED}
            """
        ),
        reference=reference,
        groups=[
            Group(
                "several examples and features",
                2.5,
                lambda rng: [case(rng, 6, 2, 3), case(rng, 3, 3, 3), case(rng, 5, 3, 2), case(rng, 2, 2, 4)],
            ),
            Group(
                "points far from every class",
                0.5,
                lambda rng: [far_away(rng)],
                extreme=True,
                hint="Every density is tiny here, yet a row must sum to 1. Do you add or clip at a constant?",
            ),
            Group(
                "one example or one feature",
                1,
                lambda rng: [case(rng, 1, 2, 3), case(rng, 5, 1, 2)],
                hint="An axis of length 1 is still an axis. Does a step of yours drop it?",
            ),
        ],
        mistakes=[
            Mistake(
                "priors_left_out",
                "You treat a rare class like a common one. What does Bayes' rule multiply the likelihood by?",
                {"np.log(priors[k]) ": ""},
            ),
            Mistake(
                "priors_not_logged",
                "You add a probability to a log density. Which scale are you working on?",
                {"np.log(priors[k])": "priors[k]"},
            ),
            Mistake(
                "covariance_not_inverted",
                "In your exponent, a wider class makes a point more surprising. Should it?",
                {"np.linalg.inv(cov)": "cov"},
            ),
            Mistake(
                "half_left_out",
                "Your densities fall twice as fast as they should. Look at the exponent again.",
                {"(distances": "(2 * distances"},
            ),
            Mistake(
                "joint_returned",
                "This is p(x, y = k), and your rows do not sum to 1. What does Bayes' rule divide by?",
                {NORMALISED: "np.exp(log_joint) / (2 * np.pi) ** (X.shape[1] / 2)"},
            ),
            Mistake(
                "normalised_over_examples",
                "Your columns sum to 1. Which axis runs over the classes?",
                {"axis=1, keepdims": "axis=0, keepdims"},
            ),
            *only_if(
                form.name != "sigmas",
                Mistake(
                    "correlations_ignored",
                    "You treat the features as independent. What do the entries off the diagonal say?",
                    {f"cov = {form.cov}": f"cov = np.diag(np.diag({form.cov}))"},
                ),
            ),
            *only_if(
                form.name != "shared_cov",
                Mistake(
                    "determinant_left_out",
                    "You favour the widest class. Which part of the Gaussian's normaliser does not cancel?",
                    {LOG_DET: "0"},
                ),
                Mistake(
                    "determinant_not_halved",
                    "You penalise a wide class too much. To which power does the density take |Σ|?",
                    {LOG_DET: f"2 * {LOG_DET}"},
                ),
                Mistake(
                    "one_covariance_for_all",
                    "Every class gets the first class's shape. Check your indices.",
                    {form.cov: form.cov.replace("[k]", "[0]")},
                ),
                Mistake(
                    "determinant_sign",
                    "Your density gets higher as a class gets wider. Check the determinant's sign.",
                    {f"+ {LOG_DET}": f"- {LOG_DET}"},
                ),
                Mistake(
                    "covariances_averaged",
                    "All classes share one shape in your answer, their average. Each has its own.",
                    {f"cov = {form.cov}": f"cov = np.mean([{form.cov} for k in range(len(means))], axis=0)"},
                ),
            ),
            Mistake(
                "likelihood_returned",
                "This is p(x | y = k). What does Bayes' rule do with it?",
                {NORMALISED: "np.exp(log_joint) / priors / (2 * np.pi) ** (X.shape[1] / 2)"},
            ),
            Mistake(
                "priors_missing_from_evidence",
                "Your rows do not sum to 1. Is what you divide by the sum of what you divide?",
                {"odds.sum(": "(odds / priors).sum("},
            ),
            Mistake(
                "normalised_over_everything",
                "Your whole matrix sums to 1. How many distributions should it hold?",
                {"axis=1, keepdims=True": ""},
            ),
            Mistake(
                "logs_normalised",
                "You share out logarithms as if they were probabilities. Which scale are you working on?",
                {"np.exp(log_joint - ": "(log_joint - ", LARGEST: "X.shape[1] / 2 * np.log(2 * np.pi)"},
            ),
            Mistake(
                "priors_multiplied",
                "You multiply a log density by the prior. What does a product become under a logarithm?",
                {"np.log(priors[k]) - 0.5 * (": "-0.5 * priors[k] * (len(mean) * np.log(2 * np.pi) + "},
            ),
            Mistake(
                "exponent_sign",
                "Your densities rise away from their means. Check the sign in the exponent.",
                {"(distances": "(-distances"},
            ),
            Mistake(
                "labels_returned",
                "You return the most probable class. What is asked for?",
                {NORMALISED: "odds.argmax(axis=1)"},
            ),
            Mistake(
                "densities_as_logits",
                "You put probabilities into a softmax, which expects logarithms.",
                {"odds = ": "log_joint = np.exp(log_joint) / (2 * np.pi) ** (X.shape[1] / 2)\nodds = "},
            ),
            Mistake(
                "covariance_ignored",
                "You measure plain distance to each mean. Where does a class's shape enter?",
                {f"cov = {form.cov}": "cov = np.eye(len(mean))"},
            ),
        ],
        application_intro="Count, average, and apply Bayes' rule: no optimiser is needed.",
        application=f"""
            members = [bills[species == kind] for kind in range(3)]
            shares = np.bincount(species) / len(species)
            centres = np.array([birds.mean(axis=0) for birds in members])
            spreads = np.array([np.cov(birds.T) for birds in members])
            chances = np.asarray(class_posterior(bills, shares, centres, {form.example}))
            print(f"Right on {{np.mean(chances.argmax(axis=1) == species):.1%}} of the birds.")
        """,
    )
