"""Dilation and erosion by a square, for masks and grey images. Pixels beyond the frame take no part.

For a disc, compare `distance.distance_to` with the radius.
"""

import numpy as np


def dilate(image: np.ndarray, radius: int = 1) -> np.ndarray:
    return _sweep(image, radius, np.logical_or if image.dtype == np.bool_ else np.maximum)


def erode(image: np.ndarray, radius: int = 1) -> np.ndarray:
    return _sweep(image, radius, np.logical_and if image.dtype == np.bool_ else np.minimum)


def _sweep(image: np.ndarray, radius: int, combine: np.ufunc) -> np.ndarray:
    for axis in (0, 1):
        reached = 0
        while reached < radius:  # the reach doubles with each pass
            step = min(reached + 1, radius - reached)
            before, image = image.swapaxes(0, axis), image.copy()
            after = image.swapaxes(0, axis)
            combine(after[step:], before[:-step], out=after[step:])
            combine(after[:-step], before[step:], out=after[:-step])
            reached += step
    return image
