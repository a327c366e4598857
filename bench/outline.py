"""`segment` against its peers, side by side on one thread: python -m bench.outline FOLDER"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from bench.peers import grabcut, paper_on_opencv
from bench.photos import at_size, spread_over
from bench.timing import milliseconds
from leafseg_core.desktop.options import FOLDER
from leafseg_core.outline import correct, segment
from leafseg_core.outline.paper import Parameters
from leafseg_core.outline.strokes import Stroke, paint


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


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--photos", "count", default=80, show_default=True, help="How many, spread evenly over the folder.")
def main(folder: Path, count: int) -> None:
    photos = [at_size(path) for path in spread_over(folder, count)]
    peers: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "GrabCut": grabcut,
        "The paper's, on OpenCV": partial(paper_on_opencv, parameters=Parameters.shipped()),
    }
    whole_segment(photos[0])
    runs = [whole_segment, *peers.values()]
    times = np.array([[milliseconds(run, rgb) for run in runs] + [stroke_update(rgb)] for rgb in photos])
    ours, *others, stroke = np.median(times, axis=0)
    print(f"segment: median {ours:.1f} ms on {len(photos)} photos")
    print(f"99th percentile: {np.percentile(times[:, 0], 99) / ours:.1f}x the median")
    for name, median in zip(peers, others, strict=True):
        print(f"{name}: median {median:.0f} ms, {median / ours:.1f}x ours")
    print(f"A stroke: {stroke / ours:.2f} of a full run")
    worst, name = max((milliseconds(whole_segment, rgb), name) for name, rgb in hostile_pictures())
    print(f"Slowest hostile picture ({name}): {worst / ours:.1f}x the median")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
