"""The time from outline to shortlist, beside native GrabCut's: python -m bench.species PHOTO_FOLDER"""

import base64
import time
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import sync_playwright

from bench.page import TIME_STAGES, milliseconds
from bench.peers import at_700, grabcut
from bench.served import served_site
from leafseg_core.analysis import Edits, advance
from leafseg_core.imaging.photo import as_photo
from tooling.browser import PHONE, launch_chromium, python_worker


def native_milliseconds(rgb: np.ndarray) -> list[float]:
    """Leaflets and traits, then species."""
    photo = as_photo(rgb)
    analysis, times = advance(photo, Edits(), "outline"), []
    for stage in "traits", "species":
        start = time.perf_counter()
        analysis = advance(photo, Edits(), stage, previous=analysis)
        times.append(1000 * (time.perf_counter() - start))
    return times


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--photos", "count", default=26, show_default=True, help="How many, spread evenly over the folder.")
def main(folder: Path, count: int) -> None:
    paths = sorted(folder.rglob("*.jpg"))
    rows = []
    with served_site() as (_, url), sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        page.set_default_timeout(120_000)
        page.goto(url)
        page.get_by_role("button", name="Try an example").click()
        page.locator("#tab-species").click()
        page.get_by_test_id("verdict").wait_for()
        page.get_by_test_id("offline-ready").wait_for()
        native_milliseconds(at_700(paths[0]))  # loads the models, as the example has in the page
        for path in paths[:: max(1, len(paths) // count)][:count]:
            rgb = at_700(path)
            script = TIME_STAGES.format(pixels=base64.b64encode(rgb.tobytes()).decode(), shape=rgb.shape)
            _, *before, species = python_worker(page).evaluate("(code) => pyodide.runPython(code).toJs()", script)
            rows.append([milliseconds(grabcut, rgb), sum(before), species, *native_milliseconds(rgb)])
    peer, *times = np.array(rows).T
    print(f"At 700 px, {len(rows)} photos; native GrabCut's median is {np.median(peer):.0f} ms")
    for name, (before, species) in (("Chromium", times[:2]), ("CPython", times[2:])):
        median, slow = np.percentile(before + species, [50, 90])
        print(
            f"{name}: outline to shortlist {median:.0f} ms, {median / np.median(peer):.2f} of GrabCut; "
            f"90th percentile {slow:.0f} ms; species alone {np.median(species):.0f} ms"
        )


if __name__ == "__main__":
    main()
