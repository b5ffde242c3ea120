"""`rank`: a class or a dealer school in one table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.fitting.hypotheses import gap_to_dealer, places_open_to
from rifflelab.fitting.results import ENOUGH_RIFFLES, Drops
from rifflelab.models.interval import Interval
from rifflelab.models.pattern import checked_size
from rifflelab.models.refusal import Message, Refusal, RunCommand
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.odd import odd_in_brief
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve


@dataclass(frozen=True)
class Standing:
    fit: PersonFit
    drops: Drops
    gap: Interval
    """The share of packets that would have to change size to make 80/18."""
    mixing: Mixing
    """After as many riffles as GSR needs."""


@dataclass(frozen=True)
class Standings:
    rows: Sequence[Standing]
    """Closest to 80/18 first."""
    cards: int
    cautions: Sequence[str]
    dealer: Mixing
    """What the 80/18 model leaves after as many riffles."""

    def places(self, row: Standing) -> tuple[int, int]:
        return places_open_to(row.gap, [other.gap for other in self.rows])


def rank(names: Sequence[str], lab: Lab) -> Standings:
    """Everyone, if no names are given. Whoever has nothing to rank is left out, by name."""
    fits: dict[str, tuple[PersonFit, Drops]] = {}
    left_out = []
    for name in names or lab.shufflers():
        try:
            fit = lab.fit(name)
            if fit.drops is None:
                raise Refusal(f"{fit.name} has only cuts.", "Record some riffles.")
            fits[fit.name] = fit, fit.drops
        except Refusal as refusal:
            if names:
                raise
            left_out.append(Message("Left out:", refusal.message))
    if not fits:
        raise Refusal("There is nobody to rank.", "Record some riffles first.", *left_out)

    cards = mode(fit.cards for fit, _ in fits.values()) if lab.cards is None else lab.cards
    usual = gsr_riffles_needed(checked_size(cards))
    lab.progress.expect(len(fits) + 1)
    rows = []
    for fit, drops in fits.values():
        lab.progress.begin(f"Mixing under {fit.name}")
        mixing = MixingStudy(fit.estimate(), cards, lab.stream).after(usual)
        rows.append(Standing(fit, drops, gap_to_dealer(drops), mixing))
    rows.sort(key=lambda row: row.gap.value)
    lab.progress.begin("Mixing under dealer")
    dealer = MixingStudy(resolve("dealer"), cards, lab.stream).after(usual)
    cautions = [*left_out, *_cautions([row.fit for row in rows], cards)]
    return Standings(rows, cards, cautions, dealer)


def _cautions(fits: Sequence[PersonFit], cards: int) -> list[str]:
    """One line for each kind of doubt, however many people it touches."""
    cautions = [caution for fit in fits for caution in fit.selection_cautions]
    cautions += odd_in_brief({fit.name: (fit.odd, fit.places) for fit in fits})
    if few := ", ".join(fit.name for fit in fits if fit.riffles_wanted):
        cautions.append(f"Fewer than {ENOUGH_RIFFLES} riffles, so record more: {few}.")
    if missed := ", ".join(fit.name for fit in fits if fit.passing_model != fit.best):
        check = RunCommand("fit", ("WHO",), {"check": True}, then="to see what")
        cautions.append(Message(f"The best model misses something: {missed}.", check))
    if sizes := ", ".join(f"{fit.name} ({fit.cards})" for fit in fits if fit.cards != cards):
        doubt = f"Recorded at another size, so mixing at {cards} cards is an extrapolation"
        cautions.append(f"{doubt}: {sizes}.")
    if len({fit.technique for fit in fits}) > 1:
        techniques = ", ".join(f"{fit.name} {fit.technique}" for fit in fits)
        cautions.append(f"The techniques differ: {techniques}.")
    return cautions
