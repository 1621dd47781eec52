"""Writes a result's files to a folder that may also hold the user's own."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from ..data.errors import CutlineError
from ..data.files import local_path
from ..data.storage import write_problem
from ..studies.run import Result, stage
from . import views, words
from .exports.tables import Files
from .words.run import MISSING_RESULTS

_RECORD, _STAGING = "run.json", ".cutline-partial"


@dataclass(frozen=True)
class Prepared:
    """All that is to be written, with nothing on disk touched yet."""

    files: Files
    about: dict[str, Any]  # What `run.json` says of the run.


def write(result: Result, folder: str | Path) -> list[Path]:
    """Write the report, the tables and `run.json`. Returns their paths."""
    folder = local_path(folder)
    return [folder / name for name in save(prepare(result), folder)["files"]]


def prepare(result: Result) -> Prepared:
    run, seconds = result.run, dict(result.run.seconds)
    with stage("reporting", seconds):
        files = views.files(result)
    about = {
        "version": version("cutline"),
        "command": words.command(run),
        "seed": run.seed,
        "runs": run.runs,
        "inputs": [vars(source) for source in run.sources],
        "notes": result.notes,
        "seconds": seconds,
    }
    return Prepared(files, about)


def save(prepared: Prepared, folder: Path) -> dict[str, Any]:
    """Returns the content of `run.json`."""
    check_folder(folder, ())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder):
            return _save(prepared, folder)
    except OSError as error:
        raise _unwritable(folder, error.strerror) from error


def check_folder(folder: Path, names: Iterable[str] = ("report.html",)) -> None:
    """Refuse, before any work is done, a folder that could not take the files."""
    if os.path.lexists(folder) and not os.path.isdir(folder):  # noqa: PTH112
        raise CutlineError(f"{folder} is a file. Give --out a folder.")
    if problem := write_problem(folder):
        raise _unwritable(folder, problem)
    with _locked(folder):
        _refuse_theirs(folder, names, _earlier(folder)[0])


def _save(prepared: Prepared, folder: Path) -> dict[str, Any]:
    files, (ours, blank) = dict(prepared.files), _earlier(folder)
    if (form := files.pop(MISSING_RESULTS, None)) is not None:
        name = _name_for_form(folder, blank)
        files[name], blank[name] = form, _sha256(form)
    _refuse_theirs(folder, files, ours)
    record = {
        "program": "cutline",
        **prepared.about,
        "files": [*files, _RECORD],
        # Left by earlier runs. They are not this run's results, but a later run may replace them.
        "earlier_files": sorted(ours - {*files, _RECORD}),
        # A form is ours to replace only while it has these bytes. Filled in, it is the user's.
        "blank_forms": blank,
    }
    # What a kill leaves. It names no run, and claims the files in flux by their bytes alone.
    old = [(folder / name).read_bytes() for name in files if name in ours]
    unfinished = {
        "program": "cutline",
        "unfinished": "A run was stopped while it wrote here. Run it again.",
        "files": [],
        "earlier_files": record["earlier_files"],
        "blank_forms": blank,
        "in_flux": {"names": list(files), "sha256": list(map(_sha256, [*old, *files.values()]))},
    }
    _swap_in(folder, files, _json(unfinished), _json(record))
    return record


def _swap_in(folder: Path, files: Files, unfinished: bytes, record: bytes) -> None:
    """Everything is on disk before anything is replaced, so a full disk changes nothing.

    The old files all go before a new one comes. The report goes first and comes last.
    """
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # A killed run's.
    try:
        staging.mkdir()
        for name, content in {**files, "unfinished": unfinished, _RECORD: record}.items():
            (staging / name).write_bytes(content)
        (staging / "unfinished").replace(folder / _RECORD)
        for name in files:
            (folder / name).unlink(missing_ok=True)
        for name in [*reversed(files), _RECORD]:
            (staging / name).replace(folder / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Runs take turns, where the system can lock a folder. A lock file would be left in it."""
    with ExitStack() as stack:
        with suppress(ImportError, OSError):
            import fcntl

            stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield


def _earlier(folder: Path) -> tuple[set[str], dict[str, str]]:
    """The files here that earlier runs wrote, and the hash of each form that is still blank."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        record = json.loads((folder / _RECORD).read_bytes())
        if record["program"] == "cutline":
            forms, flux = record.get("blank_forms", {}), record.get("in_flux", {})
            blank = {
                name: sha256 for name, sha256 in forms.items() if _has(folder / name, [sha256])
            }
            names = {*record["files"], *record["earlier_files"], _RECORD}
            names |= {name for name in flux.get("names", ()) if _has(folder / name, flux["sha256"])}
            names = (names - forms.keys()) | blank.keys()
            return {name for name in names if (folder / name).is_file()}, blank
    return set(), {}


def _refuse_theirs(folder: Path, names: Iterable[str], ours: set[str]) -> None:
    if theirs := [n for n in (*names, _RECORD) if os.path.lexists(folder / n) and n not in ours]:
        raise CutlineError(
            f"{folder} already holds {words.listed(theirs)}, which no earlier cutline run wrote. "
            "Nothing was changed. Move that away, or choose another folder with --out."
        )


def _unwritable(folder: Path, problem: str | None) -> CutlineError:
    return CutlineError(f"Cannot write to {folder}: {problem}. Choose another folder with --out.")


def _has(path: Path, hashes: list[str]) -> bool:
    return path.is_file() and _sha256(path.read_bytes()) in hashes


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _json(record: dict[str, Any]) -> bytes:
    return json.dumps(record, indent=2, default=int).encode() + b"\n"


def _name_for_form(folder: Path, blank: Iterable[str]) -> str:
    names = (MISSING_RESULTS.replace(".", f"-{n}.") if n > 1 else MISSING_RESULTS for n in count(1))
    name = next(name for name in names if name in blank or not os.path.lexists(folder / name))
    if name != MISSING_RESULTS:
        logging.getLogger(__name__).warning(
            "%s is yours now, and was kept. The results that this run lacked are in %s. "
            "Pass every form that you have filled in, each with its own --add.",
            folder / MISSING_RESULTS,
            name,
        )
    return name
