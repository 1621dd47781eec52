"""Plays a tournament many times over, on every core, and shows the seasons to a watcher."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..data.season import Season
from ..models.strengths import Indices, Strengths
from .deciders import play_deciders
from .known import OPEN, Known, given_outcomes, nothing_known
from .moving import Moving, play_out
from .ranking import Tables, rank_seasons
from .rules import Rules, Schedule, rules_of, schedule_of
from .scorelines import Factors, Scorelines, draw_scorelines
from .streams import substream

_SEASONS_IN_BLOCK = 4096
_SCORELINES_IN_BLOCK = 2**24  # Bounds memory, and the wait after Ctrl-C, in the largest leagues.
_SEASONS_ON_ONE_SCHEDULE = 500
_MATCHES_IN_TASK = 2048  # Enough for NumPy to work out several draws' rates in one go.
_GOALS, _LOTS, _MOVING, _DECIDERS = range(4)


@dataclass(frozen=True)
class Tournament:
    rules: Rules
    schedules: Sequence[Schedule]  # One real schedule, or a pool that is used in turn.
    # Of the one real schedule. Without it, every match is played afresh.
    known: Known | None = None
    deciders: tuple[int, ...] = ()  # Ranks below which clubs level on points play off.


def season_tournament(
    season: Season, known: Known | None = None, schedules: Sequence[Schedule] = ()
) -> Tournament:
    """By default, on the season's real schedule."""
    decider = season.format.decider
    deciders = decider.below if decider.on_points else ()
    return Tournament(rules_of(season), schedules or [schedule_of(season)], known, deciders)


@dataclass(frozen=True)
class Block:
    """Seasons that were simulated together, under one draw and one schedule."""

    draw: int
    first: int  # The number of its first season among that draw's.
    middle: int  # How many of its seasons lie in the first half of that draw's.
    scorelines: Scorelines  # By match and season.
    tables: Tables

    @property
    def halves(self) -> tuple[slice, slice]:
        """Its seasons in each half of the draw's. The halves differ by noise alone."""
        return slice(self.middle), slice(self.middle, None)


def play(
    tournament: Tournament,
    strengths: Strengths,
    watch: Callable[[Block], None],
    *,
    runs: int,
    seed: int,
    threads: int | None = None,
) -> None:
    """Share `runs` seasons evenly among the draws of `strengths`.

    `watch` is called from several threads in no fixed order, but one draw's blocks all come from
    one thread. The blocks depend on the seed alone, never on the threads.
    """
    draws = len(strengths)
    in_task = max(1, _MATCHES_IN_TASK // max(1, len(tournament.schedules[0].home)))
    stopped = threading.Event()

    def work(first: int) -> None:
        task = range(first, min(first + in_task, draws))
        for block in _blocks(tournament, strengths, task, runs, seed):
            if stopped.is_set():
                return
            watch(block)

    pool = ThreadPoolExecutor(threads or available_cores())
    try:
        list(pool.map(work, range(0, draws, in_task)))
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def runs_by_draw(runs: int, draws: int) -> Indices:
    """As `play` shares them out: the first draws take what is left over."""
    return np.asarray(runs // draws + (np.arange(draws) < runs % draws))


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _blocks(
    tournament: Tournament, strengths: Strengths, task: range, runs: int, seed: int
) -> Iterator[Block]:
    schedules = tournament.schedules
    matches = len(schedules[0].home)
    known = tournament.known or nothing_known(matches)
    scored, settled = np.flatnonzero(known.has_score), known.outcome != OPEN
    pooled = len(schedules) > 1
    if not pooled:
        to_draw = _factors(strengths, schedules[0], known, slice(task.start, task.stop))

    quotas = runs_by_draw(runs, len(strengths))
    for draw in task:
        draw_runs = int(quotas[draw])
        edges = _block_edges(draw_runs, matches, pooled)
        for number, (first, end) in enumerate(pairwise(edges)):
            schedule = schedules[(draw * (len(edges) - 1) + number) % len(schedules)]
            if pooled:
                to_draw = _factors(strengths, schedule, known, slice(draw, draw + 1))
            at = 0 if pooled else draw - task.start
            stream = substream(seed, draw, number)
            scorelines = np.empty((matches, end - first), np.uint16)
            scorelines[scored] = known.scorelines[scored, None]
            goals, middle = substream(stream, _GOALS), min(max(draw_runs // 2, first), end) - first
            for rows, home, away in to_draw:
                draw_scorelines(home[at], away[at], rows, goals, scorelines, middle)
            if isinstance(strengths, Moving):
                play_out(strengths, draw, settled, substream(stream, _MOVING), scorelines)
            tables = rank_seasons(scorelines, schedule, tournament.rules, substream(stream, _LOTS))
            if tournament.deciders:
                toss = substream(stream, _DECIDERS)
                play_deciders(tables, tournament.rules.group, tournament.deciders, toss)
            yield Block(draw, first, middle, scorelines, tables)


def _factors(
    strengths: Strengths, schedule: Schedule, known: Known, draws: slice
) -> list[tuple[Indices, Factors, Factors]]:
    """The matches that need a score from fixed strengths, with their `Rates.factors`."""
    found = []
    fixed = [] if isinstance(strengths, Moving) else [known.open]
    for rows in filter(len, (*fixed, known.outcome_only)):
        home, away, neutral = schedule
        factors = strengths.rates(home[rows], away[rows], neutral[rows], draws).factors()
        if rows is known.outcome_only:
            factors = given_outcomes(*factors, known.outcome[rows])
        found.append((rows, *factors))
    return found


def _block_edges(seasons: int, matches: int, pooled: bool) -> list[int]:
    most = max(1, min(_SEASONS_IN_BLOCK, _SCORELINES_IN_BLOCK // max(1, matches)))
    blocks = -(-seasons // (min(most, _SEASONS_ON_ONE_SCHEDULE) if pooled else most))
    if pooled:
        # A schedule is luck, so the two halves that measure a draw's noise must not share one.
        blocks += blocks % 2
    return sorted({seasons * number // blocks for number in range(blocks + 1)}) if seasons else []
