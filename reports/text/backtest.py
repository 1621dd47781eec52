"""A backtest as text."""

from ...studies.backtest import BacktestResult
from ..words import backtest as say
from .layout import notes, paragraph, sections, table, titled


def backtest_text(result: BacktestResult) -> str:
    return sections(
        paragraph(*say.basis(result)),
        notes(result.notes),
        paragraph(f"{say.headline(result)}."),
        table(say.match_columns(result, result.scores)),
        paragraph(say.DIFFERENCES),
        *(_final_tables(result) if len(result.intervals) else ()),
    )


def _final_tables(result: BacktestResult) -> list[str]:
    return [
        paragraph(say.final_tables(result)),
        table(say.zone_columns(result)) if len(result.zone_scores) else "",
        *(titled(title, table(columns)) for title, columns in say.coverage_tables(result).items()),
        paragraph(say.COVERAGE),
    ]
