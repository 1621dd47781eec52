"""A cup as text."""

from ...studies.cup import CupResult
from .. import words
from ..words import cup as say
from ..words.knockouts import by_zone
from .fit import sampler_health
from .knockouts import chance_table
from .layout import notes, paragraph, sections


def cup_text(result: CupResult) -> str:
    tables = []
    for method in say.methods(result):
        zones = by_zone(result.chances, method)
        table = chance_table(zones, list(zones["winner"].index))
        tables.append(f"{words.METHOD_NAMES[method]}\n" * (len(result.fits) > 1) + table)
    opening = "\n".join(map(paragraph, [*say.basis(result), say.verdict(result)]))
    return sections(opening, notes(result.notes), *tables, sampler_health(result))
