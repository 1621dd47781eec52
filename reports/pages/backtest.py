"""How the forecasts would have fared: matches, zones and intervals."""

from itertools import cycle

import pandas as pd
from markupsafe import Markup

from ...studies.backtest import BASE_RATES, BacktestResult
from .. import words
from ..columns import Cell, Column, number_column, text_column
from ..kit.axes import Axis, chance_axis
from ..kit.charts import STYLES, Interval, Rule, Series, interval_chart, line_chart
from ..kit.layout import Section, details, figure, grid, page, paragraph, section
from ..kit.tables import table
from ..words import backtest as say


def backtest_page(result: BacktestResult) -> str:
    return page(
        result,
        title=say.title(result),
        headline=say.headline(result),
        lead=say.findings(result),
        basis=say.basis(result),
        sections=[_matches(result), _calibration(result), _zones(result), _coverage(result)],
    )


def _matches(result: BacktestResult) -> Section:
    def scores(rows: pd.DataFrame, *first: Column) -> Markup:
        columns = [*first, _names(result, rows), number_column("Matches", rows["matches"])]
        columns += [
            *_score(rows, "rps", "Ranked probability"),
            *_score(rows, "log_loss", "Log loss"),
        ]
        return table(columns, label="Scores of the match forecasts", sortable=False)

    by_season, several = result.season_scores, len(result.seasons) > 1
    return section(
        "How good were the match forecasts?",
        scores(result.scores),
        paragraph(say.DIFFERENCES, small=True),
        grid(*(_gaps(result, rival) for rival in result.scores["forecaster"][1:])) * several,
        details("Season by season", scores(by_season, _seasons(result, by_season)) * several),
        short="Matches",
    )


def _gaps(result: BacktestResult, rival: str) -> Markup:
    rows = result.season_scores[result.season_scores["forecaster"] == rival]
    overall = result.scores[result.scores["forecaster"] == rival]
    labels = [*(cell.text for cell in _seasons(result, rows).cells), "All"]
    both = pd.concat([rows, overall])
    intervals = [
        Interval(label, gap, gap - say.CLEAR * error, gap + say.CLEAR * error, style)
        for label, gap, error in zip(labels, both["rps_diff"], both["rps_se"], strict=True)
        for style in (STYLES[-1 if label == "All" else 0],)
    ]
    return figure(
        f"The gap to {say.name(result, rival)}",
        interval_chart(intervals, Axis("Gap in RPS", "+.4f"), rules=[Rule(0)]),
        subtitle=f"± two standard errors. Above zero, {say.name(result, result.lead)} did better",
    )


def _calibration(result: BacktestResult) -> Section:
    ideal = Series("", [0, 1], [0, 1], style="grey", kind="smooth")
    figures = []
    groups = result.calibration.groupby("forecaster", sort=False)
    for (forecaster, rows), style in zip(groups, cycle(STYLES[:4])):
        if forecaster == BASE_RATES:
            continue
        ends = rows["lower"], rows["upper"]
        seen = Series("Happened", rows["forecast"], rows["observed"], *ends, style, "dots")
        chart = line_chart(
            [ideal, seen],
            chance_axis("Forecast"),
            chance_axis("Happened"),
            remarks={
                at: words.counted(cases, "case")
                for at, cases in zip(rows["forecast"], rows["cases"], strict=True)
            },
        )
        figures.append(figure(say.name(result, str(forecaster)), chart))
    return section(
        "Did things happen as often as they said?",
        paragraph(
            "Each match gives three chances: a home win, a draw and an away win. They are grouped "
            "by tenths. A calibrated forecast stays near the diagonal."
        ),
        grid(*figures),
        short="Calibration",
    )


def _zones(result: BacktestResult) -> Section | None:
    if (rows := result.zone_scores).empty:
        return None
    zones = text_column("Zone", [say.zone_label(result, zone) for zone in rows["zone"]])
    columns = [zones, _names(result, rows), number_column("Clubs", rows["clubs"])]
    return section(
        "Who would finish where?",
        paragraph(say.final_tables(result)),
        table(columns + _score(rows, "brier", "Brier"), label="Brier scores", sortable=False),
        paragraph(
            "Base rates give every club the same chance. A club's forecasts in one season count as "
            "one case.",
            small=True,
        ),
        short="Zones",
    )


def _coverage(result: BacktestResult) -> Section | None:
    if result.coverage.empty:
        return None
    figures = []
    for quantity, rows in result.coverage.groupby("quantity", sort=False):
        columns = [
            _names(result, rows),
            number_column("Level", rows["level"], ".0%"),
            number_column("Covered", rows["covered"], ".0%", strong=True),
            number_column("Expected", rows["expected"], ".0%"),
            number_column("Cases", rows["cases"]),
        ]
        title = "Clubs' final points" if quantity == "points" else "Cut lines"
        figures.append(figure(title, table(columns, label=title, sortable=False)))
    return section(
        "Did the intervals hold?", paragraph(say.COVERAGE), grid(*figures), short="Intervals"
    )


def _names(result: BacktestResult, rows: pd.DataFrame) -> Column:
    return text_column("Forecast", [say.name(result, each) for each in rows["forecaster"]])


def _seasons(result: BacktestResult, rows: pd.DataFrame) -> Column:
    return text_column("Season", [words.without_folders(s, result.run) for s in rows["season"]])


def _score(rows: pd.DataFrame, score: str, group: str) -> list[Column]:
    gaps = zip(rows[f"{score}_diff"], rows[f"{score}_se"], strict=True)
    return [
        number_column("Score", rows[score], ".4f", group=group, strong=True),
        Column("Gap", [Cell(say.gap(gap, error), gap) for gap, error in gaps], group),
    ]
