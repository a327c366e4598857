"""What the outline stage knows of a photo, in the canonical frame."""

from dataclasses import dataclass, field

import numpy as np

from leafseg_core.imaging.components import Components
from leafseg_core.outline.coarse import Context
from leafseg_core.outline.frame import Frame
from leafseg_core.outline.judge import Verdicts
from leafseg_core.outline.result import Leaf


@dataclass(frozen=True)
class Steps:
    """Which steps run. `leafseg evaluate` switches each off in turn, to show that it earns its place."""

    refinement: bool = True
    nomination: bool = True
    wholes: bool = True
    graph_cut: bool = True
    verdicts: bool = True
    parting: bool = True


@dataclass(frozen=True, eq=False)
class Evidence:
    frame: Frame
    levels: list[np.ndarray]  # see `pyramid`
    steps: Steps
    context: Context
    log_odds: np.ndarray  # at the finest level; see `refine`
    mask: np.ndarray
    pieces: Components  # of the mask; each is a leaf
    verdicts: Verdicts | None = None  # on the pieces, for leaves on a surface
    set_aside: tuple[Leaf, ...] = ()
    # For each hole that the judge saw: the flat index of a pixel on its rim, and its area times its chance of error.
    judged_holes: np.ndarray = field(default_factory=lambda: np.empty((2, 0)))
    has_leaf: float = np.inf  # outdoors: the log-odds that the photo is of a leaf
    saw_everything: bool = True  # False if there were too many nominees
    uncertainty: np.ndarray | None = None  # outdoors: for each pixel of the second coarsest level, its chance of error

    @property
    def is_outdoors(self) -> bool:
        return self.uncertainty is not None

    @property
    def expected_error(self) -> float:
        """Outdoors: the area that is expected to be wrong, over the leaf's."""
        wrong = 0 if self.uncertainty is None else self.uncertainty.mean() * self.mask.size
        return float(wrong / (self.pieces.areas().sum() + 1))

    def expected_hole_errors(self) -> np.ndarray:
        """For each piece, the share of its area that is expected to be wrongly open or wrongly filled."""
        return self.pieces.total_at(*self.judged_holes) / self.pieces.areas()
