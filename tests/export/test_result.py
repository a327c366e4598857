"""The chain of stages, seen through its JSON."""

import json

import pytest

from leafseg_core import analyze
from leafseg_core.analysis import Edits, advance
from leafseg_core.export.result import ResultWriter, result_json
from leafseg_core.imaging.photo import as_photo
from tests import pictures

COVERAGE = pictures.leaf()
PHOTO = as_photo(pictures.photo((COVERAGE, pictures.GREEN)))
SCALE = {"kind": "dpi", "size": 254}


def test_analyze_gives_the_results_of_every_stage():
    analysis = analyze(PHOTO.rgb, scale="fixed:100")
    result = json.loads(json.dumps(result_json(analysis), allow_nan=False))
    (leaf,) = result["leaves"]
    assert (result["width"], result["height"], result["warnings"]) == (700, 525, [])
    assert leaf["area_cm2"] == pytest.approx(COVERAGE.sum() / 100**2, rel=0.01)
    assert (leaf["holes_cm2"], leaf["arrangement"], leaf["leaflet_count"], len(leaf["species"])) == (0, "simple", 1, 5)
    assert pictures.overlap(analysis.mask, COVERAGE > 0.5) > 0.98


def test_an_edit_redoes_only_what_it_affects_and_ends_as_a_fresh_run_does():
    before = advance(PHOTO, Edits(), "traits")
    assert advance(PHOTO, Edits(), "outline", previous=before).leaves[0].traits is before.leaves[0].traits

    scaled = advance(PHOTO, Edits(scale=SCALE), "outline", previous=before)
    assert scaled.leaves[0].structure is before.leaves[0].structure
    assert scaled.leaves[0].traits is None

    stroke = {"points": [[400, 250]], "radius": 12, "is_leaf": False}
    writer = ResultWriter()
    for edits in (Edits(scale=SCALE), Edits.from_json({"scale": SCALE, "strokes": [stroke]}), Edits()):
        scaled = advance(PHOTO, edits, "traits", previous=scaled)
        assert json.loads(writer.write(scaled).text) == result_json(advance(PHOTO, edits, "traits"))


def test_a_stroke_on_one_leaf_keeps_the_work_on_the_others():
    blades = [pictures.blade((x, 450), (x, 100), width) for x, width in ((200, 200), (500, 150))]
    photo = as_photo(pictures.photo((pictures.coverage(blades), pictures.GREEN)))
    before = advance(photo, Edits(), "species")
    edits = Edits.from_json({"strokes": [{"points": [[500, 440], [500, 480]], "radius": 3, "is_leaf": True}]})
    after = advance(photo, edits, "species", previous=before)
    kept = [new.shortlist is old.shortlist for old, new in zip(before.leaves, after.leaves, strict=True)]
    assert kept == [True, False]
    assert result_json(after) == result_json(advance(photo, edits, "species"))


def test_a_new_scale_does_not_run_the_species_network_again():
    before = advance(PHOTO, Edits(), "species")
    after = advance(PHOTO, Edits(scale=SCALE), "species", previous=before)
    assert after.leaves[0].appearance is before.leaves[0].appearance
    assert result_json(after) == result_json(advance(PHOTO, Edits(scale=SCALE), "species"))
