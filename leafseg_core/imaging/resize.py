"""Change a picture's size, and read it between its pixels."""

import numpy as np


def shrink(image: np.ndarray, factor: int) -> np.ndarray:
    """Means of `factor` by `factor` blocks, as float32. Rows and columns that fill no block are dropped."""
    height, width = (side // factor * factor for side in image.shape[:2])
    exact = np.uint16 if image.dtype in (np.uint8, np.bool_) and factor <= 16 else np.float32
    rows: np.ndarray = image[:height:factor, :width].astype(exact)
    for offset in range(1, factor):
        rows += image[offset:height:factor, :width]
    # With the channels first, NumPy's inner loop runs along a row, not along three channels.
    planes = np.moveaxis(rows, 2, 0) if image.ndim == 3 else rows
    blocks = planes[..., ::factor].copy()
    for offset in range(1, factor):
        blocks += planes[..., offset::factor]
    means = blocks * np.float32(1 / factor**2)
    return np.stack(tuple(means), axis=-1) if image.ndim == 3 else means


def resize(image: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The whole image at `shape` (rows, columns): block means, then bilinear. The result is float32, or stays uint8."""
    factor = max(1, min(image.shape[0] // shape[0], image.shape[1] // shape[1]))
    result = shrink(image, factor) if factor > 1 else image.astype(np.float32)
    for axis in (0, 1):
        if image.shape[axis] != shape[axis] * factor:
            centres = (np.arange(shape[axis]) + 0.5) * (image.shape[axis] / factor / shape[axis])
            low, high, share = _neighbours(centres, result.shape[axis])
            first = result.take(low, axis)
            result = first + (result.take(high, axis) - first) * share.reshape(-1, *[1] * (image.ndim - axis - 1))
    return (result + 0.5).astype(np.uint8) if image.dtype == np.uint8 else result


def fit(shape: tuple[int, ...], long_side: int) -> tuple[int, int]:
    """The (rows, columns) of the same aspect with the given long side."""
    zoom = long_side / max(shape[:2])
    return max(1, round(shape[0] * zoom)), max(1, round(shape[1] * zoom))


def sample(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Bilinear float32 values at (..., 2) points (x, y). Pixel centres lie at halves; the edges extend outwards."""
    left, right, across = _neighbours(points[..., 0], image.shape[1])
    top, bottom, down = _neighbours(points[..., 1], image.shape[0])
    if image.ndim == 3:
        across, down = across[..., None], down[..., None]
    upper = image[top, left] * (1 - across) + image[top, right] * across
    lower = image[bottom, left] * (1 - across) + image[bottom, right] * across
    return (upper + (lower - upper) * down).astype(np.float32, copy=False)


def enlarge(image: np.ndarray, factor: int) -> np.ndarray:
    """Each pixel repeated `factor` times along both axes."""
    return image.repeat(factor, axis=1).repeat(factor, axis=0)


def _neighbours(positions: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    index = np.clip(positions - 0.5, 0, size - 1)
    low = index.astype(np.intp)
    return low, np.minimum(low + 1, size - 1), (index - low).astype(np.float32)
