"""The base of every riffle model: a class is a model, and an instance holds its coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache
from math import comb, inf
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from rifflelab.models.arrays import Bools, Floats, Ints
from rifflelab.models.pattern import checked_size
from rifflelab.models.refusal import Refusal, check_range
from rifflelab.models.riffles.state import PACKET_SO_FAR, StateMachine, remembering_packets
from rifflelab.models.riffles.table import RiffleTable

MAX_LOG_ODDS = 30.0
"""Keeps every chance a representable distance from 0 and 1, so that every pattern is possible."""

MOST_PACKETS_REMEMBERED = 2
"""Each one makes a table about four times the size."""

_LAWS = ("cut_weights", "first_log_odds", "switch_log_odds", "neatness_mixture")


@dataclass(frozen=True, eq=False)
class Drop:
    """The moments between two cards, as arrays that broadcast together."""

    cards: int
    from_top: Bools
    """Whether the last card came from the top half."""
    packet: Ints
    """Cards in the packet so far: 1, 2, 3, or 4 for four and more."""
    top_left: Ints
    bottom_left: Ints
    earlier: tuple[Ints, ...]
    """The rest of the memory: the packets that a model remembers, latest first."""

    @property
    def last_packet(self) -> Ints:
        """The other half's packet before this one: 1, 2, 3 for three and more, or 0 for none."""
        return self._remembered(1, "last_packet")

    @property
    def packet_before_last(self) -> Ints:
        """This half's own packet before that, counted likewise."""
        return self._remembered(2, "packet_before_last")

    @cached_property
    def left(self) -> Ints:
        return self.top_left + self.bottom_left

    @cached_property
    def this_left(self) -> Ints:
        return np.where(self.from_top, self.top_left, self.bottom_left)

    @cached_property
    def other_left(self) -> Ints:
        return self.left - self.this_left

    @cached_property
    def gsr_log_odds(self) -> Floats:
        """GSR's log odds of a switch: log(cards left in the other half / in this half)."""
        return log_ratio(self.other_left, self.this_left)

    @classmethod
    def at(cls, machine: StateMachine, cards: int, indices: tuple[NDArray[Any], ...]) -> Self:
        """The drops at these indices into a table's [half, memory, top left, bottom left]."""
        half, memory, top_left, bottom_left = indices
        packet, *earlier = machine.memories.T[:, memory]
        return cls(cards, half == 0, packet, top_left, bottom_left, tuple(earlier))

    def _remembered(self, packets_back: int, name: str) -> Ints:
        if len(self.earlier) < packets_back:
            raise Refusal(
                f"A model reads `drop.{name}`, but does not remember that packet.",
                f"Write `packets_remembered = {packets_back}` in its class.",
            )
        return self.earlier[packets_back - 1]


@lru_cache(maxsize=2)
def _every_drop(machine: StateMachine, cards: int) -> Drop:
    return Drop.at(machine, cards, np.indices(machine.shape(cards), sparse=True))


def log_ratio(these: Ints, those: Ints) -> Floats:
    """An empty half forces the drop whatever the odds, so it counts as one card here."""
    return np.asarray(np.log(np.maximum(these, 1) / np.maximum(those, 1)))


class RiffleModel:
    """A way of riffling. As it stands this is GSR; a subclass overrides the laws that differ.

    The class is the model, and an instance holds its coefficients. The laws are `cut_weights`,
    `first_log_odds`, `switch_log_odds` and `neatness_mixture`. Those given here are Gilbert,
    Shannon and Reeds's, as in Bayer and Diaconis (1992).

    Attributes:
        name: What a fit calls the model.
        priors: Each coefficient's name, with the mean and standard deviation of its normal prior.
        prior_degrees_of_freedom: If set, the priors are Student's t, with those centres and scales.
        wide_priors: If set, normal priors on which the intervals rest, in case `priors` mislead.
        packets_remembered: 1 to read `drop.last_packet`, or 2 for `drop.packet_before_last` too.
        coefficients: An instance's values, by name. A law reads one as `self["name"]`.

    Example:
        >>> class Neat(rifflelab.RiffleModel):
        ...     priors = {"neatness": (0.0, 1.5)}
        ...
        ...     def switch_log_odds(self, drop):
        ...         return drop.gsr_log_odds + self["neatness"]
        >>> Neat(neatness=2).coefficients
        {'neatness': 2.0}
    """

    name: ClassVar[str] = "unnamed"
    summary: ClassVar[str] = ""
    priors: ClassVar[Mapping[str, tuple[float, float]]] = {}
    prior_degrees_of_freedom: ClassVar[float] = inf
    wide_priors: ClassVar[Mapping[str, tuple[float, float]]] = {}
    packets_remembered: ClassVar[int] = 0
    state_machine: ClassVar[StateMachine] = PACKET_SO_FAR

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        if "packets_remembered" in vars(cls) and "state_machine" not in vars(cls):
            place = f"{cls.__name__}.packets_remembered"
            check_range(cls.packets_remembered, 0, MOST_PACKETS_REMEMBERED, place)
            cls.state_machine = remembering_packets(cls.packets_remembered)
        # A misspelt law would never be called, and the model would pass for GSR unnoticed.
        public = [name for name in vars(cls) if name not in _LAWS and not name.startswith("_")]
        for law in _LAWS:
            is_inherited = getattr(cls, law) is getattr(RiffleModel, law)
            if is_inherited and (near := get_close_matches(law, public, cutoff=0.9)):
                raise Refusal(
                    f"{cls.__name__}.{near[0]} would never be called.",
                    f"Name it {law}, or start its name with an underscore if it is a helper.",
                )

    def __init__(self, **coefficients: float) -> None:
        """One pair of hands that riffle this way.

        Args:
            **coefficients: Any real numbers, by name. One that is left out takes its prior's mean.

        Example:
            >>> rifflelab.RiffleModel().coefficients  # GSR has none
            {}
        """
        if unknown := sorted(coefficients.keys() - self.priors.keys()):
            raise Refusal(
                f"The model {self.name} has no coefficient {unknown[0]!r}.",
                f"It has: {', '.join(self.priors) or 'none'}.",
            )
        means = {name: mean for name, (mean, _) in self.priors.items()}
        self.coefficients = means | {name: float(value) for name, value in coefficients.items()}

    @classmethod
    def from_values(cls, values: Floats) -> Self:
        """The model with these `values` as its coefficients, in the order of `priors`."""
        return cls(**dict(zip(cls.priors, values, strict=True)))

    @property
    def values(self) -> Floats:
        """The coefficients, in the order of `priors`."""
        return np.array(list(self.coefficients.values()))

    def __getitem__(self, name: str) -> float:
        return self.coefficients[name]

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value:.3g}" for name, value in self.coefficients.items())
        return f"{type(self).__name__}({shown})"

    def cut_weights(self, cards: int) -> ArrayLike:
        """Numbers in proportion to the chances of cutting 0, 1, ... `cards` cards.

        Args:
            cards: The size of the deck. A cut is the number of cards in the top half.

        Example:
            >>> rifflelab.RiffleModel().cut_weights(4)
            [0.0625, 0.25, 0.375, 0.25, 0.0625]
        """
        return [comb(cards, cut) / 2**cards for cut in range(cards + 1)]

    def first_log_odds(self, top: Ints, bottom: Ints) -> ArrayLike:
        """Log odds that the bottom half falls first, which leaves the bottom card in place.

        Args:
            top: The cards in the top half, as an array with an entry for each cut.
            bottom: The cards in the bottom half, likewise.

        Example:
            >>> float(rifflelab.RiffleModel().first_log_odds(26, 26))  # even odds
            0.0
        """
        return log_ratio(bottom, top)

    def switch_log_odds(self, drop: Drop) -> ArrayLike:
        """Log odds that the next card comes from the other half. Higher means shorter packets.

        Args:
            drop: Every moment between two cards, as arrays that broadcast together: `from_top` (the
                last card's half), `packet` (its length so far, with 4 for four and more), the cards
                still held (`top_left`, `bottom_left`, `this_left`, `other_left`, `left`), and
                `gsr_log_odds`. `cards` is the size of the deck. Return a number for every moment.
                With `packets_remembered`, it has `last_packet` and `packet_before_last` too: 1, 2,
                3 for three and more, or 0 where there was none.

        Example:
            >>> class NoTriples(rifflelab.RiffleModel):
            ...     def switch_log_odds(self, drop):
            ...         return drop.gsr_log_odds + 10 * (drop.packet >= 2)
        """
        return drop.gsr_log_odds

    def neatness_mixture(self) -> tuple[Floats, Floats]:
        """Chances of, and amounts by which, a whole riffle shifts its log odds of a switch.

        It is for hands that are neat in one riffle and clumpy in the next.

        Example:
            >>> rifflelab.RiffleModel().neatness_mixture()  # always the one shift, of nothing
            (array([1.]), array([0.]))
        """
        return np.ones(1), np.zeros(1)

    def table(self, cards: int) -> RiffleTable:
        """The chance of every cut and drop, for a deck of that many `cards`."""
        return self.table_of_any_size(checked_size(cards))

    def table_of_any_size(self, cards: int) -> RiffleTable:
        """The same, even for the two or three `cards` that may be left at the end of a shoe."""
        weights, shifts = self.neatness_mixture()
        # In C order, or each kernel is compiled a second time for the other.
        start = np.ascontiguousarray(weights[:, None, None] * self._openings(cards))
        switch = self._switches(cards, shifts)
        if not (np.all(start >= 0) and np.isfinite(start.sum() + switch.sum())):
            raise Refusal(
                f"{self!r} gives a chance that is negative or not a number at {cards} cards.",
                "Its cut weights must be 0 or more, and its log odds must be numbers.",
            )
        return RiffleTable(start, switch, self.state_machine)

    def shuffle(self, cards: int) -> RiffleTable:
        """What riffles a deck of that many `cards`, which for a riffle model is its table."""
        return self.table(cards)

    def _openings(self, cards: int) -> Floats:
        top = np.arange(cards + 1)
        log_odds = _bounded(self.first_log_odds(top, cards - top))
        bottom_first = expit(np.broadcast_to(log_odds, top.shape))
        bottom_first[0], bottom_first[cards] = 1.0, 0.0
        cuts = np.broadcast_to(np.asarray(self.cut_weights(cards), dtype=float), top.shape)
        return np.asarray((cuts / cuts.sum() * [1 - bottom_first, bottom_first]).T)

    def _switches(self, cards: int, shifts: Floats) -> Floats:
        drop = _every_drop(self.state_machine, cards)
        odds_against = np.exp(-_bounded(self.switch_log_odds(drop)))
        switch = np.empty((len(shifts), *self.state_machine.shape(cards)))
        for part, shift in zip(switch, _bounded(shifts), strict=True):
            # In place: every answer under a fit builds a hundred tables.
            np.multiply(odds_against, np.exp(-shift), out=part)
            part += 1 + 1e-13  # so that a stay is never impossible
            np.reciprocal(part, out=part)
        switch[:, 0, :, :, 0] = switch[:, 1, :, 0, :] = 0.0
        switch[:, 0, :, 0, :] = switch[:, 1, :, :, 0] = 1.0
        return switch


def _bounded(log_odds: ArrayLike) -> Floats:
    return np.asarray(log_odds, dtype=float).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
