"""How often `history` says that a way of shuffling changed, when it did and when it did not.

Run `python benchmarks/shift_rates.py`. Every replication has a seed of its own.
"""

import argparse
from collections.abc import Sequence
from functools import cache

import numpy as np

from rifflelab.fitting import features
from rifflelab.fitting.counted.shifts import change_points
from rifflelab.fitting.results import ChangePoint
from rifflelab.models.arrays import as_text
from rifflelab.models.recording import FEWEST_RIFFLES, SeenPattern
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.workflows.context.resolve import resolve

CARDS = 52
REPLICATIONS = 1000
STEADY = ("gsr", "casual", "amateur", "dealer")
LAYOUTS = ((2, 9), (2, 20), (2, 100), (5, 10))
"""Sittings, and the riffles in each."""
EACH_SIDE = (5, 9, 20, 50)
CHANGES_TO_AMATEUR = {
    "top half first": {"bottom_first": -6.0},
    "either half first": {"bottom_first": 0.0},
    "cut 3 cards deeper": {"cut_centre": 0.06},
}
CHANGES = (
    ("amateur", "top half first", features.BOTTOM_STAYS),
    ("amateur", "either half first", features.BOTTOM_STAYS),
    ("amateur", "cut 3 cards deeper", features.CUT_MEAN),
    ("gsr", "vegas", features.SINGLES),
    ("vegas", "dealer", features.SINGLES),
)


@cache
def table_of(hands: str) -> RiffleTable:
    if hands in CHANGES_TO_AMATEUR:
        coefficients = resolve("amateur").model.coefficients | CHANGES_TO_AMATEUR[hands]
        return Hands(**coefficients).table(CARDS)
    return resolve(hands).model.table(CARDS)


def found_in(hands: Sequence[str], riffles: int, seed: int) -> tuple[ChangePoint, ...]:
    """`hands` has an entry for each sitting."""
    rng = np.random.default_rng([seed, len(hands), riffles])
    drawn = (as_text(table_of(each).sample(riffles, rng)) for each in hands)
    return change_points([list(map(SeenPattern, patterns)) for patterns in drawn], FEWEST_RIFFLES)


def false_alarms(hands: str, sittings: int, riffles: int, replications: int) -> float:
    found = (found_in([hands] * sittings, riffles, seed) for seed in range(replications))
    return sum(map(bool, found)) / replications


def power(before: str, since: str, habit: str, riffles: int, replications: int) -> float:
    """How often the habit that changed is among those named."""
    found = (found_in([before, since], riffles, seed) for seed in range(replications))
    named = (
        [change.habit for change_point in each for change in change_point.changes] for each in found
    )
    return sum(habit in habits for habits in named) / replications


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=REPLICATIONS)
    count = parser.parse_args().replications
    print("false alarms, %", *(f"{each} sittings of {n}" for each, n in LAYOUTS), sep=" | ")
    for hands in STEADY:
        rates = (false_alarms(hands, *layout, count) for layout in LAYOUTS)
        print(f"`{hands}`", *(f"{100 * rate:.1f}" for rate in rates), sep=" | ", flush=True)
    print("\nfound, %", *(f"{riffles} a side" for riffles in EACH_SIDE), sep=" | ")
    for before, since, habit in CHANGES:
        rates = (power(before, since, habit, riffles, count) for riffles in EACH_SIDE)
        cells = (f"{100 * rate:.0f}" for rate in rates)
        print(f"{before}, then {since}", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
