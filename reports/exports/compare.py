"""A comparison's files."""

from ...studies.compare import CompareResult
from .tables import Files, csvs
from .thresholds import thresholds_files


def compare_files(result: CompareResult) -> Files:
    return csvs(
        models=result.models,
        decisions=result.decisions,
        drivers=result.drivers,
        variant_curves=result.variant_curves,
        variant_needed=result.variant_needed,
        variant_parameters=result.variant_parameters,
    ) | thresholds_files(result)
