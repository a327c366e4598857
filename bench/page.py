"""The page's speed, download and memory in Chromium, each beside its yardstick: python -m bench.page PHOTO_FOLDER"""

import base64
import gzip
import io
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from bench.peers import at_700, grabcut
from bench.served import served_site
from tooling.browser import PHONE, launch_chromium, python_worker
from tooling.packages import PYODIDE, wheels

PROBES = Path(__file__).with_name("page-probes.js")
SIZES = {"0.3 MP": 640, "12 MP": 4032, "48 MP": 8064}

TIME_STAGES = """
import base64, time
import numpy as np
from leafseg_core.analysis import Edits
from leafseg_core.analysis import advance
from leafseg_core.imaging.photo import as_photo
photo = as_photo(np.frombuffer(base64.b64decode("{pixels}"), np.uint8).reshape({shape}))
analysis, times = None, []
for stage in "outline", "leaflets", "traits", "species":
    start = time.perf_counter()
    analysis = advance(photo, Edits(), stage, previous=analysis)
    times.append(1000 * (time.perf_counter() - start))
times
"""


def milliseconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - start)


def as_phone_jpeg(path: Path, long_side: int) -> bytes:
    """Enlarged, with a sensor's noise, so that it costs a decoder what a phone's photo does."""
    image = Image.open(path).convert("RGB")
    zoom = long_side / max(image.size)
    rgb = np.array(image.resize((round(image.width * zoom), round(image.height * zoom)), Image.Resampling.BICUBIC))
    grain = np.random.default_rng(0).integers(0, 9, (*rgb.shape[:2], 1), np.uint8)
    encoded = io.BytesIO()
    Image.fromarray(np.minimum(rgb, 247) + grain).save(encoded, "JPEG", quality=92)
    return encoded.getvalue()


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


def report_stages(page: Page, photos: list[Path]) -> None:
    rows = []
    for path in photos:
        rgb = at_700(path)
        script = TIME_STAGES.format(pixels=base64.b64encode(rgb.tobytes()).decode(), shape=rgb.shape)
        times = python_worker(page).evaluate("(script) => pyodide.runPython(script).toJs()", script)
        rows.append([milliseconds(grabcut, rgb), *times])
    peer, *stages = np.array(rows).T
    print(f"At 700 px, median of {len(photos)} photos; native GrabCut {np.median(peer):.0f} ms")
    for name, times in zip(["segment", "scale, leaflets", "traits", "species"], stages, strict=True):
        print(f"  {name:16}{np.median(times):6.1f} ms; GrabCut takes {np.median(peer) / np.median(times):.1f}x that")


def report_journeys(page: Page, photos: list[Path]) -> None:
    print("From choosing a JPEG, median ms: decode alone | photo shown | first outline | all results | longest task")
    for name, long_side in SIZES.items():
        rows = []
        for path in photos:
            jpeg = base64.b64encode(as_phone_jpeg(path, long_side)).decode()
            rows.append([*page.evaluate("(jpeg) => probes.journey(jpeg)", jpeg), milliseconds(grabcut, at_700(path))])
        decode, shown, outline, everything, longest, peer = np.median(rows, axis=0)
        heap = python_worker(page).evaluate("pyodide._module.HEAPU8.length") / 1e6
        print(
            f"  {name:7}{decode:5.0f} |{shown:5.0f} |{outline:5.0f} ({outline / decode:.1f}x decode) |"
            f"{everything:5.0f} ({everything / peer:.2f}x GrabCut) |{longest:4.0f}; worker heap {heap:.0f} MB"
        )


def report_viewfinder(page: Page, photos: list[Path]) -> None:
    rows = []
    for path in photos:
        frame = page.evaluate("(jpeg) => probes.aim(jpeg)", base64.b64encode(as_phone_jpeg(path, 1280)).decode())
        rows.append([frame, milliseconds(grabcut, at_700(path))])
    frame, peer = np.median(rows, axis=0)
    print(f"Live view: an outline every {frame:.0f} ms, {peer / frame:.1f} in the time of one GrabCut")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--photos", "count", default=30, show_default=True, help="How many, spread evenly over the folder.")
@click.option("--throttle", default=1, help="Slow the page's main thread this many times. Workers keep their speed.")
def main(folder: Path, count: int, throttle: int) -> None:
    paths = sorted(folder.rglob("*.jpg"))
    photos = paths[:: max(1, len(paths) // count)][:count]
    with served_site() as (site, url), sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(path=PROBES)
        report_download(page, site, url)
        report_start(page, site, url)
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": throttle})
        page.evaluate("(jpeg) => probes.journey(jpeg)", base64.b64encode(photos[0].read_bytes()).decode())
        report_stages(page, photos)
        report_journeys(page, photos[::4])
        report_viewfinder(page, photos[::6])


if __name__ == "__main__":
    main()
