"""The replication of the thresholds paper as text."""

from ...studies.replication.outside import ADDRESSES
from ...studies.replication.thresholds import ThresholdsReplication
from .. import words
from ..words import replication as said
from .layout import columns, notes, paragraph, sections

_MOST_MISSES = 6
_IN_DOUBT = (0.01, 0.99)


def replication_text(result: ThresholdsReplication) -> str:
    verdicts = [
        (said.number_of(name), said.SUBJECTS[name], said.verdict(result, name))
        for name in result.exhibits
    ]
    return sections(
        paragraph(f"{said.PAPER}, with {result.run.runs:,} seasons for each simulated column."),
        notes(result.notes),
        paragraph(f"{said.headline(result)}.", *said.findings(result)),
        columns(["", "", "cells that agree"], verdicts, "<"),
        _table9(result),
        *(_misses(result, name) for name in result.exhibits),
        paragraph(*said.wrong_rating(result)),
        _missing(result),
    )


def _table9(result: ThresholdsReplication) -> str:
    cells = result.exhibits["table9"]
    cells = cells[cells["published"].between(*_IN_DOUBT)]
    rows = []
    for _, ways in cells.groupby(["competition", "zone", "points"], sort=False):
        last = ways.to_dict("records")[-1]
        interval = words.percent_range(last["lower"], last["upper"])
        rows.append(
            [said.cell_name(last), last["printed"], *map(said.fine_percent, ways["ours"]), interval]
        )
    return columns(
        ["Table 9", "paper", "its coefficients", "MLE", "Bayes", "90% interval"], rows, "<>"
    )


def _misses(result: ThresholdsReplication, name: str) -> str:
    cells = said.misses(result, name)
    if cells.empty:
        return ""
    largest = cells.loc[
        (cells["difference"] / cells["published"]).abs().nlargest(_MOST_MISSES).index
    ]
    rows = [
        (
            said.cell_name(row),
            row["printed"],
            said.like_printed(row),
            said.like_printed(row, "difference"),
        )
        for row in largest.sort_index().to_dict("records")
    ]
    title = said.number_of(name) + f", {len(rows)} of {len(cells)} misses" * (
        len(rows) < len(cells)
    )
    table = columns([title, "published", "ours", "difference"], rows, "<>")
    return f"{table}\n{paragraph(*said.causes(result, name))}"


def _missing(result: ThresholdsReplication) -> str:
    if not result.missing:
        return ""
    paths = dict.fromkeys(path for each in result.missing.values() for path in each)
    tables = words.listed(map(said.number_of, result.missing))
    intro = f"For {tables}, save these files in a folder and name it with --data."
    return "\n".join([paragraph(intro), *(f"{path}\n    {ADDRESSES[path]}" for path in paths)])
