import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from leafseg_core.desktop.sheet import draw_sheet
from leafseg_core.imaging import polygons
from leafseg_core.research.evaluation.sheet_scenes import View, render
from tests import pictures
from tests.e2e.driving import choose, drag_on_photo, open_tab, settled, tap_photo
from tests.traits.spotted import SPOTS, SPOTS_PERCENT, spotted

DOTS = [(120, 32), (580, 32), (580, 492), (120, 492)]  # 20 px to the centimetre on a 23 cm square


def eaten_leaf(dots=DOTS):
    """12 cm of blade on 3 cm of stalk, with a hole of 1.54 cm² and a bite in the margin."""
    tissue = pictures.coverage([pictures.blade((260, 260), (500, 260), 140), pictures.line((200, 260), (270, 260), 5)])
    lost = pictures.coverage([pictures.disc((400, 270), 14), pictures.disc((360, 190), 22)])
    marks = pictures.coverage([pictures.disc(dot, 7) for dot in dots])
    return pictures.photo((tissue * (1 - lost), pictures.GREEN), (marks, (25, 25, 25)))


def show(app, rgb, name):
    choose(app, rgb, name)
    expect(app.get_by_role("heading", name=name)).to_be_visible()
    settled(app)
    open_tab(app, "measure")


def figure(app, term):
    settled(app)
    text = app.locator(".facts div", has=app.get_by_text(term, exact=True)).locator("dd").inner_text()
    return float(re.sub(r"[^\d.]", "", text))


def set_scale(app, kind, size):
    app.get_by_role("button", name=re.compile("Set a scale|Change")).click()
    app.get_by_label("Scale from").select_option(kind)
    app.get_by_role("spinbutton").fill(str(size))
    app.get_by_role("button", name="Use for this").click()
    settled(app)


def test_scales_are_chosen_remembered_and_placed_by_hand(app):
    scale = app.get_by_test_id("scale")
    show(app, eaten_leaf(), "first.png")
    expect(scale).to_have_text("No scale: sizes are in pixels")
    assert figure(app, "Width") == approx(140, rel=0.04)

    set_scale(app, "dots", 23)
    expect(scale).to_have_text("Scale: four dots, 23 cm apart")
    area = figure(app, "Projected area")
    drag_on_photo(app, [DOTS[2], (400, 420), (300, 400)])
    expect(app.get_by_text("not four like dots")).to_be_visible()
    expect(scale).to_contain_text("No scale")
    drag_on_photo(app, [(300, 400), (500, 480), DOTS[2]])
    expect(scale).to_contain_text("four dots")
    assert figure(app, "Projected area") == approx(area, rel=0.015)

    app.reload()
    show(app, eaten_leaf(DOTS[:2]), "second.png")
    app.get_by_role("button", name="Tap the marks yourself").click()
    for dot in DOTS:
        tap_photo(app, *dot)
    expect(scale).to_have_text("Scale: four dots, 23 cm apart")
    assert figure(app, "Projected area") == approx(area, rel=0.015)

    set_scale(app, "ruler", 46)
    for dot in DOTS[:2]:
        tap_photo(app, *dot)
    expect(scale).to_have_text("Scale: 46 cm on a ruler")
    assert figure(app, "Projected area") == approx(4 * area, rel=0.015)

    scene = render(View(side=1200, tilt=20, turn=10))
    show(app, scene.rgb, "third.png")
    expect(scale).to_have_text("Scale: leafseg sheet, A4")
    assert figure(app, "Projected area") == approx(scene.area_cm2, rel=0.015)


def test_a_reference_object_is_tapped_and_an_unchecked_print_is_asked_about_once(app):
    scale = app.get_by_test_id("scale")
    card = pictures.coverage([pictures.line((40, 400), (160, 400), 80)])
    blade = pictures.coverage([pictures.blade((260, 260), (600, 260), 140)])
    show(app, pictures.photo((blade, pictures.GREEN), (card, pictures.GREEN)), "card.png")
    set_scale(app, "area", 24)
    app.get_by_role("button", name="Tap the object yourself").click()
    tap_photo(app, 100, 400)
    expect(scale).to_have_text("Scale: an object of 24 cm²")
    assert figure(app, "Projected area") == approx(blade.sum() / 400, rel=0.03)

    set_scale(app, "sheet", "")
    question = app.get_by_label("How long is the sheet's check ruler")
    for name, radius in (("first.png", 100), ("second.png", 110)):
        sheet = np.array(draw_sheet("a4", 100).convert("RGB"))
        sheet[polygons.fill([pictures.blade((400, 300), (400, 800), 2 * radius)], sheet.shape[:2])] = pictures.GREEN
        show(app, sheet, name)
        if name == "first.png":
            question.fill("9.4")
            question.press("Enter")
        expect(scale).to_have_text("Scale: leafseg sheet, A4, printed at 94%")
        expect(question).to_be_hidden()


def test_the_sheet_downloads_and_measurements_are_corrected_by_touch(app):
    app.get_by_role("button", name="Print sheet").click()
    with app.expect_download() as arriving:
        app.get_by_role("button", name="Letter PDF").click()
    assert arriving.value.path().read_bytes().startswith(b"%PDF")
    app.get_by_role("button", name="Close").click()

    show(app, eaten_leaf(), "leaf.png")
    set_scale(app, "dots", 23)
    expect(app.get_by_test_id("description")).to_contain_text("apex acute")
    eaten = figure(app, "Eaten")

    app.get_by_role("button", name="Stalk ends").click()
    tap_photo(app, 230, 262)
    assert figure(app, "Stalk") == approx(1.5, abs=0.15)
    app.get_by_role("button", name="Stalk ends").click()
    drag_on_photo(app, [(500, 260), (480, 250), (462, 238)])
    assert figure(app, "Blade length") < 13.45
    for _ in range(2):
        app.get_by_role("button", name="Undo").click()

    app.get_by_role("button", name="Eaten", exact=True).click()
    bite = approx(np.pi * 1.1**2 / 2, rel=0.25)
    assert (figure(app, "Holes (1)"), figure(app, "Lost margin")) == (approx(np.pi * 0.7**2, rel=0.08), bite)
    assert figure(app, "Eaten in all") == eaten > 1.5 * figure(app, "Holes alone")
    app.get_by_role("button", name="Eaten or not").click()
    for point in ((400, 270), (360, 200)):
        tap_photo(app, *point)
        settled(app)
    assert figure(app, "Eaten in all") == 0
    for point in ((420, 270), (360, 200)):  # beside it is near enough
        tap_photo(app, *point)
        settled(app)
    assert figure(app, "Eaten in all") == eaten

    app.get_by_role("button", name="Draw the margin").click()
    drag_on_photo(app, [(332, 203), (360, 202), (388, 204)])
    assert figure(app, "Lost margin") == approx(0.7, abs=0.2)
    app.get_by_role("button", name="Eaten or not").click()
    tap_photo(app, 360, 207)
    assert figure(app, "Lost margin") == bite


def test_a_caution_stands_beside_its_figure_alone(app):
    show(app, spotted((), (130, 85, 40)), "brown.png")
    caution = app.get_by_text("The leaf is not green")
    expect(caution).to_be_visible()
    app.get_by_role("button", name="Eaten", exact=True).click()
    expect(caution).to_be_hidden()
    app.get_by_role("button", name="Disease", exact=True).click()
    expect(caution).to_be_visible()


def test_disease_is_found_and_taught_once_for_later_photos(app):
    show(app, spotted(), "first.png")
    app.get_by_role("button", name="Disease", exact=True).click()
    found = figure(app, "Diseased")
    assert found == approx(SPOTS_PERCENT, rel=0.25)
    expect(app.get_by_text("Each lesion (2)")).to_be_visible()

    app.get_by_role("button", name="Teach healthy").click()
    tap_photo(app, *SPOTS[0][0])
    expect(app.get_by_role("button", name="Forget them")).to_be_visible()
    assert figure(app, "Diseased") < 0.6 * found

    app.reload()
    show(app, spotted()[:, ::-1].copy(), "second.png")
    assert figure(app, "Diseased, as taught") < 0.6 * found
    app.get_by_role("button", name="Disease", exact=True).click()
    app.get_by_role("button", name="Forget them").click()
    assert figure(app, "Diseased") == approx(found, abs=0.5)


def test_leaves_are_measured_where_the_browser_forbids_storage(new_phone, site_url):
    page = new_phone().new_page()
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage", "indexedDB"])
        Object.defineProperty(window, name, {get() { throw new DOMException("Denied", "SecurityError"); }});""")
    page.goto(site_url)
    show(page, eaten_leaf(), "first.png")
    expect(page.get_by_text("This photo is not saved. This browser forbids storage here.")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    set_scale(page, "dots", 23)
    show(page, eaten_leaf(), "second.png")
    assert figure(page, "Width") == approx(7, rel=0.04)
