"""The comparison of models and methods as text."""

import pandas as pd

from ...studies.compare import CompareResult
from ...studies.summaries.outlook import Line
from .. import words
from ..words import compare as say
from .layout import columns, notes, paragraph, sections

_MOST_ROWS = 10
_MODEL_COLUMNS = {
    "log_likelihood": ("log-lik", ".2f"),
    "aic": ("AIC", ".2f"),
    "likelihood_ratio": ("LR", ".2f"),
    "p_value": ("p", ".3g"),
    "p_holm": ("Holm", ".3g"),
    "elpd_loo": ("elpd_loo", ".2f"),
    "p_loo": ("p_loo", ".1f"),
    "elpd_diff": ("diff", ".2f"),
    "diff_se": ("se", ".2f"),
    "pareto_k": ("max k", ".2f"),
}
_HEADINGS = {
    "mle": "MLE",
    "bayes": "Bayes",
    "narrower": "narrower",
    "wider": "wider",
    "prior": "no data",
}
_INTERVALS = {"mle": ("bootstrap", "bootstrap"), "bayes": ("bayes", "posterior")}


def compare_text(result: CompareResult) -> str:
    return sections(
        paragraph(*say.basis(result)),
        notes(result.notes),
        paragraph(f"{say.headline(result)}."),
        _models(result),
        paragraph(*say.evidence(result), *say.model_effect(result)),
        *(_curves(result, line) for line in words.open_lines(result)),
        paragraph(
            "Intervals are 90%.",
            *["The last columns are Bayes under other priors, and the priors alone."]
            * ("bayes" in result.fits),
            *say.method_effect(result),
        ),
        paragraph(*say.prior_effect(result)),
        paragraph(*say.driver_effect(result)),
        "\n".join(map(paragraph, say.decisions(result))),
    )


def _models(result: CompareResult) -> str:
    table = {"model": list(map(say.model_title, result.models["rival"]))}
    for name, (title, format) in _MODEL_COLUMNS.items():
        if name in result.models:
            table[title] = ["" if pd.isna(v) else f"{v:{format}}" for v in result.models[name]]
    return columns(list(table), zip(*table.values(), strict=True), "<>")


def _curves(result: CompareResult, line: Line) -> str:
    if not (totals := say.in_doubt(result, line)):
        return ""
    totals = totals[:: -(-len(totals) // _MOST_ROWS)]
    table = {"points": list(map(str, totals))}
    for method, heading in _HEADINGS.items():
        if (curve := say.curve(result, line, method)) is not None:
            table[heading] = list(map(words.percent, curve["probability"].reindex(totals)))
        spread, title = _INTERVALS.get(method, ("", ""))
        if (curve := say.curve(result, line, spread)) is not None:
            ends = curve.reindex(totals)
            table[title] = list(map(words.percent_range, ends["lower"], ends["upper"]))
    rows = zip(*table.values(), strict=True)
    return paragraph(f"Chance of {words.aim(line)}") + "\n" + columns(list(table), rows, ">")
