"""The list of bundled seasons has no file but its page."""

from ...studies.seasons import SeasonsResult
from .tables import Files


def seasons_files(result: SeasonsResult) -> Files:
    return {}
