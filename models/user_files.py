"""Files that a user names: their paths, and writing one so that it appears whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rifflelab.models.refusal import Refusal


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. As in a shell, `~name` stays as it is if there is no such user."""
    return Path(os.path.expanduser(Path(path)))  # noqa: PTH111 (pathlib's would raise)


@contextmanager
def written_whole(target: Path, *, may_replace: bool = False) -> Iterator[Path]:
    """Yield a draft to write, which then takes the name `target`."""
    draft = target.parent / f".rifflelab-{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not may_replace:
            raise Refusal(f"{target} already exists.", "Choose another name, or delete it first.")
        draft.touch()
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        cause = f"Cannot write {target}: {error.strerror}."
        raise Refusal(cause, "Choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def checked_target(typed: Path, *suffixes: str) -> Path:
    """Refuses before the work is done. The ending also keeps recordings from being written over."""
    target = user_path(typed)
    if target.suffix.lower() not in suffixes:
        raise Refusal(f"Cannot write {typed}: end its name with {' or '.join(suffixes)}.")
    if not os.path.isdir(target.parent):  # noqa: PTH112 (Path.is_dir raises on some bad names)
        raise Refusal(f"There is no folder {target.parent} for {typed}.", "Make it first.")
    return target


def write(target: Path, content: bytes) -> None:
    """An earlier picture or report of that name is replaced, once the new one is whole."""
    with written_whole(target, may_replace=True) as draft:
        draft.write_bytes(content)
