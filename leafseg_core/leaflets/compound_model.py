"""The parameters of the paper's compound leaf model (section 3.1), solved from leaflets that are already known."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging.polygons import as_complex
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.structure import CompoundModel, Leaflet


def fit_model(axis: np.ndarray, leaflets: Sequence[Leaflet], shape: Shape) -> CompoundModel | None:
    """One circle on each leaflet. None unless they are one on top and as many on its left as on its right."""
    pairs = len(leaflets) // 2
    if len(leaflets) % 2 == 0 or pairs == 0:
        return None
    line = as_complex(axis)
    bases, apexes = as_complex(np.array([(leaflet.base, leaflet.apex) for leaflet in leaflets])).T
    middles = (bases + apexes) / 2
    chord = middles[pairs] - line[0]
    if np.abs(apexes - line[-1]).argmin() != pairs or not chord:
        return None
    curvature = bow((line[:-1] - line[0]) / chord)
    left, right = (middles[:pairs] - line[0]) / chord, (middles[:pairs:-1] - line[0]) / chord
    return CompoundModel(
        pairs,
        curvature,
        distance=float(np.abs(left - right).mean() / 2),
        radius=float(shape.width * np.abs(apexes - bases).mean() / 2 / abs(chord)),
        positions=tuple(np.sort(np.clip((left + right).real / 2, 0, 1)).tolist()),
    )


def bow(joints: np.ndarray) -> float:
    """The curvature k of the parabola from 0 to 1 that passes nearest to complex points."""
    arch = 4 * joints.real * (1 - joints.real)
    return float(np.clip((arch * joints.imag).sum() / ((arch**2).sum() + 0.1), -0.4, 0.4))
