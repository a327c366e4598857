"""Leaf -> a shortlist of species, with reasons."""

from leafseg_core.species.shortlist import Candidate, Reason, Shortlist

__all__ = ["Candidate", "Reason", "Shortlist"]
