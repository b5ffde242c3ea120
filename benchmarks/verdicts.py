"""Does the verdict keep its promises?

python benchmarks/verdicts.py distance    estimates and counts beside proofs; ten minutes
python benchmarks/verdicts.py range       how often the range holds the true count; ten minutes
python benchmarks/verdicts.py speed DATABASE WHO OTHER [PROGRAM]

`speed` times `verdict WHO`, `verdict OTHER`, and `compare WHO` by PROGRAM, such as an earlier
release's `rifflelab`. It wants an idle machine. The other figures do not depend on the machine.
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from brackets import SIX_CARD_MODELS
from calibration import RHYTHMIC

import rifflelab
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.proof.midpoint import Midpoint
from rifflelab.comparison.verdict.count import WORK_FOR_A_MODEL, cautious_guess, count_needed
from rifflelab.comparison.verdict.deck import DeckSearch
from rifflelab.comparison.verdict.needed import RifflesNeeded
from rifflelab.comparison.verdict.rough import rough_count
from rifflelab.models.estimate import Estimate

HANDS = {
    "textbook": rifflelab.load("gsr"),
    "neat": rifflelab.load("vegas"),
    "very neat": rifflelab.load("markov:0.25"),
    "clumpy": rifflelab.load("markov:0.65"),
    "lopsided": Estimate("lopsided", SIX_CARD_MODELS["lopsided hands"]),
    "rhythmic": Estimate("rhythmic", RHYTHMIC),
    "sticky": rifflelab.load("amateur"),
}
SIZES = (20, 52)
PROOF_WORK = {20: 15, 52: 40}
CLOSE, TIGHT = 0.05, 0.1
RECORDED, SETS, COVERAGE = (9, 20), 30, 0.9
RECORDED_HANDS = ("neat", "clumpy", "rhythmic", "sticky")


def study_of(estimate: Estimate, cards: int, seed: int = 0) -> MixingStudy:
    return MixingStudy(estimate, cards, Stream(seed))


def offered(study: MixingStudy, riffles: int) -> Midpoint | None:
    """The first that would be quoted, which is the roughest."""
    midpoints = DeckSearch(study, WORK_FOR_A_MODEL).midpoints_after(riffles)
    return next((each for each in midpoints if each.is_quotable), None)


def distance() -> bool:
    print("hands      cards  count (deck)  guess  proved  riffles  estimate  bracket        off by")
    holds = True
    for (name, estimate), cards in product(HANDS.items(), SIZES):
        study = study_of(estimate, cards, seed=1)  # the proofs have seed 0, so are independent
        needed = count_needed(study)
        assert needed.deck
        guess = cautious_guess(rough_count(study.model.table(cards)), needed.deck.at_least)
        counts = [needed.deck.at_least, needed.deck.at_least + 1]
        proof = rifflelab.mix(estimate, riffles=counts, cards=cards, work=PROOF_WORK[cards])
        proved, deck = proof.verdicts[0], needed.deck
        holds &= proved.at_least <= (deck.enough or inf) and deck.at_least <= (proved.enough or inf)
        holds &= (needed.enough or 0) <= (guess or inf)
        lead = f"{name:10} {cards:5}  {needed.riffles:3} ({deck.at_least}-{deck.enough})".ljust(
            32
        ) + f"{guess:5}  {proved.at_least}-{proved.enough}".ljust(15)
        for mixing in proof.results[0].mixings:
            lower, upper, found = mixing.lower, mixing.upper or 1, offered(study, mixing.count)
            shown = f"{lead}{mixing.count:7}  {found.value if found else float('nan'):8.3f}  "
            shown += f"{lower:.3f} to {upper:.3f}"
            if found:
                # A wide bracket can only show that an estimate is outside it.
                is_tight = upper - lower <= TIGHT
                miss = max(lower - found.value, found.value - upper, 0)
                miss = abs(found.value - (lower + upper) / 2) if is_tight else miss
                holds &= miss <= CLOSE
                shown += f"  {miss:.3f} from its {'middle' if is_tight else 'nearer end'}"
            print(shown, flush=True)
    return holds


def recorded_count(case: tuple[str, int, int]) -> RifflesNeeded:
    name, riffles, seed = case
    patterns = HANDS[name].sample(riffles, seed=Stream(seed).at(name, riffles).rng())
    return count_needed(study_of(rifflelab.fit(patterns, seed=seed).estimate(), 52, seed))


def coverage() -> bool:
    print("hands     truth  riffles  held  unbounded  usual range", flush=True)
    held_by_size: dict[int, list[bool]] = {riffles: [] for riffles in RECORDED}
    with ProcessPoolExecutor() as pool:
        truths = pool.map(true_count, RECORDED_HANDS)
        for (name, truth), riffles in product(zip(RECORDED_HANDS, truths, strict=True), RECORDED):
            found = list(pool.map(recorded_count, product([name], [riffles], range(SETS))))
            # Where the true count is itself undecided, a range must hold all that it may be.
            held = [n.low <= truth.at_least and truth.riffles <= (n.high or inf) for n in found]
            held_by_size[riffles] += held
            usual = f"{median(n.low for n in found)} to {median(n.high or inf for n in found)}"
            print(
                f"{name:9} {truth.at_least:2}-{truth.enough:<2}  {riffles:7}  {sum(held):2}/{SETS}"
                f"  {sum(n.high is None for n in found):8}  {usual}",
                flush=True,
            )
    return all(sum(held) >= COVERAGE * len(held) for held in held_by_size.values())


def true_count(name: str) -> RifflesNeeded:
    return count_needed(study_of(HANDS[name], 52))


def speed(database: str, who: str, other: str, program: str = "") -> bool:
    own = str(Path(sys.executable).with_name("rifflelab"))

    def seconds(program: str, *words: str) -> tuple[float, float]:
        """From an empty cache of results, and then again."""
        times = []
        with TemporaryDirectory() as cache:
            for _ in range(2):
                began = perf_counter()
                subprocess.run(
                    [program, "--db", database, *words],
                    env=os.environ | {"RIFFLELAB_CACHE": cache},
                    check=True,
                    capture_output=True,
                )
                times.append(perf_counter() - began)
        return times[0], times[1]

    def best(program: str, *words: str) -> tuple[float, float]:
        """Of three, since the first may compile."""
        firsts, agains = zip(*(seconds(program, *words) for _ in range(3)), strict=True)
        print(f"{' '.join(words):20} {min(firsts):5.1f} s, and again {min(agains):5.1f} s")
        return min(firsts), min(agains)

    (first, again), (of_other, _) = best(own, "verdict", who), best(own, "verdict", other)
    compared, _ = best(program or own, "compare", who)
    print(
        f"verdict over compare: {first / compared:.2f}; {other} over {who}: {of_other / first:.2f}"
    )
    return first <= 1.5 * compared and again < 2 and of_other <= 2 * first


if __name__ == "__main__":
    parts = {"distance": distance, "range": coverage, "speed": speed}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        os.environ["RIFFLELAB_CACHE"] = folder
        sys.exit(not parts[sys.argv[1]](*sys.argv[2:]))
