"""How good would the forecasts have been?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from ..data import defaults
from ..data.cutoff import DayLike, cutoff_of
from ..data.errors import CutlineError
from ..data.load import SeasonLike, load_season
from ..data.season import Season
from ..models.elo import Model
from ..models.fit import Method
from ..models.scores import DIXON_COLES
from ..models.scoring import calibration, log_loss, ranked_probability
from ..models.strengths import Floats
from ..simulation.rules import schedule_of
from .backtesting.final_tables import check_table, checkpoints
from .backtesting.leagues import LeagueWalk
from .backtesting.walk import FORECASTERS, Walk, first_day, known_results, outcomes_of, steps_of
from .fit import choose_model, load_all
from .fitting.added_files import claim_added
from .fitting.families import BEST, METHODS, PAPERS, choose_method, default_model
from .fitting.leagues import (
    METHOD_OF,
    LeagueModel,
    LeagueOptions,
    Overrides,
    Signals,
    league_default,
    league_model,
)
from .run import Result, Run, as_list, check_numbers, command_line, stage

BASE_RATES, ODDS = "base rates", "closing odds"
CHANCES = ["p_home", "p_draw", "p_away"]
_ODDS = ["home_odds", "draw_odds", "away_odds"]


@dataclass(frozen=True, eq=False, repr=False)
class BacktestResult(Result):
    """Every table has a `forecaster`: a model such as "clubs, dixon-coles, bayes", or a baseline.

    A `_diff` is a forecaster's score less the lead's, on the cases that both have: above zero, the
    lead did better. Its `_se` is the paired standard error.
    """

    seasons: tuple[Season, ...]
    learnt_from: tuple[str, ...]
    models: Mapping[str, tuple[Model, Method]]  # By forecaster. The first is the lead.
    forecasts: pd.DataFrame  # A row for each forecaster and match, with its rps and log_loss.
    zones: pd.DataFrame  # season, date, played, team, zone, probability, happened
    intervals: pd.DataFrame  # season, date, played, quantity, of, level, lower, upper, holds, real

    @property
    def lead(self) -> str:
        return next(iter(self.models))

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The lead's forecast of each match."""
        rows = self.forecasts[self.forecasts["forecaster"] == self.lead]
        first = ["method", "date", "home", "away", *CHANCES]
        rest = ["season", "home_goals", "away_goals", "rps", "log_loss"]
        return rows.assign(method=self.models[self.lead][1])[first + rest].reset_index(drop=True)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return _paired(self.forecasts, ["match"], ["rps", "log_loss"], self.lead, "matches")

    @cached_property
    def season_scores(self) -> pd.DataFrame:
        return _each(
            self.forecasts,
            "season",
            lambda rows: _paired(rows, ["match"], ["rps", "log_loss"], self.lead, "matches"),
        )

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """Of the chances of a home win, a draw and an away win, taken together."""

        def binned(rows: pd.DataFrame) -> pd.DataFrame:
            return calibration(rows[CHANCES].to_numpy().ravel(), np.eye(3)[rows["outcome"]].ravel())

        return _each(self.forecasts, "forecaster", binned)

    @cached_property
    def zone_scores(self) -> pd.DataFrame:
        """A club's forecasts in one season share an outcome, so their mean is one case."""
        if self.zones.empty:
            return pd.DataFrame()
        rows = self.zones.assign(brier=(self.zones["probability"] - self.zones["happened"]) ** 2)
        case = ["season", "team"]
        return _each(rows, "zone", lambda own: _paired(own, case, ["brier"], self.lead, "clubs"))

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """The share of intervals that `covered` the real total, and that the model `expected`."""
        if (rows := self.intervals).empty:
            return pd.DataFrame()
        groups = rows.assign(covered=rows["real"].between(rows["lower"], rows["upper"])).groupby(
            ["forecaster", "quantity", "level"], sort=False
        )
        return groups.agg(
            cases=("covered", "size"), covered=("covered", "mean"), expected=("holds", "mean")
        ).reset_index()


def backtest(
    *seasons: SeasonLike,
    start: DayLike | None = None,
    method: str | None = None,
    model: str | Sequence[str] = (),
    scores: str | Sequence[str] = (),
    priors: Mapping[str, str] | None = None,
    fit_on: SeasonLike | Sequence[SeasonLike] = (),
    signals: Signals = None,
    hot: bool | None = None,
    constants: Overrides = None,
    runs: int = defaults.BACKTEST_RUNS,
    seed: int = defaults.SEED,
    threads: int | None = None,
    format: str | Path | None = None,
    ratings: str | Path | None = None,
    rating_scale: str | None = None,
    add: Sequence[str | Path] = (),
    aliases: str | Path | None = None,
) -> BacktestResult:
    """Forecast every result from `start` on, each from earlier days alone, and score it.

    Every `model` is tried with every `scores`, and the first leads. `ratings` apply to the first
    season, and so does each file of `add` that is not clearly another's.
    `runs` seasons are simulated for each forecast of a final table.
    """
    words = command_line("backtest", locals(), "seasons")
    command = tuple("--from" if word == "--start" else word for word in words)
    if not seasons:
        raise CutlineError("Name at least one season to backtest.")
    check_numbers(runs=runs, seed=seed, threads=threads)
    seconds: dict[str, float] = {}
    with stage("reading", seconds):
        rest = [load_season(each, format=format, aliases=aliases) for each in seasons[1:]]
        others, add = claim_added(seasons[0], [*rest, *load_all(fit_on, aliases)], add, aliases)
        first = load_season(seasons[0], format=format, ratings=ratings, add=add, aliases=aliases)
        walk = Walk((first, *others[: len(rest)]), others[len(rest) :], rating_scale, seed)
        _check(walk)
        league = league_default(first, method, as_list(scores), priors)
        names = as_list(model) or [league or default_model(first, method, BEST)]
        options = LeagueOptions(signals, hot, constants)
        options.check(names)
        asked = _models(names, as_list(scores) or [DIXON_COLES.name], method, priors, options)
        walk = _started(walk, start, names[0])
    models = dict(asked)
    if any(len(season.ratings) for season in walk.seasons):
        papers = _models([PAPERS], [DIXON_COLES.name], "mle" if method == "mle" else "bayes", None)
        models |= {name: each for name, each in papers.items() if name not in asked}

    lessons, matches = walk.lessons(names[0], walk.seasons), _matches(walk)
    notes = [note for season in walk.seasons for note in season.notes]
    chances, checked = {}, checkpoints(walk.steps)
    zones: dict[str, pd.DataFrame] = {}
    intervals: dict[str, pd.DataFrame] = {}
    for name, (chosen, how) in models.items():
        if isinstance(chosen, LeagueModel):
            with stage(f"forecasting ({name})", seconds):
                filtered = LeagueWalk(walk, chosen)
                chances[name], notes = filtered.chances(walk.steps), [*notes, *filtered.notes]
                if checks := filtered.check_tables(checked, runs, threads):
                    zones[name], intervals[name] = map(pd.concat, zip(*checks, strict=True))
            continue
        by_step, tables, refusal = [], [], None
        with stage(f"forecasting ({name})", seconds) as progress:
            forecasts = FORECASTERS[chosen.name](walk, chosen, how)
            for step, strengths in zip(walk.steps, forecasts, strict=True):
                if isinstance(strengths, CutlineError):
                    if name in asked:
                        raise CutlineError(f"For the matches of {step.day:%Y-%m-%d}: {strengths}")
                    refusal = refusal or f"{step.season.name} on {step.day:%Y-%m-%d}"
                    by_step.append(np.full((len(step.results), 3), np.nan))
                    continue
                rates = strengths.rates(*schedule_of(step.season, step.results))
                by_step.append(rates.outcomes().mean(axis=0))
                if step in checked:
                    tables.append(
                        check_table(step, strengths, runs=runs, seed=seed, threads=threads)
                    )
                progress(len(by_step) / len(walk.steps))
        chances[name] = np.concatenate(by_step)
        if tables:
            zones[name], intervals[name] = map(pd.concat, zip(*tables, strict=True))
        if refusal:
            notes.append(
                f"The paper's model lacks the ratings or results to forecast "
                f"{np.isnan(chances[name][:, 0]).sum()} of the matches, first those of {refusal}."
            )
    chances |= {BASE_RATES: _base_rates(matches, lessons), ODDS: _odds(matches)}
    if len(lead := next(iter(zones.values()), pd.DataFrame())):
        share = lead.groupby(["season", "zone"])["happened"].transform("mean")  # Places a club.
        zones[BASE_RATES] = lead.assign(probability=share)
    if unfinished := [season.name for season in walk.seasons if not season.finished]:
        notes.append(
            f"With no final table yet, only matches are scored in {', '.join(unfinished)}."
        )
    sources = tuple(dict.fromkeys(source for season in lessons for source in season.sources))
    return BacktestResult(
        Run(command, sources, seed, runs if intervals else None, seconds),
        tuple(dict.fromkeys(notes)),
        tuple(walk.seasons),
        tuple(season.name for season in lessons),
        models,
        _stacked({name: _scored(matches, each) for name, each in chances.items()}),
        _stacked(zones),
        _stacked(intervals),
    )


def _check(walk: Walk) -> None:
    for season in walk.seasons:
        if season.results.empty:
            raise CutlineError(f"{season.name} has no results to score. Leave it out.")
    for season in (*walk.seasons, *walk.fit_on):
        if undated := int(season.results["date"].isna().sum()):
            raise CutlineError(
                f"{season.name} has results with no date ({undated}), so a backtest cannot tell "
                "what was known when. Fill in their dates."
            )
    if len(walk.seasons) == 1:
        return
    results = pd.concat(season.results.assign(season=season.name) for season in walk.seasons)
    if len(twice := results[results.duplicated(["date", "home", "away"])]):
        raise CutlineError(
            f"{twice['season'].iloc[0]} repeats matches of a season before it, and they would be "
            "scored twice. Name each season once."
        )
    if walk.rating_scale == "field":
        raise CutlineError("--rating-scale field stretches one season. Backtest them one by one.")


def _models(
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


def _started(walk: Walk, start: DayLike | None, model: str) -> Walk:
    try:
        cutoff = cutoff_of(walk.seasons[0], start, None)
    except CutlineError:
        raise CutlineError(f"Cannot read --from {start!r}. Write it as 2024-10-01.") from None
    day = cutoff.day if cutoff and cutoff.day else first_day(walk, model)
    if not (steps := steps_of(walk.seasons, day)):
        raise CutlineError(
            f"There is no result to score from {day:%Y-%m-%d} on. Give an earlier day with --from."
        )
    return replace(walk, steps=steps)


def _matches(walk: Walk) -> pd.DataFrame:
    rows = pd.concat(step.results.assign(season=step.season.name) for step in walk.steps)
    return rows.assign(match=range(len(rows)), outcome=outcomes_of(rows)).reset_index(drop=True)


def _base_rates(matches: pd.DataFrame, lessons: Sequence[Season]) -> Floats:
    """The shares of the three outcomes on earlier days, starting from one of each."""
    known = known_results(lessons)
    known = known[~known["neutral"]]
    counts = np.vstack([np.ones(3), np.eye(3)[known["outcome"]]]).cumsum(axis=0)
    before = counts[known["date"].searchsorted(matches["date"])]
    before = np.where(matches[["neutral"]], before + before[:, ::-1], before)
    return np.asarray(before / before.sum(axis=1, keepdims=True))


def _odds(matches: pd.DataFrame) -> Floats:
    """The bookmaker's margin is taken off in proportion."""
    implied = 1 / matches[_ODDS].to_numpy()
    return np.asarray(implied / implied.sum(axis=1, keepdims=True))


def _scored(matches: pd.DataFrame, chances: Floats) -> pd.DataFrame:
    kept = ["match", "season", "date", "home", "away", "home_goals", "away_goals", "outcome"]
    outcome = matches["outcome"].to_numpy()
    rows = matches[kept].assign(
        **dict(zip(CHANCES, chances.T, strict=True)),
        rps=ranked_probability(chances, outcome),
        log_loss=log_loss(chances, outcome),
    )
    return rows.dropna(subset="rps")


def _stacked(tables: Mapping[str, pd.DataFrame], key: str = "forecaster") -> pd.DataFrame:
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=[key, None]).reset_index(key).reset_index(drop=True)


def _each(
    rows: pd.DataFrame, key: str, summary: Callable[[pd.DataFrame], pd.DataFrame]
) -> pd.DataFrame:
    return _stacked({str(name): summary(own) for name, own in rows.groupby(key, sort=False)}, key)


def _paired(
    rows: pd.DataFrame, case: list[str], scores: list[str], lead: str, count: str
) -> pd.DataFrame:
    columns: dict[str, pd.Series[float]] = {}
    for score in scores:
        # Paired day by day, since a forecaster that starts late has only the easier forecasts.
        daily = rows.pivot_table(score, [*case, "date"], "forecaster", sort=False)
        gaps = daily.drop(columns=lead).sub(daily[lead], axis=0).groupby(case).mean()
        wide = daily.groupby(case).mean()
        columns |= {count: wide.count(), score: wide.mean()}
        columns |= {f"{score}_diff": gaps.mean(), f"{score}_se": gaps.sem()}
    return pd.DataFrame(columns, wide.columns).reset_index()
