"""The colour of a blade: as the photo shows it, and in L*a*b* with the paper as the white."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import as_complex, as_points, evenly_round
from leafseg_core.leaflets.tissue import Tissue

Colour = tuple[int, int, int]

DARKEST_PAPER = 40  # L*
MOST_TINTED_PAPER = 26  # C*: as white paper under a warm lamp; more is coloured card
_SRGB_OFFSET = 14.025  # with this added, sRGB is a power of the light, so that gains carry over


@dataclass(frozen=True)
class Lab:
    lightness: float
    a: float
    b: float


def mean_colour(tissue: Tissue, region: np.ndarray) -> np.ndarray | None:
    """The mean sRGB."""
    inner = region & tissue.inner
    pixels = np.flatnonzero(inner if inner.any() else region)
    return tissue.picture.reshape(-1, 3).T.take(pixels, 1).mean(axis=1, dtype=float) if len(pixels) else None


def as_srgb(mean: np.ndarray) -> Colour:
    red, green, blue = np.rint(mean).astype(int).tolist()
    return red, green, blue


def as_lab(mean: np.ndarray, white: np.ndarray | None) -> Lab:
    """Each channel is scaled so that `white` would be pure white, as von Kries proposed."""
    if white is not None:
        mean = (mean + _SRGB_OFFSET) * (255 + _SRGB_OFFSET) / (white + _SRGB_OFFSET) - _SRGB_OFFSET
    return Lab(*lab(mean).tolist())


def background_colour(photo: Photo, outline: np.ndarray) -> np.ndarray:
    """The sRGB of the plain background round a leaf, outside its shadow."""
    ring = evenly_round(as_complex(outline), 64)
    around = as_points((ring.mean() + (ring - ring.mean()) * np.array([[1.15], [1.3], [1.5]])).ravel()) * photo.zoom
    x, y = around.clip(0, np.array(photo.rgb.shape[1::-1]) - 1).astype(np.intp).T
    colours = photo.rgb[y, x].astype(float)
    by_brightness = colours[np.argsort(colours.sum(axis=1), kind="stable")]
    bright = np.sort(by_brightness[len(colours) * 6 // 10 : len(colours) * 19 // 20], axis=0)
    return bright[len(bright) // 2]


def could_be_white(colour: np.ndarray) -> bool:
    lightness, a, b = lab(colour)
    return bool(lightness > DARKEST_PAPER and np.hypot(a, b) < MOST_TINTED_PAPER)
