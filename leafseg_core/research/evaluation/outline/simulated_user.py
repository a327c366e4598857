"""A user who draws along the largest error each time, with a finger."""

import numpy as np
from scipy import ndimage

from leafseg_core.outline import correct, segment
from leafseg_core.outline.strokes import Stroke
from leafseg_core.research.evaluation.outline.trials import overlap

_BRUSH = 6 / 360  # its radius over the photo's width, as on a phone
_MOST_ZOOM = 3  # the user zooms in on a narrow error, up to this
_LEAST_ERROR = 0.002  # of the leaf; nobody corrects less


def overlaps_after_each_stroke(rgb: np.ndarray, true: np.ndarray, count: int) -> list[float]:
    """Before any stroke, and after each. The list ends early if nothing is left to correct."""
    found, strokes = segment(rgb), list[Stroke]()
    scores = [overlap(found.mask, true)]
    while len(strokes) < count and (stroke := _next_stroke(found.mask, true)):
        strokes.append(stroke)
        found = correct(found, strokes)
        scores.append(overlap(found.mask, true))
    return scores


def _next_stroke(mask: np.ndarray, true: np.ndarray) -> Stroke | None:
    errors = []
    for is_leaf, wrong in ((True, true & ~mask), (False, mask & ~true)):
        parts, _ = ndimage.label(ndimage.binary_opening(wrong, np.ones((3, 3))))
        areas = np.bincount(parts.ravel(), minlength=2)[1:]
        errors.append((areas.max(), is_leaf, parts == areas.argmax() + 1))
    area, is_leaf, error = max(errors, key=lambda each: each[0])
    if area < _LEAST_ERROR * np.count_nonzero(true):
        return None
    points = np.argwhere(error)[:, ::-1] + 0.5
    depths = ndimage.distance_transform_edt(np.pad(error, 1))[1:-1, 1:-1][error]
    brush = _BRUSH * min(mask.shape)
    radius = float(np.clip(depths.max(), brush / _MOST_ZOOM, brush))
    path, is_deep = [points[depths.argmax()]], depths > 0.5 * depths.max()
    for _ in range(2):  # out along the ridge of the error, one way and then the other
        while is_deep.any() and len(path) < 40:
            distances = np.hypot(*(points - path[-1]).T)
            is_next = is_deep & (distances > radius) & (distances < 2 * radius)
            is_next &= np.min([np.hypot(*(points - point).T) for point in path[:-1] or path], axis=0) > radius * (
                1.5 if path[1:] else 1
            )
            if not is_next.any():
                break
            path.append(points[(depths * is_next).argmax()])
        path.reverse()
    return Stroke([tuple(point) for point in np.array(path).tolist()], radius, is_leaf)
