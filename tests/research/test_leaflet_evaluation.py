import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core import analyze
from leafseg_core.desktop.cli import leafseg
from leafseg_core.desktop.photos import read_photo
from leafseg_core.research.evaluation.leaflets import report
from tests.leaflets import compound_pictures as drawn


def evaluate(*arguments):
    return CliRunner().invoke(leafseg, ["evaluate", "leaflets", *map(str, arguments)])


def table(text):
    return {line[:18].strip(): line[18:].split() for line in text.splitlines()}


def test_a_missing_count_is_not_exact_and_has_no_squared_error():
    rows = table(report([5, 5, 7], [(5, 3, 1), (6, None, 5), (None, None, 4)]))
    assert rows["counted"] == ["3", "67%", "33%", "100%"]
    assert rows["exact"] == ["3", "33%", "0%", "33%"]
    assert rows["MSE"] == ["3", "0.50", "4.00", "8.33"]
    assert rows["MSE, 7 leaflets"] == ["1", "-", "-", "9.00"]


def test_the_threshold_fails_where_leaflets_overlap(tmp_path):
    (tmp_path / "photos").mkdir()
    for name, leaflets in (("a.png", drawn.pinnate()), ("b.png", drawn.pinnate(5, spacing=52, width=60))):
        Image.fromarray(drawn.on_paper(leaflets)).save(tmp_path / "photos" / name)
    (tmp_path / "truth.csv").write_text("file,leaflets\na.png,7\nb.png,11\n")
    rows = table(evaluate(tmp_path).stdout)
    assert rows["MSE, 7 leaflets"] == ["1", "0.00", "0.00", "0.00"]
    assert rows["MSE, 11 leaflets"][1] == "0.00"
    assert float(rows["MSE, 11 leaflets"][3]) > 9


@pytest.mark.parametrize(
    ("truth", "named"),
    [("name,count\na.png,3", "truth.csv"), ("file,leaflets\ngone.png,3", "gone.png"), ("file,leaflets", "no compound")],
)
def test_a_bad_folder_is_explained(tmp_path, truth, named):
    (tmp_path / "truth.csv").write_text(truth)
    result = evaluate(tmp_path)
    assert result.exit_code != 0
    assert named in result.stderr


@pytest.mark.parametrize(("name", "least"), [("leaflets", 80), ("natural", 65)])
def test_real_leaves_are_counted(shared_data, name, least):
    exact = table(evaluate(shared_data / name, "--half", 1).stdout)["exact"]
    assert int(exact[1].rstrip("%")) >= least


def test_real_maples_are_lobed_and_not_compound(shared_data):
    maples = [analyze(read_photo(path)).leaves[0] for path in (shared_data / "swedish/test/leaf02").iterdir()]
    assert sum(maple.structure.arrangement == "simple" for maple in maples) >= 0.85 * len(maples) > 0
