"""From the seasons and options that a study is given to its model and what that learns from."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...data.cutoff import cutoff_of
from ...data.load import SeasonLike, load_season
from ...data.season import Season
from ...models.elo import Model
from ..run import as_list
from .families import PAPERS, choose_model, default_model
from .training import Training, training_for


def read_training(
    seasons: Sequence[SeasonLike], arguments: Mapping[str, Any]
) -> tuple[Model, Training]:
    """`arguments` are those of a call to `fit`, `thresholds` or `compare`.

    One season learns from `fit_on`, or else from the default seasons. Several are fitted together.
    """
    a, shared = arguments, {name: arguments[name] for name in ("format", "aliases")}
    first = load_season(seasons[0], ratings=a["ratings"], add=a["add"], **shared)
    rest = [load_season(each, **shared) for each in seasons[1:]]
    name = a["model"] or default_model(first, a["method"], PAPERS)
    scores = a["scores"] or "dixon-coles"
    model = choose_model(a["method"], name, scores, a["priors"], a.get("rho"))
    named = [*([first, *rest] if rest else []), *load_all(a["fit_on"], **shared)]
    cutoff = cutoff_of(first, a["as_of"], a["matchday"])
    return model, training_for(first, named, a["rating_scale"], cutoff, name)


def load_all(
    seasons: SeasonLike | Sequence[SeasonLike],
    aliases: str | Path | None,
    format: str | Path | None = None,
) -> list[Season]:
    """Seasons to learn from. They may be of other competitions, so `format` is only a default."""
    return [load_season(each, aliases=aliases, default_format=format) for each in as_list(seasons)]
