"""Takes the field guide's screenshots, of drawn leaves: python -m tests.e2e.guide_pictures"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from leafseg_core.research.evaluation.sheet_scenes import View, render
from tests import pictures
from tests.e2e.driving import PATIENCE_MS, PHONE, choose, offer, on_screen, open_tab, serving, settled
from tests.leaflets import compound_pictures as compound
from tooling.browser import launch_chromium
from tooling.cache import ROOT
from tooling.site import build_site

GUTTER = 24


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def shot(page):
    page.wait_for_timeout(1000)
    return Image.open(io.BytesIO(page.screenshot(animations="disabled")))


def save(name, shots):
    width, height = shots[0].size
    row = Image.new("RGB", (len(shots) * (width + GUTTER) + GUTTER, height + 2 * GUTTER), "#8b968a")
    for index, one in enumerate(shots):
        row.paste(one, (GUTTER + index * (width + GUTTER), GUTTER))
    row.save(ROOT / f"docs/pictures/{name}.webp", quality=85)


def naming(page):
    page.get_by_test_id("offline-ready").wait_for()
    yield shot(page)
    press(page, "Try an example")
    settled(page)
    yield shot(page)
    open_tab(page, "species")
    yield shot(page)


def correcting(page):
    leaf = compound.coverage(compound.pinnate(), teeth=9)
    twig = pictures.coverage([pictures.line((110, 262), (60, 420), 12)])
    choose(page, pictures.photo((twig, (80, 62, 40)), (leaf, pictures.GREEN)), "twig.jpg")
    open_tab(page, "outline")
    press(page, "Not leaf")
    page.mouse.move(*on_screen(page, 60, 420))
    page.mouse.down()
    page.mouse.move(*on_screen(page, 104, 282), steps=8)
    yield shot(page)
    page.mouse.up()
    settled(page)
    open_tab(page, "leaflets")
    yield shot(page)
    offer(page, compound.among_foliage(pictures.leaf()), "hedge.jpg")
    settled(page)
    yield shot(page)


def measuring(page):
    for length in (75, 95, 140, 120):
        scene = render(View(tilt=18, turn=8, leaf_length=length, leaf_turn=length - 50))
        choose(page, scene.rgb, "on the sheet.jpg")
        settled(page)
    open_tab(page, "measure")
    yield shot(page)
    page.go_back()
    press(page, "Notebook")
    yield shot(page)
    press(page, "Export")
    yield shot(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = Path(scratch, "leafseg")
        build_site(site)
        with serving(site) as url:
            browser = launch_chromium(playwright)
            for job in (naming, correcting, measuring):
                phone = browser.new_page(**PHONE, device_scale_factor=1.5)
                phone.set_default_timeout(PATIENCE_MS)
                phone.goto(url)
                save(job.__name__, list(job(phone)))
                phone.close()
