"""A TOML file that a user wrote: a house's standard, or its routines."""

import re
import tomllib

from rifflelab.models.options import MAX_DECKS
from rifflelab.models.refusal import Refusal, check_range


def parsed_toml(text: str, example: str) -> dict[str, object]:
    """`example` says how a line should look."""
    lines = text.splitlines()
    try:
        return tomllib.loads("\n".join([*lines, ""]))
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, the error has its line only in its text.
        found = re.search(r"at line ([0-9]+)", str(error))
        if not found:
            raise Refusal("It is not valid TOML.", "Close every quote.", example) from None
        number = int(found[1])
        cause = f"Line {number}, {lines[number - 1].strip()[:60]!r}, cannot be read."
        mend = (
            "Give each key once. Put words and percentages in straight quotes, write decimals "
            "with a point, and begin a remark with #."
        )
        raise Refusal(cause, example, mend) from None


def decks_in(value: object, place: object = ()) -> int:
    """A number of packs, in quotes or not."""
    decks = int(text) if re.fullmatch("[0-9]{1,9}", text := str(value).strip()) else text
    check_range(decks, 1, MAX_DECKS, place)
    return int(decks)
