"""What the outline stage returns. Points are (x, y) in the upright photo's own pixels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo

if TYPE_CHECKING:
    from leafseg_core.outline.evidence import Evidence


@dataclass(frozen=True)
class Doubt:
    """A reason to distrust a result. The message says what to do about it."""

    code: str
    message: str


@dataclass(frozen=True, eq=False)
class Leaf:
    """One leaf with its stalk. `outline` runs clockwise on a screen, `holes` the other way."""

    outline: np.ndarray
    holes: tuple[np.ndarray, ...]
    area_px: float  # without the holes

    @property
    def rings(self) -> tuple[np.ndarray, ...]:
        return (self.outline, *self.holes)


@dataclass(frozen=True, eq=False)
class Segmentation:
    photo: Photo
    leaves: tuple[Leaf, ...]  # largest first
    warnings: tuple[Doubt, ...]
    plain_background: bool
    evidence: "Evidence" = field(repr=False)  # before any correction, so that `correct` need not look again

    @cached_property
    def mask(self) -> np.ndarray:
        """True on every leaf, at the photo's full size."""
        rings = [ring for leaf in self.leaves for ring in leaf.rings]
        return polygons.fill(rings, (self.photo.height, self.photo.width))
