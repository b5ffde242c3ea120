"""Is this GSR? Is this the 80/18 dealer, and if not, how far off? A test's parts share its 5%."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from scipy.special import expit
from scipy.stats import binomtest, chi2, norm

from rifflelab.fitting import features
from rifflelab.fitting.counted.describe import (
    count_packets,
    describe_cuts,
    describe_drops,
    share_of,
)
from rifflelab.fitting.counted.drop_counts import count_drops
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.results import SIGNIFICANCE, Cuts, Difference, Drops, HypothesisTest
from rifflelab.models.arrays import Bools, Floats
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.published import reference_shufflers

GSR_WEIGHTS = {
    features.SINGLES: 0.6,
    features.PAIRS: 0.1,
    features.LONGER: 0.1,
    features.CUT_MEAN: 0.075,
    features.CUT_SD: 0.075,
    features.TOP_STAYS: 0.075,
    features.BOTTOM_STAYS: 0.075,
}
"""Most goes to neatness, the way in which every published shuffler differs from GSR. Pairs and
longer packets are two names for one test."""
BEYOND_DOUBT = 1e-6
"""Differences clearer than this are listed in their natural order."""

Tested = tuple[float, Difference]
"""A p-value, and the difference that it is about."""


def against_gsr(evidence: Evidence, rng: np.random.Generator) -> HypothesisTest:
    # Under GSR all ways to an order are equally likely, so one drawn at random is a true sample.
    rows = evidence.draw_rows(np.exp(evidence.way_log_weights), rng)
    tests = []
    # That draw leans towards GSR, so the effects quoted are the measured ones.
    if drops := describe_drops(evidence):
        tests += _drops_against_gsr(evidence, rows & evidence.sees_drops, drops)
    if cuts := describe_cuts(evidence):
        tests += _cuts_against_gsr(evidence, rows & evidence.sees_cut, cuts)
    if drops:
        tests += _ends_against_gsr(evidence, rows & evidence.sees_cut & evidence.sees_drops, drops)
    return _bonferroni(tests, [GSR_WEIGHTS[found.measure] for _, found in tests])


def against_dealer(evidence: Evidence) -> HypothesisTest | None:
    """Only the two published shares are tested: the dealer's cut is our own assumption."""
    if not evidence.sees_drops.any():
        return None
    counts = count_packets(evidence.patterns)
    tests = []
    for size, measure in enumerate((features.SINGLES, features.PAIRS)):
        share = share_of(evidence, counts.by_size[size], counts.packets)
        published = reference_shufflers()["dealer"].shares[size]
        tests.append((share.p_value(published), Difference(measure, share.value, published)))
    return _bonferroni(tests, [1, 1])


def _bonferroni(tests: list[Tested], weights: list[float]) -> HypothesisTest:
    adjusted = [
        (min(p_value * sum(weights) / weight, 1.0), difference)
        for (p_value, difference), weight in zip(tests, weights, strict=True)
    ]
    adjusted.sort(key=lambda test: max(test[0], BEYOND_DOUBT))
    return HypothesisTest(
        min((p_value for p_value, _ in adjusted), default=1.0),
        tuple(difference for p_value, difference in adjusted if p_value < SIGNIFICANCE),
    )


def _drops_against_gsr(evidence: Evidence, rows: Bools, drops: Drops) -> list[Tested]:
    """Score tests. Under GSR each drop is a fresh coin of known bias, so one riffle is enough."""
    choices = count_drops(evidence)
    switches, made = (tally[choices.is_drop] for tally in choices.tally(rows.astype(float)))
    if not made.sum():
        return []
    chance = expit(choices.drops.gsr_log_odds)
    residuals, error = switches - made * chance, sqrt(made @ (chance * (1 - chance)))

    def p_value(signs: Floats) -> float:
        # Half a drop is the continuity correction, which small decks need.
        return float(2 * norm.sf(max(abs(float(signs @ residuals)) - 0.5, 0) / error))

    singles, pairs = Gsr().table(evidence.cards).packet_shares()[:2].tolist()
    after_a_single = np.where(choices.drops.packet == 1, 1.0, -1.0)
    plainest = max(
        Difference(features.PAIRS, drops.packet_shares[1].value, pairs),
        Difference(features.LONGER, drops.longer_share.value, 1 - singles - pairs),
        key=lambda difference: abs(difference.observed - difference.expected),
    )
    neatness = Difference(features.SINGLES, drops.packet_shares[0].value, singles)
    return [(p_value(np.ones(len(made))), neatness), (p_value(after_a_single), plainest)]


def _cuts_against_gsr(evidence: Evidence, rows: Bools, measured: Cuts) -> list[Tested]:
    cuts, cards = evidence.cuts[rows], evidence.cards
    centred = binomtest(int(cuts.sum()), len(cuts) * cards).pvalue
    tests = [(float(centred), Difference(features.CUT_MEAN, measured.mean.value, cards / 2))]
    if measured.sd and (freedom := len(cuts) - 1):
        scatter, variance = float(np.var(cuts)) * len(cuts), cards / 4
        # Cuts are whole numbers, so they may all be equal, which a chi-square never allows.
        too_tight = chi2.cdf((scatter + 1) / variance, freedom)
        spread = 2 * float(min(too_tight, chi2.sf(scatter / variance, freedom)))
        tests.append((spread, Difference(features.CUT_SD, measured.sd.value, sqrt(variance))))
    return tests


def _ends_against_gsr(evidence: Evidence, rows: Bools, drops: Drops) -> list[Tested]:
    if not rows.any():
        return []
    counts, expected = count_packets(evidence.patterns[rows]), 0.5 + 0.5**evidence.cards
    ends = (
        (features.TOP_STAYS, counts.top_stays, drops.top_stays),
        (features.BOTTOM_STAYS, counts.bottom_stays, drops.bottom_stays),
    )
    return [
        (
            float(binomtest(int(stays.sum()), len(stays), expected).pvalue),
            Difference(measure, measured.value, expected),
        )
        for measure, stays, measured in ends
    ]


def gap_to_dealer(drops: Drops) -> Interval:
    return gap_of_shares((*drops.packet_shares[:2], drops.longer_share))


def gap_of_shares(measured: Sequence[Interval]) -> Interval:
    """Total variation over singles, pairs and longer packets, which is the largest single gap."""
    singles, pairs = reference_shufflers()["dealer"].shares
    both = list(zip(measured, (singles, pairs, 1 - singles - pairs), strict=True))
    return Interval(
        max(abs(share.value - target) for share, target in both),
        max(max(share.low - target, target - share.high, 0) for share, target in both),
        max(max(share.high - target, target - share.low) for share, target in both),
    )


def places_open_to(gap: Interval, everyones: Sequence[Interval]) -> tuple[int, int]:
    """The best and the worst place that the evidence leaves open."""
    ahead = sum(gap.minus(other).low > 0 for other in everyones)
    behind = sum(other.minus(gap).low > 0 for other in everyones)
    return 1 + ahead, len(everyones) - behind
