"""The network that tells diseased tissue from healthy, pixel by pixel."""

import numpy as np

from leafseg_core.models import load_weights
from leafseg_core.nn import Layers, Tensor, run

MODEL = "lesions.npz"
WIDTHS = (12, 24, 32, 48)  # at a half of the picture's size, a quarter, an eighth and a sixteenth
FINE = 8


def lesion_odds(picture: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The log-odds of disease, for a picture and mask from a `Window`."""
    planes = np.moveaxis(picture, 2, 0) / np.float32(255)
    return run(architecture, load_weights(MODEL), planes[None], mask[None, None])[0, 0]


def architecture(net: Layers, rgb: Tensor, mask: Tensor) -> Tensor:
    """A light U-Net. `rgb` runs from 0 to 1, and is 0 off the leaf, so that the background can teach it nothing."""
    usual = net.mean(rgb) / (net.mean(mask) + 1e-4)
    relative = (rgb - usual) / (rgb + usual + 0.06) * mask
    fine = net.conv("fine", net.concat([2 * rgb, 4 * relative, mask]), FINE, 1, "relu")
    x, levels = fine, []
    for level, width in enumerate(WIDTHS):
        x = net.conv(f"down.{level}", x, width, 3, "relu", stride=2)
        levels.append(x := x + net.conv(f"mix.{level}", x, width, 3, "relu") if level else x)
    x = x + net.conv("context", net.max(x), WIDTHS[-1], 1, "relu", norm=False)
    for level in reversed(range(len(WIDTHS) - 1)):
        x = levels[level] + net.upsample(net.conv(f"lift.{level}", x, WIDTHS[level]))
        x = net.conv(f"up.{level}", net.depthwise(f"spread.{level}", x, 3, "relu"), WIDTHS[level], 1, "relu")
    coarse = net.depth_to_space(net.conv("lift", x, 4 * FINE // 2), 2)
    return net.conv("odds", net.conv("join", net.concat([fine, coarse]), FINE, 1, "relu"), 1, norm=False)
