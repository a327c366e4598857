from itertools import combinations

import numpy as np
import pytest

from leafseg_core.scale import sheet_layout as layout

# As on sheets that people have printed: these must read the same in every release.
PRINTED = {(178, 261): "0101100101000001010101111111010110", (184, 243): "0101110000111100110010110010001001"}


@pytest.mark.parametrize(("size", "strip"), PRINTED.items())
def test_printed_strips_keep_their_meaning(size, strip):
    assert layout.decode(np.array([cell == "1" for cell in strip])) == size


@pytest.mark.parametrize("paper", layout.PAPERS)
def test_a_misread_strip_states_no_size(paper):
    strip = layout.encode(*layout.rectangle(paper))
    assert layout.decode(strip) == layout.rectangle(paper)
    assert layout.decode(strip[::-1]) is None
    for cells in combinations(range(layout.CELLS + 1), 2):
        assert layout.decode(strip ^ np.isin(np.arange(layout.CELLS), cells)) is None
    for blank in (False, True):
        assert layout.decode(np.full(layout.CELLS, blank)) is None
