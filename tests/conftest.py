import os
import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    """Chromium from PATH, or else the one that `make test` had Playwright fetch."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        yield chromium
        chromium.close()
