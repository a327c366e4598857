import io
import json

import numpy as np
import pytest

from leafseg_core.export import annotations
from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from tests import pictures

pytestmark = pytest.mark.desktop
SHAPE = (300, 400)
RINGS = [
    [
        pictures.blade((20, 280), (250, 30), 150),
        pictures.disc((130, 160), 20)[::-1],
        pictures.disc((170, 120), 8)[::-1],
    ],
    [pictures.disc((390, 290), 40)],  # over the last pixel
]
RESULT = {
    "width": 400,
    "height": 300,
    "leaves": [{"outline": outline.tolist(), "holes": [hole.tolist() for hole in holes]} for outline, *holes in RINGS],
}
MASKS = [polygons.fill(rings, SHAPE) for rings in RINGS]


def opened(png):
    from PIL import Image

    return np.array(Image.open(io.BytesIO(png)))


def test_pycocotools_reads_each_mask_with_its_holes(tmp_path):
    from pycocotools import mask as rle
    from pycocotools.coco import COCO

    coco = annotations.Coco()
    coco.add({"file": "a.jpg", "result": RESULT})
    (tmp_path / "coco.json").write_text(coco.text())
    reader = COCO(tmp_path / "coco.json")
    for annotation, mask in zip(json.loads(coco.text())["annotations"], MASKS, strict=True):
        assert np.array_equal(reader.annToMask(annotation), mask)
        assert annotation["bbox"] == rle.toBbox(annotation["segmentation"]).tolist()
        assert annotation["area"] == mask.sum()


def test_a_yolo_polygon_leaves_the_holes_open():
    for line, mask in zip(annotations.yolo_labels(RESULT).splitlines(), MASKS, strict=True):
        ring = np.array(line.split()[1:], float).reshape(-1, 2) * (400, 300)
        assert pictures.overlap(polygons.fill([ring], SHAPE), mask) > 0.998


def test_the_labelled_mask_numbers_each_leaf_even_past_255():
    assert np.array_equal(opened(annotations.labels_png(RESULT)), MASKS[0] + 2 * MASKS[1])
    many = [{"outline": [[x, 0], [x + 1, 0], [x + 1, 9], [x, 9]], "holes": []} for x in range(300)]
    assert opened(annotations.labels_png(RESULT | {"leaves": many}))[0, :300].tolist() == list(range(1, 301))


def test_a_cut_out_has_the_leafs_own_pixels():
    rgb = np.uint8(127 + 100 * pictures.noise((*SHAPE, 3)))
    rgba = opened(annotations.cut_out_png(Photo(rgb, 400, 300), RESULT["leaves"][0]))
    assert np.array_equal(rgba[rgba[..., 3] == 255][:, :3], rgb[MASKS[0]])
