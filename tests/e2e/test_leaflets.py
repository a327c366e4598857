from playwright.sync_api import expect

from tests.e2e.driving import choose, is_outlined, offer, open_tab, settled, tap_photo
from tests.leaflets import compound_pictures as drawn

LEAFLETS = drawn.pinnate()


def expect_leaflets(page, count):
    expect(page.get_by_test_id("leaflet-count")).to_have_text(f"{count} leaflets")
    expect(page.locator(".leaflets.contours .label")).to_have_text([str(number + 1) for number in range(count)])
    settled(page)


def test_leaflets_are_numbered_corrected_and_replayed(app):
    choose(app, drawn.on_paper(LEAFLETS))
    open_tab(app, "leaflets")
    expect_leaflets(app, 7)
    expect(app.get_by_label("Arrangement")).to_have_value("pinnate")

    for button, count in (("Remove", 6), ("Add leaflet", 7), ("Remove", 6)):
        app.get_by_role("button", name=button, exact=True).click()
        tap_photo(app, *drawn.middle(LEAFLETS[1]))
        expect_leaflets(app, count)

    app.get_by_role("button", name="Replay fit").click()
    expect(app.locator(".leaflets.circles, .leaflets.polygons")).to_be_attached()
    expect(app.get_by_role("button", name="Replay fit")).to_be_visible()
    expect_leaflets(app, 6)

    app.get_by_label("Arrangement").select_option("simple")
    expect(app.get_by_test_id("leaflet-count")).to_have_text("Simple")
    expect(app.locator(".leaflet")).to_have_count(1)
    for name, count in (("pinnate", 6), ("palmate", 6), ("trifoliate", 3), ("pinnate", 6)):
        app.get_by_label("Arrangement").select_option(name)
        settled(app)
        expect_leaflets(app, count)

    app.get_by_role("button", name="Add leaflet").click()
    tap_photo(app, *drawn.middle(LEAFLETS[3]))  # which is counted already
    settled(app)
    expect_leaflets(app, 6)
    app.get_by_role("button", name="Remove", exact=True).click()
    tap_photo(app, *drawn.middle(LEAFLETS[3]))
    expect_leaflets(app, 5)


def test_a_leaf_among_foliage_is_found_with_no_touch(app):
    offer(app, drawn.among_foliage(drawn.coverage(LEAFLETS)))
    expect(app.get_by_text("Tap the leaf that you mean")).to_be_visible()
    settled(app)
    assert is_outlined(app, *drawn.middle(LEAFLETS[0]))
    open_tab(app, "leaflets")
    expect_leaflets(app, 7)
