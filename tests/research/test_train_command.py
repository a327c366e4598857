import shutil

import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core.desktop.cli import leafseg
from leafseg_core.models import INSTALLED, read_arrays
from leafseg_core.outline.paper import Parameters, segment_by_paper
from leafseg_core.outline.paper.method import MODEL
from leafseg_core.research.datasets import manifest
from leafseg_core.research.training.job import read_record
from tests.pictures import GREEN, leaf, overlap, photo

pytestmark = pytest.mark.desktop
LEAF = leaf((700, 420))


@pytest.fixture
def data(tmp_path):
    for folder in ("photos", "masks"):
        (tmp_path / "outlines" / folder).mkdir(parents=True)
    for name, share in (("a", LEAF), ("b", LEAF[::-1])):
        Image.fromarray(photo((share, GREEN))).save(tmp_path / "outlines" / "photos" / f"{name}.jpg")
        Image.fromarray(share > 0.5).save(tmp_path / "outlines" / "masks" / f"{name}.png")
    return tmp_path


def train(data, *options):
    return CliRunner().invoke(leafseg, ["train", "paper", str(data), "--out", str(data / "out"), *options])


def test_a_recipe_writes_a_model_with_its_record_and_leaves_the_installed_one(data):
    installed = (INSTALLED / MODEL).read_bytes()
    assert train(data, "--unlisted").exit_code == 0
    path = data / "out" / "models" / MODEL
    parameters = Parameters.from_arrays(read_arrays(path))
    assert overlap(segment_by_paper(photo((LEAF, GREEN)), parameters), LEAF > 0.5) > 0.98
    record = read_record(path)
    assert (record["data"], record["scores"]["pixel accuracy"] > 0.99) == ("unlisted", True)
    assert (INSTALLED / MODEL).read_bytes() == installed

    shutil.rmtree(data / "outlines")
    assert "already built" in train(data).output


def test_photos_that_the_manifest_does_not_list_are_refused(data):
    result = train(data)
    assert result.exit_code == 1
    assert "is missing, and no repository holds it" in result.output


def test_a_blob_is_named_as_git_names_it():
    assert manifest.blob_id(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


def test_every_listed_set_has_its_credit_and_terms():
    described = manifest.describe("field/train")
    assert (described["files"], described["credit"][:8]) == (362, "Leafsnap")
