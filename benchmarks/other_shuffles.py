"""How well packet shuffles are recovered, and what an audit catches.

Run `python benchmarks/other_shuffles.py fits` or `... audits`. Every replication has its own seed.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np

from rifflelab.comparison.audit.audit import keeping_the_bottom_card
from rifflelab.comparison.audit.chance import Shuffler, random_decks
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.engine.uncertainty import DRAWS, across_draws
from rifflelab.fitting.packets.figures import PacketFigure, figures_of
from rifflelab.fitting.packets.fit import fit_packets
from rifflelab.models.arrays import new_decks
from rifflelab.models.packets.law import PacketLaw
from rifflelab.models.packets.restacking import packet_sizes
from rifflelab.models.packets.table import Packets, PacketTable
from rifflelab.models.recording import SeenShuffle
from rifflelab.models.routines.parse import read_routine
from rifflelab.models.shuffles import CUT, OVERHAND
from rifflelab.workflows.context.resolve import resolve

CARDS = 52
LAWS = {
    "ragged": PacketLaw(8, 2.2, evenness=0.7, drift=0.3, first=-2.0, last=0.2, stray=0.04),
    "tapering": PacketLaw(5, 0.7, evenness=2.8, drift=-0.6, first=0.2, last=0.3),
}
"""Made up: an overhand that opens with a card or two, and a strip whose packets shrink."""
FITTED = (*LAWS, "overhand:0.15", "strip", "cut")
SHUFFLES = (5, 20)
FOR_THE_TRUTH = 200_000
AUDITED = (
    "uniform",
    *(f"riffle*{count}" for count in (4, 5, 6, 7, 8)),
    "shelf",
    "shelf*2",
    "poker-room",
    "overhand:0.15*30",
    "amateur riffle*7",
    "bottom stays 20%",
)
TRIALS = (1, 5, 20, 100)


@cache
def shuffler_for(name: str) -> Shuffler:
    if name in LAWS:
        return PacketTable(LAWS[name], CARDS).apply
    if name == "bottom stays 20%":
        return keeping_the_bottom_card(0.2)
    hands, _, routine = name.rpartition(" ")
    unit, times = read_routine(routine)
    return unit.repeated(times).shuffle(resolve(hands or "gsr").model, CARDS).apply


def recorded(name: str, count: int, rng: np.random.Generator) -> list[SeenShuffle]:
    """A deck that did not change is never recorded."""
    orders = shuffler_for(name)(new_decks(count + count // 4 + 10, CARDS), rng).tolist()
    kind = CUT if name == CUT else OVERHAND
    return [SeenShuffle(tuple(one), kind) for one in orders if len(packet_sizes(one)) > 1][:count]


@cache
def true_figures(name: str) -> dict[PacketFigure, float]:
    seen = recorded(name, FOR_THE_TRUTH, np.random.default_rng(0))
    means = figures_of(Packets.in_turn([one.packets for one in seen]), CARDS).mean(axis=1)
    return dict(zip(PacketFigure, means.round(9).tolist(), strict=True))


@cache
def true_packets_sd(name: str) -> float:
    seen = recorded(name, FOR_THE_TRUTH, np.random.default_rng(0))
    return float(np.std([len(one.packets) for one in seen]))


def top_stays_after_two(law: PacketLaw) -> float:
    moves = PacketTable(law, CARDS).one_card_moves()
    return float(moves[0] @ moves[:, 0])


def held_the_truth(name: str, shuffles: int, replication: int) -> dict[str, bool]:
    rng = np.random.default_rng([FITTED.index(name), shuffles, replication])
    found = fit_packets(recorded(name, shuffles, rng), rng)
    held = {str(each): truth in found.figures[each] for each, truth in true_figures(name).items()}
    if name != CUT:
        held["packets_sd"] = true_packets_sd(name) in found.packets_sd
    if name in LAWS:
        held["out_of_turn_share"] = not found.stray_share or LAWS[name].stray in found.stray_share
        predicted = across_draws(list(map(top_stays_after_two, found.laws[: DRAWS + 1])))
        held["top stays after two"] = top_stays_after_two(LAWS[name]) in predicted
    return held | {"check passes": all(check.passes for check in found.checks)}


def share_caught(name: str, trials: int, audits: int) -> float:
    """The null laws are those of a default audit, and the decks are fresh."""
    chance = random_decks(CARDS, trials, Stream(0).at("audit"))
    return chance.share_caught(shuffler_for(name), audits, Stream(1).at(name, trials))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=("fits", "audits"))
    parser.add_argument("--fits", type=int, default=200)
    parser.add_argument("--audits", type=int, default=10_000)
    parser.add_argument("--hands", nargs="+", choices=FITTED, default=FITTED)
    parser.add_argument("--shuffles", nargs="+", type=int, default=SHUFFLES)
    asked = parser.parse_args()
    if asked.study == "audits":
        print("% caught, from trials:", *TRIALS)
        for name in AUDITED:
            shares = (share_caught(name, trials, asked.audits) for trials in TRIALS)
            print(f"{name:20}", *(f"{100 * share:6.1f}" for share in shares), flush=True)
        return
    with ProcessPoolExecutor() as pool:
        for name in asked.hands:
            for shuffles in asked.shuffles:
                runs = list(pool.map(partial(held_the_truth, name, shuffles), range(asked.fits)))
                rates = (
                    f"{key} {100 * np.mean([run[key] for run in runs]):.1f}" for key in runs[0]
                )
                print(f"{name}, {shuffles}:", ", ".join(rates), flush=True)


if __name__ == "__main__":
    main()
