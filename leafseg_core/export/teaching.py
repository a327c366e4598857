"""Species packs from analysed photos, and packs as the page shows them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from leafseg_core.analysis import Analysis
from leafseg_core.export.species import NamesJson, names_json
from leafseg_core.species.example import Example, observe
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names, names_of
from leafseg_core.species.pack import built_in_pack
from leafseg_core.species.pack_file import Lesson, read_lessons, read_pack, write_pack
from leafseg_core.species.pose import FRAME
from leafseg_core.species.reasons import describe_build
from leafseg_core.species.typical import typical_outline

DRAWING_SIDE = 400


class TaughtTree(TypedDict):
    label: str
    scientific: str
    leaves: list[bytes]  # each from `leaf_pack`


class SpeciesEntryJson(NamesJson):
    build: str
    drawing: str


class CatalogueJson(TypedDict):
    title: str
    species: list[SpeciesEntryJson]


class DrawingsJson(TypedDict, total=False):
    own: str
    typical: dict[str, str]


def largest_leaf(analysis: Analysis, shape: tuple[int, int] = FRAME) -> Example:
    """Of an analysis up to the traits. Raises ValueError if it has no leaf."""
    found = analysis.leaves[0] if analysis.leaves else None
    if not (found and found.structure and found.traits):
        raise ValueError("no leaf was found")
    return observe(analysis.photo, found.leaf, found.structure, found.traits, shape)


def lesson_of(analysis: Analysis, names: Names) -> Lesson:
    example = largest_leaf(analysis)
    return Lesson(names, example, shipped_model().signature(example.cutout))


def leaf_pack(analysis: Analysis) -> bytes:
    """A pack of one leaf, as yet unnamed: what the page keeps of a photo that it is taught from."""
    return write_pack("", [lesson_of(analysis, Names("leaf"))])


def leaf_drawing(analysis: Analysis) -> str:
    return _path(typical_outline([largest_leaf(analysis).upright]))


def join_packs(title: str, trees: Sequence[TaughtTree]) -> bytes:
    lessons = []
    for tree in trees:
        names = names_of(tree["label"], tree["scientific"])
        lessons += [replace(lesson, names=names) for leaf in tree["leaves"] for lesson in read_lessons(leaf)[1]]
    return write_pack(title, lessons)


def catalogue(pack: bytes | None = None) -> CatalogueJson:
    """The species of a pack's file, or the built-in ones. Raises ValueError."""
    known = built_in_pack() if pack is None else read_pack(pack)
    species: list[SpeciesEntryJson] = [
        {**names_json(profile.names), "build": describe_build(profile.build), "drawing": _path(profile.outline)}
        for profile in known.profiles
    ]
    return {"title": known.title, "species": species}


def drawings(analysis: Analysis, leaf: int) -> DrawingsJson:
    """A leaf's own outline and its candidates' typical ones. They are kept out of results, which they would double."""
    shortlist = analysis.leaves[leaf].shortlist if leaf < len(analysis.leaves) else None
    if not shortlist:
        return {}
    typical = {candidate.names.name: _path(candidate.typical_outline) for candidate in shortlist.candidates}
    return {"own": _path(shortlist.outline), "typical": typical}


def _path(ring: np.ndarray) -> str:
    """A ring in the unit square as the data of an SVG path."""
    return f"M{' '.join(map(str, np.rint(ring * DRAWING_SIDE).astype(int).ravel().tolist()))}Z"
