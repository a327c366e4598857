"""The descriptors in a botanist's words."""

from dataclasses import dataclass

from leafseg_core.leaflets.structure import Venation
from leafseg_core.traits.ends import End
from leafseg_core.traits.form import Form

FEWEST_PIXELS = 50  # along a blade whose margin can be called entire


@dataclass(frozen=True)
class Words:
    shape: str
    base: str
    apex: str
    margin: str | None  # None where the photo is too coarse to show teeth

    def __str__(self) -> str:
        margin = f", margin {self.margin}" if self.margin else ""
        return f"{self.shape}, base {self.base}, apex {self.apex}{margin}"


def describe(form: Form, venation: Venation | None = None) -> Words:
    return Words(_shape(form, venation), _base(form.base), _apex(form.apex), _margin(form))


def _shape(form: Form, venation: Venation | None) -> str:
    slenderness, widest = form.slenderness, form.polygon.widest
    if form.margin.lobes >= 2:
        is_palmate = venation == "palmate" if venation else slenderness < 1.2 and widest < 0.55
        return "palmately lobed" if is_palmate else "pinnately lobed"
    if slenderness > 10:
        return "linear"
    if slenderness > 3:
        return "oblanceolate" if widest > 0.57 else "lanceolate"
    if slenderness < 0.85:
        return "fan-shaped" if widest > 0.5 else "reniform"
    if widest < 0.44:
        return "ovate"
    if widest > 0.56:
        return "obovate"
    if slenderness < 1.2:
        return "orbicular"
    return "oblong" if form.fifths.mean() > 0.81 else "elliptic"


def _base(base: End) -> str:
    if base.opening > 190:
        return "cordate"
    if base.far > 160:
        return "truncate"
    return "rounded" if base.opening > 110 else "cuneate"


def _apex(apex: End) -> str:
    if apex.near > 195:
        return "emarginate"
    if apex.far > 165:
        return "truncate"
    if apex.near > 140:
        return "rounded"
    if apex.bend < -8 and apex.near < 90:
        return "acuminate"
    return "obtuse" if apex.opening > 90 else "acute"


def _margin(form: Form) -> str | None:
    teeth = form.margin.teeth
    if not form.margin.is_toothed:
        return "entire" if form.pixel < 1 / FEWEST_PIXELS else None
    if teeth.sharpness < -0.28 and teeth.lean < 0.08:
        return "crenate"
    # Fine teeth show too little of their lean in a photo, and nearly all fine teeth do lean.
    return "dentate" if teeth.height > 0.011 and (teeth.lean < 0.04 or teeth.sharpness > 0.2) else "serrate"
