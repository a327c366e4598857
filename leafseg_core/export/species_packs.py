"""Species packs as the page makes, edits and lists them. While a pack is edited, each leaf is a pack of its own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from leafseg_core.analysis import Analysis
from leafseg_core.export.species_display import SpeciesEntryJson, entry_json, svg_path
from leafseg_core.species.edits import Language
from leafseg_core.species.example import Example, observe
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names, names_of
from leafseg_core.species.pack import built_in_pack
from leafseg_core.species.pack_file import (
    LabelledLeaf,
    PackHeader,
    distinct,
    is_current,
    read_leaves,
    read_pack,
    write_pack,
)
from leafseg_core.species.typical import typical_outline


class HeaderJson(TypedDict):
    title: str
    id: str
    with_built_in: bool


class TreeJson(TypedDict):
    label: str
    scientific: str
    common: str  # where it is not the label


class TaughtTree(TreeJson):
    leaves: list[bytes]  # each from `leaf_pack`


class ListedTree(TreeJson):
    drawings: list[str]
    sizes: list[int]  # of its leaves' packs


class ContentsJson(HeaderJson):
    trees: list[ListedTree]


class CatalogueJson(HeaderJson):
    species: list[SpeciesEntryJson]


def labelled_leaf(analysis: Analysis, names: Names, leaf: int = 0) -> LabelledLeaf:
    """From an analysis up to the traits. Raises ValueError if it has no such leaf."""
    example = _example(analysis, leaf)
    return LabelledLeaf(names, example, shipped_model().embed(example.cutout))


def leaf_pack(analysis: Analysis, leaf: int = 0) -> bytes:
    """A pack of one leaf, as yet unnamed: what the page keeps of a photo that it is taught from."""
    return _alone(labelled_leaf(analysis, Names("leaf"), leaf))


def leaf_drawing(analysis: Analysis, leaf: int = 0) -> str:
    return _drawing(_example(analysis, leaf))


def join_packs(header: HeaderJson, trees: Sequence[TaughtTree]) -> bytes:
    leaves = (
        replace(leaf, names=names_of(tree["label"], tree["scientific"], tree["common"]))
        for tree in trees
        for pack in tree["leaves"]
        for leaf in read_leaves(pack)[1]
    )
    return write_pack(PackHeader(**header), distinct(leaves))


def pack_contents(pack: bytes) -> ContentsJson:
    """What `split_pack` holds."""
    header, by_tree = _by_tree(pack)
    trees: list[ListedTree] = [
        {
            "label": names.label,
            "scientific": names.scientific or "",
            "common": "" if names.common == names.label else names.common or "",
            "drawings": [_drawing(leaf.example) for leaf in leaves],
            "sizes": [len(_alone(leaf)) for leaf in leaves],
        }
        for names, leaves in by_tree.items()
    ]
    return {"title": header.title, "id": header.id, "with_built_in": header.with_built_in, "trees": trees}


def split_pack(pack: bytes) -> bytes:
    """A pack for each leaf, end to end."""
    return b"".join(_alone(leaf) for leaves in _by_tree(pack)[1].values() for leaf in leaves)


def refreshed_pack(pack: bytes, header: HeaderJson | None = None) -> bytes:
    """With this release's embeddings, which then need not be made anew at each start, and perhaps another header.

    Empty if there is nothing to change.
    """
    if header is None and is_current(pack):
        return b""
    old, leaves = read_leaves(pack)
    return write_pack(PackHeader(**header) if header else old, leaves)


def catalogue(pack: bytes | None, language: Language) -> CatalogueJson:
    """The species of a pack's file, or the built-in ones. Raises ValueError."""
    known = built_in_pack() if pack is None else read_pack(pack)
    species = [entry_json(profile, language, known.is_built_in) for profile in known.profiles]
    return {"title": known.title, "id": known.id, "with_built_in": known.with_built_in, "species": species}


def _example(analysis: Analysis, leaf: int) -> Example:
    found = analysis.leaves[leaf] if leaf < len(analysis.leaves) else None
    if not (found and found.structure and found.traits):
        raise ValueError("no leaf was found")
    return observe(analysis.photo, found.leaf, found.structure, found.traits)


def _drawing(example: Example) -> str:
    return svg_path(typical_outline([example.upright]))


def _alone(leaf: LabelledLeaf) -> bytes:
    return write_pack(PackHeader(""), [replace(leaf, names=Names("leaf"))])


def _by_tree(pack: bytes) -> tuple[PackHeader, dict[Names, list[LabelledLeaf]]]:
    header, leaves = read_leaves(pack)
    by_tree: dict[Names, list[LabelledLeaf]] = {}
    for leaf in leaves:
        by_tree.setdefault(leaf.names, []).append(leaf)
    return header, by_tree
