"""Test pictures that no folder holds: labelled leaves on foliage, and things that are no leaf."""

import string
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.imaging.polygons import as_points, fill
from leafseg_core.outline import segment

THING_COLOURS = ((60, 105, 45), (120, 80, 45), (170, 150, 40), (150, 50, 40))  # a leaf's, or the outline would refuse


def on_foliage(photo: Photo, background: np.ndarray) -> tuple[Photo, np.ndarray] | None:
    """The photo's leaf in daylight on the background, and one stroke down its widest part."""
    leaves = segment(photo).leaves
    if not leaves:
        return None
    mask = fill([ring * photo.zoom for ring in leaves[0].rings], photo.rgb.shape[:2]).astype(np.uint8)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    lit = photo.rgb * (230 / np.median(photo.rgb[mask == 0], axis=0))
    alpha = cv2.GaussianBlur(np.clip(depth - 0.5, 0, 1), (0, 0), 0.7)[..., None]  # leaves the rim of paper behind
    behind = cv2.resize(background, mask.shape[::-1], interpolation=cv2.INTER_AREA)
    rgb = np.clip(behind + alpha * (lit - behind), 0, 255).astype(np.uint8)

    deep = np.argwhere(depth >= 0.7 * depth.max())[:, ::-1]
    start = np.array(np.unravel_index(depth.argmax(), depth.shape)[::-1])
    end = deep[np.abs(np.hypot(*(deep - start).T) - 2 * depth.max()).argmin()]
    stroke = cv2.line(np.zeros_like(mask), start.tolist(), end.tolist(), (1,), max(1, int(depth.max() / 3)))
    return as_photo(rgb), (stroke * mask).astype(np.int8)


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
