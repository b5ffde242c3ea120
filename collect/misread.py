"""A refusal that knows which small changes would make the entry a riffle. None is applied here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from rifflelab.collect.entry import Entry
from rifflelab.models.refusal import Refusal

MAX_REPAIRS = 60


@dataclass(frozen=True)
class Repair:
    description: str
    entry: Entry


class Misread(Refusal):
    """Repairs are searched for only when asked for, since a file may hold thousands of faults."""

    def __init__(self, cause: str, search: Callable[[], Iterable[tuple[str, Entry]]]) -> None:
        super().__init__(cause)
        self._search = search

    @cached_property
    def repairs(self) -> list[Repair]:
        """Empty if so many fit that choosing one would be a guess."""
        found = list(islice(self._search(), MAX_REPAIRS + 1))
        return [
            Repair(text, replace(entry, reading=entry.reading.model_copy(update={"repair": text})))
            for text, entry in (found if len(found) <= MAX_REPAIRS else [])
        ]

    def chosen(self, number: int) -> Entry:
        if not 1 <= number <= len(self.repairs):
            raise Refusal(f"There is no repair {number}. {self.offer('Choose one of these')}")
        return self.repairs[number - 1].entry

    def offer(self, how_to_choose: str) -> str:
        if not self.repairs:
            return str(self)
        lines = [f"{n:>4}. {repair.description}" for n, repair in enumerate(self.repairs, 1)]
        return "\n".join([f"{self} {how_to_choose}:", *lines])


def miscount(typed: int, cards: int) -> str:
    amount = f"{abs(typed - cards)} too {'few' if typed < cards else 'many'}"
    return f"That is {typed} cards, but the deck has {cards}: {amount}."


def unless_another_deck(typed: int) -> str:
    return f"If this deck really has {typed}, give --cards {typed}."
