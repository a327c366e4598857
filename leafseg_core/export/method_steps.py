"""The steps of Soares and Jacobs's method on one photo, as pictures."""

from typing import Literal

import numpy as np

from leafseg_core.export.png import png_of_bands
from leafseg_core.imaging.photo import Photo
from leafseg_core.nn import sigmoid
from leafseg_core.outline.paper.method import at_working_size, stages

StepName = Literal["lighting", "em", "cut", "clean-up"]


def step_picture(photo: Photo, step: StepName) -> bytes:
    """A PNG of the photo in even light, of EM's probability of leaf, of the graph cut, or of the leaf that is kept."""
    found = stages(at_working_size(photo.rgb))
    if step == "lighting":
        return png_of_bands([np.dstack([found.even, np.full(found.mask.shape, 255, np.uint8)])])
    shares = {"em": sigmoid(found.log_odds), "cut": found.cut, "clean-up": found.mask}[step]
    return png_of_bands([(255 * shares).astype(np.uint8)])
