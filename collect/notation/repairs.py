"""A refusal that knows what would make the entry a riffle. No repair is applied here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import islice

from rifflelab.collect.entry import Entry
from rifflelab.models.refusal import Refusal

MAX_REPAIRS = 60
KEYS = "{keys}"


class Route(Enum):
    """How an entry came in, which decides what the user can do about a fault."""

    COMMAND = auto()
    SITTING = auto()
    FILE = auto()


@dataclass(frozen=True)
class Repair:
    description: str
    entry: Entry


class Misread(Refusal):
    """Repairs are searched for only when asked for, since a file may hold thousands of faults.

    `mends` holds the advice for each route, where it differs from that for a command. In the advice
    for a sitting, KEYS stands for the two keys of its method.
    """

    def __init__(
        self,
        cause: str,
        search: Callable[[], Iterable[tuple[str, Entry]]] = tuple,
        mends: Mapping[Route, str] | None = None,
    ) -> None:
        self._cause, self._search, self._mends = cause, search, mends or {}
        super().__init__(self.told(Route.COMMAND))

    def told(self, route: Route) -> str:
        mend = self._mends.get(route, self._mends.get(Route.COMMAND, ""))
        return f"{self._cause} {mend}".strip()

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

    def offer(self, how_to_choose: str, route: Route = Route.COMMAND) -> str:
        if not self.repairs:
            return self.told(route)
        lines = [f"{n:>4}. {repair.description}" for n, repair in enumerate(self.repairs, 1)]
        return "\n".join([f"{self.told(route)} {how_to_choose}:", *lines])


def miscount(typed: int, cards: int) -> str:
    amount = f"{abs(typed - cards)} too {'few' if typed < cards else 'many'}"
    return f"That is {typed} cards, but the deck has {cards}: {amount}."


def unless_another_deck(typed: int) -> str:
    return f"If this deck really has {typed}, give --cards {typed}."
