import numpy as np
import pytest

from leafseg_core.imaging.photo import Photo
from leafseg_core.scale.resolution import from_dpi
from tests import pictures

LID = np.full((140, 100, 3), 240, np.uint8)
LAMPLIT = pictures.photo((np.zeros((120, 90)), pictures.GREEN))


@pytest.mark.parametrize(
    ("photo", "stated", "dpi", "codes"),
    [
        (Photo(LID, 2500, 3500, 300), None, (300, 300), []),
        (Photo(LID, 2500, 3500, 300), 300, (300, 300), []),
        (Photo(LID, 2500, 3500, 72), 300, (300, 300), []),
        (Photo(LID, 2400, 3200, 300), None, (300, 300), []),
        (Photo(LID, 2500, 3500, 300), 600, (300, 300), ["scale-conflict"]),
        (Photo(LID, 1646, 1169, 200, 100), None, (200, 100), []),
        (Photo(LID, 1646, 1169, 200, 100), 200, (200, 100), ["scale-conflict"]),
        (Photo(LID, 823, 1169, 1000), None, (1000, 1000), ["scale-doubtful"]),
        (Photo(LID, 823, 1169, 1000), 100, (100, 100), ["scale-conflict"]),
        (Photo(LID, 5000, 7000), 100, (100, 100), ["scale-doubtful"]),
        (Photo(LAMPLIT, 900, 1200, 300), None, (300, 300), ["scale-doubtful"]),
        (Photo(LAMPLIT, 900, 1200), 100, (100, 100), ["scale-doubtful"]),
        (Photo(LID, 2500, 3500, is_from_camera=True), 300, None, ["scale-conflict"]),
        (Photo(LID, 2500, 3500, is_from_camera=True), None, None, ["scale-not-found"]),
    ],
)
def test_the_file_beats_a_stated_dpi_and_no_conflict_is_silent(photo, stated, dpi, codes):
    attempt = from_dpi(photo, stated)
    assert [warning.code for warning in attempt.warnings] == codes
    assert (attempt.scale and tuple(attempt.scale.to_px(np.array([2.54, 2.54])).round(6))) == dpi
