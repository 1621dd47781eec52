"""Numbers and findings in words, the same in the terminal and on the page.

The words that every report needs are gathered here. Each kind of result has a module of its own.
"""

from ...data.text_table import counted
from .fit import METHOD_NAMES, MODEL_NAMES, fitted_on, lead_first, lead_method, model_name, title_of
from .numbers import (
    between,
    capital,
    chance,
    day,
    error,
    fine_percent,
    listed,
    number,
    ordinal,
    percent,
    percent_range,
    points_range,
    short_range,
    thinned,
)
from .outlook import (
    aim,
    answer,
    curve_of,
    goal,
    methods,
    open_lines,
    places,
    rises,
    rows_of,
    safe_total,
    short_goal,
)
from .run import command, named_sources, portable, portable_command, without_folders

__all__ = [
    "METHOD_NAMES",
    "MODEL_NAMES",
    "aim",
    "answer",
    "between",
    "capital",
    "chance",
    "command",
    "counted",
    "curve_of",
    "day",
    "error",
    "fine_percent",
    "fitted_on",
    "goal",
    "lead_first",
    "lead_method",
    "listed",
    "methods",
    "model_name",
    "named_sources",
    "number",
    "open_lines",
    "ordinal",
    "percent",
    "percent_range",
    "places",
    "points_range",
    "portable",
    "portable_command",
    "rises",
    "rows_of",
    "safe_total",
    "short_goal",
    "short_range",
    "thinned",
    "title_of",
    "without_folders",
]
