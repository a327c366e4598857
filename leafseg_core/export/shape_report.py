"""Each group's mean shape, and the principal components of shape, as a fragment of HTML."""

from collections import Counter
from html import escape

import numpy as np

from leafseg_core.export.shapes import Shapes

FEWEST_SHAPES = 3
MOST_GROUPS = 24
MOST_DOTS = 3000
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a7d00", "#888888")  # colour-blind safe
SYMBOLS = "●▲■"


def principal_components(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of (leaf, point, 2) outlines: the scores, the shapes of the first two axes, and their shares of the variance."""
    flat = outlines.reshape(len(outlines), -1)
    flat = flat - flat.mean(axis=0)
    variances, axes = np.linalg.eigh(flat.T @ flat)
    first = axes[:, :-3:-1]
    first = first * np.sign(first[np.abs(first).argmax(axis=0), [0, 1]])  # the solver's signs are arbitrary
    return flat @ first, first.T.reshape(2, -1, 2), variances[:-3:-1] / max(variances.sum(), 1e-30)


def without_size(outlines: np.ndarray) -> np.ndarray:
    """Centred, and scaled to a root mean square radius of 1. They stay aligned from base to apex."""
    centred = outlines - outlines.mean(axis=1, keepdims=True)
    return centred / np.sqrt((centred**2).sum(axis=2).mean(axis=1))[:, None, None]


def shape_report(shapes: Shapes) -> str:
    """Empty for too few leaves."""
    if len(shapes.shapes) < FEWEST_SHAPES:
        return ""
    outlines, groups = without_size(np.array([shape.outline for shape in shapes.shapes])), np.array(shapes.groups())
    counts = Counter(groups.tolist())
    shown = sorted(group for group, _ in counts.most_common(MOST_GROUPS))
    styles = {group: (COLOURS[at % len(COLOURS)], SYMBOLS[at // len(COLOURS)]) for at, group in enumerate(shown)}
    means = "".join(
        _figure(
            _outline(outlines[groups == group].mean(axis=0), colour),
            f'<span style="color:{colour}">{symbol}</span> {escape(group)} ({counts[group]})',
        )
        for group, (colour, symbol) in styles.items()
    )
    scores, axes, shares = principal_components(outlines)
    extremes = "".join(
        _figure(_outline(outlines.mean(axis=0) + sign * 2 * spread * axis, "#888"), f"PC{at} {sign * 2:+} SD")
        for at, (axis, spread) in enumerate(zip(axes, scores.std(axis=0), strict=True), 1)
        for sign in (-1, 1)
    )
    titles = [f"{shape.file}, leaf {shape.leaf}" for shape in shapes.shapes]
    plot = _scatter(scores, shares, [styles.get(group, ("#888", "·")) for group in groups.tolist()], titles)
    some = f" The {MOST_GROUPS} largest of {len(counts)} groups are shown." if len(counts) > MOST_GROUPS else ""
    row = '<div style="display:flex;flex-wrap:wrap;gap:1rem;align-items:end">{}</div>'.format
    return (
        f"<h2>Mean shapes</h2><p>Blades without their stalks, base down, each scaled to one size.{some}</p>{row(means)}"
        f"<h2>Principal components of shape</h2>{row(plot + extremes)}"
    )


def _figure(picture: str, caption: str) -> str:
    style = "margin:0;width:7rem;overflow-wrap:anywhere"
    return f'<figure style="{style}">{picture}<figcaption>{caption}</figcaption></figure>'


def _outline(ring: np.ndarray, colour: str) -> str:
    points = " ".join(f"{x:.3f},{-y:.3f}" for x, y in ring.tolist())
    return f'<svg viewBox="-2 -2 4 4" aria-hidden="true"><polygon points="{points}" fill="{colour}"/></svg>'


def _scatter(scores: np.ndarray, shares: np.ndarray, styles: list[tuple[str, str]], titles: list[str]) -> str:
    low, high = scores.min(axis=0), scores.max(axis=0)
    places = (scores - (low + high) / 2) * (1, -1) * 440 / max((high - low).max(), 1e-9) + (260, 240)
    step = -(-len(scores) // MOST_DOTS)
    dots = "".join(
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}">{symbol}<title>{escape(title)}</title></text>'
        for (x, y), (colour, symbol), title in list(zip(places.tolist(), styles, titles, strict=True))[::step]
    )
    thinned = f"; one leaf in {step} is drawn" if step > 1 else ""
    return (
        '<svg viewBox="0 0 500 505" width="500" style="max-width:100%" role="img" aria-label="Leaves by shape" '
        'font-size="12" text-anchor="middle" dominant-baseline="middle" fill="currentColor">'
        f'<rect x="25" y="5" width="470" height="470" fill="none" stroke="#888"/>{dots}'
        f'<text x="260" y="492">PC1 ({shares[0]:.0%} of the variance){thinned}</text>'
        f'<text transform="translate(10 240) rotate(-90)">PC2 ({shares[1]:.0%})</text></svg>'
    )
