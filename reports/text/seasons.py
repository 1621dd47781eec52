"""The list of bundled seasons as text."""

from ...studies.seasons import SeasonsResult
from .layout import columns


def seasons_text(result: SeasonsResult) -> str:
    rows = [
        (
            row["season"],
            row["title"],
            f"{row['rated']} of {row['clubs']}",
            f"{row['ratings_date']:%Y-%m-%d}",
            f"{row['results']} of {row['fixtures']}",
            f"{row['last_result']:%Y-%m-%d}",
        )
        for row in result.seasons.to_dict("records")
    ]
    return columns(["season", "", "rated", "ratings of", "results", "last result"], rows, "<<>")
