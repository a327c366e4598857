"""Lessons for the network that reads outlines: drawn leaves teach the leaflets, real ones the arrangement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from leafseg_core.imaging.polygons import as_complex, as_points
from leafseg_core.leaflets.blade import simple_leaf
from leafseg_core.leaflets.reading import KINDS, NETWORK, find_tips
from leafseg_core.leaflets.rim import FEATURES, POINTS, Rim
from leafseg_core.leaflets.shape import to_frame
from leafseg_core.leaflets.stalk import follow_stalk
from leafseg_core.research.scenes import drawn
from leafseg_core.research.training.fit import fit
from leafseg_core.research.training.leaflets.herbarium import Specimen
from leafseg_core.research.training.network import Network

DRAWERS = {drawn.pinnate: 0.6, drawn.palmate: 0.2, drawn.simple: 0.14, drawn.bipinnate: 0.025, drawn.needles: 0.035}


@dataclass(frozen=True)
class Lesson:
    features: np.ndarray
    targets: np.ndarray  # (POINTS, 4): is a tip, is the foot, the way to the leaflet's base; NaN where unknown
    kinds: np.ndarray  # which of KINDS it may be
    count: int = 0  # of leaflets, where it is known and their places are not


def _lesson(rim: Rim, targets: np.ndarray, kinds: Sequence[str], count: int = 0) -> Lesson:
    return Lesson(rim.features().astype(np.float16), targets.astype(np.float16), np.isin(KINDS, kinds), count)


def _bumps(places: Sequence[int] | np.ndarray, spread: float) -> np.ndarray:
    apart = np.abs((np.arange(POINTS)[:, None] - np.array(places, int) + POINTS // 2) % POINTS - POINTS // 2)
    return np.exp(-((apart / spread) ** 4)).max(1, initial=0)


def _spoiled(rng: Generator, mask: np.ndarray) -> np.ndarray:
    """What insects, shadows, blur and the edge of the frame do to an outline."""
    size = len(mask)
    if rng.random() < 0.25:
        mask = _eaten(rng, mask, rng.uniform(0.015, 0.05))
    if rng.random() < 0.15:  # lumps of shadow or background
        for x, y in rng.permutation(_rings(mask)[0])[: rng.integers(1, 6)]:
            ring = np.exp(2j * np.pi * np.arange(9) / 9) * rng.lognormal(0, 0.35, 9) * size * rng.uniform(0.005, 0.02)
            drawn.paint_blade(mask, complex(x, y) + ring, 1)
    if rng.random() < 0.15:
        mask = mask | np.roll(mask, rng.integers(-4, 5, 2), (0, 1))
    if rng.random() < 0.3:
        mask = drawn.closed(mask, rng.uniform(1, 4))
    if rng.random() < 0.08:
        mask[: int(size * rng.uniform(0.05, 0.11))] = 0
    cells = rng.integers(25, 120)
    noise = cv2.resize(rng.normal(0, rng.uniform(0, 0.45) ** 2, (cells, cells)).astype(np.float32), (size, size))
    blurred = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), rng.uniform(0.6, 1.2))
    return (blurred * (1 + 2 * noise) > rng.uniform(0.25, 0.5)).astype(np.uint8)


def _eaten(rng: Generator, mask: np.ndarray, largest: float) -> np.ndarray:
    """With ragged holes and bites of up to `largest` of the picture's side, none of which cuts the leaf in two."""
    places = cv2.findNonZero(mask[::4, ::4])
    if places is None:
        return mask
    turns = np.exp(2j * np.pi * np.arange(12) / 12)
    for x, y in rng.permutation(places.reshape(-1, 2))[: rng.integers(1, 9)] * 4:
        ring = turns * rng.lognormal(0, 0.2, 12) * len(mask) * largest * rng.uniform(0.3, 1) ** 2
        bitten = mask.copy()
        drawn.paint_blade(bitten, complex(x, y) + ring + complex(*rng.normal(0, 0.22, 2)) * ring.conj(), 0)
        if cv2.connectedComponents(bitten)[0] <= 2:
            mask = bitten
    return mask


def _eaten_rings(rng: Generator, rings: Sequence[np.ndarray]) -> list[np.ndarray]:
    corner, zoom = rings[0].min(0), 440 / np.ptp(rings[0], axis=0).max()
    mask = cv2.fillPoly(
        np.zeros((442, 442), np.uint8), [((ring - corner) * zoom).astype(np.int32) for ring in rings], 1
    )
    return [ring / zoom + corner for ring in _rings(_eaten(rng, mask, rng.uniform(0.02, 0.11)))]


def _rings(mask: np.ndarray) -> list[np.ndarray]:
    """The outline and the holes of the largest piece, with the pixels' steps smoothed away."""
    rings, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if not rings:
        return []
    outer = int(np.argmax([cv2.contourArea(ring) for ring in rings]))
    kept = [outer, *np.flatnonzero(family[0, :, 3] == outer)]
    return [(np.roll(ring, 1, 0) + ring + np.roll(ring, -1, 0)) / 3 for ring in (rings[i][:, 0] for i in kept)]


def real_blades(specimens: Sequence[Specimen]) -> list[np.ndarray]:
    """Unlobed blades in the form of drawn ones, from 0 to 1 and of width 1. They lend drawings real margins."""
    blades = []
    for specimen in specimens:
        if specimen.kinds == ("simple",) and specimen.stalk is not None and specimen.solidity > 0.9:
            rim = Rim.of(specimen.rings[0])
            foot = np.linalg.norm(rim.in_photo(rim.points) - specimen.stalk[0], axis=1).argmin()
            (blade,) = simple_leaf(specimen.rings[0], rim, follow_stalk(rim, int(foot))).leaflets
            along, across = as_points(to_frame(blade.contour, blade.base, blade.apex)).T
            apex, width = np.hypot(along - 1, across).argmin(), np.ptp(across)
            if along.min() > -0.04 and along.max() < 1.01 and width < 0.8:
                steps = np.append(np.linspace(0, apex, 70, endpoint=False), np.linspace(apex, len(along) - 1, 70))
                blades.append(np.interp(steps, np.arange(len(along)), along + 1j * across / width))
    return blades


def _with_blades(rng: Generator, leaf: drawn.Drawing, blades: Sequence[np.ndarray]) -> drawn.Drawing:
    """Neighbours in `blades` are mostly of one species."""
    first, rings = int(rng.integers(len(blades))), []
    for ring in leaf.blades:
        midrib, blade = ring[len(ring) // 2] - ring[0], blades[first - int(rng.integers(3))]
        width = np.ptp(((ring - ring[0]) / midrib).imag) * rng.choice([-1, 1])
        rings.append(ring[0] + midrib * (blade.real + 1j * width * blade.imag))
    return replace(leaf, blades=rings)


def drawn_lesson(rng: Generator, blades: Sequence[np.ndarray]) -> Lesson:
    side = rng.uniform(280, 500)
    leaf = list(DRAWERS)[rng.choice(len(DRAWERS), p=list(DRAWERS.values()))](rng).posed(rng, side)
    if leaf.kind in ("pinnate", "palmate") and len(blades) > 2 and rng.random() < 0.4:
        leaf = _with_blades(rng, leaf, blades)
    rings = _rings(_spoiled(rng, drawn.silhouette(leaf, int(1.12 * side))))
    if not rings or np.ptp(rings[0], axis=0).max() < 0.8 * side:  # it fell apart
        return drawn_lesson(rng, blades)
    rim = Rim.of(rings[0], rings[1:])
    points = as_complex(rim.in_photo(rim.points))
    targets = np.full((POINTS, 4), np.nan)
    from_foot = np.abs(points - leaf.stalks[0][0][0])
    if from_foot.min() < 0.04 * side:
        targets[:, 1] = _bumps([int(from_foot.argmin())], 4)
    if leaf.kind not in ("pinnate", "palmate"):
        return _lesson(rim, targets, [leaf.kind])
    tips = []
    for ring in leaf.blades:
        base, apex = ring[0], ring[len(ring) // 2]
        on_margin = np.abs(points[:, None] - ring[::2]).min(1) < 0.015 * side + 0.02 * abs(apex - base)
        from_apex = np.abs(points - apex) / abs(apex - base)
        if on_margin.any() and from_apex[on_margin].min() < 0.3:
            tip = int(np.where(on_margin, from_apex, np.inf).argmin())
            tips.append(tip)
            near = _bumps([tip], 6) > 0.5
            targets[near, 2:] = as_points(((base - points) / rim.radius * rim.outward.conj())[near])
    targets[:, 0] = _bumps(tips, 3)
    return _lesson(rim, targets, ["pinnate", "palmate"] if len(leaf.blades) == 3 else [leaf.kind])


def real_lessons(rng: Generator, specimens: Sequence[Specimen], count: int) -> list[Lesson]:
    """Compound and deeply lobed leaves are few, and are the ones to be confused, so they come up more often."""
    weights = np.array([3.5 if s.kinds != ("simple",) or s.solidity < 0.75 else 1 for s in specimens])
    weights *= [3 if specimen.count else 1 for specimen in specimens]
    return [_real_lesson(rng, specimens[i]) for i in rng.choice(len(specimens), count, p=weights / weights.sum())]


def _real_lesson(rng: Generator, specimen: Specimen) -> Lesson:
    """A real outline, stretched and mirrored. A stalk, from foot to blade, is shortened now and then."""
    eaten = specimen.kinds != ("needles",) and rng.random() < 0.3
    outline, *holes = map(as_complex, _eaten_rings(rng, specimen.rings) if eaten else specimen.rings)
    foot = None
    if specimen.stalk is not None:
        path = as_complex(specimen.stalk)
        kept = int(np.clip(rng.uniform(-1.5, 1.8), 0, 1) * (len(path) - 1))
        foot = path[kept]
        outline = outline[np.abs(outline[:, None] - path).argmin(1) >= kept]
    slant, bow = complex(*rng.normal(0, 0.05, 2)), complex(*rng.normal(0, 0.08, 2))
    centre, size, mirror = outline.mean(), np.abs(outline - outline.mean()).max(), rng.random() < 0.5

    def warped(points: np.ndarray) -> np.ndarray:
        points = (points - centre) / size
        points = points + slant * points.conj() + bow * points**2
        return points.conj() if mirror else points

    rim = Rim.of(as_points(warped(outline)), [as_points(warped(hole)) for hole in holes])
    targets = np.full((POINTS, 4), np.nan)
    if foot is not None:
        targets[:, 1] = _bumps([int(np.abs(as_complex(rim.in_photo(rim.points)) - warped(np.array(foot))).argmin())], 4)
    return _lesson(rim, targets, specimen.kinds, specimen.count)


def _likeliest_tips(odds: np.ndarray, count: int) -> np.ndarray:
    """Targets from the network's own best guesses at so many tips; unknown if it has too few."""
    tips = find_tips(odds)
    return _bumps(tips[np.argsort(odds[tips])[-count:]], 3) if len(tips) >= count else np.full(POINTS, np.nan)


def train(rng: Generator, lessons: Sequence[Lesson], steps: int) -> Network:
    network = Network(NETWORK, (FEATURES, 1, POINTS))

    def batch_loss() -> torch.Tensor:
        batch = [lessons[index] for index in rng.integers(len(lessons), size=32)]
        starts = rng.integers(POINTS, size=len(batch))
        features, targets = (
            torch.from_numpy(np.stack([np.roll(array, start, 0) for array, start in zip(arrays, starts, strict=True)]))
            for arrays in ([lesson.features for lesson in batch], [lesson.targets for lesson in batch])
        )
        local, whole = network(features.float().mT[:, :, None])
        local = local[:, :, 0].mT
        for index, lesson in enumerate(batch):
            if lesson.count:
                targets[index, :, 0] = torch.from_numpy(
                    _likeliest_tips(local[index, :, 0].detach().numpy(), lesson.count)
                )
        known, targets = ~targets.isnan(), targets.float().nan_to_num()
        marks = functional.binary_cross_entropy_with_logits(local[..., :2], targets[..., :2], reduction="none")
        bases = functional.smooth_l1_loss(local[..., 2:], targets[..., 2:], reduction="none", beta=0.05)
        allowed = torch.from_numpy(np.stack([lesson.kinds for lesson in batch]))
        kind = -(0.005 + (whole.softmax(1) * allowed).sum(1)).log().mean()  # the floor forgives a wrong label
        marks = (marks * known[..., :2] * torch.tensor([20, 10])).mean((0, 1)).sum()
        return marks + 4 * (bases * known[..., 2:]).sum() / known[..., 2:].sum().clamp(min=1) + 0.7 * kind

    fit(network, batch_loss, steps)
    return network
