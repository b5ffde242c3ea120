"""Reading how many cards an event counts, and among which: `at least two`, `in my opening 7`."""

from collections.abc import Callable

from rifflelab.comparison.deals.dealing import WHOLE_DECK, WHOLE_HAND, Part, Place
from rifflelab.comparison.deals.events.counts import Amount
from rifflelab.models.scanner import Scanner

_SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen"
_NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL_NUMBERS.split())}
NUMBER = rf"(\d{{1,9}}|{'|'.join(_NUMBER_WORDS)})"
_AMOUNTS: dict[str, Callable[..., Amount]] = {
    f"(?:at least |>= ?){NUMBER}": Amount,
    f"(?:at most |no more than |<= ?){NUMBER}": lambda most: Amount(0, most),
    f"(?:more than |> ?){NUMBER}": lambda bar: Amount(bar + 1),
    f"(?:fewer than |less than |< ?){NUMBER}": lambda bar: Amount(0, bar - 1),
    f"exactly {NUMBER}": lambda count: Amount(count, count),
    f"between {NUMBER} and {NUMBER}": Amount,
    f"{NUMBER}(?: to |-){NUMBER}": Amount,
    rf"{NUMBER}(?: or more|\+)": Amount,
    f"{NUMBER} or (?:fewer|less)": lambda most: Amount(0, most),
    "no": lambda: Amount(0, 0),
    "an?|any|the": lambda: Amount(1),
}
_IN = "(?:in|among) (?:(?:the|my|an?) )?"


def number_of(word: str) -> int:
    """Of a match of NUMBER."""
    return int(word) if word.isdecimal() else _NUMBER_WORDS[word.casefold()]


def take_amount(scanner: Scanner) -> Amount | int | None:
    """A bare number stays one: whether it is clear depends on what follows."""
    for pattern, amount_of in _AMOUNTS.items():
        if found := scanner.take(pattern):
            return amount_of(*map(number_of, found.groups()))
    return number_of(found[1]) if (found := scanner.take(NUMBER)) else None


def take_place(scanner: Scanner) -> Place | None:
    start = scanner.at
    if scanner.take(f"(?:anywhere )?{_IN}(?:deck|shoe|library)|anywhere"):
        return WHOLE_DECK
    if found := scanner.take(f"on (?:the )?(top|bottom)|{_IN}(top|bottom) card"):
        return Place(Part[(found[1] or found[2]).upper()], 1)
    if found := scanner.take(f"{_IN}(top |bottom |first |opening |hand of )?{NUMBER}(?: cards?)?"):
        if not (size := number_of(found[2])):
            scanner.refuse(start, "there are no cards here.", "Give 1 or more.")
        end = (found[1] or "").strip().upper()
        return Place(Part[end] if end in ("TOP", "BOTTOM") else Part.HAND, size)
    return WHOLE_HAND if scanner.take(f"{_IN}(?:opening )?hand") else None
