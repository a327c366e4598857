"""How a whole leaf is laid out: the compound model's parameters, and the proportions of its parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from leafseg_core.imaging.polygons import as_complex
from leafseg_core.leaflets.structure import Structure
from leafseg_core.traits.blades import Blade, midrib_direction
from leafseg_core.traits.sizes import Sizes


@dataclass(frozen=True)
class Layout:
    """Lengths are shares of the blade's length. NaN marks what only a compound leaf has."""

    leaflets: float
    stalk_share: float  # of the stalk and the blade together
    width: float
    solidity: float
    circularity: float
    curvature: float = nan
    distance: float = nan  # from the middle of a leaflet to the axis
    radius: float = nan  # of a circle with a leaflet's area
    spacing: float = nan  # between pairs along the axis
    angle: float = nan  # degrees between a leaflet and the axis
    top_leaflet: float = nan  # its length over the median leaflet's


def fit_layout(structure: Structure, whole: Blade, leaflets: Sequence[Blade], sizes: Sizes, stalk: float) -> Layout:
    """`whole` and `leaflets` are on the leaf's plane."""
    length = max(sizes.length.flat, 1e-9)
    layout = Layout(
        leaflets=structure.count or len(structure.leaflets) or nan,
        stalk_share=stalk / (stalk + length),
        width=max(sizes.width.flat / length, 1e-3),
        solidity=sizes.solidity,
        circularity=max(sizes.circularity, 1e-6),
    )
    if len(leaflets) < 2:
        return layout
    bases, apexes = as_complex(np.array([(leaflet.base, leaflet.apex) for leaflet in leaflets])).T
    midribs = (apexes - bases) / midrib_direction(whole)
    layout = replace(
        layout,
        angle=float(np.degrees(np.abs(np.angle(midribs))).mean()),
        top_leaflet=float(np.abs(midribs)[np.abs(apexes - complex(*whole.apex)).argmin()] / np.median(np.abs(midribs))),
    )
    if not (model := structure.model):
        return layout
    # The model's lengths are shares of the whole axis, which changes with where the stalk was broken off.
    blade_share = 1 - layout.stalk_share
    spacing = np.ptp(model.positions) / (len(model.positions) - 1) if len(model.positions) > 1 else 0.0
    distance, radius, spacing = (float(value) / blade_share for value in (model.distance, model.radius, spacing))
    return replace(layout, curvature=abs(model.curvature), distance=distance, radius=radius, spacing=spacing)
