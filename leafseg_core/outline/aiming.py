"""Warnings for someone who is still aiming, and can move a hand at no cost."""

from dataclasses import replace

import numpy as np

from leafseg_core.outline.doubts import SHADOW, is_lightly_shaded
from leafseg_core.outline.result import Segmentation


def while_aiming(frame: Segmentation) -> Segmentation:
    """With a warning for a light shadow too."""
    zoom = np.array([frame.photo.width, frame.photo.height]) / frame.evidence.mask.shape[::-1]
    if frame.leaves and SHADOW not in frame.warnings and is_lightly_shaded(frame.evidence, frame.leaves[0], zoom):
        return replace(frame, warnings=(*frame.warnings, SHADOW))
    return frame
