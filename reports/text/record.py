"""The track record as text."""

import pandas as pd

from ...studies.summaries.track_record import TrackRecord
from ..words import record as say
from .layout import columns, paragraph


def record_text(record: TrackRecord | None) -> str:
    if record is None:
        return ""
    scores = record.scores
    cases, all_cases = scores[["cases", "all_cases"]].iloc[0]
    table = {
        "": scores["sample"].map(say.SAMPLES).mask(scores["sample"].duplicated(), ""),
        "forecast": scores["forecast"].map(say.FORECASTS),
        # One column, where every forecast covers every case.
        f"all {all_cases} cases": scores["brier_all"].map(_score),
        f"{'all ' * bool(cases == all_cases)}{cases} cases": scores["brier"].map(_score),
    }
    return "\n".join(
        [
            paragraph("Track record.", *filter(None, say.how_scored(record))),
            columns(list(table), zip(*table.values(), strict=True), "<<>"),
            paragraph(*filter(None, say.cautions(record))),
        ]
    )


def _score(brier: float) -> str:
    return "" if pd.isna(brier) else f"{brier:.3f}"
