"""Sub-pixel contours by marching squares."""

from collections.abc import Callable

import numpy as np

# A boundary passes between a true pixel and a false one. Its side is where the false one lies: up, right, down, left.
_OUTWARD = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])

Crossing = Callable[[np.ndarray, np.ndarray], np.ndarray]


def trace(mask: np.ndarray, crossing: Crossing | None = None) -> list[np.ndarray]:
    """Every boundary of a mask as an (N, 2) ring of (x, y), its first point not repeated.

    Outer rings have a positive `polygons.signed_area` (clockwise on a screen) and holes a negative one.
    Pixels that share a corner are connected, and rings close along the frame. Each point lies between the
    centres of a true pixel and a false one: halfway, or at the share of the way that `crossing` gives for
    those two (N, 2) arrays of (column, row). The false pixel may lie one step beyond the frame.
    """
    height, width = mask.shape
    stride = width + 2
    padded = np.zeros((height + 2, stride), bool)
    padded[1:-1, 1:-1] = mask
    flat = padded.ravel()
    across, down = np.flatnonzero(flat[:-1] != flat[1:]), np.flatnonzero(flat[:-stride] != flat[stride:])
    ends_right, ends_below = flat[across], flat[down]
    sides = (down[~ends_below] + stride, across[ends_right], down[ends_below], across[~ends_right] + 1)
    pixel = np.concatenate(sides)
    side = np.arange(4).repeat([len(pixels) for pixels in sides])

    steps = _OUTWARD @ np.array([1, stride])
    ahead = pixel + steps[(side + 1) & 3]
    corner = ahead + steps[side]
    turns_out, goes_on = flat[corner], flat[ahead]
    next_pixel = np.where(turns_out, corner, np.where(goes_on, ahead, pixel))
    next_side = (side + np.where(turns_out, 3, ~goes_on)) & 3
    order, lengths = _cycles(np.searchsorted(side * flat.size + pixel, next_side * flat.size + next_pixel).tolist())

    row, column = np.divmod(pixel[order], stride)
    inner, outward = np.stack([column - 1, row - 1], axis=1), _OUTWARD[side[order]]
    share = 0.5 if crossing is None else crossing(inner, inner + outward)[:, None]
    points = inner + 0.5 + outward * share
    return [points[stop - length : stop] for stop, length in zip(np.cumsum(lengths).tolist(), lengths, strict=True)]


def _cycles(successor: list[int]) -> tuple[np.ndarray, list[int]]:
    order: list[int] = []
    lengths = []
    for first in range(len(successor)):
        if successor[first] >= 0:
            before, node = len(order), first
            while (following := successor[node]) >= 0:
                order.append(node)
                successor[node] = -1
                node = following
            lengths.append(len(order) - before)
    return np.array(order, np.intp), lengths
