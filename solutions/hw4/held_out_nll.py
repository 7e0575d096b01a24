# %% [markdown]
# ## Next season's birds
# A field guide is written in one season and used in others. Now the analysis is yours.
#
# Describe each bird by its `{{ pair[0] }}` and its `{{ pair[1] }}`. From the birds of {{ year }} alone, fit a
# classifier with one Gaussian for each species, each with a full covariance of its own. Use maximum
# likelihood: a prior is the species' share of those birds, and a covariance divides by the species'
# count, not by one less. Then give every bird of the other two years its $p(y \mid x)$. What is the NLL of
# their species, in nats for each bird? To check your fit: on the birds of {{ year }} themselves, it is
# {{ own }}.
#
# The arrays in `penguins`, such as `penguins["year"]`, hold text. `standardised` turns a column into numbers,
# and units make no difference here. If your `class_posterior` is for another model, adapt a copy under
# another name, or use SciPy's densities.

# %%
import numpy as np

from autograder.declaring import Forms, Number
from lecture_lib import datasets, generative
from solutions.inputs import Array, Form
from solutions.slips import told_apart

BIRDS = datasets.penguins()
SPECIES = np.unique(BIRDS.species, return_inverse=True)[1]
RTOL = 0.005
PAIRS = {
    "bill": ("bill_length_mm", "bill_depth_mm"),
    "length_and_flipper": ("bill_length_mm", "flipper_length_mm"),
    "length_and_mass": ("bill_length_mm", "body_mass_g"),
    "depth_and_flipper": ("bill_depth_mm", "flipper_length_mm"),
    "flipper_and_mass": ("flipper_length_mm", "body_mass_g"),
}


@Forms(pair=PAIRS, year=["2007", "2008", "2009"])
def held_out_nll(form: Form) -> Number:
    X, known = np.column_stack([getattr(BIRDS, name) for name in form.pair]), BIRDS.year == int(form.year)
    priors, means, covs = generative.fit(X[known], SPECIES[known])
    sizes = np.bincount(SPECIES[known])[:, None, None]

    def nll(priors: Array, means: Array, covs: Array, birds: Array = ~known) -> float:
        chances = generative.class_posterior(X, priors, means, covs)[np.arange(len(X)), SPECIES]
        return float(-np.mean(np.log(chances[birds])))

    right, own = nll(priors, means, covs), nll(priors, means, covs, known)
    everyone = np.ones(len(X), dtype=bool)
    pooled = generative.fit(X[known], SPECIES[known], shared_covariance=True)
    likeliest = generative.class_posterior(X[~known], priors, means, covs).max(axis=1)
    slips = {
        right * np.sum(~known): "This is the total. What is it for each bird?",
        -right: "This is the log likelihood. What does the N in NLL stand for?",
        nll(np.ones(3) / 3, means, covs): "Your species are equally common. Were they, in that year?",
        nll(priors, means, covs * sizes / (sizes - 1)): "By what does `np.cov` divide, unless you tell it?",
        right / np.log(2): "This is in bits. Which logarithm does an NLL use?",
        right * np.sum(~known) / np.sum(known): "You divide by the wrong count. Which birds did you score?",
        nll(priors, means, covs, everyone): "You score every bird. Which has the classifier already seen?",
        nll(*generative.fit(X, SPECIES)): "Your classifier has seen the birds that it is scored on.",
        nll(np.bincount(SPECIES) / len(X), means, covs): "Your priors are the shares of all three years.",
        nll(*pooled): "Your species share one covariance. Should they?",
        nll(priors, means, covs * np.eye(2)): "Your two measurements are independent within a species.",
        -np.log(likeliest).mean(): "You score the species that you predict. Which one came true?",
    }
    return Number(
        right,
        position=50,
        section="generative-classifiers",
        points=2,
        rtol=RTOL,
        values={"own": f"{own:.4f}"},
        wrong=told_apart(right, RTOL, slips),
    )
