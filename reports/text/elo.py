"""Ratings computed from results, as text."""

from ...studies.elo import EloResult
from .. import words
from ..words import elo as say
from .layout import columns, notes, paragraph, sections

_SHOWN = 24


def elo_text(result: EloResult) -> str:
    clubs = say.active(result)
    rows = [
        (at, row["team"], f"{row['elo']:.0f}", words.number(row["change"], "+.0f"), row["matches"])
        for at, row in enumerate(clubs.head(_SHOWN).to_dict("records"), 1)
    ]
    rest = len(result.clubs) - len(rows)
    return sections(
        paragraph(say.basis(result), f"Settings: {say.options(result.settings)}"),
        paragraph(f"{say.headline(result)}.", *say.lead(result)),
        columns(["", "", "Elo", "change", "matches"], rows, "><>"),
        paragraph(f"With --out, clubs.csv has these and {rest:,} more.") if rest else "",
        notes(result.notes),
    )
