"""Do the intervals and tests keep their promises? Simulate known hands, fit them, and count.

Run `python benchmarks/calibration.py`. Every replication has a seed of its own, so the figures do
not depend on the machine.
"""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import pandas as pd

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.success import successes
from rifflelab.comparison.tricks.trick import WORKS
from rifflelab.fitting.counted.describe import count_packets, describe_cuts, describe_drops
from rifflelab.fitting.counted.hypotheses import against_dealer, against_gsr
from rifflelab.fitting.counted.odd import odd_recordings
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.fit import fit_observations
from rifflelab.fitting.gather import gather
from rifflelab.fitting.modelled.class_fit import fit_together
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.fitting.results import Cuts, Drops, Findings
from rifflelab.models.arrays import as_text, new_decks
from rifflelab.models.compiled.weaving import riffle_decks
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.recording import SeenOrder, SeenPattern
from rifflelab.models.riffles.catalogue import FULLEST
from rifflelab.models.riffles.rhythm import Rhythm
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.workflows.context.resolve import resolve

CARDS = 52
SIZES = (5, 20, 100)
PREMO_RIFFLES = 4
TRIALS = 20_000
TRUTH_TRIALS = 2_000_000
ORDERS = 10

# Made up. The first is like a person, with other ends and halves than the priors' source. The
# second is two or more of the priors' scales from them in nearly every habit that people share.
RHYTHMIC = Rhythm(
    cut_centre=0.1, bottom_first=-0.8, neatness=0.7, from_2=0.6, from_3=-0.2, top_half=0.3,
    drift=0.4, middle=-0.3, start_top=-0.9, finish_bottom=-0.6, after_2=-0.75,
)  # fmt: skip
CONTRARY = Rhythm(
    cut_centre=0.35, cut_spread=0.2, neatness=-0.6, from_2=-0.1, from_3=0.4, from_4=-0.3,
    neatness_spread=-0.7, first_packet=-2, after_2=0.3, after_3=0.2, after_2_from_2=-0.2,
)  # fmt: skip
MASHER = Rhythm(cut_centre=0.3, neatness=1, first_packet=-3, first_overhang=-0.5)
MADE_UP = {"rhythmic": RHYTHMIC, "contrary": CONTRARY, "masher": MASHER}

Outcome = dict[str, float]
Intervals = dict[str, tuple[Interval, float]]
"""By measure, each with the truth that it should hold."""
Replication = Callable[[int], Outcome]


def estimate_of(hands: str) -> Estimate:
    return Estimate(hands, MADE_UP[hands]) if hands in MADE_UP else resolve(hands)


@cache
def table_of(hands: str) -> RiffleTable:
    return estimate_of(hands).model.shuffle(CARDS)


def premo(estimate: Estimate, stream: Stream, trials: int) -> Interval:
    found = successes([Premo()], estimate, [PREMO_RIFFLES], CARDS, stream, trials)
    return found[Premo.name, PREMO_RIFFLES][WORKS]


@cache
def true_premo(hands: str) -> float:
    return premo(estimate_of(hands), Stream(0).at("truth"), TRUTH_TRIALS).value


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


def coefficients_covered(hands: str, fit: Findings) -> dict[str, bool]:
    """Of the fullest model. Hands that lack a term have 0 for it, but no such logarithm."""
    truth = dict.fromkeys(FULLEST.terms, 0.0) | estimate_of(hands).model.coefficients
    fitted = fit.fitted(FULLEST.name).coefficients
    return {each.name: truth[each.name] in each.interval for each in fitted if each.name in truth}


def coverage(hands: str, riffles: int, seed: int) -> Outcome:
    """Does each 95% interval hold the truth? The last two are false alarms."""
    fit, intervals = whole_job(hands, riffles, seed)
    success, _ = intervals["Premo"]
    return {
        "Premo": true_premo(hands) in success,
        "Premo width": success.high - success.low,
        "coefficients": np.mean(list(coefficients_covered(hands, fit).values())),
        "after_2": coefficients_covered(hands, fit)["after_2"],
        "a check missed": fit.passing_model != fit.best,
        "unsettled": not all(fitted.converged for fitted in fit.models),
    }


def without_a_fit(hands: str, riffles: int, seed: int) -> Outcome:
    """The intervals of what is counted, and whether any of these good recordings is called odd."""
    rng = Stream(seed).at("odd", hands, riffles).rng()
    evidence = lay_out(record(hands, riffles, rng), None, rng)
    intervals = measured(hands, describe_drops(evidence), describe_cuts(evidence))
    covered = {measure: truth in interval for measure, (interval, truth) in intervals.items()}
    return covered | {"called odd": bool(odd_recordings(evidence, rng))}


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


def trainee(rng: np.random.Generator) -> RiffleTable:
    """One of a school of dealers, who are alike but for their neatness and their first card."""
    own = {"neatness": rng.normal(1.3, 0.3), "bottom_first": rng.normal()}
    return Rhythm(from_2=1.3, after_2=-0.2, middle=0.6, **own).table(CARDS)


@cache
def true_singles_sd() -> float:
    rng = np.random.default_rng(0)
    return float(np.std([trainee(rng).packet_shares()[0] for _ in range(1000)], ddof=1))


def in_a_class(people: int, riffles: int, seed: int) -> Outcome:
    """The gain is in predicting each one's next 100 riffles, over the same model fitted alone."""
    rng = Stream(seed).at("class", people, riffles).rng()
    tables = [trainee(rng) for _ in range(people)]
    seen = [list(map(SeenPattern, as_text(table.sample(riffles, rng)))) for table in tables]
    evidence = [lay_out(each, None, rng) for each in seen]
    found, later = fit_together(evidence), tables[0].sample(100, rng)
    together, alone = (
        model.table(CARDS).log_chances(later).mean() / np.log(2)
        for model in (found.members[0].model, Posterior(FULLEST, evidence[0]).model)
    )
    return {"bits gained": together - alone, "sd covered": true_singles_sd() in found.singles_sd}


STUDIES = {
    "measured": (without_a_fit, 4000, list(product((*MADE_UP, "dealer", "gsr"), SIZES))),
    "coverage": (coverage, 250, [*product(("rhythmic", "contrary"), SIZES), ("dealer", 5)]),
    "rejection": (
        rejection,
        1000,
        [*product(("gsr", "dealer"), (1, *SIZES)), ("vegas", 5), ("casual", 5)],
    ),
    "classes": (in_a_class, 100, [(6, 3)]),
    "orders": (from_orders, 200, [("markov:0.7", ORDERS)]),
}
"""Each with its usual number of replications, and its cases."""


def average(replication: Replication, count: int, mapper: Callable = map) -> Outcome:
    return pd.DataFrame(list(mapper(replication, range(count)))).mean().to_dict()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", action="append", choices=STUDIES, help="default: all")
    parser.add_argument("--replications", type=int, help="default: the study's own")
    arguments = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for name in arguments.study or STUDIES:
            study, usual, cases = STUDIES[name]
            count = arguments.replications or usual
            print(f"\n{name}: means of {count} replications")
            for case in cases:
                means = average(partial(study, *case), count, partial(pool.map, chunksize=10))
                figures = ", ".join(f"{measure} {mean:.3f}" for measure, mean in means.items())
                print(f"{case[0]}, {case[1]}: {figures}", flush=True)


if __name__ == "__main__":
    main()
