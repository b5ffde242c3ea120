"""`rank`: a class or a dealer school in one table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, lgamma, log
from statistics import fmean
from time import monotonic

from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.mixing.measures.old_order import neighbours
from rifflelab.comparison.mixing.study import Mixing, MixingStudy
from rifflelab.comparison.verdict.headline import mixing_after
from rifflelab.comparison.verdict.how_mixed import HowMixed
from rifflelab.fitting.counted.hypotheses import gap_of_shares
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.options import File, RankBy, ShuffleOptions
from rifflelab.models.refusal import Give, InOption, Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.published import reference_shufflers
from rifflelab.models.routines.routine import ONE_RIFFLE, Routine
from rifflelab.models.standard import Assessment, Gauge, HouseStandard
from rifflelab.workflows.analysis.classes.roll import Roll, Trainee, roll_of
from rifflelab.workflows.analysis.classes.weeks import ClassWeeks, shares_in, weeks_of
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.mixing.proving import proved_before
from rifflelab.workflows.analysis.mixing.shoe import (
    SMALLEST_SHOE,
    ProcedureQuestion,
    ShoeAnswer,
    ask_shoe,
    check_limits_on_tracking,
)
from rifflelab.workflows.analysis.needed import riffles_needed
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.countdown import WORTH_SAYING, WORTH_SHOWING, about
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.context.series import Series

DEALER = "dealer"


@dataclass(frozen=True)
class Standing:
    trainee: Trainee
    mixed: HowMixed | None
    """None for someone who has only cuts."""
    assessment: Assessment | None

    @property
    def fit(self) -> PersonFit:
        return self.trainee.fit


@dataclass(frozen=True)
class Yardstick:
    """A model, to set the class beside."""

    estimate: Estimate
    singles: Interval
    pairs: Interval
    gap: Interval
    mixed: HowMixed


@dataclass(frozen=True)
class Standings:
    roll: Roll
    unordered: Sequence[Standing]
    yardsticks: Sequence[Yardstick]
    """The dealer first."""
    by: RankBy
    routine: Routine | None
    """Without one, mixing is measured after as many riffles as GSR needs."""
    standard: HouseStandard | None
    weeks: ClassWeeks | None
    shoe: ShoeAnswer | None = None
    """What can be tracked through the routine, where it is a shoe's or a limit asks."""

    @property
    def dealer(self) -> HowMixed:
        return self.yardsticks[0].mixed

    @property
    def rows(self) -> list[Standing]:
        return self.by_mixing if self.by is RankBy.MIXING else list(self.unordered)

    @property
    def by_mixing(self) -> list[Standing]:
        """Best first. Then whoever is known only to be no better than something, or not at all."""

        def order(row: Standing) -> tuple[int, float, float]:
            if not (row.mixed and (figure := self.unmixed(row))):
                return 2, 0, 0
            is_bound = row.mixed.may_flatter or (
                not self.routine and not (row.mixed.needed and row.mixed.needed.enough)
            )
            return is_bound, figure.value, figure.high

        return sorted(self.unordered, key=order)

    def unmixed(self, row: Standing) -> Interval | None:
        """What mixing is ordered by: the riffles needed, or the worst card after a routine."""
        if not row.mixed:
            return None
        return row.mixed.worst_card if self.routine else row.mixed.riffles

    def mixing_places(self, row: Standing) -> tuple[int, int] | None:
        """Two people are in order only if their ranges do not meet."""
        if not (own := self.unmixed(row)):
            return None
        figures = list(filter(None, map(self.unmixed, self.unordered)))
        ahead = sum(other.high < own.low for other in figures)
        return 1 + ahead, len(figures) - sum(other.low > own.high for other in figures)

    def places(self, row: Standing) -> tuple[int, int] | None:
        is_by_mixing = self.by is RankBy.MIXING
        return self.mixing_places(row) if is_by_mixing else self.roll.places(row.trainee)

    @property
    def worst_mixers(self) -> list[Standing]:
        """Whoever looks worst, and then those who are not shown to be better."""
        known = [(figure, row) for row in self.unordered if (figure := self.unmixed(row))]
        known.sort(key=lambda each: (each[0].value, each[0].low), reverse=True)
        return [row for figure, row in known if figure.high >= known[0][0].low]


def rank(
    names: Sequence[str],
    lab: Lab,
    *,
    routine: str | None = None,
    shuffles: ShuffleOptions | None = None,
    decks: int | None = None,
    by: RankBy | None = None,
    standard: HouseStandard | File | None = None,
    weekly: bool = False,
    beside: Sequence[str] = (),
    so_far: Callable[[Roll], None] = lambda roll: None,
) -> Standings:
    """Everyone, if no names are given. `beside` are more models to show, but for any replay.

    `shuffles` has what else the routine needs: a house's own names, and how far grabs vary.
    """
    routines = [] if routine is None else [routine]
    rules = ProcedureQuestion.asked(shuffles or ShuffleOptions(), routines, decks, standard)
    house, standard = _house_series(rules), rules.standard
    with lab.progress.with_more_to_come(len(names or lab.shufflers())):
        roll = roll_of(names, lab)
        cards, lab = roll.cards, replace(lab, cards=roll.cards)
        _check_riffles_allowed(standard, cards)
        shoe_cards = rules.sized(replace(lab, cards=None)).cards or cards
        if house:
            house.unit.check_size(shoe_cards)
        check_limits_on_tracking(standard, shoe_cards)
        others = [resolve(name, lab) for name in dict.fromkeys(beside) if name.casefold() != DEALER]
        so_far(roll)
    models = [resolve(DEALER), *(each for each in others if isinstance(each.model, RiffleModel))]

    is_a_shoe = bool(house and (house.unit.works_by_grabs or shoe_cards >= SMALLEST_SHOE > cards))
    has_routine, house = bool(house), None if is_a_shoe else house
    series = house or Series(ONE_RIFFLE, [gsr_riffles_needed(cards)])
    with_neighbours = bool(house or (standard and standard.limit_on(Gauge.NEIGHBOURS)))
    hands = {each.name: _hands(each, has_routine, lab) for each in roll.trainees if each.fit.drops}
    found = {
        estimate: _how_mixed(estimate, series, with_neighbours, cards, lab)
        for estimate in _with_progress([*hands.values(), *models], lab.progress)
    }
    shoe = None
    if is_a_shoe or (standard and standard.on_tracking.limits):
        tracked, shoe_lab = [*hands.values(), *models], replace(lab, cards=shoe_cards)
        shoe = ask_shoe(tracked, replace(rules, standard=None), shoe_lab, with_additions=False)
    cases = {case.estimate: case for case in shoe.cases} if shoe else {}
    rows = []
    for trainee in roll.trainees:
        fit, mixed = trainee.fit, None
        if trainee.name in hands:
            mixed = replace(found[hands[trainee.name]], may_flatter=fit.is_mechanical)
        figures = _figures(fit, mixed)
        if mixed and (case := cases.get(hands[trainee.name])):
            trusted = {gauge: mixed.trusted(figure) for gauge, figure in case.figures.items()}
            figures |= {gauge: figure for gauge, figure in trusted.items() if figure}
        assessment = standard.assess(figures) if standard else None
        rows.append(Standing(trainee, mixed, assessment))
    shares = [reference_shufflers()[DEALER].shares]
    shares += (tuple(riffle_model_of(each).table(cards).packet_shares()) for each in models[1:])
    yardsticks = list(map(_yardstick, models, shares, (found[each] for each in models)))
    weeks = weeks_of([each.every_sitting for each in roll.trainees], lab) if weekly else None
    whole = house.unit.repeated(house.counts[0]) if house else None
    return Standings(roll, rows, yardsticks, by or RankBy.DEALER, whole, standard, weeks, shoe)


def _hands(trainee: Trainee, has_routine: bool, lab: Lab) -> Estimate:
    laws = lab.laws_in(trainee.every_sitting.others, lab.cards) if has_routine else {}
    return replace(trainee.fit.estimate(), name=trainee.name, laws=laws)


def _house_series(rules: ProcedureQuestion) -> Series | None:
    series, standard = rules.procedures[0], rules.standard
    if not series.counts:
        if rules.decks or (standard and (standard.decks or standard.on_tracking.limits)):
            mend = Give("routine", "stepladder", when="For a casino's usual one")
            raise Refusal("A shoe is tracked through a routine, and none is given.", mend)
        return None
    if not series.unit.has_riffles:
        routine = str(series.unit.repeated(series.counts[0]))
        raise Refusal(
            f"The routine `{routine}` has no riffle, and a class is ranked by its riffles.",
            "Put a riffle in it.",
            RunCommand("mix", options={"routine": routine}, then="to measure it as it is"),
        )
    return series


def _check_riffles_allowed(standard: HouseStandard | None, cards: int) -> None:
    """A riffle has 2^n ways to fall, and a mixed deck must be able to reach half the n! orders."""
    limit = standard.limit_on(Gauge.RIFFLES) if standard else None
    fewest = ceil((lgamma(cards + 1) / log(2) - 1) / cards)
    if limit and limit.bound < fewest:
        raise Refusal(
            f"nobody could pass, since no hands can mix {cards} cards in under {fewest} riffles.",
            f"Raise max_riffles: the textbook riffle needs {gsr_riffles_needed(cards)}.",
            place=InOption("standard"),
        )


def _with_progress(estimates: Sequence[Estimate], progress: Progress) -> Iterator[Estimate]:
    """The time left is told from the time taken, since figures that are cached take none."""
    progress.expect(len(estimates))
    seconds: list[float] = []
    has_warned = False
    for done, estimate in enumerate(estimates):
        progress.begin(f"Riffles needed, {done + 1} of {len(estimates)}: {estimate.name}")
        # The first is not counted, as it may have compiled.
        left = fmean(seconds[1:]) * (len(estimates) - done) if done > 1 else 0
        progress.time_left(left if left >= WORTH_SHOWING else None)
        if left > WORTH_SAYING and not has_warned:
            has_warned = True
            kept = "Next time, only those with new recordings will take any."
            progress.warn(f"This will take {about(left)} more. {kept}")
        began = monotonic()
        with progress.with_more_to_come(0):
            yield estimate
        seconds.append(monotonic() - began)
    progress.time_left(None)


def _how_mixed(
    estimate: Estimate, series: Series, with_neighbours: bool, cards: int, lab: Lab
) -> HowMixed:
    needed = riffles_needed(estimate, cards, lab)
    study, count = MixingStudy(estimate, cards, lab.stream, series.unit), series.counts[0]
    routine = study.unit.repeated(count)
    draws = [draw.values.tolist() for draw in study.draws]
    key = f"{lab.seed} {study.model.table(cards).fingerprint} {draws} {series.unit} {count}"
    key += "".join(f" {step} {step.learnt.draws}" for step in study.unit.own_steps)

    if proved := proved_before(study):
        mixing = mixing_after(study, count, proved)
    else:
        mixing = cached(f"mixing {key}", Mixing, lambda: study.after(count))

    def kept_together() -> Interval:
        return neighbours(study, count)["neighbours"].interval

    pairs = cached(f"neighbours {key}", Interval, kept_together) if with_neighbours else None
    return HowMixed(needed, routine, mixing, pairs)


def _yardstick(estimate: Estimate, shares: Sequence[float], mixed: HowMixed) -> Yardstick:
    singles, pairs = map(float, shares[:2])
    exact = [Interval.exact(share) for share in (singles, pairs, 1 - singles - pairs)]
    return Yardstick(estimate, exact[0], exact[1], gap_of_shares(exact), mixed)


def _figures(fit: PersonFit, mixed: HowMixed | None) -> dict[Gauge, Interval]:
    """Those that the recordings give."""
    figures: dict[Gauge, Interval | None] = {**shares_in(fit.drops)} if fit.drops else {}
    if fit.cuts:
        mean = fit.cuts.mean
        low, value, high = (each - fit.cards / 2 for each in (mean.low, mean.value, mean.high))
        figures[Gauge.CUT_OFF_CENTRE] = Interval(abs(value), max(low, -high, 0), max(high, -low))
        figures[Gauge.CUT_SPREAD] = fit.cuts.sd
    if mixed:
        figures |= {Gauge.NEIGHBOURS: mixed.neighbours, Gauge.RIFFLES: mixed.riffles}
    return {gauge: figure for gauge, figure in figures.items() if figure}
