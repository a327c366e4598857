"""Slow build products, kept in .cache/ under the hash of whatever they depend on."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".cache"


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def cached(name: str, depends_on: list[bytes], make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes. It appears whole or not at all, so builds may run side by side."""
    path = CACHE / f"{digest(*depends_on)}-{name}"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            made = Path(scratch, name)
            make(made)
            if not path.exists():
                made.replace(path)
    return path
