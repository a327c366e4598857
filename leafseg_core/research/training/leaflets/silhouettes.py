"""Masks of whole leaves, real and drawn, with what is known of each. Points are complex, in the mask's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from leafseg_core.imaging.polygons import as_points
from leafseg_core.leaflets.veins import Veins
from leafseg_core.research.datasets.botany import Facts
from leafseg_core.research.scenes import drawn
from leafseg_core.research.training.leaflets.specimens import Specimen

DRAWERS = {drawn.pinnate: 0.58, drawn.palmate: 0.2, drawn.simple: 0.17, drawn.bipinnate: 0.02, drawn.needles: 0.03}


@dataclass(frozen=True, eq=False)
class Silhouette:
    mask: np.ndarray
    veins: Veins
    facts: Facts
    count: int = 0  # of leaflets, where it is known and their places are not
    foot: complex | None = None
    junction: np.ndarray | None = None  # the two points at which the stalk meets the blade
    apex: complex | None = None
    leaflets: list[np.ndarray] = field(default_factory=list)  # as `Drawing.blades`
    teaches_margin: bool = True


def real_silhouette(rng: Generator, specimen: Specimen) -> Silhouette:
    """Turned, stretched, bent and perhaps mirrored. Its stalk is often cut short, or off."""
    ring, marks = specimen.ring, np.full(4, np.nan, complex)  # the foot, the junction's two points and the apex
    if specimen.apex is not None:
        marks[3] = ring[specimen.apex]
    if specimen.stalk:
        ahead, behind = specimen.stalk
        marks[1:3] = ring[ahead], ring[-behind]
        cut = rng.choice([0, rng.random(), rng.uniform(0.8, 1), 1], p=[0.4, 0.2, 0.2, 0.2])
        ring = ring[round(cut * ahead) : len(ring) + 1 - round(cut * behind)]
    if specimen.has_foot:
        marks[0] = (ring[0] + ring[-1]) / 2

    spread, side = rng.choice([0.03, 0.06, 0.11]), rng.uniform(330, 620)
    slant, bow, turn = *(complex(*rng.normal(0, spread, 2)) for _ in range(2)), np.exp(2j * np.pi * rng.random())
    centre, size, is_mirrored = ring.mean(), np.abs(ring - ring.mean()).max(), rng.random() < 0.5

    def warp(points: np.ndarray) -> np.ndarray:
        points = (points - centre) / size
        points = turn * (points + slant * points.conj() + bow * points**2)
        return points.conj() if is_mirrored else points

    box = as_points(warp(ring))
    zoom = side / np.ptp(box, axis=0).max()

    def place(points: np.ndarray) -> np.ndarray:
        return (warp(points) - complex(*box.min(0))) * zoom + 12 + 12j

    mask = np.zeros((np.ptp(box, axis=0) * zoom + 25).astype(int)[::-1], np.uint8)
    drawn.paint_blade(mask, place(ring), 1)
    for hole in specimen.holes if rng.random() < 0.85 else ():
        drawn.paint_blade(mask, place(hole), 0)
    places, directions = specimen.veins.places, specimen.veins.directions
    headings = np.angle(place(places + np.exp(0.5j * np.angle(directions))) - place(places))
    veins = Veins(place(places), np.abs(directions) * np.exp(2j * headings))
    foot, *junction, apex = place(marks)
    source = specimen.source
    if rng.random() < 0.2:
        mask = _spoiled(rng, mask) if rng.random() < 0.6 or specimen.solidity < 0.7 else _from_afar(rng, mask)
    return Silhouette(
        mask,
        veins,
        source.facts,
        source.leaflets,
        foot if specimen.has_foot else None,
        np.array(junction) if specimen.stalk else None,
        None if specimen.apex is None else apex,
        # The staged bites that score the margin were made from Swedish leaves, some of which `leaflets` has too.
        teaches_margin=source.set not in ("swedish/train", "leaflets"),
    )


def real_blades(specimens: Sequence[Specimen]) -> list[np.ndarray]:
    """Unlobed blades in the form of drawn ones, from 0 to 1 and of width 1. They lend drawings real margins."""
    blades = []
    for specimen in specimens:
        if specimen.apex and specimen.stalk and specimen.solidity > 0.9 and specimen.source.set != "swedish/train":
            first, last = specimen.stalk[0], len(specimen.ring) - specimen.stalk[1]
            base = (specimen.ring[first] + specimen.ring[last - 1]) / 2
            local = (specimen.ring - base) / (specimen.ring[specimen.apex] - base)
            steps = np.append(
                np.linspace(first, specimen.apex, 70, endpoint=False), np.linspace(specimen.apex, last, 70)
            )
            along, across = as_points(np.interp(steps, np.arange(len(local)), local)).T
            if along.min() > -0.04 and along.max() < 1.01 and np.ptp(across) < 0.8:
                blades.append(along + 1j * across / np.ptp(across))
    return blades


def drawn_silhouette(rng: Generator, blades: Sequence[np.ndarray]) -> Silhouette:
    side = rng.uniform(280, 500)
    leaf = list(DRAWERS)[rng.choice(len(DRAWERS), p=list(DRAWERS.values()))](rng).posed(rng, side)
    is_compound = leaf.kind in ("pinnate", "palmate")
    if is_compound and len(blades) > 2 and rng.random() < 0.45:
        leaf = _with_blades(rng, leaf, blades)
    facts = {"arrangement": ("trifoliate",) if is_compound and len(leaf.blades) == 3 else (leaf.kind,)}
    is_whole = leaf.kind == "simple" and len(leaf.blades) == 1
    return Silhouette(
        _spoiled(rng, drawn.silhouette(leaf, int(1.12 * side))),
        _drawn_veins(rng, leaf, side),
        facts | ({"lobed": ("no",), "venation": ("pinnate",)} if is_whole else {}),
        foot=leaf.stalks[0][0][0],
        apex=leaf.blades[0][len(leaf.blades[0]) // 2] if is_whole else None,
        leaflets=leaf.blades if is_compound else [],
    )


def cut_piece(rng: Generator) -> Silhouette:
    """A strip, a square or a disc, as labs cut from leaves. Nothing ate it."""
    width = 200 * rng.choice([1, rng.uniform(0.04, 1)])
    corners = np.array([-200, 200, 200, -200]) + 1j * width * np.array([-1, -1, 1, 1])
    ring = corners + rng.normal(0, 0.1 * width, (4, 2)) @ [1, 1j]
    if rng.random() < 0.3:
        ring = 200 * np.exp(2j * np.pi * np.arange(90) / 90)
    mask = np.zeros((700, 700), np.uint8)
    drawn.paint_blade(mask, ring * np.exp(2j * np.pi * rng.random()) + 350 + 350j, 1)
    return Silhouette(mask, Veins.none(), {"arrangement": ("simple",), "lobed": ("no",)})


def _with_blades(rng: Generator, leaf: drawn.Drawing, blades: Sequence[np.ndarray]) -> drawn.Drawing:
    """Neighbours in `blades` are mostly of one species."""
    first, rings = int(rng.integers(len(blades))), []
    for ring in leaf.blades:
        midrib, blade = ring[len(ring) // 2] - ring[0], blades[first - int(rng.integers(3))]
        width = np.ptp(((ring - ring[0]) / midrib).imag) * rng.choice([-1, 1])
        rings.append(ring[0] + midrib * (blade.real + 1j * width * blade.imag))
    return replace(leaf, blades=rings)


def _drawn_veins(rng: Generator, leaf: drawn.Drawing, side: float) -> Veins:
    """A midrib and side veins for each blade, so that having veins does not give a real leaf away."""
    rings = [ring for ring in leaf.blades if len(ring) > 20]
    if not 0 < len(rings) < 40:
        return Veins.none()
    bases, apexes = np.array([(ring[0], ring[len(ring) // 2]) for ring in rings]).T
    owner = rng.integers(len(rings), size=rng.integers(80, 220))
    aside = rng.choice([-1, 0, 1], len(owner))
    places = bases[owner] + (apexes - bases)[owner] * (rng.random(len(owner)) + 0.12j * aside)
    headings = np.angle(apexes - bases)[owner] + aside * rng.uniform(0.5, 1.2)
    return Veins(places, np.where(aside, rng.uniform(0, 0.3), rng.uniform(0, 0.8)) * np.exp(2j * headings))


def _from_afar(rng: Generator, mask: np.ndarray) -> np.ndarray:
    """As a leaf of 40 to 150 pixels is outlined."""
    zoom = rng.uniform(40, 150) / max(mask.shape)
    small = cv2.resize(mask.astype(np.float32), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    small *= rng.normal(1, rng.uniform(0, 0.12), small.shape).astype(np.float32)
    return (cv2.resize(small, mask.shape[::-1]) > 0.45).astype(np.uint8)


def _spoiled(rng: Generator, mask: np.ndarray) -> np.ndarray:
    """What shadows, blur and the edge of the frame do to an outline."""
    size = max(mask.shape)
    if rng.random() < 0.15:  # lumps of shadow or background
        edge = np.argwhere(mask[::2, ::2][1:] != mask[::2, ::2][:-1]) * 2
        for y, x in rng.permutation(edge)[: rng.integers(1, 6)]:
            ring = np.exp(2j * np.pi * np.arange(9) / 9) * rng.lognormal(0, 0.35, 9) * size * rng.uniform(0.005, 0.02)
            drawn.paint_blade(mask, complex(x, y) + ring, 1)
    if rng.random() < 0.15:
        mask = mask | np.roll(mask, rng.integers(-4, 5, 2), (0, 1))
    if rng.random() < 0.3:
        mask = drawn.closed(mask, rng.uniform(1, 4))
    if rng.random() < 0.08:
        mask[: int(len(mask) * rng.uniform(0.05, 0.11))] = 0
    cells = rng.integers(25, 120)
    noise = rng.normal(1, 2 * rng.uniform(0, 0.45) ** 2, (cells, cells)).astype(np.float32)
    blurred = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), rng.uniform(0.6, 1.2))
    return (blurred * cv2.resize(noise, mask.shape[::-1]) > rng.uniform(0.25, 0.5)).astype(np.uint8)
