"""Elo against the club coefficient, as text."""

from ...studies.predictors.ratings import RatingsResult
from ..words import ratings as said
from .layout import columns, notes, paragraph, sections


def ratings_text(result: RatingsResult) -> str:
    hits = said.overall(result.models).query("rows == 'both'").set_index(["sample", "model"])
    rates = hits["hit_rate"].dropna().map("{:.1%}".format).to_dict()
    compared = [
        (
            said.SAMPLES[row["sample"]],
            f"{row['n']:,}",
            *(rates.get((row["sample"], model), "") for model in ("coefficient", "elo")),
            f"{row['auc_coefficient']:.3f}",
            f"{row['auc_elo']:.3f}",
            said.interval(row),
        )
        for _, row in said.overall(result.differences).iterrows()
    ]
    header = ["", "rows", "hits: coef.", "Elo", "AUC: coef.", "Elo", "difference, 90%"]
    figures = [
        (said.SAMPLES[row["sample"]], row["model"], name, row["printed"], ours, verdict)
        for _, row in result.published.dropna(subset="agrees").iterrows()
        for name, ours, verdict in [said.figure_cells(row)]
    ]
    return sections(
        paragraph(said.title(result)),
        paragraph(f"{said.headline(result)}.", *said.lead(result)),
        columns(header, compared, "<>"),
        paragraph(said.agreement(result)),
        columns(["", "model", "", "paper", "ours", ""], figures, "<<<>><") if figures else "",
        notes(result.notes),
    )
