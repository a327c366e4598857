"""A leaf's measurements, its damage and its botanical descriptors (Cerutti et al. 2013, section 4.1)."""
