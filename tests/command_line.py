"""The command in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

CUTLINE = str(Path(sys.executable).with_name("cutline"))
HEAVY = {"numpy", "pandas", "numba", "scipy", "xarray", "pymc", "jinja2"}


def cutline(*words, cwd=None, stdout=subprocess.PIPE, before=None, **environment):
    """`before` is called in the new process, before the command starts."""
    return subprocess.run(
        [CUTLINE, *map(str, words)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        cwd=cwd,
        env=os.environ | environment,
        preexec_fn=before,
    )


def imported_by(*words, **environment):
    done = cutline(*words, PYTHONPROFILEIMPORTTIME="1", **environment)
    assert done.returncode == 0
    return {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.decode().splitlines()}
