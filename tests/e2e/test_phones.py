"""What phones do to a page: refuse, fail, hang, close its storage and kill it."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests import pictures
from tests.e2e import stand_ins
from tests.e2e.driving import as_file, choose, offer, open_tab, settled
from tests.e2e.noting import FIXTURES, button, expect_records, restore, round_leaf

BACKUP = (FIXTURES / "backup-v1.zip").read_bytes()

# Counts the small modules that Pyodide compiles beside its main one. Those are its wasm-gc code.
WATCH_WASM = """self.small = 0;
const {compile, Module} = WebAssembly;
const count = (bytes) => { if (bytes.byteLength < 2000 && new Uint8Array(bytes).includes(0xfb)) self.small += 1; };
WebAssembly.compile = (bytes) => (count(bytes), compile(bytes));
WebAssembly.Module = new Proxy(Module, {construct: (_, [bytes]) => (count(bytes), new Module(bytes))});
Object.defineProperty(navigator, "platform", {value: "MacIntel"});
"""


@pytest.fixture
def open_page(new_phone, site_url):
    """Without Python unless it is asked for: most of this needs none."""

    def make(script="", python=False, **options):
        page = new_phone(service_workers="block", **options).new_page()
        page.add_init_script(script)
        if not python:
            page.route("**/python.worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
        page.goto(site_url)
        return page

    return make


@pytest.mark.parametrize(
    ("agent", "touches", "uses_gc"), [(stand_ins.IPHONE, 0, False), ("Macintosh", 5, False), ("Macintosh", 0, True)]
)
def test_python_keeps_off_the_code_that_crashes_iphones_and_ipads(new_phone, site, site_url, agent, touches, uses_gc):
    page = new_phone(service_workers="block", user_agent=agent).new_page()
    page.add_init_script(f"Object.defineProperty(navigator, 'maxTouchPoints', {{value: {touches}}})")
    watched = WATCH_WASM + (site / "python.worker.js").read_text()
    page.route("**/python.worker.js", lambda route: route.fulfill(body=watched, content_type="text/javascript"))
    page.goto(site_url)
    page.wait_for_function("performance.getEntriesByName('python-ready').length")
    assert (next(each for each in page.workers if "python" in each.url).evaluate("self.small") > 0) is uses_gc


def test_an_iphone_is_led_to_install_first_and_to_bring_its_records(open_page):
    page = open_page(user_agent=stand_ins.IPHONE)
    restore(page, BACKUP)
    button(page, "Notebook").click()
    button(page, "Keep them safe").click()
    expect(page.get_by_role("dialog")).to_contain_text("Wait there for Ready offline")
    installed = open_page("navigator.standalone = true", user_agent=stand_ins.IPHONE)
    button(installed, "Notebook").click()
    expect(installed.get_by_text("in Safari do not come along")).to_be_visible()


def test_only_a_share_that_went_through_counts_as_a_backup_and_a_large_one_comes_in_parts(open_page):
    page = open_page(python=True, user_agent=stand_ins.IPHONE)
    heavy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(BACKUP)) as light, zipfile.ZipFile(heavy, "w") as archive:
        for name in light.namelist():  # each record claims a photo of over 100 MB
            archive.writestr(name, light.read(name).replace(b'"photo_bytes":', b'"photo_bytes":100000000,"was":'))
    restore(page, heavy.getvalue())
    button(page, "Notebook").click()
    button(page, "Select").click()
    button(page, "All").click()
    expect(button(page, "Measure again")).to_contain_text("2")
    button(page, "Delete").click()
    status = page.get_by_test_id("notebook-status")
    expect(status).to_contain_text("2 not backed up")

    page.evaluate(stand_ins.SHARE_SHEET, ["hang", "InvalidStateError", "AbortError", "DataError", "ok", "ok"])
    button(page, "Export").click()
    button(page, "Backup").click()
    page.wait_for_function("outcomes.length === 5")
    button(page, "Cancel").click()
    button(page, "Export").click()
    button(page, "Backup").click()
    for left in (4, 3, 2):
        page.wait_for_function(f"outcomes.length === {left}")
        expect(page.get_by_role("dialog", name="Not saved")).to_contain_text("failed or was cancelled")
        expect(status).to_contain_text("2 not backed up")
        button(page, "Share").click()
    expect(status).to_contain_text("1 not backed up")
    page.evaluate("navigator.userActivation.isActive = false")
    button(page, "Save part 2 of 2").click()
    expect(page.get_by_role("dialog", name="Ready")).to_be_visible()
    page.evaluate("navigator.userActivation.isActive = true")
    button(page, "Share").click()
    expect(status).not_to_contain_text("not backed up")
    assert [name[-15:] for name in page.evaluate("shared")] == ["part 1 of 2.zip", "part 2 of 2.zip"]


def test_android_strips_places_withholds_positions_and_refuses_to_share_a_zip(open_page):
    page = open_page(python=True, user_agent=stand_ins.ANDROID)
    page.clock.install()
    page.evaluate(stand_ins.POSITION, ["PERMISSION_DENIED", "POSITION_UNAVAILABLE", "hang", "ok"])
    button(page, "Notebook").click()
    button(page, "Notebook settings").click()
    page.get_by_label("Location").check()
    expect(page.get_by_text("withholds your position")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    button(page, "Close").click()
    offer(page, round_leaf(60))
    expect(page.get_by_text("Android removes it from chosen photos")).to_be_visible()  # it may go before the results
    open_tab(page, "record")
    expect(page.get_by_label("Sample id")).to_have_value("001")
    settled(page)
    button(page, "Use where I am now").click()
    expect(page.get_by_text("No position was found")).to_have_count(1)
    button(page, "Use where I am now").click()
    page.clock.fast_forward(31_000)
    expect(page.get_by_text("No position was found")).to_have_count(2)
    button(page, "Use where I am now").click()
    expect(page.get_by_label("Place")).to_have_value("45.50000, 4.75000")
    for _ in range(2):
        page.get_by_role("button", name="Dismiss").first.click()

    page.evaluate(stand_ins.SHARE_SHEET, ["NotAllowedError"])
    button(page, "Notebook").click()
    button(page, "Export").click()
    with page.expect_download():
        button(page, "Backup").click()


def test_a_read_that_is_cut_short_is_made_again(open_page):
    page = open_page("")
    restore(page, BACKUP)
    page.evaluate("""() => {
      const { getAll } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.getAll = function (...query) {
        const request = getAll.apply(this, query);
        if (this.transaction.mode !== "readonly") return request;
        IDBObjectStore.prototype.getAll = getAll;
        this.transaction.abort();
        window.wasCutShort = true;
        return request;
      };
    }""")
    button(page, "Notebook").click()
    expect_records(page, "008", "007")
    assert page.evaluate("wasCutShort")


def test_storage_that_is_closed_evicted_or_silent(open_page, site_url):
    page = open_page(stand_ins.CLOSING_STORAGE)
    restore(page, BACKUP)
    page.evaluate("closeDatabases()")
    button(page, "Notebook").click()
    expect_records(page, "008", "007")
    page.evaluate("closeDatabases()")
    offer(page, round_leaf(60))
    expect(page.get_by_test_id("record")).to_have_count(3)

    evict = {"origin": site_url.removesuffix("/leafseg/"), "storageTypes": "indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", evict)
    offer(page, round_leaf(70))
    expect(page.get_by_text("is gone, so this photo is in My leaves")).to_be_visible()
    expect(page.get_by_test_id("record")).to_have_count(1)

    page.get_by_role("button", name="Dismiss").click()
    page.clock.install()
    page.evaluate("""() => {
      const open = indexedDB.open, Request = IDBOpenDBRequest.prototype;
      indexedDB.open = () => { indexedDB.open = open; return Object.setPrototypeOf(new EventTarget(), Request); };
      closeDatabases();
    }""")
    button(page, "Back").click()
    button(page, "Back").click()
    button(page, "Notebook").click()
    page.wait_for_function("indexedDB.open === IDBFactory.prototype.open")
    page.clock.fast_forward(21_000)
    expect(page.get_by_role("alert").filter(has_text="storage does not answer")).to_be_visible()
    button(page, "Try again").click()
    expect(page.get_by_test_id("record")).to_have_count(1)


def test_a_page_killed_while_the_camera_was_open_says_so(open_page):
    page, lost = open_page(), "so that photo was not saved"
    with page.expect_file_chooser():
        button(page, "Take a photo").click()
    page.reload()
    expect(page.get_by_text(lost)).to_be_visible()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Take it again").click()
    chooser.value.set_files(as_file(round_leaf(60)))
    expect(page.locator(".picture canvas")).to_be_visible()
    page.reload()
    expect(button(page, "Take a photo")).to_be_visible()
    expect(page.get_by_text(lost)).to_have_count(0)


def test_a_camera_that_hangs_is_busy_or_stops_can_be_tried_again(open_page):
    page = open_page()
    page.evaluate(stand_ins.CAMERA, ["hang", "NotReadableError", "ok", "ok"])
    button(page, "Live view").click()
    expect(button(page, "Phone camera")).to_be_enabled()
    button(page, "Back").click()
    button(page, "Live view").click()
    expect(page.get_by_text("Another app is using the camera")).to_be_visible()
    button(page, "Try again").click()
    expect(button(page, "Take the photo")).to_be_enabled()
    page.evaluate("stream.getVideoTracks()[0].dispatchEvent(new Event('ended'))")
    expect(page.get_by_text("The camera stopped")).to_be_visible()
    button(page, "Try again").click()
    expect(button(page, "Take the photo")).to_be_enabled()


def test_a_flaky_first_visit_recovers_by_itself_and_its_messages_go(new_phone, site_url):
    phone, dropped = new_phone(service_workers="block"), set()

    def drop_once(route):
        is_first = route.request.url not in dropped
        dropped.add(route.request.url)
        route.abort() if is_first else route.continue_()

    for pattern in ("**/python/numpy-*", "**/python/extras-*"):
        phone.route(pattern, drop_once)
    page = phone.new_page()
    page.goto(site_url)
    choose(page, round_leaf(100))
    expect(page.locator("#tab-species .tab-summary")).not_to_have_text("–")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(dropped) == 2


def test_a_narrow_screen_keeps_the_tools_the_leaf_and_every_answer_in_sight(open_page):
    page = open_page(python=True, viewport={"width": 320, "height": 568})
    shade = 1 - 0.6 * pictures.coverage([pictures.disc((480, 470), 230)])
    choose(page, pictures.photo((pictures.coverage([pictures.disc((40, 260), 200)]), pictures.GREEN), light=shade))
    settled(page)
    open_tab(page, "outline")
    expect(page.locator(".sheet .notice").first).to_be_visible()
    expect(button(page, "Not leaf")).to_be_in_viewport(ratio=1)
    button(page, "Not leaf").click()
    picture, hint = (page.locator(part).bounding_box() for part in (".picture", ".hint span"))
    assert hint["y"] >= picture["y"] + picture["height"] - 1
    page.locator("#tab-species .tab-summary").evaluate("(name) => name.append(' of a very long-named kind')")
    for tab in ("outline", "leaflets", "measure"):
        assert page.locator(f"#tab-{tab} .tab-summary").evaluate("(text) => text.scrollWidth <= text.clientWidth")
    expect(page.locator("#tab-record")).to_be_in_viewport(ratio=0.99)


def test_the_device_check_names_what_fails_and_its_report_holds_no_record(new_phone, site_url):
    page = new_phone(permissions=["clipboard-read", "clipboard-write"]).new_page()
    page.goto(site_url)
    restore(page, BACKUP)
    expect(page.get_by_test_id("offline-ready")).to_be_visible()
    page.evaluate(stand_ins.SHARE_SHEET, [])
    page.evaluate(stand_ins.CAMERA, ["NotAllowedError"])
    button(page, "Help").click()
    button(page, "Check this device").click()
    expect(page.locator("[data-state=passed]")).to_have_count(5)
    expect(page.locator("[data-state=failed]")).to_contain_text("Only Live view needs this")
    button(page, "Copy the report").click()
    expect(page.get_by_text("The report is copied")).to_be_visible()
    report = page.evaluate("navigator.clipboard.readText()")
    assert "Python: passed" in report
    assert "Camera: failed. The camera was not allowed" in report
    assert "Wood" not in report
