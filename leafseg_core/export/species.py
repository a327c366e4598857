"""A shortlist as JSON and as columns of the table."""

from typing import Any

from leafseg_core.species.shortlist import Candidate, Shortlist


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    return {
        "label": candidate.label,
        "name": candidate.name,
        "common_name": candidate.common_name,
        "genus": candidate.genus,
        "probability": round(candidate.probability, 4),
        "reasons": [reason.text for reason in candidate.reasons],
        "reasons_agree": [reason.agrees for reason in candidate.reasons],
    }


def shortlist_json(shortlist: Shortlist) -> dict[str, Any]:
    """The keys that a shortlist adds to a leaf's result."""
    return {
        "confident": shortlist.confident,
        "verdict": shortlist.verdict,
        "genus": shortlist.genus,
        "species": [_candidate_json(candidate) for candidate in shortlist.candidates],
    }
