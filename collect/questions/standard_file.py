"""Reading a house standard: a TOML file of limits, one a line."""

import re
from difflib import get_close_matches
from math import isfinite
from pathlib import Path

from rifflelab.collect.files import decoded, file_bytes
from rifflelab.collect.questions.toml_file import decks_in, parsed_toml
from rifflelab.models.pattern import MAX_CARDS
from rifflelab.models.refusal import Refusal
from rifflelab.models.routines.named import RoutineBook
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.standard import Gauge, HouseLimit, HouseStandard

ROUTINE, DECKS = "routine", "decks"
LIMITS = {f"max_{gauge}": (gauge, True) for gauge in Gauge} | {
    "min_singles": (Gauge.SINGLES, False)
}
KEYS = (*LIMITS, ROUTINE, DECKS)
_EXAMPLE = 'Write one limit a line, like max_riffles = 9 or min_singles = "70%".'
_NUMBER = re.compile(r"\s*(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*(%?)\s*")


def load_standard(path: Path, house: RoutineBook | None = None) -> HouseStandard:
    try:
        return read_standard(decoded(file_bytes(path)), house)
    except Refusal as refusal:
        raise refusal.at(path) from None


def read_standard(text: str, house: RoutineBook | None = None) -> HouseStandard:
    """Its routine may be one of the `house`'s own."""
    limits: dict[str, HouseLimit] = {}
    routine, decks, seen = None, None, set()
    for written, value in parsed_toml(text, _EXAMPLE).items():
        key = _known_key(written, value)
        if key in seen:
            raise Refusal(f"{key} is given twice.", "Remove one.")
        seen.add(key)
        try:
            if key == ROUTINE:
                routine = _routine(value, house)
            elif key == DECKS:
                decks = decks_in(value)
            else:
                gauge, is_most = LIMITS[key]
                bound = _share(value, is_most) if gauge.is_share else _amount(value, gauge)
                limits[key] = HouseLimit(gauge, bound, is_most)
        except Refusal as refusal:
            raise refusal.at(key) from None
    if not limits:
        raise Refusal("It sets no limit.", _EXAMPLE)
    least, most = limits.get("min_singles"), limits.get("max_singles")
    if least and most and least.bound >= most.bound:
        raise Refusal(
            f"Nobody could pass: min_singles is {100 * least.bound:g}%, and max_singles is "
            f"{100 * most.bound:g}%.",
            "Make min_singles the smaller.",
        )
    return HouseStandard(tuple(limits.values()), routine, decks)


def _known_key(written: str, value: object) -> str:
    if isinstance(value, dict):
        mend = "Remove the heading, and keep the limits under it."
        raise Refusal(f"A standard has no sections, and this has [{written[:60]}].", mend)
    key = re.sub(r"[- ]", "_", written.casefold()).replace("center", "centre")
    key = key.replace("neighbors", "neighbours")
    if key in KEYS:
        return key
    meant = [each for each in (f"min_{key}", f"max_{key}") if each in KEYS]
    meant = meant or get_close_matches(key, KEYS, n=1, cutoff=0.75)
    near = [f"Did you mean {' or '.join(meant)}?"] if meant else []
    raise Refusal(f"{written!r:.60} is no limit.", *near, f"The keys are {', '.join(KEYS)}.")


def _routine(value: object, house: RoutineBook | None) -> str:
    if not isinstance(value, str):
        raise Refusal(
            f"{value!r:.60} is not a routine.", 'Write it like "riffle*2 box riffle cut".'
        )
    read_routine(value, house)
    return value


def _number(value: object, example: str) -> tuple[float, bool]:
    """And whether it has a percent sign."""
    found = _NUMBER.fullmatch(str(value))
    if not found or not isfinite(number := float(found[1])):
        raise Refusal(f"{value!r:.60} is not a number.", f"Write it like {example}.")
    return number, bool(found[2])


def _share(value: object, is_most: bool) -> float:
    """20, "20%" and 0.2 are all a fifth."""
    number, has_sign = _number(value, '"20%"')
    if number == 1 and not has_sign:
        raise Refusal("1 may mean 1% or 100%.", 'Write "1%" or "100%".')
    share = number / 100 if has_sign or number > 1 else number
    if not 0 <= share <= 1:
        raise Refusal(f"a share cannot be {number:g}%.", 'Give one from "0%" to "100%".')
    if share == (0 if is_most else 1):
        always, instead = ("never", "15%") if is_most else ("always", "90%")
        cause = f"nobody could pass, since no recordings can show that it {always} happens."
        raise Refusal(cause, f'Leave some room, as with "{instead}".')
    return share


def _amount(value: object, gauge: Gauge) -> float:
    unit = {Gauge.RIFFLES: "riffles", Gauge.NEIGHBOURS: "pairs of cards"}.get(gauge, "cards")
    number, has_sign = _number(value, "9" if gauge is Gauge.RIFFLES else "2.5")
    if has_sign:
        raise Refusal(f"it counts {unit}, and is no percentage.", f"Give a number of {unit}.")
    if gauge is Gauge.RIFFLES and not number.is_integer():
        raise Refusal(f"{number:g} is not a whole number of riffles.", "Round it.")
    if gauge is Gauge.NEIGHBOURS and number < 1:
        raise Refusal("even a perfectly random deck keeps about 1 pair.", "Allow more than 1.")
    if not 0 < number <= MAX_CARDS:
        raise Refusal(f"it cannot be {number:g}.", f"Give more than 0, and at most {MAX_CARDS}.")
    return number
