"""Steps whose amounts a dealer judges by eye: moving a part of the stack, and the plug."""

from abc import abstractmethod
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from math import ceil, prod

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from rifflelab.models.arrays import Decks, Floats, Outcomes, in_turn
from rifflelab.models.compiled.lane_maths import random_words
from rifflelab.models.options import USUAL_GRAB_SD
from rifflelab.models.routines.steps.step import Step

MOST_SDS_OUT = 3
PLUG_BLOCKS = 3
UNDEALT = Fraction(1, 4)

Portion = Fraction | int
"""A share of the stack, or a number of cards."""


def cards_in(portion: Portion, cards: int) -> int:
    return round(portion * cards) if isinstance(portion, Fraction) else portion


def slip_chances(sd: float) -> Floats:
    """Of being so many cards out, with no slip in the middle: normal, to the nearest card."""
    reach = ceil(MOST_SDS_OUT * sd)
    weights = np.diff(ndtr(np.arange(-reach - 0.5, reach + 1) / sd)) if sd else np.ones(1)
    return np.asarray(weights / weights.sum())


def draw_slips(sd: float, count: int, rng: np.random.Generator) -> NDArray[np.int8]:
    """From 16 bits each, which is fine enough for a law that is only assumed."""
    return _slips_by_bits(sd).take(random_words(rng, ceil(count / 4)).view(np.uint16)[:count])


@lru_cache(maxsize=8)
def _slips_by_bits(sd: float) -> NDArray[np.int8]:
    chances = slip_chances(sd)
    slips = chances.cumsum().searchsorted((np.arange(2**16) + 0.5) / 2**16) - len(chances) // 2
    return slips.astype(np.int8)


@dataclass(frozen=True)
class ByEye(Step):
    sd: float = field(default=USUAL_GRAB_SD, kw_only=True)
    """In cards: how far each amount is from what was meant."""

    @property
    def give_or_take(self) -> str:
        return f"give or take {self.sd:g} cards (sd)" if self.sd else "exactly"


class _BlockMoves(ByEye):
    @abstractmethod
    def moves(self, cards: int) -> list[Outcomes]:
        """One after another, each with few enough results to list."""

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        for orders, chances in self.moves(decks.shape[1]):
            drawn = orders[rng.choice(len(orders), len(decks), p=chances)]
            decks = np.take_along_axis(decks, drawn, axis=1)
        return decks

    def one_card_moves(self, cards: int) -> Floats:
        eye = np.eye(cards)
        each = (
            sum(p * eye[:, order] for order, p in zip(*move, strict=True))
            for move in self.moves(cards)
        )
        return np.asarray(reduce(np.matmul, each))

    def outcomes(self, cards: int) -> Outcomes:
        return reduce(in_turn, self.moves(cards))

    def ways(self, cards: int) -> int:
        return prod(len(chances) for _, chances in self.moves(cards))

    def _near(self, aim: int, least: int, most: int) -> tuple[list[int], Floats]:
        """Each amount that aiming so may give, and its chance."""
        slips = slip_chances(self.sd)
        amounts = (aim + np.arange(len(slips)) - len(slips) // 2).clip(least, most)
        distinct, which = np.unique(amounts, return_inverse=True)
        return distinct.tolist(), np.asarray(np.bincount(which, slips), dtype=float)


@dataclass(frozen=True)
class MovePart(_BlockMoves):
    """From one end of the stack to the other."""

    from_top: bool
    part: Portion = Fraction(1, 3)

    def __str__(self) -> str:
        return f"move-{self.ends[0]}:{self.part}"

    @property
    def ends(self) -> tuple[str, str]:
        return ("top", "bottom") if self.from_top else ("bottom", "top")

    def assumption(self) -> str:
        part = f"{self.part}{' cards' * isinstance(self.part, int)}"
        return f"the {self.ends[0]} {part} to the {self.ends[1]}, {self.give_or_take}"

    def fewest_cards(self) -> int:
        return self.part + 1 if isinstance(self.part, int) else 2

    def moves(self, cards: int) -> list[Outcomes]:
        sizes, chances = self._near(cards_in(self.part, cards), 1, cards - 1)
        deck = np.arange(cards, dtype=np.int16)
        orders = [np.roll(deck, -size if self.from_top else size) for size in sizes]
        return [(np.array(orders), chances)]


@dataclass(frozen=True)
class Plug(_BlockMoves):
    """The cards that were not dealt lie at the bottom, under the discards."""

    undealt: Portion = UNDEALT

    def __str__(self) -> str:
        return "plug" if self.undealt == UNDEALT else f"plug:{self.undealt}"

    def assumption(self) -> str:
        undealt = f"{self.undealt}{' cards' * isinstance(self.undealt, int)}"
        return (
            f"the bottom {undealt} went undealt, to be put into the rest as {PLUG_BLOCKS} equal "
            f"blocks, evenly spaced, {self.give_or_take}"
        )

    def fewest_cards(self) -> int:
        return self.undealt + 1 if isinstance(self.undealt, int) else 2

    def moves(self, cards: int) -> list[Outcomes]:
        undealt = min(cards_in(self.undealt, cards), cards)
        dealt, deck, moves = cards - undealt, np.arange(cards, dtype=np.int16), []
        edges = [dealt + undealt * block // PLUG_BLOCKS for block in range(PLUG_BLOCKS + 1)]
        for block, (start, end) in enumerate(pairwise(edges), 1):
            aim = dealt * block // (PLUG_BLOCKS + 1) + start - dealt
            depths, chances = self._near(aim, 0, start)
            orders = [
                np.r_[deck[:at], deck[start:end], deck[at:start], deck[end:]] for at in depths
            ]
            moves.append((np.array(orders), chances))
        return moves
