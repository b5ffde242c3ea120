"""What is left of the old order: where single cards lie, pairs of neighbours, and threads."""

import numpy as np

from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import Decks, Ints, positions_of
from rifflelab.models.interval import Interval


def single_cards(study: MixingStudy, count: int) -> Figures:
    """How well mixed one card is, if nobody cares about the rest."""
    mixing = study.after(count)
    return {
        "top_card_distance": Figure.computed(mixing.top.distance),
        "bottom_card_distance": Figure.computed(mixing.bottom.distance),
        "any_card_distance": Figure.computed(mixing.worst_card_distance),
    }


def neighbours(study: MixingStudy, count: int) -> Figures:
    """Pairs that began side by side and still are. A uniform deck has 1 - 1/n each way round."""
    simulation = study.simulation(count)

    def pairs(step: int) -> Figure:
        return Figure.simulated(
            simulation.mean(lambda decks: np.sum(np.diff(decks) == step, axis=1), "neighbours")
        )

    return {"neighbours": pairs(1), "neighbours_reversed": pairs(-1)}


def threads(study: MixingStudy, count: int) -> Figures:
    """Their mean number. A uniform deck has (n + 1)/2."""
    if riffles := study.gsr_riffles(count):
        mean = gsr_law(study.cards, riffles).chances @ np.arange(1, study.cards + 1)
        return {"threads": Figure.computed(Interval.exact(float(mean)))}
    simulated = study.simulation(count).mean(threads_of, "threads")
    return {"threads": Figure.simulated(simulated)}


def threads_of(decks: Decks) -> Ints:
    return np.asarray(1 + np.sum(np.diff(positions_of(decks)) < 0, axis=1))
