"""Working through a shoe a grab at a time: in zones, or as a ladder.

The stack is split in two. Each **zone** is two grabs, which get the inner routine and go on top of
the finished pile. Its first riffle weaves the two grabs as they are, with no new cut.
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from itertools import zip_longest
from math import factorial
from typing import ClassVar

import numpy as np

from rifflelab.models.arrays import Decks, Floats, Ints, Outcomes, in_turn, new_decks
from rifflelab.models.compiled.zones import judge_grabs
from rifflelab.models.pattern import MAX_CARDS
from rifflelab.models.refusal import Either, Give, Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.routines.routine import NestedStep, RoutineShuffle
from rifflelab.models.routines.sized_riffles import SizedRiffles
from rifflelab.models.routines.steps.by_eye import ByEye, draw_slips
from rifflelab.models.routines.zone_work import ZoneWork

USUAL_GRAB, MOST_GRAB = 26, MAX_CARDS // 2


@dataclass(frozen=True)
class GrabPass(ByEye, NestedStep):
    name: ClassVar[str]
    grab: int = USUAL_GRAB
    riffles: SizedRiffles | None = field(default=None, compare=False)
    draw: int | None = None

    def __str__(self) -> str:
        return f"{self.name}:{self.grab}({self.inner})"

    def assumption(self) -> str:
        return f"a split in half and grabs of {self.grab}, {self.give_or_take}"

    def under_draw(self, draw: int | None) -> "GrabPass":
        return replace(self, draw=draw)

    def with_riffles(self, riffles: SizedRiffles) -> "GrabPass":
        if self.inner.has_riffles and not isinstance(riffles.model, RiffleModel):
            cause = f"A replay repeats whole riffles, so it cannot weave the grabs of {self}."
            raise Refusal(cause, "Leave out `:replay`.")
        return replace(self, riffles=riffles)

    def check_size(self, cards: int) -> None:
        if self.grab > (half := (cards + 1) // 2):
            raise Refusal(
                f"The step {self} takes grabs of {self.grab}, and half of {cards} cards is {half}.",
                Either(
                    (f"write a smaller grab, as in {self.name}:{half}", Give("cards", how="more"))
                ),
                Give("decks", how="more", when="For a shoe"),
            )
        try:
            self.inner.check_size(max(self.part_sizes(cards)))
        except Refusal as refusal:
            raise Refusal(
                refusal.message.cause,
                "Take larger grabs, or change that step.",
                place=f"a zone of {self}",
            ) from None

    def part_sizes(self, cards: int) -> list[int]:
        return list(map(sum, self.meant(cards)))

    def meant(self, cards: int) -> list[tuple[int, int, int]]:
        """For each zone, the cards from the pile and from each stack, if no grab is misjudged."""
        upper, lower = (
            [min(self.grab, stack - taken) for taken in range(0, stack, self.grab)]
            for stack in (cards // 2, cards - cards // 2)
        )
        return list(self._zones(list(zip_longest(upper, lower, fillvalue=0))))

    @abstractmethod
    def _zones(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
        """From the grabs that the two stacks give, side by side."""

    def draw_grabs(self, count: int, cards: int, rng: np.random.Generator) -> Ints:
        """[shoe, zone, source]. A grab is judged from what is left, so the stacks end together."""
        meant = np.array(self.meant(cards))
        slips = draw_slips(self.sd, count * meant.size, rng).reshape(count, *meant.shape)
        return judge_grabs(meant, cards, slips)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        if decks.shape[1] < 2:
            return decks
        return self._work.apply(decks, self.draw_grabs(len(decks), decks.shape[1], rng), rng)

    @cached_property
    def _work(self) -> ZoneWork:
        assert self.riffles
        return ZoneWork(self.inner, self.riffles, self.draw)

    def _zone(self, size: int) -> RoutineShuffle:
        assert self.riffles
        return RoutineShuffle(self.inner, self.riffles, size, self.draw)

    def one_card_moves(self, cards: int) -> Floats:
        moves = np.eye(cards)
        for gathered, size, cut in self._exact_zones(cards):
            moves = moves[:, gathered]
            if size > 1:
                moves[:, :size] = moves[:, :size] @ self._zone(size).one_card_moves(cut)
        return moves

    def outcomes(self, cards: int) -> Outcomes:
        results = new_decks(1, cards), np.ones(1)
        for gathered, size, cut in self._exact_zones(cards):
            results = results[0][:, gathered], results[1]
            runs = self._zone(size).outcomes_by_run(cut) if size > 1 else []
            for (orders, chances), times in runs:
                on_top = np.hstack([orders, new_decks(len(orders), cards)[:, size:]]), chances
                results = reduce(in_turn, [on_top] * times, results)
        return results

    def ways(self, cards: int) -> int:
        return factorial(cards)

    def _exact_zones(self, cards: int) -> Iterator[tuple[Ints, int, int]]:
        """The pile lies on the stacks. For each zone: how it is put on top, its size and cut."""
        if self.sd:
            raise Refusal(
                f"The grabs of {self} vary, so no single card can be followed exactly.",
                RunCommand(
                    "mix", options={"routine": str(self)}, then="to see what can be tracked"
                ),
            )
        finished, upper = 0, cards // 2
        for from_pile, from_upper, from_lower in self.meant(cards):
            lower = finished + upper
            zone = np.r_[:from_pile, finished : finished + from_upper, lower : lower + from_lower]
            gathered = np.r_[zone, np.setdiff1d(np.arange(cards), zone)]
            yield gathered, len(zone), from_pile or from_upper
            finished, upper = finished + from_upper + from_lower, upper - from_upper


class Zones(GrabPass):
    """A grab from each stack. That from the stack which was on top is the top half."""

    name = "zones"

    def _zones(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
        return ((0, upper, lower) for upper, lower in pairs)


class Ladder(GrabPass):
    """After the first zone, a grab off the finished pile, and one from each stack in turn."""

    name = "ladder"

    def _zones(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int, int]]:
        yield 0, *pairs[0]
        for upper, lower in pairs[1:]:
            yield from [(self.grab, upper, 0)] * bool(upper) + [(self.grab, 0, lower)]
