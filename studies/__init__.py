"""One function per question. Each returns a result that holds pandas and xarray objects.

A study is imported when it is first used, so that none waits for another's libraries.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .ask import ask
    from .backtest import backtest
    from .coefficients import coefficients
    from .compare import compare
    from .cup import cup
    from .draw import draw
    from .elo import elo
    from .fetch import fetch
    from .fit import fit
    from .forecast import forecast
    from .predictors.ratings import replicate_ratings
    from .replication.thresholds import replicate_thresholds
    from .seasons import seasons
    from .table import table
    from .thresholds import thresholds

__all__ = [
    "ask",
    "backtest",
    "coefficients",
    "compare",
    "cup",
    "draw",
    "elo",
    "fetch",
    "fit",
    "forecast",
    "replicate_ratings",
    "replicate_thresholds",
    "seasons",
    "table",
    "thresholds",
]
_IN_FOLDERS = {
    "replicate_ratings": "predictors.ratings",
    "replicate_thresholds": "replication.thresholds",
}


class _Studies(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_IN_FOLDERS.get(name, name)}", __name__), name)

    def __setattr__(self, name: str, value: object) -> None:
        # Importing a study's module would otherwise put it in the place of the function.
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *__all__})


sys.modules[__name__].__class__ = _Studies
