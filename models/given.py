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


def check_range(option: str, given: object, least: int, most: int) -> None:
    """None passes: it stands for an option that was left out."""
    if given is not None and not (isinstance(given, Integral) and least <= int(given) <= most):
        raise Refusal(f"{option} cannot be {given}. Give a whole number from {least} to {most:,}.")
