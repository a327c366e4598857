"""Leaves of known geometry, with their structure given, so that only the traits are under test."""

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.leaflets.structure import Leaflet, Structure
from leafseg_core.outline import Leaf
from leafseg_core.scale.plane import Scale
from leafseg_core.traits.edits import TraitEdits
from leafseg_core.traits.measure import measure

PHOTO = Photo(np.broadcast_to(np.array([60, 110, 40], np.uint8), (2000, 2000, 3)), 2000, 2000)
TENTH_MM = Scale("dpi", "254 dpi", np.diag([0.01, 0.01, 1]))


def points(numbers):
    return np.stack([np.real(numbers), np.imag(numbers)], axis=-1).astype(float)


def dense(corners):
    """A ring with a point on every pixel or so, as traced outlines have."""
    sides = zip(corners, np.roll(corners, -1), strict=True)
    return np.concatenate([np.linspace(start, end, int(abs(end - start)) + 1, endpoint=False) for start, end in sides])


def mirrored(flank):
    """The clockwise ring of a flank that runs from the base to the apex on the positive side of the real axis."""
    return np.concatenate([flank.conj(), flank[-2:0:-1]])


def ellipse(length=600, width=300):
    return length / 2 * (1 - np.cos(turn := np.linspace(0, np.pi, 900))) + 1j * width / 2 * np.sin(turn)


def pointed(width=300, skew=1.0, power=1.0):
    along = np.linspace(0, 1, 900)
    return 600 * along + 0.5j * width * np.sin(np.pi * along**skew).clip(0) ** power


def toothed(flank, count, height, profile):
    """`profile` gives a tooth's height from 0 to 1 along it."""
    outward = 1j * np.gradient(flank) / np.abs(np.gradient(flank))
    return flank + outward * height * profile(np.linspace(0, count, len(flank)) % 1) * (flank.imag > 20)


def simple(flank, stalk=0, holes=(), move=lambda numbers: numbers + 500 + 500j):
    """A leaf and its structure. The stalk is 8 wide, and `move` places the complex points in the photo."""
    blade = mirrored(flank)
    ring = blade
    if stalk:
        wide = flank[np.argmax(flank.imag >= 4) :]
        ring = mirrored(dense(np.array([-stalk, -stalk + 4j, wide[0].real + 4j, *wide]))[: -int(abs(wide[-1] + stalk))])
    outline = points(move(ring))
    outline = outline if polygons.signed_area(outline) > 0 else outline[::-1]
    rings = tuple(points(move(hole)) for hole in holes)
    foot, base, apex = points(move(np.array([-stalk, flank[0], flank[-1]])))
    leaf = Leaf(outline, rings, polygons.area(outline) - sum(map(polygons.area, rings)))
    return leaf, Structure("simple", 1, np.array([foot, base, apex]), (Leaflet(points(move(blade)), base, apex),), None)


def circle(centre, radius):
    return centre + radius * np.exp(-2j * np.pi * np.arange(200) / 200)


def measured(leaf_and_structure, scale=TENTH_MM, **edits):
    return measure(PHOTO, *leaf_and_structure, scale, TraitEdits.from_json(edits).on(leaf_and_structure[0], ()))
