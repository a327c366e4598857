"""The method of Soares and Jacobs (2013, section 3), with a lighting correction in front of it.

It is the method `soares-jacobs`, and a baseline of `leafseg evaluate`. Its EM also serves the default method.
"""

from leafseg_core.outline.paper.method import Parameters, segment_by_paper

__all__ = ["Parameters", "segment_by_paper"]
