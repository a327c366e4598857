"""MobileNetV3-small (Howard et al. 2019) without its head."""

from typing import NamedTuple

from leafseg_core.nn.layers import Activation, Layers, Tensor


class Block(NamedTuple):
    """An inverted residual block. `squeezed` is the width of its squeeze-and-excitation gate, or 0 for none."""

    name: str
    kernel: int
    expanded: int
    squeezed: int
    channels: int
    stride: int
    activation: Activation


BLOCKS = (
    Block("0.0", 3, 16, 8, 16, 2, "relu"),
    Block("1.0", 3, 72, 0, 24, 2, "relu"),
    Block("1.1", 3, 88, 0, 24, 1, "relu"),
    Block("2.0", 5, 96, 24, 40, 2, "hardswish"),
    Block("2.1", 5, 240, 64, 40, 1, "hardswish"),
    Block("2.2", 5, 240, 64, 40, 1, "hardswish"),
    Block("3.0", 5, 120, 32, 48, 1, "hardswish"),
    Block("3.1", 5, 144, 40, 48, 1, "hardswish"),
    Block("4.0", 5, 288, 72, 96, 2, "hardswish"),
    Block("4.1", 5, 576, 144, 96, 1, "hardswish"),
    Block("4.2", 5, 576, 144, 96, 1, "hardswish"),
)
LAST_CHANNELS = 576


def mobilenet(net: Layers, x: Tensor) -> dict[str, Tensor]:
    """The output of "stem" (at half size) and of each block, by name."""
    x = net.conv("stem", x, 16, 3, "hardswish", stride=2)
    features = {"stem": x}
    for block in BLOCKS:
        x = features[block.name] = inverted_residual(net, x, block)
    return features


def last_layer(net: Layers, features: dict[str, Tensor]) -> Tensor:
    return net.conv("last", features[BLOCKS[-1].name], LAST_CHANNELS, 1, "hardswish")


def inverted_residual(net: Layers, source: Tensor, block: Block) -> Tensor:
    name, x = block.name, source
    if block.expanded != x.shape[1]:
        x = net.conv(f"{name}.expand", x, block.expanded, 1, block.activation)
    x = net.depthwise(f"{name}.filter", x, block.kernel, block.activation, stride=block.stride)
    if block.squeezed:
        summary = net.conv(f"{name}.squeeze", net.mean(x), block.squeezed, 1, "relu", norm=False)
        x = x * net.conv(f"{name}.gate", summary, block.expanded, 1, "hardsigmoid", norm=False)
    x = net.conv(f"{name}.project", x, block.channels)
    return x + source if x.shape == source.shape else x
