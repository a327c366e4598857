"""Leaf -> a shortlist of species, with reasons."""

from leafseg_core.species.evidence import Appearance, look_at
from leafseg_core.species.naming import identify
from leafseg_core.species.pack import Pack, built_in_pack
from leafseg_core.species.pack_file import read_pack
from leafseg_core.species.shortlist import Candidate, Reason, Shortlist
from leafseg_core.species.together import name_together

__all__ = [
    "Appearance",
    "Candidate",
    "Pack",
    "Reason",
    "Shortlist",
    "built_in_pack",
    "identify",
    "look_at",
    "name_together",
    "read_pack",
]
