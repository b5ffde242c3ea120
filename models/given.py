"""Paths and numbers as a user or a program gives them."""

from numbers import Integral
from os import PathLike
from pathlib import Path

from rifflelab.models.refusal import Refusal


def user_path(path: str | PathLike[str]) -> Path:
    """With `~` expanded. As in a shell, `~name` stays as it is if there is no such user."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path)


def check_whole(**numbers: object) -> None:
    """None stands for a default."""
    for name, number in numbers.items():
        if number is not None and not isinstance(number, Integral):
            raise Refusal(
                f"`{name}` must be a whole number, written with no point, not {number!r}."
            )
