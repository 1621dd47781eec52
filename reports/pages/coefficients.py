"""The report on association coefficients."""

from markupsafe import Markup

from ...studies.coefficients import CoefficientsResult
from .. import words
from ..kit.layout import by_method, details, page, paragraph, section
from ..kit.tables import table
from ..words import coefficients as say


def coefficients_page(result: CoefficientsResult) -> str:
    def associations(method: str) -> Markup:
        rows = say.by_association(result, method)
        first, rest = (
            table(say.columns(some), label="Association coefficients")
            for some in (rows[: say.MOST_ROWS], rows[say.MOST_ROWS :])
        )
        return first + details("The other associations", rest)

    methods = say.methods(result)
    best = say.by_association(result, methods[0]).nlargest(2, "probability")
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
                by_method(methods, associations),
                details("What the model learnt from", *map(paragraph, say.fits(result))),
                short="Associations",
            )
        ],
    )
