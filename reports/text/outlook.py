"""The curve, the points needed and the cut line as text."""

import pandas as pd

from ...studies.summaries.outlook import LEVELS, Line, Outlook
from .. import words
from ..words.numbers import Row
from .layout import columns, paragraph

_MOST_ROWS = 12
_IN_DOUBT = (0.005, 0.9995)
_LIKELY_CUT = 0.05


def zone_text(outlook: Outlook, line: Line, standings: pd.DataFrame | None = None) -> str:
    """`standings` is the real final table, where there is one."""
    label = line.zone.label
    heading = (
        label[:1].upper() + label[1:] + (f": {line.zone.meaning}" if line.zone.meaning else "")
    )
    parts = [
        _curve(outlook, line, standings),
        _needed(outlook, line),
        _cut(outlook, line, standings),
    ]
    return "\n".join([paragraph(heading), *filter(None, parts)])


def _curve(outlook: Outlook, line: Line, standings: pd.DataFrame | None) -> str:
    curve = outlook.curve[outlook.curve["zone"] == line.zone.name]
    totals = sorted(set(curve.loc[curve["probability"].between(*_IN_DOUBT), "points"]))
    if not totals:
        return ""
    needed = set(outlook.needed.loc[outlook.needed["zone"] == line.zone.name, "points"].dropna())
    totals = sorted({*totals[:: -(-len(totals) // _MOST_ROWS)], *needed.intersection(totals)})
    table: dict[str, list[object]] = {"points": list(totals)}
    for method in curve["method"].unique():
        rows = words.rows_of(curve, method, line).set_index("points").reindex(totals)
        table[words.METHOD_NAMES[method]] = list(map(words.percent, rows["probability"]))
        if method == "bayes":
            table["90% interval"] = list(map(words.percent_range, rows["lower"], rows["upper"]))
    if standings is not None:
        inside = standings["rank"].between(line.zone.first, line.zone.last)
        on_total = [inside[standings["points"] == total] for total in totals]
        table["really"] = [f"{on.sum()} of {len(on)}" if len(on) else "" for on in on_total]
    return columns(list(table), zip(*table.values(), strict=True), ">")


def _needed(outlook: Outlook, line: Line) -> str:
    each = []
    for method in outlook.needed["method"].unique():
        totals = map(_total, words.rows_of(outlook.needed, method, line).to_dict("records"))
        each.append(f"{words.METHOD_NAMES[method]} {' / '.join(totals)}")
    levels = " / ".join(f"{level:.0%}"[:-1] for level in LEVELS)
    purpose = " to stay out" if line.to_avoid else " for this or better" * (line.zone.first > 1)
    return paragraph(f"Points needed{purpose} at {levels}%: {'; '.join(each)}")


def _total(row: Row) -> str:
    if pd.isna(row["points"]):
        return "none"
    if pd.isna(row["lower"]) or (pd.notna(row["upper"]) and row["lower"] == row["upper"]):
        return str(row["points"])
    upper = "none" if pd.isna(row["upper"]) else row["upper"]
    return f"{row['points']} ({row['lower']}–{upper})"


def _cut(outlook: Outlook, line: Line, standings: pd.DataFrame | None) -> str:
    method = words.lead_method(outlook.cutlines["method"])
    cut = words.rows_of(outlook.cutlines, method, line)
    likely = cut[cut["probability"] >= min(_LIKELY_CUT, cut["probability"].max())]
    likely = likely.nlargest(5, "probability").sort_values("points")
    shares = map("{} ({})".format, likely["points"], map(words.percent, likely["probability"]))
    really = ""
    if standings is not None:
        real = standings.loc[standings["rank"] == line.rank, "points"]
        really = f"; really {', '.join(map(str, real))}"
    club = f"points of the {words.ordinal(line.rank)} club, {words.METHOD_NAMES[method]}"
    return paragraph(f"Cut line ({club}): {', '.join(shares)}{really}")
