"""A photo's scale as JSON and as columns."""

from typing import TypedDict

import numpy as np

from leafseg_core.export.columns import Column, Point, points_json
from leafseg_core.scale.find import Scaling
from leafseg_core.scale.plane import Scale
from leafseg_core.scale.spec import Kind

COLUMNS = (
    Column(
        "scale_origin", "", "The kind of scale: sheet, dots, a4, letter, dpi, ruler, square, disc, area or fixed.", str
    ),
    Column("scale", "", "The scale in words, with the size that it rests on.", str),
)


class ScaleBarJson(TypedDict):
    cm: float
    line: list[Point]


class ScaleJson(TypedDict):
    scale_origin: str | None
    scale: str | None
    scale_marks: list[Point]
    scale_marks_kind: Kind
    scale_objects: list[list[Point]]
    scale_bar: ScaleBarJson | None
    scale_matrix: list[list[float]] | None


def scale_json(scaling: Scaling) -> ScaleJson:
    """`scale_matrix` carries (x, y, 1) in the photo to centimetres on the leaf's plane, up to a common factor."""
    scale = scaling.scale
    return {
        "scale_origin": scale.origin if scale else None,
        "scale": scale.description if scale else None,
        "scale_marks": points_json(scaling.marks),
        "scale_marks_kind": scaling.marks_kind,
        "scale_objects": [points_json(ring) for ring in scaling.objects],
        "scale_bar": _bar(scale, scaling.leaves[0].outline) if scale and scaling.leaves else None,
        "scale_matrix": (scale.matrix / scale.matrix[2, 2]).tolist() if scale else None,
    }


def _bar(scale: Scale, outline: np.ndarray) -> ScaleBarJson:
    """A round length laid under the leaf, to check the scale by eye."""
    (left, _), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
    start, end = scale.to_cm(np.array([[left, bottom], [right, bottom]]))
    span = max(float(np.hypot(*(end - start))), 1e-6)
    decade = 10.0 ** np.floor(np.log10(span))
    cm = float(max((step for step in (2, 5) if step * decade <= span), default=1) * decade)
    return {"cm": cm, "line": points_json(scale.to_px(np.array([start, start + (end - start) * cm / span])))}
