"""How each kind of result is shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..studies.ask import AskResult
from ..studies.backtest import BacktestResult
from ..studies.coefficients import CoefficientsResult
from ..studies.compare import CompareResult
from ..studies.cup import CupResult
from ..studies.draw import DrawResult
from ..studies.elo import EloResult
from ..studies.fit import FitResult
from ..studies.forecast import ForecastResult
from ..studies.predictors.ratings import RatingsResult
from ..studies.replication.thresholds import ThresholdsReplication
from ..studies.run import Result
from ..studies.seasons import SeasonsResult
from ..studies.table import TableResult
from ..studies.thresholds import ThresholdsResult
from .exports.ask import ask_files
from .exports.backtest import backtest_files
from .exports.coefficients import coefficients_files
from .exports.compare import compare_files
from .exports.cup import cup_files
from .exports.draw import draw_files
from .exports.elo import elo_files
from .exports.fit import fit_files
from .exports.forecast import forecast_files
from .exports.ratings import ratings_files
from .exports.replication import replication_files
from .exports.table import table_files
from .exports.tables import Files
from .exports.thresholds import thresholds_files
from .pages.ask import ask_page
from .pages.backtest import backtest_page
from .pages.coefficients import coefficients_page
from .pages.compare import compare_page
from .pages.cup import cup_page
from .pages.draw import draw_page
from .pages.elo import elo_page
from .pages.fit import fit_page
from .pages.forecast import forecast_page
from .pages.ratings import ratings_page
from .pages.replication import replication_page
from .pages.seasons import seasons_page
from .pages.table import table_page
from .pages.thresholds import thresholds_page
from .text.ask import ask_text
from .text.backtest import backtest_text
from .text.coefficients import coefficients_text
from .text.compare import compare_text
from .text.cup import cup_text
from .text.draw import draw_text
from .text.elo import elo_text
from .text.fit import fit_text
from .text.forecast import forecast_text
from .text.ratings import ratings_text
from .text.replication import replication_text
from .text.seasons import seasons_text
from .text.table import table_text
from .text.thresholds import thresholds_text


@dataclass(frozen=True)
class View:
    text: Callable[[Any], str]
    page: Callable[[Any], str]
    files: Callable[[Any], Files]


_VIEWS: dict[type[Result], View] = {
    SeasonsResult: View(seasons_text, seasons_page, lambda _: {}),
    TableResult: View(table_text, table_page, table_files),
    ForecastResult: View(forecast_text, forecast_page, forecast_files),
    AskResult: View(ask_text, ask_page, ask_files),
    CompareResult: View(compare_text, compare_page, compare_files),
    ThresholdsReplication: View(replication_text, replication_page, replication_files),
    CoefficientsResult: View(coefficients_text, coefficients_page, coefficients_files),
    CupResult: View(cup_text, cup_page, cup_files),
    EloResult: View(elo_text, elo_page, elo_files),
    RatingsResult: View(ratings_text, ratings_page, ratings_files),
    DrawResult: View(draw_text, draw_page, draw_files),
    BacktestResult: View(backtest_text, backtest_page, backtest_files),
    FitResult: View(fit_text, fit_page, fit_files),
    ThresholdsResult: View(thresholds_text, thresholds_page, thresholds_files),
}


def text(result: Result) -> str:
    """What the command prints."""
    return _VIEWS[type(result)].text(result)


def page(result: Result) -> str:
    """The report: one HTML page that needs no network."""
    return _VIEWS[type(result)].page(result)


def files(result: Result) -> Files:
    return {
        "report.html": page(result).encode(errors="replace"),
        **_VIEWS[type(result)].files(result),
    }
