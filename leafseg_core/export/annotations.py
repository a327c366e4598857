"""A result's leaves as training data for other models: COCO, YOLO, a labelled mask and cut-outs."""

import json

import numpy as np

from leafseg_core.export.columns import Json, rings_of
from leafseg_core.export.png import png_of_bands
from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.runs import Runs

BAND_ROWS = 256
YOLO_DATA = "train: images\nval: images\nnames:\n  0: leaf\n"

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are just outside


class Coco:
    """Gathers entries, as `export.tables` takes them. Masks are run-length encoded, since polygons have no holes."""

    def __init__(self) -> None:
        self._images: list[Json] = []
        self._annotations: list[Json] = []

    def add(self, entry: Json) -> None:
        if not (result := entry.get("result")):
            return
        width, height, image_id = result["width"], result["height"], len(self._images) + 1
        self._images.append({"id": image_id, "file_name": entry["file"], "width": width, "height": height})
        for leaf in result["leaves"]:
            runs = polygons.scan([ring[:, ::-1] for ring in rings_of(leaf)], (width, height))  # COCO goes down columns
            runs = runs[runs.stop > runs.start]
            top, left, bottom, right = box_of(runs)
            self._annotations.append(
                {
                    "id": len(self._annotations) + 1,
                    "image_id": image_id,
                    "category_id": 1,
                    "iscrowd": 0,
                    "bbox": [left, top, right - left, bottom - top],
                    "area": int((runs.stop - runs.start).sum()),
                    "segmentation": {"size": [height, width], "counts": _run_length_text(runs)},
                }
            )

    def text(self) -> str:
        about = {"info": {"description": "Leaves outlined by leafseg"}, "categories": [{"id": 1, "name": "leaf"}]}
        return json.dumps(about | {"images": self._images, "annotations": self._annotations}, separators=(",", ":"))


def yolo_labels(result: Json) -> str:
    """A line for each leaf. A polygon there has one ring, so a slit of no width leads to each hole."""
    lines = []
    for leaf in result["leaves"]:
        outline, *holes = rings_of(leaf)
        slits = sorted(((polygons.nearest(outline, hole[0]), hole) for hole in holes), key=lambda slit: slit[0])
        parts, start = [], 0
        for at, hole in slits:
            parts += [outline[start : at + 1], hole, hole[:1]]
            start = at
        ring = (np.vstack([*parts, outline[start:]]) / (result["width"], result["height"])).clip(0, 1)
        lines.append(" ".join(["0", *(f"{value:.6f}" for value in ring.ravel().tolist())]) + "\n")
    return "".join(lines)


def labels_png(result: Json) -> bytes:
    """A grey PNG of the photo's full size, with each leaf's number on 0. It has 16 bits past 255 leaves."""
    height, width = result["height"], result["width"]
    runs, numbers = labelled_runs([rings_of(leaf) for leaf in result["leaves"]], (height, width))
    stored = np.dtype(">u2" if len(result["leaves"]) > 255 else "u1")

    def band(top: int) -> np.ndarray:
        inside = (runs.row >= top) & (runs.row < top + BAND_ROWS)
        shape = min(BAND_ROWS, height - top), width
        return Runs(shape, runs.row[inside] - top, runs.start[inside], runs.stop[inside]).paint(numbers[inside])

    return png_of_bands(band(top).astype(stored) for top in range(0, height, BAND_ROWS))


def labelled_runs(leaves: list[list[np.ndarray]], shape: tuple[int, int]) -> tuple[Runs, np.ndarray]:
    """The runs of each leaf's rings in turn, and the leaf's number for each run."""
    each = [polygons.scan(rings, shape) for rings in [[], *leaves]]
    joined = (np.concatenate([getattr(runs, part) for runs in each]) for part in ("row", "start", "stop"))
    return Runs(shape, *joined), np.arange(len(each), dtype=np.int32).repeat([len(runs.row) for runs in each])


def cut_out(photo: Photo, rings: list[np.ndarray]) -> np.ndarray:
    """A leaf's box of `photo.rgb` as RGBA, clear outside the leaf and in its holes."""
    runs = polygons.scan([ring * photo.zoom for ring in rings], (photo.rgb.shape[0], photo.rgb.shape[1]))
    left, top, right, bottom = box_of(runs)
    runs = runs[runs.stop > runs.start]
    mask = Runs((bottom - top, right - left), runs.row - top, runs.start - left, runs.stop - left).paint()
    return np.dstack([photo.rgb[top:bottom, left:right], mask * np.uint8(255)])


def cut_out_png(photo: Photo, leaf: Json) -> bytes:
    return png_of_bands([cut_out(photo, rings_of(leaf))])


def box_of(runs: Runs) -> Box:
    """One pixel, for a leaf so thin that it covers the centre of none."""
    runs = runs[runs.stop > runs.start]
    if not len(runs.row):
        return 0, 0, 1, 1
    return int(runs.start.min()), int(runs.row.min()), int(runs.stop.max()), int(runs.row.max()) + 1


def _run_length_text(runs: Runs) -> str:
    """COCO's compressed counts: each less the last of its colour, five bits to a character, with a sixth for "more"."""
    flips = (np.column_stack([runs.start, runs.stop]) + runs.row[:, None].astype(np.int64) * runs.shape[1]).ravel()
    counts = np.diff(flips, prepend=0, append=runs.shape[0] * runs.shape[1])
    characters = []
    for value in np.append(counts[:3], counts[3:] - counts[1:-2]).tolist():
        has_more = True
        while has_more:
            value, bits = divmod(value, 32)
            has_more = value != (-1 if bits & 16 else 0)
            characters.append(chr(48 + bits + 32 * has_more))
    return "".join(characters)
