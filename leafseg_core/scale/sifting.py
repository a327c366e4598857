"""Once the paper is known, tell the leaves on it from marks, table and bare paper that were outlined too."""

from collections.abc import Callable

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.resize import sample
from leafseg_core.outline import Leaf

RIM_POINTS = 128
EDGE_REACH = 0.003  # of the photo's long side, to either side of an outline
FAINTEST_EDGE = 0.1  # of the brighter side, in any one channel
LEAST_EDGED = 0.4


def share_in_field(photo: Photo, leaf: Leaf, is_in_field: Callable[[np.ndarray], np.ndarray]) -> float:
    """How much of the outline lies where leaves are laid; 0 if it parts nothing from the paper there."""
    rim = polygons.resample(leaf.outline, RIM_POINTS)
    inside = is_in_field(rim)
    if not inside.any():
        return 0.0
    along = np.roll(rim, -1, axis=0) - np.roll(rim, 1, axis=0)
    across = along[:, ::-1] * [1, -1] / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    # The nearer steps fall within a needle, the farther beyond a blurred edge.
    steps = np.array([-1, -0.3, 0, 0.3, 1])[:, None, None] * EDGE_REACH * max(photo.width, photo.height)
    colours = sample(photo.rgb, (rim + steps * across)[:, inside] * photo.zoom)
    has_edge = (np.ptp(colours, axis=0) > FAINTEST_EDGE * colours.max(axis=0)).any(axis=1)
    return float(inside.mean()) if has_edge.mean() >= LEAST_EDGED else 0.0
