"""Restores a leaf's eaten margin: from the bites that were read off its outline, and from the user's lines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import as_complex, as_points, evenly, following, miss, nearest
from leafseg_core.leaflets.structure import Bite
from leafseg_core.traits.edits import TraitEdits

LINE_REACH = 0.25  # of the square root of the leaf's area: a margin line's ends lie this near to the leaf
LINE_POINTS = 400
SMALLEST_BITE = 0.0003  # of the leaf's area; less is a nick that the outline's own noise could make
TAP_REACH_PX = 3


@dataclass(frozen=True, eq=False)
class Restoration:
    """Rings are in the photo's pixels."""

    outline: np.ndarray  # with the patches
    found: tuple[np.ndarray, ...]
    drawn: tuple[np.ndarray, ...]
    rejected: tuple[np.ndarray, ...]  # found, but the user said that they are no damage
    hidden: tuple[np.ndarray, ...]  # found, but another leaf lies there

    @property
    def patches(self) -> tuple[np.ndarray, ...]:
        return self.found + self.drawn


def restore_margin(
    photo: Photo, outline: np.ndarray, bites: Sequence[Bite], edits: TraitEdits, neighbours: Sequence[np.ndarray] = ()
) -> Restoration:
    """A line of the user's takes the place of every bite that it closes. `neighbours` are other leaves' outlines."""
    size, drawn, found, rejected, hidden = polygons.area(outline), [], [], [], []
    for line in edits.margins:
        outline, patches = _mend(outline, np.array(line), LINE_REACH * size**0.5)
        drawn += patches
    for bite in bites:
        if _touches_frame(photo, bite.edge) or any(_shares_edge(patch, bite) for patch in drawn):
            continue
        mended, patches = _mend(outline, bite.margin, LINE_REACH * size**0.5)
        # A margin that strays across a neighbouring lobe or leaflet would take in the whole gap.
        most = 1.3 * polygons.area(np.vstack([bite.edge, bite.margin[::-1]])) + 4 * SMALLEST_BITE * size
        if not SMALLEST_BITE * size < sum(map(polygons.area, patches)) < most:
            continue
        if any(polygons.contains(ring, (bite.edge + bite.margin) / 2).mean() > 0.5 for ring in neighbours):
            hidden += patches
        elif any(miss(patch, np.array(tap)) < TAP_REACH_PX for patch in patches for tap in edits.rejected):
            rejected += patches
        else:
            outline = mended
            found += patches
    return Restoration(outline, tuple(found), tuple(drawn), tuple(rejected), tuple(hidden))


def _mend(outline: np.ndarray, line: np.ndarray, reach: float) -> tuple[np.ndarray, list[np.ndarray]]:
    """The outline with those stretches of the line that run outside it, and the patches that they add."""
    patches: list[np.ndarray] = []
    if len(line) < 2:
        return outline, patches
    line = as_points(evenly(as_complex(line), LINE_POINTS))
    is_outside = np.concatenate([[False], ~polygons.contains(outline, line), [False]])
    for start, stop in np.flatnonzero(np.diff(is_outside)).reshape(-1, 2):
        # Each patch joins the outline, so that a second line over the same bite adds only what is new.
        if mended := _bridge(outline, _thinned(line[start:stop]), reach):
            outline, patch = mended
            patches.append(patch)
    return outline, patches


def _thinned(line: np.ndarray) -> np.ndarray:
    """With about a point to a pixel, as outlines have."""
    points = as_complex(line)
    return as_points(evenly(points, min(int(np.abs(np.diff(points)).sum()) + 2, len(line))))


def _bridge(outline: np.ndarray, line: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray] | None:
    first, last = nearest(outline, line[0]), nearest(outline, line[-1])
    if first == last or max(np.hypot(*(outline[first] - line[0])), np.hypot(*(outline[last] - line[-1]))) > reach:
        return None
    ring, end = following(outline, first), (last - first) % len(outline)
    halves = np.vstack([ring[: end + 1], line[::-1]]), np.vstack([ring[end:], ring[:1], line])
    patch, mended = sorted(halves, key=polygons.area)
    return (mended, patch) if polygons.area(mended) > polygons.area(outline) + 1 else None


def _shares_edge(patch: np.ndarray, bite: Bite) -> bool:
    """Whether the patch runs along much of the bite's edge."""
    edge = as_complex(bite.edge)
    apart = np.abs(edge[:, None] - as_complex(patch)).min(1)
    return bool((apart < np.abs(np.diff(edge)).mean()).mean() > 0.3)


def _touches_frame(photo: Photo, edge: np.ndarray) -> bool:
    """What lies beyond the frame is unseen, not eaten."""
    inset = np.minimum(edge, (photo.width, photo.height) - edge).min(1) * photo.zoom[0]
    return bool((inset < 1.5).mean() > 0.25)
