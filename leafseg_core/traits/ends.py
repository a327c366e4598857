"""The base and apex models: how each end of a blade opens, near its tip and further in.

An end is two curved flanks that leave one point. Their angle gives the opening (above 180 degrees the end is notched),
and its change with distance the bend: flanks that open out as they go are hollow, as in an acuminate tip.
"""

from dataclasses import dataclass

import numpy as np

from leafseg_core.traits.blades import Stack

# Shares of the geometric mean of the blade's length and width. Each flank is read near the tip, further in and
# further still, each time as the mean of three places, so that no single tooth sways it.
REACHES = np.array([0.05, 0.07, 0.09, 0.16, 0.2, 0.24, 0.31, 0.36, 0.41])


@dataclass(frozen=True)
class End:
    """Angles are in degrees."""

    near: float  # as seen from the tip
    far: float
    opening: float  # between the flanks' own directions, which holds however exactly the tip was placed
    lopsided: float  # the difference between the two flanks' angles to the midrib
    notch: float  # how far the blade reaches beyond the end, as a share of its size

    @property
    def bend(self) -> float:
        """Positive for bulging flanks, negative for hollow ones."""
        return self.near - self.far


def fit_ends(blades: Stack) -> tuple[End, End]:
    """The base and the apex, averaged over the blades."""
    points = blades.points
    reaches = np.sqrt(np.ptp(points.real, axis=1) * np.ptp(points.imag, axis=1))[:, None] * REACHES
    from_apex = np.take_along_axis(points, (blades.apex[:, None] + np.arange(points.shape[1])) % points.shape[1], 1)
    return _fit(points, reaches), _fit(from_apex[:, :1] - from_apex, reaches)


def _fit(points: np.ndarray, reaches: np.ndarray) -> End:
    """The end at the origin of rings that start there and lie along the positive real axis."""
    first, second = _flank_angles(points.conj(), reaches), _flank_angles(np.roll(points[:, ::-1], 1, axis=1), reaches)
    near, far, opening = (first + second).mean(axis=1).tolist()
    lopsided = float(np.abs(first[1] - second[1]).mean())
    return End(near, far, opening, lopsided, float(np.maximum(-points.real.min(axis=1), 0).mean()))


def _flank_angles(flank: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    """Degrees from the midrib to the flank's near place, to its far place, and to its direction between."""
    distance = np.abs(flank)
    beyond = np.maximum((distance[:, None, :] >= reaches[..., None]).argmax(axis=2), 1)
    rows = np.arange(len(flank))[:, None]
    inner, outer = distance[rows, beyond - 1], distance[rows, beyond]
    share = np.clip((reaches - inner) / np.maximum(outer - inner, 1e-12), 0, 1)
    crossings = flank[rows, beyond - 1] * (1 - share) + flank[rows, beyond] * share
    near, middle, far = crossings.reshape(-1, 3, 3).mean(axis=2).T
    # From -90 to 270, since a basal lobe may curl past the stalk.
    return np.degrees(np.angle(np.array([near, far, middle - near]) * -1j)) + 90
