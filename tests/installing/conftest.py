import sysconfig
import venv

import pytest


@pytest.fixture
def environment(tmp_path):
    """A new virtual environment that has our dependencies, but not our package."""
    folder = tmp_path / "venv"
    venv.create(folder, symlinks=True)
    # A plain path in a .pth file is not searched for further ones, so the editable install stays out.
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder
