"""A backtest as text."""

from ...studies.backtest import BacktestResult
from .. import words
from ..words import backtest as say
from .layout import columns, notes, paragraph, sections


def backtest_text(result: BacktestResult) -> str:
    return sections(
        paragraph(*say.basis(result)),
        notes(result.notes),
        paragraph(f"{say.headline(result)}."),
        _matches(result),
        paragraph(say.DIFFERENCES),
        *(_final_tables(result) if len(result.intervals) else ()),
    )


def _matches(result: BacktestResult) -> str:
    rows = [
        (
            say.name(result, row["forecaster"]),
            f"{row['matches']:,}",
            *(
                text
                for score in ("rps", "log_loss")
                for text in (
                    f"{row[score]:.4f}",
                    say.gap(row[f"{score}_diff"], row[f"{score}_se"]),
                )
            ),
        )
        for row in result.scores.to_dict("records")
    ]
    return columns(["forecast", "matches", "RPS", "gap", "log loss", "gap"], rows, "<>")


def _final_tables(result: BacktestResult) -> list[str]:
    zones = [
        (
            say.zone_label(result, row["zone"]),
            say.name(result, row["forecaster"]),
            row["clubs"],
            f"{row['brier']:.4f}",
            say.gap(row["brier_diff"], row["brier_se"]),
        )
        for row in result.zone_scores.to_dict("records")
    ]
    intervals = [
        (
            row["quantity"],
            say.name(result, row["forecaster"]),
            f"{row['level']:.0%}",
            row["cases"],
            *(words.percent(row[share], settled=True) for share in ("covered", "expected")),
        )
        for row in result.coverage.sort_values("quantity", kind="stable").to_dict("records")
    ]
    return [
        paragraph(say.final_tables(result)),
        columns(["zone", "forecast", "clubs", "Brier", "gap"], zones, "<<>") if zones else "",
        columns(
            ["interval", "forecast", "level", "cases", "covered", "expected"], intervals, "<<>"
        ),
        paragraph(say.COVERAGE),
    ]
