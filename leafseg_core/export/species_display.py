"""What the page shows of a species beside a result: outlines as SVG paths, entries of the list, and cards."""

from typing import TypedDict
from urllib.parse import quote

import numpy as np

from leafseg_core.analysis import Analysis
from leafseg_core.export.columns import Point
from leafseg_core.export.species import NamesJson, names_json
from leafseg_core.imaging.polygons import scan
from leafseg_core.species.cards import look_alikes, read_cards
from leafseg_core.species.edits import Language
from leafseg_core.species.names import find_built_in, in_language
from leafseg_core.species.pack import Profile, built_in_pack
from leafseg_core.species.reasons import describe_build
from leafseg_core.species.typical import laid_over

DRAWING_SIDE = 400


class SpeciesEntryJson(NamesJson):
    build: str
    drawing: str
    other_names: list[str]  # for searching
    regions: list[str]  # where a built-in species is met


class DrawingsJson(TypedDict, total=False):
    own: str
    typical: dict[str, str]  # by name, each placed over the leaf's own


class LookAlikeJson(SpeciesEntryJson):
    leaf: str
    other_signs: str


class CardJson(LookAlikeJson):
    on_twig: str
    home: str
    link: str
    look_alikes: list[LookAlikeJson]


def entry_json(profile: Profile, language: Language, is_built_in: bool) -> SpeciesEntryJson:
    known = find_built_in(profile.names.scientific or "")
    return {
        **names_json(in_language(profile.names, language, is_built_in)),
        "build": describe_build(profile.build),
        "drawing": svg_path(profile.outline),
        "other_names": list(known.common_names.values()) if known else [],
        "regions": [region for region, presence in known.presence.items() if presence] if known else [],
    }


def card_json(name: str, language: Language) -> CardJson | None:
    """Of the built-in species with that scientific name, if there is one."""
    if not (species := find_built_in(name)):
        return None
    cards, profiles = read_cards(), {profile.names.label: profile for profile in built_in_pack().profiles}

    def described(label: str) -> LookAlikeJson:
        card = cards[label]
        return {**entry_json(profiles[label], language, True), "leaf": card.leaf, "other_signs": card.other_signs}

    label = species.names.label
    return {
        **described(label),
        "on_twig": cards[label].on_twig,
        "home": cards[label].home,
        "link": f"https://{language}.wikipedia.org/w/index.php?search={quote(species.names.name)}",
        "look_alikes": [described(other.names.label) for other in look_alikes(species)],
    }


def drawings(analysis: Analysis, leaf: int) -> DrawingsJson:
    """A leaf's own outline and its candidates' typical ones. They are kept out of results, which they would double."""
    shortlist = analysis.leaves[leaf].shortlist if leaf < len(analysis.leaves) else None
    if not shortlist:
        return {}
    own = shortlist.outline
    typical = {each.names.name: svg_path(laid_over(each.typical_outline, own)) for each in shortlist.candidates}
    return {"own": svg_path(own), "typical": typical}


def point_in_leaf(analysis: Analysis, leaf: int) -> Point:
    """The middle of the leaf's longest row, which small corrections leave inside it."""
    outline = analysis.leaves[leaf].leaf.outline
    corner, zoom = outline.min(axis=0), 200 / np.ptp(outline, axis=0).max()
    runs = scan([(outline - corner) * zoom], (201, 201))
    if not len(runs.row):
        return outline.mean(axis=0).tolist()
    longest = (runs.stop - runs.start).argmax()
    middle = np.array([(runs.start[longest] + runs.stop[longest]) / 2, runs.row[longest] + 0.5])
    return (corner + middle / zoom).round(2).tolist()


def svg_path(ring: np.ndarray) -> str:
    """A ring in the unit square as the data of an SVG path."""
    return f"M{' '.join(map(str, np.rint(ring * DRAWING_SIDE).astype(int).ravel().tolist()))}Z"
