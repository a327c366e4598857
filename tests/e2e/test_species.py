from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from leafseg_core import analyze
from leafseg_core.species import read_pack
from tests.e2e.driving import as_file, choose, open_tab, settled
from tests.species.trees import leaf_photo

ODD_NAME = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def show_shortlist(page, tree):
    choose(page, leaf_photo(tree, 2))
    settled(page)
    open_tab(page, "species")


def test_the_shortlist_is_the_librarys_and_the_species_can_be_browsed(app):
    show_shortlist(app, "feathery")
    best = analyze(leaf_photo("feathery", 2)).leaves[0].shortlist.candidates[0]
    expect(app.get_by_test_id("candidate")).to_have_count(5)
    candidate = app.get_by_test_id("candidate").filter(has_text=best.names.name)
    candidate.locator("summary").click()
    expect(candidate.get_by_text(best.reasons[0].text)).to_be_visible()
    expect(candidate.locator(".leaf-drawing path[d^=M]")).to_have_count(2)
    expect(app.get_by_text("no ground for eating anything")).to_contain_text("north-eastern United States")

    press(app, "All species")
    entries = app.get_by_test_id("species-list").get_by_role("listitem")
    expect(entries).to_have_count(159)
    app.get_by_label("Find a species").fill("RED map")
    expect(entries).to_contain_text(["Acer rubrum"])


def test_trees_are_taught_and_their_pack_works_on_another_phone(app, new_phone, site_url):
    show_shortlist(app, "feathery")
    open_tab(app, "record")
    app.get_by_label("Confirmed species").fill("Frêne")
    open_tab(app, "species")
    press(app, "All species")
    press(app, "Teach your trees")
    first = app.get_by_test_id("tree").first
    photos = [as_file(leaf_photo("narrow", number)) for number in range(2)]
    first.get_by_label("Choose").set_input_files([*photos, as_file(np.full((200, 300, 3), 220, np.uint8), "paper.png")])
    expect(app.get_by_text("paper.png: no leaf was found")).to_be_visible()
    expect(first.get_by_role("status")).to_have_text("Add 3 more")
    press(app, "From notebook")
    expect(app.get_by_role("region", name="Frêne").get_by_role("status")).to_have_text("Add 4 more")

    app.reload()  # nothing that was learnt is lost
    press(app, "Species")
    press(app, "Edit My trees")
    first.get_by_label("Tree", exact=True).fill(ODD_NAME)
    press(app, "Use these trees")
    expect(app.get_by_test_id("species-list").get_by_role("listitem")).to_have_count(161)
    with app.expect_download() as arriving:
        press(app, "Share My trees")
    pack = Path(arriving.value.path()).read_bytes()
    assert [profile.names.label for profile in read_pack(pack).profiles] == [ODD_NAME, "Frêne"]

    other = new_phone().new_page()
    other.goto(site_url)
    show_shortlist(other, "narrow")
    press(other, "All species")
    other.get_by_label("Import a pack").set_input_files(as_file(pack[:-99], "cut.leafpack"))
    expect(other.get_by_text("cut.leafpack: This is not a species pack")).to_be_visible()
    other.get_by_label("Import a pack").set_input_files(as_file(pack, "trees.leafpack"))
    expect(other.get_by_role("checkbox", name="My trees")).to_be_checked()
    other.get_by_role("checkbox", name="north-eastern").click()
    expect(other.get_by_test_id("species-list").get_by_role("listitem")).to_have_count(2)
    other.go_back()
    expect(other.get_by_test_id("candidate")).to_have_count(2)
    expect(other.get_by_test_id("verdict")).to_have_text(f"Probably {ODD_NAME}")

    press(other, "All species")
    press(other, "Delete My trees")
    other.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(other.get_by_test_id("species-list").get_by_role("listitem")).to_have_count(159)
