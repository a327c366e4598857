"""The page's speed, download and memory in Chromium, each beside its yardstick: python -m bench.page PHOTO_FOLDER"""

import base64
import gzip
import shutil
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Page, sync_playwright

from bench.peers import grabcut
from bench.photos import as_phone_jpeg, at_size, spread_over
from bench.served import served_site
from bench.timing import milliseconds, slowed
from leafseg_core.desktop.options import FOLDER
from tooling.browser import PHONE, launch_chromium, python_worker
from tooling.packages import PYODIDE, wheels

PROBES = Path(__file__).with_name("page-probes.js")
SIZES = {"0.3 MP": (640, False), "12 MP": (4032, False), "12 MP, P3": (4032, True), "48 MP": (8064, False)}


def report_download(page: Page, site: Path, url: str) -> None:
    asked: list[str] = []
    page.context.on("request", lambda request: asked.append(request.url.removeprefix(url) or "index.html"))
    page.goto(url)
    page.get_by_role("button", name="Try an example").click()
    page.get_by_test_id("offline-ready").wait_for()
    first = asked[: next(index for index, name in enumerate(asked) if "extras" in name)]
    sizes = {path: len(gzip.compress(path.read_bytes(), 6)) / 1e6 for path in site.rglob("*") if path.is_file()}
    print(
        f"Download, gzipped: {sum(sizes.get(site / name, 0) for name in first):.1f} MB to the first outline,", end=" "
    )
    print(f"{sum(sizes.values()):.1f} MB in all")


def report_start(page: Page, site: Path, url: str) -> None:
    stock = shutil.copytree(PYODIDE, site.parent / "stock")
    wheel = Path(shutil.copy(next(wheels().glob("numpy*")), stock))

    def visit(address: str, probe: str) -> float:
        """Both clocks run from navigation, and neither start finds the other's compiled code in memory."""
        page.goto("about:blank")
        page.wait_for_timeout(1000)
        page.goto(address)
        return page.evaluate(probe)

    start_stock = f"probes.startStock(location.href, '{wheel.name}')"
    times = [(visit(f"{url}../stock/", start_stock), visit(url, "probes.pythonReady()")) for _ in range(5)]
    theirs, ours = np.median(times, axis=0)
    print(f"Start from cache: {ours:.0f} ms; stock Pyodide and NumPy {theirs:.0f} ms; ratio {ours / theirs:.2f}")


def report_journeys(page: Page, photos: list[Path], throttle: int) -> None:
    print("From choosing a JPEG, median ms: decode alone | photo shown | first outline | all results | longest task")
    for name, kind in SIZES.items():
        rows = []
        for path in photos:
            jpeg = base64.b64encode(as_phone_jpeg(path, *kind)).decode()
            with slowed(throttle):
                moments = page.evaluate("(jpeg) => probes.journey(jpeg)", jpeg)
            rows.append([*moments, throttle * milliseconds(grabcut, at_size(path))])
        decode, shown, outline, everything, longest, peer = np.median(rows, axis=0)
        heap = python_worker(page).evaluate("pyodide._module.HEAPU8.length") / 1e6
        print(
            f"  {name:10}{decode:5.0f} |{shown:5.0f} |{outline:5.0f} ({outline / decode:.1f}x decode) |"
            f"{everything:5.0f} ({everything / peer:.2f}x GrabCut) |{longest:4.0f}; worker heap {heap:.0f} MB"
        )


def report_viewfinder(page: Page, photos: list[Path], throttle: int) -> None:
    rows = []
    for path in photos:
        jpeg = base64.b64encode(as_phone_jpeg(path, 1280)).decode()
        with slowed(throttle):
            frame = page.evaluate("(jpeg) => probes.aim(jpeg)", jpeg)
        rows.append([frame, throttle * milliseconds(grabcut, at_size(path))])
    frame, peer = np.median(rows, axis=0)
    print(f"Live view: an outline every {frame:.0f} ms, {peer / frame:.1f} in the time of one GrabCut")


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--photos", "count", default=12, show_default=True, help="How many, spread evenly over the folder.")
@click.option("--throttle", default=1, help="Slow the page and its workers this many times, and GrabCut's time alike.")
def main(folder: Path, count: int, throttle: int) -> None:
    photos = spread_over(folder, count)
    with served_site() as (site, url), sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(path=PROBES)
        report_download(page, site, url)
        report_start(page, site, url)
        page.evaluate("(jpeg) => probes.journey(jpeg)", base64.b64encode(photos[0].read_bytes()).decode())
        report_journeys(page, photos, throttle)
        report_viewfinder(page, photos[::4], throttle)


if __name__ == "__main__":
    main()
