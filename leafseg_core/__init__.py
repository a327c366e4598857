"""Outline, measure and name the leaves in a picture."""

from importlib import import_module
from typing import TYPE_CHECKING

from leafseg_core.version import VERSION as __version__

if TYPE_CHECKING:
    from leafseg_core.desktop.photos import read_photo
    from leafseg_core.graphcut import min_cut
    from leafseg_core.library import analyze, segment

__all__ = ["__version__", "analyze", "min_cut", "read_photo", "segment"]
_HOMES = {"analyze": ".library", "min_cut": ".graphcut", "read_photo": ".desktop.photos", "segment": ".library"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that neither `leafseg --help` nor the first outline waits for later stages.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
