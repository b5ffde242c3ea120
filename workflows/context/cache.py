"""Results kept in the user's cache folder, keyed by content, settings and version."""

import os
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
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

Versions = dict[Path, tuple[int, int] | None]
"""Of files in the cache. One that was looked for and not found has None."""
_watched: ContextVar[tuple[type, Versions] | None] = ContextVar("watched", default=None)


def cached(key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
    if (found := recall(key, kind)) is None:
        keep(key, found := compute())
    return found


def recall(key: str, kind: type[Result]) -> Result | None:
    """The cache only saves time: whatever goes wrong with it, the caller computes afresh."""
    _note(key, kind)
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
    _note(key, type(result))


@contextmanager
def watching(kind: type) -> Iterator[Versions]:
    """Collects the results of this kind that are used inside. Any process may add to them."""
    versions: Versions = {}
    token = _watched.set((kind, versions))
    try:
        yield versions
    finally:
        _watched.reset(token)


def are_current(versions: Versions) -> bool:
    return all(_version(path) == version for path, version in versions.items())


def _note(key: str, kind: type) -> None:
    if (watched := _watched.get()) and watched[0] is kind:
        watched[1][_path(key)] = _version(_path(key))


def _version(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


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
