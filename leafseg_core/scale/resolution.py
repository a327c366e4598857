"""A scale from a scan's dpi, as its file or its user states it, checked against what the picture shows."""

import math

import numpy as np

from leafseg_core.imaging.photo import Photo
from leafseg_core.scale.attempt import Attempt, conflict, doubtful, not_found
from leafseg_core.scale.plane import Scale

CM_PER_INCH = 2.54
NOMINAL_DPI = 96  # this and less are what cameras and screens write when they know nothing
AGREEMENT = 0.01
SMALLEST_SCAN_CM2, LONGEST_SCAN_CM = 10, 65  # a tight crop round a small leaf, and A2
CAMERA_ASPECTS = (4 / 3, 3 / 2, 16 / 9)
EVEN_LIGHT = 0.03  # the share by which a scanner's lid may darken towards the frame

_ELSE = "Use a scale that is in the photo, or pixels per centimetre under a fixed camera."


def from_dpi(photo: Photo, stated: float | None) -> Attempt:
    """The file's tag beats a stated figure, unless the picture casts doubt on the tag."""
    if photo.is_from_camera:
        message = f"a camera took this photo, so a scanner's dpi says nothing of its size. {_ELSE}"
        return Attempt(warnings=conflict(f"No scale: {message}") if stated else not_found(message))
    tag = _tag(photo)
    if tag and not stated:
        return _checked(photo, tag, ", from the file")
    if not stated:
        lack = (
            f"the file's {photo.dpi:.0f} dpi is a nominal figure" if photo.dpi else "the file has no scanner's dpi tag"
        )
        return Attempt(warnings=not_found(f"{lack}. Give the dpi that it was scanned at."))
    as_stated = _checked(photo, (stated, stated))
    if not tag or all(math.isclose(side, stated, rel_tol=AGREEMENT) for side in tag):
        return as_stated
    both = f"The file says {_in_words(tag)}, not {stated:g} dpi."
    if scanner_dpi(photo):
        message = f"{both} The file's was used. If it is wrong, give {stated / CM_PER_INCH:.5g} pixels per centimetre."
        return Attempt(_checked(photo, tag, ", from the file").scale, conflict(message))
    return Attempt(
        as_stated.scale, conflict(f"{both} Yours was used, since the file's is unlikely.") + as_stated.warnings
    )


def scanner_dpi(photo: Photo) -> tuple[float, float] | None:
    """The file's tag, across and down, where nothing casts doubt on it."""
    tag = _tag(photo)
    return tag if tag and not _checked(photo, tag).warnings else None


def _tag(photo: Photo) -> tuple[float, float] | None:
    tag = photo.dpi and (photo.dpi, photo.dpi_down or photo.dpi)
    return tag if tag and round(max(tag)) > NOMINAL_DPI else None


def _in_words(dpi: tuple[float, float]) -> str:
    return " by ".join(dict.fromkeys(f"{side:.5g}" for side in dpi)) + " dpi"


def _checked(photo: Photo, dpi: tuple[float, float], source: str = "") -> Attempt:
    across, down = (CM_PER_INCH / side for side in dpi)
    scale = Scale("dpi", _in_words(dpi) + source, np.diag([across, down, 1]))
    width, height = photo.width * across, photo.height * down
    size = f"At {_in_words(dpi)} this picture is {width:.3g} by {height:.3g} cm"
    if width * height < SMALLEST_SCAN_CM2 or max(width, height) > LONGEST_SCAN_CM:
        return Attempt(scale, doubtful(f"{size}, which is odd for a scan. Check the dpi."))
    if _looks_photographed(photo):
        return Attempt(scale, doubtful(f"{size}, but it looks like a camera's photo, whose dpi means nothing. {_ELSE}"))
    return Attempt(scale)


def _looks_photographed(photo: Photo) -> bool:
    """It has a camera's proportions and uneven light. Either alone is common in scans."""
    aspect = max(photo.width, photo.height) / min(photo.width, photo.height)
    if not any(math.isclose(aspect, usual, rel_tol=0.003) for usual in CAMERA_ASPECTS):
        return False
    rows, columns = (np.linspace(0, side - 1, 96).astype(np.intp) for side in photo.rgb.shape[:2])
    blocks = photo.rgb[rows[:, None], columns].max(axis=2).reshape(6, 16, 6, 16).swapaxes(1, 2).reshape(6, 6, -1)
    paper = np.sort(blocks)[..., -25]  # the brightest tenth of a block
    round_frame = np.sort(np.concatenate([paper[0], paper[-1], paper[1:-1, 0], paper[1:-1, -1]]))
    return bool(round_frame[5] < (1 - EVEN_LIGHT) * round_frame[-3])
