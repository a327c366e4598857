import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core import analyze
from leafseg_core.desktop.cli import leafseg
from leafseg_core.species import read_pack
from leafseg_core.species.names import Names, built_in_species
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


@pytest.mark.parametrize(
    "table",
    [
        "label, name, common name\nek, Quercus robur, Stjälkek\nBok,,\n",
        "Our trees\n\nLabel\tScientific name\tCommon_Name\nEk\tQuercus robur\tStjälkek\nBok\t\t\n",
    ],
)
def test_names_are_read_as_people_save_them_and_a_repeated_photo_counts_once(tmp_path, table):
    folder = save(tmp_path / "park", {"Ek": "toothed"}, [0])
    (folder / "Ek" / "copy.jpg").write_bytes((folder / "Ek" / "0.jpg").read_bytes())
    (folder / "names.csv").write_text(table, "utf-8")
    taught = run("teach", folder, "--out", tmp_path / "park.leafpack")
    assert "from 1 of 2 photos" in taught.stdout
    assert "'Bok' matches no folder" in taught.stderr
    [profile] = read_pack((tmp_path / "park.leafpack").read_bytes()).profiles
    assert profile.names == Names("Ek", "Quercus robur", "Stjälkek")


def test_teach_learns_every_page_of_a_scan(tmp_path):
    (tmp_path / "Saule").mkdir()
    first, *rest = (Image.fromarray(trees.leaf_photo("narrow", number)) for number in range(3))
    first.save(tmp_path / "Saule" / "scan.tif", save_all=True, append_images=rest)
    assert "from 3 of 3 photos" in run("teach", tmp_path, "--out", tmp_path / "a.leafpack").stdout


def test_region_and_language_reach_the_results_and_the_table(tmp_path):
    photos = save(tmp_path / "photos", {"a": "toothed"}, [0])
    assert run("analyze", photos, "--out", tmp_path / "run", "--region", "europe", "--language", "fr").exit_code == 0
    [leaf] = json.loads((tmp_path / "run" / "a" / "0.jpg.json").read_bytes())["leaves"]
    french = built_in_species()[leaf["species"][0]["label"]].common_names["fr"]
    assert (leaf["region"], leaf["species"][0]["common_name"]) == ("europe", french)
    assert french in (tmp_path / "run" / "leaves.csv").read_text("utf-8-sig")


def test_name_joins_the_leaves_of_one_tree(tmp_path):
    run("teach", save(tmp_path / "park", {"Saule": "narrow", "Orme": "toothed"}), "--out", tmp_path / "park.leafpack")
    photos = save(tmp_path / "new", {"a": "narrow"}, [2, 3])
    (photos / "broken.jpg").write_text("no photo")
    named = run("name", photos, "--pack", tmp_path / "park.leafpack")
    assert (named.exit_code, named.stdout.splitlines()[0]) == (1, "From 2 leaves: probably Saule")
    assert "broken.jpg" in named.stderr
    assert len(json.loads(run("name", photos / "a", "--json").stdout)["species"]) == 5


def test_real_pines_are_called_pines_and_no_more(shared_data):
    paths = sorted(shared_data.glob("awkward/pinus*"))[::2]
    shortlists = [found.shortlist for path in paths for found in analyze(path).leaves[:1]]
    assert not any(shortlist.confident for shortlist in shortlists)
    assert np.mean([shortlist.candidates[0].names.genus == "Pinus" for shortlist in shortlists]) > 0.7
