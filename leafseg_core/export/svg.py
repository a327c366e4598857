"""A result's outlines as an SVG file, in the photo's own pixels."""

from itertools import chain

from leafseg_core.export.columns import Json


def outline_svg(result: Json) -> str:
    """One path for each leaf, with its holes cut out."""
    width, height = result["width"], result["height"]
    paths = "".join(
        f'<path id="leaf-{number}" d="{"".join(map(_ring, [leaf["outline"], *leaf["holes"]]))}"/>\n'
        for number, leaf in enumerate(result["leaves"], 1)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:d}" height="{height:d}" '
        f'viewBox="0 0 {width:d} {height:d}" fill="#2e7d32" fill-rule="evenodd">\n{paths}</svg>\n'
    )


def _ring(points: list[list[float]]) -> str:
    return ("M" + " ".join(["%.7g,%.7g"] * len(points)) + "Z") % tuple(chain.from_iterable(points))
