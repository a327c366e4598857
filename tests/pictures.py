"""Drawn photos with known answers. NumPy alone, with no `numpy.random`, so that they also work in the browser."""

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.resize import shrink

GREEN, PAPER = (58, 104, 42), (218, 215, 206)


def blade(base, apex, width, teeth=0):
    """The ring of an ovate blade from `base` to `apex`."""
    along = np.linspace(0, 1, 400)
    half = width / 2 * np.sin(np.pi * along**0.8) * (1 - (0.08 * (1 - along * teeth % 1) if teeth else 0))
    base, axis = np.array(base, float), np.subtract(apex, base)
    across = np.array([-axis[1], axis[0]]) / np.hypot(*axis)
    middle = base + along[:, None] * axis
    return np.concatenate([middle - half[:, None] * across, (middle + half[:, None] * across)[-2:0:-1]])


def line(start, end, width):
    start, end = np.array(start, float), np.array(end, float)
    across = np.array([start[1] - end[1], end[0] - start[0]]) * width / 2 / np.hypot(*(end - start))
    return np.array([start - across, end - across, end + across, start + across])


def disc(centre, radius):
    turn = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    return np.stack([np.cos(turn), np.sin(turn)], axis=1) * radius + centre


def coverage(rings, size=(700, 525)):
    """The share of each pixel that the union of the rings covers."""
    fine = np.zeros((size[1] * 3, size[0] * 3), bool)
    for ring in rings:
        fine |= polygons.fill([ring * 3], fine.shape)
    return shrink(fine, 3)


def noise(shape):
    """Fixed values from -1 to 1 that look random."""
    return (
        np.sin(np.arange(np.prod(shape)) % 9973 * 12.9898 + np.arange(np.prod(shape)) // 9973 * 78.233).reshape(shape)
        * 43758.5453
        % 2
        - 1
    )


def photo(*layers, paper=PAPER, light=1.0):
    """Layers of (coverage, colour) on paper, under a light that fades to one side, with sensor noise."""
    height, width = layers[0][0].shape
    scene = np.full((height, width, 3), paper, np.float32)
    for share, colour in layers:
        scene += (np.array(colour) - scene) * share[..., None]
    scene *= (light * np.linspace(1, 0.85, width) * np.ones((height, 1)))[..., None]
    return np.clip(scene + 2 * noise((height, width, 1)), 0, 255).astype(np.uint8)


def leaf(size=(700, 525), teeth=14):
    """The coverage of one toothed leaf with its stalk, in the middle of the frame."""
    rings = blade((220, 290), (560, 220), 200, teeth), line((110, 312.6), (240, 286), 5)
    return coverage([ring * size[0] / 700 for ring in rings], size)


def overlap(found, true):
    """Intersection over union."""
    return (found & true).sum() / (found | true).sum()


def trace_level(field, level=0.0):
    """The rings of `field > level`, by linear interpolation. They must not touch the frame."""

    def crossing(inner, outer):
        high, low = (field[pixels[:, 1], pixels[:, 0]] for pixels in (inner, outer))
        return (high - level) / (high - low)

    return trace(field > level, crossing)
