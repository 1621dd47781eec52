"""The files of the thresholds paper's replication."""

from ...studies.replication.thresholds import ThresholdsReplication
from .tables import Files, csvs


def replication_files(result: ThresholdsReplication) -> Files:
    tables = {
        **result.exhibits,
        "estimators": result.estimators,
        "wrong_rating": result.wrong_rating,
    }
    return csvs(
        **{name: table.drop(columns="printed", errors="ignore") for name, table in tables.items()}
    )
