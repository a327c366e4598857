"""What tells a stroked leaf from the foliage behind it, pixel by pixel."""

import numpy as np

from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.gaussian import mahalanobis

CUES = 8
_BINS = 16
_BIN_SIZE = np.array([6, 3, 4], np.float32)  # in L*, a* and b*


def find_cues(rgb: np.ndarray, strokes: np.ndarray, believed: np.ndarray) -> np.ndarray:
    """(H, W, CUES) numbers between -4 and 4. `believed` marks what counts as leaf so far, the strokes at least."""
    colours = lab(rgb)
    stroked = colours[strokes > 0]
    relative = colours - stroked.mean(0)
    lightness = colours[..., 0]
    detail = lightness - blur(lightness, 1.0)
    across, down = (_steps(colours, axis) for axis in (1, 0))
    nearness = np.exp(-_walk(strokes > 0, across, down) / 40)
    if (strokes < 0).any():
        nearness -= np.exp(-_walk(strokes < 0, across, down) / 40)
    cues = [
        np.arcsinh(relative[..., 0] / 10),
        np.arcsinh(relative[..., 1] / 5),
        np.arcsinh(relative[..., 2] / 6),
        np.arcsinh(detail / 1.2),
        np.log(mahalanobis(colours, stroked) + 1) - 1.5,  # the paper's dissimilarity map
        _log_odds(relative, believed) / 2,
        2 * nearness,
        2 * strokes,
    ]
    return np.clip(np.stack(cues, -1, dtype=np.float32), -3.9, 3.9)


def in_blocks(cues: np.ndarray) -> np.ndarray:
    """Each 2 by 2 block as one pixel of four times the channels, which is where the network starts."""
    height, width, depth = cues.shape
    return cues.reshape(height // 2, 2, width // 2, 2, depth).swapaxes(1, 2).reshape(height // 2, width // 2, -1)


def _log_odds(relative: np.ndarray, believed: np.ndarray) -> np.ndarray:
    """How much commoner each colour is on the leaf than in the background."""
    cells = np.clip(4 * np.arcsinh(relative / _BIN_SIZE / 3) + _BINS / 2, 0, _BINS - 1).astype(np.intp)
    index = (cells[..., 0] * _BINS + cells[..., 1]) * _BINS + cells[..., 2]
    shares = []
    for part in (believed, ~believed):
        counts = np.bincount(index[part], minlength=_BINS**3).reshape((_BINS,) * 3)
        smooth = blur(blur(counts, 0.55).T, 0.55).T
        shares.append(np.log(smooth / (smooth.sum() + 1) + 3e-5).ravel())
    return (shares[0] - shares[1])[index]


def _steps(colours: np.ndarray, axis: int) -> np.ndarray:
    """The running cost of walking along an axis, which is mostly that of crossing edges."""
    change = np.diff(colours, axis=axis, prepend=colours.take([0], axis)) ** 2
    size = np.sqrt(change[..., 0] + change[..., 1] + change[..., 2])
    return np.cumsum(0.15 + 0.6 * np.maximum(size - 1.5, 0), axis)


def _walk(start: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """The cost of the cheapest walk from `start` that turns a few times at most."""
    cost = np.where(start, np.float32(0), np.float32(1e4))
    for _ in range(3):
        for axis, running in ((1, across), (0, down)):
            cost = np.minimum.accumulate(cost - running, axis) + running
            cost = np.flip(np.minimum.accumulate(np.flip(cost + running, axis), axis), axis) - running
    return cost
