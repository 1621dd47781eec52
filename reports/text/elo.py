"""Ratings computed from results, as text."""

from ...studies.elo import EloResult
from .. import words
from ..words import elo as said
from .layout import columns, notes, paragraph, sections

_SHOWN = 24


def elo_text(result: EloResult) -> str:
    clubs = said.active(result)
    rows = [
        (at, row["team"], f"{row['elo']:.0f}", words.number(row["change"], "+.0f"), row["matches"])
        for at, row in enumerate(clubs.head(_SHOWN).to_dict("records"), 1)
    ]
    rest = len(result.clubs) - len(rows)
    return sections(
        paragraph(said.basis(result), f"Settings: {said.options(result.settings)}"),
        paragraph(f"{said.headline(result)}.", *said.lead(result)),
        columns(["", "", "Elo", "change", "matches"], rows, "><>"),
        paragraph(f"With --out, clubs.csv has these and {rest:,} more.") if rest else "",
        notes(result.notes),
    )
