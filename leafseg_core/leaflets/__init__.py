"""Leaf outline -> arrangement, axis and one contour per leaflet (Cerutti et al. 2013, section 3)."""
