"""Weak labels for a real outline: its foot, stalk and apex, by rules that hold on a clean, whole leaf.

The network learns from these on outlines that were then shortened, bitten and turned, where the rules would fail.
"""

import numpy as np

from leafseg_core.imaging.polygons import area_moments, as_complex, as_points
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.stalk import Stalk, follow_stalk


def find_foot(rim: Rim, is_upright: bool) -> int | None:
    """The end of a plain stalk or, on a leaf that lies apex up, the lower end of its midline."""
    spans = np.abs(np.roll(rim.points, 6) - np.roll(rim.points, -6))
    is_sharpest = spans[(np.arange(POINTS)[:, None] + np.arange(-14, 15)) % POINTS].argmin(1) == 14
    feet = np.flatnonzero(is_sharpest & (spans < 8 * rim.step) & ((rim.points.imag > 0.3) | (not is_upright)))
    stalks = [(stalk, int(foot)) for foot in feet if (stalk := follow_stalk(rim, int(foot))).length > 0.15]
    ranked = sorted(((stalk.length / stalk.width, foot) for stalk, foot in stalks), reverse=True)
    if ranked and ranked[0][0] > 3:
        return None if len(ranked) > 1 and ranked[1][0] > 0.6 * ranked[0][0] else ranked[0][1]
    if not is_upright:
        return None
    is_long = abs(np.mean(rim.points**2)) > 0.3 and abs(rim.long_axis.imag) > 0.7
    local = rim.points / (rim.long_axis * np.sign(rim.long_axis.imag) if is_long else 1j)
    return int((local.real - 1.2 * np.abs(local.imag) + 0.3 * _sharpness(rim.points, 4)).argmax())


def find_apex(rim: Rim, stalk: Stalk) -> int:
    """The rim point that stands out most among those that about halve the blade."""
    first, last = stalk.ends
    margin = (first + np.arange((last - first) % POINTS + 1)) % POINTS
    rays = rim.points[margin] - stalk.path[-1]
    swept = np.append(0, np.cumsum((rays[:-1].conj() * rays[1:]).imag))
    centre = as_complex(area_moments(as_points(rays))[0])
    onward = (rays * centre.conj()).real / abs(centre) ** 2 / 2
    pointed = sum(_sharpness(rim.points, reach)[margin] for reach in (4, 10, 20)) / 3
    off_half = swept / swept[-1] - 0.5
    return int(margin[(0.7 * onward + 0.5 * np.maximum(pointed, -0.2) - 6 * off_half**2).argmax()])


def _sharpness(ring: np.ndarray, reach: int) -> np.ndarray:
    """The turn at each point over `reach` points on either side: 1 at a needle's tip, negative in a notch."""
    return np.angle((np.roll(ring, -reach) - ring) * (ring - np.roll(ring, reach)).conj()) / np.pi
