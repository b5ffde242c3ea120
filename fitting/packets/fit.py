"""The fit of one kind of packet shuffle: its figures, its law, a check and held-out bits."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from scipy.special import logsumexp, stdtrit

from rifflelab.fitting.packets.figures import (
    PacketFigure,
    checked_figures,
    exact_figures,
    figures_of,
)
from rifflelab.fitting.packets.posterior import Strays, posterior_laws
from rifflelab.fitting.results import Check
from rifflelab.models.arrays import Floats, new_decks
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.packets.law import PacketLaw, count_log_chances
from rifflelab.models.packets.restacking import out_of_turn, packet_sizes
from rifflelab.models.packets.table import Packets, PacketTable
from rifflelab.models.recording import SeenShuffle
from rifflelab.models.routines.steps.packets import ASSUMED
from rifflelab.models.shuffles import CUT

DRAWS = 400
FOLDS, DRAWS_A_FOLD = 5, 40
MOST_TO_CHECK = 500
"""The latest so many. With more, the check would fail for faults too small to matter."""
SIMULATED_SHUFFLES = 5000
_LEAST_SHARE_TO_SUM = 1e-6


@dataclass(frozen=True)
class PacketFindings:
    cards: int
    shuffles: int
    figures: dict[PacketFigure, Interval]
    """Measured. Each interval holds both the law's and Student's, in case the law is wrong."""
    packets_sd: Interval
    """Under the law."""
    strays: int
    stray_share: Interval | None
    """Of the packets that could have landed out of turn, if any could."""
    laws: tuple[PacketLaw, ...]
    """The likeliest, and then draws from the posterior."""
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class HeldOutBits:
    """Per shuffle, and only for where the deck broke: the assumed law has no packet out of turn."""

    own: float
    assumed: float | None
    """None if it could never have made some of the shuffles."""
    lead: Interval | None
    """The bits that their own law saves."""
    impossible: int


def fit_packets(seen: Sequence[SeenShuffle], rng: np.random.Generator) -> PacketFindings:
    """They are of one kind and one deck size."""
    cards, packets, strays = seen[0].cards, _packets_of(seen), _strays_in(seen)
    laws = _laws(seen, DRAWS, rng)
    latest = _packets_of(seen[-MOST_TO_CHECK:])
    means, sds, simulated = [], [], []
    for law in laws:
        chances = law.count_chances(cards)
        table = PacketTable(law, cards, np.flatnonzero(chances > _LEAST_SHARE_TO_SUM))
        means.append(exact_figures(table))
        sds.append(sqrt(np.cov(np.arange(cards + 1), aweights=chances, ddof=0)))
        simulated.append(checked_figures(table.draw(len(latest.counts), rng)[0], cards))
    measured = zip(PacketFigure, figures_of(packets, cards), np.transpose(means), strict=True)
    least_sd = [0.0] * int(packets.counts.std() == 0)
    return PacketFindings(
        cards,
        len(seen),
        {name: _mean_of(each, under_laws, name, cards) for name, each, under_laws in measured},
        Interval(
            sds[0],
            min([sds[0], np.quantile(sds, TAIL), *least_sd]),
            max(sds[0], np.quantile(sds, 1 - TAIL)),
        ),
        strays.landed,
        Interval.clopper_pearson(strays.landed, strays.possible) if strays.possible else None,
        tuple(laws),
        _checks(checked_figures(latest, cards), simulated),
    )


def held_out_bits(seen: Sequence[SeenShuffle], rng: np.random.Generator) -> HeldOutBits | None:
    """Each shuffle is scored by a fit to the other folds. None for a single shuffle."""
    if len(seen) < 2:
        return None
    cards, own = seen[0].cards, np.empty(len(seen))
    folds = np.arange(len(seen)) % FOLDS
    for fold in np.unique(folds):
        held, rest = (
            [one for one, at in zip(seen, folds, strict=True) if (at == fold) == side]
            for side in (True, False)
        )
        logs = [
            _log_chances(law, _packets_of(held), cards) for law in _laws(rest, DRAWS_A_FOLD, rng)
        ]
        own[folds == fold] = (log(len(logs)) - logsumexp(logs, axis=0)) / log(2)
    step = ASSUMED[seen[0].shuffle]
    # A deck that did not break is never recorded, so neither law is charged for that.
    changes = np.log1p(-np.exp(step.log_chance_of((cards,))))
    assumed = np.array([changes - step.log_chance_of(one.packets) for one in seen]) / log(2)
    if impossible := int(np.isinf(assumed).sum()):
        return HeldOutBits(float(own.mean()), None, None, impossible)
    return HeldOutBits(float(own.mean()), float(assumed.mean()), _student(assumed - own), 0)


def assumed_figures(
    shuffle: str, cards: int, rng: np.random.Generator
) -> dict[PacketFigure, float]:
    """Simulated under the law that is assumed for someone who has not recorded that shuffle."""
    orders = ASSUMED[shuffle].apply(new_decks(SIMULATED_SHUFFLES, cards), rng).tolist()
    packets = Packets.in_turn([sizes for sizes in map(packet_sizes, orders) if len(sizes) > 1])
    return dict(zip(PacketFigure, figures_of(packets, cards).mean(axis=1).tolist(), strict=True))


def _laws(seen: Sequence[SeenShuffle], draws: int, rng: np.random.Generator) -> list[PacketLaw]:
    cards, is_a_cut = seen[0].cards, seen[0].shuffle == CUT
    return posterior_laws(_packets_of(seen), _strays_in(seen), cards, draws, rng, is_a_cut=is_a_cut)


def _packets_of(seen: Sequence[SeenShuffle]) -> Packets:
    return Packets.in_turn([one.packets for one in seen])


def _strays_in(seen: Sequence[SeenShuffle]) -> Strays:
    """Wherever a packet landed out of turn, it counts as one that the law sends under the pile."""
    landed = possible = 0
    for one in seen:
        strays = out_of_turn(one.order)
        could = {packet for packet in range(2, len(one.packets)) if packet - 1 not in strays}
        landed, possible = landed + len(strays), possible + len(could | strays)
    return Strays(landed, possible)


def _log_chances(law: PacketLaw, packets: Packets, cards: int) -> Floats:
    of_sizes = PacketTable(law, cards, np.unique(packets.counts)).size_log_chances(packets)
    return of_sizes + count_log_chances(law.packets, law.packets_sd, cards)[packets.counts - 2]


def _mean_of(measured: Floats, under_laws: Floats, figure: PacketFigure, cards: int) -> Interval:
    plain = _student(measured) if len(measured) > 1 else Interval.exact(float(measured[0]))
    low, high = np.quantile(under_laws, [TAIL, 1 - TAIL]).round(9).tolist()
    least, most = {
        PacketFigure.PACKETS: (2, cards),
        PacketFigure.UNEVENNESS: (0, cards / 2),
        PacketFigure.DRIFT: (-cards, cards),
    }.get(figure, (1, cards - 1))
    return Interval(plain.value, max(min(low, plain.low), least), min(max(high, plain.high), most))


def _student(values: Floats) -> Interval:
    mean, count = float(values.mean()), len(values)
    reach = float(stdtrit(count - 1, 1 - TAIL) * values.std(ddof=1)) / sqrt(count)
    return Interval(mean, mean - reach, mean + reach)


def _checks(observed: dict[str, float], simulated: list[dict[str, float]]) -> tuple[Check, ...]:
    """Against the whole range of the draws, so that a true law fails any under 5% of the time."""
    checks = []
    for name, value in observed.items():
        values = np.round([each[name] for each in simulated], 9)
        predicted = Interval(float(values.mean()), float(values.min()), float(values.max()))
        checks.append(Check(name, round(value, 9), predicted))
    return tuple(checks)
