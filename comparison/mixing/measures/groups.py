"""Distance for someone who sees only colours, or only suits, of a deck that began in blocks."""

from math import comb

import numpy as np

from rifflelab.comparison.mixing.bounds.bets import bounds_from_scores
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import Bools, Decks, Floats

ALIKE_WITHIN = 8
COLOURINGS = 200_000
MAX_LIKELIHOOD_RIFFLES = 12
"""The likelihood of a colouring is a sum over 2^m labels."""


def colours(study: MixingStudy, count: int) -> Figures:
    riffles = study.gsr_riffles(count)
    if not 0 < riffles <= MAX_LIKELIHOOD_RIFFLES:
        return {"colours_distance": _bound(study, count, 2)}
    reds = (study.cards + 1) // 2
    terms = _last_red_terms(study.cards, reds, riffles)
    uniform = study.simulation(count).uniform()
    shortfall = uniform.mean(
        lambda decks: np.maximum(1 - colouring_ratios(decks < reds, terms), 0),
        "colours",
        most=1,
        decks=COLOURINGS,
    )
    return {"colours_distance": Figure.simulated(shortfall)}


def suits(study: MixingStudy, count: int) -> Figures:
    return {"suits_distance": _bound(study, count, 4)}


def colouring_ratios(is_red: Bools, terms: Floats) -> Floats:
    """Each colouring's chance under GSR, over its chance in a uniform deck."""
    reds_above = is_red.cumsum(axis=1) - is_red
    return np.asarray((terms[np.arange(is_red.shape[1]), reds_above] * is_red).sum(axis=1))


def _last_red_terms(cards: int, reds: int, riffles: int) -> Floats:
    """[place, reds above it]: the ratio's part from the last red card lying there.

    GSR gives each place a uniform label, and the reds take the lowest, ties going to the upper
    place. So given the last red card's label, every other place's colour is independent.
    """
    below_or_at = np.arange(1, 2**riffles + 1) / 2**riffles
    below = below_or_at - 2.0**-riffles
    blacks_above = np.arange(cards - reds + 1)[:, None]
    of_blacks = (1 - below_or_at) ** blacks_above * (1 - below) ** (cards - reds - blacks_above)
    terms = np.zeros((cards, reds + 1))
    for above in range(reds):
        of_reds = below_or_at**above * below ** (reds - 1 - above)
        terms[above : above + len(of_blacks), above] = of_blacks @ of_reds
    return np.asarray(terms * (comb(cards, reds) / 2**riffles))


def _bound(study: MixingStudy, count: int, groups: int) -> Figure:
    """Bet on where each group lands, and on how often cards a few apart are of one group."""
    cards, landing = study.cards, study.landings(count).chances[0]
    group_of = np.arange(cards) * groups // cards
    by_group = np.array([landing[group_of == group].mean(axis=0) for group in range(groups)])
    log_ratios = np.log(np.maximum(by_group * cards, 1e-6))
    aparts = range(1, min(ALIKE_WITHIN, cards - 1) + 1)

    def score(decks: Decks) -> Floats:
        seen = group_of.astype(np.int8)[decks]
        alike = (np.sum(seen[:, apart:] == seen[:, :-apart], axis=1) for apart in aparts)
        return np.column_stack([log_ratios[seen, np.arange(cards)].sum(axis=1), *alike])

    leaks = [Leak(Sign.POSITIONS), *(Leak(Sign.ALIKE, apart) for apart in aparts)]
    bounds, upper = bounds_from_scores(study.simulation(count), score, leaks), study.upper(count)
    return Figure.bounded([bound.lower for bound in bounds], [] if upper is None else [upper])
