"""Plain counts of a few riffles: the first answer of a sitting, before any model is fitted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from rifflelab.models.pattern import Pattern, bottom_card_stays, cut_of, packets_of, top_card_stays
from rifflelab.models.recording import Observation, SeenCut, SeenPattern


@dataclass(frozen=True)
class FirstLook:
    """`riffles` counts those whose pattern is known, and `unknown` those of ambiguous orders."""

    cards: int
    riffles: int
    unknown: int
    packets: int
    singles: int
    mean_cut: float | None
    top_stayed: int
    bottom_stayed: int

    @property
    def gsr_singles(self) -> float:
        """Under GSR every pattern is equally likely: (n + 2) / 4 singles in (n + 1) / 2 packets."""
        return (self.cards + 2) / (2 * (self.cards + 1))


@dataclass(frozen=True)
class Sample:
    """The patterns and cuts that are known, in the order recorded."""

    patterns: list[Pattern]
    cuts: list[int]


def sample_of(observations: Iterable[Observation]) -> Sample:
    patterns: list[Pattern] = []
    cuts: list[int] = []
    for seen in observations:
        patterns += seen.patterns
        if isinstance(seen, SeenCut):
            cuts.append(seen.cut)
        elif not (isinstance(seen, SeenPattern) and seen.separated):
            cuts += map(cut_of, seen.patterns)
    return Sample(patterns, cuts)


def first_look(observations: Sequence[Observation]) -> FirstLook:
    sample = sample_of(observations)
    patterns, cuts = sample.patterns, sample.cuts
    packets = [size for pattern in patterns for size in packets_of(pattern)]
    return FirstLook(
        cards=observations[0].cards,
        riffles=len(patterns),
        unknown=sum(seen.riffles for seen in observations) - len(patterns),
        packets=len(packets),
        singles=packets.count(1),
        mean_cut=fmean(cuts) if cuts else None,
        top_stayed=sum(map(top_card_stays, patterns)),
        bottom_stayed=sum(map(bottom_card_stays, patterns)),
    )
