"""The standings."""

import pandas as pd
from markupsafe import Markup

from ...data.format import Zone
from ...studies.table import TableResult
from .. import words
from ..columns import number_column, text_column
from ..kit.layout import figure, page, paragraph, section
from ..kit.tables import table
from ..words import table as say


def table_page(result: TableResult) -> str:
    season, standings = result.season, result.standings
    format = season.format
    groups = (
        standings.groupby("group", dropna=False) if "group" in standings else [(None, standings)]
    )
    tables = [
        figure(f"Group {name}", ranked) if isinstance(name, str) else ranked
        for name, rows in groups
        for ranked in [standings_table(rows, format.zones)]
    ]
    steps = format.tiebreakers if season.finished else format.provisional_tiebreakers
    order = ", ".join(step.name.lower().replace("_", " ") for step in steps)
    zones = [
        f"{words.capital(zone.label)}: {words.places(zone)}"
        + (f", {zone.meaning}." if zone.meaning else ".")
        for zone in format.zones
    ]
    return page(
        result,
        title=season.title,
        headline=say.headline(result),
        basis=[say.basis(result)],
        sections=[
            section(
                "Final table" if season.finished else "The table so far",
                *tables,
                paragraph(*zones, small=True),
                paragraph(f"Tie-breakers, in order: {order}." if steps else "", small=True),
            )
        ],
    )


def standings_table(rows: pd.DataFrame, zones: tuple[Zone, ...]) -> Markup:
    """One group's table, ruled at the edges of its zones."""
    return table(
        [
            number_column("Place", rows["rank"]),
            text_column("Club", rows["team"]),
            *(number_column(title, rows[name]) for name, title in say.COUNT_HEADINGS.items()),
            number_column("GD", rows["goals_for"] - rows["goals_against"], "+.0f"),
            number_column("Pts", rows["points"], strong=True),
        ],
        label="Standings",
        lines={end for zone in zones for end in (zone.first - 1, zone.last) if end < len(rows)},
    )
