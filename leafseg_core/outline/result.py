"""What the outline stage returns. Points are (x, y) in the upright photo's own pixels."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo

if TYPE_CHECKING:
    from leafseg_core.outline.corrections import History

Method = Literal["networks", "soares-jacobs"]


@dataclass(frozen=True, eq=False)
class Leaf:
    """One leaf with its stalk. `outline` runs clockwise on a screen, `holes` the other way."""

    outline: np.ndarray
    holes: tuple[np.ndarray, ...]
    area_px: float  # without the holes
    hole_error: float = 0.0  # the share of that which is expected to be wrongly open or wrongly filled

    @property
    def rings(self) -> tuple[np.ndarray, ...]:
        return (self.outline, *self.holes)

    @cached_property
    def box(self) -> list[float]:
        """Left, top, right and bottom."""
        return [*self.outline.min(axis=0).tolist(), *self.outline.max(axis=0).tolist()]

    def may_touch(self, other: Leaf) -> bool:
        own, theirs = self.box, other.box
        return other is not self and all(own[i] < theirs[i + 2] and theirs[i] < own[i + 2] for i in (0, 1))


@dataclass(frozen=True)
class Doubt:
    """A warning: a reason to distrust one leaf, or with no `leaf` the whole photo. The message says what to do."""

    code: str
    message: str
    leaf: Leaf | None = field(default=None, repr=False)
    spares_leaves: bool = field(default=False, repr=False)  # it casts no doubt on those that were found


@dataclass(frozen=True, eq=False)
class Segmentation:
    photo: Photo
    leaves: tuple[Leaf, ...]  # largest first
    warnings: tuple[Doubt, ...]
    plain_background: bool  # False outdoors, where only the main leaf is a result
    history: History = field(repr=False)  # so that `correct` need not look again
    set_aside: tuple[Leaf, ...] = ()  # things that stand out from the background and were not taken for leaves

    def doubts_of(self, leaf: Leaf) -> list[Doubt]:
        """Its own warnings and the whole photo's."""
        return [doubt for doubt in self.warnings if doubt.leaf in (None, leaf) and not doubt.spares_leaves]

    @property
    def mask(self) -> np.ndarray:
        """True on every leaf, at the photo's full size. It is drawn anew each time."""
        rings = [ring for leaf in self.leaves for ring in leaf.rings]
        return polygons.fill(rings, (self.photo.height, self.photo.width))
