"""Does once, in the server, what would otherwise be slow the first time in every child."""

import os

from autograder.sandbox.child.responder import Responder
from autograder.sandbox.results import SandboxError

_REHEARSAL = (
    """
import numpy as np, numpy.ma, numpy.random, scipy
import matplotlib.pyplot as plt
%matplotlib inline
""",
    """
square = np.eye(200) + np.random.default_rng(0).random((200, 200))
np.linalg.solve(square @ square.T, square[0])
""",
    """
plt.plot([0, 1], label="line")
plt.scatter([0], [1])
plt.legend()
plt.title("title");
""",
    # scikit-learn imports this, and it draws from `random` as it loads. No child may meet that draw.
    "import rich.style",
    "plt.draw_if_interactive.called = False",  # or %run would draw an empty figure
)


def up(responder: Responder) -> None:
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    for source in _REHEARSAL:
        if failure := responder.answer({"do": "run", "name": "", "source": source})["failure"]:
            raise SandboxError(f"warming up failed with {failure['type']}: {failure['message']}")
    from autograder.sandbox.child import figures  # only now, since pyplot must be imported by a cell

    figures.draw_only_once(responder.shell)
    responder.shell.forget_cells()
    figures.close_fonts()
