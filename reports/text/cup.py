"""A cup as text."""

from ...studies.cup import CupResult
from .. import words
from ..words import cup as say
from ..words.knockouts import by_zone
from .fit import sampler_health
from .knockouts import chance_table
from .layout import by_method, notes, paragraph, paragraphs, sections


def cup_text(result: CupResult) -> str:
    def chances(method: str) -> str:
        zones = by_zone(result.chances, method)
        return chance_table(zones, list(zones["winner"].index))

    return sections(
        paragraphs(*say.basis(result)),
        notes(result.notes),
        paragraph(say.verdict(result)),
        by_method(words.lead_first(result.fits), chances),
        sampler_health(result),
    )
