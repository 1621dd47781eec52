"""The track record as text."""

from ...studies.summaries.track_record import TrackRecord
from ..columns import text_column
from ..words import record as say
from .layout import paragraph, table


def record_text(record: TrackRecord | None) -> str:
    if record is None:
        return ""
    scores = record.scores
    columns = [
        text_column("", scores["sample"].map(say.SAMPLES).mask(scores["sample"].duplicated())),
        text_column("Forecast", scores["forecast"].map(say.FORECASTS)),
        *say.score_columns(scores),
    ]
    return "\n".join(
        [
            paragraph("Track record.", *say.how_scored(record)),
            table(columns),
            paragraph(*say.cautions(record)),
        ]
    )
