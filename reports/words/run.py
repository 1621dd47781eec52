"""A run's command and paths, for its own folder and for a page that gets forwarded."""

import shlex
from pathlib import PureWindowsPath

from ...studies.run import Run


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
