"""The engine's speed and memory, as ratios within one run. It fails if one misses its target.

Run `python benchmarks/speed.py` on an idle machine. It takes about two minutes, and installs
shuffle-kit into a throw-away environment, since that package needs an older numpy.
"""

import os
import subprocess
import sys
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import rifflelab
from rifflelab.comparison.engine.runner import CARDS_PER_CHUNK, Stream, running_on
from rifflelab.comparison.engine.simulation import Simulation
from rifflelab.models.arrays import as_text
from rifflelab.models.routines.routine import ONE_RIFFLE

CARDS, RIFFLES, DECKS, ROUNDS = 52, 7, 1_000_000, 7
TRIALS = 200_000
FITTED_TARGET = 6
"""Shuffle.jl, which does only GSR, has been measured at 5.3."""

SHUFFLE_KIT = """
from timeit import repeat
from shuffl import Deck, gsr
deck = Deck(range(1, 53))
print(2000 / min(repeat(lambda: gsr(deck), number=2000, repeat=5)))
"""
PEAK_MEMORY = """
import resource, sys, rifflelab
rifflelab.trick("premo", "amateur", riffles=4, trials=int(sys.argv[1]))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def best_seconds(**works: Callable[[], object]) -> dict[str, float]:
    """Taking turns, so that a slow spell of the machine falls on all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(ROUNDS):
        for name, work in works.items():
            start = perf_counter()
            work()
            seconds[name].append(perf_counter() - start)
    return {name: min(each) for name, each in seconds.items()}


def permute() -> None:
    decks, rng = np.tile(np.arange(CARDS), (CARDS_PER_CHUNK // CARDS, 1)), np.random.default_rng(0)
    for done in range(0, DECKS, len(decks)):
        some = decks[: DECKS - done]
        rng.permuted(some, axis=1, out=some)


def riffle(model: rifflelab.RiffleModel, cores: int) -> None:
    """As every simulation does it: new decks, a new seed for each chunk, every riffle afresh."""
    simulation = Simulation(ONE_RIFFLE.repeated(RIFFLES), model, [], CARDS, Stream(0))
    with ThreadPoolExecutor(cores) as pool, running_on(pool):
        simulation.on_decks(len, DECKS, "benchmark")


def fitted(name: str) -> rifflelab.RiffleModel:
    patterns = rifflelab.load("amateur").model.table(CARDS).sample(100, np.random.default_rng(0))
    return rifflelab.fit(as_text(patterns)).estimate(name).model


def number_from(python: str | Path, code: str, *arguments: object) -> float:
    return float(subprocess.check_output([python, "-c", code, *map(str, arguments)]))


def shuffle_kit_rate() -> float:
    with TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        install = [python, "-m", "pip", "install", "shuffle-kit==0.1.3"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        return number_from(python, SHUFFLE_KIT)


def holds(what: str, ratio: float, least: float = 0, most: float = np.inf) -> bool:
    target = f"at least {least}" if least else f"at most {most}"
    is_met = least <= ratio <= most
    print(f"{what:<50}{ratio:6.2f}   {target}{'' if is_met else ': MISSED'}", flush=True)
    return is_met


def sampling() -> list[bool]:
    models = {
        "gsr": (rifflelab.load("gsr").model, 10),
        **{name: (fitted(name), FITTED_TARGET) for name in ("hands", "rhythm")},
    }
    works = {
        f"{name} {cores}": partial(riffle, model, cores)
        for name, (model, _) in models.items()
        for cores in (1, 2)
    }
    seconds = best_seconds(permuted=permute, **works)
    permuted = DECKS / seconds["permuted"]
    print(f"numpy's permuted: {permuted:,.0f} decks a second")
    print(f"shuffle-kit's gsr, over permuted: {shuffle_kit_rate() / permuted:.4f}")
    met = []
    for name, (_, target) in models.items():
        one, two = (DECKS * RIFFLES / seconds[f"{name} {cores}"] for cores in (1, 2))
        met.append(holds(f"{name}: riffles on one core, over permuted", one / permuted, target))
        met.append(holds(f"{name}: two cores, over one", two / one, 1.7))
    return met


def scaling(model: str) -> list[bool]:
    def premo(trials: int, cards: int) -> Callable[[], object]:
        return partial(rifflelab.trick, "premo", model, riffles=4, trials=trials, cards=cards)

    seconds = best_seconds(
        usual=premo(TRIALS, CARDS),
        trials=premo(10 * TRIALS, CARDS),
        cards=premo(TRIALS, 10 * CARDS),
    )
    return [
        holds(
            f"{model}: time for ten times the {what}", seconds[what] / seconds["usual"], most=most
        )
        for what, most in (("trials", 12), ("cards", 25))
    ]


def memory() -> bool:
    few, many = (number_from(sys.executable, PEAK_MEMORY, times * TRIALS) for times in (1, 50))
    return holds("amateur: peak memory for fifty times the trials", many / few, most=1.1)


if __name__ == "__main__":
    sys.exit(not all([*sampling(), *scaling("gsr"), *scaling("amateur"), memory()]))
