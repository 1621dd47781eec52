"""The list of bundled seasons."""

from ...studies.seasons import SeasonsResult
from .. import words
from ..kit.layout import page, section
from ..kit.tables import table
from ..words import seasons as say


def seasons_page(result: SeasonsResult) -> str:
    rows = result.seasons
    finished = int((rows["results"] == rows["fixtures"]).sum())
    return page(
        result,
        title="Bundled seasons",
        headline=f"{words.counted(len(rows), 'season')} are bundled, {finished} with every result",
        sections=[section("What each holds", table(say.columns(result), label="Bundled seasons"))],
    )
