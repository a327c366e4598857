"""Reasons to distrust one of a leaf's figures, though its outline may be right. Each is shown beside that figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np

from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import area
from leafseg_core.leaflets.structure import Structure
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.outline import Leaf
from leafseg_core.traits.edits import TraitEdits

Figure = Literal["size", "leaflets", "eaten", "disease"]


@dataclass(frozen=True)
class Caution:
    code: str
    figure: Figure
    message: str


CLOSE_COUNT = Caution("count-close", "leaflets", "This was a close call. Check for hidden leaflets and for deep lobes.")
STALK_UNSEEN = Caution("stalk-unseen", "size", "Outdoors the stalk is often left out. Check the outline.")
HIDDEN = Caution("partly-hidden", "size", "Another leaf seems to lie on this one, so it measures too small.")
OUTDOORS = Caution(
    "eaten-outdoors", "eaten", "Outdoors, holes may be missed, and what hides the leaf may read as eaten."
)
MARGIN_UNREAD = Caution("margin-unread", "eaten", "This leaf is too finely divided for every bite to be found.")
CUT_PIECE = Caution("cut-piece", "eaten", "This may be only a piece of a leaf. A straight cut does not count as eaten.")
HOLES = Caution("doubtful-holes", "eaten", "Some holes are hard to tell from gloss or spots. Check them.")
COVERED = Caution("covered", "eaten", "Some of what counts as eaten is not the background's colour. It may be covered.")
PALE = Caution(
    "pale-patch", "eaten", "A patch of the background's colour counts as leaf. It may be a hole or a shadow."
)
NOT_GREEN = Caution("not-green", "disease", "The leaf is not green, so disease is hard to tell. Teach it the colours.")
DISCOLOURED = Caution("discoloured", "disease", "Some discoloured tissue counts as healthy. If it is not, teach it.")

MOST_LEAFLETS = 11  # beyond this, each has under 45 of the outline's points
MOST_HOLE_ERROR, MOST_COVERED, MOST_PALE, MOST_DISCOLOURED = 0.002, 0.01, 0.01, 0.03  # of the leaf
GREEN_FROM_HUE = 100  # degrees in L*a*b*
_PAPER_TINT = 0.35  # of the leaf's own, against the background
_OTHER_TINT = 0.3  # from the background's; skin has more
_OTHER_COLOUR, _SHADE_COUNTS_LESS = 16, np.array([0.25, 1, 1], np.float32)  # in L*a*b*
_BLACK_LEVEL = 12


def of_shape(leaf: Leaf, structure: Structure, edits: TraitEdits, is_on_paper: bool) -> list[Caution]:
    is_simple, open_share = structure.arrangement == "simple", sum(map(area, leaf.holes)) / leaf.area_px
    holds = {
        CLOSE_COUNT: structure.is_close_call,
        STALK_UNSEEN: not is_on_paper,
        OUTDOORS: not is_on_paper,
        MARGIN_UNREAD: not 0 < len(structure.leaflets) <= MOST_LEAFLETS,
        CUT_PIECE: is_simple and not structure.has_sure_ends and not edits.margins,
        HOLES: leaf.hole_error > max(MOST_HOLE_ERROR, 0.1 * open_share) and not edits.openings,
    }
    return list(compress(holds, holds.values()))


def against_background(
    photo: Photo, tissue: Tissue, eaten: Sequence[np.ndarray], background: np.ndarray
) -> list[Caution]:
    """What was eaten should show the background, in whatever shade, and nothing else should."""
    covered, pale = _shares_against_background(photo, tissue, eaten, background)
    return list(compress((COVERED, PALE), (covered > MOST_COVERED, pale > MOST_PALE)))


def of_colour(tissue: Tissue, healthy: np.ndarray) -> list[Caution]:
    """`healthy` is the blade without its lesions, in the tissue's window."""
    region = erode(healthy, 2)[::2, ::2]
    if not region.any():
        return []
    colours, is_other = lab(tissue.picture[::2, ::2][region]), np.zeros_like(region)
    _, a, b = usual = colours.mean(axis=0)
    if np.degrees(np.arctan2(b, a)) % 360 < GREEN_FROM_HUE:
        return [NOT_GREEN]
    is_other[region] = np.square(colours - usual) @ _SHADE_COUNTS_LESS > _OTHER_COLOUR**2
    return [DISCOLOURED] if _broad_share(is_other, tissue) > MOST_DISCOLOURED else []


def _shares_against_background(
    photo: Photo, tissue: Tissue, eaten: Sequence[np.ndarray], background: np.ndarray
) -> tuple[float, float]:
    inner, pixels = tissue.inner[::2, ::2], np.count_nonzero(tissue.mask)
    if not inner.any():
        return 0, 0
    tints = np.abs(_tints(tissue.picture[::2, ::2], background))
    pale = _broad_share(inner & (tints < _PAPER_TINT * tints[inner].mean()), tissue)
    if sum(map(area, eaten)) < MOST_COVERED * pixels * abs(tissue.window.step) ** 2:
        return 0, pale
    lost = erode(tissue.window.fill(eaten))
    seen = np.abs(_tints(tissue.window.read(photo, lost)[lost], background))
    return np.count_nonzero(seen > _OTHER_TINT) / pixels, pale


def _broad_share(flags: np.ndarray, tissue: Tissue) -> float:
    """The share of the leaf that every second pixel's flags cover, without lines as thin as veins."""
    return 4 * np.count_nonzero(dilate(erode(flags))) / np.count_nonzero(tissue.mask) if flags.any() else 0


def _tints(colours: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Each colour's difference from the reference that no shade accounts for, as a complex number."""
    red, green, blue = np.moveaxis((colours + _BLACK_LEVEL) / (reference + _BLACK_LEVEL).astype(np.float32), -1, 0)
    return (green - red + 1j * (green - blue)) * (3 / (red + green + blue))
