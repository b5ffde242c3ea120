"""Results kept in the user's cache folder, keyed by content, settings and version."""

import os
import pickle
from collections.abc import Callable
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


def cached(key: str, kind: type[Result], compute: Callable[[], Result]) -> Result:
    """The cache only saves time: whatever goes wrong with it, the result is computed afresh."""
    folder = Path(os.environ.get("RIFFLELAB_CACHE") or user_cache_path("rifflelab"))
    path = folder / sha256(_code_version() + key.encode()).hexdigest()
    with suppress(Exception):  # a damaged pickle can raise nearly anything
        if isinstance(kept := pickle.loads(path.read_bytes()), kind):
            return kept
    result = compute()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=folder, delete=False) as file:
            pickle.dump(result, file)
        Path(file.name).replace(path)
    return result


@cache
def _code_version() -> bytes:
    """The code itself, since a clone changes between version numbers."""
    digest = sha256(" ".join(map(version, ("numpy", "scipy", "statsmodels"))).encode())
    for package in ("rifflelab.data", "rifflelab.models", "rifflelab.fitting"):
        for source in sorted(files(package).iterdir(), key=lambda source: source.name):
            if source.is_file():
                digest.update(source.read_bytes())
    return digest.digest()
