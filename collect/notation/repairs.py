"""A refusal that knows what would make the entry a riffle. No repair is applied here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from rifflelab.collect.entry import Entry
from rifflelab.models.refusal import ByPlace, Give, Mend, Message, Refusal

MAX_REPAIRS = 60


@dataclass(frozen=True)
class EntryRepair:
    """`description` is stored with the entry. `option` does the same for every entry."""

    description: str
    entry: Entry
    option: Give | str = ""


class Misread(Refusal):
    """Repairs are searched for only when asked for, since a file may hold thousands of faults.

    `in_file` and `in_sitting` take the place of `mends` for a file's row and a guided sitting. The
    second is given the sitting's two keys, such as "l or r". It `is_a_slip` if a card or two may be
    all that is wrong, as with any fault that has a `search`, unless it is said not to be.
    """

    def __init__(
        self,
        cause: str,
        *mends: Mend | str,
        search: Callable[[], Iterable[EntryRepair]] | None = None,
        is_a_slip: bool | None = None,
        in_file: Mend | str | None = None,
        in_sitting: Callable[[str], str] | None = None,
    ) -> None:
        super().__init__(cause, *mends)
        self.is_a_slip = search is not None if is_a_slip is None else is_a_slip
        self._search, self._in_file, self._in_sitting = search or tuple, in_file, in_sitting

    def in_file(self) -> Message:
        return self.message if self._in_file is None else Message(self.message.cause, self._in_file)

    def in_sitting(self, keys: str) -> Message:
        mend = self._in_sitting
        return self.message if mend is None else Message(self.message.cause, mend(keys))

    @cached_property
    def repairs(self) -> list[EntryRepair]:
        """Empty if so many fit that choosing one would be a guess."""
        found = list(islice(self._search(), MAX_REPAIRS + 1))
        return found if len(found) <= MAX_REPAIRS else []

    def chosen(self, number: int, *done_before: str) -> Entry:
        if not 1 <= number <= len(self.repairs):
            cause = Message(f"There is no repair {number}.", self.message)
            raise self.offer(cause, Give("repair", how="another"))
        repair = self.repairs[number - 1]
        return repaired(repair.entry, *done_before, repair.description)

    def offer(self, fault: Message, how_to_choose: Mend | str, *places: ByPlace) -> Refusal:
        if not (repairs := [repair.description for repair in self.repairs]):
            return Refusal(fault, *places)
        return Refusal(fault, "Check the cards.", *places, how_to_choose, repairs=repairs)


def repaired(entry: Entry, *done: str) -> Entry:
    """The entry, with what was `done` added to the description that is stored with it."""
    description = "; then ".join(filter(None, (entry.reading.repair, *done))) or None
    return replace(entry, reading=entry.reading.model_copy(update={"repair": description}))


def miscount(typed: int, cards: int, *more: str) -> Message:
    amount = f"{abs(typed - cards)} too {'few' if typed < cards else 'many'}"
    return Message(
        f"That is {typed} cards, but the deck has {cards}: {amount}.",
        *more,
        Give("cards", typed, when=f"If this deck really has {typed}"),
    )
