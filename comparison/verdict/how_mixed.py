"""How well some hands mix a deck: the riffles that they need, and what a routine leaves."""

from dataclasses import dataclass
from math import inf

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.one_card import USABLE_DISTANCE
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.models.interval import Interval
from rifflelab.models.routines.routine import Routine


@dataclass(frozen=True)
class HowMixed:
    """With too few riffles for a count, none of its figures is given: they would be the priors'."""

    needed: RifflesNeeded | None
    routine: Routine
    mixing: Mixing
    simulated_neighbours: Interval | None
    """`mixing` and these are after the routine."""
    may_flatter: bool = False
    """The hands are more regular than any model, so its figures can only count against them."""

    @property
    def riffles(self) -> Interval | None:
        if not (needed := self.needed):
            return None
        high = needed.high if needed.enough else None
        return self.trusted(Interval(needed.riffles, needed.low, high or inf))

    @property
    def worst_card(self) -> Interval | None:
        return self.trusted(self.mixing.worst_card_distance)

    @property
    def neighbours(self) -> Interval | None:
        return self.trusted(self.simulated_neighbours)

    @property
    def is_mixed(self) -> bool | None:
        """Whether the routine mixes the deck; None if that is open. A lower bound only says no."""
        riffles, card = self.riffles, self.worst_card
        if not (riffles and card):
            return None
        if self.mixing.lower > THRESHOLD or card.low > USABLE_DISTANCE:
            return False
        if (self.mixing.upper or 1) <= THRESHOLD and card.high <= USABLE_DISTANCE:
            return True
        # No step before or after a run of riffles can undo its mixing.
        if (in_a_row := self.routine.riffles_in_a_row) >= riffles.high:
            return True
        return False if len(self.routine.steps) == in_a_row < riffles.low else None

    def trusted(self, figure: Interval | None) -> Interval | None:
        if not (self.needed and figure):
            return None
        return Interval(figure.value, figure.low, inf) if self.may_flatter else figure
