"""Times the leaflet stage beside GrabCut and `segment`: python -m bench.leaflets DATA"""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np

from bench.peers import at_700, grabcut
from leafseg_core.desktop.leaflet_counts import read_counts
from leafseg_core.leaflets import find_leaflets
from leafseg_core.outline import segment, strokes


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - start)


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--every", default=2, show_default=True, help="Time every so many photos, from the second on.")
def main(data: Path, every: int) -> None:
    """DATA holds leaflets/ and natural/. Prints medians in milliseconds of CPU time, at 700 px."""
    times = defaultdict(list)
    for name in ("leaflets", "natural"):
        for row in read_counts(data / name)[1::every]:
            rgb = at_700(row.photo)
            marks = strokes.from_picture(at_700(row.strokes)) if row.strokes else None
            found, outlining = timed(segment, rgb, marks)
            if found.leaves:
                kind = "natural" if marks is not None else "simple" if row.count == 1 else "compound"
                times[kind].append((timed(grabcut, rgb)[1], outlining, timed(find_leaflets, found, found.leaves[0])[1]))
    print("           photos  GrabCut  segment  leaflets  both/GrabCut  both/segment")
    for kind, measured in sorted(times.items()):
        peer, outlining, fitting = np.median(measured, 0)
        both = outlining + fitting
        figures = f"{peer:9.0f}{outlining:9.1f}{fitting:10.1f}{both / peer:14.3f}{both / outlining:14.2f}"
        print(f"{kind:<10}{len(measured):7}{figures}")


if __name__ == "__main__":
    main()
