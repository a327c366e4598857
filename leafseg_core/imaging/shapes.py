"""What tells a made thing by its outline: how near it is to a disc or a square, and its colour."""

import colorsys

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.resize import sample


def misfit(outline: np.ndarray, shape: str) -> float:
    """How far it strays from a "disc" or a "square", over its radius, once stretched to spread alike every way."""
    centre, covariance = polygons.area_moments(outline)
    variances, axes = np.linalg.eigh(covariance)
    rim = polygons.as_complex((polygons.resample(outline, 128) - centre) @ axes / np.sqrt(variances))
    if shape == "square":
        rim = rim * np.exp(-0.25j * np.angle(-(rim**4).sum()))  # its corners now lie on the diagonals
    radii = np.maximum(abs(rim.real), abs(rim.imag)) if shape == "square" else abs(rim)
    return float(radii.std() / radii.mean())


def hsv_within(photo: Photo, outline: np.ndarray) -> tuple[float, float, float]:
    """Each from 0 to 1."""
    inside = (polygons.resample(outline, 16) + polygons.area_moments(outline)[0]) / 2
    return colorsys.rgb_to_hsv(*(np.median(sample(photo.rgb, inside * photo.zoom), axis=0) / 255).tolist())
