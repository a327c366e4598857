"""Warnings for someone who is still aiming, and can move a hand at no cost."""

from dataclasses import replace

from .doubts import SHADOW, _across_edge, _quartiles
from .result import Segmentation

_LIGHTEST_SHADE = 0.7  # the darker quarter of the paper around the leaf, over the brighter quarter


def while_aiming(frame: Segmentation) -> Segmentation:
    """With a warning also for a shadow too light to be worth taking a finished photo again."""
    if not frame.leaves or SHADOW in frame.warnings:
        return frame
    pixels = frame.evidence.levels[-1]
    paper = _across_edge(pixels, frame.leaves[0].outline * len(pixels) / frame.photo.height)[-1]
    darker, _, brighter = _quartiles(paper)
    is_shaded = darker + 10 < _LIGHTEST_SHADE * (brighter + 10)
    return replace(frame, warnings=(*frame.warnings, SHADOW)) if is_shaded else frame
