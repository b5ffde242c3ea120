"""The files of a class, and whom each is called after."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rifflelab.collect.readers.detect import file_bytes
from rifflelab.collect.readers.labels import person_in
from rifflelab.models.refusal import Refusal

_READ = {"", ".txt", ".text", ".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson"}
_MADE_BY_SYSTEMS = re.compile(r"(\.|~\$).*|__MACOSX|Thumbs\.db|desktop\.ini")
_MOST_FILES = 1_000


@dataclass(frozen=True)
class File:
    """With `uploaded`, those are its bytes, and `path` is a name that is never opened.

    `folder` is the one that was named, if the file was found in it.
    """

    path: Path
    uploaded: bytes | None = None
    folder: Path | None = None

    def data(self) -> bytes:
        return file_bytes(self.path) if self.uploaded is None else self.uploaded

    @property
    def is_of_another_kind(self) -> bool:
        """Only a file that nobody named is judged by its ending."""
        return self.folder is not None and self.path.suffix.lower() not in _READ

    @property
    def person(self) -> str | None:
        """`Ann_Lee/riffles.csv` and `Ann Lee (2).csv` are Ann Lee's."""
        folders = self.path.relative_to(self.folder).parent.parts if self.folder else ()
        names = (re.sub("_|-(?=riffle|shuffle)", " ", name) for name in (*folders, self.path.stem))
        return next(filter(None, map(person_in, names)), None)


def files_at(paths: Sequence[Path]) -> list[File]:
    """Each file once, with those in a folder and its folders in the order of their names."""
    files: dict[Path, File] = {}
    for path in paths:
        found = _files_in(path) if path.is_dir() else [File(path)]
        for file in found:
            files.setdefault(file.path.absolute(), file)
    return list(files.values())


def _files_in(folder: Path) -> list[File]:
    paths = []
    for path in folder.rglob("*"):
        if path.is_file() and not any(
            map(_MADE_BY_SYSTEMS.fullmatch, path.relative_to(folder).parts)
        ):
            paths.append(path)
        if len(paths) > _MOST_FILES:
            cause = f"It has more than {_MOST_FILES:,} files, which is the limit."
            raise Refusal(cause, "Name a smaller folder.", place=folder)
    return [File(path, folder=folder) for path in sorted(paths, key=_with_numbers_in_order)]


def _with_numbers_in_order(path: Path) -> str:
    """Week 2 comes before week 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), str(path).casefold())
