"""Writing a picture or a report to the file that a user named."""

import os
from pathlib import Path

from rifflelab.models.refusal import Refusal
from rifflelab.models.user_files import user_path, written_whole
from rifflelab.report.blocks.page import listed


def checked_target(typed: Path, *suffixes: str) -> Path:
    """Refuses before the work is done. The ending also keeps recordings from being written over."""
    target = user_path(typed)
    if target.suffix.lower() not in suffixes:
        raise Refusal(f"Cannot write {typed}: end its name with {listed(suffixes, 'or')}.")
    if not os.path.isdir(target.parent):  # noqa: PTH112 (Path.is_dir raises on some bad names)
        raise Refusal(
            f"Cannot write {typed}: there is no folder {target.parent}.", "Make it first."
        )
    return target


def write(target: Path, content: bytes) -> None:
    """An earlier picture or report of that name is replaced, once the new one is whole."""
    with written_whole(target, may_replace=True) as draft:
        draft.write_bytes(content)
