"""Drawing the points at which answers are compared."""

from typing import Any

import numpy as np

from autograder.declaring.derivation import Derivation


def tabulate(derivation: Derivation, rng: np.random.Generator) -> dict[str, Any]:
    return {"points": derivation.points}
