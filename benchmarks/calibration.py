"""Do the intervals and tests keep their promises? Simulate known hands, fit them, and count.

Run `python benchmarks/calibration.py`. Every replication has a seed of its own, so the figures do
not depend on the machine.
"""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from rifflelab.comparison.tricks.trick import WORKS

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.success import successes
from rifflelab.fitting.describe import count_packets, describe_drops
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.fit import fit_observations
from rifflelab.fitting.gather import gather
from rifflelab.fitting.hypotheses import against_dealer, against_gsr
from rifflelab.fitting.results import Cuts, Drops, Findings
from rifflelab.models.arrays import as_text, new_decks
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.recording import SeenOrder, SeenPattern
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.workflows.context.resolve import resolve

CARDS = 52
SIZES = (5, 20, 100)
PREMO_RIFFLES = 4
TRIALS = 20_000
TRUTH_TRIALS = 2_000_000
ORDERS = 10

Outcome = dict[str, float]
Intervals = dict[str, tuple[Interval, float]]
"""By measure, each with the truth that it should hold."""
Replication = Callable[[int], Outcome]


@cache
def table_of(hands: str) -> RiffleTable:
    return resolve(hands).model.shuffle(CARDS)


def premo(estimate: Estimate, stream: Stream, trials: int) -> Interval:
    found = successes([Premo()], estimate, [PREMO_RIFFLES], CARDS, stream, trials)
    return found[Premo.name, PREMO_RIFFLES][WORKS]


@cache
def true_premo(hands: str) -> float:
    return premo(resolve(hands), Stream(0).at("truth"), TRUTH_TRIALS).value


def record(hands: str, riffles: int, rng: np.random.Generator) -> list[SeenPattern]:
    return [SeenPattern(pattern) for pattern in as_text(table_of(hands).sample(riffles, rng))]


@cache
def true_habits(hands: str) -> tuple[float, ...]:
    return *table_of(hands).packet_shares()[:2], *table_of(hands).cut_mean_and_sd()


def measured(hands: str, drops: Drops, cuts: Cuts) -> Intervals:
    singles, pairs, cut_mean, cut_sd = true_habits(hands)
    return {
        "singles": (drops.packet_shares[0], singles),
        "pairs": (drops.packet_shares[1], pairs),
        "cut mean": (cuts.mean, cut_mean),
        "cut sd": (cuts.sd, cut_sd),
    }


def whole_job(hands: str, riffles: int, seed: int) -> tuple[Findings, Intervals]:
    """Model selection included."""
    stream = Stream(seed).at(hands, riffles)
    rng = stream.rng()
    fit = fit_observations(record(hands, riffles, rng), rng)
    success = premo(fit.estimate(), stream, TRIALS)
    return fit, measured(hands, fit.drops, fit.cuts) | {"Premo": (success, true_premo(hands))}


def coverage(hands: str, riffles: int, seed: int) -> Outcome:
    """Does each 95% interval hold the truth?"""
    fit, intervals = whole_job(hands, riffles, seed)
    success, _ = intervals["Premo"]
    return {
        **{measure: truth in interval for measure, (interval, truth) in intervals.items()},
        "Premo width": success.high - success.low,
        "GSR chosen": fit.best == "gsr",
        "'no model fits'": fit.passing_model is None,
        "unsettled": not all(fitted.converged for fitted in fit.models),
    }


def rejection(hands: str, riffles: int, seed: int) -> Outcome:
    rng = Stream(seed).at("rejection", hands, riffles).rng()
    evidence = lay_out(record(hands, riffles, rng), None, rng)
    return {
        "not GSR": against_gsr(evidence, rng).rejected,
        "not the dealer": against_dealer(evidence).rejected,
    }


def from_orders(hands: str, orders: int, seed: int) -> Outcome:
    """Only the deck after three riffles is recorded."""
    rng, table = Stream(seed).at("orders", hands, orders).rng(), table_of(hands)
    decks = new_decks(orders, CARDS)
    hidden = table.sample(3 * orders, rng)
    for patterns in np.split(hidden, 3):
        decks = riffle_decks(decks, patterns)
    counts = count_packets(hidden)
    evidence = gather([SeenOrder(tuple(deck), 3) for deck in decks.tolist()], rng)
    singles, truth = describe_drops(evidence).packet_shares[0], table.packet_shares()[0]
    hidden_singles = counts.by_size[0].sum() / counts.packets.sum()
    return {
        "ambiguous": evidence.ambiguous / orders,
        "error in singles": singles.value - truth,
        "off the hidden riffles": abs(singles.value - hidden_singles),
        "covered": truth in singles,
    }


STUDIES = {
    "coverage": (
        coverage,
        [("amateur", size) for size in SIZES] + [("dealer", 20), ("dealer", 100), ("casual", 20)],
    ),
    "rejection": (
        rejection,
        [(hands, size) for hands in ("gsr", "dealer") for size in (1, *SIZES)]
        + [("vegas", 5), ("casual", 5)],
    ),
    "orders": (from_orders, [("markov:0.7", ORDERS)]),
}


def average(replication: Replication, count: int, mapper: Callable = map) -> Outcome:
    return pd.DataFrame(list(mapper(replication, range(count)))).mean().to_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", action="append", choices=STUDIES, help="default: all")
    parser.add_argument("--replications", type=int, default=1000)
    arguments = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in arguments.study or STUDIES:
            study, cases = STUDIES[name]
            print(f"\n{name}: means of {arguments.replications} replications")
            for case in cases:
                means = average(partial(study, *case), arguments.replications, pool.map)
                figures = ", ".join(f"{measure} {mean:.3f}" for measure, mean in means.items())
                print(f"{case[0]}, {case[1]}: {figures}", flush=True)


if __name__ == "__main__":
    main()
