"""The association coefficients' files."""

from ...studies.coefficients import CoefficientsResult
from .tables import Files, csvs


def coefficients_files(result: CoefficientsResult) -> Files:
    return csvs(coefficients=result.coefficients, chances=result.chances)
