"""Conditions on how many cards of a kind there are, in all or in a row."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb

import numpy as np

from rifflelab.comparison.deals.dealing import Place
from rifflelab.comparison.deals.events.event import Condition
from rifflelab.models.arrays import Bools, Decks, Ints
from rifflelab.models.compiled.kernels import kernel


@dataclass(frozen=True)
class Amount:
    least: int
    most: int | None = None

    def __str__(self) -> str:
        if self.most is None:
            return f"at least {self.least}"
        if self.least == self.most:
            return f"exactly {self.least}" if self.least else "no"
        return f"{self.least} to {self.most}" if self.least else f"at most {self.most}"

    def allows(self, counts: Ints) -> Bools:
        return (counts >= self.least) & (counts <= (np.inf if self.most is None else self.most))


@dataclass(frozen=True, eq=False)
class Count(Condition):
    amount: Amount
    noun: str
    worth: Ints
    """What each card of the starting deck adds to the count."""
    place: Place

    def __str__(self) -> str:
        return f"{self.amount} {self.noun}{self.place}"

    @property
    def labels(self) -> Ints:
        return self.worth

    @property
    def fewest_cards(self) -> int:
        best_first = np.cumsum(np.sort(self.worth)[::-1])
        return int(np.searchsorted(best_first, self.amount.least)) + 1

    def judge(self, hands: Decks) -> Bools:
        return self.amount.allows(self.worth[hands].sum(axis=1))


class LongestRun(Count):
    """The amount is that of the longest run."""

    order_matters = True

    def __str__(self) -> str:
        if self.amount.most is None:
            return f"{self.amount.least} or more {self.noun} in a row{self.place}"
        return f"a longest run of {self.amount} {self.noun}{self.place}"

    def judge(self, hands: Decks) -> Bools:
        return self.amount.allows(longest_runs(hands, self.worth))

    def uniform_chance(self, seen: int) -> Fraction:
        """Among `seen` cards of a uniform deck, by how many of them are of the kind."""
        cards, marked = len(self.worth), int(self.worth.sum())
        most = seen if self.amount.most is None else self.amount.most
        ways = sum(
            comb(cards - seen, marked - here)
            * (_lines(seen, here, most) - _lines(seen, here, self.amount.least - 1))
            for here in range(max(marked - cards + seen, 0), min(marked, seen) + 1)
        )
        return Fraction(ways, comb(cards, marked))


def _lines(cards: int, marked: int, longest: int) -> int:
    """The ways to mark that many cards of a line, with no run of more than `longest`.

    The other cards leave gaps to share the marks among. Inclusion and exclusion over the gaps
    that get too many gives the count.
    """
    if longest < 0:
        return 0
    gaps, too_many = cards - marked + 1, longest + 1
    return sum(
        (-1 if full % 2 else 1) * comb(gaps, full) * comb(cards - full * too_many, gaps - 1)
        for full in range(marked // too_many + 1)
    )


@kernel
def longest_runs(hands: Decks, marks: Ints) -> Ints:
    longest = np.zeros(len(hands), dtype=np.int64)
    for row in range(len(hands)):
        run = 0
        for card in hands[row]:
            run = (run + 1) * marks[card]
            longest[row] = max(longest[row], run)
    return longest
