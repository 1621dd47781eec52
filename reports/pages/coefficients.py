"""The report on association coefficients."""

import pandas as pd

from ...studies.coefficients import CoefficientsResult
from .. import words
from ..columns import chance_column, number_column, text_column
from ..kit.layout import details, page, paragraph, section
from ..kit.tables import table
from ..words import coefficients as say


def coefficients_page(result: CoefficientsResult) -> str:
    def shown(rows: pd.DataFrame) -> str:
        ranges = map(say.spread, rows["least"], rows["most"])
        columns = [
            text_column("Association", rows["association"]),
            chance_column("Extra place", rows),
            number_column("Expected", rows["expected"], ".3f", notes=ranges, strong=True),
            number_column("So far", rows["coefficient"], ".3f"),
            number_column("Points", rows["points"], ".3f"),
            number_column(
                "Clubs left", rows["clubs_left"], notes=[f"of {n}" for n in rows["clubs"]]
            ),
        ]
        return table(columns, label="Association coefficients") if len(rows) else ""

    lead, *others = say.methods(result)
    rows = say.by_association(result, lead)
    best = rows.nlargest(2, "probability")
    verb = "earn" if (best["status"] == "clinched").all() else "lead the race for"
    return page(
        result,
        title=f"Association coefficients {result.projections[0].season.title.rpartition(' ')[2]}",
        headline=f"{words.listed(best['association'])} {verb} the extra places",
        lead=[say.verdict(result)],
        basis=say.basis(result),
        sections=[
            section(
                "Each association's season",
                paragraph(say.KEY),
                shown(rows.head(say.MOST_ROWS)),
                details("The other associations", shown(rows.iloc[say.MOST_ROWS :])),
                *(
                    details(
                        f"The same by {words.METHOD_NAMES[m]}", shown(say.by_association(result, m))
                    )
                    for m in others
                ),
                short="Associations",
            )
        ],
    )
