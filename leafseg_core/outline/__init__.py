"""From a photo to the outline of each leaf in it."""

from .pipeline import correct, segment
from .result import Doubt, Leaf, Segmentation

__all__ = ["Doubt", "Leaf", "Segmentation", "correct", "segment"]
