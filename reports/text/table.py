"""The standings as text."""

import pandas as pd

from ...studies.table import TableResult
from ..words import table as say
from .layout import columns, notes, paragraph, sections


def table_text(result: TableResult) -> str:
    table = result.standings
    groups = table.groupby("group", dropna=False) if "group" in table else [(None, table)]
    tables = [
        (f"{paragraph(f'Group {name}')}\n" if isinstance(name, str) else "") + _standings(rows)
        for name, rows in groups
    ]
    return sections(paragraph(result.season.title), *tables, notes(result.notes))


def _standings(table: pd.DataFrame) -> str:
    difference = (table["goals_for"] - table["goals_against"]).map("{:+d}".format)
    shown = table.assign(difference=difference.replace("+0", "0"))
    names = {"rank": "", "team": "", **say.COUNT_HEADINGS, "difference": "GD", "points": "Pts"}
    return columns(list(names.values()), shown[list(names)].to_numpy().tolist(), "><>")
