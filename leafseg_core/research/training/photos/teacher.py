"""SAM 2.1 outlines leaves in photos of foliage. Only masks that it is sure of are kept, and it never ships."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm
from transformers import Sam2Config, Sam2Model

from leafseg_core.research.datasets.manifest import PRETRAINED
from leafseg_core.research.scenes.library import is_compound
from leafseg_core.research.training.fit import DEVICE
from leafseg_core.research.training.photos import store
from leafseg_core.research.training.pretrained import DEVIATION, MEAN

TEACHER = "facebook/sam2.1-hiera-tiny"
_SIDE, _GRID = 512, 4  # of its input, which is half its usual size and a quarter of the work; prompts along each side
_LEAST_FIRST_SCORE, _LEAST_SCORE = 0.75, 0.9  # its own estimates of the overlap with the truth
_LEAST_AGREEMENT = 0.92
_SHARES = (0.02, 0.7)  # of the photo
_MOST_LEAVES = 4


def load_teacher() -> Any:
    config = Sam2Config.from_pretrained(TEACHER, revision=PRETRAINED[TEACHER])
    config.vision_config.backbone_feature_sizes = [[_SIDE // step] * 2 for step in (4, 8, 16)]
    config.prompt_encoder_config.image_size = _SIDE
    return Sam2Model.from_pretrained(TEACHER, revision=PRETRAINED[TEACHER], config=config).to(DEVICE).eval()


def label_foliage(folder: Path, teacher: Any = None) -> None:
    """Compound species get no masks, since from a point SAM gives one leaflet."""
    teacher = teacher or load_teacher()
    for path in tqdm(list(store.stored(folder, "foliage")), "Labelling", mininterval=15):
        if not path.with_suffix(".png").exists() and not is_compound(store.label_of(path)):
            store.write_labels(path, _leaves(teacher, store.read_rgb(path)))


@torch.no_grad()
def _leaves(teacher: Any, rgb: np.ndarray) -> np.ndarray:
    """An image of leaf numbers, the largest first. Points propose masks, and each must come again from its box."""
    pixels = torch.from_numpy(rgb).to(DEVICE).permute(2, 0, 1)[None] / 255
    mean, deviation = (torch.tensor(values, device=DEVICE)[:, None, None] for values in (MEAN, DEVIATION))
    steps = torch.linspace(0.25, 0.75, _GRID, device=DEVICE) * _SIDE
    points, labels = torch.cartesian_prod(steps, steps)[None, :, None], np.zeros(rgb.shape[:2], np.uint8)
    with torch.autocast("cuda", torch.bfloat16, enabled=DEVICE.type == "cuda"):
        seen = teacher.get_image_embeddings(functional.interpolate((pixels - mean) / deviation, _SIDE, mode="bicubic"))
        found = teacher(image_embeddings=seen, input_points=points, input_labels=torch.ones_like(points[..., 0]).long())
        proposed = _proposals(found.pred_masks.float().flatten(0, 2) > 0, found.iou_scores.float().flatten())
        if not proposed:
            return labels
        boxes = np.array([cv2.boundingRect(mask.view(np.uint8)) for mask in proposed]) * _SIDE / len(proposed[0])
        corners = torch.tensor(np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])[None], device=DEVICE).float()
        again = teacher(image_embeddings=seen, input_boxes=corners, multimask_output=False)
    answers = zip(
        proposed, again.pred_masks[0, :, 0].float().cpu().numpy(), again.iou_scores.flatten().tolist(), strict=True
    )
    for mask, logits, score in sorted(answers, key=lambda answer: -answer[0].sum())[:_MOST_LEAVES]:
        if score > _LEAST_SCORE and ((logits > 0) & mask).sum() > _LEAST_AGREEMENT * ((logits > 0) | mask).sum():
            body = _body(cv2.resize(logits, rgb.shape[1::-1], interpolation=cv2.INTER_CUBIC) > 0)
            if body is not None and _has_a_leaf_colour(rgb[body]):
                labels[body & (labels == 0)] = labels.max() + 1
    return labels


def _proposals(masks: torch.Tensor, scores: torch.Tensor) -> list[np.ndarray]:
    """Of masks that overlap the surest holds. Size breaks near ties, since half a leaf can score as well as all."""
    flat = masks.flatten(1).float()
    areas, on_frame = flat.sum(1), masks[:, [0, -1]].sum((1, 2)) + masks[:, :, [0, -1]].sum((1, 2))
    shares = areas / flat.shape[1]
    will_do = (
        (scores > _LEAST_FIRST_SCORE) & (shares > _SHARES[0]) & (shares < _SHARES[1]) & (on_frame < 0.4 * areas.sqrt())
    )
    order = torch.where(will_do, scores + 0.025 * shares.log(), -9).argsort(descending=True)[: int(will_do.sum())]
    overlaps, kept = (flat @ flat.T).float().cpu().numpy(), list[int]()
    for index in order.tolist():
        if all(overlaps[index, other] < 0.1 * min(overlaps[index, index], overlaps[other, other]) for other in kept):
            kept.append(index)
    return list(masks[kept].cpu().numpy())


def _body(mask: np.ndarray) -> np.ndarray | None:
    """The largest piece with its holes filled, unless that changes much."""
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    body = cv2.fillPoly(np.zeros(mask.shape, np.uint8), [max(rings, key=cv2.contourArea)], 1) > 0
    return body if np.count_nonzero(body ^ mask) < 0.03 * np.count_nonzero(mask) else None


def _has_a_leaf_colour(pixels: np.ndarray) -> bool:
    """Not the sky, a gap, a stone or a hand."""
    red, green, blue = pixels[::7].mean(axis=0)
    return bool(green > 35 and green > 0.97 * blue and green > 0.85 * red and green > 1.12 * min(red, blue))
