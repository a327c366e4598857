"""The live view, on a camera that films a drawn picture."""

import base64

from playwright.sync_api import expect

from tests import pictures
from tests.e2e.driving import as_file, is_outlined, settled

CAMERA = """
const scene = Object.assign(document.createElement("canvas"), { width: 700, height: 525 });
window.film = async (url) => {
  const picture = await createImageBitmap(await (await fetch(url)).blob());
  clearInterval(window.filming);
  window.filming = setInterval(() => scene.getContext("2d").drawImage(picture, 0, 0), 50);
};
navigator.mediaDevices.getUserMedia = async () => (window.stream = scene.captureStream());
"""


def film(page, rgb):
    page.evaluate("film", f"data:image/png;base64,{base64.b64encode(as_file(rgb)['buffer']).decode()}")


def test_aim_heed_the_advice_and_shoot(app):
    app.evaluate(f"() => {{ {CAMERA} }}")
    leaf = (pictures.leaf(), pictures.GREEN)
    hand = pictures.coverage([pictures.disc((480, 470), 230)])
    film(app, pictures.photo(leaf, light=1 - 0.55 * hand))
    app.get_by_role("button", name="Live view").click()
    expect(app.get_by_test_id("live-outline")).to_be_visible()
    expect(app.get_by_text("Move your hand's shadow")).to_be_visible()
    film(app, pictures.photo(leaf))
    expect(app.get_by_text("Looks good")).to_be_visible()

    app.get_by_role("button", name="Take the photo").click()
    settled(app)
    assert (is_outlined(app, 380, 260), is_outlined(app, 380, 450)) == (True, False)
    assert app.evaluate("stream.active") is False
    app.get_by_role("button", name="Next leaf", exact=True).click()
    expect(app.get_by_test_id("live-outline")).to_be_visible()


def test_a_refused_camera_leaves_the_phones_own(app):
    app.evaluate(
        "() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError')) }"
    )
    app.get_by_role("button", name="Live view").click()
    expect(app.get_by_text("The camera was not allowed")).to_be_visible()
    with app.expect_file_chooser() as chooser:
        app.get_by_role("button", name="Phone camera").click()
    assert chooser.value.element.get_attribute("capture") == "environment"
