"""A routine: shuffles one after another, such as `riffle*2 box riffle cut`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, repeat

import numpy as np

from rifflelab.models.arrays import Decks
from rifflelab.models.estimate import Estimate, Shuffle, ShuffleModel
from rifflelab.models.refusal import Either, Give, Refusal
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

    def __str__(self) -> str:
        runs = (f"{step}*{times}" if times > 1 else str(step) for step, times in self.runs)
        return self.spelling or " ".join(runs)

    @cached_property
    def runs(self) -> list[Run]:
        return [(step, len(list(run))) for step, run in groupby(self.steps)]

    @cached_property
    def riffle_counts(self) -> Counter[Riffle]:
        return Counter(step for step in self.steps if isinstance(step, Riffle))

    @property
    def riffles(self) -> int:
        return self.riffle_counts.total()

    @property
    def riffles_in_a_row(self) -> int:
        """The longest run of riffles that are left to habit."""
        return max((times for step, times in self.runs if step == Riffle()), default=0)

    @property
    def own_steps(self) -> list[OwnStep]:
        """Once it is bound to someone. Each is listed once."""
        return list(dict.fromkeys(step for step, _ in self.runs if isinstance(step, OwnStep)))

    @property
    def cautions(self) -> list[str]:
        """About the recordings that its own steps come from."""
        return [caution for step in self.own_steps for caution in step.learnt.cautions]

    @property
    def depends_on_hands(self) -> bool:
        """Once it is bound to someone."""
        return bool(self.riffles or self.own_steps)

    def done_by(self, hands: Estimate) -> "Routine":
        """Bound to them: each step that they recorded is their own, unless it has a setting."""
        own: dict[Step | Riffle, Step] = {
            step: OwnStep(step, hands.laws[step.habit])
            for step, _ in self.runs
            if isinstance(step, PacketReversal) and step.habit and step.habit in hands.laws
        }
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
        return Routine(self.steps * times, f"{word}*{times}" * (len(self.runs) > 1), self.remarks)

    @property
    def assumptions(self) -> list[str]:
        """One for each step that was not recorded."""
        steps = dict.fromkeys(step for step, _ in self.runs if step.assumption())
        return [f"{step}, {step.assumption()}" for step in steps]

    def check_size(self, cards: int) -> None:
        for step, _ in self.runs:
            if isinstance(step, Step) and cards < (fewest := step.fewest_cards()):
                raise Refusal(
                    f"The step {step} needs {fewest} cards or more, and the deck has {cards}.",
                    Either(("give it a smaller number after a colon", Give("cards", how="more"))),
                )

    def shuffle(self, model: ShuffleModel, cards: int, draw: int | None = None) -> "RoutineShuffle":
        """At that deck size: riffles as `model` does them, and own steps under that `draw`."""
        self.check_size(cards)
        hands = model.shuffle(cards)
        riffles = {riffle: riffle.by(hands) for riffle in self.riffle_counts}
        return RoutineShuffle(self, riffles, draw)


@dataclass(frozen=True, eq=False)
class RoutineShuffle:
    routine: Routine
    riffles: dict[Riffle, Shuffle]
    draw: int | None = None

    def __iter__(self) -> Iterator[Shuffle]:
        """Each step in turn, for a trick that does something between two of them."""
        for step, times in self.routine.runs:
            done = self.riffles[step] if isinstance(step, Riffle) else step.under_draw(self.draw)
            yield from repeat(done, times)

    def apply(self, decks: Decks, rng: np.random.Generator) -> Decks:
        for step in self:
            decks = step.apply(decks, rng)
        return decks


ONE_RIFFLE = Routine((Riffle(),))
