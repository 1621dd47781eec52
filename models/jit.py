"""How loops are compiled."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from .code_cache import keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])

# Numba's literals are doubles, which would halve the seasons that one instruction works on.
single: Any = np.float32
# Nothing calls these from C, and that entry point would be one more copy to optimise.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """For a step inside a loop, which then vectorises as a whole."""
    return cast(F, numba.njit(forceinline=True, **_OPTIONS)(function))


def compiled(function: F, **options: Any) -> F:
    """To machine code that runs without the GIL and is kept on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS, **options)(function)
    keep_on_disk(dispatcher)
    return cast(F, dispatcher)


def summing(function: F) -> F:
    """`compiled`, and free to add up floats in any order, so that such a sum vectorises."""
    return compiled(function, fastmath={"reassoc"})


def compiled_with(*borrowed: Any) -> Callable[[F], F]:
    """`borrowed` is something from each other file whose code or layout the loop relies on.

    Numba's cache notices a change only in a function's own file, so the others go into its name.
    """
    files = [Path(inspect.getfile(getattr(each, "py_func", each))) for each in (inlined, *borrowed)]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]

    def compile_(function: F) -> F:
        function.__qualname__ += f"_{digest}"
        return compiled(function)

    return compile_


@inlined
def exp(x: float) -> float:
    """Good to about a millionth between -16 and 16. A call to the C library would not vectorise."""
    y = x * single(1 / 64)
    less_one = single(1 / 24) + y * (single(1 / 120) + y * single(1 / 720))
    less_one = y * (single(1) + y * (single(1 / 2) + y * (single(1 / 6) + y * less_one)))
    for _ in range(3):
        less_one *= single(2) + less_one
    power: float = single(1) + less_one
    for _ in range(3):
        power *= power
    return power
