"""What a user does to the page, in the photo's own coordinates."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tooling.browser import PHONE as PHONE
from tooling.server import serving as serving

DESKTOP = {"viewport": {"width": 1280, "height": 800}, "has_touch": False, "is_mobile": False}
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def as_file(photo, name="leaf.png"):
    """An array, a path or a file's bytes, as Playwright's `set_input_files` takes it."""
    if isinstance(photo, np.ndarray):
        encoded = io.BytesIO()
        Image.fromarray(photo).save(encoded, Image.registered_extensions()[Path(name).suffix.lower()])
        photo = encoded.getvalue()
    elif not isinstance(photo, bytes):
        photo, name = Path(photo).read_bytes(), Path(photo).name
    return {"name": name, "mimeType": "application/octet-stream", "buffer": photo}


def offer(page, photo, name="leaf.png"):
    page.get_by_test_id("gallery").set_input_files(as_file(photo, name))


def choose(page, photo, name="leaf.png"):
    offer(page, photo, name)
    expect(page.get_by_test_id("outline")).to_be_visible()


def settled(page):
    """Waits until every stage is done."""
    expect(page.get_by_test_id("results")).to_have_attribute("data-busy", "false")


def open_tab(page, tab):
    page.locator(f"#tab-{tab}").click()


def on_screen(page, x, y):
    return page.evaluate(
        """async ([x, y]) => {
          for (const _ of [1, 2]) await new Promise(requestAnimationFrame);  // the photo follows a change of layout
          const point = new DOMPoint(x, y).matrixTransform(document.getElementById("drawing").getScreenCTM());
          return [point.x, point.y];
        }""",
        [float(x), float(y)],
    )


def tap_photo(page, x, y):
    page.touchscreen.tap(*on_screen(page, x, y))


def drag_on_photo(page, points):
    first, *rest = [on_screen(page, x, y) for x, y in points]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=4)
    page.mouse.up()


def is_outlined(page, x, y):
    """Whether the point lies in a leaf as the page has drawn it."""
    return page.evaluate(
        """([x, y]) => {
          const surround = document.querySelector("[data-testid=outline] .surround");
          return surround !== null && !surround.isPointInFill(new DOMPoint(x, y));
        }""",
        [float(x), float(y)],
    )


def download(page, label):
    """The file that this entry of the photo screen's download menu gives."""
    page.get_by_role("button", name="Download", exact=True).click()
    with page.expect_download() as arriving:
        page.get_by_role("button", name=label).click()
    return arriving.value
