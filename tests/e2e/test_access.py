"""axe-core on every screen, in both themes, and the keyboard's reach."""

from tests import pictures
from tests.e2e.driving import choose, settled
from tooling.cache import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""
OUT_OF_REACH = """() => [...document.querySelectorAll("main:not([inert]) :is(button, a, select, summary, .handle)")]
  .filter((control) => control.tabIndex < 0 && control.role !== "tab").map((control) => control.outerHTML)"""


def faults(page):
    found = page.evaluate(OUT_OF_REACH)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found += page.evaluate(VIOLATIONS)
    return found


def test_no_screen_has_a_serious_fault(app):
    app.add_script_tag(path=AXE)
    found = faults(app)
    choose(app, pictures.photo((pictures.leaf(), pictures.GREEN)))
    settled(app)
    tabs = app.get_by_role("tab")
    tabs.first.focus()
    for tab in tabs.all():
        assert tab.get_attribute("aria-selected") == "true"
        found += faults(app)
        app.keyboard.press("ArrowRight")
    app.get_by_role("button", name="Download", exact=True).press("Enter")
    found += faults(app)
    app.keyboard.press("Escape")
    app.get_by_role("button", name="Back").press("Enter")

    for link in app.get_by_role("navigation").get_by_role("button").all():
        link.press("Enter")
        opened = app.locator(".screen, dialog")
        opened.wait_for()
        found += faults(app)
        opened.locator(".bar button").first.press("Enter")
        opened.wait_for(state="detached")
    assert sorted(set(found)) == []
