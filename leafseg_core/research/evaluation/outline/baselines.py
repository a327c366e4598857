"""The general-purpose methods of section 4.3, from scikit-image, scikit-learn and OpenCV.

Otsu and GrabCut give a mask. The others give an over-segmentation: an image of segment numbers.
"""

import cv2
import numpy as np
from skimage import color, filters, graph, measure, segmentation
from sklearn.cluster import MeanShift


def otsu(rgb: np.ndarray) -> np.ndarray:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return grey <= filters.threshold_otsu(grey)


def grabcut(rgb: np.ndarray, iterations: int = 5) -> np.ndarray:
    """Started from a mask: the frame is background, and saturated dark pixels are probably leaf."""
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV).astype(np.int16)
    leafiness = hsv[..., 1] - hsv[..., 2]
    labels = np.where(leafiness > filters.threshold_otsu(leafiness), cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    labels[[0, -1]] = labels[:, [0, -1]] = cv2.GC_BGD
    if (labels == cv2.GC_PR_FGD).any():
        cv2.setRNGSeed(0)
        cv2.grabCut(rgb, labels, None, np.zeros((1, 65)), np.zeros((1, 65)), iterations, cv2.GC_INIT_WITH_MASK)
    return labels == cv2.GC_PR_FGD


def graph_based(rgb: np.ndarray, k: float) -> np.ndarray:
    """Felzenszwalb and Huttenlocher, with the paper's smoothing and least segment size."""
    return segmentation.felzenszwalb(rgb, scale=k, sigma=0.5, min_size=rgb[..., 0].size // 200)


def mean_shift(rgb: np.ndarray, colour_bandwidth: float) -> np.ndarray:
    """Modes of L*u*v* colour, found on a sample of pixels, then split into connected segments."""
    colours = color.rgb2luv(rgb).reshape(-1, 3)
    sample = colours[:: max(1, len(colours) // 2000)]
    modes = MeanShift(bandwidth=colour_bandwidth, bin_seeding=True, max_iter=30).fit(sample)
    return measure.label(modes.predict(colours).reshape(rgb.shape[:2]) + 1, connectivity=1)


def normalised_cut(rgb: np.ndarray, threshold: float) -> np.ndarray:
    """Shi and Malik's recursive cut on superpixels, since on pixels it takes minutes."""
    superpixels = segmentation.slic(rgb, n_segments=200, compactness=10, max_num_iter=4)
    areas = np.bincount(superpixels.ravel()).clip(1)
    means = np.stack([np.bincount(superpixels.ravel(), rgb[..., c].ravel()) / areas for c in range(3)], axis=1)
    # Built from region means: `rag_mean_color` walks every pixel in Python.
    regions = graph.rag_boundary(superpixels, np.zeros(superpixels.shape))
    for first, second, edge in regions.edges(data=True):
        edge["weight"] = np.exp(-((means[first] - means[second]) ** 2).sum() / 255)
    return graph.cut_normalized(superpixels, regions, thresh=threshold, rng=0)
