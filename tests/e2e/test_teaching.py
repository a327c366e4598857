from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from leafseg_core.species import read_pack
from leafseg_core.species.pack_file import read_leaves
from tests.e2e.driving import as_file, open_tab, settled
from tests.e2e.noting import export, rows
from tests.e2e.test_species import show_shortlist
from tests.species.trees import leaf_photo

ODD_NAME = "<img src=x onerror=alert(1)>"
VERSION_1 = (Path(__file__).parents[1] / "fixtures" / "pack-v1.leafpack").read_bytes()


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def photos(tree, numbers):
    return [as_file(leaf_photo(tree, number), f"{tree}-{number}.png") for number in numbers]


def shared(page, title):
    with page.expect_download() as arriving:
        press(page, f"Share {title}")
    return Path(arriving.value.path()).read_bytes()


def labels(pack):
    return [profile.names.label for profile in read_pack(pack).profiles]


def take_in(page, pack):
    page.get_by_label("Import a pack").set_input_files(as_file(pack, "trees.leafpack"))


def species(page):
    return page.get_by_test_id("species-list").get_by_role("listitem")


def test_a_pack_is_taught_shared_corrected_and_edited_on_another_phone(app, new_phone, site_url):
    show_shortlist(app, leaf_photo("feathery", 2))
    open_tab(app, "record")
    app.get_by_label("Confirmed species").fill("Frêne")
    open_tab(app, "species")
    press(app, "All species")
    app.get_by_role("button", name="Teach your trees").evaluate("(button) => { button.click(); button.click() }")
    first = app.get_by_test_id("tree").first
    paper = as_file(np.full((200, 300, 3), 220, np.uint8), "paper.png")
    first.get_by_label("Choose").set_input_files([*photos("narrow", (0, 1, 1, 3)), paper])
    expect(first).to_contain_text("paper.png: no leaf was found")
    expect(first.get_by_role("status")).to_have_text("Add 2 more")  # the repeat counts once
    first.get_by_role("button", name="Leaf 3").click()
    expect(app.get_by_role("img", name="The outline that was learnt")).to_be_visible()
    app.get_by_role("dialog").get_by_role("button", name="Remove").click()
    press(app, "From notebook")
    expect(app.get_by_role("region", name="Frêne").get_by_role("status")).to_have_text("Add 4 more")
    first.get_by_label("Tree", exact=True).fill("Ek")
    first.get_by_label("Scientific name").fill("Quercus robur")
    press(app, "Use these trees")
    expect(species(app)).to_contain_text(["Frêne", "Ek"])  # and no built-in tree competes
    expect(app.get_by_role("checkbox")).to_have_count(2)  # the double tap made one pack
    pack = shared(app, "My trees")

    press(app, "Edit My trees")
    app.get_by_role("region", name="Frêne").get_by_label("Tree", exact=True).fill(ODD_NAME)
    press(app, "From notebook")
    expect(app.get_by_text("The notebook has no new leaf")).to_be_visible()
    press(app, "Back")
    corrected = shared(app, "My trees")
    assert (labels(pack), labels(corrected)) == (["Ek", "Frêne"], ["Ek", ODD_NAME])

    other = new_phone().new_page()
    other.goto(site_url)
    press(other, "Species")
    take_in(other, pack[:-99])
    expect(other.get_by_text("trees.leafpack: This is not a species pack")).to_be_visible()
    take_in(other, pack)
    expect(species(other)).to_contain_text(["Frêne", "Ek"])
    take_in(other, corrected)
    expect(species(other)).to_contain_text([ODD_NAME, "Ek"])
    expect(other.get_by_role("checkbox")).to_have_count(2)
    press(other, "Edit My trees")
    other.get_by_role("region", name="Ek").get_by_label("Choose").set_input_files(photos("narrow", [4]))
    expect(other.get_by_role("region", name="Ek").get_by_role("status")).to_have_text("Add 2 more")
    press(other, "Back")
    other.get_by_role("checkbox", name="Europe").click()
    expect(other.get_by_role("checkbox", name="My trees")).to_be_enabled()
    header, leaves = read_leaves(shared(other, "My trees"))
    assert (header.with_built_in, len(leaves)) == (True, 4)


def test_a_removed_leaf_stays_out_when_the_notebook_is_read_again(app):
    show_shortlist(app, leaf_photo("narrow"))
    app.get_by_test_id("candidate").first.locator("summary").click()
    app.get_by_role("button", name="Confirm for this leaf").click()
    expect(app.get_by_test_id("verdict")).to_contain_text("confirmed by you")
    press(app, "All species")
    press(app, "Teach your trees")
    expect(app.get_by_test_id("tree")).to_be_visible()
    press(app, "From notebook")
    press(app, "Leaf 1")
    app.get_by_role("dialog").get_by_role("button", name="Remove").click()
    press(app, "From notebook")
    expect(app.get_by_text("The notebook has no new leaf")).to_be_visible()
    expect(app.get_by_test_id("tree").get_by_role("status")).to_have_text("Add 5 leaves")


def test_a_tab_that_is_killed_while_teaching_forgets_no_photo(app, site_url):
    press(app, "Species")
    press(app, "Teach your trees")
    app.get_by_label("Tree", exact=True).press_sequentially("Ek")
    app.get_by_label("Choose").set_input_files(photos("narrow", range(6)))
    expect(app.get_by_role("button", name="Leaf 1")).to_be_visible()
    phone = app.context
    app.close()
    page = phone.new_page()
    page.goto(site_url)
    press(page, "Species")
    press(page, "Edit My trees")
    expect(page.get_by_role("region", name="Ek").get_by_role("status")).to_have_text("6 leaves")


def test_a_record_keeps_its_names_when_its_pack_is_deleted(app):
    press(app, "Species")
    take_in(app, VERSION_1)
    expect(species(app)).to_have_count(3)
    press(app, "Back")
    show_shortlist(app, leaf_photo("narrow", 2))
    expect(app.get_by_test_id("verdict")).to_have_text("Probably narrow")
    press(app, "Back")
    press(app, "Species")
    press(app, "Delete Drawn trees")
    app.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(app.get_by_role("checkbox")).to_have_count(1)
    press(app, "Back")

    press(app, "Notebook")
    app.get_by_test_id("record").click()
    settled(app)
    open_tab(app, "species")
    expect(app.get_by_test_id("verdict")).to_have_text("Probably narrow")
    app.get_by_test_id("saved-names").get_by_role("button", name="Update").click()
    expect(app.get_by_test_id("candidate")).to_have_count(5)
    press(app, "Undo")
    expect(app.get_by_test_id("verdict")).to_have_text("Probably narrow")
    settled(app)
    press(app, "Back")
    assert [row["likeliest_species"] for row in rows(export(app, "CSV"))] == ["narrow"]


def test_packs_that_the_first_release_stored_are_still_in_use(new_phone, site_url):
    page = new_phone().new_page()
    page.goto(f"{site_url}licences.txt")
    page.evaluate(
        """(bytes) => new Promise((resolve) => {
          const opening = indexedDB.open(`leafseg:${new URL(".", location.href).pathname}species`, 1);
          opening.onupgradeneeded = () => {
            const packs = opening.result.createObjectStore("packs", { keyPath: "id" });
            packs.add({ id: "built-in", title: "Trees", species: 159, in_use: false });
            const trees = [{ id: "t", label: "Ek", scientific: "", leaves: [{ id: "l", drawing: "M0 0", doubt: "" }] }];
            packs.add({ id: "p", title: "Drawn trees", species: 3, in_use: true, trees, outdated: false });
            const files = opening.result.createObjectStore("files");
            for (const key of ["p", "l"]) files.add(new Uint8Array(bytes).buffer, key);
          };
          opening.onsuccess = () => resolve(opening.result.close());
        })""",
        list(VERSION_1),
    )
    page.goto(site_url)
    show_shortlist(page, leaf_photo("narrow", 2))
    expect(page.get_by_test_id("verdict")).to_have_text("Probably narrow")
    press(page, "All species")
    press(page, "Edit Drawn trees")
    page.get_by_label("Tree", exact=True).fill("Bok")
    press(page, "Back")
    assert labels(shared(page, "Drawn trees")) == ["Bok"]
