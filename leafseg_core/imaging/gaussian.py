"""How far colours lie from one Gaussian."""

import numpy as np

MOST_SAMPLES = 3000


def mahalanobis(colours: np.ndarray, samples: np.ndarray, noise: float = 1.5) -> np.ndarray:
    """The distance of (..., 3) colours from the Gaussian of (N, 3) samples, widened by `noise` in each channel."""
    samples = samples[:: len(samples) // MOST_SAMPLES + 1].astype(float)
    mean = samples.mean(0)
    covariance = (samples - mean).T @ (samples - mean) / len(samples) + noise**2 * np.eye(3)
    first, second, third = (colours[..., channel] - np.float32(mean[channel]) for channel in range(3))
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).tolist()
    return np.sqrt(sum((a * first + b * second + c * third) ** 2 for a, b, c in whitening))
