"""Packets and cuts as measured, with no model. Intervals are clustered by recording."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy.special import chdtri, stdtr, stdtrit

from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.results import Cuts, Drops
from rifflelab.models.arrays import Bools, Floats, Ints, Patterns, cuts_of
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.riffles.table import SHARE_CLASSES


@dataclass(frozen=True, eq=False)
class PacketCounts:
    """One entry a riffle."""

    by_size: Ints
    """[size - 1, riffle]: packets of 1, 2, 3, 4 and 5 or more cards."""
    packets: Ints
    first_packet: Ints
    last_packet: Ints
    equal_neighbours: Ints
    """Packets of the same size as the one before."""
    top_stays: Bools
    bottom_stays: Bools

    @property
    def singles(self) -> Ints:
        return np.asarray(self.by_size[0])

    @property
    def longer(self) -> Ints:
        """Packets of 3 or more cards."""
        return np.asarray(self.by_size[2:].sum(axis=0))


def count_packets(patterns: Patterns) -> PacketCounts:
    by_size, first, last, equal = _walk_packets(patterns)
    cuts = cuts_of(patterns)
    return PacketCounts(
        by_size,
        by_size.sum(axis=0),
        first,
        last,
        equal,
        top_stays=(patterns[:, 0] == 0) | (cuts == 0),
        bottom_stays=(patterns[:, -1] == 1) | (cuts == patterns.shape[1]),
    )


@kernel
def _walk_packets(patterns: Patterns) -> tuple[Ints, Ints, Ints, Ints]:
    count, cards = patterns.shape
    by_size = np.zeros((SHARE_CLASSES, count), dtype=np.int64)
    first, last = np.zeros(count, dtype=np.int64), np.zeros(count, dtype=np.int64)
    equal = np.zeros(count, dtype=np.int64)
    for row in range(count):
        size = 0
        for position in range(cards - 1, -1, -1):
            size += 1
            if position == 0 or patterns[row, position - 1] != patterns[row, position]:
                by_size[min(size, SHARE_CLASSES) - 1, row] += 1
                equal[row] += size == last[row]
                first[row] = first[row] or size
                last[row], size = size, 0
    return by_size, first, last, equal


@dataclass(frozen=True)
class Share:
    """A share, and the number of independent trials that would pin it down as well.

    Packets of one riffle are alike, so that number comes from the scatter between recordings
    (Korn and Graubard 1998). It is never taken to be more than the packets counted.
    """

    value: float
    effective_trials: float
    degrees_of_freedom: int

    def interval(self) -> Interval:
        quantile = float(stdtrit(self.degrees_of_freedom, 1 - TAIL))
        return Interval.wilson(self.value, self.effective_trials, quantile)

    def p_value(self, expected: float) -> float:
        error = sqrt(expected * (1 - expected) / self.effective_trials)
        return 2 * float(stdtr(self.degrees_of_freedom, -abs(self.value - expected) / error))


def share_of(evidence: Evidence, hits: Ints | Bools, trials: Ints | int) -> Share:
    """From each row's hits and trials."""
    seen = evidence.sees_drops
    hit, tried = evidence.totals(seen * hits), evidence.totals(seen * trials)
    value, variance, clusters = _clustered_ratio(hit, tried)
    value, effective = min(value, 1.0), float(tried.sum())
    if 0 < value < 1 and variance > 0:
        effective = min(effective, value * (1 - value) / variance)
    return Share(value, effective, max(clusters - 1, 1))


def describe_drops(evidence: Evidence) -> Drops | None:
    if not evidence.sees_drops.any():
        return None
    counts = count_packets(evidence.patterns)

    def of_packets(hits: Ints) -> Interval:
        return share_of(evidence, hits, counts.packets).interval()

    return Drops(
        packets=round(evidence.totals(evidence.sees_drops * counts.packets).sum()),
        packet_shares=tuple(map(of_packets, counts.by_size)),
        longer_share=of_packets(counts.longer),
        top_stays=share_of(evidence, counts.top_stays, 1).interval(),
        bottom_stays=share_of(evidence, counts.bottom_stays, 1).interval(),
    )


def describe_cuts(evidence: Evidence) -> Cuts | None:
    seen, cards = evidence.sees_cut, evidence.cards
    if not seen.any():
        return None
    cuts_made = evidence.totals(seen)
    count = round(cuts_made.sum())
    mean, variance, clusters = _clustered_ratio(evidence.totals(seen * evidence.cuts), cuts_made)
    if count == 1:
        return Cuts(1, Interval(mean, 0, cards), None)

    second, fourth = (evidence.totals(seen * (evidence.cuts - mean) ** k).sum() for k in (2, 4))
    # Equal cuts do not prove a perfect cutter: allow at least for one cut that is a card off.
    cautious_variance = max(second, 1) / (count - 1)
    error = sqrt(max(variance, cautious_variance / count))
    reach = error * float(stdtrit(max(clusters - 1, 1), 1 - TAIL))

    # Shoemaker's (2003) chi-square interval, whose degrees of freedom fall as the tails grow.
    excess_kurtosis = max(count * fourth / second**2 - 3, 0) if second > 1e-9 else 0
    freedom = 2 * count / (excess_kurtosis + 2 * count / (count - 1))
    sd = sqrt(second / (count - 1))
    return Cuts(
        count,
        Interval(mean, max(mean - reach, 0), min(mean + reach, cards)),
        Interval(
            sd,
            sd * sqrt(freedom / chdtri(freedom, TAIL)),
            max(sd, min(sqrt(cautious_variance * freedom / chdtri(freedom, 1 - TAIL)), cards / 2)),
        ),
    )


def _clustered_ratio(numerators: Floats, denominators: Floats) -> tuple[float, float, int]:
    """sum(numerators) / sum(denominators), its variance, and how many recordings that rests on."""
    clusters, total = int(np.count_nonzero(denominators)), denominators.sum()
    ratio = numerators.sum() / total
    scatter = np.sum((numerators - ratio * denominators) ** 2) * clusters / max(clusters - 1, 1)
    return float(ratio), float(scatter / total**2), clusters
