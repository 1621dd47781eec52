"""A forecast's tables, and a question's, as the bytes of their files."""

import codecs

import pandas as pd

from ...studies.ask import AskResult
from ...studies.forecast import ForecastResult
from ...studies.forecasting.projection import Projection
from ..words.forecast import MISSING_RESULTS
from ..words.knockouts import road_tables
from .tables import Files, csv, fit_files, outlook_files

_OF_A_CLUB = {
    "results": "club-results.csv",
    "totals": "club-totals.csv",
    "needed": "club-needed.csv",
    "goal_difference": "club-goal-difference.csv",
    "matches": "club-matches.csv",
}


def forecast_files(result: ForecastResult) -> Files:
    detail = result.detail
    tables = {
        "thresholds.csv": result.proved_curve,
        "points.csv": result.points.merge(detail.expected),
        "positions.csv": detail.positions,
        "standings.csv": result.standings,
        "predictions.csv": result.predictions,
        "importance.csv": result.importance,
        **road_tables(result.road),
    }
    clubs = [needs for method in detail.needs.values() for needs in method.values()]
    if clubs := clubs or list(result.team.values()):
        for name, file in _OF_A_CLUB.items():
            tables[file] = pd.concat([getattr(needs, name) for needs in clubs])
    if timeline := result.timeline:
        tables |= {"timeline.csv": timeline.chances, "timeline-cutlines.csv": timeline.cutlines}
    files = {name: csv(table) for name, table in tables.items() if table is not None}
    return outlook_files(result) | files | fit_files(result) | _missing(result.projection)


def ask_files(result: AskResult) -> Files:
    asked = result.answers.assign(question=result.question, given=" and ".join(result.given))
    return {"answer.csv": csv(asked)} | fit_files(result) | _missing(result.projection)


def _missing(projection: Projection) -> Files:
    overdue = projection.freshness.overdue
    form = overdue[["matchday", "date", "home", "away", "home_goals", "away_goals"]]
    # Without the mark, Excel garbles accented names, and they no longer match when added.
    return {MISSING_RESULTS: codecs.BOM_UTF8 + csv(form)} if len(form) else {}
