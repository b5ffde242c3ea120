"""Tables that only say again what others say: summaries and copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rifflelab.collect.readers.rows import Row
from rifflelab.collect.readers.summaries import is_worked_out_from
from rifflelab.models.pattern import packets_of
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Give, Refusal

Table = TypeVar("Table", bound=Hashable)

_PACKETS_THAT_MAY_REPEAT_BY_CHANCE = 9


@dataclass
class Holdings:
    """What a table or a file holds for each person. Rows with no name are under ""."""

    is_called_a_summary: bool = False
    riffles: Counter[str] = field(default_factory=Counter)
    cuts: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def add(self, person: str, cut_alone: int | None) -> None:
        if cut_alone is None:
            self.riffles[name_key(person)] += 1
        else:
            self.cuts[name_key(person)].append(cut_alone)


def summaries_among(holdings: Mapping[Table, Holdings]) -> list[Table]:
    """Those with cuts alone that are called summaries, or could be worked out from the others."""
    riffles = sum((held.riffles for held in holdings.values()), Counter[str]())
    of_cuts = {table: held for table, held in holdings.items() if not held.riffles}
    called = [table for table, held in of_cuts.items() if held.is_called_a_summary]
    if len(called) == len(holdings):
        return []
    of_cuts = {table: held for table, held in of_cuts.items() if table not in called}
    beside_riffles = [table for table, held in of_cuts.items() if _restates(held, riffles)]
    of_means = [
        table
        for table, held in of_cuts.items()
        if _has_each_mean(held, [other for other in of_cuts.values() if other is not held])
    ]
    # Several that fit are a table a week, from steady hands.
    return list(dict.fromkeys([*called, *beside_riffles, *(of_means * (len(of_means) == 1))]))


def _restates(held: Holdings, riffles: Counter[str]) -> bool:
    """Each riffle has one cut, so any more cuts than that are recordings of their own."""
    covered = sum(
        len(cuts) <= (riffles[person] + riffles[""] if person else riffles.total())
        for person, cuts in held.cuts.items()
    )
    return 2 * covered > len(held.cuts)


def _has_each_mean(held: Holdings, others: Sequence[Holdings]) -> bool:
    def is_worked_out(person: str, own: list[int]) -> bool:
        theirs = [cut for other in others for cut in other.cuts.get(person, ())]
        return len(own) == 1 and is_worked_out_from(own[0], theirs)

    return len(held.cuts) > 1 and all(is_worked_out(*each) for each in held.cuts.items())


def copies_among(held: Mapping[Table, set[Hashable]]) -> dict[Table, Table]:
    """A table is a copy of an earlier one if those have all its `identities`."""
    holder_of: dict[Hashable, Table] = {}
    copies = {}
    for table, own in held.items():
        shared = own & holder_of.keys()
        distinctive = [each for each in shared if isinstance(each, str)]
        holders = Counter(holder_of[each] for each in shared)
        if shared == own and (distinctive or len(shared) > 1):
            copies[table] = max(held, key=holders.__getitem__)
        elif 2 * len(distinctive) >= len(own) > 0:
            raise Refusal(
                f"{len(distinctive)} of the riffles in {table} are also in "
                f"{max(held, key=holders.__getitem__)}, but not all.",
                Give("sheet", then="with the sheets to read"),
                Give("keep_all", True, when="If all of them count"),
            )
        else:
            holder_of |= dict.fromkeys(own, table)
    return copies


def identities(rows: Sequence[Row], person: str) -> Iterator[Hashable]:
    """Cuts and small riffles are the same only in the same row, with the same facts."""
    for number, row in enumerate(row for row in rows if row.text or "start" not in row.cells):
        items = _packets_or_cards(row.text)
        # Anyone may make a perfect weave.
        if len(items) > _PACKETS_THAT_MAY_REPEAT_BY_CHANCE and len(set(items)) > 1:
            yield " ".join(items)
        else:
            yield number, row.text, row.cells.get("shuffler", person), *row.cells.items()


def _packets_or_cards(text: str) -> list[str]:
    """The same for a riffle however it is spaced, in symbols or as packets."""
    words = re.findall(r"[^\s,;]+", text.casefold())
    symbols = "".join(words)
    if len(set(symbols)) == 2:
        return list(map(str, packets_of(symbols)))
    return [word.strip("tblru") or word for word in (words if len(words) > 1 else symbols)]
