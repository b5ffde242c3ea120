"""How far a person's packets are from a dealer's 80/18, and where that puts them in a class."""

from collections.abc import Sequence

from rifflelab.fitting.results import Drops
from rifflelab.models.interval import Interval
from rifflelab.models.riffles.published import reference_shufflers


def gap_to_dealer(drops: Drops) -> Interval:
    """Total variation over singles, pairs and longer packets, which is the largest single gap."""
    singles, pairs = reference_shufflers()["dealer"].shares
    measured = (*drops.packet_shares[:2], drops.longer_share)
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
