"""A question's answer as text, or as JSON."""

import json

from ...studies.ask import AskResult
from .. import words
from ..words import forecast as say
from .forecast import opening
from .layout import notes, paragraph, sections

_FEWEST_MATCHING = 200


def ask_text(result: AskResult) -> str:
    if result.as_json:
        return ask_json(result)
    asked = [f"Question: {result.question}", *(f"Given: {each}" for each in result.given)]
    return sections(
        opening(result, result.projection),
        notes(filter(None, [say.overdue_cure(result.projection), *result.notes])),
        "\n".join(map(paragraph, [*asked, *answers(result)])),
    )


def answers(result: AskResult) -> list[str]:
    """A sentence or two for each method."""
    if result.proved:
        return [f"Chance: {result.probability:.0%}. Arithmetic settles it."]
    sentences = []
    for row in result.answers.to_dict("records"):
        name = f" by {words.METHOD_NAMES[row['method']]}" * (len(result.fits) > 1)
        interval = words.percent_range(row["lower"], row["upper"])
        seasons = f"{row['runs']:,} seasons"
        if result.given:
            seasons = f"the {row['matching']:,} of {seasons} that meet the condition"
        noise = f"; simulation noise ±{max(100 * row['mcse'], 0.01):.2f} in 100" * (row["mcse"] > 0)
        sentences.append(
            f"Chance{name}: {words.percent(row['probability'])}"
            + f" (90% interval {interval})" * bool(interval)
            + f", from {seasons}{noise}."
            + " That is too few to trust: raise --runs." * (row["matching"] < _FEWEST_MATCHING)
        )
    return sentences


def ask_json(result: AskResult) -> str:
    """The lead method's answer, with what a script needs to tell that it is out of date."""
    table = result.answers.set_index("method").astype(object)
    methods = table.where(table.notna(), None).to_dict("index")
    lead, freshness = result.projection.lead, result.projection.freshness
    answer = {name: methods[lead][name] for name in ("probability", "mcse", "runs")}
    about = {
        "method": lead,
        "proved": result.proved,
        "last_result": freshness.last_result and f"{freshness.last_result:%Y-%m-%d}",
        "age_days": freshness.age,
        "stale": freshness.stale,
        "overdue": len(freshness.overdue),
        "notes": result.notes,
    }
    return json.dumps(
        answer | methods[lead] | about | ({"methods": methods} if len(methods) > 1 else {})
    )
