"""Array functions that networks and their callers share."""

import sys

import numpy as np

HAS_BLAS = sys.platform != "emscripten"


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 30)))


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def matmul(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` for two matrices.

    Without BLAS, `einsum` is twice as fast as `@`, provided that its inner loop is long and runs along memory.
    """
    if HAS_BLAS:
        return left @ right
    (rows, depth), columns = left.shape, right.shape[1]
    if depth >= 64 or depth >= max(rows, columns):
        return np.einsum("ij,kj->ik", np.ascontiguousarray(left), np.ascontiguousarray(right.T))
    if rows > 2 * columns:
        return np.einsum("kj,ji->ki", np.ascontiguousarray(right.T), np.ascontiguousarray(left.T)).T.copy()
    return np.einsum("ij,jk->ik", left, np.ascontiguousarray(right))
