"""`leafseg review`: from the contact sheet to the editor and back to the tables."""

import threading

import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect

from leafseg_core.desktop.cli import leafseg
from leafseg_core.desktop.review.desk import Desk
from leafseg_core.desktop.review.server import ReviewServer
from tests import pictures
from tests.e2e.driving import DESKTOP, on_screen, open_tab, settled
from tests.e2e.noting import button, round_leaf, rows
from tooling import review_libraries

SECOND_LEAF = (pictures.coverage([pictures.disc((520, 260), 70)]), pictures.GREEN)
BARE = round_leaf(0.1)


def analyze(folder, px_per_cm):
    options = ["--out", f"{folder}/out", "--scale", f"fixed:{px_per_cm}", "--skip", "species", "--jobs", "1"]
    assert CliRunner().invoke(leafseg, ["analyze", f"{folder}/in", *options], catch_exceptions=False).exit_code == 0


def leaves(folder):
    table = rows((folder / "out/leaves.csv").read_bytes())
    return [(row["file"], round(float(row["area_cm2"]))) for row in table]


@pytest.fixture
def address(tmp_path):
    (tmp_path / "in").mkdir()
    photos = {"a #1.png": round_leaf(100, SECOND_LEAF), "b.png": round_leaf(100), "c.png": BARE, "d.png": BARE}
    for name, photo in photos.items():
        Image.fromarray(photo).save(tmp_path / "in" / name)
    analyze(tmp_path, 100)
    with ReviewServer(Desk(tmp_path / "out")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.address
        server.shutdown()


def test_a_correction_reaches_the_tables_and_holds_on_a_later_run(new_phone, address, tmp_path):
    page = new_phone(**DESKTOP).new_page()
    page.goto(address)
    expect(page.get_by_role("link", name="Step through the 2 that need a look")).to_be_focused()
    page.keyboard.press("Enter")
    for heading, key in (("1 of 2: c.png", "n"), ("2 of 2: d.png", "p"), ("1 of 2", "r"), ("2 of 2", "r")):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        settled(page)
        page.keyboard.press(key)
    expect(page.get_by_text("✓ reviewed")).to_have_count(2)
    expect(page.get_by_role("link", name="Step through")).to_have_count(0)

    page.get_by_role("link", name="Outlines on a #1.png").click()
    settled(page)
    open_tab(page, "measure")
    expect(page.get_by_test_id("leaf-table").locator("tfoot")).to_contain_text("4.6")
    open_tab(page, "outline")
    button(page, "Add or drop").click()
    page.mouse.click(*on_screen(page, 520, 260))
    button(page, "Back").click()
    expect(page.get_by_role("heading", name="2 leaves in 4 photos")).to_be_visible()
    page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
    assert leaves(tmp_path) == [("a #1.png", 3), ("b.png", 3)]
    analyze(tmp_path, 50)
    assert leaves(tmp_path) == [("a #1.png", 13), ("b.png", 13)]

    (tmp_path / "in/b.png").unlink()
    page.get_by_role("link", name="Outlines on b.png").click()
    expect(page.get_by_role("alert")).to_contain_text("b.png is not where it was")


def test_it_serves_only_under_its_own_address_and_only_what_a_review_needs(new_phone, address):
    request = new_phone().request
    assert request.get(address).ok
    for other in (address.rsplit("/", 2)[0] + "/", address + "leaves.csv", address + "web/%2e%2e%2ftooling/bundle.js"):
        assert request.get(other).status == 404


def test_a_folder_without_results_is_refused(tmp_path):
    outcome = CliRunner().invoke(leafseg, ["review", str(tmp_path)])
    assert (outcome.exit_code, "holds no results" in outcome.output) == (2, True)


def test_its_libraries_are_those_that_the_editor_imports():
    kept = review_libraries.PATH.read_text("utf-8")
    assert kept == review_libraries.libraries(), "Run `python -m tooling.review_libraries`."
