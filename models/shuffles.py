"""The kinds of shuffle that can be recorded, by name.

A **packet shuffle** breaks the deck into packets and restacks them in reverse. Any name that is
neither one of those nor `riffle` is the user's own, and is held to no model.
"""

import re
import unicodedata
from collections.abc import Iterable

from rifflelab.models.refusal import Give, LeaveOut, Refusal

RIFFLE, OVERHAND, STRIP, BOX, CUT = "riffle", "overhand", "strip", "box", "cut"
PACKET_SHUFFLES = (OVERHAND, STRIP, BOX, CUT)
USUAL_SHUFFLES = (RIFFLE, *PACKET_SHUFFLES, "wash", "machine")
BOX_PACKETS = 4
MIXED = "mixed"
"""No kind, but a way to read a chain: each order is the riffle, cut or overhand that it shows."""

_LONGEST_NAME = 40
_USUAL = re.compile(rf"({'|'.join(USUAL_SHUFFLES)})(?:e?s)?(?:-shuffles?)?")
_WAY_TO_RIFFLE = re.compile(r"(table|mash(es)?|in-(the-)?hands?)(-riffles?)?(-shuffles?)?")
_NOUNS = {OVERHAND: "overhand shuffle", "machine": "machine shuffle"}


def shuffle_named(text: str) -> str:
    """One spelling for each: `Overhand shuffles` is `overhand`, and `My wash` is `my-wash`."""
    name = _spelt(text)
    if is_a_way_to_riffle(name):
        technique = next((each for each in ("mash", "table") if each in name), "in-hands")
        raise Refusal(
            f"{text!r} counts as a riffle.",
            LeaveOut("shuffle"),
            Give("technique", technique, then="in its place"),
        )
    if len(name) > _LONGEST_NAME or not re.fullmatch(r"\w[\w.+'-]*", name):
        raise Refusal(
            f"{text[:60]!r} will not do as the name of a shuffle.",
            f"Write {', '.join(USUAL_SHUFFLES)}, or a name of up to {_LONGEST_NAME} letters and "
            "digits.",
        )
    return usual_shuffle_in(name) or name


def is_a_way_to_riffle(text: str) -> bool:
    return bool(_WAY_TO_RIFFLE.fullmatch(_spelt(text)))


def usual_shuffle_in(text: str) -> str | None:
    """The one of USUAL_SHUFFLES that the whole text names, if any."""
    found = _USUAL.fullmatch(_spelt(text).replace("over-hand", OVERHAND))
    return found[1] if found else None


def usual_shuffle(recorded: Iterable[str]) -> str:
    """What a question is about unless it says: the riffle, or else one that has a law."""
    kinds = list(recorded)
    return next((kind for kind in (RIFFLE, *PACKET_SHUFFLES, *kinds) if kind in kinds), RIFFLE)


def shuffle_to_audit(recorded: Iterable[str]) -> str:
    """The first that has no model; failing that, any but the riffle."""
    others = [kind for kind in recorded if kind != RIFFLE]
    return next(filter(is_unmodelled, others), others[0] if others else RIFFLE)


def is_unmodelled(shuffle: str) -> bool:
    """Whether any order at all could come of it, as of a wash."""
    return shuffle not in (RIFFLE, MIXED, *PACKET_SHUFFLES)


def shuffle_noun(shuffle: str, count: int = 1) -> str:
    """`strip`, `overhand shuffles`, `boxes`, `“my-wash” shuffles`."""
    noun = _NOUNS.get(shuffle, shuffle) if shuffle in USUAL_SHUFFLES else f"“{shuffle}” shuffle"
    return noun if count == 1 else noun + ("es" if noun.endswith(("sh", "x")) else "s")


def shuffles_counted(count: int, shuffle: str) -> str:
    return f"{count:,} {shuffle_noun(shuffle, count)}"


def a_shuffle(shuffle: str) -> str:
    """`an overhand shuffle`, `a wash`."""
    noun = shuffle_noun(shuffle)
    return f"{'an' if noun.lstrip('“')[0] in 'aeiou' else 'a'} {noun}"


def _spelt(text: str) -> str:
    return "-".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
