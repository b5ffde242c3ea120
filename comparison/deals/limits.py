"""The one check of a whole-number option."""

from numbers import Integral

from rifflelab.models.refusal import Refusal


def check_range(option: str, given: object, least: int, most: int) -> None:
    """None passes: it stands for an option that was left out."""
    if given is not None and not (isinstance(given, Integral) and least <= int(given) <= most):
        raise Refusal(f"{option} cannot be {given}. Give a whole number from {least} to {most:,}.")
