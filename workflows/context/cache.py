"""Results kept in the user's cache folder, keyed by content, settings and version."""

import os
import pickle
import zlib
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

from platformdirs import user_cache_path

Result = TypeVar("Result")
_SOURCES = ("data", "models", "fitting", "comparison", "workflows")


def recall(key: str, kind: type[Result]) -> Result | None:
    """The cache only saves time: whatever goes wrong with it, the caller computes afresh."""
    with suppress(Exception):  # a damaged pickle can raise nearly anything
        if isinstance(kept := pickle.loads(zlib.decompress(_path(key).read_bytes())), kind):
            return kept
    return None


def keep(key: str, result: object) -> None:
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            # For its checksum: a pickle with a wrong byte in a number loads without a word.
            file.write(zlib.compress(pickle.dumps(result), level=1))
        Path(file.name).replace(path)


def _path(key: str) -> Path:
    folder = Path(os.environ.get("RIFFLELAB_CACHE") or user_cache_path("rifflelab"))
    return folder / sha256(_code_version() + key.encode()).hexdigest()


@cache
def _code_version() -> bytes:
    libraries = " ".join(map(version, ("numpy", "scipy", "statsmodels")))
    return f"{libraries} {code_fingerprint()}".encode()


@cache
def code_fingerprint() -> str:
    """Of the code that results come from, since a clone changes between version numbers."""
    digest = sha256()
    folders = [files(f"rifflelab.{name}") for name in _SOURCES]
    while folders:
        for source in sorted(folders.pop().iterdir(), key=lambda source: source.name):
            if source.is_file():
                digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
            elif source.name != "__pycache__":
                folders.append(source)
    return digest.hexdigest()
