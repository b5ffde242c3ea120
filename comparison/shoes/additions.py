"""Which step, added to a procedure, hinders a tracker most for the riffles that it costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rifflelab.comparison.engine.simulation import Simulation
from rifflelab.comparison.shoes.tracking import Ease, Tracking, before_the_cut, track
from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import MOST_IN_THE_HANDS
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.routines.routine import ONE_RIFFLE, Routine
from rifflelab.models.routines.steps.grabs import USUAL_GRAB, GrabPass, Ladder, Zones
from rifflelab.models.routines.steps.packets import Strip
from rifflelab.models.routines.steps.step import Riffle

WORTH_HAVING = 0.01
"""A smaller gain could be the simulation's noise."""
_RIFFLE_STRIP_RIFFLE = Routine((Riffle(), Strip(), Riffle()))


@dataclass(frozen=True)
class Addition:
    """It is done last, but for the cut."""

    steps: Routine
    riffles: int
    tracking: Tracking
    gain: float
    """What it takes off `Tracking.excess`: the aces' chance and the slug's together."""

    @property
    def gain_per_riffle(self) -> float:
        return self.gain / self.riffles


def additions_to(
    simulation: Simulation, before: Tracking, hands: Estimate, grab_sd: float
) -> list[Addition]:
    """Best first, as fitted. Only the first allows for the fit. None if nothing can be tracked."""
    if before.sequencing is Ease.NONE and (before.slug.ease is Ease.NONE or not before.has_slugs):
        return []
    routine, cards = before_the_cut(simulation.routine), simulation.cards

    def adding(steps: Routine, draws: list[RiffleModel]) -> Addition:
        longer = Routine(routine.steps + steps.done_by(hands).steps)
        after = track(replace(simulation, routine=longer, draws=draws))
        return Addition(
            steps, steps.riffles_by_size(cards).total(), after, before.excess - after.excess
        )

    tried = (adding(steps, []) for steps in _candidates(routine, cards, grab_sd))
    best, *others = sorted(
        tried, key=lambda each: (each.gain < WORTH_HAVING, -each.gain_per_riffle)
    )
    return [adding(best.steps, simulation.draws) if simulation.draws else best, *others]


def _candidates(routine: Routine, cards: int, grab_sd: float) -> Iterator[Routine]:
    """In the grabs that the dealer takes already."""
    grabs = [step.grab for step in routine.steps if isinstance(step, GrabPass)]
    if not grabs and cards <= MOST_IN_THE_HANDS:
        yield ONE_RIFFLE
        if cards >= Strip().fewest_cards():
            yield Routine((Strip(), Riffle()))
        return
    grab = grabs[-1] if grabs else USUAL_GRAB
    for kind in (Zones, Ladder) if cards > 2 * grab else (Zones,):
        for inner in (ONE_RIFFLE, _RIFFLE_STRIP_RIFFLE):
            if inner is ONE_RIFFLE or 2 * grab > Strip().fewest_cards():
                yield Routine((kind(inner, grab, sd=grab_sd),))
