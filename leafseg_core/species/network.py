"""MobileNetV3-small (Howard et al. 2019) without its head, run in NumPy on (channel, row, column) arrays."""

from typing import NamedTuple

import numpy as np

from leafseg_core.models import Weights


class Block(NamedTuple):
    name: str
    stride: int
    hard_swish: bool
    pooled: bool = False  # whether its mean output joins the embedding


# Widths, kernel sizes and gates follow from the weights.
BLOCKS = (
    Block("0.0", 2, False),
    Block("1.0", 2, False),
    Block("1.1", 1, False, pooled=True),
    Block("2.0", 2, True),
    Block("2.1", 1, True),
    Block("2.2", 1, True, pooled=True),
    Block("3.0", 1, True),
    Block("3.1", 1, True, pooled=True),
    Block("4.0", 2, True),
    Block("4.1", 1, True),
    Block("4.2", 1, True),
)


def embed(weights: Weights, planes: np.ndarray) -> np.ndarray:
    """The mean outputs of the pooled blocks and of the last layer, end to end."""
    patches = _patches(planes, 3, 2)
    x = _hard_swish(_mix(weights, "stem", patches.reshape(-1, *patches.shape[-2:])))
    means = []
    for block in BLOCKS:
        x = _block(weights, block, x)
        if block.pooled:
            means.append(x.mean(axis=(1, 2)))
    return np.concatenate([*means, _hard_swish(_mix(weights, "last", x)).mean(axis=(1, 2))])


def _block(weights: Weights, block: Block, source: np.ndarray) -> np.ndarray:
    activate = _hard_swish if block.hard_swish else _relu
    name, x = block.name, source
    if f"{name}.expand" in weights:
        x = activate(_mix(weights, f"{name}.expand", x))
    x = activate(_filter(weights, f"{name}.filter", x, block.stride))
    if f"{name}.squeeze" in weights:
        summary = _relu(_mix(weights, f"{name}.squeeze", x.mean(axis=(1, 2), keepdims=True)))
        x *= _hard_sigmoid(_mix(weights, f"{name}.gate", summary))
    x = _mix(weights, f"{name}.project", x)
    return x + source if x.shape == source.shape else x


def _mix(weights: Weights, name: str, x: np.ndarray) -> np.ndarray:
    """A 1x1 convolution."""
    kernel = weights[name]
    mixed = kernel.reshape(len(kernel), -1) @ x.reshape(len(x), -1)
    mixed += weights[f"{name}.bias"][:, None]
    return mixed.reshape(-1, *x.shape[1:])


def _filter(weights: Weights, name: str, x: np.ndarray, stride: int) -> np.ndarray:
    """A depthwise convolution."""
    kernel = weights[name]
    patches = _patches(x, kernel.shape[-1], stride)
    channels, taps, rows, columns = patches.shape
    filtered = np.einsum("ct,ctp->cp", kernel.reshape(channels, taps), patches.reshape(channels, taps, -1))
    filtered += weights[f"{name}.bias"][:, None]
    return filtered.reshape(channels, rows, columns)


def _patches(x: np.ndarray, side: int, stride: int) -> np.ndarray:
    """(channel, tap, row, column): each output pixel's zero-padded neighbourhood."""
    reach = side // 2
    padded = np.zeros((len(x), x.shape[1] + 2 * reach, x.shape[2] + 2 * reach), x.dtype)
    padded[:, reach:-reach, reach:-reach] = x
    windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), axis=(1, 2))[:, ::stride, ::stride]
    return windows.transpose(0, 3, 4, 1, 2).reshape(len(x), side * side, *windows.shape[1:3])


def _relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0, out=x)


def _hard_sigmoid(x: np.ndarray) -> np.ndarray:
    return np.clip(x * (1 / 6) + 0.5, 0, 1)


def _hard_swish(x: np.ndarray) -> np.ndarray:
    x *= _hard_sigmoid(x)
    return x
