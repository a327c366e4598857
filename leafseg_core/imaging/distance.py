"""The exact Euclidean distance transform."""

import numpy as np


def distance_to(mask: np.ndarray, limit: float = np.inf) -> np.ndarray:
    """Each pixel's float32 distance to the nearest true pixel, capped at `limit`.

    Time grows with the pixels times the largest distance, so give a limit or a small mask.
    """
    height, width = mask.shape
    if not mask.any():
        return np.full(mask.shape, limit, np.float32)
    columns, far = np.arange(width, dtype=np.float32), np.float32(2 * (height + width))
    left = columns - np.maximum.accumulate(np.where(mask, columns, -far), axis=1)
    right = np.minimum.accumulate(np.where(mask, columns, far)[:, ::-1], axis=1)[:, ::-1] - columns
    in_row = np.minimum(np.minimum(left, right), np.float32(limit)) ** 2
    best = in_row.copy()
    for step in range(1, height):
        if step % 4 == 1 and step * step >= best.max():
            break
        further = in_row + np.float32(step * step)
        np.minimum(best[step:], further[:-step], out=best[step:])
        np.minimum(best[:-step], further[step:], out=best[:-step])
    return np.sqrt(best)
