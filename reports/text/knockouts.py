"""The knockout rounds, their money and European places as text."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ...studies.forecast import ForecastResult
from ...studies.forecasting.knockouts import Road
from .. import words
from ..words import knockouts as say
from ..words.forecast import match, when
from .layout import columns, paragraph, sections

_MOST_CLUBS = 12  # The report and the files have them all.

Table = list[tuple[str, Sequence[object]]]


def chance_table(
    zones: Mapping[str, pd.DataFrame], teams: Sequence[str], *more: tuple[str, Sequence[object]]
) -> str:
    """The last zone comes with its interval."""
    table: Table = [("", teams)]
    for zone, every in zones.items():
        rows = every.loc[list(teams)]
        table.append((zone, list(map(words.chance, rows["probability"], rows["status"]))))
    if any(ranges := list(map(words.short_range, rows["lower"], rows["upper"]))):
        table.append(("interval", ranges))
    header, cells = zip(*table, *more, strict=True)
    return columns(header, zip(*cells, strict=True), "<>")


def road_text(result: ForecastResult) -> str:
    if (road := result.road) is None:
        return ""
    method = result.projection.lead
    zones = say.in_play(say.by_zone(road.chances, method))
    own = [needs.team for needs in result.team.values()][:1]
    out = pd.DataFrame({zone: rows["status"] == "eliminated" for zone, rows in zones.items()})
    alive = list(out.index[~out.all(axis=1)])
    teams, money = list(dict.fromkeys([*alive[:_MOST_CLUBS], *own])), []
    if road.money is not None:
        rows = road.money[road.money["method"] == method].set_index("team").loc[teams]
        money = [("prizes, €m", list(map(say.millions, rows["expected"])))]
        money += [("range", list(map(_range, rows["expected"], rows["lower"], rows["upper"])))]
    rest = "--out writes every club." * (len(alive) > _MOST_CLUBS)
    opening = paragraph(f"{say.title(road)}.", say.verdict(road), say.basis(road), rest).rstrip()
    return sections(
        f"{opening}\n{chance_table(zones, teams, *money)}",
        _ties(road),
        *(part for team in own for part in (_places(road, team), _matches(road, team))),
    )


def europe_text(result: ForecastResult) -> str:
    if result.europe is None:
        return ""
    zones = say.by_zone(result.europe.chances, result.projection.lead)
    likely = zones["any-europe"]["probability"] >= 0.001
    teams = [team for team in result.standings["team"] if likely[team]]
    return (
        f"{paragraph('European places.', say.europe_basis(result))}\n{chance_table(zones, teams)}"
    )


def _range(expected: float, lower: float, upper: float) -> str:
    """Nine seasons in ten may bring one total while a long shot lifts the expected one."""
    return say.span(lower, upper) or say.millions(lower) * bool(say.span(lower, expected))


def _ties(road: Road) -> str:
    rows = road.ties[road.ties["method"] == road.projection.lead]
    body = [
        (
            row["stage"],
            row["team"],
            row["guest"] if row["team"] == row["host"] else row["host"],
            "" if pd.isna(row["lead"]) else words.number(row["lead"], "+.0f"),
            words.percent(row["probability"]),
            say.millions(row["value"]),
        )
        for row in rows.to_dict("records")
    ]
    header = ["", "club", "against", "lead", "through", "worth, €m" * (road.money is not None)]
    return f"Ties still to be decided\n{columns(header, body, '<<<>')}" if body else ""


def _places(road: Road, team: str) -> str:
    rows = road.place_values(team)
    body = [
        [
            say.versus(int(each["rank"].iloc[0])),
            *(
                say.gain(value) if outcome == "euros" else say.points(value)
                for outcome, value in zip(each["outcome"], each["value"], strict=True)
            ),
        ]
        for _, each in rows[rows["share"] >= say.NEAR_THE_LINE].groupby("rank")
    ]
    header = ["", *("€m" if name == "euros" else name for name in rows["outcome"].unique())]
    title = paragraph(f"What a place is worth to {team}, in percentage points")
    return f"{title}\n{columns(header, body, '<>')}" if body else ""


def _matches(road: Road, team: str) -> str:
    if road.money is None:
        return ""
    rows = road.match_values(team)
    body = [
        (
            when(row),
            match(row),
            *(say.millions(row[name]) for name in ("if_win", "if_draw", "if_loss")),
            say.gain(row["value"]),
        )
        for row in rows[rows["method"] == road.projection.lead].to_dict("records")
    ]
    header = ["", "match", "win", "draw", "lose", "a win is worth"]
    title = paragraph(f"{team}’s expected prize money after each result, in €m")
    return f"{title}\n{columns(header, body, '><>')}" if body else ""
