"""What each club needs, one club at a time."""

from collections.abc import Iterable

from markupsafe import Markup

from ...studies.forecast import ForecastResult
from ...studies.forecasting.needs import Needs
from .. import words
from ..columns import Cell, Column, number_column, shade, text_column
from ..kit.layout import Section, details, figure, grid, join, paragraph, render, section
from ..kit.tables import table
from ..words import needs as say
from ..words.forecast import match, when
from ..words.needs import Need
from ..words.numbers import Row
from .timeline import club_chart

_MOST_MARGINS = 7


def needs_section(result: ForecastResult) -> Section | None:
    if result.season.finished:
        return None
    method = result.projection.lead
    clubs = dict(result.detail.needs[method])
    if asked := result.team.get(method):
        clubs[asked.team] = asked
    if not clubs:
        return None
    panels = {team: _panel(result, clubs[team]) for team in sorted(clubs, key=str.casefold)}
    first = asked.team if asked else _most_in_doubt(result)
    return section(
        "What does each club need?",
        render("picker.html", panels=panels, first=first),
        paragraph(
            "Totals are final points. Sure is proved, counting ties on points against the club;",
            "every other figure is a share of the simulated seasons.",
            "A ? came up too seldom to tell.",
            small=True,
        ),
        short="One club",
    )


def _most_in_doubt(result: ForecastResult) -> str:
    rows = result.chances[result.chances["method"] == result.projection.lead]
    return str(
        (rows["probability"] * (1 - rows["probability"])).groupby(rows["team"]).sum().idxmax()
    )


def _panel(result: ForecastResult, needs: Needs) -> Markup:
    zones = say.by_zone(needs, words.open_lines(result))
    return join(
        [
            paragraph(say.standing(result.projection, result.standings, needs.team)),
            grid(*map(_zone, zones), columns=min(len(zones), 2)),
            club_chart(result, needs.team),
        ]
    )


def _zone(need: Need) -> Markup:
    title = f"{words.short_goal(need.line)}: {say.chance(need.overall[''])}"
    if need.settled:
        return figure(title, paragraph(say.verdict(need)))
    return figure(
        title,
        _needed(need),
        paragraph(need.caveat, small=True) if need.caveat else Markup(),
        _endings(need),
        details("By the overdue result", _by_overdue(need)),
        _goals(need),
        _matches(need),
        subtitle=say.verdict(need),
    )


def _safe(title: str, rows: Iterable[Row]) -> Column:
    said = [(say.chance(row), row["safe"]) for row in rows]
    cells = [Cell(text) if text == "?" else Cell(text, shade=shade(safe)) for text, safe in said]
    return Column(title, cells, kind="chance")


def _needed(need: Need) -> Markup:
    totals = zip(*map(need.needed, need.overall), strict=True)
    columns = [
        text_column("", [f"If it {g}" if g else "As things stand" for g in need.overall]),
        _safe("Chance", need.overall.values()),
        *(
            Column(level, list(map(Cell, each)), "Points needed")
            for level, each in zip(("50%", "90%", "99%", "Sure"), totals, strict=True)
        ),
    ]
    return table(columns, label=f"The points that {need.team} needs", sortable=False)


def _endings(need: Need) -> Markup:
    rows = need.endings[""]
    columns = [
        text_column("Ending with", [row["label"] for row in rows]),
        number_column("Points", [row["points"] for row in rows]),
        number_column("How likely", [row["share"] for row in rows], words.percent),
        _safe("Chance", rows),
    ]
    label = f"The chance for {need.team} by its remaining results"
    return table(columns, label=label, sortable=False) if len(rows) > 1 else Markup()


def _by_overdue(need: Need) -> Markup:
    labels = [row["label"] for row in need.endings[need.splits[0]]] if need.splits else []
    if len(labels) < 2:
        return Markup()
    columns = [_safe(f"If it {given}", need.endings[given]) for given in need.splits]
    label = f"The chance for {need.team} by its overdue result"
    return table([text_column("Then", labels), *columns], label=label, sortable=False)


def _goals(need: Need) -> Markup:
    if not (sentence := say.goals_matter(need)):
        return Markup()
    columns = [
        _safe(words.number(row["goal_difference"], "+.0f"), [row])
        for row in need.common_margins(_MOST_MARGINS)
    ]
    label = "The chance by final goal difference"
    return join(
        [paragraph(sentence, f"{label}:", small=True), table(columns, label=label, sortable=False)]
    )


def _matches(need: Need) -> Markup:
    rows, outcomes = need.matches, {"if_home": "Home", "if_draw": "Draw", "if_away": "Away"}
    columns = [
        text_column("Other matches", map(match, rows), notes=map(when, rows)),
        text_column("Root for", map(say.root_for, rows)),
        *(
            number_column(title, [row[name] for row in rows], words.percent, group="Chance after")
            for name, title in outcomes.items()
        ),
    ]
    label = f"Other matches that matter to {need.team}"
    return table(columns, label=label, sortable=False) if rows else Markup()
