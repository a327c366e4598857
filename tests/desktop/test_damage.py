import json

import numpy as np
from pytest import approx

import leafseg_core
from leafseg_core.traits.palette import Palette
from tests import pictures
from tests.desktop.test_batch import run, save, table
from tests.traits.spotted import BROWN, YELLOW, spotted


def test_lesions_have_a_table_and_swatches_teach_a_whole_batch(tmp_path):
    photos, out = save(tmp_path / "photos" / "a.png", spotted()).parent, tmp_path / "out"
    run("analyze", photos, "--out", out, "--skip", "species", "--jobs", 1)
    assert [(row["leaf"], row["lesion"]) for row in table(out / "lesions.csv")] == [("1", "1"), ("1", "2")]

    healthy, diseased = np.array([[pictures.GREEN, YELLOW]] * 4, np.uint8), np.array([[BROWN]] * 4, np.uint8)
    swatches = ("--healthy", save(tmp_path / "h.png", healthy), "--diseased", save(tmp_path / "d.png", diseased))
    run("analyze", photos, "--out", out, "--skip", "species", "--jobs", 1, *swatches)
    (leaf,) = json.loads((out / "a.png.json").read_text())["leaves"]
    assert (leaf["lesion_count"], leaf["disease_taught"], len(table(out / "lesions.csv"))) == (1, True, 1)
    (found,) = leafseg_core.analyze(spotted(), skip="species", palette=Palette.of(healthy, diseased)).leaves
    assert found.traits.severity.total == approx(leaf["lesion_percent"], abs=1e-3)
