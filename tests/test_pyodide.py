"""The core in the browser's Python, whose integers are 32 bits wide and whose NumPy is another build."""

import importlib
from pathlib import Path

import numpy as np
import pytest

from leafseg_core import segment
from tests import pictures
from tooling.pyodide import run_in_pyodide

TESTS = Path(__file__).parent
CORE_FOLDERS = sorted(
    {path.parent.name for path in TESTS.glob("*/test_*.py")} - {"desktop", "e2e", "research", "tooling"}
)

SEGMENT_EACH = """
import sys
import numpy as np
from leafseg_core import segment
with np.load(sys.argv[1]) as photos:
    np.savez(sys.argv[2], *[segment(rgb).mask for rgb in photos.values()])
"""


@pytest.mark.parametrize("folder", CORE_FOLDERS)
def test_the_core_passes_its_own_tests(folder, tmp_path):
    for name in ("pytest", "_pytest", "iniconfig", "packaging", "pluggy", "py", "pygments"):
        source = Path(importlib.import_module(name).__file__)
        source = source.parent if source.name == "__init__.py" else source
        (tmp_path / source.name).symlink_to(source)
    assert run_in_pyodide(TESTS / "run_in_pyodide.py", [str(TESTS / folder)], [tmp_path]) == 0


def check_masks_agree(photos, folder):
    script, given, found = folder / "segment_each.py", folder / "photos.npz", folder / "masks.npz"
    script.write_text(SEGMENT_EACH)
    np.savez(given, *photos)
    assert run_in_pyodide(script, [str(given), str(found)]) == 0
    with np.load(found) as masks:
        for rgb, mask in zip(photos, masks.values(), strict=True):
            assert pictures.overlap(mask, segment(rgb).mask) > 0.999


def test_masks_agree_with_cpython(tmp_path):
    leaf = pictures.leaf()
    photos = [
        pictures.photo((leaf, pictures.GREEN)),
        pictures.photo((leaf, (170, 60, 30)), light=0.6),
        pictures.photo((pictures.leaf((2000, 1500)), pictures.GREEN)),
    ]
    check_masks_agree(photos, tmp_path)


def test_masks_of_real_photos_agree_with_cpython(tmp_path, shared_data):
    from leafseg_core.desktop.photos import read_photo

    paths = sorted((shared_data / "field/test").rglob("*.jpg"))[::6]
    check_masks_agree([read_photo(path).rgb for path in paths], tmp_path)
