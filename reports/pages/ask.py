"""The answer to one question."""

from ...studies.ask import AskResult
from .. import words
from ..kit.layout import page
from ..words import ask as say
from ..words.forecast import basis, masthead, warning
from .fit import parameter_section, sampler_section


def ask_page(result: AskResult) -> str:
    projection = result.projection
    chance = words.percent(result.probability, settled=result.proved)
    return page(
        result,
        title=masthead(projection),
        headline=f"A chance of {chance} that {result.question}"
        + ", given a condition" * bool(result.given),
        lead=[*(f"Given: {each}." for each in result.given), *say.answers(result)],
        warning=warning(projection),
        basis=basis(result, projection),
        sections=[
            parameter_section(result),
            sampler_section(result),
        ],
    )
