"""The names of the files in a folder of results."""

import re
from collections.abc import Collection

CONTACT_SHEET = "contact-sheet.html"
COCO, YOLO_DATA = "coco.json", "yolo/data.yaml"

# Endings, after the photo's name.
JSON, MASK, SVG, OVERLAY = OUTPUTS = (".json", ".mask.png", ".outline.svg", ".overlay.jpg")
EDITS, STROKES = CORRECTIONS = (".edits.json", ".strokes.png")
LABELS = ".labels.png"

_OUR_PICTURE = re.compile(r".+\.[^.]+\.((mask|strokes|labels|leaf-\d+)\.png|(overlay|yolo)\.jpg|outline\.svg|json)")


def is_output(name: str) -> bool:
    return bool(_OUR_PICTURE.fullmatch(name))


def yolo_files(name: str) -> tuple[str, str]:
    """The picture and its labels, where YOLO's trainers look for them."""
    return f"yolo/images/{name}.yolo.jpg", f"yolo/labels/{name}.yolo.txt"


def cut_out_file(name: str, leaf: int) -> str:
    return f"cutouts/{name}.leaf-{leaf}.png"


def exported_files(name: str, leaves: int, exports: Collection[str] = ("labels", "yolo", "cutouts")) -> list[str]:
    """What `--export` adds for a photo."""
    files = {
        "labels": [name + LABELS],
        "yolo": yolo_files(name),
        "cutouts": [cut_out_file(name, leaf) for leaf in range(1, leaves + 1)],
    }
    return [file for kind in exports for file in files.get(kind, ())]
