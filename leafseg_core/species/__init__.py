"""Leaf -> a shortlist of species, with reasons."""

from leafseg_core.species.naming import Appearance, identify, look_at
from leafseg_core.species.pack import Pack, built_in_pack
from leafseg_core.species.pack_file import read_pack
from leafseg_core.species.shortlist import Candidate, Reason, Shortlist

__all__ = [
    "Appearance",
    "Candidate",
    "Pack",
    "Reason",
    "Shortlist",
    "built_in_pack",
    "identify",
    "look_at",
    "read_pack",
]
