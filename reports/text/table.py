"""The standings as text."""

from ...studies.table import TableResult
from ..words import table as say
from .layout import notes, paragraph, sections, table, titled


def table_text(result: TableResult) -> str:
    tables = (titled(title, table(columns)) for title, columns in say.by_group(result))
    return sections(
        paragraph(f"{result.season.title}:", say.basis(result)), notes(result.notes), *tables
    )
