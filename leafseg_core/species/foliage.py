"""Names a leaf that is still on the tree from the photo around it, which needs no good outline."""

from functools import partial

import numpy as np

from leafseg_core import nn
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.resize import resize
from leafseg_core.models import load_weights
from leafseg_core.outline import Leaf
from leafseg_core.species.network import foliage_classifier

FOLIAGE_FILE = "species-foliage.npz"
SIDE = 192
TRUST = 0.8  # short of 1, so that the network can rule no species out
LEAST_WINDOW = 0.8  # of the photo's sides


def foliage_logits(photo: Photo, leaf: Leaf) -> np.ndarray:
    """One for each of `foliage_labels`, and a last one for other plants."""
    rgb = window(photo, leaf.outline).transpose(2, 0, 1) / np.float32(255)
    architecture = partial(foliage_classifier, classes=len(foliage_labels()) + 1)
    return nn.run(architecture, load_weights(FOLIAGE_FILE), rgb[None])[0]


def foliage_labels() -> list[str]:
    """The built-in species of which there are photos on the tree."""
    return load_weights(FOLIAGE_FILE)["labels"].tolist()


def foliage_evidence(logits: np.ndarray) -> dict[str, float]:
    """By label, the log of how much likelier the photo makes a species. For one that it has never seen, that is 0."""
    ratios = 1 - TRUST + TRUST * len(logits) * nn.softmax(logits)
    return dict(zip(foliage_labels(), np.log(ratios[:-1]).tolist(), strict=True))


def window(photo: Photo, outline: np.ndarray) -> np.ndarray:
    """The leaf and most of the photo around it, in about SIDE by SIDE pixels."""
    size = np.array(photo.rgb.shape[1::-1])
    low, high = outline.min(axis=0) * photo.zoom, outline.max(axis=0) * photo.zoom
    sides = np.clip(1.2 * (high - low), LEAST_WINDOW * size, size)
    corner = np.clip((low + high - sides) / 2, 0, size - sides)
    (left, top), (right, bottom) = corner.astype(int), np.ceil(corner + sides).astype(int)
    aspect = np.clip(np.sqrt(sides[1] / sides[0]), 0.5, 2)
    return resize(photo.rgb[top:bottom, left:right], (32 * round(SIDE * aspect / 32), 32 * round(SIDE / aspect / 32)))
