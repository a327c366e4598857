"""A shortlist as JSON and as columns of the table."""

from typing import TypedDict

from leafseg_core.export.columns import Column, Json
from leafseg_core.species.names import Names
from leafseg_core.species.shortlist import Candidate, Shortlist, Verdict

COLUMNS = (
    Column("likeliest_species", "", "The first of the shortlist. A suggestion, unless `confident` is true.", str),
    Column("probability", "", "The probability of that species."),
    Column("confident", "", "The likeliest species is probable enough to be believed.", bool),
    Column("other_species", "", "The rest of the shortlist, likeliest first, between semicolons.", str),
)


class NamesJson(TypedDict):
    label: str
    name: str
    common_name: str | None
    genus: str | None


class CandidateJson(NamesJson):
    probability: float
    reasons: list[str]
    reasons_agree: list[bool]


class ShortlistJson(TypedDict):
    confident: bool
    verdict: Verdict
    genus: str | None
    species: list[CandidateJson]


def cells(leaf: Json) -> Json:
    """The cells that are not keys of the leaf's JSON as they stand."""
    if not leaf.get("species"):
        return {}
    first, *others = leaf["species"]
    return {
        "likeliest_species": first["name"],
        "probability": first["probability"],
        "other_species": "; ".join(other["name"] for other in others),
    }


def names_json(names: Names) -> NamesJson:
    return {"label": names.label, "name": names.name, "common_name": names.common, "genus": names.genus}


def _candidate_json(candidate: Candidate) -> CandidateJson:
    return {
        **names_json(candidate.names),
        "probability": round(candidate.probability, 4),
        "reasons": [reason.text for reason in candidate.reasons],
        "reasons_agree": [reason.agrees for reason in candidate.reasons],
    }


def shortlist_json(shortlist: Shortlist) -> ShortlistJson:
    """The keys that a shortlist adds to a leaf's result."""
    return {
        "confident": shortlist.confident,
        "verdict": shortlist.verdict,
        "genus": shortlist.genus,
        "species": [_candidate_json(candidate) for candidate in shortlist.candidates],
    }
