import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core import analyze
from leafseg_core.desktop.cli import leafseg
from leafseg_core.desktop.photos import read_photo
from leafseg_core.research.evaluation.species import classifiers, report
from leafseg_core.research.training.species import fitting, specimens
from leafseg_core.research.training.species.augment import augment
from leafseg_core.species import read_pack
from leafseg_core.species.calibration import Calibration
from leafseg_core.species.names import Names
from leafseg_core.species.pose import FRAME
from tests.species import trees


def run(*arguments):
    return CliRunner().invoke(leafseg, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False)


def save(folder, labels, numbers=(0, 1)):
    for label, tree in labels.items():
        (folder / label).mkdir(parents=True)
        for number in numbers:
            Image.fromarray(trees.leaf_photo(tree, number)).save(folder / label / f"{number}.jpg", quality=95)
    return folder


def test_teach_then_analyze(tmp_path):
    folder = save(tmp_path / "Lyon", {"Saule": "narrow", "Fre\u0302ne": "feathery"})
    (folder / "names.csv").write_text("label;name\nFrêne;Fraxinus excelsior\n;\n", "utf-8-sig")
    (folder / "Saule" / "broken.jpg").write_text("no photo")
    Image.new("RGB", (300, 200), "white").save(folder / "Saule" / "empty.png")
    taught = run("teach", folder, "--out", tmp_path / "packs" / "lyon.leafpack")
    assert taught.exit_code == 1
    assert "broken.jpg" in taught.stderr
    assert "empty.png: left out" in taught.stderr
    assert "Learnt 2 species from 4 of 6 photos" in taught.stdout
    pack = read_pack((tmp_path / "packs" / "lyon.leafpack").read_bytes())
    assert (pack.title, pack.profiles[0].names) == ("Lyon", Names("Frêne", "Fraxinus excelsior", "Frêne"))

    photos = save(tmp_path / "new", {"a": "narrow"}, [2])
    assert (
        run("analyze", photos, "--out", tmp_path / "run", "--pack", tmp_path / "packs" / "lyon.leafpack").exit_code == 0
    )
    [leaf] = json.loads((tmp_path / "run" / "a" / "2.jpg.json").read_bytes())["leaves"]
    assert ([guess["label"] for guess in leaf["species"]], leaf["confident"]) == (["Saule", "Frêne"], True)


def test_teach_refuses_photos_without_a_label_and_keeps_the_old_pack(tmp_path):
    (tmp_path / "old.leafpack").write_text("old")
    result = run("teach", save(tmp_path, {"oak": "toothed"}) / "oak", "--out", tmp_path / "old.leafpack")
    assert (result.exit_code, (tmp_path / "old.leafpack").read_text()) == (2, "old")
    assert "one folder of photos for each species" in result.stderr


def test_a_photo_with_its_sides_swapped_gets_a_mended_copy(tmp_path):
    (tmp_path / "betula_lenta").mkdir()
    portrait = Image.fromarray(trees.leaf_photo("toothed")).rotate(90, expand=True)
    portrait.resize(portrait.size[::-1]).save(tmp_path / "betula_lenta" / "1.png")
    squashed, mended = specimens.collect(tmp_path, 1, "restored photos")
    assert (squashed.is_squashed, mended.is_squashed) == (True, False)
    width, length = np.ptp(mended.example.upright, axis=0)
    assert length / width == pytest.approx(450 / 200, rel=0.1)


def test_augmented_leaves_differ_but_stay_in_the_frame():
    specimen, rng = specimens.specimen_of("", trees.measured("toothed").photo), np.random.default_rng(0)
    planes = np.array([augment(specimen, rng) for _ in range(40)])
    areas = planes[:, 0].sum(axis=(1, 2)) / specimen.example.cutout.planes[0].sum()
    assert planes.shape[1:] == (2, *FRAME)
    assert 0.85 < np.median(areas) < 1.15
    assert areas.std() > 0.05
    assert not planes[:, 1][planes[:, 0] == 0].any()


def test_calibration_recovers_the_weights_that_drew_the_truth():
    rng = np.random.default_rng(0)
    likeness, distance = rng.uniform(0, 0.6, (3000, 8)), rng.uniform(0, 9, (3000, 8))
    truth = (Calibration(12, 1.5, 0).scores(likeness, distance) + rng.gumbel(size=likeness.shape)).argmax(axis=1)
    fitted = fitting.calibrate(likeness, distance, truth)
    assert [fitted.likeness_weight, fitted.distance_weight] == pytest.approx([12, 1.5], rel=0.15)


def test_cross_validation_keeps_a_species_out_of_its_own_calibration():
    truth = np.arange(40) % 2
    likeness = np.tile([0.6, 0.4], (40, 1))  # always right for species 0, and always wrong for species 1
    evidence = likeness, np.zeros_like(likeness)
    probabilities = classifiers.cross_validated(classifiers.LEAFSNAP, evidence, evidence, truth)
    assert probabilities[0, 0] < 0.6 < 0.99 < probabilities[1, 0]


def test_scores_count_a_photo_without_a_leaf_as_wrong(tmp_path):
    scores = report.Scores(np.array([[0.9, 0.1, 0], [0.5, 0.3, 0.2], [0.85, 0.1, 0.05]]), np.array([0, 2, 1]), photos=4)
    results = {("set", name): scores for name in classifiers.CLASSIFIERS}
    assert "| 4 | 25.0% | 50.0% | 75.0% | 75.0% | 75.0% | 50.0% | 50.0% |" in report.accuracy_table(results)
    assert "c → a (1); b → a (1)" in report.confusion_table(results, "abc")
    assert "50% → 0% (1); 88% → 50% (2)" in report.calibration_table(results)
    report.plot(results, tmp_path / "curves.svg")
    assert "<svg" in (tmp_path / "curves.svg").read_text()


def test_real_leaves_of_other_trees_are_mostly_in_the_shortlist(shared_data):
    paths = sorted((shared_data / "species/other").glob("*/*"))[::5]
    shortlists = (
        [c.names.label for f in analyze(read_photo(path)).leaves[:1] for c in f.shortlist.candidates] for path in paths
    )
    assert np.mean([path.parent.name in labels for path, labels in zip(paths, shortlists, strict=True)]) > 0.7
