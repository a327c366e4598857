"""Leaf outline -> arrangement, axis and one contour per leaflet (Cerutti et al. 2013, section 3)."""

from leafseg_core.leaflets.find import find_leaflets
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.structure import CompoundModel, Leaflet, LeafletEdits, Structure

__all__ = ["CompoundModel", "Leaflet", "LeafletEdits", "Shape", "Structure", "find_leaflets"]
