"""Builds, serves and tests the site. Nothing here ships in it, or in the Python package."""
