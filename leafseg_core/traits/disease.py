"""A blade's lesions: where they are, how large, and how much of each is dead or only yellowed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.components import find_components
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.morphology import dilate
from leafseg_core.imaging.polygons import as_complex
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.traits.lesion_network import lesion_odds
from leafseg_core.traits.palette import Palette
from leafseg_core.traits.sizes import Amount, Plane

FEWEST_PIXELS = 2
# Diseased tissue is yellowed if it is no browner, paler or darker than this, and otherwise dead.
YELLOW_FROM_HUE = 80  # degrees in L*a*b*: orange is 60, yellow 100 and green 130
YELLOW_FROM_CHROMA = 0.8  # of the healthy tissue's
YELLOW_FROM_LIGHTNESS = 0.95  # of the healthy tissue's


@dataclass(frozen=True, eq=False)
class Lesion:
    number: int  # from the largest
    centre: np.ndarray  # in the photo
    area: Amount
    dead_share: float
    leaflet: int | None  # the number of the leaflet that holds most of it


@dataclass(frozen=True)
class Severity:
    """Shares of the tissue present, in per cent."""

    count: int
    dead: float
    yellowed: float

    @property
    def total(self) -> float:
        return self.dead + self.yellowed


@dataclass(frozen=True, eq=False)
class Disease:
    lesions: tuple[Lesion, ...]
    severity: Severity
    of_leaflets: tuple[Severity, ...]
    rings: tuple[np.ndarray, ...]  # round the lesions and their healthy islands, in the photo
    dead_rings: tuple[np.ndarray, ...]
    mask: np.ndarray  # of the lesions, in the tissue's window


def find_disease(
    tissue: Tissue, blade: np.ndarray, leaflets: Sequence[np.ndarray], palette: Palette, plane: Plane
) -> Disease:
    """`blade` and `leaflets` are masks of the tissue's window."""
    is_lesion = (lesion_odds(tissue.picture, tissue.mask) > 0) & blade
    if palette:
        # Pixels at the edge are partly background, so they follow their neighbours.
        inner = blade & tissue.inner
        taught = np.zeros_like(inner)
        taught[inner] = palette.corrected(tissue.picture[inner], is_lesion[inner])
        is_lesion = np.where(inner, taught, dilate(taught) & blade)
    pieces = find_components(is_lesion)
    pieces = pieces.only(pieces.areas() >= FEWEST_PIXELS)
    numbers, count = pieces.labels(), pieces.count
    is_lesion = numbers > 0
    is_dead = _dead(tissue.picture, is_lesion, blade & ~is_lesion)

    def severity(region: np.ndarray) -> Severity:
        if not count:
            return Severity(0, 0.0, 0.0)
        pixels = int(np.count_nonzero(region)) or 1
        dead, diseased = (100 * int(np.count_nonzero(each & region)) / pixels for each in (is_dead, is_lesion))
        return Severity(len(np.unique(numbers[region & is_lesion])), dead, diseased - dead)

    rings, dead_rings = (tuple(_outlines(tissue, each)) if count else () for each in (is_lesion, is_dead))
    lesions = _lesions(tissue, numbers, is_dead, leaflets, plane) if count else ()
    return Disease(lesions, severity(tissue.mask), tuple(map(severity, leaflets)), rings, dead_rings, is_lesion)


def _dead(picture: np.ndarray, is_lesion: np.ndarray, is_healthy: np.ndarray) -> np.ndarray:
    is_dead = is_lesion.copy()
    if is_lesion.any():
        usual = lab(picture[is_healthy if is_healthy.any() else is_lesion].mean(axis=0))
        lightness, a, b = lab(picture[is_lesion]).T
        is_dead[is_lesion] = ~(
            (np.degrees(np.arctan2(b, a)) > YELLOW_FROM_HUE)
            & (np.hypot(a, b) > YELLOW_FROM_CHROMA * np.hypot(*usual[1:]))
            & (lightness > YELLOW_FROM_LIGHTNESS * usual[0])
        )
    return is_dead


def _lesions(
    tissue: Tissue, numbers: np.ndarray, is_dead: np.ndarray, leaflets: Sequence[np.ndarray], plane: Plane
) -> tuple[Lesion, ...]:
    rows, columns = np.nonzero(numbers)
    owner = numbers[rows, columns] - 1
    pixels = np.bincount(owner)
    column, row, dead = (np.bincount(owner, each) / pixels for each in (columns, rows, is_dead[rows, columns]))
    centres = column + 0.5 + 1j * (row + 0.5)
    # Under perspective a pixel's true area depends on where it lies.
    corner, across, down = (as_complex(plane.flatten(tissue.window.in_photo(centres + step))) for step in (0, 1, 1j))
    flat = pixels * np.abs(((across - corner).conj() * (down - corner)).imag)
    shares = np.array([np.zeros(len(pixels)), *(np.bincount(owner, each[rows, columns]) for each in leaflets)])
    places, holders = tissue.window.in_photo(centres), shares.argmax(axis=0).tolist()
    return tuple(
        Lesion(
            number,
            places[index],
            Amount(float(pixels[index]) * abs(tissue.window.step) ** 2, float(flat[index]) if plane.scale else None),
            float(dead[index]),
            holders[index] or None,
        )
        for number, index in enumerate(np.argsort(-flat, kind="stable"), 1)
    )


def _outlines(tissue: Tissue, mask: np.ndarray) -> list[np.ndarray]:
    return [tissue.window.in_photo(as_complex(ring)) for ring in trace(mask)]
