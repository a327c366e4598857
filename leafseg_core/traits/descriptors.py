"""The four sets of descriptors of Cerutti et al., section 4.1. None changes with turning, mirroring or size."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, nan
from typing import Any

import numpy as np

from leafseg_core.traits.form import Form
from leafseg_core.traits.layout import Layout
from leafseg_core.traits.margin import SCALES


@dataclass(frozen=True)
class Feature:
    """A number, and how to say that it is low or high: "margin smoother than usual"."""

    name: str
    subject: str
    less: str
    more: str
    read: Callable[[Any], float]  # from the Layout for the compound set, from the Form for the others


def _end(name: str) -> tuple[Feature, ...]:
    def read(part: str) -> Callable[[Form], float]:
        return lambda form: getattr(getattr(form, name), part)

    return (
        Feature(f"{name}_tip_angle", name, "more pointed", "blunter", read("near")),
        Feature(f"{name}_angle", name, "narrower", "broader", read("opening")),
        Feature(f"{name}_bend", name, "more drawn out", "more rounded", read("bend")),
        Feature(f"{name}_lopsided", name, "more even", "more lopsided", read("lopsided")),
        Feature(f"{name}_notch", name, "less notched", "more deeply notched", read("notch")),
    )


def _fifth(index: int, place: str) -> Feature:
    return Feature(f"fifth_{index + 1}", f"blade {place}", "narrower", "fuller", lambda form: form.fifths[index])


def _scale(index: int) -> tuple[Feature, ...]:
    less, more = ("smoother", "rougher") if index < 3 else ("more even", "wavier")
    return (
        Feature(f"roughness_{index + 1}", "margin", less, more, lambda form: log(form.margin.roughness[index] + 0.1)),
        Feature(f"hollowness_{index + 1}", "margin", less, more, lambda form: form.margin.hollowness[index]),
    )


_PLACES = ("at the base", "below the middle", "in the middle", "above the middle", "at the apex")

FEATURES: dict[str, tuple[Feature, ...]] = {
    "compound": (
        Feature("log_leaflets", "leaflets", "fewer", "more", lambda layout: log(layout.leaflets)),
        Feature("axis_curvature", "axis", "straighter", "more curved", lambda layout: layout.curvature),
        Feature("circle_distance", "leaflets", "closer to the axis", "further out", lambda layout: layout.distance),
        Feature("circle_radius", "leaflets", "smaller", "larger", lambda layout: layout.radius),
        Feature("pair_spacing", "leaflets", "more crowded", "further apart", lambda layout: layout.spacing),
        Feature("leaflet_angle", "leaflets", "more upright", "more spreading", lambda layout: layout.angle),
        Feature("top_leaflet", "top leaflet", "smaller", "larger", lambda layout: layout.top_leaflet),
        Feature("stalk_share", "stalk", "shorter", "longer", lambda layout: layout.stalk_share),
        Feature("log_leaf_width", "leaf", "narrower", "broader", lambda layout: log(layout.width)),
        Feature("leaf_solidity", "leaf", "more divided", "less divided", lambda layout: layout.solidity),
        Feature("log_leaf_circularity", "leaf", "less compact", "more compact", lambda layout: log(layout.circularity)),
    ),
    "polygon": (
        Feature("log_width", "blade", "narrower", "broader", lambda form: log(form.polygon.width)),
        Feature("widest", "widest point", "lower", "higher", lambda form: form.polygon.widest),
        Feature("polygon_base", "lower half", "more tapered", "broader", lambda form: form.polygon.base_angle),
        Feature("polygon_apex", "upper half", "more tapered", "broader", lambda form: form.polygon.apex_angle),
        *(_fifth(index, place) for index, place in enumerate(_PLACES)),
        Feature("lobes", "lobes", "fewer", "more", lambda form: form.margin.lobes),
        Feature("log_lobe_depth", "blade", "less lobed", "more lobed", lambda form: log(form.margin.lobe_depth + 0.01)),
    ),
    "ends": (*_end("base"), *_end("apex")),
    "margin": (
        Feature("log_teeth", "teeth", "fewer", "more", lambda form: log(form.margin.teeth.count + 2)),
        Feature("toothed_share", "margin", "less toothed", "more toothed", lambda form: form.margin.teeth.share),
        Feature("log_tooth_height", "teeth", "smaller", "larger", lambda form: log(form.margin.teeth.height + 0.003)),
        Feature("tooth_spacing", "teeth", "closer", "further apart", lambda form: form.margin.teeth.spacing),
        Feature("tooth_sharpness", "teeth", "blunter", "sharper", lambda form: form.margin.teeth.sharpness),
        Feature("tooth_lean", "teeth", "more upright", "more forward-pointing", lambda form: form.margin.teeth.lean),
        Feature("tooth_unevenness", "teeth", "more regular", "more uneven", lambda form: form.margin.teeth.unevenness),
        *(feature for index in range(len(SCALES)) for feature in _scale(index)),
    ),
}


@dataclass(frozen=True, eq=False)
class Descriptors:
    """Values in the order of `FEATURES`. NaN marks what a leaf lacks, such as the margin of needles."""

    compound: np.ndarray
    polygon: np.ndarray
    ends: np.ndarray
    margin: np.ndarray

    @property
    def sets(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in FEATURES}


def gather(layout: Layout, form: Form | None) -> Descriptors:
    sources = {name: layout if name == "compound" else form for name in FEATURES}
    return Descriptors(
        *(
            np.array([feature.read(sources[name]) if sources[name] else nan for feature in features], float)
            for name, features in FEATURES.items()
        )
    )
