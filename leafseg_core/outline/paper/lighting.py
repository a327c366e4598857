"""Make dim, tinted, unevenly lit paper evenly white."""

import numpy as np

from leafseg_core.imaging.resize import fit, resize

_THUMBNAIL_SIDE = 40
_WHITE = 235  # leaves room for paper that is brighter than its fit
_POWERS = [(across, down) for across in range(4) for down in range(4 - across)]


def even_lighting(rgb: np.ndarray) -> np.ndarray:
    """Divide each channel by a cubic fit of the paper, made in logs and refitted without what is darker than it."""
    shape = fit(rgb.shape, _THUMBNAIL_SIDE)
    logs = np.log(resize(rgb, shape) + 4.0).reshape(-1, 3)
    y, x = (np.linspace(-1, 1, side) for side in shape)
    basis = np.stack([np.outer(y**down, x**across).ravel() for across, down in _POWERS], axis=1)
    stiffness = np.diag([1e-6] + [0.05] * (len(_POWERS) - 1))  # keeps the fit tame under a large leaf
    brightness = logs.mean(axis=1)
    is_paper = brightness >= np.median(brightness) - 0.1
    for _ in range(6):
        known = basis[is_paper]
        paper = basis @ np.linalg.solve(known.T @ known + stiffness, known.T @ logs[is_paper])
        is_paper = brightness >= paper.mean(axis=1) - 0.08
    gain = resize((_WHITE * np.exp(-paper)).reshape(*shape, 3), rgb.shape[:2])
    return np.minimum((rgb + np.float32(4)) * gain, 255).astype(np.uint8)
