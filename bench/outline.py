"""`segment` against its peers, side by side on one thread: python -m bench.outline FOLDER [--every N]."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from bench.peers import at_700, grabcut, paper_on_opencv
from leafseg_core.outline import correct, segment
from leafseg_core.outline.paper import Parameters
from leafseg_core.outline.strokes import Stroke, paint


def milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def whole_segment(rgb: np.ndarray) -> np.ndarray:
    return segment(rgb).mask


def stroke_update(rgb: np.ndarray) -> float:
    """The time to take a "not leaf" stroke across the leaf's edge."""
    first = segment(rgb)
    point = first.leaves[0].outline[len(first.leaves[0].outline) // 3] if first.leaves else np.array([300, 300])
    stroke = Stroke([(point - 20).tolist(), (point + 20).tolist()], 6, is_leaf=False)
    return milliseconds(lambda: correct(first, paint([stroke], first.photo)).mask)


def hostile_pictures() -> Iterator[tuple[str, np.ndarray]]:
    rng = np.random.default_rng(0)
    for grain in (1, 3, 10, 30):
        noise = rng.integers(0, 256, (525 // grain, 700 // grain, 3), np.uint8)
        yield f"noise of {grain} px", cv2.resize(noise, (700, 525), interpolation=cv2.INTER_NEAREST)
        specks = np.where(noise[..., :1] < 70, (50, 110, 40), 220).astype(np.uint8)
        yield f"green specks of {grain} px", cv2.resize(specks, (700, 525), interpolation=cv2.INTER_NEAREST)
    yield "flat grey", np.full((525, 700, 3), 128, np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="time every Nth photo")
    arguments = parser.parse_args()
    photos = [at_700(path) for path in sorted(arguments.folder.rglob("*.jpg"))[:: arguments.every]]
    peers: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "GrabCut": grabcut,
        "The paper's, on OpenCV": partial(paper_on_opencv, parameters=Parameters.shipped()),
    }
    whole_segment(photos[0])
    runs = [whole_segment, *peers.values()]
    times = np.array([[milliseconds(partial(run, rgb)) for run in runs] + [stroke_update(rgb)] for rgb in photos])
    ours, *others, stroke = np.median(times, axis=0)
    print(f"segment: median {ours:.1f} ms on {len(photos)} photos")
    print(f"99th percentile: {np.percentile(times[:, 0], 99) / ours:.1f}x the median")
    for name, median in zip(peers, others, strict=True):
        print(f"{name}: median {median:.0f} ms, {median / ours:.1f}x ours")
    print(f"A stroke: {stroke / ours:.2f} of a full run")
    worst, name = max((milliseconds(partial(whole_segment, rgb)), name) for name, rgb in hostile_pictures())
    print(f"Slowest hostile picture ({name}): {worst / ours:.1f}x the median")
    for side in (2200, 4032, 7000):
        large = [
            cv2.resize(rgb, None, fx=side / 700, fy=side / 700, interpolation=cv2.INTER_CUBIC) for rgb in photos[:5]
        ]
        spent = np.median([milliseconds(partial(whole_segment, rgb)) for rgb in large])
        print(f"{large[0].size / 3e6:.0f} MP: {spent:.0f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
