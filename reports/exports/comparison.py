"""The tables of `compare` and `replicate`, as the bytes of their files."""

import pandas as pd

from ...studies.compare import CompareResult
from ...studies.replication.thresholds import ThresholdsReplication
from .tables import Files, csv, thresholds_files


def compare_files(result: CompareResult) -> Files:
    tables = {
        "models": result.models,
        "decisions": result.decisions,
        "drivers": result.drivers,
        "variant_curves": result.variant_curves,
        "variant_needed": result.variant_needed,
        "variant_parameters": result.variant_parameters,
    }
    own = {f"{name}.csv": csv(table) for name, table in tables.items() if table is not None}
    return own | thresholds_files(result)


def replication_files(result: ThresholdsReplication) -> Files:
    tables: dict[str, pd.DataFrame] = {
        **result.exhibits,
        "estimators": result.estimators,
        "wrong_rating": result.wrong_rating,
    }
    return {
        f"{name}.csv": csv(table.drop(columns="printed", errors="ignore"))
        for name, table in tables.items()
    }
