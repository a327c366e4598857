"""Drawn compound leaves whose leaflets are known, as lists of (base, apex, width)."""

import numpy as np

from leafseg_core.imaging.resize import resize
from tests import pictures

SIZE = (700, 525)


def leaflet(joint, degrees, length, width):
    heading = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return np.add(joint, 3 * heading), np.add(joint, (length + 3) * heading), width


def pinnate(pairs=3, top=True, spacing=95, length=140, width=56, stagger=0, lowest=1.0):
    """Clockwise from the stalk, which is on the left."""
    joints = 500 - spacing * np.arange(pairs)[::-1]
    sizes = np.linspace(lowest, 1, pairs)
    upper = [leaflet((x, 262), -65, length * size, width * size) for x, size in zip(joints, sizes, strict=True)]
    lower = [leaflet((x - stagger, 262), 65, length * s, width * s) for x, s in zip(joints, sizes, strict=True)]
    return [*upper, *[leaflet((505, 262), 0, length, width)] * top, *lower[::-1]]


def palmate(count=5):
    turns = np.linspace(-1, 1, count)
    return [leaflet((380, 262), 26 * (count - 1) * turn, 230 - 70 * turn**2, 70 - 18 * turn**2) for turn in turns]


def blade(base, apex, width, teeth=0):
    """Unlike a simple leaf's blade, it tapers to its base."""
    return pictures.blade(apex, base, width, teeth)


def coverage(leaflets, teeth=0):
    top = max(base[0] for base, _, _ in leaflets)
    stalks = [pictures.line((60, 262), (top, 262), 5)]
    stalks += [pictures.line(base - 0.04 * (apex - base), base + 0.1 * (apex - base), 4) for base, apex, _ in leaflets]
    return pictures.coverage([*stalks, *(blade(*one, teeth) for one in leaflets)], SIZE)


def on_paper(leaflets, teeth=0):
    return pictures.photo((coverage(leaflets, teeth), pictures.GREEN))


def middle(one):
    base, apex, _ = one
    return tuple((0.4 * base + 0.6 * apex).tolist())


def stroke_on(one):
    base, apex, _ = one
    return pictures.line(0.7 * base + 0.3 * apex, 0.3 * base + 0.7 * apex, 14)


def among_foliage(leaf):
    """A leaf's coverage on blotches of green and brown."""
    blotches = sum(resize(pictures.noise((cells, cells + 7, 1)), SIZE[::-1]) for cells in (9, 23, 70))
    earth = resize(pictures.noise((13, 17, 1)), SIZE[::-1])
    scene = np.maximum((1 + 0.4 * blotches) * (np.array([75, 90, 60]) + earth * (35, -10, 0)), 0)
    scene += leaf[..., None] * (np.array([85, 140, 50]) + 5 * pictures.noise((*leaf.shape, 1)) - scene)
    return np.clip(scene, 0, 255).astype(np.uint8)
