"""The track record as text."""

import pandas as pd

from ...studies.summaries.track_record import TrackRecord
from ..words.record import FORECASTS, SAMPLES, cautions, how_scored
from .layout import columns, paragraph


def record_text(record: TrackRecord | None) -> str:
    if record is None:
        return ""
    scores = record.scores
    cases, all_cases = scores[["cases", "all_cases"]].iloc[0]
    table = {
        "": scores["sample"].map(SAMPLES).mask(scores["sample"].duplicated(), ""),
        "forecast": scores["forecast"].map(FORECASTS),
        # One column, where every forecast covers every case.
        f"all {all_cases} cases": scores["brier_all"].map(_score),
        f"{'all ' * bool(cases == all_cases)}{cases} cases": scores["brier"].map(_score),
    }
    return "\n".join(
        [
            paragraph("Track record.", *filter(None, how_scored(record))),
            columns(list(table), zip(*table.values(), strict=True), "<<>"),
            paragraph(*filter(None, cautions(record))),
        ]
    )


def _score(brier: float) -> str:
    return "" if pd.isna(brier) else f"{brier:.3f}"
