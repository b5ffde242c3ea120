"""A packet law at one deck size: its likelihood, its sampler and its exact sums."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from rifflelab.models.arrays import Bools, Decks, Floats, Ints, Outcomes, new_decks
from rifflelab.models.compiled.kernels import inlined, kernel
from rifflelab.models.packets.law import PacketLaw

_NEGLIGIBLE = 1e-14
"""A number of packets that is less likely is left out."""


class Packets(NamedTuple):
    """Those of several shuffles, end to end. Each shuffle has its entry in `counts` of them."""

    counts: Ints
    sizes: Ints
    strays: Bools

    @classmethod
    def in_turn(cls, shuffles: Sequence[Sequence[int]]) -> "Packets":
        sizes = np.array([size for each in shuffles for size in each], dtype=np.int64)
        return cls(np.array(list(map(len, shuffles))), sizes, np.zeros(len(sizes), dtype=bool))

    @property
    def firsts(self) -> Ints:
        """Where each shuffle's packets begin."""
        return np.cumsum(self.counts) - self.counts

    @property
    def numbers(self) -> Ints:
        """Of each packet within its own shuffle, from 0."""
        return np.arange(len(self.sizes)) - np.repeat(self.firsts, self.counts)


class PacketTable:
    """A row for each `packet` of each `count` of packets: any that is likely, or the `counts`."""

    def __init__(self, law: PacketLaw, cards: int, counts: Ints | None = None) -> None:
        self.law, self.cards, self.count_chances = law, cards, law.count_chances(cards)
        self.counts = np.flatnonzero(self.count_chances > _NEGLIGIBLE) if counts is None else counts
        self.count = np.repeat(self.counts, self.counts)
        self._first_row = np.searchsorted(self.count, np.arange(cards + 1))
        self.packet = np.arange(len(self.count)) - self._first_row[self.count]
        self._log_weights = law.size_log_weights(self.packet, self.count, cards)
        self._weights = np.exp(self._log_weights)
        # [row, cards]: the weight of the later packets' holding so many, and of them with this one.
        later, with_it = _running_sums(
            self._weights[::-1].copy(), (self.count - 1 - self.packet)[::-1].copy()
        )
        self._later, self._with_it = later[::-1].copy(), with_it[::-1].copy()

    def size_log_chances(self, packets: Packets) -> Floats:
        """Of each shuffle's sizes, given its number of packets."""
        first = self._first_row[packets.counts]
        logs = self._log_weights[np.repeat(first, packets.counts) + packets.numbers, packets.sizes]
        return np.asarray(np.add.reduceat(logs, packets.firsts) - np.log(self._with_it[first, -1]))

    def draw(self, shuffles: int, rng: np.random.Generator) -> tuple[Packets, Floats]:
        """With the chance that each had of going just so."""
        chances = self.count_chances[self.counts].cumsum()
        counts = self.counts[chances.searchsorted(rng.random(shuffles) * chances[-1])]
        sizes, strays, ways = _draw_packets(
            self._weights,
            self._later,
            self._with_it,
            self._first_row,
            counts,
            self.law.stray,
            rng.random((int(counts.sum()), 2)),
        )
        return Packets(counts, sizes, strays), ways * self.count_chances[counts]

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        return _restack(decks, *self.draw(len(decks), rng)[0])

    def size_chances(self) -> Floats:
        """[row, size]: the chance of that count of packets, with that packet of that size."""
        return self._weights * _leaving_room(self._earlier, self._later)

    def one_card_moves(self) -> Floats:
        return _moves(self._weights, self._earlier, self.packet, self.count, self.law.stray)

    def outcomes(self) -> Outcomes:
        cards, ways = self.cards, []
        for count in self.counts.tolist():
            for gaps in combinations(range(1, cards), count - 1):
                sizes = [end - start for start, end in pairwise([0, *gaps, cards])]
                ways += [(sizes, *landing) for landing in _landings(count, self.law.stray)]
        every_size, strays, chances = zip(*ways, strict=True)
        packets = Packets.in_turn(every_size)._replace(strays=np.concatenate(strays))
        of_sizes = self.count_chances[packets.counts] * np.exp(self.size_log_chances(packets))
        return _restack(new_decks(len(ways), cards), *packets), of_sizes * chances

    @cached_property
    def _earlier(self) -> Floats:
        """[row, cards]: the weight of the earlier packets' holding so many, scaled to a chance."""
        scale = self.count_chances[self.count] / self._with_it[self._first_row[self.count], -1]
        return np.asarray(_running_sums(self._weights, self.packet)[0] * scale[:, None])


def _landings(count: int, stray: float) -> Iterator[tuple[list[bool], float]]:
    """Each way for so many packets to land, with its chance."""
    if count <= 2:
        yield [False] * count, 1.0
        return
    for earlier, chance in _landings(count - 1, stray):
        goes_under = 0.0 if earlier[-1] else stray
        yield [*earlier, False], chance * (1 - goes_under)
        if goes_under:
            yield [*earlier, True], chance * goes_under


@kernel
def _running_sums(weights: Floats, packet: Ints) -> tuple[Floats, Floats]:
    """[row, cards]: the weight of that total in the rows above, back to packet 0; and with it."""
    before, through = np.zeros_like(weights), np.zeros_like(weights)
    totals = weights.shape[1]
    for row in range(len(weights)):
        if packet[row]:
            before[row] = through[row - 1]
        else:
            before[row, 0] = 1.0
        for held in range(totals):
            if before[row, held] > 0:
                for size in range(totals - held):
                    through[row, np.uint64(held + size)] += before[row, held] * weights[row, size]
    return before, through


@kernel
def _leaving_room(earlier: Floats, later: Floats) -> Floats:
    """[row, size]: the weight of all the other packets' leaving just so many cards."""
    cards, room = earlier.shape[1] - 1, np.zeros_like(earlier)
    for row in range(len(room)):
        for above in range(cards + 1):
            for below in range(cards + 1 - above):
                room[row, cards - above - below] += earlier[row, above] * later[row, below]
    return room


@kernel
def _draw_packets(
    weights: Floats,
    later: Floats,
    with_it: Floats,
    first_row: Ints,
    counts: Ints,
    stray: float,
    randoms: Floats,
) -> tuple[Ints, Bools, Floats]:
    sizes, strays = np.empty(len(randoms), dtype=np.int64), np.zeros(len(randoms), dtype=np.bool_)
    chances, at = np.ones(len(counts)), 0
    for shuffle, count in enumerate(counts):
        left = weights.shape[1] - 1
        for packet in range(count):
            row, most = first_row[count] + packet, left - (count - 1 - packet)
            size = most if packet == count - 1 else 1
            unspent = randoms[at, 0] * with_it[row, left]
            while size < most:
                unspent -= weights[row, size] * later[row, left - size]
                if unspent < 0:
                    break
                size += 1
            chances[shuffle] *= weights[row, size] * later[row, left - size] / with_it[row, left]
            if packet >= 2 and not strays[at - 1]:
                strays[at] = randoms[at, 1] < stray
                chances[shuffle] *= stray if strays[at] else 1 - stray
            sizes[at], left, at = size, left - size, at + 1
    return sizes, strays, chances


@kernel
def _restack(decks: Decks, counts: Ints, sizes: Ints, strays: Bools) -> Decks:
    restacked, first = np.empty_like(decks), 0
    for row, count in enumerate(counts):
        top = decks.shape[1]
        for at in range(first, first + count):
            top -= sizes[at] * strays[at]
        bottom, taken = top, 0
        for at in range(first, first + count):
            if strays[at]:
                place, bottom = bottom, bottom + sizes[at]
            else:
                place = top = top - sizes[at]
            for card in range(sizes[at]):
                restacked[row, np.uint64(place + card)] = decks[row, np.uint64(taken + card)]
            taken += sizes[at]
        first += count
    return restacked


@kernel
def _moves(weights: Floats, earlier: Floats, packet: Ints, count: Ints, stray: float) -> Floats:
    """A packet ends below the later ones that land on top and, if it strays, the earlier ones too.

    From the last packet back, `free` and `barred` are [cards to come, those that land on top],
    where the next packet may stray and where it may not. A packet's cards fill a stretch of one
    diagonal, so only its two ends are marked, and the diagonals are summed afterwards.
    """
    cards = weights.shape[1] - 1
    marks = np.zeros((cards + 1, cards + 1))
    free, barred = np.zeros_like(marks), np.zeros_like(marks)
    for row in range(len(weights) - 1, -1, -1):
        number = packet[row]
        if number == count[row] - 1:
            free, barred = np.zeros_like(marks), np.zeros_like(marks)
            free[0, 0] = barred[0, 0] = 1.0
        strays = stray * (1 - (-stray) ** max(number - 1, 0)) / (1 + stray)
        after_the_top = free if number else barred
        on_top, under = np.zeros_like(marks), np.zeros_like(marks)
        for later in range(count[row] - 1 - number, cards - number):
            for size in range(1, cards - number - later + 1):
                weight, start = weights[row, size], cards - later - size
                _add(on_top[later + size, size:], weight, after_the_top[later], later)
                _add(under[later + size], weight, barred[later], later)
                chance = weight * earlier[row, start]
                for shift, share, rest in ((0, 1 - strays, after_the_top), (start, strays, barred)):
                    if chance * share > 1e-20:
                        _add(marks[start, shift:], chance * share, rest[later], later)
                        _add(
                            marks[start + size, shift + size :], -chance * share, rest[later], later
                        )
        free, barred = (1 - stray) * on_top + stray * under, on_top
    for place in range(1, cards):
        marks[place, 1:] += marks[place - 1, :-1]
    return np.maximum(marks[:cards, :cards], 0.0)


@inlined
def _add(sums: Floats, factor: float, terms: Floats, last: int) -> None:
    for at in range(last + 1):
        sums[at] += factor * terms[at]
