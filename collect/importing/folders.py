"""The files of a class, and whom each is called after."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rifflelab.collect.files import file_bytes
from rifflelab.collect.readers.labels import person_in
from rifflelab.models.refusal import Refusal

_READ = {"", ".txt", ".text", ".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson"}
_MADE_BY_SYSTEMS = re.compile(r"(\.|~\$).*|__MACOSX|Thumbs\.db|desktop\.ini")
_FILING = re.compile(
    r"-?\b(riffles?|shuffles?|homework|hw|sheet|data|results|responses|final|v|year|period"
    r"|(assign)?submissions?|file)[0-9]*\b-?",
    re.IGNORECASE,
)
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
    def own_name(self) -> str:
        """Unlike any other file's in its folder."""
        path = self.path.relative_to(self.folder) if self.folder else Path(self.path.name)
        return " ".join(path.with_suffix("").parts)

    @property
    def person(self) -> str | None:
        """`Ann_Lee riffles (2).csv` is Ann Lee's."""
        return _person_in(self.path.stem)

    @property
    def folders_person(self) -> str | None:
        folders = self.path.relative_to(self.folder).parent.parts if self.folder else ()
        return next(filter(None, map(_person_in, folders[::-1])), None)


def people_of(files: Sequence[File]) -> dict[File, str | None]:
    """`Maths/Ann.txt` is told from `Ann/fast.txt` by all the files in such folders.

    They are called after people if each has a name, with a capital, that is in no other folder.
    """
    nested = [file for file in files if file.folders_person]
    people = Counter(person for _, person in {(one.path.parent, one.person) for one in nested})
    by_file = all(person and person[0].isupper() and uses == 1 for person, uses in people.items())
    return {file: file.person if by_file else file.folders_person or file.person for file in files}


def _person_in(name: str) -> str | None:
    return person_in(_FILING.sub(" ", name.replace("_", " ")))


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
    return [File(path, folder=folder) for path in sorted(paths, key=with_numbers_in_order)]


def with_numbers_in_order(path: Path) -> str:
    """Week 2 comes before week 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), str(path).casefold())
