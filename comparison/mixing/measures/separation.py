"""Separation: how far the least likely order falls short of its fair chance. Never below TV."""

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.bounds.counting import share_within_reach
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.one_card import ROUNDING
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.interval import Interval


def separation(study: MixingStudy, count: int) -> Figures:
    if laws := study.laws(count):
        return {"separation": Figure.computed(across_draws([law.separation for law in laws]))}
    if _misses_an_order(study, count):
        return {"separation": Figure.computed(Interval.exact(1.0))}
    one_card = across_draws(1 - study.cards * study.landings(count).chances.min(axis=(1, 2)))
    lows = [study.after(count).lower, one_card.low]
    return {"separation": Figure.bounded(lows, [law.separation for law in study.stretches(count)])}


def _misses_an_order(study: MixingStudy, count: int) -> bool:
    """Riffles alone cannot reverse the deck while 2^m < n. Any routine needs n! ways to go."""
    routine, cards = study.unit.repeated(count), study.cards
    if routine.riffles == len(routine.steps):
        return bool(2**routine.riffles < cards)
    return share_within_reach(routine, cards) < 1 - ROUNDING
