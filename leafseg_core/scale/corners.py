"""Which four of a photo's spots stand on the corners of a rectangle."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.scale.plane import clockwise, is_convex
from leafseg_core.scale.spots import Spots

LARGEST_SPOTS = 8
SMALLEST_SHARE = 0.02  # of the photo, within the four
SIZE_RATIO = 6  # of areas: the nearest spot looks larger than the farthest


def foursomes(photo: Photo, spots: Spots) -> Iterator[Spots]:
    """Each four spots, clockwise, that are alike in size and could be a rectangle's corners; larger spots first."""
    spots = spots[:LARGEST_SPOTS]
    areas = np.linalg.det(spots.axes).tolist()
    for chosen in sorted(combinations(range(len(spots)), 4), key=max):
        if areas[chosen[0]] < SIZE_RATIO * areas[chosen[-1]]:
            four = spots[np.array(chosen)]
            four = four[clockwise(four.centres)]
            if polygons.area(four.centres) > SMALLEST_SHARE * photo.width * photo.height and is_convex(four.centres):
                yield four
