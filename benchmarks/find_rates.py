"""How often `find` names the moved card first, beside Premo's score alone.

Run `python benchmarks/find_rates.py`. Every column of a row is measured on the same spreads.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean

import numpy as np

from rifflelab.models.arrays import new_decks
from rifflelab.models.options import MovedFrom, SpreadOptions
from rifflelab.workflows.analysis.tricks.find import RankedSpread, find_moved_card
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve

CARDS = 52
SPREADS = 2000


@dataclass(frozen=True)
class Performance:
    """Riffles, a uniform cut if any, the move, and another such cut."""

    truth: SpreadOptions
    hands: str = "gsr"
    to_the_middle: bool = True
    """A binomial depth, or else any other place than the card's own."""

    def spreads(self, count: int) -> Iterator[tuple[str, str]]:
        """Each with its moved card."""
        rng, decks = np.random.default_rng(0), new_decks(count, CARDS)
        table = resolve(self.hands).model.table(CARDS)
        for _ in range(self.truth.riffles):
            decks = table.apply(decks, rng)
        for riffled in decks:
            deck = self._cut((riffled + 1).tolist(), rng)
            taken = put = 0 if self.truth.moved == MovedFrom.TOP else rng.integers(CARDS)
            while put == taken:
                put = rng.binomial(CARDS - 1, 0.5) if self.to_the_middle else rng.integers(CARDS)
            deck.insert(put, moved := deck.pop(taken))
            yield " ".join(map(str, self._cut(deck, rng))), str(moved)

    def found(self, told: SpreadOptions, count: int = SPREADS) -> list[tuple[RankedSpread, str]]:
        return [
            (find_moved_card(spread, None, None, Lab(), told), moved)
            for spread, moved in self.spreads(count)
        ]

    def _cut(self, deck: list[int], rng: np.random.Generator) -> list[int]:
        at = rng.integers(CARDS) if self.truth.was_cut else 0
        return deck[at:] + deck[:at]


def named_first(found: Iterable[tuple[RankedSpread, str]]) -> float:
    return fmean(ranked.card == moved for ranked, moved in found)


def scored_highest(found: Iterable[tuple[RankedSpread, str]]) -> float:
    """A tie counts as its share of a draw by lot."""
    shares = []
    for ranked, moved in found:
        best = max(each.score for each in ranked.ranking)
        tied = [each.card for each in ranked.ranking if each.score == best]
        shares.append((moved in tied) / len(tied))
    return fmean(shares)


def performances() -> Iterator[Performance]:
    for was_cut, moved, middle in product((False, True), MovedFrom, (True, False)):
        yield Performance(SpreadOptions(was_cut, 3, moved), to_the_middle=middle)
    others = (("amateur", 3), ("gsr", 4), ("amateur", 4), ("dealer", 4))
    for (hands, riffles), was_cut in product(others, (False, True)):
        yield Performance(SpreadOptions(was_cut, riffles, MovedFrom.TOP), hands)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spreads", type=int, default=SPREADS)
    count = parser.parse_args().spreads
    print("hands, riffles | cut | card | score alone | told nothing | told of the cut | told all")
    for each in performances():
        truth = each.truth
        tellings = (SpreadOptions(), replace(truth, riffles=None, moved=None), truth)
        found = [each.found(told, count) for told in tellings]
        rates = [scored_highest(found[0]), *map(named_first, found)]
        print(
            f"`{each.hands}`, {truth.riffles}",
            "yes" if truth.was_cut else "no",
            f"{truth.moved} to {'middle' if each.to_the_middle else 'anywhere'}",
            *(f"{100 * rate:.1f}" for rate in rates),
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    main()
