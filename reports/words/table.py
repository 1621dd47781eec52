"""The standings in words, the same in the terminal and on the page."""

import pandas as pd

from ...studies.table import TableResult
from .. import words

COUNT_HEADINGS = {
    "played": "P",
    "won": "W",
    "drawn": "D",
    "lost": "L",
    "goals_for": "GF",
    "goals_against": "GA",
}


def headline(result: TableResult) -> str:
    season, leaders = result.season, result.standings[result.standings["rank"] == 1]
    if season.results.empty:
        return "No match has been played yet"
    if len(leaders) > 1:
        return f"The {'final' if season.finished else 'current'} tables of {len(leaders)} groups"
    team, points = leaders[["team", "points"]].iloc[0]
    verb = "finished top" if season.finished else "lead"
    return f"{team} {verb} on {words.counted(points, 'point')}"


def basis(result: TableResult) -> str:
    season = result.season
    last = season.results["date"].max()
    played = f"{len(season.results):,} of {words.counted(len(season.fixtures), 'fixture')} played"
    return f"{played}, the last on {words.day(last)}." if pd.notna(last) else f"{played}."
