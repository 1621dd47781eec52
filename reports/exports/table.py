"""The standings' file."""

from ...studies.table import TableResult
from .tables import Files, csvs


def table_files(result: TableResult) -> Files:
    return csvs(standings=result.standings)
