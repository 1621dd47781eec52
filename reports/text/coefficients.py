"""Association coefficients as text."""

from ...studies.coefficients import CoefficientsResult
from .. import words
from ..words import coefficients as say
from .layout import columns, notes, paragraph, sections


def coefficients_text(result: CoefficientsResult) -> str:
    header = ["", "clubs", "left", "points", "so far", "expect", "range", "extra place", ""]
    tables, methods = [], say.methods(result)
    for method in methods:
        rows = say.by_association(result, method).head(say.MOST_ROWS)
        header[0] = words.METHOD_NAMES[method] * (len(methods) > 1)
        header[-1] = "interval" * any(map(say.remark, rows.to_dict("records")))
        body = [
            (
                *(row[name] for name in ("association", "clubs", "clubs_left")),
                *(f"{row[name]:.3f}" for name in ("points", "coefficient", "expected")),
                say.spread(row["least"], row["most"]),
                words.chance(row["probability"], row["status"]),
                say.remark(row),
            )
            for row in rows.to_dict("records")
        ]
        tables.append(columns(header, body, "<>"))
    return sections(
        "\n".join(map(paragraph, say.basis(result))),
        notes(result.notes),
        paragraph(say.verdict(result)),
        *tables,
        paragraph(say.KEY, "--out writes every association."),
    )
