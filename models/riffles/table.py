"""The one shape that every riffle model compiles to, and all that follows from it."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import combinations_with_replacement, product

import numpy as np
from scipy.special import entr

from rifflelab.models.arrays import Decks, Floats, Ints, Outcomes, Patterns, cuts_of, new_decks
from rifflelab.models.compiled import sampling, table_sums
from rifflelab.models.compiled.openings import opening_columns
from rifflelab.models.compiled.weaving import Packed, riffle_by_packed, riffle_decks, unpacked
from rifflelab.models.riffles.state import StateMachine

SHARE_CLASSES = 5
"""Packet shares are given for 1, 2, 3, 4 and 5 or more cards."""


@dataclass(frozen=True, eq=False)
class RiffleTable:
    """A law for patterns, in drop order. Half 0 is the top half and half 1 the bottom half.

    `start[part, cut, half]` is the chance of that part of the mixture, that cut, and that half
    falling first. `switch[part, last half, memory, top left, bottom left]` is the chance that the
    next card comes from the other half: 1 once the last card's half is empty, else 0 once the
    other is. `machine` says which half and memory each card leads to.
    """

    start: Floats
    switch: Floats
    machine: StateMachine
    is_much_used: bool = False
    """Whether it will draw so many small batches that they repay the sampler for large ones."""

    def __eq__(self, other: object) -> bool:
        """By content, for caches: a worker afar gets a new copy of a table with each chunk."""
        return isinstance(other, RiffleTable) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __getstate__(self) -> dict[str, object]:
        """What a sampler has worked out is quicker to work out again than to send."""
        return {name: value for name, value in vars(self).items() if name != "_sampler"}

    @property
    def cards(self) -> int:
        return int(self.switch.shape[-1]) - 1

    @property
    def by_state(self) -> Floats:
        """`switch` as the kernels read it: [part, state, top left, bottom left]."""
        return self.switch.reshape(len(self.switch), -1, *self.switch.shape[-2:])

    @cached_property
    def fingerprint(self) -> str:
        digest = sha256()
        for array in (self.start, self.switch, *self.machine):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def sample(self, count: int, rng: np.random.Generator) -> Patterns:
        return unpacked(self.sample_packed(count, rng), self.cards)

    def sample_packed(self, count: int, rng: np.random.Generator) -> Packed:
        return self._sampler.draw(self._openings, count, rng)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        self._check_size(decks.shape[1])
        return riffle_by_packed(decks, self.sample_packed(len(decks), rng))

    def sample_after(self, cuts: Ints, rng: np.random.Generator) -> Packed:
        """Riffles of halves that are already apart, with these many cards in each top half."""
        return self._sampler.draw_after(self._after_cuts, cuts, rng)

    def cut_at(self, cut: int) -> "RiffleTable":
        """The same drops, always after that cut."""
        start = np.zeros_like(self.start)
        start[:, cut] = self._after_cuts[cut]
        return self._with_start(start)

    def log_chances(self, patterns: Patterns) -> Floats:
        """The natural logarithm of each pattern's chance."""
        self._check_size(patterns.shape[1])
        events = table_sums.drop_events(self.machine, patterns)
        drops = [table_sums.log_chances_of_drops(events, switch) for switch in self.by_state]
        with np.errstate(divide="ignore"):
            openings = np.log(self.start[:, cuts_of(patterns), patterns[:, -1]])
        return np.asarray(np.logaddexp.reduce(openings + drops, axis=0))

    def cut_chances(self) -> Floats:
        return np.asarray(self.start.sum(axis=(0, 2)))

    def with_cuts(self, chances: Floats) -> "RiffleTable":
        """The same drops after another law for the cut."""
        factors = chances / np.maximum(self.cut_chances(), np.finfo(float).tiny)
        start = self.start * factors[:, None]
        return self._with_start(start / start.sum())

    def with_first_half(self, half: int, chance: float = 1.0) -> "RiffleTable":
        """The same hands, letting that half fall first with that chance whenever it has a card."""
        start = self.start.copy()
        start[:, 1:-1, half] = chance * self.start[:, 1:-1].sum(axis=2)
        start[:, 1:-1, 1 - half] = (1 - chance) * self.start[:, 1:-1].sum(axis=2)
        return self._with_start(start)

    def cut_mean_and_sd(self) -> tuple[float, float]:
        chances, cuts = self.cut_chances(), np.arange(self.cards + 1)
        mean = float(chances @ cuts)
        return mean, float(np.sqrt(chances @ (cuts - mean) ** 2))

    def packet_shares(self) -> Floats:
        """Exact long-run shares of packets of 1, 2, 3, 4 and 5 or more cards."""
        counting = self.machine.counting_packets_to(SHARE_CLASSES)
        lengths, own = counting.memories.T
        read_as = np.concatenate([own, own + len(self.machine.memories)])
        ends = sum(
            table_sums.sums_by_state(counting, read_as, start, switch, switch)
            for start, switch in zip(self.start, self.by_state, strict=True)
        )
        packets = np.bincount(np.tile(lengths - 1, 2), ends)
        return np.asarray(packets / packets.sum())

    def parted_share(self) -> float:
        """Of the pairs of cards that lie together after a riffle, those from different halves."""
        states = np.arange(len(self.machine.half))
        packets = sum(
            float(table_sums.sums_by_state(self.machine, states, start, switch, switch).sum())
            for start, switch in zip(self.start, self.by_state, strict=True)
        )
        return (packets - 1) / (self.cards - 1)

    def entropy(self) -> float:
        """Of the pattern together with the part of the mixture, in nats."""
        states, nats = np.arange(len(self.machine.half)), entr(self.start).sum()
        for start, switch in zip(self.start, self.by_state, strict=True):
            of_drops = entr(switch) + entr(1 - switch)
            nats += table_sums.sums_by_state(self.machine, states, start, switch, of_drops).sum()
        return float(nats)

    def one_card_moves(self) -> Floats:
        """The exact chance that one riffle takes the card at [position] to [position]."""
        moves = np.zeros((self.cards, self.cards))
        for start, switch in zip(self.start, self.by_state, strict=True):
            table_sums.add_one_card_moves(self.machine, start, switch, moves)
        return moves

    def end_stays(self) -> tuple[float, float]:
        """The exact chances that one riffle leaves the top card, and the bottom card, in place."""
        moves = self.one_card_moves()
        return float(moves[0, 0]), float(moves[-1, -1])

    def chance_of_same_pattern(self) -> float:
        """In two riffles."""
        start, switch = self.start, self.by_state
        return sum(
            table_sums.both_drop_alike(self.machine, start[a] * start[b], switch[a], switch[b])
            * (1 if a == b else 2)
            for a, b in combinations_with_replacement(range(len(start)), 2)
        )

    def outcomes(self) -> Outcomes:
        """Every result, for a deck small enough to list them."""
        patterns = np.array(list(product((0, 1), repeat=self.cards)), dtype=np.uint8)
        orders = riffle_decks(new_decks(len(patterns), self.cards), patterns)
        return orders, np.exp(self.log_chances(patterns))

    @cached_property
    def _openings(self) -> Ints:
        return opening_columns(self.start)

    @cached_property
    def _after_cuts(self) -> Floats:
        """[cut, part, half that falls first]. After a cut that these hands never make, as GSR."""
        bottom_share = np.linspace(1, 0, self.cards + 1)
        textbook = np.column_stack([1 - bottom_share, bottom_share])
        textbook = self.start.sum(axis=(1, 2))[:, None, None] * textbook
        start = np.where(self.cut_chances()[:, None] > 0, self.start, textbook).swapaxes(0, 1)
        return np.ascontiguousarray(start / start.sum(axis=(1, 2), keepdims=True))

    @cached_property
    def _sampler(self) -> sampling.DropSampler:
        return sampling.DropSampler(self.machine, self.by_state, self.is_much_used)

    def _with_start(self, start: Floats) -> "RiffleTable":
        table = RiffleTable(start, self.switch, self.machine, self.is_much_used)
        vars(table)["_sampler"] = self._sampler  # with all that it has worked out about the drops
        return table

    def _check_size(self, cards: int) -> None:
        if cards != self.cards:
            raise ValueError(f"a table for {self.cards} cards was given {cards}")


class EvenTable(RiffleTable):
    """One that gives every pattern the same chance, so that random bits are a riffle."""

    def sample_packed(self, count: int, rng: np.random.Generator) -> Packed:
        return sampling.draw_evenly(self.cards, count, rng)
