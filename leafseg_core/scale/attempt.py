"""What each kind of scale gives: a scale or none, the marks that it rests on, and its warnings."""

from dataclasses import dataclass, field

import numpy as np

from leafseg_core.outline import Doubt
from leafseg_core.scale.plane import Scale


@dataclass(frozen=True, eq=False)
class Attempt:
    scale: Scale | None = None
    warnings: tuple[Doubt, ...] = ()
    marks: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    objects: tuple[np.ndarray, ...] = ()  # the outlines of what it measured by


def not_found(message: str) -> tuple[Doubt]:
    return (Doubt("scale-not-found", f"No scale: {message}"),)


def bad_fit(message: str) -> tuple[Doubt]:
    return (Doubt("scale-bad-fit", f"No scale: {message}"),)


def conflict(message: str) -> tuple[Doubt]:
    return (Doubt("scale-conflict", message),)


def doubtful(message: str) -> tuple[Doubt]:
    return (Doubt("scale-doubtful", message),)
