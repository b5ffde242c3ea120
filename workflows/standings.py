"""`rank`: a class or a dealer school in one table."""

from collections.abc import Sequence
from dataclasses import dataclass

from rifflelab.comparison.gsr_mixing import gsr_riffles_needed
from rifflelab.comparison.mixing import Mixing, MixingStudy
from rifflelab.fitting.results import Drops, Fit
from rifflelab.models.interval import Interval
from rifflelab.models.published import reference_shufflers
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.lab import Lab
from rifflelab.workflows.questions import deck_size


@dataclass(frozen=True)
class Standing:
    fit: Fit
    drops: Drops
    gap: Interval
    """The share of packets that would have to change size to make 80/18."""
    mixing: Mixing
    """After as many riffles as GSR needs."""


@dataclass(frozen=True)
class Standings:
    rows: Sequence[Standing]
    """Closest to 80/18 first."""
    cards: int
    cautions: Sequence[str]

    def places(self, row: Standing) -> tuple[int, int]:
        """The best and the worst place that the evidence leaves open."""
        ahead = sum(row.gap.minus(other.gap).low > 0 for other in self.rows)
        behind = sum(other.gap.minus(row.gap).low > 0 for other in self.rows)
        return 1 + ahead, len(self.rows) - behind


def rank(names: Sequence[str], lab: Lab) -> Standings:
    """Everyone, if no names are given. Whoever has nothing to rank is left out, by name."""
    fits: dict[str, tuple[Fit, Drops]] = {}
    left_out = []
    for name in names or lab.shufflers():
        try:
            fit = lab.fit(name)
            if fit.drops is None:
                raise Refusal(f"{fit.name} has only cuts. Record some riffles.")
            fits[fit.name] = fit, fit.drops
        except Refusal as refusal:
            if names:
                raise
            left_out.append(f"Left out: {refusal}")
    if not fits:
        raise Refusal(" ".join(["There is nobody to rank. Record some riffles first.", *left_out]))

    estimates = [fit.estimate() for fit, _ in fits.values()]
    cards = deck_size(estimates, lab)
    lab.progress.expect(len(fits))
    rows = []
    for (fit, drops), estimate in zip(fits.values(), estimates, strict=True):
        lab.progress.begin(f"Mixing under {fit.name}")
        mixing = MixingStudy(estimate, cards, lab.stream).after(gsr_riffles_needed(cards))
        rows.append(Standing(fit, drops, gap_to_dealer(drops), mixing))
    rows.sort(key=lambda row: row.gap.value)
    cautions = [caution for row in rows for caution in row.fit.cautions]
    cautions += [
        f"{row.fit.name} recorded {row.fit.cards} cards: mixing at {cards} is an extrapolation."
        for row in rows
        if row.fit.cards != cards
    ]
    return Standings(rows, cards, [*left_out, *cautions])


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
