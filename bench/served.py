"""The site for a benchmark to open."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tooling.server import serving
from tooling.site import build_site


@contextmanager
def served_site() -> Iterator[tuple[Path, str]]:
    """A fresh build's folder, whose parent is free for scratch files, and its address."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "leafseg")
        build_site(site)
        with serving(site) as url:
            yield site, url
