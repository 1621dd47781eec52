"""Tasks on a Dask cluster. Importing this module imports Dask."""

import logging
import platform
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker
from distributed.comm.addressing import get_address_host_port
from distributed.deploy.cluster import Cluster
from distributed.versions import VersionMismatchWarning

from ...data.errors import CutlineError
from .tasks import Outcome, Progress, gathered
from .worker import VERSIONS

SECONDS_TO_CONNECT = 3.0  # And as long again for a first worker.
SECONDS_OF_PATIENCE = 30.0  # Part-way: with a silent scheduler, or for a lost worker's successor.
_SECONDS_BETWEEN_CHECKS = 0.5
_LOGGERS = ("distributed", "distributed.client", "tornado.application", "asyncio")


@contextmanager
def connected(scheduler: str | Client | Cluster) -> Iterator["Remote"]:
    """A client of the user's own is left open."""
    with ExitStack() as stack:
        if not isinstance(scheduler, Client):
            stack.enter_context(_without_logs())
            scheduler = _client(scheduler)
            stack.callback(_close, scheduler)
        elif scheduler.status != "running" or scheduler.asynchronous:
            raise CutlineError("The Dask client is closed or asynchronous. Make a new, plain one.")
        remote = Remote(scheduler)
        remote.check_workers()
        yield remote


class Remote:
    def __init__(self, client: Any) -> None:
        self._client, self._address = client, client.scheduler.address

    def check_workers(self) -> None:
        """Each task checks its worker too, for those that join later. This check is sooner."""
        with self._plain_errors():
            self._await_workers(SECONDS_TO_CONNECT)
            # Python comes first, since the next check is sent as bytecode.
            ours = platform.python_version()
            for worker, theirs in self._client.run(
                platform.python_version, on_error="ignore"
            ).items():
                if theirs.split(".")[:2] != ours.split(".")[:2]:
                    raise _unfit(worker, f"has Python {theirs} (here {ours})")
            for worker, (fault, _) in self._client.run(_entry(), on_error="ignore").items():
                if fault:
                    raise _unfit(worker, fault)

    def map(
        self, task: Callable[[int], Outcome], count: int, progress: Progress, *, nogil: bool = False
    ) -> list[Outcome]:
        with self._plain_errors(), ExitStack() as stack:
            pool, entry = self._client.get_executor(pure=False), _entry()
            stack.callback(self._cancel, pool)
            # Scattered data would die with its worker, but the scheduler can repeat this task.
            # As bytes, it needs no cutline on the scheduler.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                shared = self._client.submit(bytes, cloudpickle.dumps(task), pure=False)
            # Left to itself, Dask takes tasks that come together in any order.
            futures = [pool.submit(entry, shared, n, nogil, priority=-n) for n in range(count)]
            return gathered(map(self._outcome, futures), count, progress)

    def _outcome(self, future: Future[tuple[str, Outcome]]) -> Outcome:
        while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
            self._await_workers(SECONDS_OF_PATIENCE)
        fault, outcome = future.result()
        if fault:
            raise _unfit("that joined part-way", fault)
        return outcome

    def _await_workers(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not self._workers():
            if time.monotonic() > deadline:
                raise CutlineError(
                    f"The cluster at {self._address} has no workers. "
                    f"Start some with: dask worker {self._address}"
                )
            time.sleep(_SECONDS_BETWEEN_CHECKS)

    def _workers(self) -> int:
        if self._client.status == "running":
            with suppress(OSError):
                return len(self._client.nthreads(callback_timeout=SECONDS_OF_PATIENCE))
        raise self._lost()

    def _cancel(self, pool: Any) -> None:
        if self._client.status == "running":
            pool.shutdown(wait=False)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise CutlineError(
                f"Several workers of {self._address} died while running the same task. "
                "Look in their logs: they may need a higher --memory-limit."
            ) from None
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise self._lost() from None
            raise

    def _lost(self) -> CutlineError:
        return CutlineError(
            f"The scheduler at {self._address} was lost or restarted part-way. "
            "Run again once it is back, or drop --scheduler."
        )


def _entry() -> Callable[..., tuple[str, Any]]:
    """What a worker is sent. It gives what is wrong with that worker, or else a task's outcome.

    A nested function is pickled whole, so it runs even where there is no cutline to import.
    """
    wanted = VERSIONS

    def cutline(*task: Any) -> tuple[str, Any]:
        try:
            from .worker import differences, run
        except ImportError as error:
            return f"lacks this cutline or a library of it ({error})", None
        if found := differences(wanted):
            return f"has {found}", None
        return "", run(*task) if task else None

    return cutline


def _unfit(worker: str, fault: str) -> CutlineError:
    return CutlineError(
        f"The worker {worker} {fault}, so it cannot give this machine's results. Install the same "
        "cutline and library versions on every worker, and restart them."
    )


class _Client(Client):
    def start(self, **options: Any) -> None:
        """Dask's own timeout stops short of the handshake, which a wrong port may never answer."""
        try:
            Client.start(self, callback_timeout=2 * SECONDS_TO_CONNECT, **options)
        except BaseException:
            self.status = "closed"  # Or its finaliser would wait as long again, and complain.
            raise


def _client(scheduler: str | Cluster) -> Client:
    address = scheduler.scheduler_address if isinstance(scheduler, Cluster) else scheduler
    if not isinstance(scheduler, Cluster) and not _is_address(scheduler):
        raise CutlineError(f"Cannot read --scheduler {scheduler!r}. Write it as tcp://HOST:8786.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", VersionMismatchWarning)  # `check_workers` is stricter.
            return _Client(scheduler, timeout=SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:  # Whatever else listens there can break the handshake in any way.
        raise CutlineError(
            f"No Dask scheduler answers at {address} ({str(error) or type(error).__name__}). "
            "Give the address that `dask scheduler` prints, not that of its dashboard."
        ) from None


def _is_address(text: str) -> bool:
    try:
        host, port = get_address_host_port(text)
    except (ValueError, TypeError):
        return False
    return bool(host) and 0 < port < 2**16


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close(SECONDS_TO_CONNECT)


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a traceback for each connection that breaks, where one message is enough."""
    with ExitStack() as stack:
        for logger in map(logging.getLogger, _LOGGERS):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield
