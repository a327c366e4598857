"""A scale from an object of known size beside the leaves: a square, a disc or coin, or anything of known area."""

import math
from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.shapes import hsv_within, misfit
from leafseg_core.outline import Leaf
from leafseg_core.scale.attempt import Attempt, bad_fit, doubtful, not_found
from leafseg_core.scale.plane import elongation, square_on
from leafseg_core.scale.spec import ScaleSpec

# How far an outline may stray from the shape, as a share of its radius. A disc strays 0.1 from a square.
LOOSE_FIT = 0.045
LEAF_FIT = {"square": 0.035, "disc": 0.01}  # for what was taken for a leaf, since some leaves are round
MOST_OBLONG = 1.25
SQUARE_ON = 1.08  # more oblong than this, and the camera was tilted
SMALLEST_SIDE = 0.01  # of the photo's long side: below this are specks and full stops
SHARP_SIDE_PX = 25  # below this, half a pixel on each edge is 8% of the area
SAME_AREA = 1.05
HUES = ((25, "red"), (70, "yellow"), (170, "green"), (280, "blue"), (360, "red"))  # each up to its angle


def from_object(photo: Photo, set_aside: Sequence[Leaf], leaves: Sequence[Leaf], spec: ScaleSpec) -> Attempt:
    assert spec.size
    area_cm2, description = {
        "square": (spec.size**2, f"a square of {spec.size:g} cm"),
        "disc": (math.pi * spec.size**2 / 4, f"a disc of {spec.size:g} cm"),
        "area": (spec.size, f"an object of {spec.size:g} cm²"),
    }[spec.kind]
    noun = " ".join(filter(None, (spec.colour, "object" if spec.kind == "area" else spec.kind)))
    if spec.marks:
        marks = np.array(spec.marks)
        under = [each.outline for each in (*set_aside, *leaves) if polygons.contains(each.outline, marks)[0]]
        if not under:
            return Attempt(None, not_found(f"nothing is outlined at the mark. Put it on the {noun}."), marks)
        objects = [min(under, key=polygons.area)]
        if spec.kind != "area" and not _has_shape(objects[0], spec.kind, 1.5 * LOOSE_FIT):
            return Attempt(None, bad_fit(f"what is outlined at the mark is no {spec.kind}."), marks)
    else:
        objects = _found(photo, set_aside, spec, {}) or _found(photo, leaves, spec, LEAF_FIT)
        if not objects:
            return Attempt(None, not_found(f"no {noun} was found. Lay it apart from the leaves, or point to it."))
        marks = polygons.area_moments(objects[0])[0][None]

    areas = [polygons.area(ring) for ring in objects]
    if max(areas) > SAME_AREA * min(areas):
        return Attempt(None, not_found(f"{len(objects)} things could be the {noun}. Give its colour, or point to it."))
    area_px = sum(areas) / len(areas)
    scale = square_on(spec.kind, description, math.sqrt(area_px / area_cm2))
    warnings: tuple = ()
    if spec.kind != "area" and _oblong(objects[0]) > SQUARE_ON:
        warnings = doubtful(f"The {noun} looks oblong, so the camera was tilted or a shadow is outlined with it.")
    elif math.sqrt(area_px) * photo.zoom[0] < SHARP_SIDE_PX:
        warnings = doubtful(f"The {noun} is under {SHARP_SIDE_PX} pixels wide, so the scale is only rough.")
    return Attempt(scale, warnings, marks, tuple(objects))


def _found(photo: Photo, things: Sequence[Leaf], spec: ScaleSpec, fits: dict[str, float]) -> list[np.ndarray]:
    shapes = ("square", "disc") if spec.kind == "area" else (spec.kind,)
    least = (SMALLEST_SIDE * max(photo.width, photo.height)) ** 2
    return [
        each.outline
        for each in things
        if each.area_px > max(least, 0.8 * polygons.area(each.outline))  # a ring or a letter O is no disc
        and any(_has_shape(each.outline, shape, fits.get(shape, LOOSE_FIT)) for shape in shapes)
        and spec.colour in (None, _colour_of(photo, each.outline))
    ]


def _oblong(outline: np.ndarray) -> float:
    (xx, xy), (_, yy) = polygons.area_moments(outline)[1]
    return float(elongation(xx, yy, xy))


def _has_shape(outline: np.ndarray, shape: str, tolerance: float) -> bool:
    return _oblong(outline) <= MOST_OBLONG and misfit(outline, shape) < tolerance


def _colour_of(photo: Photo, outline: np.ndarray) -> str:
    hue, saturation, value = hsv_within(photo, outline)
    if saturation * value < 0.1:
        return "black" if value < 0.3 else "grey" if value < 0.75 else "white"
    return next(name for limit, name in HUES if 360 * hue <= limit)
