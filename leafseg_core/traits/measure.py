"""One leaf -> its traits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.leaflets.structure import Structure
from leafseg_core.outline import Doubt, Leaf
from leafseg_core.scale.plane import Scale
from leafseg_core.traits.blades import Blade
from leafseg_core.traits.colour import Colour, sample_tissue
from leafseg_core.traits.damage import Opening, find_openings, restore_margin
from leafseg_core.traits.descriptors import Descriptors, gather
from leafseg_core.traits.edits import TraitEdits
from leafseg_core.traits.form import Form, fit_form
from leafseg_core.traits.layout import fit_layout
from leafseg_core.traits.sizes import Amount, Plane, Sizes, measure_sizes, rim_length
from leafseg_core.traits.stalk import Parts, leaflet_stalk, part
from leafseg_core.traits.words import Words, describe

THINNEST_PX = 4  # below this mean width, half a pixel on each edge is a quarter of the area

TOO_THIN = Doubt(
    "too-thin",
    f"A leaf is under {THINNEST_PX} pixels wide on average, so its area is only rough. Photograph it from closer.",
)


@dataclass(frozen=True, eq=False)
class Organ:
    """What is measured alike on a whole leaf and on a leaflet."""

    area: Amount  # the tissue present
    blade_area: Amount
    stalk_length: Amount | None
    sizes: Sizes
    perimeter: Amount
    colour: Colour | None
    hole_count: int
    holes: Amount

    @property
    def eaten_percent(self) -> float:
        return 100 * self.holes.flat / max((self.blade_area + self.holes).flat, 1e-9)


@dataclass(frozen=True, eq=False)
class LeafletTraits(Organ):
    number: int
    overlaps: bool


@dataclass(frozen=True, eq=False)
class Traits(Organ):
    """Points and rings are in the photo's pixels."""

    parts: Parts
    openings: tuple[Opening, ...]
    gaps: Amount
    patches: tuple[np.ndarray, ...]  # of margin that the user restored
    restored: Amount | None
    leaflets: tuple[LeafletTraits, ...]  # none for a simple leaf
    form: Form | None  # None for needles and bipinnate leaves
    tooth_tips: np.ndarray
    descriptors: Descriptors
    words: Words | None
    px_per_cm: float | None
    is_too_thin: bool

    @property
    def area_with_holes(self) -> Amount:
        return self.area + self.holes

    @property
    def eaten_with_margin_percent(self) -> float | None:
        if self.restored is None:
            return None
        lost = self.holes + self.restored
        return 100 * lost.flat / (self.blade_area + lost).flat

    @property
    def warnings(self) -> tuple[Doubt, ...]:
        return (TOO_THIN,) if self.is_too_thin else ()


def measure(
    photo: Photo, leaf: Leaf, structure: Structure, scale: Scale | None = None, edits: TraitEdits | None = None
) -> Traits:
    """`edits` are this leaf's own, as `TraitEdits.on` gives them."""
    edits = edits or TraitEdits()
    plane = Plane(scale)
    tapped = np.array(edits.junctions[-1]) if edits.junctions else None
    parts = part(leaf.outline, structure, tapped, plane)
    whole = plane.flatten_blade(parts.blade)
    sizes = measure_sizes(whole, plane)
    tissue = sample_tissue(photo, [leaf.outline, *leaf.holes], leaf.area_px)

    openings = find_openings(leaf.outline, leaf.holes, structure, edits, plane)
    holes = [opening for opening in openings if not opening.is_gap]
    gaps = [opening for opening in openings if opening.is_gap]
    patches = restore_margin(leaf.outline, edits.margins)
    area = plane.area(leaf.outline) - _total(openings, plane)

    compound = () if structure.arrangement == "simple" else structure.leaflets
    blades = [plane.flatten_blade(Blade(leaflet.contour, leaflet.base, leaflet.apex)) for leaflet in compound]
    leaflets = []
    for index, (leaflet, blade) in enumerate(zip(compound, blades, strict=True)):
        within = [opening for opening in openings if opening.leaflet == index]
        eaten = [opening for opening in within if not opening.is_gap]
        leaflet_area = plane.area(leaflet.contour) - _total(within, plane)
        leaflet_sizes = measure_sizes(blade, plane)
        leaflets.append(
            LeafletTraits(
                area=leaflet_area,
                blade_area=leaflet_area,
                stalk_length=plane.length(leaflet_stalk(leaflet.base, structure.axis)),
                sizes=leaflet_sizes,
                perimeter=leaflet_sizes.perimeter,
                colour=tissue.mean_colour(leaflet.contour),
                hole_count=len(eaten),
                holes=_total(eaten, plane),
                number=index + 1,
                overlaps=not leaflet.is_clear,
            )
        )

    px_per_cm = scale.px_per_cm(leaf.outline.mean(axis=0)) if scale else None
    described = [whole] if structure.arrangement == "simple" else _clearest(blades, structure)
    form = fit_form(described, 1 / (px_per_cm or 1) / photo.zoom[0]) if described else None
    stalk_length = plane.zero if parts.midline is None else plane.length(parts.midline)
    edge_px = sum(map(polygons.perimeter, (leaf.outline, *leaf.holes)))
    return Traits(
        area=area,
        blade_area=plane.area(parts.blade.contour) - _total(_within(parts.blade.contour, openings), plane),
        stalk_length=stalk_length if structure.leaflets or tapped is not None else None,
        sizes=sizes,
        perimeter=sum((rim_length(gap.ring, sizes, plane) for gap in gaps), sizes.perimeter),
        colour=tissue.mean_colour(parts.blade.contour),
        hole_count=len(holes),
        holes=_total(holes, plane),
        parts=parts,
        openings=openings,
        gaps=_total(gaps, plane),
        patches=tuple(patches),
        restored=plane.area(*patches) if patches else None,
        leaflets=tuple(leaflets),
        form=form,
        tooth_tips=plane.to_photo(form.tooth_tips) if form else np.empty((0, 2)),
        descriptors=gather(fit_layout(structure, whole, blades, sizes, stalk_length.flat), form),
        words=describe(form) if form else None,
        px_per_cm=px_per_cm,
        is_too_thin=bool(2 * area.px / edge_px * photo.zoom[0] < THINNEST_PX),
    )


def _total(openings: Sequence[Opening], plane: Plane) -> Amount:
    return sum((opening.area for opening in openings), plane.zero)


def _within(ring: np.ndarray, openings: Sequence[Opening]) -> list[Opening]:
    if not openings:
        return []
    return list(compress(openings, polygons.contains(ring, np.array([opening.ring[0] for opening in openings]))))


def _clearest(blades: list[Blade], structure: Structure) -> list[Blade]:
    """The leaflets that overlap no other or, where all do, the one that does so least."""
    ranked = sorted(zip(structure.leaflets, blades, strict=True), key=lambda pair: pair[0].overlap)
    return [blade for rank, (leaflet, blade) in enumerate(ranked) if leaflet.is_clear or rank == 0]
