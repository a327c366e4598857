"""Training samples: made on every core, kept in the cache, and held on the training device."""

import gc
import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm

from leafseg_core.research.training.fit import DEVICE, Tensors

Arrays = Mapping[str, np.ndarray]  # each with one row for each sample
_CHUNK = 50
_work: Callable[[Any], Any]  # of a worker process


def on_every_core(work: Callable[[Any], Any], items: Iterable[Any], jobs: int, name: str) -> list[Any]:
    """The workers are forked, so `work` may be a closure over gigabytes of photos."""
    items = list(items)
    with multiprocessing.get_context("fork").Pool(jobs, _start_pool_worker, (work,)) as pool:
        return list(tqdm(pool.imap(_do, items), name, len(items), mininterval=15))


def collect(folder: Path, make: Callable[[int], Arrays | None], seeds: range, jobs: int) -> Tensors:
    """All that `make` gives for the seeds. Chunks that an earlier run finished are not made again."""

    def write_chunk(start: int) -> Path:
        path = folder / f"{seeds[start]}.npz"
        if not path.exists():
            parts = defaultdict(list)
            for seed in seeds[start : start + _CHUNK]:
                for name, array in (make(seed) or {}).items():
                    parts[name].append(array)
            np.savez(
                path.with_suffix(".partial.npz"), allow_pickle=False, **{n: np.concatenate(a) for n, a in parts.items()}
            )
            path.with_suffix(".partial.npz").replace(path)
        return path

    folder.mkdir(parents=True, exist_ok=True)
    chunks = defaultdict(list)
    for path in on_every_core(write_chunk, range(0, len(seeds), _CHUNK), jobs, folder.name):
        with np.load(path) as stored:
            for name in stored:
                chunks[name].append(torch.from_numpy(stored[name]))
    return {name: torch.cat(chunks.pop(name)).to(DEVICE) for name in list(chunks)}


def streamed(stream: Callable[[np.random.Generator], Iterator], batch: int | None, jobs: int) -> Iterator:
    """Endless samples as tensors, made on the other cores while this one learns. Each core has its own seed."""
    forked: dict = {"multiprocessing_context": "fork", "worker_init_fn": _start_worker} if jobs > 1 else {}
    return iter(DataLoader(_Stream(stream), batch, num_workers=jobs - 1, **forked))


def split(samples: Tensors, held_out: float = 0.03) -> tuple[Tensors, Tensors]:
    """Those to learn from, and the last ones, to score on."""
    count = max(1, int(held_out * len(next(iter(samples.values())))))
    return {name: x[:-count] for name, x in samples.items()}, {name: x[-count:] for name, x in samples.items()}


def draw(samples: Tensors, count: int) -> Tensors:
    chosen = torch.randint(len(next(iter(samples.values()))), (count,), device=DEVICE)
    return {name: x[chosen] for name, x in samples.items()}


def turned(batch: Tensors, may_transpose: bool = True) -> Tensors:
    """A batch with its pictures mirrored or turned, all alike, as floats."""
    flips, is_transposed = [axis for axis in (-1, -2) if torch.rand(()) < 0.5], may_transpose and torch.rand(()) < 0.5
    pictures = {name: x.flip(flips).mT if is_transposed else x.flip(flips) for name, x in batch.items() if x.ndim > 2}
    return {name: x.float() for name, x in (batch | pictures).items()}


@dataclass
class _Stream(IterableDataset):
    stream: Callable[[np.random.Generator], Iterator]

    def __iter__(self) -> Iterator:
        return self.stream(np.random.default_rng(getattr(get_worker_info(), "id", 0)))


def _start_pool_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    _start_worker()


def _start_worker(_number: int = 0) -> None:
    gc.freeze()  # a forked process must not free its parent's GPU memory
    cv2.setNumThreads(0)
    threadpool_limits(1)


def _do(item: Any) -> Any:
    return _work(item)
