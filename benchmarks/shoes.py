"""Tracking through the usual procedures, and a shoe's speed and memory as ratios within one run.

Run `python benchmarks/shoes.py` on an idle machine. It takes about a minute, and fails if a ratio
misses its target.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from speed import best_seconds, holds, number_from

import rifflelab
from rifflelab.comparison.engine.runner import Stream, running_on
from rifflelab.comparison.engine.simulation import Simulation
from rifflelab.models.routines.parse import read_routine

SHUFFLES = 300_000
RSR = "riffle strip riffle"
PROCEDURES = (
    "zones:{0}(riffle)",
    "zones:{0}({1})",
    "zones:{0}({1}) zones:{0}(riffle)",
    "ladder:{0}({1})",
    "ladder:{0}({1}) zones:{0}(riffle)",
)
PEAK_MEMORY = """
import resource, sys, rifflelab
rifflelab.deal("blackjack", "dealer", decks=8, routine="stepladder:52", trials=int(sys.argv[1]))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def figures() -> None:
    shown = ["routine", "riffles", "follower", "likeliest_gaps", "likeliest_gaps_at", "slug"]
    for decks, grab in ((6, 26), (8, 52)):
        routines = [each.format(grab, RSR) for each in PROCEDURES]
        for hands, grab_sd in (("gsr", 0), ("dealer", None)):
            table = rifflelab.mix(hands, routine=routines, decks=decks, grab_sd=grab_sd).to_frame()
            print(f"{decks} packs, {hands}\n{table[shown].round(3).to_string(index=False)}")


def shuffle(simulation: Simulation) -> None:
    with ThreadPoolExecutor(1) as pool, running_on(pool):
        simulation.on_decks(len, SHUFFLES, "benchmark")


def by_a_dealer(text: str, cards: int, grab_sd: float = 2) -> partial[None]:
    unit, times = read_routine(text, grab_sd=grab_sd)
    model = rifflelab.load("dealer").model
    return partial(shuffle, Simulation(unit.repeated(times), model, [], cards, Stream(0)))


def speed() -> bool:
    """The target is for grabs of one pack. Half-pack grabs make twice as many zones."""
    shoes = {
        f"grabs of {grab}, sd {sd}": by_a_dealer(f"stepladder:{grab}", 416, sd)
        for grab in (52, 26)
        for sd in (2, 0)
    }
    seconds = best_seconds(riffles=by_a_dealer("riffle*7", 52), **shoes)
    first, *others = (
        (f"eight-deck stepladder, {name}", seconds[name] / seconds["riffles"]) for name in shoes
    )
    is_met = holds(*first, most=20)
    for name, ratio in others:
        print(f"{name:<50}{ratio:6.2f}")
    return is_met


def memory() -> bool:
    few, many = (
        number_from(sys.executable, PEAK_MEMORY, trials) for trials in (400_000, 4_000_000)
    )
    return holds("peak memory for ten times the shoes", many / few, most=1.1)


if __name__ == "__main__":
    figures()
    sys.exit(not all([speed(), memory()]))
