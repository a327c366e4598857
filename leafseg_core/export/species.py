"""A shortlist as JSON and as columns of the table."""

from leafseg_core.export.columns import Column, Json
from leafseg_core.species.names import Names
from leafseg_core.species.shortlist import Candidate, Shortlist

COLUMNS = (
    Column("likeliest_species", "", "The first of the shortlist. A suggestion, unless `confident` is true.", str),
    Column("probability", "", "The probability of that species."),
    Column("confident", "", "The likeliest species is probable enough to be believed.", bool),
    Column("other_species", "", "The rest of the shortlist, likeliest first, between semicolons.", str),
)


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


def names_json(names: Names) -> Json:
    return {"label": names.label, "name": names.name, "common_name": names.common, "genus": names.genus}


def _candidate_json(candidate: Candidate) -> Json:
    return {
        **names_json(candidate.names),
        "probability": round(candidate.probability, 4),
        "reasons": [reason.text for reason in candidate.reasons],
        "reasons_agree": [reason.agrees for reason in candidate.reasons],
    }


def shortlist_json(shortlist: Shortlist) -> Json:
    """The keys that a shortlist adds to a leaf's result."""
    return {
        "confident": shortlist.confident,
        "verdict": shortlist.verdict,
        "genus": shortlist.genus,
        "species": [_candidate_json(candidate) for candidate in shortlist.candidates],
    }
