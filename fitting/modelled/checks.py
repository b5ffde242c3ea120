"""A predictive check: each measure of the recordings, beside the range that a model gives it."""

from collections.abc import Callable
from math import sqrt

import numpy as np
from scipy.special import bdtrc

from rifflelab.fitting import features
from rifflelab.fitting.counted.describe import count_packets
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.results import SIGNIFICANCE, STICKY, Check, Drops
from rifflelab.models.arrays import Floats, Ints, Patterns, cuts_of
from rifflelab.models.interval import TAIL, Interval
from rifflelab.models.riffles.table import RiffleTable

POOL = 20_000
REPLICAS = 3_000
"""Sets of as many riffles as were recorded, each resampled from one simulated pool."""
LARGEST_REPLICA = 200
"""For more riffles than this, the range is scaled down by the square-root law."""
MEASURES_CHECKED = 11
CHECK_TAIL = SIGNIFICANCE / MEASURES_CHECKED / 2

Measurer = Callable[[Ints], dict[str, Floats]]
"""From rows of riffle numbers to each measure of each row."""


def check_fit(table: RiffleTable, evidence: Evidence, rng: np.random.Generator) -> list[Check]:
    """Were the model true, all would pass together at least 95% of the time."""
    rows = evidence.draw_rows(evidence.way_chances, rng)
    riffles, cuts = rows & evidence.sees_drops, rows & evidence.sees_cut
    checks = []
    if riffles.any():
        # Halves that were separated beforehand keep the sizes that they had.
        cut_counts = np.bincount(evidence.cuts[riffles & ~cuts], minlength=table.cards + 1)
        as_cut = table.with_cuts(cut_counts + table.cut_chances() * np.sum(riffles & cuts))
        checks += _compare(_drop_measurer, evidence.patterns[riffles], as_cut, rng)
    if cuts.any():
        checks += _compare(_cut_measurer, evidence.patterns[cuts], table, rng)
    return checks


def ends_hidden_by(table: RiffleTable, drops: Drops, riffles: int) -> list[str]:
    """The sticky end cards that stayed too often for the model, by a test of that card alone."""
    shares = {features.TOP_STAYS: drops.top_stays, features.BOTTOM_STAYS: drops.bottom_stays}
    stayed = {
        end: round(each.value * riffles) for end, each in shares.items() if each.value >= STICKY
    }
    if not stayed:
        return []
    chances = dict(zip(shares, np.clip(table.end_stays(), 0, 1), strict=True))
    return [end for end in stayed if bdtrc(stayed[end] - 1, riffles, chances[end]) < TAIL]


def _compare(
    measurer: Callable[[Patterns], Measurer],
    recorded: Patterns,
    table: RiffleTable,
    rng: np.random.Generator,
) -> list[Check]:
    size = min(len(recorded), LARGEST_REPLICA)
    scale = sqrt(size / len(recorded) + size / POOL)
    measure_pool = measurer(table.sample(POOL, rng))
    long_run = measure_pool(np.arange(POOL))
    replicas = measure_pool(rng.integers(POOL, size=(REPLICAS, size)))
    checks = []
    for measure, observed in measurer(recorded)(np.arange(len(recorded))).items():
        centre = float(long_run[measure])
        low, high = centre + scale * (
            np.quantile(replicas[measure], [CHECK_TAIL, 1 - CHECK_TAIL]) - centre
        )
        # One riffle's worth of slack, for a rare event that the replicas may never have met.
        slack = 1 / len(recorded) if measure in (features.TOP_STAYS, features.BOTTOM_STAYS) else 0
        most = table.cards if measure in features.IN_CARDS else 1
        predicted = Interval(centre, max(low - slack - 1e-9, 0), min(high + slack + 1e-9, most))
        checks.append(Check(measure, float(observed), predicted))
    return checks


def _drop_measurer(patterns: Patterns) -> Measurer:
    counts = count_packets(patterns)
    neatness = (counts.packets - 1) / (patterns.shape[1] - 1)

    def measure(rows: Ints) -> dict[str, Floats]:
        packets = counts.packets[rows].sum(axis=-1)
        singles, pairs = counts.by_size[:2, rows].sum(axis=-1) / packets
        found = {
            features.SINGLES: singles,
            features.PAIRS: pairs,
            features.LONGER: counts.longer[rows].sum(axis=-1) / packets,
            features.EQUAL_NEIGHBOURS: counts.equal_neighbours[rows].sum(axis=-1) / packets,
            features.FIRST_PACKET: counts.first_packet[rows].mean(axis=-1),
            features.LAST_PACKET: counts.last_packet[rows].mean(axis=-1),
            features.TOP_STAYS: counts.top_stays[rows].mean(axis=-1),
            features.BOTTOM_STAYS: counts.bottom_stays[rows].mean(axis=-1),
        }
        if rows.shape[-1] > 1:
            found[features.NEATNESS_SD] = neatness[rows].std(axis=-1, ddof=1)
        return found

    return measure


def _cut_measurer(patterns: Patterns) -> Measurer:
    cuts = cuts_of(patterns)

    def measure(rows: Ints) -> dict[str, Floats]:
        found = {features.CUT_MEAN: cuts[rows].mean(axis=-1)}
        if rows.shape[-1] > 1:
            found[features.CUT_SD] = cuts[rows].std(axis=-1, ddof=1)
        return found

    return measure
