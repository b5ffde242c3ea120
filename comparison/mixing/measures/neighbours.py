"""How many pairs of cards that began side by side still are. A uniform deck has 1 - 1/n of each."""

import numpy as np

from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.comparison.mixing.study import MixingStudy


def neighbours(study: MixingStudy, count: int) -> Figures:
    simulation = study.simulation(count)

    def pairs(step: int) -> Figure:
        return Figure.simulated(
            simulation.mean(lambda decks: np.sum(np.diff(decks) == step, axis=1), "neighbours")
        )

    return {"neighbours": pairs(1), "neighbours_reversed": pairs(-1)}
