"""One leaf -> its traits."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import as_complex, following, nearest
from leafseg_core.leaflets.structure import Structure, Venation
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.leaflets.window import PIXELS
from leafseg_core.outline import Doubt, Leaf
from leafseg_core.scale.plane import Scale
from leafseg_core.traits import cautions
from leafseg_core.traits.blades import Blade
from leafseg_core.traits.cautions import Caution
from leafseg_core.traits.colour import Colour, Lab, as_lab, as_srgb, background_colour, could_be_white, mean_colour
from leafseg_core.traits.descriptors import Descriptors, gather
from leafseg_core.traits.disease import Disease, Severity, find_disease
from leafseg_core.traits.edits import TraitEdits
from leafseg_core.traits.form import Form, fit_form
from leafseg_core.traits.layout import fit_layout
from leafseg_core.traits.midrib import trace_veins
from leafseg_core.traits.openings import Opening, find_openings
from leafseg_core.traits.palette import Palette
from leafseg_core.traits.restoring import Restoration, restore_margin
from leafseg_core.traits.sizes import Amount, Plane, Sizes, measure_sizes, rim_length
from leafseg_core.traits.stalk import Parts, leaflet_stalk, part
from leafseg_core.traits.words import Words, describe

THINNEST_PX = 8  # below this mean width the tips come short, and the area may be a tenth too small
MOST_RESTORED = 0.2  # of the blade: beyond this, a margin that nobody drew is a guess

TOO_THIN = Doubt(
    "too-thin",
    f"A leaf is under {THINNEST_PX} pixels wide on average, so its area is only rough. Photograph it from closer.",
)
MUCH_EATEN = Doubt(
    "much-eaten",
    "Too little of a leaf's margin is left to tell its shape, so the share eaten is rough. Draw where the margin ran.",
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
    lab: Lab | None
    hole_count: int
    holes: Amount
    restored: Amount  # of eaten margin
    severity: Severity

    @property
    def eaten_percent(self) -> float:
        return 100 * self.holes.flat / max((self.blade_area + self.holes).flat, 1e-9)

    @property
    def eaten_with_margin_percent(self) -> float:
        lost = self.holes + self.restored
        return 100 * lost.flat / max((self.blade_area + lost).flat, 1e-9)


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
    restoration: Restoration
    disease: Disease
    is_taught: bool  # whether a palette had a part in finding the lesions
    is_white_balanced: bool
    venation: Venation | None
    veins: tuple[np.ndarray, ...]  # of a simple blade: its midrib, then any other main veins
    midrib_length: Amount | None
    leaflets: tuple[LeafletTraits, ...]  # none for a simple leaf
    form: Form | None  # None for needles and bipinnate leaves
    tooth_tips: np.ndarray
    descriptors: Descriptors
    words: Words | None
    px_per_cm: float | None
    is_too_thin: bool
    is_much_eaten: bool
    cautions: tuple[Caution, ...]

    @property
    def area_with_holes(self) -> Amount:
        return self.area + self.holes

    @property
    def patches(self) -> tuple[np.ndarray, ...]:
        return self.restoration.patches

    @property
    def warnings(self) -> tuple[Doubt, ...]:
        return (TOO_THIN,) * self.is_too_thin + (MUCH_EATEN,) * self.is_much_eaten


def measure(
    photo: Photo,
    leaf: Leaf,
    structure: Structure,
    scale: Scale | None = None,
    edits: TraitEdits | None = None,
    palette: Palette | None = None,
    is_on_paper: bool = False,
    leaves: Sequence[Leaf] = (),
) -> Traits:
    """`edits` are this leaf's own, as `TraitEdits.on` gives them. `is_on_paper` says that the background is plain.

    `leaves` are all those in the photo.
    """
    edits, plane = edits or TraitEdits(), Plane(scale)
    parts = part(leaf.outline, structure, edits, plane)
    whole = plane.flatten_blade(parts.blade)
    sizes = measure_sizes(whole, plane)

    openings = find_openings(leaf.outline, leaf.holes, structure, edits, plane)
    holes = [opening for opening in openings if not opening.is_gap]
    gaps = [opening for opening in openings if opening.is_gap]
    neighbours = [other.outline for other in leaves if leaf.may_touch(other)] if structure.bites else []
    restoration = restore_margin(photo, leaf.outline, structure.bites, edits, neighbours)
    area = plane.area(leaf.outline) - _total(openings, plane)
    blade_area = plane.area(parts.blade.contour) - _total(_within(parts.blade.contour, openings), plane)

    is_simple = structure.arrangement == "simple"
    compound = () if is_simple else structure.leaflets
    tissue = structure.tissue or Tissue.of(photo, leaf, PIXELS * (2 if compound else 1))  # leaflets fill less of it
    on_blade, on_leaflets = tissue.within(parts.blade.contour), [tissue.within(each.contour) for each in compound]
    disease = find_disease(tissue, on_blade, on_leaflets, palette or Palette(), plane)
    background = background_colour(photo, leaf.outline) if is_on_paper else None
    white = background if background is not None and could_be_white(background) else None
    veins = trace_veins(tissue, parts.blade, structure.venation == "palmate") if is_simple else []

    blades = [plane.flatten_blade(Blade(leaflet.contour, leaflet.base, leaflet.apex)) for leaflet in compound]
    holders = [_holder(patch, structure) for patch in restoration.patches] if compound else []
    leaflets = []
    for index, (leaflet, blade) in enumerate(zip(compound, blades, strict=True)):
        within = [opening for opening in openings if opening.leaflet == index]
        eaten = [opening for opening in within if not opening.is_gap]
        leaflet_area = plane.area(leaflet.contour) - _total(within, plane)
        leaflet_sizes = measure_sizes(blade, plane)
        colour, lab = _colours(tissue, on_leaflets[index], white)
        leaflets.append(
            LeafletTraits(
                area=leaflet_area,
                blade_area=leaflet_area,
                stalk_length=plane.length(leaflet_stalk(leaflet.base, structure.axis)),
                sizes=leaflet_sizes,
                perimeter=leaflet_sizes.perimeter,
                colour=colour,
                lab=lab,
                hole_count=len(eaten),
                holes=_total(eaten, plane),
                restored=plane.area(*compress(restoration.patches, (holder == index for holder in holders))),
                severity=disease.of_leaflets[index],
                number=index + 1,
                overlaps=not leaflet.is_clear,
            )
        )

    px_per_cm = scale.px_per_cm(leaf.outline.mean(axis=0)) if scale else None
    described = (
        [plane.flatten_blade(_unbitten(parts.blade, restoration))] if is_simple else _clearest(blades, structure)
    )
    form = fit_form(described, 1 / (px_per_cm or 1) / photo.zoom[0], structure.is_lobed) if described else None
    stalk_length = plane.zero if parts.midline is None else plane.length(parts.midline)
    edge_px = sum(map(polygons.perimeter, (leaf.outline, *leaf.holes)))
    guessed = plane.area(*restoration.found).px
    colour, lab = _colours(tissue, on_blade, white)
    cautioned = cautions.of_shape(leaf, structure, edits, is_on_paper)
    if plane.area(*restoration.hidden).px > cautions.MOST_COVERED * area.px:
        cautioned.append(cautions.HIDDEN)
    if background is not None:
        lost = [*(hole.ring for hole in holes), *restoration.found]
        cautioned += cautions.against_background(photo, tissue, lost, background)
    if not palette:
        cautioned += cautions.of_colour(tissue, on_blade & ~disease.mask)
    return Traits(
        area=area,
        blade_area=blade_area,
        stalk_length=stalk_length if structure.leaflets or edits.junctions or edits.feet else None,
        sizes=sizes,
        perimeter=sum((rim_length(gap.ring, sizes, plane) for gap in gaps), sizes.perimeter),
        colour=colour,
        lab=lab,
        hole_count=len(holes),
        holes=_total(holes, plane),
        restored=plane.area(*restoration.patches),
        severity=disease.severity,
        parts=parts,
        openings=openings,
        gaps=_total(gaps, plane),
        restoration=restoration,
        disease=disease,
        is_taught=bool(palette),
        is_white_balanced=white is not None,
        venation=structure.venation,
        veins=tuple(veins),
        midrib_length=plane.length(veins[0]) if veins else None,
        leaflets=tuple(leaflets),
        form=form,
        tooth_tips=plane.to_photo(form.tooth_tips) if form else np.empty((0, 2)),
        descriptors=gather(fit_layout(structure, whole, blades, sizes, stalk_length.flat), form),
        words=describe(form, structure.venation) if form else None,
        px_per_cm=px_per_cm,
        is_too_thin=bool(2 * area.px / edge_px * photo.zoom[0] < THINNEST_PX),
        is_much_eaten=guessed > MOST_RESTORED * (polygons.area(parts.blade.contour) + guessed),
        cautions=tuple(cautioned),
    )


def _colours(tissue: Tissue, region: np.ndarray, white: np.ndarray | None) -> tuple[Colour | None, Lab | None]:
    mean = mean_colour(tissue, region)
    return (None, None) if mean is None else (as_srgb(mean), as_lab(mean, white))


def _unbitten(blade: Blade, restoration: Restoration) -> Blade:
    """The blade with its restored margin, so that no bite passes for a sinus or a notched apex."""
    if not restoration.patches:
        return blade
    ring = following(restoration.outline, nearest(restoration.outline, blade.contour[1]))
    contour = np.vstack([blade.base, ring[: nearest(ring[1:], blade.contour[-1]) + 2]])
    if polygons.area(contour) < polygons.area(blade.contour):  # a patch covers the base
        contour = ring
    # If the apex was eaten, it lay where the midrib's line meets the restored margin.
    local = as_complex(contour - blade.apex) * np.exp(-1j * np.angle(complex(*(blade.apex - blade.base))))
    is_eaten = np.abs(local).min() > 1
    return Blade(
        contour, blade.base, contour[(local.real - 1.5 * np.abs(local.imag)).argmax()] if is_eaten else blade.apex
    )


def _holder(patch: np.ndarray, structure: Structure) -> int:
    """The leaflet whose contour runs nearest to a patch."""
    points = as_complex(patch[:: len(patch) // 16 + 1])[:, None]
    return int(np.argmin([np.abs(points - as_complex(each.contour)).min(1).mean() for each in structure.leaflets]))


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
