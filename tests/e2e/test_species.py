import numpy as np
from playwright.sync_api import expect

from leafseg_core import analyze
from leafseg_core.species.names import built_in_species
from tests.e2e.driving import choose, open_tab, settled
from tests.e2e.noting import button, export, rows
from tests.species.trees import leaf_photo


def show_shortlist(page, photo):
    choose(page, photo)
    settled(page)
    open_tab(page, "species")


def test_the_shortlist_is_the_librarys_and_can_be_checked(app):
    show_shortlist(app, leaf_photo("feathery", 2))
    best = analyze(leaf_photo("feathery", 2)).leaves[0].shortlist.candidates[0]
    expect(app.get_by_test_id("coverage")).to_contain_text("Any other plant may be taken for one of them")
    expect(app.get_by_test_id("candidate")).to_have_count(5)
    candidate = app.get_by_test_id("candidate").first
    candidate.locator("summary").click()
    expect(candidate).to_contain_text(best.reasons[0].text)
    expect(candidate.locator("figure path[d^=M]")).to_have_count(2)
    candidate.get_by_role("button", name="pinnate").first.click()
    expect(app.get_by_role("dialog", name="Pinnate")).to_contain_text("like a feather")
    app.keyboard.press("Escape")
    candidate.get_by_role("button", name="Card").click()
    expect(app.get_by_role("dialog")).to_contain_text("Look-alikes")
    expect(app.get_by_role("dialog")).to_contain_text("A language model wrote this card")
    app.keyboard.press("Escape")

    app.get_by_role("button", name="All species").click()
    count = len(built_in_species())
    entries = app.get_by_test_id("species-list").get_by_role("listitem")
    expect(entries).to_have_count(count)
    expect(app.get_by_text(f"{count} species, built in")).to_be_visible()
    for search, name in (("RED map", "Acer rubrum"), ("frene commun", "Fraxinus excelsior")):
        app.get_by_label("Find a species").fill(search)
        expect(entries).to_contain_text([name])


def test_in_france_one_leaf_of_two_is_confirmed_and_two_are_named_together(new_phone, site_url):
    page = new_phone(locale="fr-FR", timezone_id="Europe/Paris").new_page()
    page.goto(site_url)
    two = np.concatenate([leaf_photo("toothed"), leaf_photo("toothed", 1)[::-1]])
    show_shortlist(page, two)
    expect(page.get_by_label("Region")).to_have_value("europe")
    second = analyze(two, region="europe", language="fr").leaves[0].shortlist.candidates[1].names
    expect(page.locator("#tab-species")).not_to_contain_text("✓")
    candidate = page.get_by_test_id("candidate").nth(1)
    candidate.locator("summary").click()
    candidate.get_by_role("button", name="Confirm for this leaf").click()
    expect(page.get_by_test_id("verdict")).to_contain_text(f"{second.common}, confirmed by you", ignore_case=True)

    page.get_by_role("button", name="Add all 2").click()
    expect(page.get_by_test_id("together")).to_contain_text("2 leaves of one tree")
    expect(page.get_by_test_id("together").get_by_role("listitem")).to_have_count(3)

    button(page, "Back").click()
    button(page, "Notebook").click()
    page.get_by_label("Search").fill(built_in_species()[second.label].common_names["de"])
    expect(page.get_by_test_id("record")).to_contain_text([second.common])
    table = rows(export(page, "CSV"))
    assert [(row["confirmed_species"], row["species_region"]) for row in table] == [
        (second.name, "europe"),
        ("", "europe"),
    ]
