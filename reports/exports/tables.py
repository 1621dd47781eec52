"""A result's tables and posterior, as the bytes of their files."""

import pandas as pd

from ...models.stored import to_netcdf
from ...studies.fit import FitResult
from ...studies.fitting.league_fit import LeagueFit
from ...studies.summaries.outlook import Outlook
from ...studies.table import TableResult
from ...studies.thresholds import ThresholdsResult

Files = dict[str, bytes]


def csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for name in table.select_dtypes(["str", "object"]):
        safe[name] = table[name].astype("str").str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n").encode()


def table_files(result: TableResult) -> Files:
    return {"standings.csv": csv(result.standings)}


def fit_files(result: FitResult) -> Files:
    if isinstance(fit := next(iter(result.fits.values())), LeagueFit):
        return {"parameters.csv": csv(result.parameters), "strengths.csv": csv(fit.history)}
    files = {"parameters.csv": csv(result.parameters), "checks.csv": csv(result.checks)}
    if result.effects is not None:
        files["effects.csv"] = csv(result.effects)
    return files | ({"fit.nc": to_netcdf(result.posterior)} if "bayes" in result.fits else {})


def outlook_files(outlook: Outlook) -> Files:
    positions = outlook.positions.rename(fit="method").to_dataframe("probability").reset_index()
    return {
        "thresholds.csv": csv(outlook.curve),
        "cutlines.csv": csv(outlook.cutlines),
        "needed.csv": csv(outlook.needed),
        "chances.csv": csv(outlook.chances),
        "points.csv": csv(outlook.points),
        "positions.csv": csv(positions),
    }


def thresholds_files(result: ThresholdsResult) -> Files:
    tables = {"diagnostics.csv": result.diagnostics, "schedules.csv": result.schedules}
    if record := result.track_record:
        tables |= {"track_record.csv": record.scores, "track_record_totals.csv": record.totals}
    own = {name: csv(table) for name, table in tables.items() if table is not None}
    return outlook_files(result) | fit_files(result) | own
