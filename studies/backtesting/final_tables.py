"""Forecasts of a final table, set against the table that came."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...data.cutoff import Cutoff, known_at
from ...models.scoring import central_interval
from ...models.strengths import Floats, Strengths
from ...simulation.known import known_of
from ...simulation.play import season_tournament
from ...simulation.standings import standings
from ..summaries.outlook import open_lines_of, simulate
from .walk import Step

LEVELS = (0.5, 0.8, 0.9)
_STAGES = 4

TableCheck = tuple[pd.DataFrame, pd.DataFrame]


def checkpoints(steps: Sequence[Step]) -> list[Step]:
    """In each finished season, the first day of each quarter of its matches that is scored."""
    first: dict[object, Step] = {}
    for step in steps:
        if step.season.finished:
            first.setdefault(
                (step.season, _STAGES * _played(step) // len(step.season.results)), step
            )
    return list(first.values())


def check_table(
    step: Step, strengths: Strengths, *, runs: int, seed: int, threads: int | None
) -> TableCheck:
    """The chance of each club and zone, and the intervals for points and cut lines."""
    then = known_at(step.season, Cutoff(step.day))
    tournament = season_tournament(then, known_of(then))
    tally = simulate(then, tournament, strengths, runs=runs, seed=seed, threads=threads)
    real = standings(step.season).set_index("team").loc[then.clubs.index]
    rank, points = real["rank"].to_numpy(), real["points"].to_numpy()

    def ranges(quantity: str, names: Sequence[str], counts: Floats, came: Floats) -> pd.DataFrame:
        tables = []
        for level in LEVELS:
            first, last, held = central_interval(counts / counts.sum(axis=1, keepdims=True), level)
            ends = {"lower": tally.points[first], "upper": tally.points[last], "holds": held}
            key = {"quantity": quantity, "of": names, "level": level}
            tables.append(pd.DataFrame(key | ends | {"real": came}))
        return pd.concat(tables)

    zones = []
    intervals = [ranges("points", list(real.index), tally.club_points.astype(float), points)]
    for line in open_lines_of(then):
        zone = line.zone
        inside = (zone.first <= rank) & (rank <= zone.last)
        chance = tally.by_club((zone.first, zone.last)).sum(axis=(0, 1)) / runs
        zones.append(
            pd.DataFrame(
                {"team": real.index, "zone": zone.name, "probability": chance, "happened": inside}
            )
        )
        came = points[rank == line.rank]  # One for each group.
        counts = tally.by_points((line.rank, line.rank)).sum(axis=(0, 1)) * np.ones((len(came), 1))
        intervals.append(ranges("cut line", [zone.name] * len(came), counts, came))
    when: dict[str, Any] = {"season": then.name, "date": step.day, "played": _played(step)}
    return (
        pd.concat(zones or [pd.DataFrame()], ignore_index=True).assign(**when),
        pd.concat(intervals, ignore_index=True).assign(**when),
    )


def _played(step: Step) -> int:
    return int((step.season.results["date"] < step.day).sum())
