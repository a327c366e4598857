"""Drawn things that are no leaf, and so should get no name."""

import string
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.imaging.polygons import as_points

THING_COLOURS = ((60, 105, 45), (120, 80, 45), (170, 150, 40), (150, 50, 40))  # a leaf's, or the outline would refuse


def things() -> Iterator[Photo]:
    """Letters, digits, regular polygons, a disc, stars and bars, each alone on paper."""
    rng = np.random.default_rng(0)
    font = ImageFont.load_default(700)
    polygons = [_star(corners, 1) for corners in (3, 4, 5, 6, 8, 60)]
    polygons += [_star(2 * points, 0.5) for points in (4, 5, 6, 8)]
    polygons += [np.array([[-1, -half], [1, -half], [1, half], [-1, half]]) for half in (0.15, 0.3, 0.63, 0.8)]
    for index, thing in enumerate([*string.ascii_uppercase, *string.digits, *polygons]):
        picture = Image.new("RGB", (1400, 1050), (220, 218, 210))
        draw, colour = ImageDraw.Draw(picture), THING_COLOURS[index % len(THING_COLOURS)]
        if isinstance(thing, str):
            draw.text((700, 525), thing, colour, font, "mm", stroke_width=20)
        else:
            draw.polygon((thing * 300 + (700, 525)).ravel().tolist(), colour)
        turned = picture.rotate(rng.uniform(0, 360), fillcolor=(220, 218, 210)).reduce(2)
        yield as_photo(np.clip(np.array(turned) + rng.normal(0, 2, (525, 700, 1)), 0, 255).astype(np.uint8))


def _star(corners: int, inner: float) -> np.ndarray:
    points = np.exp(2j * np.pi * np.arange(corners) / corners) * np.where(np.arange(corners) % 2, inner, 1)
    return as_points(points)
