"""Runs a small trained U-Net over a picture, or round a ring given as a picture of one row."""

import sys

import numpy as np

from leafseg_core.models import Weights


def probability(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 30)))


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The browser has no BLAS, and there `einsum` is more than twice as fast as `@`."""
    return np.einsum("ij,jk->ik", left, right) if sys.platform == "emscripten" else left @ right


def run_unet(weights: Weights, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (H, W, C) inputs, the outputs at each place and the outputs for the whole.

    Each layer is (rows, columns, inputs, outputs), and has a `.bias`.
    Each level halves the sides, so they must divide by two often enough.
    """

    def layer(name: str, values: np.ndarray) -> np.ndarray:
        return _convolve(values, weights[name]) + weights[f"{name}.bias"]

    def active(name: str, values: np.ndarray) -> np.ndarray:
        return np.maximum(layer(name, values), 0)

    rows = 1 if len(inputs) == 1 else 2
    values = inputs.astype(np.float32, copy=False)
    levels: list[np.ndarray] = []
    while f"down.{len(levels)}" in weights:
        if levels:
            values = np.maximum(values[::rows], values[rows - 1 :: rows])
            values = np.maximum(values[:, ::2], values[:, 1::2])
        values = active(f"down.{len(levels)}", values)
        values = values + active(f"mix.{len(levels)}", values)
        levels.append(values)
    context = active("context", np.concatenate([values.mean((0, 1)), values.max((0, 1))])[None, None])
    values = values + context
    for level in reversed(range(len(levels) - 1)):
        values = active(f"up.{level}", levels[level] + layer(f"lift.{level}", values).repeat(rows, 0).repeat(2, 1))
    return layer("local", values), layer("whole", context)[0, 0]


def _convolve(values: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    height, width, depth = values.shape
    rows, columns = kernel.shape[:2]
    if columns > 1:
        if rows == 1:
            padded = np.concatenate([values[:, -1:], values, values[:, :1]], 1)
        else:
            padded = np.zeros((height + 2, width + 2, depth), np.float32)
            padded[1:-1, 1:-1] = values
        values = np.concatenate([padded[y : y + height, x : x + width] for y in range(rows) for x in range(columns)], 2)
    by_output = np.asfortranarray(kernel.reshape(-1, kernel.shape[3]))  # so that each sum runs along memory
    return product(values.reshape(height * width, -1), by_output).reshape(height, width, -1)
