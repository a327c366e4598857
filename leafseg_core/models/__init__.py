"""Trained parameters. `leafseg train` rebuilds them, and the notices beside them credit their photos."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

MODELS = Path(__file__).parent

Weights = Mapping[str, np.ndarray]


@cache
def load_weights(name: str) -> Weights:
    return read_arrays(MODELS / name)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Half floats are for storage only."""
    with np.load(path) as stored:
        arrays = dict(stored)
    return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in arrays.items()}
