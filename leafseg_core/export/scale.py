"""A photo's scale as JSON and as columns."""

from leafseg_core.export.columns import Column, Json
from leafseg_core.scale.find import Scaling

COLUMNS = (
    Column("scale_origin", "", "Where the scale came from: sheet, dots, a4, letter, dpi or ruler.", str),
    Column("scale", "", "The scale in words, with the size that it rests on.", str),
)


def scale_json(scaling: Scaling) -> Json:
    """`scale_matrix` carries (x, y, 1) in the photo to centimetres on the leaf's plane, up to a common factor."""
    scale = scaling.scale
    return {
        "scale_origin": scale.origin if scale else None,
        "scale": scale.description if scale else None,
        "scale_marks": scaling.marks.round(2).tolist(),
        "scale_matrix": (scale.matrix / scale.matrix[2, 2]).tolist() if scale else None,
    }
