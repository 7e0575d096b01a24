"""Real and random problems that several test files share."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_lib import datasets
from lecture_lib.gaussian import Gaussian


def for_random_problems(test):
    """Run a test that takes ``rng`` on many seeded generators."""
    generators = st.integers(0, 2**32).map(np.random.default_rng)
    return settings(derandomize=True, deadline=None, database=None, max_examples=25)(
        given(rng=generators)(test)
    )


def random_gaussian(rng, dimension):
    factor = rng.normal(size=(dimension, dimension + 2))
    return Gaussian(rng.normal(size=dimension), factor @ factor.T)


def random_design(rng, spare_rows=None):
    """Return correlated columns. There may be fewer rows than columns, unless spare rows are asked for."""
    width = rng.integers(1, 6)
    length = rng.integers(1, 30) + (0 if spare_rows is None else width + spare_rows)
    return rng.normal(size=(length, width)) + rng.normal(size=(length, 1))


def random_regression(rng, spare_rows=None):
    X = random_design(rng, spare_rows)
    return X, X @ rng.normal(size=X.shape[1]) + rng.normal(size=len(X))


def design(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


_birds, _plant, _homes = datasets.penguins(), datasets.stackloss(), datasets.engel()
_years, _voters = datasets.longley(), datasets.anes96()
_bills = design(_birds.bill_length_mm, _birds.bill_depth_mm)
_opinions = design(_voters.self_left_right, _voters.age, _voters.education, _voters.income)

MEASUREMENTS = np.column_stack([_bills, _birds.flipper_length_mm, _birds.body_mass_g])
SPECIES = np.unique(_birds.species, return_inverse=True)[1]
LONGLEY = (
    design(
        _years.gnp_deflator,
        _years.gnp,
        _years.unemployed,
        _years.armed_forces,
        _years.population,
        _years.year,
    ),
    _years.employment,
)
REGRESSIONS = {
    "penguins": (MEASUREMENTS[:, :-1], _birds.body_mass_g),
    "stackloss": (
        design(_plant.air_flow, _plant.water_temperature, _plant.acid_concentration),
        _plant.stack_loss,
    ),
    "engel": (design(_homes.income), _homes.food_expenditure),
}
TWO_CLASSES = {"sex": (MEASUREMENTS, (_birds.sex == "male").astype(int)), "vote": (_opinions, _voters.vote)}
MANY_CLASSES = {"species": (_bills, SPECIES), "party": (_opinions, _voters.party)}
