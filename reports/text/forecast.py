"""A forecast as text."""

import pandas as pd

from ...studies.fit import FitResult
from ...studies.forecast import ForecastResult
from ...studies.forecasting.projection import Projection
from ...studies.forecasting.timeline import Timeline
from .. import words
from ..words import forecast as say
from .fit import sampler_health
from .knockouts import europe_text, road_text
from .layout import columns, notes, paragraph, sections
from .needs import needs_text
from .outlook import zone_text

_MOST_MATCHES = 5
_MOST_MATCHDAYS = 10
_KEY = (
    "Expected final points come with the range that holds nine seasons in ten. An interval on a "
    "chance is a 90% one. Only what is proved reads 0% or 100%."
)
_MOST_INTERVALS = 2  # Zones, past which a line of the table would be too long.


def forecast_text(result: ForecastResult) -> str:
    projection = result.projection
    lines = [] if result.season.finished else words.open_lines(result)
    return sections(
        opening(result, projection),
        notes(filter(None, [say.overdue_cure(projection), *result.notes])),
        *(_clubs(result, method) for method in words.methods(result)),
        paragraph(_KEY) if lines else "",
        *(zone_text(result, line) for line in lines),
        _importance(result),
        *(_timeline(result, result.timeline) if result.timeline else ()),
        *(needs_text(result, result.team[projection.lead]) if result.team else ()),
        europe_text(result),
        road_text(result),
        sampler_health(result),
    )


def opening(result: FitResult, projection: Projection) -> str:
    """What the answer rests on, starting with how old that is."""
    parts = [say.freshness(projection), say.simulated(result, projection)]
    parts += [say.fitted_on(projection), say.assumed(projection)]
    return "\n".join(map(paragraph, filter(None, parts)))


def _clubs(result: ForecastResult, method: str) -> str:
    now = result.standings.set_index("team")
    points = result.points[result.points["method"] == method].set_index("team").loc[now.index]
    table: list[tuple[str, list[object]]] = [
        ("", list(now["rank"])),
        (words.METHOD_NAMES[method] * (len(result.fits) > 1), list(now.index)),
        *([("group", list(now["group"]))] if "group" in now else []),
        ("P", list(now["played"])),
        ("GD", [words.number(n, "+.0f") for n in now["goals_for"] - now["goals_against"]]),
        ("Pts", list(now["points"])),
        ("expect", [f"{mean:.1f}" for mean in points["expected"]]),
        ("range", list(map(words.points_range, points["lower"], points["upper"]))),
    ]
    if result.season.finished:
        del table[-2:]
    for line in result.lines:
        rows = words.rows_of(result.chances, method, line).set_index("team").loc[now.index]
        status, ranges = rows["status"], map(words.short_range, rows["lower"], rows["upper"])
        table.append((line.zone.name, list(map(words.chance, rows["probability"], status))))
        if len(result.lines) <= _MOST_INTERVALS:
            remarks = [r if s == "open" else s for r, s in zip(ranges, status, strict=True)]
            title = "interval" * (method == "bayes" and not result.season.finished)
            table.append((title, list(remarks)))
    header, cells = zip(*table, strict=True)
    return columns(header, zip(*cells, strict=True), "><>")


def _importance(result: ForecastResult) -> str:
    goals = {line.zone.name: words.short_goal(line).lower() for line in result.lines}
    biggest = say.biggest_matches(result.importance, result.projection.lead, _MOST_MATCHES)
    rows = [
        (
            say.when(row),
            say.match(row),
            f"{row['team']}, {goals[row['zone']]}",
            *(words.percent(row[name]) for name in ("if_win", "if_draw", "if_loss")),
        )
        for row in biggest.to_dict("records")
    ]
    header = ["", "match", "at stake", "win", "draw", "lose"]
    return f"The matches that matter most\n{columns(header, rows, '><<>')}" if rows else ""


def _timeline(result: ForecastResult, timeline: Timeline) -> list[str]:
    parts, method = [], result.projection.lead
    matchdays = words.thinned(timeline.chances["matchday"].unique().tolist(), _MOST_MATCHDAYS)
    for line in words.open_lines(result):
        rows = words.rows_of(timeline.chances, method, line)
        shown = rows.assign(text=list(map(words.chance, rows["probability"], rows["status"])))
        grid = shown.pivot(index="team", columns="matchday", values="text")
        cut = words.rows_of(timeline.cutlines, method, line).set_index("matchday").loc[matchdays]
        body = [
            *grid.loc[result.standings["team"], matchdays].itertuples(),
            ("Expected cut line", *(f"{mean:.1f}" for mean in cut["expected"])),
            ("Points for 90%", *("none" if pd.isna(n) else n for n in cut["needed"])),
        ]
        title = paragraph(f"{words.capital(line.zone.label)}, after each matchday")
        parts.append(f"{title}\n{columns(['', *map(str, matchdays)], body, '<>')}")
    return parts
