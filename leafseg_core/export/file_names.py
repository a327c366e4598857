"""Where masks for other models go, in a folder of results and in the page's ZIP alike."""

COCO, YOLO_DATA = "coco.json", "yolo/data.yaml"
LABELS = ".labels.png"  # after the photo's name


def yolo_files(name: str) -> tuple[str, str]:
    """The picture and its labels, where YOLO's trainers look for them."""
    return f"yolo/images/{name}.yolo.jpg", f"yolo/labels/{name}.yolo.txt"


def cut_out_file(name: str, leaf: int) -> str:
    return f"cutouts/{name}.leaf-{leaf}.png"
