"""A model's packets and cut: exact for a fixed model, with the fit's interval otherwise."""

from dataclasses import dataclass

import numpy as np

from rifflelab.comparison.engine.uncertainty import across_draws
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.arrays import Floats
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.published import reference_shufflers, solve
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import ONE_RIFFLE


@dataclass(frozen=True)
class Habits:
    singles: Interval | None
    pairs: Interval | None
    cut_mean: Interval | None
    cut_sd: Interval | None


@dataclass(frozen=True, eq=False)
class References:
    """What a person's packets and cut are set beside."""

    shares: dict[str, tuple[float, ...]]
    """Of packets of 1, 2, ... cards: exact for `gsr`, and as published for the others."""
    gsr_end_stays: float
    cut_chances: dict[str, Floats]
    """Exact for `gsr`, and assumed for `dealer`."""
    cut_mean_and_sd: dict[str, tuple[float, float]]


def references_at(cards: int) -> References:
    gsr, published = Gsr().table(cards), reference_shufflers()
    tables = {"gsr": gsr, "dealer": solve(published["dealer"]).table(cards)}
    return References(
        {"gsr": tuple(gsr.packet_shares().tolist())}
        | {name: each.shares for name, each in published.items()},
        gsr.end_stays()[0],
        {name: table.cut_chances() for name, table in tables.items()},
        {name: table.cut_mean_and_sd() for name, table in tables.items()},
    )


def habits_of(study: MixingStudy) -> Habits:
    def measure(table: RiffleTable) -> list[float]:
        return [*table.packet_shares()[:2], *table.cut_mean_and_sd()]

    # Of riffles alone, since a study whose routine has none makes no draws of the fit.
    measured = np.transpose(study.of_routine(ONE_RIFFLE).on_tables(measure))
    return Habits(*(across_draws(values, most=study.cards) for values in measured))
