"""Warnings for someone who is still aiming, and can move a hand at no cost."""

from dataclasses import replace

from leafseg_core.outline.doubts import SHADOW, is_lightly_shaded
from leafseg_core.outline.result import Segmentation


def while_aiming(frame: Segmentation) -> Segmentation:
    """With a warning for a light shadow too."""
    is_shaded = frame.leaves and is_lightly_shaded(frame.history.latest, frame.leaves[0])
    if is_shaded and SHADOW not in frame.warnings:
        return replace(frame, warnings=(*frame.warnings, SHADOW))
    return frame
