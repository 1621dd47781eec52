"""Association coefficients as text, as a page and as files."""

import pandas as pd

from ..studies.coefficients import CoefficientsResult
from ..studies.forecasting.projection import Projection
from . import words
from .exports.tables import Files, csv
from .pages import kit
from .pages.tables import chance_column, number_column, table, text_column
from .text import layout
from .words import forecast as forecast_words

_MOST_ROWS = 15
_KEY = (
    "Points count what is already safe, qualifying and bonuses included. A coefficient is the "
    "points over all the clubs entered. The expected final one comes with the range that holds "
    "nine seasons in ten. The best two each earn a Champions League place."
)


def coefficients_text(result: CoefficientsResult) -> str:
    header = ["", "clubs", "left", "points", "so far", "expect", "range", "extra place", ""]
    tables, methods = [], _methods(result)
    for method in methods:
        rows = _rows(result, method).head(_MOST_ROWS)
        header[0] = words.METHOD_NAMES[method] * (len(methods) > 1)
        header[-1] = "interval" * any(map(_remark, rows.to_dict("records")))
        body = [
            (
                *(row[name] for name in ("association", "clubs", "clubs_left")),
                *(f"{row[name]:.3f}" for name in ("points", "coefficient", "expected")),
                _range(row["least"], row["most"]),
                forecast_words.chance(row["probability"], row["status"]),
                _remark(row),
            )
            for row in rows.to_dict("records")
        ]
        tables.append(layout.columns(header, body, "<>"))
    return layout.sections(
        "\n".join(map(layout.paragraph, _basis(result))),
        layout.notes(result.notes),
        layout.paragraph(_verdict(result)),
        *tables,
        layout.paragraph(_KEY, "--out writes every association."),
    )


def coefficients_page(result: CoefficientsResult) -> str:
    def shown(rows: pd.DataFrame) -> str:
        ranges = map(_range, rows["least"], rows["most"])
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

    lead, *others = _methods(result)
    rows = _rows(result, lead)
    best = rows.nlargest(2, "probability")
    verb = "earn" if (best["status"] == "clinched").all() else "lead the race for"
    return kit.page(
        result,
        title=f"Association coefficients {result.projections[0].season.title.rpartition(' ')[2]}",
        headline=f"{words.listed(best['association'])} {verb} the extra places",
        lead=[_verdict(result)],
        basis=_basis(result),
        sections=[
            kit.section(
                "Each association's season",
                kit.paragraph(_KEY),
                shown(rows.head(_MOST_ROWS)),
                kit.details("The other associations", shown(rows.iloc[_MOST_ROWS:])),
                *(
                    kit.details(f"The same by {words.METHOD_NAMES[m]}", shown(_rows(result, m)))
                    for m in others
                ),
                short="Associations",
            )
        ],
    )


def coefficients_files(result: CoefficientsResult) -> Files:
    return {"coefficients.csv": csv(result.coefficients), "chances.csv": csv(result.chances)}


def _methods(result: CoefficientsResult) -> list[str]:
    first = result.projections[0]
    return sorted(first.fits, key=lambda method: method != first.lead)


def _rows(result: CoefficientsResult, method: str) -> pd.DataFrame:
    totals = result.coefficients.rename(columns={"lower": "least", "upper": "most"})
    return totals[totals["method"] == method].merge(result.chances, on=["method", "association"])


def _range(lower: float, upper: float) -> str:
    return "" if lower == upper else f"{lower:.1f}–{upper:.1f}"


def _remark(row: forecast_words.Row) -> str:
    return words.short_range(row["lower"], row["upper"])


def _verdict(result: CoefficientsResult) -> str:
    rows = _rows(result, _methods(result)[0]).nlargest(4, "probability")
    rows = rows[(rows["probability"] >= 0.001)]
    chances = map(forecast_words.chance, rows["probability"], rows["status"])
    each = [f"{name} {chance}" for name, chance in zip(rows["association"], chances, strict=True)]
    return f"The chance of a European Performance Spot: {', '.join(each)}."


def _basis(result: CoefficientsResult) -> list[str]:
    model = words.listed(dict.fromkeys(words.title_of(p.inputs.model) for p in result.projections))
    simulated = f"What remains is played out {result.run.runs:,} times by the {model}."
    return [*map(_known, result.projections), simulated]


def _known(projection: Projection) -> str:
    season = projection.season
    played = season.matches[season.matches["stage"] != "qualifying"].dropna(subset="home_goals")
    last, overdue = played["date"].max(), len(projection.freshness.overdue)
    return (
        f"{season.title}: {len(season.results)} of {len(season.fixtures)} league results and "
        f"{len(played) - len(season.results)} knockout results"
        + ("" if pd.isna(last) else f", to {words.day(last)}")
        + f", with {words.counted(overdue, 'match', 'matches')} overdue" * bool(overdue)
        + f". {forecast_words.fitted_on(projection)}"
    )
