"""Writes a result's files to a folder that may also hold the user's own."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from ..data.errors import CutlineError
from ..data.storage import write_together
from ..studies.run import Result, stage
from . import views, words
from .exports.tables import Files
from .words.forecast import MISSING_RESULTS

_RECORD = "run.json"


def write(result: Result, folder: str | Path) -> list[Path]:
    """Write the report, the tables and `run.json`. Returns their paths."""
    return save(prepare(result, Path(folder)), Path(folder))


def prepare(result: Result, folder: Path) -> Files:
    """All that is to be written, with nothing on disk touched yet."""
    run, seconds = result.run, dict(result.run.seconds)
    with stage("reporting", seconds):
        files = views.files(result)
    blank = _blank_forms(folder)
    if (form := files.pop(MISSING_RESULTS, None)) is not None:
        name = _name_for_form(folder, blank)
        files[name], blank[name] = form, hashlib.sha256(form).hexdigest()
    ours = check_folder(folder, [name for name in files if name not in blank])
    record = {
        "program": "cutline",
        "version": version("cutline"),
        "command": words.command(run),
        "seed": run.seed,
        "runs": run.runs,
        "inputs": [vars(source) for source in run.sources],
        "files": [*files, _RECORD],
        # Left by earlier runs. They are not this run's results, but a later run may replace them.
        "earlier_files": sorted(ours - {*files, _RECORD}),
        # A form is ours to replace only while it has these bytes. Filled in, it is the user's.
        "blank_forms": blank,
        "notes": result.notes,
        "seconds": seconds,
    }
    # The record goes first: after a crash, no file of ours is mistaken for the user's.
    return {_RECORD: json.dumps(record, indent=2, default=int).encode() + b"\n", **files}


def save(files: Files, folder: Path) -> list[Path]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_together({folder / name: content for name, content in files.items()})
    except OSError as error:
        raise CutlineError(
            f"Cannot write to {folder}: {error.strerror}. Choose another folder with --out."
        ) from error
    return [folder / name for name in files]


def check_folder(folder: Path, names: Iterable[str] = ("report.html",)) -> set[str]:
    """Refuse to replace what no earlier run wrote. Returns the files that earlier runs did."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise CutlineError(f"{folder} is a file. Give --out a folder.")
    record = _record(folder)
    filled_in = record["blank_forms"].keys() - _blank_forms(folder).keys()
    ours = {name for name in record["files"] - filled_in if (folder / name).is_file()}
    theirs = [n for n in (*names, _RECORD) if os.path.lexists(folder / n) and n not in ours]
    if theirs:
        raise CutlineError(
            f"{folder} already holds {words.listed(theirs)}, which no earlier cutline run wrote. "
            "Nothing was changed. Move that away, or choose another folder with --out."
        )
    return ours


def _record(folder: Path) -> dict[str, Any]:
    """The files that earlier runs wrote here, and the hashes of the forms among them."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / _RECORD).read_bytes())
        if record["program"] == "cutline":
            names = {str(name) for name in [*record["files"], *record["earlier_files"]]}
            return {"files": names, "blank_forms": dict(record.get("blank_forms", {}))}
    return {"files": set(), "blank_forms": {}}


def _blank_forms(folder: Path) -> dict[str, str]:
    """The hash of each form that is still as it was written."""
    blank = {}
    for name, sha256 in _record(folder)["blank_forms"].items():
        with suppress(OSError):
            if hashlib.sha256((folder / name).read_bytes()).hexdigest() == sha256:
                blank[name] = sha256
    return blank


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
