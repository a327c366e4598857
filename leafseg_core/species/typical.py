"""Draws a species' typical leaf. A plain mean of outlines would melt the lobes and teeth away."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging.polygons import area, area_moments, resample

POINTS = 400
MOST_OUTLINES = 12
HARMONICS = 8  # of the warp: enough to move a lobe, too few to blunt a tooth


def typical_outline(outlines: Sequence[np.ndarray]) -> np.ndarray:
    """The most central of the upright outlines, warped to the mean of them all. Give the most trusted first."""
    rings = [resample(outline, POINTS) for outline in outlines[:MOST_OUTLINES]]
    spreads = np.array([ring.std(axis=0) for ring in rings]) + 1e-6
    points = np.array(
        [(ring - ring.mean(axis=0)) / spread @ [1, 1j] for ring, spread in zip(rings, spreads, strict=True)]
    )
    coarse = points[:, ::8]
    gaps = np.abs(coarse[:, None, :, None] - coarse[None, :, None, :]).min(axis=3).mean(axis=2)
    template = points[(gaps + gaps.T).sum(axis=1).argmin()]
    matches = [ring[np.abs(template[:, None] - ring[::2]).argmin(axis=1) * 2] for ring in points]
    warp = np.fft.fft(np.mean(matches, axis=0) - template)
    warp[HARMONICS + 1 : -HARMONICS] = 0
    mean = template + np.fft.ifft(warp)
    return in_unit_square(np.stack([mean.real * np.median(spreads[:, 0] / spreads[:, 1]), mean.imag], axis=1))


def in_unit_square(ring: np.ndarray) -> np.ndarray:
    low, high = ring.min(axis=0), ring.max(axis=0)
    return (ring - (low + high) / 2) / (high - low).max() + 0.5


def laid_over(ring: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Moved and scaled to the other's centre and area, so that the length of a stalk changes nothing."""
    (centre, _), (other_centre, _) = area_moments(ring), area_moments(other)
    zoom = np.clip(np.sqrt((area(other) + 1e-9) / (area(ring) + 1e-9)), 0.7, 1.2)  # needles have hardly any area
    return (ring - centre) * zoom + other_centre
