import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from PIL import Image

from leafseg_core import nn
from leafseg_core.desktop.cli import leafseg
from leafseg_core.imaging.photo import as_photo
from leafseg_core.models import load_weights
from leafseg_core.outline import segment
from leafseg_core.research.evaluation.species import answers, trials
from leafseg_core.research.training.job import read_record
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.species import batches, calibrating, specimens
from leafseg_core.research.training.species.augment import augment_cutout
from leafseg_core.research.training.species.samples import Sample, list_samples
from leafseg_core.species.calibration import Calibration, Evidence
from leafseg_core.species.foliage import FOLIAGE_FILE
from leafseg_core.species.model import NETWORK_FILE, read_model
from leafseg_core.species.names import Names
from leafseg_core.species.network import embedder
from leafseg_core.species.pack import BUILT_IN_FILE, read_built_in
from leafseg_core.species.pose import FRAME
from tests.species import trees

pytestmark = pytest.mark.desktop


def save(path, rgb):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path)


def specimen(tree, number=0):
    analysis = trees.measured(tree, number)
    return specimens.specimen_of(Sample("", "", ""), "", analysis.photo, analysis.leaves[0].leaf)


def test_the_recipe_refits_all_but_the_networks(tmp_path):
    labels = {"betula_lenta": "toothed", "fraxinus_nigra": "feathery", "salix_nigra": "narrow"}
    for label, tree in labels.items():
        for source, number in (("field/train", 0), ("species/train", 1), ("pink", 2)):
            save(tmp_path / "data" / source / label / "1.png", trees.leaf_photo(tree, number))
    cache = tmp_path / "cache" / "species-1"
    cache.mkdir(parents=True)
    (cache / "foliage-network.pickle").write_bytes(pickle.dumps(dict(load_weights(FOLIAGE_FILE))))
    (cache / "cutout-network.pickle").write_bytes(pickle.dumps(dict(load_weights(NETWORK_FILE))))
    arguments = ["train", "species", tmp_path / "data", "--unlisted", "--out", tmp_path, "--jobs", 1]
    assert CliRunner().invoke(leafseg, list(map(str, arguments))).exit_code == 0
    model, pack = read_model(tmp_path / "models"), read_built_in(tmp_path / "models")
    likeness = pack.exemplars.likeness(model.embed(specimen("feathery", 3).cutout))
    assert pack.profiles[likeness.argmax()].names.label == "fraxinus_nigra"
    assert read_record(tmp_path / "models" / BUILT_IN_FILE)["scores"] == {"top 1 on held-out pink": 1.0}


def test_whole_trees_are_held_out_unless_a_species_needs_them(tmp_path):
    counts = {"clef-scan/olea_europaea/11": 20, "clef-scan/olea_europaea/15": 3, "clef-paper/olea_europaea/15": 1}
    counts |= {
        "clef-scan/ficus_carica/20": 4,
        "pink/olea_europaea/x": 1,
        "pink/taxus_baccata/x": 1,
        "pink/pinus_sp/x": 1,
    }
    for stem, count in counts.items():
        (tmp_path / stem).parent.mkdir(parents=True, exist_ok=True)
        for number in range(count):
            (tmp_path / f"{stem}-{number}.jpg").touch()
    samples = list_samples(tmp_path)
    held_out = {sample.path.rsplit("-", 1)[0] for sample in samples if sample.is_held_out}
    assert held_out == {"clef-scan/olea_europaea/15", "clef-paper/olea_europaea/15", "pink/olea_europaea/x"}
    assert "pinus_sp" not in {sample.label for sample in samples}


def test_a_photo_with_its_sides_swapped_is_mended(tmp_path):
    portrait = Image.fromarray(trees.leaf_photo("toothed")).rotate(90, expand=True)
    save(tmp_path / "1.png", np.array(portrait.resize(portrait.size[::-1])))
    mended, _ = specimens.read_training_photo(tmp_path, Sample("species/train", "1.png", "betula_lenta"))
    width, length = np.ptp(segment(mended).leaves[0].outline, axis=0)
    assert length / width == pytest.approx(450 / 200, rel=0.1)


def test_a_white_silhouette_becomes_a_leaf_on_paper(tmp_path):
    silhouette = trees.measured("toothed").mask
    save(tmp_path / "1.png", silhouette)
    photo, _ = specimens.read_training_photo(tmp_path, Sample("kew", "1.png", ""))
    assert segment(photo).mask.sum() == pytest.approx(silhouette.sum() * (300 / 700) ** 2, rel=0.1)


def test_augmented_leaves_differ_but_stay_in_the_frame():
    leaf, rng = specimen("toothed"), np.random.default_rng(0)
    planes = np.array([augment_cutout(leaf, rng) for _ in range(40)])
    areas = planes[:, 0].sum(axis=(1, 2)) / leaf.cutout.planes[0].sum()
    assert planes.shape[1:] == (2, *FRAME)
    assert 0.85 < np.median(areas) < 1.15
    assert areas.std() > 0.05
    assert not planes[:, 1][planes[:, 0] == 0].any()


def test_fine_tuning_starts_from_what_the_installed_network_computes():
    weights, planes = load_weights(NETWORK_FILE), np.array([specimen(tree).cutout.planes for tree in trees.TREES])
    network = Network(embedder, planes.shape[1:])
    network.load(weights, torch.from_numpy(planes))
    assert network(torch.from_numpy(planes)).detach().numpy() == pytest.approx(
        nn.run(embedder, weights, planes), abs=0.01
    )


def test_a_batch_tells_which_classes_each_source_lacks():
    sampler = batches.Sampler(["a", "b", "a b", "weed"], ["scanner", "phone", "phone", "phone"], ["a", "b", "other"])
    rows, targets, priors = next(sampler.batches(lambda row, _: np.array(row), jobs=2))
    assert targets.tolist() == [[[1, 0, 0], [0, 1, 0], [0.5, 0.5, 0], [0, 0, 1]][row] for row in rows]
    assert priors.tolist() == [[0, batches.ABSENT, batches.ABSENT] if row == 0 else [0, 0, 0] for row in rows]


def case(label, likeness, distance=0.0, tree=""):
    nothing = np.zeros(len(likeness))
    evidence = Evidence(np.array(likeness), nothing + distance, nothing, nothing, np.array([-1.0]))
    names = [Names(str(index)) for index in range(len(likeness))]
    return calibrating.Case(Sample("pink", json.dumps(list(likeness)), label, tree), names, evidence, "plain", False)


def test_calibration_recovers_the_weights_that_drew_the_truth(monkeypatch):
    rng, cases = np.random.default_rng(0), []
    for _ in range(2000):
        drawn = case("", rng.uniform(0, 0.6, 8), rng.uniform(0, 9, 8))
        chances = Calibration(12, 1.5, 0, 4, -2).probabilities(drawn.evidence)
        label = str(rng.choice(9, p=[*chances, 1 - chances.sum()]))
        cases.append(replace(drawn, sample=replace(drawn.sample, label=label)))
    monkeypatch.setattr(calibrating, "STRANGER_SHARE", np.mean([each.truth < 0 for each in cases]))
    fitted = calibrating.calibrate(cases, calibrating.FIRST_GUESS)
    assert [fitted.likeness_weight, fitted.distance_weight, fitted.none_score] == pytest.approx([12, 1.5, 4], rel=0.2)


def test_scores_average_over_trees_and_count_a_photo_without_a_leaf_as_wrong(tmp_path):
    cases = [case("0", [0.9, 0.1], tree="a"), case("0", [0.8, 0.1], tree="a"), case("1", [0.5, 0.48], tree="b")]
    given = [answers.answer(each, calibrating.FIRST_GUESS) for each in cases]
    scored = answers.one_for_each([*(each.sample for each in cases), Sample("pink", "no leaf", "1", "b")], given)
    assert trials.accuracy_table("", {"set": scored}).rows == [["set", 4, 2, 0.5, 0.75, 0.5, 1.0]]
    trials.plot_curves({"set": scored}, tmp_path / "curves.svg")
    assert "<svg" in (tmp_path / "curves.svg").read_text()


def test_a_photo_without_a_leaf_gives_no_observation():
    assert calibrating.observe_photo(Sample("", "", ""), as_photo(np.full((200, 300, 3), 220, np.uint8))) is None
