"""The one table of traits. The JSON, the CSV's columns and the data dictionary all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan
from operator import attrgetter
from typing import Any, TypedDict, cast

from leafseg_core.export.columns import Column, Json, Point, points_json
from leafseg_core.imaging import polygons
from leafseg_core.traits.cautions import Figure
from leafseg_core.traits.descriptors import FEATURES
from leafseg_core.traits.disease import Lesion
from leafseg_core.traits.measure import Organ, Traits

BLADE_POINTS = 384  # three for each point of `shapes.aligned_outline`
Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Trait:
    column: Column
    read: Reader


def _at(path: str) -> Reader:
    """Follow dotted attributes; what lies beyond a missing value is missing."""
    steps = [attrgetter(name) for name in path.split(".")]

    def read(value: Any) -> Any:
        for step in steps:
            value = None if value is None else step(value)
        return value

    return read


def _trait(name: str, unit: str, source: str | Reader, definition: str, kind: type = float) -> Trait:
    return Trait(Column(name, unit, definition, kind), _at(source) if isinstance(source, str) else source)


def _length(name: str, path: str, definition: str) -> tuple[Trait, Trait]:
    return (
        _trait(f"{name}_cm", "cm", f"{path}.cm", definition),
        _trait(f"{name}_px", "px", f"{path}.px", f"As {name}_cm, in the photo's pixels."),
    )


def _area(name: str, path: str, definition: str) -> tuple[Trait, Trait]:
    return (
        _trait(f"{name}_cm2", "cm²", f"{path}.cm", definition),
        _trait(f"{name}_px", "px²", f"{path}.px", f"As {name}_cm2, in the photo's pixels."),
    )


def _hex_colour(organ: Organ) -> str | None:
    return "#" + bytes(organ.colour).hex() if organ.colour else None


def _teeth(part: str, if_entire: float | None = None) -> Reader:
    def read(traits: Traits) -> float | None:
        if not (traits.form and traits.words and traits.words.margin):
            return None
        margin = traits.form.margin
        return getattr(margin.teeth, part) if margin.is_toothed else if_entire

    return read


_SIZES = (
    *_length("length", "sizes.length", "The blade's extent along the line from base to apex, basal lobes included."),
    *_length("width", "sizes.width", "The blade's widest section at right angles to its length, edge to outer edge."),
    *_length("perimeter", "perimeter", "The blade's margin, round gaps but not holes, smoothed at 1/150 of its size."),
    _trait("solidity", "", "sizes.solidity", "The area within the blade's margin over that of its convex hull."),
    _trait("circularity", "", "sizes.circularity", "4π × area / perimeter², both of the blade's outer margin."),
    _trait("mean_colour", "sRGB", _hex_colour, "The blade's mean colour as photographed, not calibrated.", str),
    _trait("colour_l", "", "lab.lightness", "That colour's CIE L*, with the paper as white where `white_balanced`."),
    _trait("colour_a", "", "lab.a", "Its a*, from green (negative) to red."),
    _trait("colour_b", "", "lab.b", "Its b*, from blue (negative) to yellow."),
)
_HOLES = (
    _trait("hole_count", "", "hole_count", "Holes that the tissue encloses. Gaps are not counted.", int),
    *_area("holes", "holes", "The area of those holes."),
    _trait("eaten_percent", "%", "eaten_percent", "The holes' share of the blade with its holes."),
)
_MARGIN = (
    *_area("margin_estimate", "restored", "Eaten margin, as restored by leafseg or by the user's lines."),
    _trait(
        "eaten_estimate_percent",
        "%",
        "eaten_with_margin_percent",
        "The share of the restored blade that holes and the estimated lost margin make up.",
    ),
)
_DISEASE = (
    _trait("lesion_percent", "%", "severity.total", "The share of the tissue present that looks diseased."),
    _trait("dead_percent", "%", "severity.dead", "The part of that share which is brown, black, grey or orange."),
    _trait("yellowed_percent", "%", "severity.yellowed", "The rest of it, which is yellow or pale green."),
    _trait("lesion_count", "", "severity.count", "Separate lesions. Those that have grown together are one.", int),
)

TRAITS = (
    *_area("area", "area", "Projected area of the tissue present, with the stalk and without holes or gaps."),
    *_area("area_with_holes", "area_with_holes", "The area with its holes filled in."),
    *_area("blade_area", "blade_area", "The area without the stalk. A compound leaf's blade includes its rachis."),
    *_length("stalk_length", "stalk_length", "Along the stalk, from its foot to the blade or the lowest leaflet."),
    *_SIZES,
    *_HOLES,
    *_area("gaps", "gaps", "Enclosed spaces between leaflets or overlapping lobes, which are no damage."),
    *_MARGIN,
    _trait("much_eaten", "", "is_much_eaten", "Too little margin is left for a sure estimate of what was eaten.", bool),
    *_DISEASE,
    _trait("disease_taught", "", "is_taught", "The lesions were found with the user's palette.", bool),
    _trait("white_balanced", "", "is_white_balanced", "The leaf lay on paper, by which L*a*b* was corrected.", bool),
    *_length("midrib_length", "midrib_length", "Along a simple blade's midrib, from base to apex, bends included."),
    _trait("venation", "", "venation", "Of a simple blade: pinnate, or palmate with main veins from the base.", str),
    _trait("too_thin", "", "is_too_thin", "The leaf is too few pixels wide for a reliable area.", bool),
    _trait("px_per_cm", "px/cm", "px_per_cm", "The scale at the middle of the leaf."),
    _trait("blade_shape", "", "words.shape", "The blade's or the leaflets' shape, such as ovate.", str),
    _trait("base_shape", "", "words.base", "Cuneate, rounded, truncate or cordate.", str),
    _trait("apex_shape", "", "words.apex", "Acuminate, acute, obtuse, rounded, truncate or emarginate.", str),
    _trait("margin_type", "", "words.margin", "Entire, serrate, dentate or crenate. Empty for a tiny image.", str),
    _trait("relative_width", "", "form.polygon.width", "The polygon model's width over its base-to-apex length."),
    _trait("widest_at", "", "form.polygon.widest", "Where the polygon is widest: 0 at the base, 1 at the apex."),
    _trait("base_angle", "°", "form.base.opening", "The base model's opening. Above 180 the base is notched."),
    _trait("apex_angle", "°", "form.apex.opening", "The apex model's opening. Above 180 the apex is notched."),
    _trait("lobes", "", "form.margin.lobes", "Lobes on the blade, or their mean number on a clear leaflet."),
    _trait("teeth", "", _teeth("count", 0), "Teeth on the blade, or their mean number on a clear leaflet."),
    _trait("tooth_height", "", _teeth("height"), "The teeth's mean height, as a share of the blade's size."),
    _trait("tooth_spacing", "", _teeth("spacing"), "The teeth's mean width, as a share of the blade's size."),
    _trait("tooth_sharpness", "", _teeth("sharpness"), "From -1, round tips and sharp sinuses, to 1, the reverse."),
    _trait(
        "cautions",
        "",
        lambda traits: " ".join(caution.code for caution in traits.cautions),
        "Codes of the doubts about this leaf's count, stalk, damage or disease, between spaces.",
        str,
    ),
)

LEAFLET_TRAITS = (
    _trait("leaflet", "", "number", "The leaflet's number, clockwise from the stalk.", int),
    _trait("overlaps", "", "overlaps", "Part of its margin is hidden, so its figures are estimates.", bool),
    *_area("area", "area", "Projected area of the leaflet's visible tissue, without holes."),
    *_length("stalk_length", "stalk_length", "From the leaf's axis to the leaflet's base, by the shortest way."),
    *_SIZES,
    *_HOLES,
    *_MARGIN,
    *_DISEASE,
)

LESION_TRAITS = (
    _trait("lesion", "", "number", "The lesion's number on its leaf, from the largest.", int),
    _trait("leaflet", "", "leaflet", "The leaflet that it lies on. Empty on a simple leaf.", int),
    *_area("area", "area", "The lesion's projected area."),
    _trait("dead_share", "", "dead_share", "How much of it is dead, from 0 to 1. The rest is yellowed."),
    _trait("x_px", "px", lambda lesion: lesion.centre[0], "Its centre, from the left of the upright photo."),
    _trait("y_px", "px", lambda lesion: lesion.centre[1], "The same, from the top."),
)

COLUMNS = tuple(trait.column for trait in TRAITS)
LEAFLET_COLUMNS = tuple(trait.column for trait in LEAFLET_TRAITS)
LESION_COLUMNS = tuple(trait.column for trait in LESION_TRAITS)


class SpansJson(TypedDict):
    length: list[Point]
    width: list[Point]


class MeasuredJson(SpansJson):
    junction: Point
    apex: Point
    blade: list[Point]
    stalk: list[Point] | None
    teeth: list[Point]
    is_gap: list[bool]
    margins: list[list[Point]]
    found_margins: int  # how many of `margins`, from the first, were not drawn by the user
    rejected_margins: list[list[Point]]
    veins: list[list[Point]]
    lesions: list[list[Point]]
    dead: list[list[Point]]
    leaflets: list[SpansJson]


class LeafletTraitsJson(TypedDict):
    """A key for each of `LEAFLET_TRAITS`."""


class LesionJson(TypedDict):
    """A key for each of `LESION_TRAITS`."""


class CautionJson(TypedDict):
    figure: Figure
    message: str


class TraitsJson(TypedDict):
    """These, after a key for each of `TRAITS`."""

    caution_notes: list[CautionJson]
    description: str | None
    descriptors: dict[str, dict[str, float | None]]
    leaflet_traits: list[LeafletTraitsJson]
    lesions: list[LesionJson]
    measured: MeasuredJson


def traits_json(traits: Traits) -> Json:
    others: TraitsJson = {
        "caution_notes": [{"figure": each.figure, "message": each.message} for each in traits.cautions],
        "description": str(traits.words) if traits.words else None,
        "descriptors": {
            name: {feature.name: _cell(value, float) for feature, value in zip(FEATURES[name], values, strict=True)}
            for name, values in traits.descriptors.sets.items()
        },
        "leaflet_traits": [cast(LeafletTraitsJson, _cells(leaflet, LEAFLET_TRAITS)) for leaflet in traits.leaflets],
        "lesions": [cast(LesionJson, _cells(lesion, LESION_TRAITS)) for lesion in traits.disease.lesions],
        "measured": _drawing(traits),
    }
    return {**_cells(traits, TRAITS), **others}


def _cells(organ: Organ | Lesion, table: tuple[Trait, ...]) -> Json:
    return {trait.column.name: _cell(trait.read(organ), trait.column.kind) for trait in table}


def _cell(value: Any, kind: type) -> Any:
    if value is None or (kind is float and isnan(value)):
        return None
    return float(f"{value:.6g}") if kind is float else kind(value)


def _drawing(traits: Traits) -> MeasuredJson:
    """Where each trait was taken, in the photo's pixels."""
    return {
        "junction": points_json(traits.parts.blade.base),
        "apex": points_json(traits.parts.blade.apex),
        "blade": points_json(polygons.resample(traits.parts.blade.contour, BLADE_POINTS)),
        "stalk": None if traits.parts.midline is None else points_json(traits.parts.midline),
        "length": points_json(traits.sizes.length_line),
        "width": points_json(traits.sizes.width_line),
        "teeth": points_json(traits.tooth_tips),
        "is_gap": [bool(opening.is_gap) for opening in traits.openings],
        "margins": [points_json(patch) for patch in traits.patches],
        "found_margins": len(traits.restoration.found),
        "rejected_margins": [points_json(patch) for patch in traits.restoration.rejected],
        "veins": [points_json(vein) for vein in traits.veins],
        "lesions": [points_json(ring) for ring in traits.disease.rings],
        "dead": [points_json(ring) for ring in traits.disease.dead_rings],
        "leaflets": [
            {"length": points_json(leaflet.sizes.length_line), "width": points_json(leaflet.sizes.width_line)}
            for leaflet in traits.leaflets
        ],
    }
