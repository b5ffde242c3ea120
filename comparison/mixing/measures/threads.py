"""The mean number of threads. A uniform deck has (n + 1)/2."""

import numpy as np

from rifflelab.comparison.mixing.exact.gsr import gsr_law
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import Decks, Ints, positions_of
from rifflelab.models.interval import Interval


def threads(study: MixingStudy, count: int) -> Figures:
    if riffles := study.gsr_riffles(count):
        mean = gsr_law(study.cards, riffles).chances @ np.arange(1, study.cards + 1)
        return {"threads": Figure.computed(Interval.exact(float(mean)))}
    simulated = study.simulation(count).mean(threads_of, "threads")
    return {"threads": Figure.simulated(simulated)}


def threads_of(decks: Decks) -> Ints:
    return np.asarray(1 + np.sum(np.diff(positions_of(decks)) < 0, axis=1))
