"""Does once, in the server, what would otherwise be slow the first time in every child."""

import os
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from autograder.sandbox.child.responder import Responder
from autograder.sandbox.results import SandboxError

_NUMBERS = (
    """
import numpy as np, numpy.ma, numpy.random, scipy
square = np.eye(200) + np.random.default_rng(0).random((200, 200))
np.linalg.solve(square @ square.T, square[0])
""",
    # scikit-learn imports this, and it draws from `random` as it loads. No child may meet that draw.
    "import rich.style",
)
_FIGURES = (
    "import matplotlib.pyplot as plt\n%matplotlib inline",
    """
plt.plot([0, 1], label="line")
plt.scatter([0], [1])
plt.legend()
plt.title("title");
""",
    "plt.draw_if_interactive.called = False",  # or %run would draw an empty figure
)


def up(responder: Responder) -> None:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    _rehearse(responder, _NUMBERS)


def up_for_plots(responder: Responder) -> None:
    """This is left until it is needed, since Matplotlib makes every fork slower."""
    _rehearse(responder, _FIGURES)
    # Our packages can no longer be imported by name, and pyplot had to be imported by a cell.
    figures = ModuleType("figures")
    SourceFileLoader("figures", str(Path(__file__).with_name("figures.py"))).exec_module(figures)
    figures.draw_only_once(responder.shell)
    figures.close_fonts()


def _rehearse(responder: Responder, cells: tuple[str, ...]) -> None:
    for source in cells:
        if failure := responder.answer({"do": "run", "name": "", "source": source})["failure"]:
            raise SandboxError(f"warming up failed with {failure['type']}: {failure['message']}")
    responder.shell.forget_cells()
