"""The leaflet stage beside GrabCut and `segment`, in CPython and in Chromium: python -m bench.leaflets DATA"""

import base64
import io
import json
import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright

from bench.peers import at_700, grabcut
from bench.served import served_site
from leafseg_core.desktop.datasets.counts import Counted, read_counts
from leafseg_core.outline import strokes
from tooling.browser import launch_chromium, python_worker

# In the browser this clock is the wall clock, so a busy machine counts against us there.
TIME_STAGES = """
import base64, io, json, time
import numpy as np
from leafseg_core.leaflets import find_leaflets
from leafseg_core.outline import segment
given = dict(np.load(io.BytesIO(base64.b64decode("{arrays}"))))
start = time.process_time()
found = segment(given["rgb"], given.get("marks"))
outlined = time.process_time()
[find_leaflets(found, leaf) for leaf in found.leaves[:1]]
times = json.dumps([outlined - start, time.process_time() - outlined])
"""


def script_for(row: Counted) -> str:
    arrays = {"rgb": at_700(row.photo)} | ({"marks": strokes.from_picture(at_700(row.strokes))} if row.strokes else {})
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return TIME_STAGES.format(arrays=base64.b64encode(packed.getvalue()).decode())


def time_grabcut(rgb: np.ndarray) -> float:
    start = time.process_time()
    grabcut(rgb)
    return time.process_time() - start


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--every", default=2, show_default=True, help="Time every so many photos, from the second on.")
def main(data: Path, every: int) -> None:
    """DATA holds leaflets/ and natural/. Prints median milliseconds at 700 px."""
    times = defaultdict(list)
    with served_site() as (_, url), sync_playwright() as playwright:
        page = launch_chromium(playwright).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_role("button", name="Try an example").click()
        page.locator("[data-testid=results][data-busy=false]").wait_for()
        for row in (row for name in ("leaflets", "natural") for row in read_counts(data / name)[1::every]):
            kind = "natural" if row.strokes else "simple" if row.count == 1 else "compound"
            script, peer = script_for(row), time_grabcut(at_700(row.photo))
            native: dict[str, str] = {}
            exec(script, native)
            times["CPython", kind].append([peer, *json.loads(native["times"])])
            in_browser = python_worker(page).evaluate("(script) => pyodide.runPython(script)", f"{script}times")
            times["Chromium", kind].append([peer, *json.loads(in_browser)])
    print(f"{'photos':>27}  GrabCut  segment  leaflets  both/GrabCut  both/segment")
    for (runtime, kind), measured in sorted(times.items()):
        peer, outlining, fitting = 1000 * np.median(measured, 0)
        both = outlining + fitting
        figures = f"{peer:9.0f}{outlining:9.1f}{fitting:10.1f}{both / peer:14.3f}{both / outlining:14.2f}"
        print(f"{runtime:<10}{kind:<10}{len(measured):7}{figures}")


if __name__ == "__main__":
    main()
