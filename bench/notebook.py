"""The notebook's memory and speed as it grows, in Chromium: python -m bench.notebook PHOTO_FOLDER"""

import json
import re
import statistics
import threading
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import psutil
from playwright.sync_api import Page, expect, sync_playwright

from bench.served import served_site
from bench.timing import renderers
from leafseg_core.desktop.batch.sources import find_sources
from leafseg_core.desktop.options import FOLDER
from tooling.browser import PHONE, find_chromium

PATIENCE_MS = 3_600_000

TIME_OPENING = """async () => {
  const start = performance.now();
  [...document.querySelectorAll("nav button")].find((button) => button.textContent.includes("Notebook")).click();
  while (document.querySelectorAll("record-thumbnail img").length < 30) await new Promise((go) => setTimeout(go));
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


@contextmanager
def phone(url: str, profile: Path) -> Iterator[Page]:
    """With a profile on disk: a private window keeps its database in memory."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=find_chromium(playwright), **PHONE
        )
        context.set_default_timeout(PATIENCE_MS)
        page = context.pages[0]
        page.goto(url)
        expect(page.get_by_test_id("offline-ready")).to_be_visible(timeout=PATIENCE_MS)
        yield page
        context.close()


def page_megabytes() -> float:
    """What the page's process, workers included, holds of its own: resident, and not mapped from a file (Linux)."""
    return max(memory.rss - memory.shared for memory in map(psutil.Process.memory_info, renderers())) / 1e6


@contextmanager
def sampling() -> Iterator[list[float]]:
    samples, done = [page_megabytes()], threading.Event()

    def sample() -> None:
        while not done.wait(0.25):
            samples.append(page_megabytes())

    threading.Thread(target=sample, daemon=True).start()
    yield samples
    done.set()


def run_queue(page: Page, photos: list[Path]) -> None:
    page.get_by_test_id("gallery").set_input_files(photos)
    expect(page.get_by_test_id("queue")).to_contain_text(f"of {len(photos)} photos done", timeout=PATIENCE_MS)


def export(page: Page, label: str, path: Path) -> None:
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as arriving:
        page.get_by_role("button", name=label).click()
    arriving.value.save_as(path)
    while parts := re.search(r"part (\d+) of (\d+)", arriving.value.suggested_filename):
        if parts[1] == parts[2]:
            break
        with page.expect_download() as arriving:
            page.get_by_role("button", name="Save part").click()
        arriving.value.save_as(f"{path}-{parts[1]}")


def multiply(backup: Path, times: int, out: Path) -> None:
    """A backup that holds each record of another `times` over."""
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(out, "w") as target:
        index = json.loads(source.read("notebook.json"))
        photos = {}
        for copy in range(times):
            for old_id, name in index["photos"].items():
                new_id = f"{old_id}-{copy}"
                record = json.loads(source.read(f"records/{old_id}.json"))
                photos[new_id] = f"{copy}/{name}"
                target.writestr(
                    f"records/{new_id}.json", json.dumps(record | {"id": new_id, "sample_id": new_id[-12:]})
                )
                target.writestr(f"records/{new_id}.jpg", source.read(f"records/{old_id}.jpg"))
                target.writestr(f"photos/{copy}/{name}", source.read(f"photos/{name}"))
        target.writestr("notebook.json", json.dumps(index | {"photos": photos}))


def opening_ms(page: Page) -> float:
    times = []
    for _ in range(5):
        page.reload()
        expect(page.get_by_test_id("offline-ready")).to_be_visible(timeout=PATIENCE_MS)
        times.append(page.evaluate(TIME_OPENING))
    return statistics.median(times)


def report_long_day(url: str, photos: list[Path], scratch: Path) -> None:
    day = [scratch / f"{number:03}{photos[number % len(photos)].suffix}" for number in range(500)]
    for number, path in enumerate(day):  # bytes after the picture's end make each a photo of its own
        path.write_bytes(photos[number * len(photos) // 50 % len(photos)].read_bytes() + bytes(number))
    with phone(url, scratch / "day") as page:
        for part in (day[:50], day[50:]):
            start = time.perf_counter()
            with sampling() as samples:
                run_queue(page, part)
            seconds = (time.perf_counter() - start) / len(part)
            page.request_gc()
            page.wait_for_timeout(20_000)  # workers collect their garbage when idle
            memory = f"{page_megabytes():.0f} MB (peak {max(samples):.0f})"
            print(f"After {day.index(part[-1]) + 1} photos: {memory}; {seconds:.2f} s a photo")


def report_large_notebook(url: str, photos: list[Path], scratch: Path) -> None:
    with phone(url, scratch / "large") as page:
        run_queue(page, photos[:: len(photos) // 30][:30])
        export(page, "Backup", scratch / "30.zip")
        small = opening_ms(page)
        multiply(scratch / "30.zip", 99, scratch / "2970.zip")
        start = time.perf_counter()
        page.get_by_test_id("backup").set_input_files(scratch / "2970.zip")
        page.get_by_role("button", name="OK", exact=True).click()
        print(f"Restoring 2,970 records: {time.perf_counter() - start:.0f} s")
        large = opening_ms(page)
        print(f"Opening 30 records: {small:.0f} ms; 3,000: {large:.0f} ms; ratio {large / small:.2f}")
    with phone(url, scratch / "large") as page:
        page.get_by_role("button", name="Notebook").click()
        for label in ("CSV", "Excel", "Backup"):
            start = time.perf_counter()
            with sampling() as samples:
                export(page, label, scratch / label)
            size = sum(part.stat().st_size for part in scratch.glob(f"{label}*")) / 1e6
            print(f"{label} of 3,000: {time.perf_counter() - start:.0f} s, {size:.0f} MB; peak {max(samples):.0f} MB")


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
def main(folder: Path) -> None:
    photos = [source.path for source in find_sources([folder])]
    with served_site() as (site, url):
        report_long_day(url, photos, site.parent)
        report_large_notebook(url, photos, site.parent)


if __name__ == "__main__":
    main()
