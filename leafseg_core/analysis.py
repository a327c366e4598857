"""The chain of stages: outline, scale, leaflets, traits, species.

Later stages are imported when they first run, so that the first outline does not wait for them.
"""

from __future__ import annotations  # or `inspect.signature` would fail on the names that are imported late

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NewType, get_args

import numpy as np

from leafseg_core import outline
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.outline import Doubt, Leaf, Segmentation
from leafseg_core.outline.result import Method
from leafseg_core.outline.strokes import Stroke

if TYPE_CHECKING:
    from leafseg_core.leaflets import Structure
    from leafseg_core.scale.find import Scaling
    from leafseg_core.species import Appearance, Pack, Shortlist
    from leafseg_core.traits.measure import Traits
    from leafseg_core.traits.palette import Palette

Stage = Literal["outline", "leaflets", "traits", "species"]
STAGES: tuple[Stage, ...] = get_args(Stage)
EditsJson = NewType("EditsJson", dict[str, Any])  # `Edits` as the page keeps them and a notebook stores them

# The first stage that each field of `Edits` makes stale. The build hands this table to the page.
REDOES: Mapping[str, Stage] = {
    "strokes": "outline",
    "taps": "outline",
    "method": "outline",
    "leaflets": "leaflets",
    "scale": "traits",
    "traits": "traits",
    "palette": "traits",
    "species": "species",
}


@dataclass(frozen=True, eq=False)
class Edits:
    """All that a user has said about one photo. Each later stage reads its own part, which is JSON."""

    strokes: list[Stroke] | np.ndarray = field(default_factory=list)  # as drawn, or already painted
    taps: Sequence[list[float]] = ()  # see `outline.taps`
    leaflets: Mapping[str, Any] | None = None
    scale: Mapping[str, Any] | None = None
    traits: Mapping[str, Any] | None = None
    palette: Mapping[str, Any] | None = None
    species: Mapping[str, Any] | None = None
    method: Method = "networks"

    @staticmethod
    def from_json(edits: Mapping[str, Any]) -> Edits:
        """From the object that the page keeps and a notebook stores. Every key may be absent."""
        strokes = [Stroke(each["points"], each["radius"], each["is_leaf"]) for each in edits.get("strokes") or ()]
        taps = tuple(edits.get("taps") or ())
        return Edits(
            strokes,
            taps,
            edits.get("leaflets"),
            edits.get("scale"),
            edits.get("traits"),
            edits.get("palette"),
            edits.get("species"),
            edits.get("method") or "networks",
        )

    def redoes(self, stage: Stage, earlier: Edits) -> bool:
        """Whether these differ from the `earlier` edits in a field for which `REDOES` names `stage`."""
        pairs = ((getattr(self, name), getattr(earlier, name)) for name, first in REDOES.items() if first == stage)
        # Painted strokes are too large to compare pixel by pixel.
        return any(a is not b and (np.ndarray in (type(a), type(b)) or a != b) for a, b in pairs)


@dataclass(frozen=True, eq=False)
class Findings:
    """What each stage found of one leaf; None where the stage has not run."""

    leaf: Leaf
    structure: Structure | None = None
    traits: Traits | None = None
    shortlist: Shortlist | None = None
    appearance: Appearance | None = field(default=None, repr=False)

    def __repr__(self) -> str:
        cm2 = self.traits and self.traits.area.cm
        parts = [
            f"{cm2:.4g} cm²" if cm2 else f"{self.leaf.area_px:.0f} px²",
            self.structure and self.structure.arrangement,
        ]
        return f"<Findings: {', '.join(part for part in parts if isinstance(part, str))}>"


@dataclass(frozen=True, eq=False)
class Analysis:
    segmentation: Segmentation
    scaling: Scaling | None
    leaves: tuple[Findings, ...]  # largest first, without what turned out to be the scale's marks
    edits: Edits
    packs: tuple[Pack, ...]

    @property
    def photo(self) -> Photo:
        return self.segmentation.photo

    @property
    def warnings(self) -> tuple[Doubt, ...]:
        of_scale = self.scaling.warnings if self.scaling else ()
        of_traits = (
            replace(doubt, leaf=found.leaf) for found in self.leaves if found.traits for doubt in found.traits.warnings
        )
        about = {None, *(found.leaf for found in self.leaves)}
        doubts = (*self.segmentation.warnings, *of_scale, *of_traits)
        return tuple(dict.fromkeys(doubt for doubt in doubts if doubt.leaf in about))

    @property
    def set_aside(self) -> tuple[Leaf, ...]:
        """What was not taken for a leaf, and what turned out to be the scale's marks or to lie off its sheet."""
        kept = {found.leaf for found in self.leaves}
        return (*self.segmentation.set_aside, *(leaf for leaf in self.segmentation.leaves if leaf not in kept))

    @property
    def mask(self) -> np.ndarray:
        """True on every leaf, at the photo's full size."""
        return replace(self.segmentation, leaves=tuple(found.leaf for found in self.leaves)).mask


def analyze(
    photo: np.ndarray | Photo,
    strokes: np.ndarray | None = None,
    scale: str | None = None,
    packs: Sequence[Pack] = (),
    *,
    method: Method = "networks",
    skip: Literal["species"] | None = None,
    palette: Palette | None = None,
    region: str | None = None,
    language: str = "en",
) -> Analysis:
    """Outline, measure and name every leaf in an (H, W, 3) uint8 array or a Photo.

    `strokes` and `method` are as for `segment`, and `scale` as the command's `--scale`, such as "dots:17".
    `packs` take the place of the built-in species, and `skip="species"` names none. A `region`, "europe" or
    "north-america", narrows the built-in species. Everyday names are in `language`: "en", "fr", "de" or "es".
    A `palette` says which colours are healthy and which diseased.
    """
    if skip not in (None, "species"):
        raise ValueError(f"Only 'species' can be skipped, not {skip!r}.")
    edits = Edits(
        [] if strokes is None else strokes,
        scale=scale_edits(scale),
        palette=asdict(palette) if palette else None,
        species={"region": region, "language": language},
        method=method,
    )
    return advance(as_photo(photo), edits, "traits" if skip else "species", packs)


def scale_edits(spec: str | None) -> dict[str, Any] | None:
    """The edits that say what `--scale SPEC` says. Raises ValueError."""
    from leafseg_core.scale.spec import ScaleSpec

    return None if spec is None else asdict(ScaleSpec.parse(spec))


def advance(
    photo: Photo, edits: Edits, until: Stage, packs: Sequence[Pack] = (), previous: Analysis | None = None
) -> Analysis:
    """Run the stages up to `until`. Whatever in `previous`, of the same photo, the edits leave valid is kept."""
    segmentation = _segmentation(photo, edits, previous)
    scaling = _scaling(segmentation, edits, previous) if until != "outline" or (previous and previous.scaling) else None
    known = {found.leaf: found for found in _still_valid(previous, segmentation, edits, packs)} if previous else {}
    leaves = [known.get(leaf, Findings(leaf)) for leaf in (scaling or segmentation).leaves]
    if scaling and until != "outline":
        leaves = [_completed(found, segmentation, scaling, edits, until, packs) for found in leaves]
    return Analysis(segmentation, scaling, tuple(leaves), edits, tuple(packs))


def _segmentation(photo: Photo, edits: Edits, previous: Analysis | None) -> Segmentation:
    if previous and not edits.redoes("outline", previous.edits):
        return previous.segmentation
    if previous and previous.edits.method == edits.method:
        return outline.correct(previous.segmentation, edits.strokes, edits.taps)
    return outline.segment(photo, edits.strokes, edits.taps, edits.method)


def _scaling(segmentation: Segmentation, edits: Edits, previous: Analysis | None) -> Scaling:
    from leafseg_core.scale.find import find_scale
    from leafseg_core.scale.spec import ScaleSpec

    if previous and previous.scaling and segmentation is previous.segmentation and edits.scale == previous.edits.scale:
        return previous.scaling
    return find_scale(segmentation, ScaleSpec.from_json(edits.scale))


def _still_valid(
    previous: Analysis, segmentation: Segmentation, edits: Edits, packs: Sequence[Pack]
) -> Iterator[Findings]:
    is_redrawn = segmentation is not previous.segmentation
    is_doubted_anew = segmentation.warnings != previous.segmentation.warnings
    for found in previous.leaves:
        # Whether a count or a bite is believed depends on the leaves beside it.
        is_bitten = found.structure is not None and bool(found.structure.bites)
        is_counted = found.structure is not None and len(found.structure.leaflets) > 1
        if edits.redoes("leaflets", previous.edits) or (is_counted and is_redrawn):
            yield replace(found, structure=None, traits=None, shortlist=None)
        elif edits.redoes("traits", previous.edits) or (is_bitten and is_redrawn):
            yield replace(found, traits=None, shortlist=None)
        elif edits.redoes("species", previous.edits) or tuple(packs) != previous.packs or is_doubted_anew:
            yield replace(found, shortlist=None)
        else:
            yield found


def _completed(
    found: Findings, segmentation: Segmentation, scaling: Scaling, edits: Edits, until: Stage, packs: Sequence[Pack]
) -> Findings:
    from leafseg_core.leaflets import LeafletEdits, find_leaflets
    from leafseg_core.traits.edits import TraitEdits
    from leafseg_core.traits.measure import measure
    from leafseg_core.traits.palette import Palette

    photo, leaf = segmentation.photo, found.leaf
    structure = found.structure or find_leaflets(segmentation, leaf, LeafletEdits.from_json(edits.leaflets))
    if until == "leaflets":
        return replace(found, structure=structure)
    own_edits = TraitEdits.from_json(edits.traits).on(leaf, scaling.leaves)
    traits = found.traits or measure(
        photo,
        leaf,
        structure,
        scaling.scale,
        own_edits,
        Palette.from_json(edits.palette),
        segmentation.plain_background,
        scaling.leaves,
    )
    if until == "traits":
        return replace(found, structure=structure, traits=traits)

    from leafseg_core import species
    from leafseg_core.species.edits import SpeciesEdits

    appearance = found.appearance or species.look_at(photo, leaf, segmentation.plain_background)
    said, is_doubted = SpeciesEdits.from_json(edits.species), bool(segmentation.doubts_of(leaf))
    shortlist = found.shortlist or species.identify(leaf, appearance, structure, traits, packs, said, is_doubted)
    return Findings(leaf, structure, traits, shortlist, appearance)
