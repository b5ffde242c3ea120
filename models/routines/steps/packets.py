"""Cuts, strips and overhands: break the deck into packets, and reverse the order of the packets."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, product
from math import comb, inf, lgamma, log, log1p

import numpy as np
import scipy  # which loads `stats` on first use: that takes half a second
from numpy.typing import NDArray

from rifflelab.models.arrays import Bools, Decks, Floats, Ints, Outcomes, new_decks
from rifflelab.models.compiled.blocks import cut_decks, strip_decks, strip_gaps
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.compiled.lane_maths import new_generators
from rifflelab.models.routines.steps.step import Step
from rifflelab.models.shuffles import BOX, BOX_PACKETS, CUT, OVERHAND, STRIP

STRIP_PACKETS = 6
OVERHAND_BREAKS = 0.5


@dataclass(frozen=True)
class PacketReversal(Step):
    """Breaks are [deck, gap]: gap g has g cards above it, and the two outer gaps are ignored."""

    is_set: bool = field(default=False, kw_only=True)
    """Whether the usual setting was spelt out, which keeps it whoever shuffles."""

    @property
    def habit(self) -> str | None:
        return None if ":" in str(self) else str(self)

    @abstractmethod
    def log_chance_of(self, sizes: Sequence[int]) -> float:
        """That the deck breaks into just these packets, top first."""

    @abstractmethod
    def every_break(self, cards: int) -> tuple[Bools, Floats]:
        """Each way of breaking the deck, and its chance."""

    @abstractmethod
    def packet_chances(self, cards: int) -> Floats:
        """The chance that one packet is exactly the cards from [gap] to a later [gap]."""

    def one_card_moves(self, cards: int) -> Floats:
        return _moves_of_packets(self.packet_chances(cards))

    def outcomes(self, cards: int) -> Outcomes:
        breaks, chances = self.every_break(cards)
        return _reverse_packets(new_decks(len(breaks), cards), breaks), chances


@dataclass(frozen=True)
class DeckCut(PacketReversal):
    """Binomial, unless it is uniform or at one depth."""

    depth: int | None = None
    is_uniform: bool = False

    def __str__(self) -> str:
        setting = "uniform" if self.is_uniform else self.depth or "binomial" * self.is_set
        return f"cut:{setting}" if setting else "cut"

    def assumption(self) -> str:
        if self.depth:
            return f"exactly {self.depth} from the top"
        return "anywhere, with equal chances" if self.is_uniform else "near the middle (binomial)"

    def fewest_cards(self) -> int:
        return (self.depth or 0) + 1

    def ways(self, cards: int) -> int:
        return 1 if self.depth else cards

    def log_ways(self, cards: int, times: int) -> float:
        """Any number of cuts comes to one cut."""
        return super().log_ways(cards, 1)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        count, cards = decks.shape
        if self.depth or self.is_uniform:
            return cut_decks(decks, rng.choice(cards + 1, count, p=self._depths(cards)))
        return cut_decks(decks, np.asarray(rng.binomial(cards, 0.5, count)))

    def draw_log_chances(
        self, count: int, cards: int, times: int, rng: np.random.Generator
    ) -> Floats:
        if times > 1:
            return super().draw_log_chances(count, cards, times, rng)
        depths = self._depths(cards)
        return np.asarray(np.log(rng.choice(depths, count, p=depths)))

    def log_chance_of(self, sizes: Sequence[int]) -> float:
        depths = self._depths(sum(sizes))
        chance = {1: depths[0] + depths[-1], 2: depths[sizes[0]]}.get(len(sizes))
        return log(chance) if chance else -inf

    def every_break(self, cards: int) -> tuple[Bools, Floats]:
        return np.eye(cards + 1, dtype=bool), self._depths(cards)

    def packet_chances(self, cards: int) -> Floats:
        chances = np.zeros((cards + 1, cards + 1))
        chances[0] += self._depths(cards)
        chances[:, cards] += self._depths(cards)
        return chances

    def _depths(self, cards: int) -> Floats:
        depths = np.arange(cards + 1)
        if self.depth:
            return np.asarray(depths == min(self.depth, cards), dtype=float)
        if self.is_uniform:
            return np.asarray((depths < cards) / cards)
        return np.asarray(scipy.stats.binom.pmf(depths, cards, 0.5))


@dataclass(frozen=True)
class Strip(PacketReversal):
    """Packet sizes are multinomial with equal chances, so two packets make the binomial cut."""

    packets: int = STRIP_PACKETS

    def __str__(self) -> str:
        usual = {} if self.is_set else {STRIP_PACKETS: STRIP, BOX_PACKETS: BOX}
        return usual.get(self.packets, f"strip:{self.packets}")

    def assumption(self) -> str:
        return f"{self.packets} packets of about equal size, restacked in reverse"

    def fewest_cards(self) -> int:
        return self.packets

    def ways(self, cards: int) -> int:
        return min(comb(cards + self.packets - 1, cards), 1 << cards - 1)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        return strip_decks(decks, self.draw_gaps(np.full(len(decks), decks.shape[1]), rng))

    def draw_gaps(self, sizes: Ints, rng: np.random.Generator) -> NDArray[np.uint32]:
        """[packet, deck]: the cards above it, in decks of those sizes."""
        return strip_gaps(sizes.astype(np.uint32), self.packets, new_generators(rng))

    def draw_log_chances(
        self, count: int, cards: int, times: int, rng: np.random.Generator
    ) -> Floats:
        sizes = (rng.multinomial(cards, self._shares, count) for _ in range(times))
        return np.asarray(
            sum(scipy.stats.multinomial.logpmf(each, cards, self._shares) for each in sizes)
        )

    def log_chance_of(self, sizes: Sequence[int]) -> float:
        """Any of the packets may have been empty."""
        if len(sizes) > self.packets:
            return -inf
        deals = lgamma(sum(sizes) + 1) - sum(lgamma(size + 1) for size in sizes)
        return log(comb(self.packets, len(sizes))) + deals - sum(sizes) * log(self.packets)

    def every_break(self, cards: int) -> tuple[Bools, Floats]:
        gaps = np.array(list(combinations_with_replacement(range(cards + 1), self.packets - 1)))
        sizes = np.diff(gaps, prepend=0, append=cards)
        return _breaks_at(gaps, cards), np.asarray(
            scipy.stats.multinomial.pmf(sizes, cards, self._shares)
        )

    def packet_chances(self, cards: int) -> Floats:
        start, end = np.indices((cards + 1, cards + 1), sparse=True)
        chances = np.zeros((cards + 1, cards + 1))
        for earlier in range(self.packets):
            size = scipy.stats.binom.pmf(end - start, cards - start, 1 / (self.packets - earlier))
            chances += scipy.stats.binom.pmf(start, cards, earlier / self.packets) * size
        return chances

    @property
    def _shares(self) -> Floats:
        return np.full(self.packets, 1 / self.packets)


@dataclass(frozen=True)
class Overhand(PacketReversal):
    """Pemantle's model (1989): each gap breaks independently."""

    break_chance: float = OVERHAND_BREAKS

    def __str__(self) -> str:
        is_usual = self.break_chance == OVERHAND_BREAKS and not self.is_set
        return "overhand" if is_usual else f"overhand:{self.break_chance:g}"

    def assumption(self) -> str:
        return (
            f"each gap breaks with chance {self.break_chance:g}, so packets average about "
            f"{1 / self.break_chance:.2g} cards"
        )

    def ways(self, cards: int) -> int:
        return 1 << cards - 1

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        count, cards = decks.shape
        breaks = rng.random((count, cards + 1), dtype=np.float32) < self.break_chance
        return _reverse_packets(decks, breaks)

    def draw_log_chances(
        self, count: int, cards: int, times: int, rng: np.random.Generator
    ) -> Floats:
        gaps = times * (cards - 1)
        broken = rng.binomial(gaps, self.break_chance, count)
        return broken * log(self.break_chance) + (gaps - broken) * log1p(-self.break_chance)

    def log_chance_of(self, sizes: Sequence[int]) -> float:
        whole = sum(sizes) - len(sizes)
        return (len(sizes) - 1) * log(self.break_chance) + whole * log1p(-self.break_chance)

    def every_break(self, cards: int) -> tuple[Bools, Floats]:
        inner = np.array(list(product((False, True), repeat=cards - 1)))
        chances = np.where(inner, self.break_chance, 1 - self.break_chance).prod(axis=1)
        return np.pad(inner, [(0, 0), (1, 1)]), chances

    def packet_chances(self, cards: int) -> Floats:
        start, end = np.indices((cards + 1, cards + 1), sparse=True)
        broken = (start > 0).astype(int) + (end < cards)
        whole = np.maximum(end - start - 1, 0)
        return np.asarray(self.break_chance**broken * (1 - self.break_chance) ** whole)


ASSUMED: dict[str, PacketReversal] = {
    OVERHAND: Overhand(),
    STRIP: Strip(),
    BOX: Strip(BOX_PACKETS),
    CUT: DeckCut(),
}
"""For whoever has not recorded that shuffle."""


def _breaks_at(gaps: Ints, cards: int) -> Bools:
    breaks = np.zeros((len(gaps), cards + 1), dtype=bool)
    np.put_along_axis(breaks, gaps, True, axis=1)
    return breaks


@kernel
def _reverse_packets(decks: Decks, breaks: Bools) -> Decks:
    """A card of the packet from gap a to gap b moves by n - a - b. Arithmetic spares branches."""
    count, cards = decks.shape
    restacked = np.empty_like(decks)
    starts = np.zeros(cards, dtype=np.int64)
    for row in range(count):
        start, end = 0, cards
        for place in range(1, cards):
            start = max(start, place * breaks[row, place])
            starts[place] = start
        for place in range(cards - 1, -1, -1):
            restacked[row, np.uint64(place + cards - starts[place] - end)] = decks[row, place]
            end += (place - end) * breaks[row, place]
    return restacked


@kernel
def _moves_of_packets(packet_chances: Floats) -> Floats:
    cards = len(packet_chances) - 1
    moves = np.zeros((cards, cards))
    for start in range(cards):
        for end in range(start + 1, cards + 1):
            for place in range(start, end):
                moves[place, place + cards - start - end] += packet_chances[start, end]
    return moves
