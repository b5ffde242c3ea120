"""The count of riffles needed: the whole deck's and the worst card's, and the range of both."""

from dataclasses import replace
from functools import lru_cache
from math import ceil, isfinite

import numpy as np

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.deck_verdict import MAX_RIFFLES, DeckVerdict
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.mixing.leak import End
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.deck import DeckSearch
from rifflelab.comparison.verdict.needed import Certainty, LimitedBy, RifflesNeeded
from rifflelab.comparison.verdict.remedies import FREES, Remedy, changed
from rifflelab.comparison.verdict.rough import RoughCount, rough_count
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import TAIL
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.table import RiffleTable

WORK_FOR_A_FIT, WORK_FOR_A_MODEL = 3.0, 10.0
"""The most seconds of two ordinary cores. A fit's own doubt is wider than more work could mend."""
STICKY_SHARE = 0.6
"""An end card sticks if one riffle leaves it in place this often. GSR's stays half the time."""
HELD_BACK = 2
"""Riffles more than the textbook's, from which the end cards may be what holds a count back."""
GUESS_MARGIN = 2
"""`benchmarks/verdicts.py distance` sets such guesses beside counts that are known."""
MOST_FOR_A_LEAK = 10
"""Hands that need more have a fault, which says more than a leak does."""


class _TableModel(RiffleModel):
    """Hands that are known only by their table."""

    def __init__(self, table: RiffleTable) -> None:
        super().__init__()
        self._table = table

    def table(self, cards: int) -> RiffleTable:
        return self._table


@lru_cache
def textbook_count(cards: int) -> int:
    """The riffles that GSR needs, for the whole deck and for every single card. It is exact."""
    return max(gsr_riffles_needed(cards), ceil(rough_count(Gsr().table(cards)).card))


def sticky_ends(table: RiffleTable) -> list[End]:
    """The worse first."""
    top, bottom = table.end_stays()
    stays = {End.BOTTOM: bottom, End.TOP: top}
    return [end for end in sorted(stays, key=lambda end: -stays[end]) if stays[end] > STICKY_SHARE]


def count_needed(study: MixingStudy, known: DeckVerdict | None = None) -> RifflesNeeded:
    """`known` is what a proof has shown about the model as fitted."""
    as_fitted, is_fixed = _study_of(study.model, study.cards, study.given_stream), not study.draws
    work = WORK_FOR_A_MODEL if is_fixed else WORK_FOR_A_FIT
    needed = _counted(DeckSearch(as_fitted, work, known, proves=is_fixed), frees_ends=True)
    if is_fixed:
        return needed
    if needed.enough:  # whatever is proved of a fitted model is an estimate for the hands
        needed = replace(needed, standing=Certainty.ESTIMATED, proof=None)
    return _with_range(needed, study)


@lru_cache(maxsize=2)  # the count and the change often ask the same
def count_after(
    table: RiffleTable, remedies: tuple[Remedy, ...], stream: Stream, narrows: bool = False
) -> RifflesNeeded:
    """Unless it `narrows`, no work is spent on whether one fewer than is enough would do too."""
    study = _study_of(_TableModel(changed(table, remedies)), table.cards, stream)
    return _counted(DeckSearch(study, WORK_FOR_A_FIT), narrows)


def _study_of(model: RiffleModel, cards: int, stream: Stream) -> MixingStudy:
    return MixingStudy(Estimate(model.name, model), cards, stream)


def _counted(search: DeckSearch, narrows: bool = True, frees_ends: bool = False) -> RifflesNeeded:
    rough = rough_count(search.table)
    floor = ceil(min(rough.card, MAX_RIFFLES + 1))
    if floor <= MAX_RIFFLES:
        if frees_ends and _waits_only_for_an_end_card(search, floor):
            search.verdict = replace(search.verdict, enough=floor)
        search.find_enough(floor)
        if narrows:
            search.narrow(floor)

    def with_every_card(deck: DeckVerdict) -> tuple[int, int | None]:
        is_bounded = deck.enough and floor <= MAX_RIFFLES
        return max(deck.at_least, floor), max(deck.enough or 0, floor) if is_bounded else None

    deck = search.verdict
    at_least, enough = with_every_card(deck)
    is_proved = with_every_card(search.proved) == (at_least, enough)
    standing = Certainty.PROVED if at_least == enough else Certainty.BOUND
    if enough and not is_proved:
        standing = Certainty.ESTIMATED
    by_card = floor > deck.at_least and floor >= (deck.enough or 0)
    return RifflesNeeded(
        at_least,
        enough,
        at_least,
        enough,
        standing,
        LimitedBy.CARD if by_card else LimitedBy.DECK,
        deck=deck,
        leak=search.study.after(at_least - 1).leak if 1 < at_least <= MOST_FOR_A_LEAK else None,
        distances={n: each.value for n, each in search.midpoints.items() if each.is_quotable},
        guess=None if enough else cautious_guess(rough, at_least),
        proof=search.proof if standing is Certainty.PROVED and search.proof.work else None,
    )


def cautious_guess(rough: RoughCount, at_least: int) -> int | None:
    return (
        max(rough.guess, at_least) + GUESS_MARGIN
        if rough.guess and at_least <= MAX_RIFFLES
        else None
    )


def _waits_only_for_an_end_card(search: DeckSearch, floor: int) -> bool:
    """Whether the same hands would be done sooner, if their end cards did not stick.

    Then the deck's distance at `floor` is little more than that one card's, which is 0.1 at most.
    Annealing the sticky hands themselves would show the same, at many times the cost.
    """
    table, deck = search.table, search.verdict
    remedies = tuple(sorted((FREES[end] for end in sticky_ends(table)), key=list(Remedy).index))
    is_held_back = floor >= max(textbook_count(table.cards) + HELD_BACK, deck.at_least)
    if deck.enough or not (remedies and is_held_back):
        return False
    freed = count_after(table, remedies, search.study.given_stream).deck
    return bool(freed and freed.enough and freed.enough < floor)


def _with_range(needed: RifflesNeeded, study: MixingStudy) -> RifflesNeeded:
    """The middle 95% of the counts under the fit's draws.

    A draw's count for single cards is exact. That for its whole deck is the fitted model's, moved
    by the difference between their two rough counts.
    """
    assert needed.deck
    fitted, *drawn = (RoughCount(*np.minimum(each, 1e6)) for each in study.on_tables(rough_count))
    cards = np.ceil([each.card for each in drawn])
    shifts = np.array([each.deck - fitted.deck for each in drawn])
    fewest = np.maximum(cards, np.round(needed.deck.at_least + shifts))
    most = np.maximum(cards, np.round((needed.deck.enough or np.inf) + shifts))
    low = min(int(np.quantile(fewest, TAIL, method="lower")), needed.at_least)
    high = np.sort(most)[-1 - int(TAIL * len(most))]
    is_bounded = needed.enough and isfinite(high) and high <= MAX_RIFFLES
    return replace(needed, low=low, high=max(int(high), needed.riffles) if is_bounded else None)
