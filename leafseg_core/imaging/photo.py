"""A decoded photo, and the size at which it is worth decoding."""

from dataclasses import dataclass

import numpy as np

DETAIL_SIDE = 2400  # lenses resolve little beyond this, and a phone's tab has no memory for more


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright sRGB pixels, which may be a reduced copy of a photo of `width` by `height`.

    Results are in the photo's own coordinates, where pixel (row, column) covers the square
    from (x, y) = (column, row) to (column + 1, row + 1).
    """

    rgb: np.ndarray
    width: int
    height: int
    dpi: float | None = None  # the file's own tag, for the photo's own size

    @property
    def zoom(self) -> np.ndarray:
        """Pixels of `rgb` per pixel of the photo, as (x, y)."""
        return np.array([self.rgb.shape[1] / self.width, self.rgb.shape[0] / self.height])


def detail_size(width: int, height: int) -> tuple[int, int]:
    """The (width, height) to decode at. Halving suits JPEG decoders, which do it for free."""
    while max(width, height) > DETAIL_SIDE:
        width, height = (width + 1) // 2, (height + 1) // 2
    return width, height
