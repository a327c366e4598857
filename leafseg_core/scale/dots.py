"""Four dots on the corners of a square, as LeafByte uses."""

import numpy as np

from leafseg_core.imaging.photo import Photo
from leafseg_core.scale.corners import foursomes
from leafseg_core.scale.plane import elongation, from_rectangle, misfit, project
from leafseg_core.scale.spots import Spots

MOST_MISFIT = 0.08
# Dots may be drawn with a pen, so these are loose. They are taken on the square's plane.
MOST_OVAL = 1.5
SIZE_RATIO = 1.6
LARGEST_RADIUS = 0.08  # of the side
HOPELESS = 3.0
MOST_RIVALS = 3  # among more spots of the dots' size, some four make a square by chance


def find_dots(photo: Photo, spots: Spots) -> tuple[Spots, bool] | None:
    """The four dots that fit a square best, and whether they fit well enough."""
    dots = spots[~spots.is_ring]
    ranked = [(_strain(photo, four), four) for four in foursomes(photo, dots)]
    strain, four = min(ranked, key=lambda pair: pair[0], default=(HOPELESS, dots))
    if strain >= HOPELESS:
        return None
    rivals = (np.linalg.det(dots.axes) > np.linalg.det(four.axes).min() / 2).sum() - 4
    return four, bool(strain <= 1 and rivals <= MOST_RIVALS)


def _strain(photo: Photo, four: Spots) -> float:
    """The worst of the ways in which four spots are unlike four equal dots on a square; 1 is the limit."""
    to_photo = from_rectangle(four.centres, 1, 1)
    rims = project(np.linalg.inv(to_photo), four.around(np.ones(1))[:, :, 0])
    x, y = np.moveaxis(rims - rims.mean(axis=1, keepdims=True), 2, 0)
    xx, yy, xy = ((a * b).mean(axis=1) for a, b in ((x, x), (y, y), (x, y)))
    radii = np.sqrt(xx + yy)
    return max(
        misfit(to_photo, photo.width, photo.height) / MOST_MISFIT,
        (elongation(xx, yy, xy).max() - 1) / (MOST_OVAL - 1),
        (radii.max() / radii.min() - 1) / (SIZE_RATIO - 1),
        radii.max() / LARGEST_RADIUS,
    )
