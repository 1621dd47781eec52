"""The answer to one question."""

from ...studies.ask import AskResult
from .. import words
from ..text.ask import answers
from ..words import forecast as say
from .fit import parameter_section, sampler_section
from .forecast import masthead, opening
from .kit import page, paragraph, section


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
        basis=[say.simulated(result, projection), say.fitted_on(projection)],
        sections=[
            section("The answer", *given, *map(paragraph, answers(result))),
            parameter_section(result),
            sampler_section(result),
        ],
    )
