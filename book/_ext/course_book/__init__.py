"""What this book adds to Jupyter Book. Each module registers its own part."""

from sphinx.application import Sphinx

from . import api, assignments, interactive, notebooks, running


def setup(app: Sphinx) -> None:
    for part in (api, assignments, interactive, notebooks, running):
        part.register(app)
