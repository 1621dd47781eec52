"""Association coefficients in words, the same in the terminal and on the page."""

import pandas as pd

from ...studies.coefficients import CoefficientsResult
from ...studies.forecasting.projection import Projection
from .. import words
from .forecast import fitted_on
from .numbers import Row

MOST_ROWS = 15
KEY = (
    "Points count what is already safe, qualifying and bonuses included. A coefficient is the "
    "points over all the clubs entered. The expected final one comes with the range that holds "
    "nine seasons in ten. The best two each earn a Champions League place."
)


def methods(result: CoefficientsResult) -> list[str]:
    first = result.projections[0]
    return sorted(first.fits, key=lambda method: method != first.lead)


def by_association(result: CoefficientsResult, method: str) -> pd.DataFrame:
    totals = result.coefficients.rename(columns={"lower": "least", "upper": "most"})
    return totals[totals["method"] == method].merge(result.chances, on=["method", "association"])


def spread(lower: float, upper: float) -> str:
    return "" if lower == upper else f"{lower:.1f}–{upper:.1f}"


def remark(row: Row) -> str:
    return words.short_range(row["lower"], row["upper"])


def verdict(result: CoefficientsResult) -> str:
    rows = by_association(result, methods(result)[0]).nlargest(4, "probability")
    rows = rows[(rows["probability"] >= 0.001)]
    chances = map(words.chance, rows["probability"], rows["status"])
    each = [f"{name} {chance}" for name, chance in zip(rows["association"], chances, strict=True)]
    return f"The chance of a European Performance Spot: {', '.join(each)}."


def basis(result: CoefficientsResult) -> list[str]:
    model = words.listed(dict.fromkeys(words.title_of(p.inputs.model) for p in result.projections))
    simulated = f"What remains is played out {result.run.runs:,} times by the {model}."
    return [*map(_known, result.projections), simulated]


def _known(projection: Projection) -> str:
    season = projection.season
    played = season.matches[season.matches["stage"] != "qualifying"].dropna(subset="home_goals")
    last, overdue = played["date"].max(), len(projection.freshness.overdue)
    return (
        f"{season.title}: {len(season.results)} of {len(season.fixtures)} league results and "
        f"{len(played) - len(season.results)} knockout results"
        + ("" if pd.isna(last) else f", to {words.day(last)}")
        + f", with {words.counted(overdue, 'match', 'matches')} overdue" * bool(overdue)
        + f". {fitted_on(projection)}"
    )
