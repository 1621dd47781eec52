"""What one club needs, as text."""

from ...studies.forecast import ForecastResult
from ...studies.forecasting.needs import Needs
from .. import words
from ..words import needs as say
from ..words.forecast import match, when
from ..words.needs import Need
from .layout import columns, paragraph

_MOST_MARGINS = 9


def needs_text(result: ForecastResult, needs: Needs) -> list[str]:
    parts = [paragraph(say.standing(result.projection, result.standings, needs.team))]
    for need in say.by_zone(needs, words.open_lines(result)):
        tables = () if need.settled else (_needed, _endings, _by_overdue, _goals, _matches)
        shown = "\n\n".join(filter(None, (table(need) for table in tables)))
        parts.append(f"{paragraph(say.verdict(need))}\n{shown}".rstrip())
    return parts


def _needed(need: Need) -> str:
    rows = [
        (
            f"if it {given} ({words.percent(row['share'])})" if given else "as things stand",
            say.chance(row),
            *need.needed(given),
        )
        for given, row in need.overall.items()
    ]
    table = columns(["", "chance", "points for 50%", "90%", "99%", "guaranteed"], rows, "<>")
    return f"{table}\n{need.caveat}".rstrip()


def _endings(need: Need) -> str:
    rows = [
        (row["label"], row["points"], words.percent(row["share"]), say.chance(row))
        for row in need.endings[""]
    ]
    header = ["ending with", "points", "how likely", "chance"]
    return columns(header, rows, "<>") if len(rows) > 1 else ""


def _by_overdue(need: Need) -> str:
    """Whichever list is the longer runs down the side."""
    labels = [row["label"] for row in need.endings[need.splits[0]]] if need.splits else []
    if len(labels) < 2:
        return ""
    cells = {given: list(map(say.chance, need.endings[given])) for given in need.splits}
    if len(labels) < len(cells):
        return columns(["then", *labels], ([f"if it {k}", *v] for k, v in cells.items()), "<>")
    then = [f"then {label}" for label in labels]
    return columns(["if it", *cells], zip(then, *cells.values(), strict=True), "<>")


def _goals(need: Need) -> str:
    if not (sentence := say.goals_matter(need)):
        return ""
    rows = need.common_margins(_MOST_MARGINS)
    header = ["final goal difference", *(words.number(r["goal_difference"], "+.0f") for r in rows)]
    return f"{paragraph(sentence)}\n{columns(header, [['chance', *map(say.chance, rows)]], '<>')}"


def _matches(need: Need) -> str:
    rows = [
        (
            when(row),
            match(row),
            say.root_for(row),
            *(words.percent(row[name]) for name in ("if_home", "if_draw", "if_away")),
        )
        for row in need.matches
    ]
    header = ["", "other matches", "root for", "home win", "draw", "away win"]
    return columns(header, rows, "><<>") if rows else ""
