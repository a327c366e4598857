"""Connected components of a mask."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.runs import Runs, find_runs, ranges


@dataclass(frozen=True, eq=False)
class Components:
    """Components 0 to `count - 1` in reading order. `owner[i]` is the component of run i."""

    runs: Runs
    owner: np.ndarray
    count: int

    def total(self, per_run: np.ndarray) -> np.ndarray:
        """For each component, the sum of a value over its runs."""
        return np.bincount(self.owner, per_run, self.count)

    def total_at(self, pixels: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """For each component, the number of these flat indices that lie in it, or the sum of their values."""
        runs = self.runs
        edges = (runs.row * runs.shape[1] + np.array([runs.start, runs.stop])).T.ravel()
        passed = np.searchsorted(edges, pixels, "right")  # odd within a run
        return self.total(np.bincount(passed, values, len(edges) + 1)[1::2])

    def areas(self) -> np.ndarray:
        return self.total(self.runs.stop - self.runs.start)

    def mean_at(self, image: np.ndarray) -> np.ndarray:
        """For each component, the mean of an image of the mask's size, by the middle of each run."""
        runs = self.runs
        return self.total(image[runs.row, (runs.start + runs.stop - 1) // 2] * (runs.stop - runs.start)) / self.areas()

    def boxes(self) -> np.ndarray:
        """(count, 4) rows of left, top, right, bottom; the last two are one past the end."""
        runs = self.runs
        boxes = np.full((4, self.count), sum(runs.shape), np.intp)
        for side, values in zip(boxes, (runs.start, runs.row, -runs.stop, -runs.row - 1), strict=True):
            np.minimum.at(side, self.owner, values)
        return np.abs(boxes.T)

    def extents(self) -> np.ndarray:
        """The diagonal of each component's box."""
        left, top, right, bottom = self.boxes().T
        return np.hypot(right - left, bottom - top)

    def frame_contact(self) -> np.ndarray:
        """For each component, the length that it shares with the frame."""
        runs, (height, width) = self.runs, self.runs.shape
        along = (runs.stop - runs.start) * ((runs.row == 0) | (runs.row == height - 1))
        return self.total(along + (runs.start == 0) + (runs.stop == width))

    def only(self, keep: np.ndarray) -> Components:
        """The components for which `keep` is true, numbered anew."""
        is_kept = keep[self.owner]
        return Components(self.runs[is_kept], (np.cumsum(keep) - 1)[self.owner[is_kept]], int(np.count_nonzero(keep)))

    def pixels(self, keep: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The component, row and column of every pixel, or of those of some components."""
        runs, owner = (
            (self.runs, self.owner) if keep is None else (self.runs[keep[self.owner]], self.owner[keep[self.owner]])
        )
        run, columns = ranges(runs.start, runs.stop - runs.start)
        return owner[run], runs.row[run], columns

    def labels(self) -> np.ndarray:
        """An int32 image with the components numbered from 1."""
        return self.runs.paint((self.owner + 1).astype(np.int32))

    def mask(self, keep: np.ndarray) -> np.ndarray:
        """The mask of the components for which `keep` is true."""
        return self.runs[keep[self.owner]].paint()


def find_components(mask: np.ndarray, diagonal: bool = True) -> Components:
    """With `diagonal`, pixels that share only a corner are connected."""
    runs = find_runs(mask)
    stride = mask.shape[1] + 2
    start, stop = runs.row * stride + runs.start, runs.row * stride + runs.stop
    first = np.searchsorted(stop, start + stride - diagonal, "right")
    last = np.searchsorted(start, stop + stride + diagonal, "left")
    owner = connect(len(start), *ranges(first, last - first))
    return Components(runs, owner, int(owner.max(initial=-1)) + 1)


def label(mask: np.ndarray, diagonal: bool = True) -> tuple[np.ndarray, int]:
    """An int32 image with the components numbered from 1 in reading order, and their count."""
    found = find_components(mask, diagonal)
    return found.labels(), found.count


def fill_holes(mask: np.ndarray) -> np.ndarray:
    gaps = find_components(~mask, diagonal=False)
    return ~gaps.mask(gaps.frame_contact() > 0)


def connect(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For `count` nodes and the links first[i]-second[i], each node's group, numbered by lowest member."""
    root = np.arange(count)
    while len(first):
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while ((above := root[root]) != root).any():
            root = above
        first, second = root[first], root[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return (np.cumsum(root == np.arange(count)) - 1)[root]
