"""`--fit FILE`: a saved posterior, held to the same rules as a fresh one."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from ...data.cutoff import Cutoff
from ...data.errors import CutlineError
from ...data.files import local_path
from ...data.season import RATING_COLUMNS, Season, Source
from ...models.elo import RatedMatches
from ...models.fit import Fit
from ...models.stored import read_fit
from ..run import as_list
from .rating_scale import on_common_scale
from .training import Training, rated_at, unrated_notes

_MATCH = ["date", "home", "away"]


def refuse_refitting(arguments: Mapping[str, Any]) -> None:
    """`arguments` are those of a call that was given a saved fit."""
    a = arguments
    given = {
        f"--method {a['method']}": a["method"] not in (None, "bayes"),
        "--model": a["model"],
        "--scores": a["scores"],
        "--prior": a["priors"],
        "--rho": a["rho"] is not None,
        "--fit-on": as_list(a["fit_on"]),
    }
    for option in filter(given.get, given):
        raise CutlineError(f"--fit reuses a posterior as it is. Drop either it or {option}.")


def saved_training(
    path: Path, whole: Season, rating_scale: str | None, cutoff: Cutoff | None
) -> tuple[Training, Fit]:
    path = local_path(path)
    try:
        with path.open("rb") as stream:
            source = Source(path.name, hashlib.file_digest(stream, "sha256").hexdigest())
    except OSError as error:
        raise CutlineError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    fit = read_fit(path)
    matches = _fitted_matches(path, fit)
    season, frame = rated_at(whole, cutoff), matches.frame
    notes = unrated_notes(season, fit.model.name)
    own = _among(frame, season.fixtures)
    known = _among(frame, season.results)
    if cutoff is not None:
        _refuse_later(path, frame, own, known, cutoff)

    fitted = [_field(season, str(name), rows) for name, rows in frame.groupby("season", sort=False)]
    if not any(_same_ratings(each, season) for each in fitted):
        # The fit may have met these very clubs under other ratings.
        before = _field(season, season.name, frame[own]).ratings["elo"].std() if own.any() else None
        met = replace(season, replaced_spread=before or season.replaced_spread)
        season = on_common_scale(met, fitted, rating_scale)
    if unseen := int((~_among(season.results, frame)).sum()):
        notes.append(f"{path.name} has not learnt from {unseen} of the results of {season.name}.")
    fitted = [replace(each, sources=(source,)) for each in fitted]
    return Training(season, tuple(fitted), matches, bool(own.any()), (*season.notes, *notes)), fit


def _fitted_matches(path: Path, fit: Fit) -> RatedMatches:
    try:
        with xr.open_datatree(path, engine="h5netcdf") as tree:
            parts = [
                tree[g].to_dataset().to_dataframe() for g in ("constant_data", "observed_data")
            ]
        frame = pd.concat(parts, axis=1).reset_index(drop=True)
        frame["date"] = pd.to_datetime(frame["date"]).astype("datetime64[s]")
        kinds = {"home_goals": float, "away_goals": float, "neutral": bool}
        matches = RatedMatches(frame.astype(kinds), fit.scale)
        if matches.sha256 == fit.data_sha256:
            return matches
    except (OSError, KeyError, ValueError):
        pass
    raise CutlineError(
        f"{path} does not hold the matches that it was fitted on. Give a fit.nc that --out wrote."
    )


def _among(matches: pd.DataFrame, others: pd.DataFrame) -> "pd.Series[bool]":
    keys, other_keys = (
        pd.MultiIndex.from_frame(each[_MATCH].astype(str).fillna("")) for each in (matches, others)
    )
    return pd.Series(keys.isin(other_keys), matches.index)


def _refuse_later(
    path: Path, fitted: pd.DataFrame, own: "pd.Series[bool]", known: "pd.Series[bool]", at: Cutoff
) -> None:
    later = own if at.day is None else own | ~(fitted["date"] < at.day)
    if count := int((later & ~known).sum()):
        raise CutlineError(
            f"{path} was fitted on matches that were not known at the cut-off ({count}). Drop "
            "--fit, or save one with `cutline fit` and the same --as-of or --matchday."
        )


def _field(season: Season, name: str, matches: pd.DataFrame) -> Season:
    """A stand-in for a fitted season: its clubs, at the first ratings that the fit met."""
    sides = [
        matches[[side, f"{side}_elo", "date"]].set_axis(["team", "elo", "elo_date"], axis=1)
        for side in ("home", "away")
    ]
    first = pd.concat(sides).sort_values("elo_date", kind="stable").drop_duplicates("team")
    return replace(
        season,
        name=name,
        clubs=season.clubs.iloc[:0].reindex(first["team"]),
        ratings=first.dropna(subset="elo")
        .assign(elo_date=None)
        .astype(RATING_COLUMNS)
        .reset_index(drop=True),
        matches=season.matches.iloc[:0],
    )


def _same_ratings(fitted: Season, season: Season) -> bool:
    met, given = (
        set(zip(s.ratings["team"], s.ratings["elo"], strict=True)) for s in (fitted, season)
    )
    return met <= given
