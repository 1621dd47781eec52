"""What a backtest found, in words: the same in the terminal and on the page."""

import pandas as pd

from ...studies.backtest import BASE_RATES, ODDS, BacktestResult
from .. import words
from .numbers import Row

CLEAR = 2  # Standard errors.
DIFFERENCES = (
    "Lower is better. A gap is that forecast's score less the first's, on the cases that both "
    "have, ± its paired standard error."
)
COVERAGE = (
    "Totals are whole numbers, so an interval holds more than its level: set what it covered "
    "against what the model expected."
)


def name(result: BacktestResult, forecaster: str) -> str:
    """No longer than it takes to tell the models apart."""
    if forecaster not in result.models:
        return words.capital(forecaster)
    (model, method), everyone = result.models[forecaster], result.models.values()
    parts = [words.MODEL_NAMES.get(model.name, model.name)]
    parts += [model.scores.title] * (len({each.scores.name for each, _ in everyone}) > 1)
    parts += [words.METHOD_NAMES[method]] * (len({how for _, how in everyone}) > 1)
    return ", ".join(parts)


def title(result: BacktestResult) -> str:
    seasons = result.seasons
    return seasons[0].title if len(seasons) == 1 else words.counted(len(seasons), "season")


def basis(result: BacktestResult) -> list[str]:
    dates, (model, method) = result.predictions["date"], result.models[result.lead]
    scored = [season.name for season in result.seasons]
    others = [each for each in result.learnt_from if each not in scored]
    return [
        f"Backtest of the {words.title_of(model)} ({words.METHOD_NAMES[method]}) on "
        f"{words.counted(len(dates), 'match', 'matches')} of {words.listed(scored)}, from "
        f"{words.day(dates.min())} to {words.day(dates.max())}.",
        "Each forecast knows only earlier days"
        + (f", of those and of {words.listed(others)}." if others else "."),
    ]


def headline(result: BacktestResult) -> str:
    lead, rival, *_ = result.scores.to_dict("records")
    score = f"RPS {lead['rps']:.4f} over {words.counted(lead['matches'], 'match', 'matches')}"
    return f"{score}: {_verdict(rival)} {_called(result, rival['forecaster'])}"


def findings(result: BacktestResult) -> list[str]:
    lead, *rivals = result.scores.to_dict("records")
    sentences: list[str] = []
    for row in rivals:
        subject = "It" if sentences else f"The {words.title_of(result.models[result.lead][0])}"
        some = f" on the {row['matches']:,} matches they share" * (row["matches"] < lead["matches"])
        sentences.append(
            f"{subject} is {_verdict(row)} {_called(result, row['forecaster'])}{some}: "
            f"a gap of {gap(row['rps_diff'], row['rps_se'])} in RPS."
        )
    return sentences


def gap(difference: float, error: float) -> str:
    if pd.isna(difference):
        return ""
    return words.number(difference, "+.4f") + ("" if pd.isna(error) else f" ± {error:.4f}")


def zone_label(result: BacktestResult, zone: str) -> str:
    zones = (each for season in result.seasons for each in season.format.zones)
    return words.capital(next(each.label for each in zones if each.name == zone))


def final_tables(result: BacktestResult) -> str:
    count = len(result.intervals.drop_duplicates(["season", "date"]))
    return (
        f"Final tables were forecast {words.counted(count, 'time')}, as each quarter of a finished "
        f"season began, from {result.run.runs:,} simulated seasons each."
    )


def _called(result: BacktestResult, forecaster: str) -> str:
    return forecaster if forecaster in (BASE_RATES, ODDS) else name(result, forecaster)


def _verdict(row: Row) -> str:
    ahead = row["rps_diff"] > 0
    if abs(row["rps_diff"]) > CLEAR * row["rps_se"]:
        return "clearly better than" if ahead else "clearly worse than"
    return f"not clearly {'better' if ahead else 'worse'} than"
