"""A second opinion on what the networks set aside, which they can do with great confidence to a small, brown leaf."""

import numpy as np

from leafseg_core.imaging import polygons, shapes
from leafseg_core.imaging.photo import Photo
from leafseg_core.outline.result import Leaf

_LEAST_AREA = 4e-4  # of the photo: 25 mm² of an A4 page
_LEAST_FULLNESS = 0.55  # of the ellipse with its moments; letters and scratches have less
_LAST_HUE, _LEAST_SATURATION, _LEAST_VALUE = 150, 0.35, 0.16  # from red through yellow to green, in degrees
_MADE_WITHIN = {"disc": 0.015, "square": 0.06}  # see `shapes.misfit`


def looks_like_a_leaf(photo: Photo, thing: Leaf) -> bool:
    """Whether it is a blob of a leaf's colour that is no disc or rectangle, as coins and labels are."""
    if thing.area_px < _LEAST_AREA * photo.width * photo.height:
        return False
    if thing.area_px < _LEAST_FULLNESS * 4 * np.pi * np.sqrt(np.linalg.det(polygons.area_moments(thing.outline)[1])):
        return False
    hue, saturation, value = shapes.hsv_within(photo, thing.outline)
    is_leaf_coloured = 360 * hue < _LAST_HUE and saturation > _LEAST_SATURATION and value > _LEAST_VALUE
    return is_leaf_coloured and all(shapes.misfit(thing.outline, shape) > most for shape, most in _MADE_WITHIN.items())
