"""The thresholds' files, and those of any `Outlook`."""

from ...studies.summaries.outlook import Outlook
from ...studies.thresholds import ThresholdsResult
from .fit import fit_files
from .tables import Files, csvs


def thresholds_files(result: ThresholdsResult) -> Files:
    own = csvs(diagnostics=result.diagnostics, schedules=result.schedules)
    if record := result.track_record:
        own |= csvs(track_record=record.scores, track_record_totals=record.totals)
    return outlook_files(result) | fit_files(result) | own


def outlook_files(outlook: Outlook) -> Files:
    positions = outlook.positions.rename(fit="method").to_dataframe("probability").reset_index()
    return csvs(
        thresholds=outlook.curve,
        cutlines=outlook.cutlines,
        needed=outlook.needed,
        chances=outlook.chances,
        points=outlook.points,
        positions=positions,
    )
