"""The recipes' labels are right, and each recipe runs from photos to a model."""

import shutil

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from leafseg_core.imaging import polygons
from leafseg_core.leaflets import reading
from leafseg_core.leaflets.veins import Veins
from leafseg_core.models import INSTALLED, read_arrays
from leafseg_core.research.datasets.botany import Botany
from leafseg_core.research.training.job import Job, read_record
from leafseg_core.research.training.leaflets import recipe as leaflets
from leafseg_core.research.training.leaflets.samples import make_sample
from leafseg_core.research.training.leaflets.silhouettes import Silhouette
from leafseg_core.research.training.leaflets.specimens import Source, read_specimen
from leafseg_core.research.training.lesions import recipe as lesions
from leafseg_core.traits import lesion_network
from tests import pictures
from tests.desktop.test_batch import RGB, save
from tests.traits.spotted import SPOTS, spotted

pytestmark = pytest.mark.desktop


def test_a_species_falls_back_on_its_genus():
    botany = Botany()
    assert botany.facts("acer_rubrum") == {"arrangement": ("simple",), "venation": ("palmate",), "lobed": ("yes",)}
    assert botany.facts("acer_negundo")["arrangement"] == ("pinnate",)
    assert "lobed" not in botany.facts("morus_alba")


def test_a_real_outline_is_labelled_with_its_foot_stalk_and_apex(tmp_path):
    specimen = read_specimen(Source("field/train", save(tmp_path / "a.png"), Botany().facts("prunus")))
    ring, (ahead, behind) = specimen.ring, specimen.stalk
    marks = [ring[0], (ring[ahead] + ring[-behind]) / 2, ring[specimen.apex]]
    assert marks == approx([110 + 312.6j, 220 + 290j, 560 + 220j], abs=7)


def test_the_targets_of_a_bitten_leaf_restore_its_area():
    mask = (pictures.leaf() > 0.5).astype(np.uint8)
    rng, leaf = np.random.default_rng(0), Silhouette(mask, Veins.none(), {"arrangement": ("simple",)})
    samples = [sample for sample in (make_sample(rng, leaf) for _ in range(30)) if sample]
    assert 8 < sum(sample.local[reading.BITE].any() for sample in samples) < 28
    for features, local, _ in samples:
        ring = (features[:2].astype(float) + np.nan_to_num(local[reading.TO_MARGIN])).T
        _, covariance = polygons.area_moments(ring)
        # Area over spread is the same at any size, and a bite lowers it.
        assert polygons.area(ring) / np.sqrt(np.linalg.det(covariance)) == approx(12.15, rel=0.015)


def job(name, tmp_path):
    return Job(name, tmp_path, tmp_path, tmp_path, effort=1e-4, is_unlisted=True)


def shapes(path):
    return {name: values.shape for name, values in read_arrays(path).items()}


def test_the_outline_network_is_rebuilt(tmp_path):
    save(tmp_path / "clef-scan" / "prunus_mahaleb" / "1-1.png")
    for name in "ab":
        save(
            tmp_path / "leaflets" / "photos" / f"{name}.png",
            RGB[::-1] if name == "a" else spotted().swapaxes(0, 1)[:400],
        )
    (tmp_path / "leaflets" / "truth.csv").write_text("file,leaflets,arrangement\na.png,1,simple\nb.png,1,simple\n")
    (tmp_path / "anywhere").mkdir()
    (tmp_path / "anywhere" / "truth.csv").write_text("file,label,plant\n")
    shutil.copy(INSTALLED / reading.MODEL, tmp_path)
    leaflets.build(job("leaflets", tmp_path))
    assert shapes(tmp_path / reading.MODEL) == shapes(INSTALLED / reading.MODEL)
    assert read_record(tmp_path / reading.MODEL)["outlines"] == 2


def test_the_lesion_network_is_rebuilt(tmp_path):
    labels = (pictures.leaf() > 0.5).astype(np.uint8) + (pictures.coverage([pictures.disc(*SPOTS[0][:2])]) > 0.5)
    (tmp_path / "lesions" / "partial" / "photos").mkdir(parents=True)
    (tmp_path / "lesions" / "labels").mkdir()
    for name in ("coffee-0", "coffee-1", "potato-0"):
        save(tmp_path / "lesions" / "photos" / f"{name}.png", spotted(SPOTS[:1]))
        Image.fromarray(labels).save(tmp_path / "lesions" / "labels" / f"{name}.png")
    save(tmp_path / "pink" / "buxus" / "a.png")
    lesions.build(job("lesions", tmp_path))
    assert shapes(tmp_path / lesion_network.MODEL) == shapes(INSTALLED / lesion_network.MODEL)
    assert list(read_record(tmp_path / lesion_network.MODEL)["scores"]["mean error"]) == ["coffee"]
