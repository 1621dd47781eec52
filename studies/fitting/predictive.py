"""Replays the fitted matches under a fit: does the model produce what really happened?"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ...models import elo
from ...models.fit import INTERVAL, Fit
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
_MATCHES_AT_ONCE = 4096
_STREAM = 2**40  # Past every draw's stream in the simulator.


def replay(fit: Fit, matches: elo.RatedMatches, count: int, seed: int) -> Scorelines:
    """`count` sets of scorelines by (set, match), each under one draw of the fit."""
    draws = fit.draws(min(count, fit.size))
    distinct, rows = len(draws["elo"]), np.arange(len(matches))
    at_once = max(1, _MATCHES_AT_ONCE // len(matches))
    scorelines = np.empty((distinct, len(matches), count // distinct), np.uint16)
    for first in range(0, distinct, at_once):
        some = {name: values[first : first + at_once] for name, values in draws.items()}
        factors = fitted_rates(fit, some, matches).factors()
        for draw, (home, away) in enumerate(zip(*factors, strict=True), first):
            draw_scorelines(home, away, rows, substream(seed, _STREAM, draw), scorelines[draw])
    return scorelines.transpose(0, 2, 1).reshape(-1, len(matches))


def replayed_statistics(fit: Fit, matches: elo.RatedMatches, seed: int) -> xr.DataArray:
    """Each of STATISTICS, summed over the fitted matches, by (statistic, replay)."""
    goals = decode(
        replay(fit, matches, min(_REPLAYS, _MOST_REPLAYED_MATCHES // len(matches)), seed)
    )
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


def pointwise_groups(fit: Fit, matches: elo.RatedMatches, seed: int) -> dict[str, xr.Dataset]:
    """The ArviZ groups that PyMC cannot derive from a Potential, with one term a match."""
    shape = (fit.posterior.sizes["chain"], fit.posterior.sizes["draw"], len(matches))
    dims, coords = ("chain", "draw", "match"), {**fit.posterior.coords, "match": range(shape[2])}
    terms = (
        fitted_rates(fit, fit.draws(), matches).log_probability(*matches.columns[2:]).astype("f4")
    )
    home, away = decode(replay(fit, matches, fit.size, seed).reshape(shape))
    return {
        "log_likelihood": xr.Dataset({"score": (dims, terms.reshape(shape))}, coords),
        "posterior_predictive": xr.Dataset(
            {"home_goals": (dims, home.astype("i1")), "away_goals": (dims, away.astype("i1"))},
            coords,
        ),
    }
