"""Who is in a class, how each now shuffles, and the deck size that they are compared at."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rifflelab.fitting.counted.hypotheses import gap_to_dealer, places_open_to
from rifflelab.models.interval import Interval
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.recording import as_model
from rifflelab.models.refusal import Message, Refusal, RunCommand
from rifflelab.workflows.analysis.fit import PersonFit, too_few_among
from rifflelab.workflows.analysis.odd import odd_in_brief
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.selection import Selection, simulated_caution
from rifflelab.workflows.context.shift import HabitShift, shift_in
from rifflelab.workflows.recording.browsing import recordings_of


@dataclass(frozen=True)
class Trainee:
    fit: PersonFit
    """Of their present way of shuffling: since the `shift`, if there was one."""
    shift: HabitShift | None
    every_sitting: Selection

    @property
    def name(self) -> str:
        """`@dealer` for someone called dealer, since that model has a row too."""
        return as_model(self.fit.name)

    @cached_property
    def gap(self) -> Interval | None:
        """The share of packets that would have to change size to make 80/18. Cuts have none."""
        return gap_to_dealer(self.fit.drops) if self.fit.drops else None


@dataclass(frozen=True)
class Roll:
    trainees: Sequence[Trainee]
    """Closest to 80/18 first, and last whoever has only cuts."""
    cards: int
    cautions: Sequence[str]

    def places(self, trainee: Trainee) -> tuple[int, int] | None:
        """The best and the worst that the evidence leaves open, by closeness to a dealer."""
        gaps = [other.gap for other in self.trainees if other.gap]
        return places_open_to(trainee.gap, gaps) if trainee.gap else None


def roll_of(names: Sequence[str], lab: Lab) -> Roll:
    """Everyone, if no names are given. Whoever has no recordings is then left out, by name."""
    usual: dict[str, Selection] = {}
    left_out = []
    for name in names or lab.shufflers():
        try:
            usual[name] = replace(lab, cards=None).select(name)
        except Refusal as refusal:
            if names:
                raise
            left_out.append(Message("Left out:", refusal.message))
    if not any(selection.riffles for selection in usual.values()):
        only_cuts = (f"{selection.who} has only cuts." for selection in usual.values())
        mend = "Record some riffles first."
        raise Refusal("There is nobody to rank.", *only_cuts, mend, *left_out)

    cards = _commonest_size(list(usual), lab) if lab.cards is None else checked_size(lab.cards)
    sized = (_riffles_at(cards, name, lab) or selection for name, selection in usual.items())
    selections = list({selection.who: selection for selection in sized}.values())
    trainees = []
    for done, selection in enumerate(selections, 1):
        with lab.progress.with_more_to_come(len(selections) - done):
            shift = shift_in(selection)
            fit = lab.fit_to(shift.since if shift else selection)
        trainees.append(Trainee(fit, shift, selection))
    trainees.sort(key=lambda each: (not each.gap, each.gap.value if each.gap else 0))
    return Roll(trainees, cards, [*left_out, *_cautions([each.fit for each in trainees], cards)])


def _riffles_at(cards: int, name: str, lab: Lab) -> Selection | None:
    selection = replace(lab, cards=cards).select(name)
    is_that_size = selection.recordings[0].sitting.cards == cards
    return selection if is_that_size and selection.riffles else None


def _commonest_size(names: Sequence[str], lab: Lab) -> int:
    """That most people have riffled. Of equals, the standard deck; else that with most riffles."""
    assert lab.database
    people: Counter[int] = Counter()
    riffles: Counter[int] = Counter()
    for name in names:
        recordings = recordings_of(lab.database, name.partition(":")[0])
        for cards in {recording.sitting.cards for recording in recordings}:
            if selection := _riffles_at(cards, name, lab):
                people[cards] += 1
                riffles[cards] += selection.riffles
    return max(people, key=lambda size: (people[size], size == STANDARD_DECK, riffles[size], size))


def _cautions(everyone: Sequence[PersonFit], cards: int) -> list[str]:
    """One line for each kind of doubt, however many people it touches."""
    fits = [fit for fit in everyone if fit.drops]
    cautions = [caution for fit in everyone for caution in fit.selection_cautions]
    if len(simulated := [fit.name for fit in everyone if fit.simulated]) > 1:
        singly = {simulated_caution(name.partition(":")[0]) for name in simulated}
        together = f"These riffles are simulated, not measured: {', '.join(simulated)}."
        cautions = [together, *(each for each in cautions if each not in singly)]
    cautions += odd_in_brief({fit.name: (fit.odd, fit.places) for fit in everyone})
    if cutters := ", ".join(fit.name for fit in everyone if not fit.drops):
        cautions.append(f"Only cuts, so no place and no count: {cutters}.")
    cautions += too_few_among({fit.name: fit.riffles for fit in fits})
    if alike := ", ".join(fit.name for fit in fits if fit.is_mechanical):
        cautions.append(f"Riffles so alike that the deck may mix less than is shown: {alike}.")
    if missed := ", ".join(fit.name for fit in fits if fit.passing_model != fit.best):
        check = RunCommand("fit", ("WHO",), {"check": True}, then="to see what")
        cautions.append(Message(f"The best model misses something: {missed}.", check))
    if sizes := ", ".join(f"{fit.name} ({fit.cards})" for fit in fits if fit.cards != cards):
        doubt = f"Recorded at another size, so mixing at {cards} cards is an extrapolation"
        cautions.append(f"{doubt}: {sizes}.")
    if len(techniques := Counter(fit.technique for fit in fits)) > 1:
        ((usual, _),) = techniques.most_common(1)
        others = ", ".join(f"{fit.name} {fit.technique}" for fit in fits if fit.technique != usual)
        cautions.append(f"The techniques differ: {others}, and the rest {usual}.")
    return cautions
