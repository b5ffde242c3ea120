"""Procedures for a shoe, side by side and in several hands: what can be tracked through each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike

from rifflelab.collect.questions.standard_file import load_standard
from rifflelab.comparison.engine.cost import moves_per_deck, moves_per_draw
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.shoes import tracking
from rifflelab.comparison.shoes.additions import Addition, additions_to
from rifflelab.comparison.shoes.tracking import Tracking, track
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.options import MAX_DECKS, File, ShuffleOptions
from rifflelab.models.pattern import MOST_IN_THE_HANDS, STANDARD_DECK
from rifflelab.models.person import called
from rifflelab.models.refusal import (
    Either,
    Give,
    InOption,
    LeaveOut,
    Message,
    Refusal,
    RunCommand,
    check_range,
)
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.routines.routine import Routine
from rifflelab.models.shuffles import RIFFLE, usual_shuffle
from rifflelab.models.standard import Assessment, Gauge, HouseStandard
from rifflelab.models.user_files import user_path
from rifflelab.workflows.analysis.answer import Answer, Tabular
from rifflelab.workflows.analysis.needed import has_too_few_riffles
from rifflelab.workflows.context.duration import announce
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import (
    Series,
    house_routines,
    series_asked,
)

SMALLEST_SHOE = 2 * STANDARD_DECK
MOST_PROCEDURES = 8
WORK_OF_ADDITIONS = 8
"""Roughly what trying them costs, in runs of the procedure."""


@dataclass(frozen=True)
class ProcedureQuestion:
    """The routines that are asked about, with any shoe that they are for and any house limits."""

    procedures: Sequence[Series]
    """At least one."""
    decks: int | None = None
    standard: HouseStandard | None = None
    passes_over_its_routine: bool = False
    """Whether the standard names a routine, and others are asked about."""
    is_open: bool = False
    """Whether nothing says what shuffle is meant."""

    @classmethod
    def asked(
        cls,
        shuffles: ShuffleOptions,
        routines: Sequence[str],
        decks: int | None = None,
        standard: HouseStandard | File | None = None,
    ) -> "ProcedureQuestion":
        """Without `routines` or riffles, a standard's own routine is meant."""
        check_range(decks, 1, MAX_DECKS, InOption("decks"))
        if len(routines) > MOST_PROCEDURES:
            raise Refusal(f"That is {len(routines)} routines.", f"Give up to {MOST_PROCEDURES}.")
        house = house_routines(shuffles)  # its file is read once, however many routines there are
        shuffles = replace(shuffles, routines=house)
        if isinstance(standard, str | PathLike):
            standard = load_standard(user_path(standard), house)
        its_routine = standard.routine if standard else None
        is_open = not routines and shuffles.riffles is None and shuffles.shuffle is None
        texts: Sequence[str | None] = routines or [its_routine if is_open else None]
        found = (series_asked(replace(shuffles, routine=text)) for text in texts)
        procedures = list({(str(each.unit), *each.counts): each for each in found}.values())
        is_passed_over = False
        if its_routine:
            own, _ = read_routine(its_routine, house, procedures[0].grab_sd)
            is_passed_over = all(each.unit != own for each in procedures)
        return cls(procedures, decks, standard, is_passed_over, is_open and not (standard or decks))

    def put_to(self, estimates: Sequence[Estimate]) -> "ProcedureQuestion":
        """Left open, it is about riffles, unless these hands have recorded only another shuffle."""
        kinds = {usual_shuffle(one.laws) if one.riffle_is_assumed else RIFFLE for one in estimates}
        if not self.is_open or len(kinds) != 1:
            return self
        return replace(self, procedures=[series_asked(ShuffleOptions(shuffle=kinds.pop()))])

    @property
    def usual_decks(self) -> int | None:
        """Unless a size is given: the standard's, or those that a named routine is for."""
        named = max(each.unit.decks or 0 for each in self.procedures)
        return (self.standard and self.standard.decks) or named or None

    @property
    def asks_for_tracking(self) -> bool:
        by_grabs = any(each.unit.works_by_grabs for each in self.procedures)
        is_a_shoe = (self.decks or self.usual_decks or 1) > 1
        return bool(is_a_shoe or by_grabs or self.standard or len(self.procedures) > 1)

    def sized(self, lab: Lab) -> Lab:
        if self.decks and lab.cards not in (None, self.decks * STANDARD_DECK):
            cause = f"{self.decks} packs are {self.decks * STANDARD_DECK} cards, not {lab.cards}."
            raise Refusal(cause, Either((LeaveOut("cards"), LeaveOut("decks"))))
        named = sorted({each.unit.decks for each in self.procedures if each.unit.decks})
        if len(named) > 1 and not (
            lab.cards or self.decks or (self.standard and self.standard.decks)
        ):
            raise Refusal(
                f"These routines are for different shoes: of {named[0]} and of {named[-1]} packs.",
                "Ask about them one at a time.",
                Give("decks", when="To try them all on one size"),
            )
        return lab.for_packs(self.decks or self.usual_decks)


@dataclass(frozen=True)
class TrackedCase:
    series: Series
    count: int
    estimate: Estimate
    tracking: Tracking

    @property
    def routine(self) -> Routine:
        return self.series.unit.repeated(self.count)

    @property
    def riffles(self) -> int:
        return self.routine.riffles_by_size(self.tracking.cards).total()

    @property
    def figures(self) -> dict[Gauge, Interval]:
        """For a standard. With too few riffles there are none: they would be the priors'."""
        if has_too_few_riffles(self.estimate):
            return {}
        return {
            Gauge.FOLLOWER: self.tracking.follower.chance,
            Gauge.SLUG: self.tracking.slug.chance,
        }


@dataclass(frozen=True)
class _Procedure(Answer):
    """One of several, for the notes and cautions that any answer about it has."""

    def records(self) -> list[dict[str, object]]:
        return [self.series.record(count, self.cards) for count in self.series.counts]


@dataclass(frozen=True)
class ShoeAnswer(Tabular):
    cards: int
    cases: Sequence[TrackedCase]
    lead: TrackedCase
    contenders: Sequence[TrackedCase]
    """Procedures that vie to be hardest to track: none, or several in the first hands."""
    additions: Sequence[Addition]
    """To the `lead`, best first."""
    standard: HouseStandard | None
    procedures: Sequence[Answer]
    passes_over_its_routine: bool = False

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.procedures for note in each.notes))

    @property
    def cautions(self) -> list[str]:
        own = dict.fromkeys(one for each in self.procedures for one in each.cautions)
        return [*self._beside_the_standard(), *self.loopholes(self.standard), *own]

    def _beside_the_standard(self) -> Iterator[str]:
        if not (standard := self.standard):
            return
        if others := [one.key for one in standard.limits if not one.gauge.is_of_tracking]:
            rank = RunCommand("rank", options={"standard": "FILE"}, when="To check those too")
            yield Message(f"These limits were not checked: {', '.join(others)}.", rank)
        if self.passes_over_its_routine:
            yield f"The standard names the routine {standard.routine}, which was not among these."

    def loopholes(self, standard: HouseStandard | None) -> list[str]:
        """Neat riffles put the follower further back than its limit looks."""
        limit = standard.limit_on(Gauge.FOLLOWER) if standard else None
        names = dict.fromkeys(
            called(case.estimate.name)
            for case in self.cases
            if limit
            and case.tracking.follower.chance.high <= limit.bound < case.tracking.aces.chance.low
        )
        said = (
            "The limit on the follower is met, but a sequencer who bets on the best gaps beats it"
        )
        return [f"{said} for {', '.join(names)}."] if names else []

    def assessment(self, case: TrackedCase) -> Assessment | None:
        """By the limits on tracking alone."""
        return self.standard.on_tracking.assess(case.figures) if self.standard else None

    def records(self) -> list[dict[str, object]]:
        return [
            {"model": case.estimate.name}
            | case.series.record(case.count, self.cards)
            | case.tracking.record()
            for case in self.cases
        ]


def check_limits_on_tracking(standard: HouseStandard | None, cards: int) -> None:
    """No procedure can do better than a perfect shuffle."""
    random = {
        Gauge.FOLLOWER: tracking.random_follower(cards),
        Gauge.SLUG: tracking.random_slug(cards),
    }
    for limit in standard.on_tracking.limits if standard else ():
        if limit.bound <= random[limit.gauge]:
            raise Refusal(
                f"nobody could pass, since even {cards} cards in random order have a {limit.gauge} "
                f"figure of {random[limit.gauge]:.1%}.",
                Either((f"raise {limit.key}", Give("decks", how="more"))),
                place=InOption("standard"),
            )


def ask_shoe(
    estimates: Sequence[Estimate],
    question: ProcedureQuestion,
    lab: Lab,
    *,
    lead_count: int | None = None,
    with_additions: bool = True,
) -> ShoeAnswer:
    """It leads with the first hands and, of several procedures, that which hides aces best."""
    cards = lab.deck_size(estimates)
    check_limits_on_tracking(question.standard, cards)
    procedures = [_Procedure(estimates, cards, each) for each in question.procedures]
    studies = list(_studies(procedures, lab))
    moves = [_moves(study, count) for _, study, count in studies]
    announce(
        sum(moves) + with_additions * WORK_OF_ADDITIONS * _moves(*studies[0][1:], with_draws=False),
        lab.progress,
        "Fewer routines or hands would be quicker.",
    )
    lab.progress.expect(len(studies) + with_additions)
    cases = []
    for series, study, count in studies:
        lab.progress.begin(f"{study.estimate.name}: tracking through {series.unit.repeated(count)}")
        cases.append(TrackedCase(series, count, study.estimate, track(study.simulation(count))))
    contenders = _contenders(cases) if len(procedures) > 1 else []
    lead = next(case for case in cases if lead_count in (None, case.count))
    lead = min(contenders, key=lambda case: case.tracking.aces.chance.value, default=lead)
    additions = []
    if with_additions:
        lab.progress.begin("Trying added steps")
        study = MixingStudy(lead.estimate, cards, lab.stream, lead.series.unit)
        simulation = study.simulation(lead.count)
        additions = additions_to(simulation, lead.tracking, lead.estimate, lead.series.grab_sd)
    return ShoeAnswer(
        cards,
        cases,
        lead,
        contenders,
        additions,
        question.standard,
        procedures,
        question.passes_over_its_routine,
    )


def _contenders(cases: Sequence[TrackedCase]) -> list[TrackedCase]:
    """One that no hands can do is no contender."""
    found = [
        case
        for case in cases
        if case.estimate is cases[0].estimate
        if max(case.routine.riffles_by_size(case.tracking.cards), default=0) <= MOST_IN_THE_HANDS
    ]
    return found if len(found) > 1 else []


def _studies(procedures: Sequence[Answer], lab: Lab) -> Iterator[tuple[Series, MixingStudy, int]]:
    for each in procedures:
        for estimate in each.estimates:
            study = MixingStudy(estimate, each.cards, lab.stream, each.series.unit)
            yield from ((each.series, study, count) for count in each.series.counts)


def _moves(study: MixingStudy, count: int, *, with_draws: bool = True) -> float:
    simulation, cards = study.simulation(count), study.cards
    each = moves_per_deck(cards, study.unit, count, is_fitted=bool(study.draws))
    shoes = simulation.affordable(tracking.CHOOSING_SHOES + tracking.SCORING_SHOES)
    per_draw = moves_per_draw(cards, simulation.affordable(tracking.SHOES_PER_DRAW), each)
    return shoes * each + with_draws * len(study.draws[: tracking.MOST_DRAWS]) * per_draw
