"""The year that names a season, from a day or from a label."""

import re

import pandas as pd


def start_year(first_day: pd.Timestamp) -> int:
    """The year that names a season which has a match on this day. Seasons change in July."""
    first_month = 8 if first_day.year == 2020 else 7  # The leagues of 2019/20 ran through July.
    return first_day.year - (first_day.month < first_month)


def start_years(days: "pd.Series[pd.Timestamp]") -> "pd.Series[float]":
    return days.map({day: start_year(day) for day in days.dropna().unique()}).astype(float)


def stated_year(text: str) -> int | None:
    """The first year of "2024/25", "2024-2025" or "2024"."""
    found = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", text)
    return int(found[0]) if found else None


def spanned_year(text: str) -> int | None:
    """Only of a span such as "2024/25": one year alone may be a season's first or its last."""
    return stated_year(text) if re.search(r"\d{4}[-/]\d\d", text) else None


def years(start: int, between: str = "-") -> str:
    return f"{start}{between}{(start + 1) % 100:02}"
