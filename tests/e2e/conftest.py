"""The built site, served under a sub-path as GitHub Pages does, and a phone-sized browser to open it in."""

import pytest
from playwright.sync_api import sync_playwright

from tests.e2e.driving import PATIENCE_MS, PHONE, serving
from tooling.browser import launch_chromium
from tooling.site import build_site

# A test is over before optimising WebAssembly pays, and an emulated GPU draws more slowly than none.
THRIFTY = ("--js-flags=--liftoff-only", "--disable-gpu", "--disable-software-rasterizer")


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages") / "leafseg"
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def site_url(site):
    with serving(site) as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, *THRIFTY)


@pytest.fixture
def new_phone(browser):
    """Makes browser contexts that share no storage. An uncaught error or a request to another host fails the test."""
    phones, faults = [], []

    def check(request):
        if not request.url.startswith(("http://localhost:", "blob:", "data:")):
            faults.append(f"asked for {request.url}")

    def make(**options):
        phone = browser.new_context(**PHONE | options)
        phone.set_default_timeout(PATIENCE_MS)
        phone.on("weberror", lambda fault: faults.append(fault.error.stack or fault.error.message))
        phone.on("request", check)
        phones.append(phone)
        return phone

    yield make
    for phone in phones:
        phone.close()
    assert faults == []


@pytest.fixture
def app(new_phone, site_url):
    page = new_phone().new_page()
    page.goto(site_url)
    return page
