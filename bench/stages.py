"""Each stage at 700 px beside native GrabCut, in CPython and in Chromium: python -m bench.stages DATA"""

import base64
import io
import json
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from bench.peers import grabcut
from bench.photos import at_size, spread_over
from bench.served import served_site
from bench.timing import milliseconds
from leafseg_core.desktop.options import FOLDER
from leafseg_core.outline import strokes
from leafseg_core.research.datasets.counts import read_counts
from tooling.browser import launch_chromium, python_worker

STAGES = ("outline", "scale", "leaflets", "traits", "species")
# In the browser this clock is the wall clock, so a busy machine counts against us there.
TIME_STAGES = """
import base64, io, json, time
import numpy as np
from leafseg_core import leaflets, segment, species
from leafseg_core.scale.find import find_scale
from leafseg_core.scale.spec import ScaleSpec
from leafseg_core.traits.measure import measure
given, times = dict(np.load(io.BytesIO(base64.b64decode("{arrays}")))), []
def timed(work, *arguments):
    start = time.process_time()
    answer = work(*arguments)
    times.append(1000 * (time.process_time() - start))
    return answer
found = timed(segment, given["rgb"], given.get("marks"))
scaling = timed(find_scale, found, ScaleSpec.parse("{scale}"))
for leaf in scaling.leaves[:1]:
    structure = timed(leaflets.find_leaflets, found, leaf)
    traits = timed(measure, found.photo, leaf, structure, scaling.scale)
    timed(lambda: species.identify(leaf, species.look_at(found.photo, leaf, found.plain_background), structure, traits))
answer = json.dumps(times)
answer
"""


def photo_sets(data: Path, count: int) -> Iterator[tuple[str, str, list[tuple[Path, Path | None]]]]:
    """Each set's name, its scale, and its photos with any strokes."""
    yield "field", "sheet", [(path, None) for path in spread_over(data / "field/test", count)]
    yield "dots", "dots:17", [(path, None) for path in spread_over(data / "dots/photos", count)]
    for name, folder in (("compound", "leaflets"), ("foliage", "natural")):
        rows = [row for row in read_counts(data / folder)[1::2] if row.count > 1]
        yield name, "sheet", [(row.photo, row.strokes) for row in rows[:: max(1, len(rows) // count)][:count]]


def script_for(rgb: np.ndarray, marks: Path | None, scale: str) -> str:
    arrays, packed = {"rgb": rgb} | ({"marks": strokes.from_picture(at_size(marks))} if marks else {}), io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return TIME_STAGES.format(arrays=base64.b64encode(packed.getvalue()).decode(), scale=scale)


def natively(script: str) -> str:
    names: dict[str, str] = {}
    exec(script, names)
    return names["answer"]


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.option("--photos", "count", default=20, show_default=True, help="How many of each set.")
def main(data: Path, count: int) -> None:
    with served_site() as (_, url), sync_playwright() as playwright, threadpool_limits(1):
        page = launch_chromium(playwright).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_role("button", name="Try an example").click()
        page.locator("[data-testid=results][data-busy=false]").wait_for()
        page.get_by_test_id("offline-ready").wait_for(state="attached")
        runtimes = {
            "CPython": natively,
            "Chromium": lambda script: python_worker(page).evaluate("(script) => pyodide.runPython(script)", script),
        }
        print(f"{'Median ms':18}", *(f"{name:>8}" for name in (*STAGES, "GrabCut")), " GrabCut/outline  all/GrabCut")
        for name, scale, photos in photo_sets(data, count):
            pictures = [(at_size(photo), marks) for photo, marks in photos]
            peer = np.median([milliseconds(grabcut, rgb) for rgb, _ in pictures])
            for runtime, run in runtimes.items():
                rows = [json.loads(run(script_for(*picture, scale))) for picture in pictures]
                times = np.median([row for row in rows if len(row) == len(STAGES)], axis=0)
                figures = f"{peer:8.0f} {peer / times[0]:16.1f} {times.sum() / peer:12.2f}"
                print(f"{name:9}{runtime:9}", *(f"{spent:8.1f}" for spent in times), figures)


if __name__ == "__main__":
    main()
