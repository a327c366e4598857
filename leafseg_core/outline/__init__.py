"""From a photo to the outline of each leaf in it."""

from leafseg_core.outline.pipeline import correct, segment
from leafseg_core.outline.result import Doubt, Leaf, Segmentation

__all__ = ["Doubt", "Leaf", "Segmentation", "correct", "segment"]
