"""The method of Soares and Jacobs (2013, section 3), with a lighting correction in front of it.

It outlines the unlabelled photos that the default model learns from, and is the baseline of `leafseg evaluate`.
"""

from leafseg_core.outline.paper.method import Parameters, segment_by_paper

__all__ = ["Parameters", "segment_by_paper"]
