"""Blades in their own frame, stacked so that all the leaflets of a leaf are described at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.polygons import as_complex, as_points

FINEST_STEP = 0.003  # of a blade's length: fine enough for the smallest teeth that count


@dataclass(frozen=True, eq=False)
class Blade:
    """A margin with the two ends of its midrib."""

    contour: np.ndarray
    base: np.ndarray
    apex: np.ndarray


@dataclass(frozen=True, eq=False)
class Stack:
    """Row i is blade i as x + iy, with the midrib on the real axis from 0, and its greater extent scaled to 1.

    Points are evenly spaced from the base on, and pass below the axis first, so convex stretches turn positively.
    """

    points: np.ndarray
    apex: np.ndarray  # the column of each row's apex
    pixel: np.ndarray  # the size of one of the photo's pixels, for each row

    @property
    def step(self) -> np.ndarray:
        """The distance between neighbours, for each row."""
        return np.abs(np.diff(self.points)).mean(axis=1)


def stack(blades: Sequence[Blade], pixel: float) -> Stack:
    rings, apexes, sizes = zip(*map(_framed, blades), strict=True)
    pixels = pixel / np.array(sizes)
    wanted = max(polygons.perimeter(ring) / max(FINEST_STEP, size) for ring, size in zip(rings, pixels, strict=True))
    count = fast_count(wanted)
    points = np.array([as_complex(polygons.resample(ring, count)) for ring in rings])
    return Stack(points, np.abs(points - np.array(apexes)[:, None]).argmin(axis=1), pixels)


def fast_count(wanted: float) -> int:
    """A number of points near `wanted` that suits the FFT."""
    return 128 * int(np.clip(np.ceil(wanted / 128), 1, 32))


def nearest(ring: np.ndarray, point: np.ndarray) -> int:
    return int(((ring[:, 0] - point[0]) ** 2 + (ring[:, 1] - point[1]) ** 2).argmin())


def miss(ring: np.ndarray, point: np.ndarray) -> float:
    """How far a point lies outside a ring."""
    return 0.0 if polygons.contains(ring, point[None])[0] else float(np.hypot(*(ring[nearest(ring, point)] - point)))


def evenly(line: np.ndarray, count: int) -> np.ndarray:
    """`count` complex points at equal steps along an open (N, 2) line, its ends included."""
    points = as_complex(line)
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(points)))])
    return np.interp(np.linspace(0, along[-1], count), along, points)


def smooth(rings: np.ndarray, sigma: np.ndarray | float) -> np.ndarray:
    """Evenly spaced complex rings under a Gaussian of `sigma` points, which may broadcast to several scales."""
    frequencies = np.fft.fftfreq(rings.shape[-1])
    return np.fft.ifft(np.fft.fft(rings) * np.exp(-2 * (np.pi * frequencies * sigma) ** 2))


def midrib_direction(blade: Blade) -> complex:
    midrib = complex(*(blade.apex - blade.base))
    return midrib / abs(midrib) if midrib else 1


def _framed(blade: Blade) -> tuple[np.ndarray, float, float]:
    ring = blade.contour if polygons.signed_area(blade.contour) > 0 else blade.contour[::-1]
    ring = np.roll(as_complex(ring), -nearest(ring, blade.base))
    ring = (ring - complex(*blade.base)) / midrib_direction(blade)
    size = max(np.ptp(ring.real), np.ptp(ring.imag), 1e-9)
    return as_points(ring / size), float(np.hypot(*(blade.apex - blade.base))) / size, size
