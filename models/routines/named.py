"""Routines that go by a name: ours, from `data/routines.toml`, and a house's own."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class NamedRoutine:
    steps: str
    decks: int | None = None
    """How many packs it is for, unless the question gives a size."""
    source: str = ""
    remark: str = ""


RoutineBook = Mapping[str, NamedRoutine]


@cache
def known_routines() -> RoutineBook:
    text = (files("rifflelab.data") / "routines.toml").read_text(encoding="utf-8")
    return {name: NamedRoutine(**entry) for name, entry in tomllib.loads(text).items()}


def routine_name(written: str) -> str:
    """One spelling for each: `Pit 3` is `pit-3`."""
    return re.sub("[ _]+", "-", written.strip().lower())
