"""What it costs to cut between two pixels."""

import numpy as np


def edge_weight(difference: np.ndarray, sigma: float) -> np.ndarray:
    """Equation 8 of Soares and Jacobs: 1 between equal grey levels, and next to nothing across an edge."""
    return np.exp(difference * difference * np.float32(-0.5 / sigma**2))


def grid_weights(grey: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    """The `right` and `down` weights of a float grey image."""
    return edge_weight(grey[:, 1:] - grey[:, :-1], sigma), edge_weight(grey[1:] - grey[:-1], sigma)
