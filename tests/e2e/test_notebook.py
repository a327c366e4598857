import io
import json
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


def test_a_record_is_corrected_deleted_undeleted_and_never_doubled(app):
    photo = round_leaf(100, SECOND_LEAF)
    take(app, photo, "001")
    take(app, round_leaf(0.1), "002")
    take(app, round_leaf(50), "003")
    button(app, "Notebook").click()
    expect_records(app, "002", "003", "001")
    reopen(app, "No leaf")
    open_tab(app, "outline")
    button(app, "Mark as reviewed").click()
    button(app, "Back").click()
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
    open_tab(app, "record")
    button(app, "Delete").click()
    button(app, "Back").click()
    button(app, "Notebook").click()
    expect_records(app, "003", "002")
    button(app, "Bin").click()
    expect_records(app, "001")
    app.get_by_test_id("record").click()
    expect_records(app, "003", "002", "001")

    reopen(app, "003")
    button(app, "Delete").click()
    button(app, "Back").click()
    button(app, "Bin").click()
    button(app, "Empty the bin").click()
    button(app, "Delete for good").click()
    expect_records(app, "002", "001")
    expect(app.get_by_role("button", name="Bin")).to_have_count(0)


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


def test_a_place_leaves_the_phone_only_while_location_is_on(new_phone, site_url):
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
    assert not page.evaluate("window.asked")
    button(page, "Notebook").click()
    set_location(True)
    take(page, photo_files.with_location(round_leaf(60), "JPEG"), "002")
    photograph(70, "003")
    expect(page.get_by_label("Place")).to_have_value("-12.50000, 130.75000")
    button(page, "Notebook").click()
    expect_records(page, "003", "002", "001")
    table = rows(export(page, "CSV"))
    assert [row["latitude"][:6] for row in table] == ["", "45.770", "-12.5"]
    assert table[1]["taken_at"] == "2026-05-17T09:30:00+02:00"

    set_location(False)
    backup = export(page, "Backup")
    archive = zipfile.ZipFile(io.BytesIO(backup))
    assert [row["latitude"] for row in rows(archive.read("leaves.csv"))] == ["", "", ""]
    for name in archive.namelist():
        assert b"Secretville" not in archive.read(name), name
        if name.startswith("photos/"):
            assert not Image.open(archive.open(name)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
        elif name.startswith("records/") and name.endswith(".json"):
            assert json.loads(archive.read(name))["location"] is None

    assert "3 records unchanged" in restore(page, backup)
    set_location(True)
    assert rows(export(page, "CSV"))[2]["longitude"] == "130.75"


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


def test_a_phone_shares_the_backup_and_a_refused_share_backs_up_nothing(app):
    app.evaluate("""() => {
      navigator.canShare = () => true;
      Object.defineProperty(navigator, "userActivation", {value: {isActive: true}});
      navigator.share = async ({files}) => {
        const isFirst = !window.shared;
        window.shared = files[0].name;
        if (isFirst) throw new DOMException("", "AbortError");
      };
    }""")
    take(app, round_leaf(90), "001")
    button(app, "Notebook").click()
    button(app, "Export").click()
    button(app, "Backup").click()
    app.wait_for_function("window.shared?.startsWith('My leaves 20')")
    expect(button(app, "Backup")).to_be_visible()
    expect(app.get_by_test_id("notebook-status")).to_contain_text("1 not backed up")
    button(app, "Backup").click()
    expect(app.get_by_test_id("notebook-status")).to_contain_text("all backed up")


def test_a_batch_is_given_its_scale_afterwards(app):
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
