"""The models that a backtest tries, and their forecasts as tasks for an executor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from ...data.errors import CutlineError
from ...models.elo import Model
from ...models.fit import Method
from ...models.strengths import Floats
from ...simulation.rules import schedule_of
from ..executing.executor import Executor
from ..executing.tasks import Progress, task_threads
from ..fitting.families import METHODS, choose_method, choose_model
from ..fitting.leagues import METHOD_OF, LeagueModel, LeagueOptions, league_model
from .final_tables import TableCheck, check_table, checkpoints
from .leagues import LeagueWalk
from .walk import Step, Walk, refitted


@dataclass(frozen=True, eq=False)
class Forecasts:
    chances: Floats  # By result and outcome, in the order of the steps. Empty where refused.
    tables: Sequence[TableCheck]
    notes: Sequence[str] = ()


def forecasters(
    names: Sequence[str],
    scores: Sequence[str],
    method: str | None,
    priors: Mapping[str, str] | None,
    options: LeagueOptions | None = None,
) -> dict[str, tuple[Model, Method]]:
    """By forecaster. A prior goes to each model that has its parameter, and one must."""
    pairs = list(product(names, scores))
    known = [
        {} if name in METHOD_OF else choose_model(None, name, each, None, None).priors
        for name, each in pairs
    ]
    found: dict[str, tuple[Model, Method]] = {}
    for (name, each), own in zip(pairs, known, strict=True):
        given = {
            parameter: prior
            for parameter, prior in (priors or {}).items()
            if parameter in own or not any(parameter in other for other in known)
        }
        if name in METHOD_OF:
            league = league_model(name, options or LeagueOptions(), method, each, given)
            found[f"{name}, {each}, {league.method}"] = league, league.method
            continue
        chosen = choose_model(method, name, each, given, None)
        for how in reversed(METHODS[choose_method(method, name, "bayes")]):
            found[f"{name}, {each}, {how}"] = chosen, how
    return found


def forecasts_of(
    walk: Walk,
    model: Model,
    method: Method,
    runs: int,
    executor: Executor,
    progress: Progress,
    *,
    required: bool,
) -> Forecasts:
    """A model that is not `required` skips the days that it cannot forecast."""
    checked = checkpoints(walk.steps)
    if isinstance(model, LeagueModel):
        filtered = LeagueWalk(walk, model)
        task = partial(_league_table, filtered, checked, runs, walk.seed)
        tables = executor.map(task, len(checked), progress)
        return Forecasts(filtered.chances(walk.steps), tables, filtered.notes)

    walk.lessons(model.name, walk.seasons)  # Reads the earlier seasons, which a task may not do.
    by_round = partial(_round, walk, model, method, required, checked, runs)
    rounds = executor.map(by_round, len(walk.rounds), progress)
    chances = np.concatenate([each.chances for each in rounds])
    notes = []
    if (missing := np.isnan(chances[:, 0])).any():
        first = [step for step in walk.steps for _ in range(len(step.results))][missing.argmax()]
        notes.append(
            f"The paper's model lacks the ratings or results to forecast {missing.sum()} of the "
            f"matches, first those of {first.season.name} on {first.day:%Y-%m-%d}."
        )
    return Forecasts(chances, [table for each in rounds for table in each.tables], notes)


def _round(
    walk: Walk,
    model: Model,
    method: Method,
    required: bool,
    checked: Sequence[Step],
    runs: int,
    number: int,
) -> Forecasts:
    steps, chances, tables = walk.rounds[number], [], []
    for step, strengths in zip(steps, refitted(walk, steps, model, method), strict=True):
        if isinstance(strengths, CutlineError):
            if required:
                raise CutlineError(f"For the matches of {step.day:%Y-%m-%d}: {strengths}")
            chances.append(np.full((len(step.results), 3), np.nan))
            continue
        rates = strengths.rates(*schedule_of(step.season, step.results))
        chances.append(rates.outcomes().mean(axis=0))
        if step in checked:
            threads = task_threads()
            tables.append(check_table(step, strengths, runs=runs, seed=walk.seed, threads=threads))
    return Forecasts(np.concatenate(chances), tables)


def _league_table(
    filtered: LeagueWalk, checked: Sequence[Step], runs: int, seed: int, number: int
) -> TableCheck:
    strengths = filtered.strengths(checked[number], runs)
    return check_table(checked[number], strengths, runs=runs, seed=seed, threads=task_threads())
