"""The plane that the leaf lies in, and the map to it from the photo."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.polygons import as_complex, following
from leafseg_core.scale.spec import Kind

# Focal lengths in long sides of the photo: from a phone's ultra-wide lens to a strong zoom or a crop.
FOCAL_LENGTHS = np.geomspace(0.4, 4, 48)
LENS_CENTRES = np.array([0.38, 0.5, 0.62])  # as shares of a side: a crop moves the middle
MAIN_LENSES = np.geomspace(0.68, 0.9, 6)  # a phone's usual one: 24 to 31 mm on film


@dataclass(frozen=True, eq=False)
class Scale:
    origin: Kind
    description: str  # "four dots, 17 cm apart"
    matrix: np.ndarray  # the 3x3 homography from the photo's pixels to centimetres; it never mirrors

    def to_cm(self, points: np.ndarray) -> np.ndarray:
        return project(self.matrix, points)

    def to_px(self, points: np.ndarray) -> np.ndarray:
        return project(np.linalg.inv(self.matrix), points)

    def px_per_cm(self, point: np.ndarray) -> float:
        """At one point of the photo: under perspective it differs from place to place."""
        return float(np.sqrt(abs((self.matrix[2] @ [*point, 1]) ** 3 / np.linalg.det(self.matrix))))


def square_on(origin: Kind, description: str, px_per_cm: float) -> Scale:
    """With no perspective."""
    return Scale(origin, description, np.diag([1 / px_per_cm, 1 / px_per_cm, 1]))


def project(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Carry (..., 2) points through a homography."""
    x, y = points[..., 0], points[..., 1]
    u, v, w = (a * x + b * y + c for a, b, c in matrix)
    return np.stack([u / w, v / w], axis=-1)


def from_rectangle(corners: np.ndarray, width: float, height: float) -> np.ndarray:
    """The homography that carries (0, 0), (width, 0), (width, height) and (0, height) to four corners."""
    first, second, opposite, last = np.column_stack([corners, np.ones(4)])
    a, b, c = np.linalg.solve(np.column_stack([second, last, -first]), opposite)
    return np.column_stack([(a * second - c * first) / width, (b * last - c * first) / height, c * first])


def clockwise(corners: np.ndarray) -> np.ndarray:
    """The order in which (N, 2) points go clockwise on the screen."""
    x, y = (corners - corners.mean(axis=0)).T
    return np.argsort(np.arctan2(y, x))


def is_convex(corners: np.ndarray) -> bool:
    """Whether four clockwise corners each turn by more than a camera could flatten a right angle."""
    steps = as_complex(following(corners) - corners)
    turns = np.degrees(np.angle(np.roll(steps, -1) * steps.conj()))
    return bool(((turns > 30) & (turns < 150)).all())


def misfit(to_photo: np.ndarray, width: int, height: int, by_main_lens: bool = False) -> float:
    """By what share the plane must be stretched before any camera could have seen it so.

    Four corners fit some homography whatever their shape. A camera has one unknown where a homography has two,
    which tells a square from an oblong, and A4 from Letter. `by_main_lens` allows only an uncropped photo by a
    phone's usual lens.
    """
    focal_lengths, centres = (MAIN_LENSES, np.array([0.5])) if by_main_lens else (FOCAL_LENGTHS, LENS_CENTRES)
    tilt = to_photo[2, :2]
    across = to_photo[0, :2] - width * centres[:, None, None, None] * tilt
    down = to_photo[1, :2] - height * centres[:, None, None] * tilt
    depth = max(width, height) * focal_lengths[:, None] * tilt
    xx, yy, xy = (
        across[..., i] * across[..., j] + down[..., i] * down[..., j] + depth[..., i] * depth[..., j]
        for i, j in ((0, 0), (1, 1), (0, 1))
    )
    return float(elongation(xx, yy, xy).min() - 1)


def elongation(xx: np.ndarray, yy: np.ndarray, xy: np.ndarray) -> np.ndarray:
    """The long axis over the short axis of ellipses with these second moments."""
    mean, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    return np.sqrt((mean + spread) / np.maximum(mean - spread, 1e-12 * mean + 1e-300))
