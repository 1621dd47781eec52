"""Numbers and findings in words, the same in the terminal and on the page."""

import shlex
from collections.abc import Iterable
from pathlib import PureWindowsPath

import numpy as np
import pandas as pd

from ...data.format import Zone
from ...models.elo import Model
from ...models.fit import Method
from ...models.ratings import opening_ratings
from ...studies.fit import FitResult
from ...studies.fitting.leagues import LeagueModel
from ...studies.fitting.training import Training
from ...studies.run import Run
from ...studies.summaries.outlook import LEVELS, Line, Outlook

COUNT_HEADINGS = {
    "played": "P",
    "won": "W",
    "drawn": "D",
    "lost": "L",
    "goals_for": "GF",
    "goals_against": "GA",
}
METHOD_NAMES: dict[str, str] = {"mle": "MLE", "bayes": "Bayes"}
MODEL_NAMES = {"elo": "Elo alone", "clubs": "Club effects"}


def percent(probability: float, *, settled: bool = False) -> str:
    """Whole percentages, finer near the ends. Only arithmetic can make it 0% or 100%."""
    if pd.isna(probability):
        return ""
    if settled:
        return f"{probability:.0%}"
    if probability > 0.999:
        return ">99.9%"
    if probability < 0.001:
        return "<0.1%"
    return f"{probability:.0%}" if 0.0195 <= probability < 0.9805 else f"{probability:.1%}"


def percent_range(lower: float, upper: float) -> str:
    """Such as "60–88%". Empty where there is no interval, or both ends read the same."""
    low, high = percent(lower), percent(upper)
    if low == high:
        return ""
    return f"{low} to {high}" if "<" in low or ">" in high else f"{low[:-1]}–{high}"


def short_range(lower: float, upper: float) -> str:
    """`percent_range` for a table's cell: "≥99.6%" where the other end is off the scale."""
    low, high = percent(lower), percent(upper)
    if ("<" in low) == (">" in high) or low == high:
        return percent_range(lower, upper)
    return f"≤{high}" if "<" in low else f"≥{low}"


def points_range(lower: float | None, upper: float | None) -> str:
    """Such as "17–18". A missing upper end means that no total may be enough."""
    if lower is None or pd.isna(lower):
        return ""
    if upper is None or pd.isna(upper):
        return f"{number(lower)} or more"
    if lower == upper:
        return number(lower)
    return f"{number(lower)}{' to ' if lower < 0 else '–'}{number(upper)}"


def number(value: float, format: str = ",.0f") -> str:
    """With a real minus sign, and no sign on what rounds to zero."""
    text = f"{value:{format}}"
    if not text.strip("+-0.%"):
        return text.lstrip("+-")
    return text.replace("-", "−")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{suffix or 'th'}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def day(date: pd.Timestamp) -> str:
    return f"{date.day} {date.month_name()} {date.year}"


def command(run: Run) -> str:
    return shlex.join(["cutline", *run.command])


def portable_command(run: Run) -> str:
    """The command for a page that gets forwarded, which must not show its author's folders."""
    return shlex.join(["cutline", *map(portable, run.command)])


def portable(word: str) -> str:
    """A path from outside the working folder loses its folders. Any other word is kept."""
    path = PureWindowsPath(word)  # It reads both kinds of slash.
    outside = path.root or (len(path.parts) > 1 and word.startswith(("~", "..")))
    return path.name or "." if outside else word


def without_folders(text: str, run: Run) -> str:
    """`text`, with the run's paths made portable."""
    paths = [*run.command, *(source.name for source in run.sources)]
    for path in sorted((path.rstrip("/\\") for path in paths), key=len, reverse=True):
        text = text.replace(path, portable(path))
    return text


def lead_method(methods: Iterable[str]) -> Method:
    """The one that headlines speak of."""
    return "bayes" if "bayes" in set(methods) else "mle"


def methods(outlook: Outlook) -> list[str]:
    """Its methods, with the one that headlines speak of first."""
    found = outlook.positions["fit"].values.tolist()
    return sorted(found, key=lambda method: method != lead_method(found))


def model_name(result: FitResult) -> str:
    return title_of(next(iter(result.fits.values())).model)


def title_of(model: Model) -> str:
    if isinstance(model, LeagueModel):
        moving = "strengths that drift" if model.name == "dynamic" else "ratings that keep updating"
        return f"{model.name} model, with {moving if model.hot else 'strengths held fixed'}"
    fixed = {name: value for name, value in model.fixed.items() if name != "elo"}
    held = "".join(f", {name} held at {value:g}" for name, value in fixed.items())
    if model.name == "clubs":
        return f"{model.scores.title} model with club effects{held}"
    return f"Elo-driven {model.scores.title} model{held}"


def fitted_on(training: Training) -> str:
    """The seasons, the number of matches and the ratings' dates, in two sentences."""
    seasons = listed(season.name for season in training.fitted)
    sample = "in-sample" if training.in_sample else "out of sample"
    dates = opening_ratings(training.season)["elo_date"]
    when = "Ratings are pre-season, with no date" if len(training.season.ratings) else "No ratings"
    if dates.notna().any():
        first, last = day(dates.min()), day(dates.max())
        when = f"Ratings of {first}" if first == last else f"Ratings of {first} to {last}"
        if undated := int(training.season.ratings["elo_date"].isna().sum()):
            when += f" ({undated} undated)"
    matches = counted(len(training.matches), "match", "matches")
    return f"Fitted on {matches} of {seasons} ({sample}). {when}."


def places(zone: Zone) -> str:
    """Such as "1st to 8th"."""
    first, last = ordinal(zone.first), ordinal(zone.last)
    return f"{first} place" if zone.places == 1 else f"{first} to {last}"


def aim(line: Line) -> str:
    """Such as "the top 8" or "staying out of the relegation places"."""
    return f"staying out of the {line.zone.label}" if line.to_avoid else f"the {line.zone.label}"


def answer(outlook: Outlook, line: Line) -> str:
    """One zone's threshold in a sentence: the total that is 90% safe, and one point fewer."""
    if line not in open_lines(outlook) and rises(line):
        return f"{'No' if line.to_avoid else 'Every'} club finishes in the {line.zone.label}."
    if (safe := safe_total(outlook, line)) is None:
        return f"No points total is 90% safe for {aim(line)}."
    sentence = f"It takes {counted(safe, 'point')} to be 90% sure of {aim(line)}"
    if not rises(line):
        return f"{sentence} or better."
    short = curve_of(outlook, methods(outlook)[0], line).loc[: safe - 1]
    if short.empty:
        return f"{sentence}."
    chance, lower, upper = short[["probability", "lower", "upper"]].iloc[-1]
    interval = percent_range(lower, upper)
    shown = "just under 90%" if percent(chance) == "90%" else percent(chance)
    return f"{sentence}; on {short.index[-1]} the chance is {shown}" + (
        f" ({interval})." if interval else "."
    )


def rises(line: Line) -> bool:
    """Whether more points always help. They can also lift a club out of a mid-table zone."""
    return line.to_avoid or line.zone.first == 1


def open_lines(outlook: Outlook) -> list[Line]:
    """Those with clubs on both sides."""
    size = outlook.positions.sizes["rank"]
    return [line for line in outlook.lines if line.safe[1] < size]


def safe_total(outlook: Outlook, line: Line) -> int | None:
    """The points needed to be 90% sure, if any total is enough."""
    total = rows_of(outlook.needed, methods(outlook)[0], line)["points"].iloc[LEVELS.index(0.9)]
    return None if pd.isna(total) else int(total)


def curve_of(outlook: Outlook, method: str, line: Line) -> pd.DataFrame:
    """By points, the chance of the line's `aim`: for a zone to avoid, of staying out."""
    rows = rows_of(outlook.curve, method, line).set_index("points")
    if not line.to_avoid:
        return rows
    return rows.assign(
        probability=1 - rows["probability"], lower=1 - rows["upper"], upper=1 - rows["lower"]
    )


def rows_of(table: pd.DataFrame, method: str, line: Line) -> pd.DataFrame:
    methods, zones = table["method"].to_numpy(), table["zone"].to_numpy()
    return table.take(np.flatnonzero((methods == method) & (zones == line.zone.name)))
