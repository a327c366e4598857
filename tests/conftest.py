from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The real photo sets. They are not ours to distribute, so checks on them run only where they are present."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real photos in ../shared/data")
    return folder
