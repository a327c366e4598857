"""The polygon, base, apex and margin models of a blade, or their means over a leaf's clear leaflets."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from leafseg_core.imaging.polygons import as_complex, as_points
from leafseg_core.leaflets.shape import Shape, measure_shape
from leafseg_core.traits.blades import Blade, midrib_direction, stack
from leafseg_core.traits.ends import End, fit_ends
from leafseg_core.traits.margin import Margin, fit_margin

FIFTHS = 5


@dataclass(frozen=True, eq=False)
class Form:
    polygon: Shape
    slenderness: float  # the blade's extent along the midrib over its extent across
    fifths: np.ndarray  # how much of its bounding box the blade fills, in each fifth from base to apex
    base: End
    apex: End
    margin: Margin
    pixel: float  # one pixel of the photo, as a share of a blade's size
    tooth_tips: np.ndarray  # (N, 2), on the plane


def fit_form(blades: Sequence[Blade], pixel: float, is_lobed: bool | None = None) -> Form:
    """The blades are on the leaf's plane, where one pixel of the photo is `pixel` long."""
    stacked = stack(blades, pixel)
    points = stacked.points
    shapes = [
        measure_shape(ring / (ring[apex].real or np.inf)) for ring, apex in zip(points, stacked.apex, strict=True)
    ]
    length, width = np.maximum(np.ptp(points.real, axis=1), 1e-6), np.maximum(np.ptp(points.imag, axis=1), 1e-6)
    margin = fit_margin(stacked, is_lobed)

    row, column = margin.tips.T if margin.is_toothed else np.empty((2, 0), np.intp)
    frames = np.array([midrib_direction(blade) for blade in blades]) * pixel / stacked.pixel
    tips = points[row, column] * frames[row] + as_complex(np.array([blade.base for blade in blades]))[row]
    return Form(
        Shape(*np.mean([astuple(shape) for shape in shapes], axis=0).tolist()),
        float((length / width).mean()),
        _fifths((points.real - points.real.min(axis=1, keepdims=True)) / length[:, None], points.imag / width[:, None]),
        *fit_ends(stacked),
        margin,
        float(stacked.pixel.mean()),
        as_points(tips),
    )


def _fifths(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    within = np.clip(along[:, None, :] * FIFTHS - np.arange(FIFTHS)[:, None], 0, 1)
    return -(np.diff(within) * (across[:, None, 1:] + across[:, None, :-1]) / 2).sum(axis=2).mean(axis=0)
