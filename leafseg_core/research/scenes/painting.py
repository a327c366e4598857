"""Shapes and brushes for staged scenes."""

from collections.abc import Sequence

import cv2
import numpy as np


def cover(shape: tuple[int, ...], rings: Sequence[np.ndarray]) -> np.ndarray:
    """The float32 share of each pixel that lies in any of the rings."""
    fine = np.zeros((2 * shape[0], 2 * shape[1]), np.uint8)
    for ring in rings:
        cv2.fillPoly(fine, [np.round(ring * 2).astype(np.int32)], 255)
    return cv2.resize(fine, (shape[1], shape[0]), interpolation=cv2.INTER_AREA) * np.float32(1 / 255)


def ribbon(path: np.ndarray, width: float | np.ndarray) -> np.ndarray:
    """The ring around an (N, 2) path."""
    along = np.gradient(path, axis=0)
    across = along[:, ::-1] * (1, -1) * (width / 2 / (np.hypot(*along.T) + 1e-9))[:, None]
    return np.concatenate([path + across, (path - across)[::-1]])


def arc(start: np.ndarray, reach: np.ndarray, bend: float, points: int = 24) -> np.ndarray:
    share = np.linspace(0, 1, points)[:, None]
    return start + share * reach + bend * share * (1 - share) * reach[::-1] * (1, -1)


def soften(image: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian blur; a wide one is made on a smaller copy."""
    if sigma < 3:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    factor, size = int(sigma / 1.5), (image.shape[1], image.shape[0])
    small = cv2.resize(image, (size[0] // factor + 1, size[1] // factor + 1), interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.5), size)


def thin_parts(alpha: np.ndarray, width: int) -> np.ndarray:
    """1 on and around the stalks and needles under an odd `width`, and 0 on blades and their rims."""
    blades = cv2.morphologyEx(alpha, cv2.MORPH_OPEN, np.ones((width, width), np.uint8))
    return 1 - soften(cv2.dilate(blades, np.ones((width, width), np.uint8)), 1)


def mix(picture: np.ndarray, colour: np.ndarray, share: np.ndarray | float) -> None:
    """Lay a colour or another picture over a (3, H, W) picture, in place."""
    picture += ((colour[:, None, None] if colour.ndim == 1 else colour) - picture) * share


def spread(colour: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """An (H, W, 3) picture's colours carried a few pixels outwards from where `weight` is high."""
    total = cv2.GaussianBlur(weight, (0, 0), 2)[..., None]
    return cv2.GaussianBlur(colour * weight[..., None], (0, 0), 2) / (total + 1e-12)
