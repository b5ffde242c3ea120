"""What the annealer's brackets reach. Run either on an idle machine:

python benchmarks/brackets.py six           beside exact six-card distances; ten minutes
python benchmarks/brackets.py [MODEL...]    52 cards, each on a budget; 26 minutes for all
"""

import os
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import rifflelab
from rifflelab.comparison.engine.runner import Stream, run_all
from rifflelab.comparison.mixing.exact.order_law import enumerated_law
from rifflelab.comparison.proof.annealer import AnnealBatch
from rifflelab.comparison.proof.brackets import Bracket, DistanceLimits
from rifflelab.comparison.proof.plan import AnnealPlan
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.riffles.rhythm import Rhythm
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import ONE_RIFFLE

# Only a model that is lopsided shows a pattern that is scored upside down.
SIX_CARD_MODELS = {
    "markov:0.2": Markov.staying(0.2),
    "markov:0.7": Markov.staying(0.7),
    "lopsided hands": Hands(
        cut_centre=-0.3,
        bottom_first=1.2,
        neatness=0.5,
        top_half=0.9,
        drift=-0.8,
        start_bottom=-1.2,
        finish_top=1.1,
        neatness_spread=-0.3,
    ),
    "lopsided rhythm": Rhythm(
        cut_centre=0.3,
        bottom_first=-0.9,
        top_half=-0.7,
        drift=0.6,
        start_top=-1.0,
        first_packet=-0.8,
        first_overhang=0.7,
        after_2=-1.3,
        after_3=0.9,
        after_2_from_2=1.0,
    ),
}
WORTH_NARROWING, CLOSE = 0.15, 0.02
"""Where the distance is over the first, both bounds should be within the second of it."""
CASES = {
    "markov:0.4": (7, 60),
    "markov:0.7": (11, 60),
    "casual": (None, 30),
    "vegas": (None, 30),
    "markov:0.2": (None, 120),
    "amateur": (None, 600),
    "dealer": (None, 600),
}
"""The count asked about, and the budget."""


def annealed_brackets(
    table: RiffleTable, riffles: int, sweeps: int, decks: int
) -> Iterator[Bracket]:
    """As they tighten, from the annealer alone: no quick test, and no enumeration."""
    limits, size = DistanceLimits(riffles, plans=[AnnealPlan(sweeps)]), 500
    for done in range(0, decks, 2 * size):
        streams = (Stream(0).at(riffles, done, half) for half in (0, 1))
        batches = [AnnealBatch(table, riffles, sweeps, True, stream, size) for stream in streams]
        for batch, found in zip(batches, run_all(AnnealBatch.run, batches), strict=True):
            limits.add(batch, found, known_lower=0)
        yield Bracket(limits.lower(), limits.upper())


def annealed_bracket(table: RiffleTable, riffles: int, sweeps: int, decks: int) -> Bracket:
    return list(annealed_brackets(table, riffles, sweeps, decks))[-1]


def six_card_distance(model: RiffleModel, riffles: int) -> float:
    return enumerated_law(ONE_RIFFLE.shuffle(model, 6), riffles).distance


def six_card_fault(model: RiffleModel, riffles: int, bracket: Bracket) -> str:
    exact = six_card_distance(model, riffles)
    if not bracket.lower <= exact <= bracket.upper:
        return f"{bracket} misses {exact:.4f}"
    is_loose = exact > WORTH_NARROWING and max(exact - bracket.lower, bracket.upper - exact) > CLOSE
    return f"{bracket} is loose round {exact:.4f}" if is_loose else ""


def six_card_bracket(name: str, riffles: int) -> Bracket:
    """The limits may be looked at along the way, so this stops as soon as they are close."""
    model = SIX_CARD_MODELS[name]
    sweeps = min(8**riffles * 8, 4096) if name == "markov:0.2" else min(4**riffles * 16, 2048)
    if name == "lopsided rhythm" or (name == "lopsided hands" and riffles > 4):
        sweeps *= 3
    for bracket in annealed_brackets(model.table(6), riffles, sweeps, decks=60_000):
        if bracket.width < 4 * CLOSE and not six_card_fault(model, riffles, bracket):
            break
    return bracket


def six_cards() -> bool:
    faults = []
    for name, model in SIX_CARD_MODELS.items():
        for riffles in range(1, 9):
            bracket = six_card_bracket(name, riffles)
            exact = six_card_distance(model, riffles)
            faults.append(six_card_fault(model, riffles, bracket))
            figures = f"{bracket.lower:.4f} <= {exact:.4f} <= {bracket.upper:.4f}"
            print(f"{name} after {riffles}: {figures} {faults[-1]}", flush=True)
    return not any(faults)


def full_deck(model: str) -> None:
    riffles, budget = CASES[model]
    with TemporaryDirectory() as empty:
        os.environ["RIFFLELAB_CACHE"] = empty
        answer = rifflelab.mix(model, riffles=riffles, budget=budget)
    (verdict,), (result,) = answer.verdicts, answer.results
    print(f"{model} in {budget} s: at least {verdict.at_least}, enough {verdict.enough}")
    for mixing in result.mixings:
        print(f"  after {mixing.count}: {mixing.lower:.4f} to {mixing.upper or 1:.4f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["six"]:
        sys.exit(not six_cards())
    for name in sys.argv[1:] or CASES:
        full_deck(name)
