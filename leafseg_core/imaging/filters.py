"""Smoothing over an image's first two axes. The edges extend outwards."""

import numpy as np


def extend(image: np.ndarray, margin: int, axis: int) -> np.ndarray:
    """The image with its first and last line along `axis` repeated `margin` times. Far quicker than `np.pad`."""
    lines = image.swapaxes(0, axis)
    first, last = (edge.repeat(margin, 0).swapaxes(0, axis) for edge in (lines[:1], lines[-1:]))
    return np.concatenate([first, image, last], axis)


def blur(image: np.ndarray, sigma: float) -> np.ndarray:
    """Gaussian blur, cut off at three sigmas, as float32."""
    radius = int(3 * sigma + 0.5)
    result = image.astype(np.float32)
    if radius == 0:
        return result
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    weights = (kernel / kernel.sum()).tolist()
    for axis in (0, 1):
        lines, size = extend(result, radius, axis).swapaxes(0, axis), image.shape[axis]
        total = lines[radius : radius + size] * weights[radius]
        for near in range(radius):
            far = 2 * radius - near
            total += (lines[near : near + size] + lines[far : far + size]) * weights[near]
        result = total.swapaxes(0, axis)
    return result
