import numpy as np
import pytest
from scipy import ndimage

from leafseg_core.imaging.unet import run_unet


@pytest.mark.parametrize(("rows", "mode"), [(1, "wrap"), (3, "constant")])
def test_one_level_agrees_with_scipy(rows, mode):
    rng = np.random.default_rng(0)
    picture, kernel = rng.random((1 if rows == 1 else 6, 8)), rng.normal(size=(rows, 3))
    one = np.ones((1, 1, 1, 1))
    layers = {
        "down.0": one,
        "mix.0": kernel[..., None, None],
        "context": np.ones((1, 1, 2, 1)),
        "local": one,
        "whole": one,
    }
    weights = {name: layer.astype(np.float32) for name, layer in layers.items()}
    local, whole = run_unet(weights | {f"{name}.bias": np.zeros(1, np.float32) for name in layers}, picture[..., None])
    mixed = picture + np.maximum(ndimage.correlate(picture, kernel, mode=mode), 0)
    assert whole[0] == pytest.approx(mixed.mean() + mixed.max(), rel=1e-5)
    np.testing.assert_allclose(local[..., 0], mixed + whole[0], rtol=1e-5)
