import json
from dataclasses import fields

import numpy as np
import pytest

from leafseg_core import segment
from leafseg_core.analysis import REDOES, Edits
from leafseg_core.bridge import Bridge
from tests import pictures

LEAF = pictures.leaf()


@pytest.fixture
def bridge():
    """With photo 1 open: a copy, at a quarter of the size, of a photo of 2800 by 2100."""
    rgba = np.dstack([pictures.photo((LEAF, pictures.GREEN)), np.full(LEAF.shape, 255, np.uint8)])
    bridge = Bridge()
    bridge.open(1, rgba.tobytes(), 700, 2800, 2100, None)
    return bridge


def test_results_are_in_the_photos_own_pixels(bridge):
    result = json.loads(bridge.advance(1, {}, "outline").text)
    assert (result["width"], result["height"]) == (2800, 2100)
    assert [leaf["area_px"] for leaf in result["leaves"]] == [pytest.approx(16 * LEAF.sum(), rel=0.01)]


def test_stages_add_their_keys(bridge):
    assert "arrangement" not in json.loads(bridge.advance(1, {}, "outline").text)["leaves"][0]
    assert json.loads(bridge.advance(1, {}, "leaflets").text)["leaves"][0]["arrangement"] == "simple"


def test_a_call_gives_bytes_or_json(bridge):
    bridge.advance(1, {}, "outline")
    assert bridge("mask_file", '{"key": 1}', []).startswith(b"\x89PNG")
    assert json.loads(bridge("outline_file", '{"key": 1}', [])).startswith("<svg")


def test_every_edit_names_the_stage_that_it_redoes():
    assert set(REDOES) == {field.name for field in fields(Edits)}


@pytest.mark.desktop
def test_the_pages_types_are_the_cores():
    from tooling import js_types

    assert js_types.PATH.read_text("utf-8") == js_types.declarations(), "Run `python -m tooling.js_types`."


def test_a_closed_photo_is_let_go(bridge):
    bridge.close(1)
    with pytest.raises(KeyError):
        bridge.advance(1, {}, "outline")


@pytest.mark.parametrize(("shade", "warns"), [(0.1, False), (0.4, True)])
def test_the_live_view_warns_of_a_shadow_that_a_finished_photo_may_keep(shade, warns):
    hand = pictures.coverage([pictures.disc((220, 215), 105)], (320, 240))
    rgb = pictures.photo((pictures.leaf((320, 240)), pictures.GREEN), light=1 - shade * hand)
    result = json.loads(
        Bridge()("aim", '{"rgba": {"$bytes": 0}, "columns": 320}', [np.dstack([rgb, rgb[..., 0]]).tobytes()])
    )
    assert ("shadow" in [warning["code"] for warning in result["warnings"]]) is warns
    assert "shadow" not in [warning.code for warning in segment(rgb).warnings]
