"""The outline stage from end to end."""

from collections.abc import Sequence

import numpy as np

from ..imaging import polygons
from ..imaging.components import find_components
from ..imaging.contours import trace
from ..imaging.photo import Photo, as_photo
from .evidence import Evidence, weigh
from .result import Doubt, Leaf, Segmentation

Taps = Sequence[Sequence[float]]


def segment(photo: np.ndarray | Photo, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    photo = as_photo(photo)
    return _outline(photo, weigh(photo.rgb))


def correct(segmentation: Segmentation, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    return _outline(segmentation.photo, segmentation.evidence)


def _outline(photo: Photo, evidence: Evidence) -> Segmentation:
    parts = find_components(evidence.mask)
    areas = parts.areas()
    areas[(parts.frame_contact() > np.sqrt(areas)) | (areas < 20)] = 0
    zoom = np.array([photo.width, photo.height]) / evidence.mask.shape[::-1]
    leaves = []
    for part in np.argsort(-areas)[: np.count_nonzero(areas > areas.max(initial=0) / 15)]:
        rings = [ring * zoom for ring in trace(parts.mask(np.arange(parts.count) == part)) if len(ring) > 10]
        rings.sort(key=polygons.area, reverse=True)
        leaves.append(Leaf(rings[0], tuple(rings[1:]), sum(map(polygons.signed_area, rings))))
    warnings = () if leaves else (Doubt("no-leaf", "No leaf was found. Lay one on plain paper."),)
    return Segmentation(photo, tuple(leaves), warnings, True, evidence)
