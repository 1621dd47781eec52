"""A backtest as text."""

from ...studies.backtest import BacktestResult
from .. import words
from ..words import backtest as said
from .layout import columns, notes, paragraph, sections


def backtest_text(result: BacktestResult) -> str:
    return sections(
        paragraph(*said.basis(result)),
        notes(result.notes),
        paragraph(f"{said.headline(result)}."),
        _matches(result),
        paragraph(said.DIFFERENCES),
        *(_final_tables(result) if len(result.intervals) else ()),
    )


def _matches(result: BacktestResult) -> str:
    rows = [
        (
            said.name(result, row["forecaster"]),
            f"{row['matches']:,}",
            *(
                text
                for score in ("rps", "log_loss")
                for text in (
                    f"{row[score]:.4f}",
                    said.gap(row[f"{score}_diff"], row[f"{score}_se"]),
                )
            ),
        )
        for row in result.scores.to_dict("records")
    ]
    return columns(["forecast", "matches", "RPS", "gap", "log loss", "gap"], rows, "<>")


def _final_tables(result: BacktestResult) -> list[str]:
    zones = [
        (
            said.zone_label(result, row["zone"]),
            said.name(result, row["forecaster"]),
            row["clubs"],
            f"{row['brier']:.4f}",
            said.gap(row["brier_diff"], row["brier_se"]),
        )
        for row in result.zone_scores.to_dict("records")
    ]
    intervals = [
        (
            row["quantity"],
            said.name(result, row["forecaster"]),
            f"{row['level']:.0%}",
            row["cases"],
            *(words.percent(row[share], settled=True) for share in ("covered", "expected")),
        )
        for row in result.coverage.sort_values("quantity", kind="stable").to_dict("records")
    ]
    return [
        paragraph(said.final_tables(result)),
        columns(["zone", "forecast", "clubs", "Brier", "gap"], zones, "<<>") if zones else "",
        columns(
            ["interval", "forecast", "level", "cases", "covered", "expected"], intervals, "<<>"
        ),
        paragraph(said.COVERAGE),
    ]
