"""Rendered photos of a leaf of known size on the printed sheet."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from leafseg_core.desktop.sheet import MM_PER_INCH, draw_sheet
from leafseg_core.imaging import polygons
from leafseg_core.scale.plane import project
from leafseg_core.scale.sheet_layout import PAPERS

PAGE_PX_PER_MM = 8
PAPER, INK, LEAF = (228, 226, 218), (38, 38, 40), (62, 108, 48)


@dataclass(frozen=True)
class View:
    """Angles are in degrees, and the blur is a share of the photo's long side."""

    paper: str = "a4"
    side: int = 1600
    tilt: float = 0
    tilt_towards: float = 0
    turn: float = 0
    blur: float = 0.0005
    shadow: float = 0  # how much light a hand takes from part of the sheet
    printed_at: float = 1
    has_marks: bool = True
    table: tuple[int, int, int] = (112, 84, 60)
    leaf_length: float = 110  # millimetres
    leaf_turn: float = 20


@dataclass(frozen=True, eq=False)
class Scene:
    rgb: np.ndarray
    to_photo: np.ndarray  # from millimetres, counted from the middle of the page
    area_cm2: float
    length_cm: float


def random_view(rng: np.random.Generator) -> View:
    return View(
        paper=str(rng.choice(list(PAPERS))),
        side=int(rng.choice([1200, 1600, 2016])),
        tilt=rng.uniform(0, 30),
        tilt_towards=rng.uniform(0, 360),
        turn=rng.uniform(0, 360),
        blur=rng.uniform(0.0003, 0.001),
        shadow=rng.uniform(0, 0.5),
        leaf_length=rng.uniform(70, 150),
        leaf_turn=rng.uniform(0, 360),
    )


def render(view: View) -> Scene:
    size = (view.side * 3 // 4, view.side)
    to_photo = _camera(view, size)
    along = np.linspace(0, 1, 300)
    flank = along - 0.5 + 0.28j * np.sin(np.pi * along**0.85) ** 0.7
    margin = np.concatenate([flank.conj(), flank[-2:0:-1]]) * view.leaf_length * np.exp(1j * np.radians(view.leaf_turn))
    ring = np.column_stack([margin.real, margin.imag])

    page = _page(view.paper, view.printed_at, view.has_marks)
    to_page = np.array([[PAGE_PX_PER_MM, 0, page.width / 2], [0, PAGE_PX_PER_MM, page.height / 2], [0, 0, 1]])
    warp = to_page @ np.linalg.inv(np.diag([2, 2, 1]) @ to_photo)
    double = (2 * size[0], 2 * size[1])
    coefficients = (warp / warp[2, 2]).ravel()[:8].tolist()
    image = page.transform(
        double, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR, fillcolor=view.table
    )
    image.paste(LEAF, mask=Image.fromarray(polygons.fill([2 * project(to_photo, ring)], double[::-1])))
    image = image.reduce(2).filter(ImageFilter.GaussianBlur(view.blur * view.side))

    hand = Image.new("L", size, 255)
    ImageDraw.Draw(hand).circle((0.15 * size[0], 0.8 * size[1]), 0.4 * view.side, round(255 * (1 - view.shadow)))
    light = np.asarray(hand.filter(ImageFilter.BoxBlur(0.015 * view.side)), np.float32)[..., None] / 255
    noise = np.random.default_rng(0).normal(0, 2, light.shape).astype(np.float32)
    jpeg = BytesIO()
    Image.fromarray(np.clip(np.asarray(image) * light + noise, 0, 255).astype(np.uint8)).save(jpeg, "JPEG", quality=88)
    return Scene(np.array(Image.open(jpeg)), to_photo, polygons.area(ring) / 100, view.leaf_length / 10)


@cache
def _page(paper: str, printed_at: float, has_marks: bool) -> Image.Image:
    width, height = (round(side * PAGE_PX_PER_MM) for side in PAPERS[paper])
    page = Image.new("RGB", (width, height), PAPER)
    if has_marks:
        marks = draw_sheet(paper, 2 * PAGE_PX_PER_MM * MM_PER_INCH * printed_at).convert("L").reduce(2)
        page.paste(INK, ((width - marks.width) // 2, (height - marks.height) // 2), marks.point(lambda v: 255 - v))
    return page


def _camera(view: View, size: tuple[int, int]) -> np.ndarray:
    """A phone's main camera, moved back until the whole page is in the frame."""

    def about(axes: list[int], degrees: float) -> np.ndarray:
        rotation, cos, sin = np.eye(3), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        rotation[np.ix_(axes, axes)] = [[cos, -sin], [sin, cos]]
        return rotation

    pose = about([0, 1], view.tilt_towards) @ about([1, 2], view.tilt) @ about([0, 1], view.turn - view.tilt_towards)
    lens = np.array([[0.8 * view.side, 0, size[0] / 2], [0, 0.8 * view.side, size[1] / 2], [0, 0, 1]])
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * PAPERS[view.paper] / 2
    distance = 200.0
    while True:
        to_photo = lens @ np.column_stack([pose[:, :2], [0, 0, distance]])
        if (np.abs(project(to_photo, corners) / size - 0.5) < 0.48).all():
            return to_photo
        distance *= 1.02
