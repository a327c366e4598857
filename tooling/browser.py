"""Finds a Chromium for the browser tests and benchmarks, or installs one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Playwright, Worker, sync_playwright

PHONE: dict[str, Any] = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
NAMES = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]


def find_chromium(playwright: Playwright) -> str | None:
    candidates = [os.environ.get("LEAFSEG_CHROMIUM", ""), playwright.chromium.executable_path, *NAMES]
    return next(filter(None, map(shutil.which, candidates)), None)


def launch_chromium(playwright: Playwright, *flags: str) -> Browser:
    path = find_chromium(playwright)
    if path is None:
        raise RuntimeError("No Chromium was found. Run `python3 run.py test`, or set LEAFSEG_CHROMIUM to one.")
    return playwright.chromium.launch(executable_path=path, args=flags)


def python_worker(page: Page) -> Worker:
    return next(worker for worker in page.workers if "python" in worker.url)


def install_chromium() -> None:
    """Debian's own where we may install it, since that brings its libraries too. Playwright's anywhere else."""
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "-y", "--no-install-recommends", "chromium"], check=True)
    else:
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "--with-deps", "--no-shell", "chromium"], check=True
        )


if __name__ == "__main__":
    with sync_playwright() as driver:
        if find_chromium(driver) is None:
            install_chromium()
