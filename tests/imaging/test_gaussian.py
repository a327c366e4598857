import numpy as np
from scipy.spatial.distance import cdist

from leafseg_core.imaging.gaussian import mahalanobis


def test_distances_agree_with_scipy():
    rng = np.random.default_rng(0)
    samples, colours = rng.normal(size=(500, 3)) @ rng.normal(0, 5, (3, 3)) + 40, rng.normal(40, 10, (20, 3))
    inverse = np.linalg.inv(np.cov(samples.T, bias=True) + 4 * np.eye(3))
    expected = cdist(colours, [samples.mean(0)], "mahalanobis", VI=inverse)[:, 0]
    np.testing.assert_allclose(mahalanobis(colours, samples, noise=2), expected, rtol=1e-4)
