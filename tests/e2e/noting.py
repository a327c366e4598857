"""What a user does in the notebook."""

import csv
import io
import re
from pathlib import Path

from playwright.sync_api import expect

from tests import pictures
from tests.e2e.driving import as_file, offer, open_tab, settled

FIXTURES = Path(__file__).parents[1] / "fixtures"
DATABASE = "leafseg:/leafseg/notebook"


def round_leaf(radius, *layers):
    return pictures.photo((pictures.coverage([pictures.disc((240, 260), radius)]), pictures.GREEN), *layers)


def button(page, name):
    """In the dialog if one is open, or else on the top screen."""
    pattern = re.compile(rf"^\s*{re.escape(name)}\b")
    return page.locator("dialog, main:not([inert])").get_by_role("button", name=pattern).last


def take(page, photo, sample_id):
    """Chooses one photo, and waits until it is a record with that id."""
    offer(page, photo)
    open_tab(page, "record")
    expect(page.get_by_label("Sample id")).to_have_value(sample_id)
    settled(page)


def offer_many(page, photos):
    page.get_by_test_id("gallery").set_input_files([as_file(photo, name) for name, photo in photos.items()])


def queue_report(page):
    queue = page.get_by_test_id("queue")
    expect(queue).to_have_attribute("data-running", "false", timeout=600_000)
    return queue.inner_text()


def expect_records(page, *sample_ids):
    """The grid's records, in order, each with its result."""
    expect(page.get_by_test_id("record").locator("b")).to_have_text(list(sample_ids))
    expect(page.get_by_test_id("record").filter(has_text="Waiting")).to_have_count(0)


def export(page, label, scope=None):
    button(page, "Export").click()
    if scope:
        scopes = page.get_by_label("What to export")
        scopes.select_option(scopes.get_by_text(scope).get_attribute("value"))
    with page.expect_download() as arriving:
        button(page, label).click()
    return Path(arriving.value.path()).read_bytes()


def rows(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))


def restore(page, backup):
    """The report."""
    page.get_by_test_id("backup").set_input_files(as_file(backup, "backup.zip"))
    expect(button(page, "OK")).to_be_visible()
    report = page.get_by_role("dialog").inner_text()
    button(page, "OK").click()
    return report


def reopen(page, text):
    """Opens the record whose card has this text."""
    page.get_by_test_id("record").filter(has_text=text).first.click()
    expect(page.locator("main:not([inert])").get_by_test_id("results")).to_have_attribute("data-busy", "false")
