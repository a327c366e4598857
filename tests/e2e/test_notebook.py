import io
import zipfile

import cv2
import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image
from playwright.sync_api import expect

from leafseg_core.desktop.cli import leafseg
from tests import photo_files, pictures
from tests.e2e.driving import as_file, drag_on_photo, is_outlined, offer, open_tab, settled
from tests.e2e.noting import (
    FIXTURES,
    button,
    expect_records,
    export,
    offer_many,
    queue_report,
    reopen,
    restore,
    round_leaf,
    rows,
    take,
)

NOTES = '=1+1 <img src=x onerror="throw 1"> érable'
SECOND_LEAF = (pictures.coverage([pictures.disc((520, 260), 70)]), pictures.GREEN)


def labelled(radius, bars):
    """A leaf beside a printed code, given as an array that is true where it is black."""
    ink = np.zeros((525, 700))
    ink[40 : 40 + bars.shape[0], 420 : 420 + bars.shape[1]] = bars
    return round_leaf(radius, (ink, (20, 20, 20)))


def qr_code(text):
    return (cv2.QRCodeEncoder.create().encode(text) == 0).repeat(5, 0).repeat(5, 1)


def code_39(text):
    widths = {"*": "131131311", "0": "111331311", "7": "111311313"}
    elements = [int(width) for letter in f"*{text}*" for width in widths[letter] + "1"]
    return np.tile(np.repeat(np.arange(len(elements)) % 2 == 0, elements).repeat(3), (70, 1))


def test_a_days_work_from_first_photo_to_tables(new_phone, site_url):
    page = new_phone(timezone_id="Asia/Kolkata").new_page()
    page.goto(site_url)
    button(page, "Notebook").click()
    button(page, "New collection").click()
    page.get_by_label("Collection's name").fill("Wood: <north>")
    page.get_by_label("Next sample id").fill("009")
    button(page, "Start").click()
    expect(page.get_by_text("comes here, as 009")).to_be_visible()

    take(page, round_leaf(100), "009")
    page.get_by_label("Notes").fill(NOTES)
    page.get_by_label("Confirmed species").fill("Acer rubrum")
    take(page, round_leaf(60), "010")
    page.get_by_label("Sample id").fill("oak-1b")
    page.get_by_label("Sample id").blur()
    expect(page.get_by_text("Next id: oak-2b")).to_be_visible()
    offer_many(
        page, {"10.png": labelled(80, code_39("007")), "9.png": labelled(70, qr_code("B 12")), "1.png": round_leaf(0.1)}
    )
    assert "3 of 3 photos done" in queue_report(page)

    page.reload()
    button(page, "Notebook").click()
    expect(page.get_by_test_id("record")).to_have_count(5)
    expect(page.get_by_test_id("record").last).to_contain_text("009")
    expect(page.get_by_test_id("record").filter(has_text="oak-2b")).to_contain_text("Review")
    expect(page.get_by_test_id("notebook-status")).to_contain_text("5 not backed up")
    expect(page.get_by_role("img", name="Histogram of areas")).to_be_visible()
    page.get_by_label("Search").fill("ERABLE acer")
    expect_records(page, "009")

    table = rows(export(page, "CSV"))
    assert list(dict.fromkeys(row["sample_id"] for row in table)) == ["009", "oak-1b", "B 12", "007"]
    assert (table[0]["notes"], table[0]["collection"]) == ("'" + NOTES, "Wood: <north>")
    assert float(table[0]["area_px"]) == pytest.approx(np.pi * 100**2, rel=0.01)
    assert table[0]["saved_at"].endswith("+05:30")
    header, first, *_ = openpyxl.load_workbook(io.BytesIO(export(page, "Excel")))["leaves"].values
    cells = dict(zip(header, first, strict=True))
    assert (cells["sample_id"], cells["notes"], cells["area_px"]) == ("009", NOTES, float(table[0]["area_px"]))


def test_a_record_is_corrected_deleted_undeleted_and_never_doubled(app, new_phone):
    photo = round_leaf(100, SECOND_LEAF)
    take(app, photo, "001")
    take(app, round_leaf(0.1), "002")
    take(app, round_leaf(50), "003")
    button(app, "Notebook").click()
    expect_records(app, "002", "003", "001")
    reopen(app, "No leaf")
    button(app, "Mark as reviewed").click()
    expect_records(app, "003", "002", "001")

    reopen(app, "2 leaves")
    open_tab(app, "outline")
    button(app, "Not leaf").click()
    drag_on_photo(app, [(200, 260), (280, 260)])
    settled(app)
    assert not is_outlined(app, 240, 260)

    app.reload()
    offer(app, photo)
    expect(app.get_by_text("in the notebook already, as 001")).to_be_visible()
    settled(app)
    assert not is_outlined(app, 240, 260)
    expect(button(app, "Undo")).to_be_disabled()
    button(app, "Corrections").click()
    button(app, "Remove: Stroke").click()
    button(app, "Close").click()
    settled(app)
    assert is_outlined(app, 240, 260)
    open_tab(app, "record")
    button(app, "Delete").click()
    button(app, "Back").click()
    button(app, "Notebook").click()
    expect_records(app, "003", "002")
    button(app, "Bin").click()
    expect_records(app, "001")
    app.get_by_test_id("record").click()
    expect_records(app, "003", "002", "001")

    before = export(app, "Backup")
    reopen(app, "003")
    button(app, "Delete").click()
    button(app, "Back").click()
    button(app, "Bin").click()
    button(app, "Empty the bin").click()
    button(app, "Delete for good").click()
    expect_records(app, "002", "001")
    expect(app.get_by_role("button", name="Bin")).to_have_count(0)
    expect(app.get_by_test_id("notebook-status")).to_contain_text("changes to My leaves not backed up")

    button(app, "Notebook settings").click()
    app.get_by_label("Collection's name").fill("Renamed")
    app.keyboard.press("Escape")
    expect(app.locator(".collection")).to_contain_text("Renamed")
    other = new_phone(service_workers="block").new_page()
    other.goto(app.url)
    button(other, "Notebook").click()
    for backup in (before, export(app, "Backup")):
        restore(other, backup)
    expect_records(other, "002", "001")
    expect(other.locator(".collection")).to_contain_text("Renamed")
    expect(app.get_by_test_id("notebook-status")).to_contain_text("all backed up")


def test_a_cancelled_queue_goes_on_when_the_photos_are_chosen_again(app):
    files = {f"{radius}.jpg": photo_files.saved(round_leaf(radius), "JPEG") for radius in range(50, 56)}
    app.evaluate("""new MutationObserver((_, observer) => {
      const cancel = document.querySelector("[data-testid=queue] button.small");
      if (cancel) { cancel.click(); observer.disconnect(); }
    }).observe(document.body, {subtree: true, childList: true})""")
    offer_many(app, files)
    assert "1 of 6 photos done" in queue_report(app)
    offer_many(app, files)
    expect(app.get_by_test_id("queue")).to_contain_text("6 of 6 photos done, of which 1")
    expect(app.get_by_test_id("record")).to_have_count(6)


def test_a_place_is_in_tables_only_while_location_is_on_and_a_backup_restores_it(new_phone, site_url):
    page = new_phone(permissions=["geolocation"], geolocation={"latitude": -12.5, "longitude": 130.75}).new_page()
    page.add_init_script("""const {geolocation} = navigator, ask = geolocation.getCurrentPosition.bind(geolocation);
      geolocation.getCurrentPosition = (...given) => { window.asked = true; ask(...given); };""")
    page.goto(site_url)

    def set_location(is_on):
        button(page, "Notebook settings").click()
        page.get_by_label("Location").set_checked(is_on)
        button(page, "Close").click()

    def photograph(radius, sample_id):
        page.locator("#camera").set_input_files(as_file(round_leaf(radius)))
        open_tab(page, "record")
        expect(page.get_by_label("Sample id")).to_have_value(sample_id)
        settled(page)

    photograph(50, "001")
    take(page, photo_files.with_location(round_leaf(55), "JPEG"), "002")
    assert not page.evaluate("window.asked")
    button(page, "Notebook").click()
    set_location(True)
    take(page, photo_files.with_location(round_leaf(60), "JPEG"), "003")
    photograph(70, "004")
    expect(page.get_by_label("Place")).to_have_value("-12.50000, 130.75000")
    button(page, "Notebook").click()
    expect_records(page, "004", "003", "002", "001")
    table = rows(export(page, "CSV"))
    assert [row["latitude"][:6] for row in table] == ["", "", "45.770", "-12.5"]
    assert table[2]["taken_at"] == "2026-05-17T09:30:00+02:00"

    set_location(False)
    backup = export(page, "Backup")
    archive = zipfile.ZipFile(io.BytesIO(backup))
    assert [row["latitude"] for row in rows(archive.read("leaves.csv"))] == [""] * 4
    never_placed = "photos/My leaves/002.png"
    assert b"Secretville" not in archive.read(never_placed)
    assert not Image.open(archive.open(never_placed)).getexif().get_ifd(ExifTags.IFD.GPSInfo)

    other = new_phone(service_workers="block").new_page()
    other.goto(site_url)
    button(other, "Notebook").click()
    assert "4 records added" in restore(other, backup)
    reopen(other, "004")
    open_tab(other, "record")
    expect(other.get_by_label("Place")).to_have_value("-12.50000, 130.75000")


def test_a_backup_restores_elsewhere_merges_field_by_field_and_feeds_the_command(app, new_phone, site_url, tmp_path):
    assert "2 records added" in restore(app, (FIXTURES / "backup-v1.zip").read_bytes())
    take(app, round_leaf(90), "009")
    app.get_by_label("Sample id").fill("../con")
    button(app, "Notebook").click()
    expect(app.get_by_test_id("record").filter(has_text="../con")).to_contain_text("px")
    backup = export(app, "Backup")
    expect(app.get_by_test_id("notebook-status")).to_contain_text("all backed up")
    table = rows(export(app, "CSV"))

    other = new_phone().new_page()
    other.goto(site_url)
    button(other, "Notebook").click()
    assert "3 records added" in restore(other, backup)
    assert rows(export(other, "CSV")) == table
    for page, field, text in ((other, "Notes", "from there"), (app, "Confirmed species", "from here")):
        reopen(page, "007")
        open_tab(page, "record")
        page.get_by_label(field).fill(text)
        button(page, "Back").click()
    expect(other.get_by_test_id("notebook-status")).to_contain_text("1 not backed up")
    assert "1 record updated, 2 records unchanged" in restore(app, export(other, "Backup"))
    assert "3 records unchanged" in restore(app, backup)
    merged = rows(export(app, "CSV"))[0]
    assert merged == table[0] | {"notes": "from there", "confirmed_species": "from here"}

    (tmp_path / "backup.zip").write_bytes(backup)
    assert CliRunner().invoke(leafseg, ["analyze", f"{tmp_path}/backup.zip", "--out", f"{tmp_path}/out"]).exit_code == 0
    again = rows((tmp_path / "out/leaves.csv").read_bytes())
    assert [row["file"] for row in again] == ["Wood/007.jpg", "Wood/008.jpg", "Wood/_._con.png"]
    assert [float(row["area_px"]) for row in again] == pytest.approx([float(row["area_px"]) for row in table], rel=0.01)


def test_a_batch_is_given_its_scale_afterwards_and_measured_again(app):
    offer_many(app, {"a.png": round_leaf(100), "b.png": round_leaf(50)})
    queue_report(app)
    button(app, "Give them a scale").click()
    app.get_by_label("Scale from").select_option("dpi")
    app.get_by_label("Dots per inch").fill("254")
    button(app, "Use for these").click()
    expect(app.get_by_test_id("record").filter(has_text="cm²")).to_have_count(2)
    queue_report(app)
    expect(app.get_by_text("Some sizes are in pixels")).to_have_count(0)
    with zipfile.ZipFile(io.BytesIO(export(app, "Backup"))) as backup:
        table = rows(backup.read("leaves.csv"))
    assert sorted(float(row["area_cm2"]) for row in table) == pytest.approx([np.pi / 4, np.pi], rel=0.02)

    app.get_by_label("Search").click()  # waits for the export's dialog to close, which `fill` does not
    app.get_by_label("Search").fill("b.png")
    expect_records(app, "002")
    button(app, "Select").click()
    button(app, "All").click()
    button(app, "Measure again").click()
    button(app, "With another scale").click()
    app.get_by_label("Scale from").select_option("dpi")
    app.get_by_label("Dots per inch").fill("127")
    button(app, "Use for these").click()
    expect(app.get_by_test_id("record")).to_contain_text("3.1")

    offer_many(app, {"a.png": round_leaf(100), "b.png": round_leaf(50)})
    expect(app.get_by_test_id("queue")).to_contain_text("1 photo keeps an earlier scale")
    button(app, "Measure again with the new scale").click()
    expect(app.get_by_test_id("record").filter(has_text="001")).to_contain_text("12.")


def test_a_backup_holds_the_species_packs(app, new_phone):
    button(app, "Species").click()
    app.locator("main:not([inert]) input[type=file]").set_input_files(FIXTURES / "pack-v1.leafpack")
    expect(app.get_by_role("checkbox")).to_have_count(2)
    button(app, "Back").click()
    button(app, "Notebook").click()
    restore(app, (FIXTURES / "backup-v1.zip").read_bytes())
    expect(app.get_by_test_id("notebook-status")).to_contain_text("1 species pack not backed up")
    backup = export(app, "Backup")
    expect(app.get_by_test_id("notebook-status")).to_contain_text("all backed up")
    other = new_phone(service_workers="block").new_page()
    other.goto(app.url)
    assert "2 records added, 1 species pack restored" in restore(other, backup)
