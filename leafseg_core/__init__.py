"""Outline, measure and name a leaf from one photo."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leafseg_core.analysis import analyze
    from leafseg_core.graphcut import min_cut
    from leafseg_core.outline import segment

__all__ = ["analyze", "min_cut", "segment"]
_HOMES = {"analyze": ".analysis", "min_cut": ".graphcut", "segment": ".outline"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that neither `leafseg --help` nor the first outline waits for later stages.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
