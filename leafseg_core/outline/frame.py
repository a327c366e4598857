"""Turns every photo into one canonical pose, so that a turned or mirrored copy gets the very same outline."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.photo import Photo
from leafseg_core.outline.pyramid import build_pyramid, pack

_SAMPLES = 16  # on each side of the middle, along each axis


@dataclass(frozen=True, eq=False)
class Frame:
    """Maps between the photo's points and the pixels of its pyramid's finest level, which lies landscape."""

    is_transposed: bool
    flips: tuple[int, int]  # 1 or -1 for x and y, after any transposition
    shape: tuple[int, ...]
    zoom: np.ndarray  # the photo's pixels in one of the level's, along the level's x and y

    def turned(self, image: np.ndarray) -> np.ndarray:
        """A view of an image of the photo's aspect, in the canonical pose."""
        return (image.T if self.is_transposed else image)[:: self.flips[1], :: self.flips[0]]

    def from_photo(self, points: np.ndarray) -> np.ndarray:
        return self._flipped((points[..., ::-1] if self.is_transposed else points) / self.zoom)

    def to_photo(self, points: np.ndarray) -> np.ndarray:
        points = self._flipped(points) * self.zoom
        return points[..., ::-1] if self.is_transposed else points

    def ring_in_photo(self, ring: np.ndarray) -> np.ndarray:
        """Running the same way round, from the same first point."""
        is_mirrored = self.is_transposed != (self.flips[0] != self.flips[1])
        return np.ascontiguousarray(self.to_photo(np.concatenate([ring[:1], ring[:0:-1]]) if is_mirrored else ring))

    def _flipped(self, points: np.ndarray) -> np.ndarray:
        return points * self.flips + [
            side * (flip < 0) for side, flip in zip(self.shape[::-1], self.flips, strict=True)
        ]


def canonical_pyramid(photo: Photo) -> tuple[Frame, list[np.ndarray]]:
    """The pose puts the long side across, and the centre of brightness right of and below the middle."""
    rows, columns = (_symmetric_samples(side) for side in photo.rgb.shape[:2])
    brightness = photo.rgb[rows[:, None], columns].sum(axis=2, dtype=np.int32)
    arms = np.arange(1 - 2 * _SAMPLES, 2 * _SAMPLES, 2)
    x, y = (int(brightness.sum(axis) @ arms) for axis in (0, 1))
    is_transposed = (photo.rgb.shape[0], abs(y)) > (photo.rgb.shape[1], abs(x))
    x, y = (y, x) if is_transposed else (x, y)
    size = np.array([photo.height, photo.width] if is_transposed else [photo.width, photo.height])
    flips = (-1 if x < 0 else 1, -1 if y < 0 else 1)
    levels = build_pyramid(np.ascontiguousarray(Frame(is_transposed, flips, (), size).turned(pack(photo.rgb))))
    return Frame(is_transposed, flips, levels[-1].shape, size / levels[-1].shape[::-1]), levels


def _symmetric_samples(side: int) -> np.ndarray:
    first_half = (2 * np.arange(_SAMPLES) + 1) * side // (4 * _SAMPLES)
    return np.concatenate([first_half, side - 1 - first_half[::-1]])
