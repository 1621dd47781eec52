"""The list of bundled seasons as text."""

from ...studies.seasons import SeasonsResult
from ..words import seasons as say
from .layout import table


def seasons_text(result: SeasonsResult) -> str:
    return table(say.columns(result))
