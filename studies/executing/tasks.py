"""What is the same for a task wherever it runs."""

import threading
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TypeVar

from threadpoolctl import threadpool_limits

Outcome = TypeVar("Outcome")
Progress = Callable[[float], None]

_threads: ContextVar[int] = ContextVar("task_threads", default=1)
_turn = threading.RLock()


def task_threads() -> int:
    """How many the running task may start: more than one only where cores are idle."""
    return _threads.get()


def run_alone(task: Callable[[int], Outcome], number: int, threads: int = 1) -> Outcome:
    """Building a density changes settings of the whole process, so a worker's threads take turns.

    BLAS gets one thread everywhere, since its rounding can depend on how many it has.
    """
    with _turn, threadpool_limits(1):
        token = _threads.set(threads)
        try:
            return task(number)
        finally:
            _threads.reset(token)


def gathered(outcomes: Iterable[Outcome], count: int, progress: Progress) -> list[Outcome]:
    found = []
    for outcome in outcomes:
        found.append(outcome)
        progress(len(found) / count)
    return found
