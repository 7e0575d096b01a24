"""Small real data sets, shipped with the library. ``data/README.md`` gives their sources and licences.

Each is a frozen record of arrays, one entry an example. Measurements are float64.
"""

import csv
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_lib._checks import Labels, Vector


@dataclass(frozen=True, eq=False)
class Penguins:
    """Adult penguins of the Palmer Archipelago, Antarctica, measured from 2007 to 2009."""

    species: NDArray[np.str_]  #: "Adelie", "Chinstrap" or "Gentoo".
    island: NDArray[np.str_]  #: "Biscoe", "Dream" or "Torgersen".
    bill_length_mm: Vector
    bill_depth_mm: Vector
    flipper_length_mm: Vector
    body_mass_g: Vector
    sex: NDArray[np.str_]  #: "female" or "male".
    year: Labels


@dataclass(frozen=True, eq=False)
class Stackloss:
    """Days of running a plant that oxidises ammonia to nitric acid."""

    stack_loss: Vector  #: Ammonia that escapes, in tenths of a per cent.
    air_flow: Vector
    water_temperature: Vector
    acid_concentration: Vector  #: In tenths of a per cent above 50 per cent.


@dataclass(frozen=True, eq=False)
class Engel:
    """Yearly budgets of Belgian working-class households, in francs, published in 1857."""

    income: Vector
    food_expenditure: Vector


@dataclass(frozen=True, eq=False)
class Longley:
    """The economy of the United States, each year from 1947 to 1962."""

    employment: Vector
    gnp_deflator: Vector
    gnp: Vector
    unemployed: Vector
    armed_forces: Vector
    population: Vector
    year: Vector


@dataclass(frozen=True, eq=False)
class Anes96:
    """Respondents to the American National Election Studies of 1996."""

    population: Vector  #: Of the respondent's census place, in thousands.
    tv_news: Vector  #: Times a week that the respondent watches the news.
    self_left_right: Vector  #: From 1, extremely liberal, to 7, extremely conservative.
    clinton_left_right: Vector  #: Where the respondent puts Clinton on that scale.
    dole_left_right: Vector  #: Where the respondent puts Dole on that scale.
    party: Labels  #: From 0, strong Democrat, to 6, strong Republican.
    age: Vector
    education: Vector  #: In bands from 1 to 7.
    income: Vector  #: Of the household, in bands from 1 to 24.
    vote: Labels  #: 0 for Clinton, 1 for Dole.


def penguins() -> Penguins:
    """Return the 333 Palmer penguins that have no missing value."""
    return Penguins(*_columns("penguins", species=str, island=str, sex=str, year=int))


def stackloss() -> Stackloss:
    """Return Brownlee's 21 days at a chemical plant, a few of which are outliers."""
    return Stackloss(*_columns("stackloss"))


def engel() -> Engel:
    """Return Engel's 235 households, whose spending on food varies more as income rises."""
    return Engel(*_columns("engel"))


def longley() -> Longley:
    """Return Longley's 16 years, whose features are nearly collinear."""
    _row_number, *columns = _columns("longley")
    return Longley(*columns)


def anes96() -> Anes96:
    """Return 944 voters, with seven classes of party allegiance."""
    return Anes96(*_columns("anes96", PID=int, vote=int))


def _columns(name: str, **types: type) -> list[NDArray[Any]]:
    """Return the columns of the complete rows, in the file's order, as floats unless a type is given."""
    text = (files("lecture_lib") / "data" / f"{name}.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    table = np.array([row for row in rows if "NA" not in row])
    return [column.astype(types.get(title, float)) for title, column in zip(header, table.T, strict=True)]
