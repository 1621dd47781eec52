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
from .coefficients_report import coefficients_files, coefficients_page, coefficients_text
from .cup_report import cup_files, cup_page, cup_text
from .exports import tables as exports
from .exports.comparison import compare_files, replication_files
from .exports.draw import draw_files
from .exports.forecast import ask_files, forecast_files
from .pages.ask import ask_page
from .pages.backtest import backtest_page
from .pages.compare import compare_page
from .pages.draw import draw_page
from .pages.elo import elo_page
from .pages.fit import fit_page
from .pages.forecast import forecast_page
from .pages.ratings import ratings_page
from .pages.replication import replication_page
from .pages.table import seasons_page, table_page
from .pages.thresholds import thresholds_page
from .text.ask import ask_text
from .text.backtest import backtest_text
from .text.compare import compare_text
from .text.draw import draw_text
from .text.elo import elo_text
from .text.fit import fit_text
from .text.forecast import forecast_text
from .text.ratings import ratings_text
from .text.replication import replication_text
from .text.table import seasons_text, table_text
from .text.thresholds import thresholds_text
from .words.backtest import backtest_files
from .words.elo import elo_files
from .words.ratings import ratings_files


@dataclass(frozen=True)
class View:
    text: Callable[[Any], str]
    page: Callable[[Any], str]
    files: Callable[[Any], exports.Files]


_VIEWS: dict[type[Result], View] = {
    SeasonsResult: View(seasons_text, seasons_page, lambda _: {}),
    TableResult: View(table_text, table_page, exports.table_files),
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
    FitResult: View(fit_text, fit_page, exports.fit_files),
    ThresholdsResult: View(thresholds_text, thresholds_page, exports.thresholds_files),
}


def text(result: Result) -> str:
    """What the command prints."""
    return _VIEWS[type(result)].text(result)


def page(result: Result) -> str:
    """The report: one HTML page that needs no network."""
    return _VIEWS[type(result)].page(result)


def files(result: Result) -> exports.Files:
    return {"report.html": page(result).encode(), **_VIEWS[type(result)].files(result)}
