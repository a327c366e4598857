"""Starting, working with no signal, and updating."""

import gzip
import shutil

import pytest
from playwright.sync_api import expect

from tests import pictures
from tests.e2e.driving import choose, offer, serving, settled
from tooling.browser import python_worker
from tooling.site import add_service_worker

PHOTO = pictures.photo((pictures.leaf(), pictures.GREEN))
CACHED = "async () => (await (await caches.open((await caches.keys()).find((n) => n.startsWith('leafseg')))).keys())"


@pytest.fixture
def own_site(site, tmp_path):
    return shutil.copytree(site, tmp_path / "another-name")


def test_it_starts_again_and_again_with_the_server_stopped(new_phone, site):
    page = new_phone().new_page()
    with serving(site) as url:
        page.goto(url)
        expect(page.get_by_test_id("offline-ready")).to_be_visible()
        assert (
            page.evaluate(f"async () => (await ({CACHED})()).length") == sum(p.is_file() for p in site.rglob("*")) - 1
        )
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    for address in (url, f"{url}?from=home-screen"):
        page.goto(address)
        expect(page.get_by_test_id("offline-ready")).to_be_visible()
        choose(page, PHOTO)
        settled(page)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_ready_offline_is_said_only_when_it_is_true(new_phone, own_site):
    page = new_phone().new_page()
    model = next(own_site.glob("python/extras-*"))
    whole = model.read_bytes()
    with serving(own_site) as url:
        model.write_bytes(whole[:1000])
        page.goto(url)
        expect(page.get_by_text("not everything could be saved")).to_be_visible()
        model.write_bytes(whole)
        page.evaluate("dispatchEvent(new Event('online'))")
        expect(page.get_by_test_id("offline-ready")).to_be_visible()
    page.evaluate(
        "async (url) => Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).delete(url)))",
        f"{url}python/{model.name}",
    )
    page.reload()
    expect(page.get_by_text("not everything could be saved")).to_be_visible()
    expect(page.get_by_test_id("offline-ready")).to_be_hidden()


def test_an_update_waits_for_consent(new_phone, own_site):
    page = new_phone().new_page()
    with serving(own_site) as url:
        page.goto(url)
        expect(page.get_by_test_id("offline-ready")).to_be_visible()
        page.evaluate("caches.open('a-neighbour').then(() => {})")
        index = own_site / "index.html"
        index.write_text(index.read_text().replace("<title>leafseg", "<title>newer"))
        add_service_worker(own_site)
        page.reload()
        update = page.get_by_role("button", name="Update")
        expect(update).to_be_visible()
        assert page.title() == "leafseg"
        update.click()
        expect(page).to_have_title("newer")
        choose(page, PHOTO)
        assert page.evaluate("caches.has('a-neighbour')")


def test_a_failed_start_is_explained_and_the_photo_waits(new_phone, own_site):
    page = new_phone(service_workers="block").new_page()
    # The page's own first retry, after two seconds, never comes: only the button may mend the start.
    page.add_init_script("{ const wait = setTimeout; setTimeout = (run, ms) => (ms === 2000 ? 0 : wait(run, ms)); }")
    wasm = next(own_site.rglob("pyodide.asm.wasm"))
    aside = wasm.rename(own_site / "aside")
    with serving(own_site) as url:
        page.goto(url)
        expect(page.get_by_role("alert")).to_contain_text("404 for pyodide.asm.wasm")
        offer(page, PHOTO)
        expect(page.locator(".picture canvas")).to_be_visible()
        retry = page.get_by_role("tabpanel").get_by_role("button", name="Try again")
        settled(page)
        aside.rename(wasm)
        retry.click()
        expect(page.get_by_test_id("outline")).to_be_visible()


def test_the_first_outline_needs_little_download(new_phone, site, site_url):
    phone, asked = new_phone(), []
    phone.on("request", lambda request: asked.append(request.url.removeprefix(site_url) or "index.html"))
    page = phone.new_page()
    page.goto(site_url)
    choose(page, PHOTO)
    settled(page)
    first = asked[: next(index for index, name in enumerate(asked) if "extras" in name)]
    assert any(name.endswith("pyodide.asm.wasm") for name in first)
    assert sum(len(gzip.compress((site / name).read_bytes(), 4)) for name in first) < 10.5e6


def test_a_crashed_worker_is_replaced(app):
    choose(app, PHOTO)
    settled(app)
    worker = python_worker(app)
    with worker.expect_event("close"):
        worker.evaluate("void setTimeout(() => { throw new Error('out of memory') })")
    app.get_by_role("button", name="Download", exact=True).click()
    with app.expect_download() as arriving:
        app.get_by_role("button", name="Mask (PNG)").click()
    assert arriving.value.path().read_bytes().startswith(b"\x89PNG")


def test_every_shipped_module_imports_in_the_trimmed_runtime(app):
    choose(app, PHOTO)
    settled(app)
    script = """
import importlib, pkgutil, leafseg_core
names = [module.name for module in pkgutil.walk_packages(leafseg_core.__path__, "leafseg_core.")]
[importlib.import_module(name).__name__ for name in [*names, "xlsxwriter", "numpy.fft", "numpy.ma"]]"""
    imported = python_worker(app).evaluate("(script) => pyodide.runPython(script).toJs()", script)
    assert "leafseg_core.export.result" in imported
    assert not any("desktop" in name for name in imported)
