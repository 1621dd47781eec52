"""The files of Elo against the club coefficient."""

from ...studies.predictors.ratings import RatingsResult
from .tables import Files, csvs

_FILES = ["observations", "descriptives", "models", "estimates", "roc", "differences", "held_out"]


def ratings_files(result: RatingsResult) -> Files:
    return csvs(**{name: getattr(result, name) for name in [*_FILES, "published"]})
