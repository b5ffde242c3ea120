"""A routine: shuffles one after another, such as `riffle*2 box riffle cut`."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, reduce
from itertools import groupby, repeat

import numpy as np
from numpy.linalg import matrix_power

from rifflelab.models.arrays import Decks, Floats, Ints, Outcomes
from rifflelab.models.compiled.weaving import riffle_by_packed
from rifflelab.models.estimate import Estimate, Shuffle, ShuffleModel
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.sized_riffles import SizedRiffles
from rifflelab.models.routines.steps.fixed import Turn
from rifflelab.models.routines.steps.own import OwnStep
from rifflelab.models.routines.steps.packets import PacketReversal
from rifflelab.models.routines.steps.step import Riffle, Step, is_fixed

MAX_STEPS = 100_000

Run = tuple[Step | Riffle, int]
"""A step, and how many times in a row it is done."""


@dataclass(frozen=True)
class Routine:
    steps: tuple[Step | Riffle, ...]
    spelling: str = field(default="", compare=False)
    """Where it is shorter than the steps written out."""
    remarks: tuple[str, ...] = field(default=(), compare=False)
    decks: int | None = field(default=None, compare=False)
    """How many packs a named routine is for."""

    def __str__(self) -> str:
        runs = (f"{step}*{times}" if times > 1 else str(step) for step, times in self.runs)
        return self.spelling or " ".join(runs)

    @cached_property
    def runs(self) -> list[Run]:
        return [(step, len(list(run))) for step, run in groupby(self.steps)]

    @cached_property
    def moving_runs(self) -> list[Run]:
        """A turn moves no card, so the riffles on either side of one are in a row."""
        return Routine(tuple(step for step in self.steps if not isinstance(step, Turn))).runs

    @cached_property
    def every_step(self) -> list[Step | Riffle]:
        """Each is listed once, and those inside another follow it."""
        found: list[Step | Riffle] = []
        for step in dict.fromkeys(step for step, _ in self.runs):
            found += [step, *(step.inner.every_step if isinstance(step, NestedStep) else ())]
        return list(dict.fromkeys(found))

    @property
    def works_by_grabs(self) -> bool:
        return any(isinstance(step, NestedStep) for step in self.every_step)

    @property
    def has_riffles(self) -> bool:
        """Of the whole deck, or of any part."""
        return any(isinstance(step, Riffle) for step in self.every_step)

    def steps_by_size(self, cards: int) -> Counter[tuple[Step | Riffle, int]]:
        """What the hands do: how often each plain step is done to so many cards."""
        done: Counter[tuple[Step | Riffle, int]] = Counter()
        for step, times in self.runs:
            if not isinstance(step, NestedStep):
                done[step, cards] += times
                continue
            for size, parts in Counter(step.part_sizes(cards)).items():
                for each, inside in step.inner.steps_by_size(size).items():
                    done[each] += times * parts * inside
        return done

    def riffles_by_size(self, cards: int) -> Counter[int]:
        riffles: Counter[int] = Counter()
        for (step, size), times in self.steps_by_size(cards).items():
            if isinstance(step, Riffle) and size > 1:
                riffles[size] += times
        return riffles

    def card_moves(self, cards: int) -> int:
        """Cards put through a step, in all."""
        return sum(size * times for (_, size), times in self.steps_by_size(cards).items())

    @cached_property
    def riffle_counts(self) -> Counter[Riffle]:
        """Of the whole deck."""
        return Counter(step for step in self.steps if isinstance(step, Riffle))

    @property
    def riffles(self) -> int:
        return self.riffle_counts.total()

    @property
    def riffles_in_a_row(self) -> int:
        """The longest run of riffles that are left to habit."""
        return max((times for step, times in self.moving_runs if step == Riffle()), default=0)

    @property
    def own_steps(self) -> list[OwnStep]:
        """Once it is bound to someone. Each is listed once."""
        return [step for step in self.every_step if isinstance(step, OwnStep)]

    @property
    def cautions(self) -> list[str]:
        """About the recordings that its own steps come from."""
        return [caution for step in self.own_steps for caution in step.learnt.cautions]

    @property
    def depends_on_hands(self) -> bool:
        """Once it is bound to someone."""
        return bool(self.has_riffles or self.own_steps)

    def done_by(self, hands: Estimate) -> "Routine":
        """Bound to them: each step that they recorded is their own, unless it has a setting."""
        own: dict[Step | Riffle, Step] = {}
        for step in self.every_step:
            if isinstance(step, NestedStep):
                own[step] = replace(step, inner=step.inner.done_by(hands))
            elif isinstance(step, PacketReversal) and step.habit and step.habit in hands.laws:
                own[step] = OwnStep(step, hands.laws[step.habit])
        return (
            replace(self, steps=tuple(own.get(step, step) for step in self.steps)) if own else self
        )

    def is_fixed(self, cards: int) -> bool:
        """Whether nothing in it is random."""
        return all(is_fixed(step, cards) for step, _ in self.runs)

    def repeated(self, times: int) -> "Routine":
        if (steps := times * len(self.steps)) > MAX_STEPS:
            cause = f"That comes to {steps:,} shuffles, and a routine may have {MAX_STEPS:,}."
            raise Refusal(cause, "Repeat it fewer times.")
        if times == 1:
            return self
        word = f"({self})" if " " in str(self) or "*" in str(self) else str(self)
        spelling = f"{word}*{times}" * (len(self.runs) > 1)
        return replace(self, steps=self.steps * times, spelling=spelling)

    @property
    def assumptions(self) -> list[str]:
        """One for each step that was not recorded."""
        return [f"{step}, {step.assumption()}" for step in self.every_step if step.assumption()]

    def check_size(self, cards: int) -> None:
        for step, _ in self.runs:
            if isinstance(step, Step):
                step.check_size(cards)

    def shuffle(self, model: ShuffleModel, cards: int, draw: int | None = None) -> "RoutineShuffle":
        """At that deck size: riffles as `model` does them, and own steps under that `draw`."""
        self.check_size(cards)
        riffles = SizedRiffles(model, is_much_used=self.works_by_grabs and draw is None)
        return RoutineShuffle(self, riffles, cards, draw)


@dataclass(frozen=True)
class NestedStep(Step):
    """It does an `inner` routine to one part of the deck after another."""

    inner: Routine

    @abstractmethod
    def part_sizes(self, cards: int) -> list[int]:
        """In turn, as they are meant to be."""

    @abstractmethod
    def with_riffles(self, riffles: SizedRiffles) -> "NestedStep":
        """It can be done only once it has them."""


class RoutineShuffle:
    """A routine in some hands, at one deck size.

    Where a method is given a cut, the deck is two halves already, which its first riffle weaves.
    """

    def __init__(
        self, routine: Routine, riffles: SizedRiffles, cards: int, draw: int | None = None
    ) -> None:
        @cache
        def as_done(step: Step | Riffle) -> Shuffle:
            if isinstance(step, Riffle):
                return riffles.of(step, cards)
            own = step.with_riffles(riffles) if isinstance(step, NestedStep) else step
            return own.under_draw(draw)

        self.routine, self.riffles, self.cards = routine, riffles, cards
        self._runs = [(as_done(step), times) for step, times in routine.runs]

    def __iter__(self) -> Iterator[Shuffle]:
        """Each step in turn, for a trick that does something between two of them."""
        for step, times in self._runs:
            yield from repeat(step, times)

    def apply(self, decks: Decks, rng: np.random.Generator, cuts: Ints | None = None) -> Decks:
        for step in self:
            if cuts is not None and isinstance(step, RiffleTable):
                decks, cuts = riffle_by_packed(decks, step.sample_after(cuts, rng)), None
            else:
                decks = step.apply(decks, rng)
        return decks

    def one_card_moves(self, cut: int | None = None) -> Floats:
        """The exact chance that it takes the card at [position] to [position]."""

        @cache
        def once(step: Step | RiffleTable) -> Floats:
            return (
                step.one_card_moves(self.cards) if isinstance(step, Step) else step.one_card_moves()
            )

        runs = self._exact_runs(cut)
        return reduce(np.matmul, (matrix_power(once(step), times) for step, times in runs))

    def outcomes_by_run(self, cut: int | None = None) -> list[tuple[Outcomes, int]]:
        """Every result of each step, for a deck small enough to list them."""
        return [
            (step.outcomes(self.cards) if isinstance(step, Step) else step.outcomes(), times)
            for step, times in self._exact_runs(cut)
        ]

    def _exact_runs(self, cut: int | None) -> Iterator[tuple[Step | RiffleTable, int]]:
        for step, times in self._runs:
            assert isinstance(step, Step | RiffleTable)  # a replay has no exact law
            if cut is not None and isinstance(step, RiffleTable):
                yield step.cut_at(cut), 1
                cut, times = None, times - 1
            if times:
                yield step, times


ONE_RIFFLE = Routine((Riffle(),))
