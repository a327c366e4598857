"""How `analyze` grows with the pixels and with the leaves of one photo: python -m bench.growth"""

import numpy as np
from threadpoolctl import threadpool_limits

from bench.timing import milliseconds
from leafseg_core import analyze
from leafseg_core.research.scenes import drawn
from leafseg_core.research.scenes.painting import soften

PAPER, LEAF = np.array([228, 226, 218], np.float32), np.array([62, 108, 48], np.float32)


def sheet_of_leaves(count: int, width: int) -> np.ndarray:
    """Drawn leaves in rows, as large as there is room for."""
    rng, columns = np.random.default_rng(0), int(np.ceil(np.sqrt(count * 4 / 3)))
    rows, share = -(-count // columns), np.zeros((width * 3 // 4, width), np.float32)
    cell = min(width // columns, len(share) // rows)
    for top, left in (cell * np.array(divmod(number, columns)) for number in range(count)):
        share[top : top + cell, left : left + cell] = drawn.silhouette(drawn.simple(rng).posed(rng, 0.8 * cell), cell)
    grain = 2 * rng.standard_normal((*share.shape, 1), np.float32)
    return (PAPER + soften(share, width / 3000)[..., None] * (LEAF - PAPER) + grain).astype(np.uint8)


def report(name: str, rgb: np.ndarray) -> None:
    found = len(analyze(rgb).leaves)
    print(f"{name}: {min(milliseconds(analyze, rgb) for _ in range(2)):.0f} ms; {found} found")


if __name__ == "__main__":
    with threadpool_limits(1):
        for side in (800, 2530, 8000):
            report(f"One leaf at {side**2 * 0.75e-6:.1f} MP", sheet_of_leaves(1, side))
        for leaves in (1, 10, 100):
            report(f"{leaves} at 12 MP", sheet_of_leaves(leaves, 4032))
