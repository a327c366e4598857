"""Trained parameters. `leafseg train` rebuilds them, and the notices beside them credit their photos."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

INSTALLED = Path(__file__).parent
MODELS = Path(os.environ.get("LEAFSEG_MODELS", INSTALLED))  # another folder tries models without installing them
RECORD = "record"  # the entry of a model file that holds its data, code and scores, as JSON

Weights = Mapping[str, np.ndarray]


@cache
def load_weights(name: str) -> Weights:
    if not (MODELS / name).exists():  # the page then waits for its second download, and tries again
        raise ValueError(f"Not yet downloaded, or not installed: {name}")
    return read_arrays(MODELS / name)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Half floats are for storage only."""
    with np.load(path) as stored:
        arrays = {name: stored[name] for name in stored if name != RECORD}
    return {name: array.astype(np.float32) if array.dtype == np.float16 else array for name, array in arrays.items()}
