"""Whatever goes wrong, no saved record is lost, and the user is told."""

import io
import json
import shutil
import zipfile

import numpy as np
from playwright.sync_api import expect

from tests import photo_files, pictures
from tests.e2e.driving import choose, drag_on_photo, is_outlined, offer, open_tab, settled
from tests.e2e.noting import (
    DATABASE,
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
from tooling.server import serving
from tooling.site import add_service_worker

BACKUP = (FIXTURES / "backup-v1.zip").read_bytes()

LOAD_DATABASE = """async ([name, {version, stores}]) => {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const [storeName, {keyPath, indexes, entries}] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(storeName, {keyPath});
      for (const index of Object.entries(indexes)) store.createIndex(...index);
      for (const [key, value] of entries) {
        const bytes = value.base64 && Uint8Array.from(atob(value.base64), (letter) => letter.charCodeAt(0)).buffer;
        store.add(bytes || value, keyPath ? undefined : key);
      }
    }
  };
  await new Promise((resolve) => { opening.onsuccess = resolve; });
  opening.result.close();
}"""


def second_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def rub_out(page, y):
    open_tab(page, "outline")
    button(page, "Not leaf").click()
    drag_on_photo(page, [(220, y), (260, y)])
    settled(page)


def test_a_full_disk(new_phone, site_url):
    page = new_phone(service_workers="block").new_page()
    devtools = page.context.new_cdp_session(page)
    origin = site_url.removesuffix("/leafseg/")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 600_000})
    page.goto(site_url)
    restore(page, BACKUP)
    grain = np.random.default_rng(0).integers(0, 9, (525, 700, 3), np.uint8)
    large = [photo_files.saved(round_leaf(radius) + grain, "BMP") for radius in (70, 80)]

    offer_many(page, {"a.bmp": large[0], "b.bmp": large[1]})
    assert "Stopped at a.bmp. This device is full" in queue_report(page)
    assert len(rows(export(page, "CSV"))) == 2
    choose(page, large[0], "a.bmp")
    open_tab(page, "record")
    expect(page.get_by_role("alert")).to_contain_text("This photo is not saved. This device is full")
    expect(button(page, "Download the photo")).to_be_visible()
    settled(page)

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    button(page, "Try again").click()
    button(page, "Notebook").click()
    expect_records(page, "009", "008", "007")

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    button(page, "Notebook settings").click()
    button(page, "Delete this collection").click()
    expect(page.get_by_role("dialog")).to_contain_text("3 records will be gone for good. 1 is not backed up.")
    button(page, "Delete for good").click()
    expect_records(page)


def test_a_tab_killed_before_its_photo_was_analysed(new_phone, site_url):
    page = new_phone(service_workers="block").new_page()
    page.route("**/python.worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(site_url)
    restore(page, BACKUP)
    survivor = second_tab(page)
    button(survivor, "Notebook").click()
    offer(page, round_leaf(70))
    expect(survivor.get_by_test_id("record")).to_have_count(3)
    page.close()

    survivor.reload()
    button(survivor, "Notebook").click()
    expect(survivor.get_by_text("1 photo is saved, but not analysed yet")).to_be_visible()
    button(survivor, "Finish").click()
    expect_records(survivor, "009", "008", "007")


def test_a_batch_whose_tab_is_killed_or_whose_collection_is_deleted(new_phone, site_url):
    page = new_phone(service_workers="block").new_page()
    page.route("**/python.worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(site_url)
    files = {f"{radius}.png": round_leaf(radius) for radius in range(50, 56)}
    offer_many(page, files)
    expect(page.get_by_test_id("record")).to_have_count(2)  # and there it waits for Python
    survivor = second_tab(page)
    page.close()
    expect(survivor.get_by_text("4 chosen photos are not in the notebook yet")).to_be_visible()
    survivor.get_by_role("button", name="Show").click()
    expect(survivor.get_by_test_id("missing").get_by_role("listitem")).to_have_text(list(files)[2:])

    offer_many(survivor, files)
    button(survivor, "Notebook settings").click()
    button(survivor, "Delete this collection").click()
    button(survivor, "Delete for good").click()
    queue_report(survivor)
    expect(survivor.get_by_text("Each photo that you take is kept here")).to_be_visible()


def test_a_worker_that_keeps_crashing(new_phone, site_url):
    page = new_phone(service_workers="block").new_page()
    page.goto(site_url)
    take(page, round_leaf(50), "001")
    page.route(
        "**/python.worker.js", lambda route: route.fulfill(body="throw Error('crash')", content_type="text/javascript")
    )
    next(worker for worker in page.workers if "python" in worker.url).evaluate(
        "setTimeout(() => { throw Error('crash'); })"
    )
    offer_many(page, {"a.png": round_leaf(60), "b.png": round_leaf(70)})
    assert "b.png is saved, but not analysed" in queue_report(page)

    page.unroute("**/python.worker.js")
    button(page, "Finish").click()
    expect_records(page, "003", "002", "001")


def test_two_tabs(app):
    other = second_tab(app)
    photo = round_leaf(150)
    offer(other, round_leaf(60))
    expect(other.locator("#tab-record")).to_contain_text("001")
    take(app, photo, "002")
    take(other, photo, "002")
    app.get_by_label("Notes").fill("seen in both")
    expect(other.get_by_label("Notes")).to_have_value("seen in both")

    rub_out(app, 200)
    open_tab(app, "record")
    button(app, "Notebook").click()
    expect_records(app, "002", "001")
    rub_out(other, 320)
    expect(other.get_by_text("not saved. It was corrected in another tab")).to_be_visible()
    reopen(app, "002")
    assert (is_outlined(app, 240, 200), is_outlined(app, 240, 320)) == (False, True)

    other.get_by_role("button", name="Keep mine").click()
    expect(other.locator("#tab-record")).to_contain_text("002")
    offer(app, photo)
    expect(app.get_by_text("in the notebook already")).to_be_visible()
    settled(app)
    assert (is_outlined(app, 240, 200), is_outlined(app, 240, 320)) == (True, False)


def test_an_update_keeps_the_first_version_of_the_database_and_an_outdated_tab_says_so(new_phone, site, tmp_path):
    own_site = shutil.copytree(site, tmp_path / "leafseg")
    page = new_phone().new_page()
    with serving(own_site) as url:
        page.goto(url + "icon.svg")
        page.evaluate(LOAD_DATABASE, [DATABASE, json.loads((FIXTURES / "database-v1.json").read_bytes())])
        page.goto(url)
        expect(page.get_by_test_id("offline-ready")).to_be_visible()
        (own_site / "news.txt").write_text("a new version")
        add_service_worker(own_site)
        page.reload()
        with page.expect_event("load"):
            page.get_by_role("button", name="Update").click()
        button(page, "Notebook").click()
        expect_records(page, "008", "007")
        assert [row["notes"] for row in rows(export(page, "CSV"))] == ["'=SUM(A1) <b>é</b>", ""]

        count = page.evaluate(
            """async (name) => {
              const done = (request) => new Promise((give) => { request.onsuccess = () => give(request.result); });
              const newer = await done(indexedDB.open(name, 999));
              return done(newer.transaction("records").objectStore("records").count());
            }""",
            DATABASE,
        )
        assert count == 2
        offer(page, pictures.photo((pictures.leaf(), pictures.GREEN)))
        expect(page.get_by_text("A newer leafseg has updated the notebook. Reload").first).to_be_visible()


def test_a_damaged_backup(app):
    def with_index(index):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("notebook.json", json.dumps(index))
        return file.getvalue()

    flipped = bytearray(BACKUP)
    flipped[zipfile.ZipFile(io.BytesIO(BACKUP)).getinfo("photos/Wood/007.jpg").header_offset + 500] ^= 0xFF
    button(app, "Notebook").click()
    report = restore(app, bytes(flipped))
    assert "1 record added" in report
    assert "1 record is damaged in this backup: Wood/007.jpg" in report
    assert "backup.zip is no ZIP file, or was cut short" in restore(app, BACKUP[:2000])
    assert "no leafseg backup" in restore(app, with_index({}))
    assert "newer leafseg" in restore(app, with_index({"format": "leafseg-notebook", "version": 99}))
    expect_records(app, "008")
    assert "1 record added, 1 record unchanged" in restore(app, BACKUP)
    expect_records(app, "008", "007")
