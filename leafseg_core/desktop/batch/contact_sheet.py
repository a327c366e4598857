"""A run's summary, and a web page of its overlays with the doubtful ones first."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2

from leafseg_core.desktop.batch.names import OVERLAY
from leafseg_core.export.columns import Json


@dataclass(frozen=True, slots=True)
class Card:
    """The little that is kept of each photo until the run ends."""

    name: str
    file: str
    picture: str | None
    leaves: int
    caption: str
    doubts: tuple[str, ...]
    scale_doubts: tuple[str, ...] = ()


def card_of(name: str, entry: Json) -> Card:
    file, result = entry["file"], entry["result"]
    if result is None:
        return Card(name, file, None, 0, "Not read", (entry["error"],))
    leaves, doubts = result["leaves"], {_worded(warning, result): warning["code"] for warning in result["warnings"]}
    of_scale = tuple(message for message, code in doubts.items() if code.startswith(("scale-", "sheet-")))
    picture = quote(os.fsencode(name + OVERLAY))
    return Card(name, file, picture, len(leaves), _caption(leaves), tuple(doubts), of_scale)


def _worded(warning: Json, result: Json) -> str:
    """With the numbers of all the leaves that it is about, where there are several leaves."""
    numbers = [str(each["leaf"]) for each in result["warnings"] if each["code"] == warning["code"] and each.get("leaf")]
    about = (
        f"{'Leaf' if len(numbers) == 1 else 'Leaves'} {', '.join(numbers)}: "
        if numbers and result["leaves"][1:]
        else ""
    )
    return about + warning["message"]


def summary(cards: list[Card], reused: int = 0) -> str:
    read = [card for card in cards if card.picture]
    counts = {
        "unchanged since the last run": reused,
        "with no leaf": sum(not card.leaves for card in read),
        "with warnings": sum(bool(card.leaves and card.doubts) for card in read),
        "not read": len(cards) - len(read),
    }
    leaves = sum(card.leaves for card in read)
    total = f"{leaves:,} {'leaf' if leaves == 1 else 'leaves'} in {len(cards):,} photo{'' if len(cards) == 1 else 's'}"
    return "; ".join([total, *(f"{count:,} {what}" for what, count in counts.items() if count)])


def write_contact_sheet(cards: list[Card], notes: list[str], shapes: str, out: Path, path: Path) -> None:
    """`shapes` is HTML already."""
    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    worst_first = sorted(cards, key=lambda card: (bool(card.picture), bool(card.leaves), -len(card.doubts)))
    page = template.stream(summary=summary(cards), cards=worst_first, notes=notes, shapes=shapes, out=out)
    page.dump(str(path), "utf-8", "backslashreplace")


def _caption(leaves: list[Json]) -> str:
    if not leaves:
        return "No leaf"
    leaf = leaves[0]
    parts = [f"{leaf['area_cm2']:.2f} cm²" if leaf.get("area_cm2") else f"{leaf['area_px']:,.0f} px"]
    if leaf.get("arrangement"):
        parts.append(leaf["arrangement"])
    if (leaf.get("leaflet_count") or 0) > 1:
        parts.append(f"{leaf['leaflet_count']} leaflets")
    if leaf.get("species"):
        parts.append(f"{'' if leaf['confident'] else 'perhaps '}{leaf['species'][0]['name']}")
    return (f"{len(leaves)} leaves, the largest " if len(leaves) > 1 else "") + ", ".join(parts)
