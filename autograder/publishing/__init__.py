"""Building and previewing the site."""

from autograder.publishing.building import build_page, build_site
from autograder.publishing.serving import serve_site

__all__ = ["build_page", "build_site", "serve_site"]
