"""The paper's mask as the evidence of an outline, so that it is corrected and measured like any other."""

import numpy as np

from leafseg_core.imaging.components import find_components
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.resize import resize
from leafseg_core.outline.coarse import in_context
from leafseg_core.outline.evidence import Evidence, Steps
from leafseg_core.outline.frame import Frame
from leafseg_core.outline.paper.method import at_working_size, segment_by_paper
from leafseg_core.outline.pieces import without_specks
from leafseg_core.outline.refine import SURE, UNIT, quantise


def outline_by_paper(photo: Photo, frame: Frame, levels: list[np.ndarray]) -> Evidence:
    found = frame.turned(segment_by_paper(at_working_size(photo.rgb)))
    coarsest, finest = ((resize(found, level.shape) - 0.5) * (2 * SURE / UNIT) for level in (levels[0], levels[-1]))
    mask = finest > 0
    return Evidence(
        frame,
        levels,
        Steps(verdicts=False),
        in_context(levels[0], coarsest),
        quantise(finest),
        mask,
        without_specks(find_components(mask)),
    )
