"""A cup's files."""

from ...studies.cup import CupResult
from .fit import fit_files
from .tables import Files, csvs


def cup_files(result: CupResult) -> Files:
    return csvs(chances=result.chances) | fit_files(result)
