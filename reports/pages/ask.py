"""The answer to one question."""

from ...studies.ask import AskResult
from .. import words
from ..kit.layout import page, paragraph, section
from ..words import ask as say
from ..words.forecast import fitted_on, masthead, simulated
from .fit import parameter_section, sampler_section
from .forecast import opening


def ask_page(result: AskResult) -> str:
    projection = result.projection
    chance = words.percent(result.probability, settled=result.proved)
    given = [paragraph(f"Given: {each}") for each in result.given]
    return page(
        result,
        title=masthead(projection),
        headline=f"A chance of {chance} that {result.question}"
        + ", given a condition" * bool(given),
        lead=opening(projection),
        basis=[simulated(result, projection), fitted_on(projection)],
        sections=[
            section("The answer", *given, *map(paragraph, say.answers(result))),
            parameter_section(result),
            sampler_section(result),
        ],
    )
