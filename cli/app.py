"""The commands. Nothing heavy is imported until one runs."""

from typing import Annotated

import typer

from .backtest import backtest
from .compare import compare
from .draw import draw
from .elo import elo
from .fetch import fetch
from .fit import fit
from .forecast import ask, forecast
from .knockouts import coefficients, cup
from .replicate import replicate
from .table import seasons, table
from .thresholds import thresholds

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for command in (
    thresholds,
    forecast,
    ask,
    table,
    fit,
    compare,
    backtest,
    draw,
    elo,
    coefficients,
    cup,
    seasons,
    fetch,
):
    app.command()(command)
app.add_typer(replicate, name="replicate")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cutline {version('cutline')}")
        raise typer.Exit


@app.callback()
def _cutline(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """How many points does it take? Qualification thresholds, with honest intervals.

    Example: cutline thresholds ucl-2024-25 --out out/
    """
