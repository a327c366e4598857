"""A mask's pieces: which are too small to judge, and how a fragment rejoins its leaf."""

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.outline.nomination import LEAST_AREA
from leafseg_core.outline.strokes import paint_line

LEAST_EXTENT = 0.009  # of the photo's long side: 2.7 mm on an A4 page
_LEAST_PIXELS, _LEAST_HOLE = 12, 3
_PIXELS_PER_HOLE = 3000  # bounds the time on a picture of noise
_WIDEST_GAP = 0.5  # of the fragment's extent
_BRIDGE_RADIUS = 0.75
_POINTS = 300  # on each side of a gap, among which the nearest two are sought


def without_specks(pieces: Components) -> Components:
    return pieces.only(~are_specks(pieces))


def are_specks(pieces: Components) -> np.ndarray:
    height, width = pieces.runs.shape
    is_small = pieces.areas() < max(_LEAST_PIXELS, LEAST_AREA * height * width)
    return is_small | (pieces.extents() < LEAST_EXTENT * width)


def holes_of(mask: np.ndarray) -> Components:
    """Those large enough to be traced, and of very many only the largest."""
    gaps = find_components(~mask, diagonal=False)
    areas = gaps.areas() * (gaps.frame_contact() == 0)
    areas[np.argsort(-areas, kind="stable")[mask.size // _PIXELS_PER_HOLE :]] = 0
    return gaps.only(areas >= _LEAST_HOLE)


def bridges(pieces: Components, is_fragment: np.ndarray) -> np.ndarray:
    """The flat indices of thin lines from each fragment to the nearest larger piece, if one is near."""
    runs, areas, extents = pieces.runs, pieces.areas(), pieces.extents()
    owner, ends = (
        np.tile(pieces.owner, 2),
        np.append(runs.start + 0.5, runs.stop - 0.5) + 1j * np.tile(runs.row + 0.5, 2),
    )
    lines = np.zeros(runs.shape, bool)
    for fragment in np.flatnonzero(is_fragment).tolist():
        own = ends[owner == fragment]
        others = ends[(areas[owner] > areas[fragment]) & (np.abs(ends - own.mean()) < 1.5 * extents[fragment])]
        if len(others):
            own, others = (points[:: len(points) // _POINTS + 1] for points in (own, others))
            distances = np.abs(own[:, None] - others)
            first, second = np.divmod(distances.argmin(), len(others))
            if distances.min() < _WIDEST_GAP * extents[fragment]:
                start, end = ([point.real, point.imag] for point in (own[first], others[second]))
                paint_line(lines, start, end, _BRIDGE_RADIUS, True)
    return np.flatnonzero(lines)
