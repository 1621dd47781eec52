"""The list of bundled seasons."""

from ...studies.seasons import SeasonsResult
from .. import words
from ..columns import Column, number_column, text_column
from ..kit.layout import page, section
from ..kit.tables import table


def seasons_page(result: SeasonsResult) -> str:
    rows = result.seasons

    def share(title: str, part: str, whole: str) -> Column:
        return number_column(title, rows[part], notes=[f"of {count}" for count in rows[whole]])

    def dates(title: str, name: str) -> Column:
        return text_column(title, rows[name].dt.strftime("%Y-%m-%d"))

    columns = [
        text_column("Season", rows["season"]),
        text_column("Competition", rows["title"]),
        share("Rated clubs", "rated", "clubs"),
        dates("Ratings of", "ratings_date"),
        share("Results", "results", "fixtures"),
        dates("Last result", "last_result"),
    ]
    finished = int((rows["results"] == rows["fixtures"]).sum())
    return page(
        result,
        title="Bundled seasons",
        headline=f"{words.counted(len(rows), 'season')} are bundled, {finished} with every result",
        sections=[section("What each holds", table(columns, label="Bundled seasons"))],
    )
