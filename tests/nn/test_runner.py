import numpy as np
import pytest
from scipy import ndimage

from leafseg_core import nn


@pytest.mark.parametrize(("rows", "mode"), [(1, "wrap"), (3, "constant")])
def test_a_convolution_agrees_with_scipy(rows, mode):
    rng = np.random.default_rng(0)
    picture, kernel = rng.random((1 if rows == 1 else 6, 8)), rng.normal(size=(rows, 3)).astype(np.float32)
    weights = {"only": kernel[None, None], "only.bias": np.ones(1, np.float32)}
    found = nn.run(lambda net, x: net.conv("only", x, 1, 3, ring=rows == 1), weights, picture[None, None])
    np.testing.assert_allclose(found[0, 0], ndimage.correlate(picture, kernel, mode=mode) + 1, atol=1e-5)


@pytest.mark.parametrize("shape", [(4, 70, 9), (40, 8, 5), (5, 8, 100)])
def test_every_way_to_multiply_gives_the_product(shape, monkeypatch):
    monkeypatch.setattr(nn.functions, "HAS_BLAS", False)
    rng = np.random.default_rng(0)
    left, right = rng.random(shape[:2]), rng.random(shape[1:])
    np.testing.assert_allclose(nn.matmul(left, right), left @ right)


@pytest.mark.parametrize("channels", [2, 30])
@pytest.mark.parametrize(("side", "stride"), [(3, 1), (5, 2)])
def test_a_depthwise_convolution_agrees_with_scipy(channels, side, stride):
    rng = np.random.default_rng(0)
    planes, kernels = rng.random((channels, 6, 8)), rng.random((channels, 1, side, side)).astype(np.float32)
    weights = {"only": kernels, "only.bias": np.zeros(channels, np.float32)}
    found = nn.run(lambda net, x: net.depthwise("only", x, side, stride=stride), weights, planes[None])
    for plane, kernel, filtered in zip(planes, kernels, found[0], strict=True):
        wanted = ndimage.correlate(plane, kernel[0], mode="constant")[::stride, ::stride]
        np.testing.assert_allclose(filtered, wanted, atol=1e-5)
