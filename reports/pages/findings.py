"""The sentences with which a page opens, and those that set the model against what happened."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from ...studies.fit import FitResult
from ...studies.summaries.outlook import Line, Outlook
from .. import words

_SURPRISING = 0.05
_NARROWEST_ELO_SPREAD = 30  # Below it, a lead of 100 points is far outside the ratings.


class Outcome(NamedTuple):
    """The real clubs that ended on one total and met one fate."""

    points: int
    succeeded: bool  # In the line's `aim`.
    teams: list[str]


def headline_lines(outlook: Outlook) -> list[Line]:
    """At most two: the first and the last."""
    lines = words.open_lines(outlook) or list(outlook.lines)
    return lines[:1] + lines[1:][-1:]


def headline(outlook: Outlook) -> str:
    """Such as "17 points should be enough for the top 8, and 10 for the top 24"."""
    parts: list[str] = []
    for line in headline_lines(outlook) if words.open_lines(outlook) else []:
        if (total := words.safe_total(outlook, line)) is not None:
            enough = f"{words.counted(total, 'point')} should be enough"
            aim = f"{'to avoid' if line.to_avoid else 'for'} the {line.zone.label}"
            better = "" if words.rises(line) else " or better"
            parts.append(f"{words.number(total) if parts else enough} {aim}{better}")
    return ", and ".join(parts) or "How many points does it take?"


def caution(outlook: Outlook, standings: pd.DataFrame | None) -> str:
    """A real club that reached a headline's total and still missed out, if there is one."""
    for line in filter(words.rises, headline_lines(outlook)):
        failed = [each for each in outcomes(line, standings) if not each.succeeded]
        total = words.safe_total(outlook, line)
        if failed and total is not None and failed[-1].points >= total:
            return f"That is no guarantee: {told(line, failed[-1])}."
    return ""


def outcomes(line: Line, standings: pd.DataFrame | None) -> list[Outcome]:
    """From the lowest total up. Empty without a real final table."""
    if standings is None:
        return []
    teams: dict[tuple[int, bool], list[str]] = {}
    for team, rank, points in zip(*(standings[c] for c in ("team", "rank", "points")), strict=True):
        inside = line.zone.first <= rank <= line.zone.last
        teams.setdefault((points, inside != line.to_avoid), []).append(team)
    return [Outcome(*key, teams[key]) for key in sorted(teams)]


def surprises(curve: "pd.Series[float]", real: Sequence[Outcome]) -> list[tuple[Outcome, float]]:
    """The outcomes that the curve made unlikely, each with its chance."""
    aimed = curve.to_dict()
    chances = [
        (each, aimed[each.points] if each.succeeded else 1 - aimed[each.points])
        for each in real
        if each.points in aimed
    ]
    return [(each, chance) for each, chance in chances if chance < _SURPRISING]


def told(line: Line, outcome: Outcome) -> str:
    """Such as "Dinamo Zagreb missed the top 24 on 11 points"."""
    points, succeeded, teams = outcome
    if words.rises(line):
        verbs = ("finished in", "avoided") if line.to_avoid else ("missed", "secured")
    else:  # A club can be outside a mid-table zone by doing better.
        verbs = ("finished outside", "finished in")
    who = words.listed(teams) if len(teams) <= 3 else words.counted(len(teams), "club")
    return f"{who} {verbs[succeeded]} the {line.zone.label} on {words.counted(points, 'point')}"


def real_cut_line(shares: "pd.Series[float]", real: int) -> str:
    """How unusual the real cut line was. `shares` are by points."""
    likeliest = shares.index[int(shares.argmax())]
    if real == likeliest:
        return f"It really was {words.number(real)}."
    tail = shares[shares.index >= real if real > likeliest else shares.index <= real].sum()
    return (
        f"It was really {words.number(real)}. The model puts it that "
        f"{'high' if real > likeliest else 'low'} in {words.percent(tail)} of seasons."
    )


def fit_headline(result: FitResult) -> str:
    if not result.training.matches.rated:
        return f"Playing at home means {_goals(_lead_parameters(result)['estimate']['home'])}"
    gap, slope = _slope(result)
    return f"A lead of {gap} means {_goals(_lead_parameters(result)['estimate'][slope])}"


def effects(result: FitResult) -> list[str]:
    """What the parameters mean in goals."""
    rows, (gap, slope) = _lead_parameters(result), _slope(result)

    def effect(name: str, label: str = "") -> str:
        ends = [words.number(math.expm1(rows[end][name]), "+.0%") for end in ("lower", "upper")]
        return f"{_goals(rows['estimate'][name])} ({label}{' to '.join(ends)})"

    return [
        f"Against an equal, a club expects {math.exp(rows['estimate']['intercept']):.2f} goals "
        f"away, and {effect('home', '90% interval ')} at home.",
        f"A lead of {gap} means {effect(slope)}." if slope in rows.index else "",
    ]


def _lead_parameters(result: FitResult) -> pd.DataFrame:
    table = result.parameters
    return table[table["method"] == words.lead_method(result.fits)].set_index("parameter")


def _slope(result: FitResult) -> tuple[str, str]:
    """A gap in ratings that a reader can picture, and the parameter that goes with it."""
    scale = result.training.matches.scale
    if scale < _NARROWEST_ELO_SPREAD:
        return f"{scale:.3g} rating points", "elo"
    return "100 rating points", "elo_per_100"


def _goals(log_ratio: float) -> str:
    return f"{abs(math.expm1(log_ratio)):.0%} {'more' if log_ratio >= 0 else 'fewer'} goals"
