"""The network that embeds a cut-out."""

import numpy as np

from leafseg_core import nn
from leafseg_core.models import Weights
from leafseg_core.nn.mobilenet import last_layer, mobilenet

_POOLED = ("1.1", "2.2", "3.1")


def architecture(net: nn.Layers, planes: nn.Tensor) -> nn.Tensor:
    """The mean outputs of some blocks and of the last layer, end to end."""
    features = mobilenet(net, planes)
    pooled = [*(features[name] for name in _POOLED), last_layer(net, features)]
    return net.concat([net.mean(x) for x in pooled])[:, :, 0, 0]


def embed(weights: Weights, planes: np.ndarray) -> np.ndarray:
    """(batch, features) from (batch, channel, row, column)."""
    return nn.run(architecture, weights, planes)
