"""Replays the fitted matches under a fit: does the model produce what really happened?"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...models import elo
from ...models.fit import INTERVAL, Fit
from ...models.strengths import Rates
from ...simulation.play import available_cores
from ...simulation.scorelines import Scorelines, decode, draw_scorelines
from ...simulation.streams import substream
from .families import fitted_rates

Goals = NDArray[np.int16]

STATISTICS: dict[str, Callable[[Goals, Goals], NDArray[np.generic]]] = {
    "draws": lambda home, away: home == away,
    "goals": lambda home, away: home + away,
    "wins by four or more": lambda home, away: abs(home - away) >= 4,
    "home wins": lambda home, away: home > away,
}
_REPLAYS = 1000
_MOST_REPLAYED_MATCHES = 2 * 10**7
_MATCHES_AT_ONCE = 8192
_STREAM = 2**40  # Past every draw's stream in the simulator.


def replay(
    fit: Fit, matches: elo.RatedMatches, count: int, seed: int, threads: int | None = 1
) -> Scorelines:
    """`count` sets of scorelines by (set, match), each under one draw of the fit."""
    distinct, rows = min(count, fit.size), np.arange(len(matches))
    scorelines = np.empty((distinct, len(matches), count // distinct), np.uint16)

    def play(first: int, rates: Rates) -> None:
        for draw, (home, away) in enumerate(zip(*rates.factors(), strict=True), first):
            draw_scorelines(home, away, rows, substream(seed, _STREAM, draw), scorelines[draw])

    _in_parts(play, fit, distinct, matches, threads)
    return scorelines.transpose(0, 2, 1).reshape(-1, len(matches))


def _in_parts(
    use: Callable[[int, Rates], None],
    fit: Fit,
    count: int,
    matches: elo.RatedMatches,
    threads: int | None,
) -> None:
    """Give `use` the rates of `count` draws, a few at a time, with the number of the first."""
    draws, at_once = fit.draws(count), max(1, _MATCHES_AT_ONCE // len(matches))

    def part(first: int) -> None:
        some = {name: values[first : first + at_once] for name, values in draws.items()}
        use(first, fitted_rates(fit, some, matches))

    with ThreadPoolExecutor(threads or available_cores()) as pool:
        list(pool.map(part, range(0, count, at_once)))


def replayed_statistics(
    fit: Fit, matches: elo.RatedMatches, seed: int, threads: int | None
) -> xr.DataArray:
    """Each of STATISTICS, summed over the fitted matches, by (statistic, replay)."""
    count = min(_REPLAYS, _MOST_REPLAYED_MATCHES // len(matches))
    goals = decode(replay(fit, matches, count, seed, threads))
    totals = [statistic(*goals).sum(axis=1) for statistic in STATISTICS.values()]
    return xr.DataArray(totals, {"statistic": list(STATISTICS)}, ("statistic", "replay"))


def check_table(replayed: xr.DataArray, matches: elo.RatedMatches) -> pd.DataFrame:
    """`tail` is the share of replays further out on the observed side, with equal ones halved."""
    goals = matches.columns[2:].astype(np.int16)
    rows = []
    for method in replayed["fit"].values.tolist():
        for name, statistic in STATISTICS.items():
            values = replayed.sel(fit=method, statistic=name).values
            observed = int(statistic(*goals).sum())
            below = np.mean(values < observed) + np.mean(values == observed) / 2
            lower, upper = np.quantile(values, INTERVAL, method="inverted_cdf")
            rows.append(
                (method, name, observed, values.mean(), lower, upper, min(below, 1 - below))
            )
    columns = ["method", "statistic", "observed", "expected", "lower", "upper", "tail"]
    return pd.DataFrame(rows, columns=columns)


def pointwise_groups(
    fit: Fit, matches: elo.RatedMatches, seed: int, threads: int | None
) -> dict[str, xr.Dataset]:
    """The ArviZ groups that PyMC cannot derive from a Potential, with one term a match."""
    shape = (fit.posterior.sizes["chain"], fit.posterior.sizes["draw"], len(matches))
    dims, coords = ("chain", "draw", "match"), {**fit.posterior.coords, "match": range(shape[2])}
    terms = np.empty((fit.size, len(matches)), "f4")

    def weigh(first: int, rates: Rates) -> None:
        terms[first : first + len(rates.home)] = rates.log_probability(*matches.columns[2:])

    _in_parts(weigh, fit, fit.size, matches, threads)
    home, away = decode(replay(fit, matches, fit.size, seed, threads).reshape(shape))
    return {
        "log_likelihood": xr.Dataset({"score": (dims, terms.reshape(shape))}, coords),
        "posterior_predictive": xr.Dataset(
            {"home_goals": (dims, home.astype("i1")), "away_goals": (dims, away.astype("i1"))},
            coords,
        ),
    }
