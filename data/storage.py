"""Where cached files live, and how any file is written whole."""

import hashlib
import os
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("CUTLINE_CACHE") or platformdirs.user_cache_path("cutline"))


def write_problem(folder: Path) -> str | None:
    """Why nothing can be written in `folder`, which need not exist yet. Nothing is left there."""
    try:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as trial:
            trial.write(b"?")
    except OSError as error:
        return error.strerror
    return None


def write_whole(path: Path, content: bytes) -> None:
    """No reader sees a part of the file, and a full disk leaves the old one as it was."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def keep(path: Path, content: bytes, version: str = "") -> None:
    """Cache `content` under a checksum. On a full or read-only disk, it is simply not kept."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _checksum(content, version) + content)


def recall(path: Path, version: str = "") -> bytes | None:
    """What `keep` stored, unless it is missing, damaged or of another version."""
    with suppress(OSError), path.open("rb") as stream:
        checksum, content = stream.read(32), stream.read()
        if checksum == _checksum(content, version):
            return content
    return None


def _checksum(content: bytes, version: str) -> bytes:
    return hashlib.sha256(version.encode() + content).digest()
