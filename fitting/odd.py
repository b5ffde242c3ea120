"""Recordings that are wildly unlike the person's others. They are named, and never dropped.

Each measure is put to Rosner's (1983) test for several outliers, so that one slip cannot hide
another. It uses no fitted model, which a slip would already have bent towards itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import hypot, sqrt

import numpy as np
from scipy.special import stdtr

from rifflelab.fitting import features
from rifflelab.fitting.evidence import Evidence
from rifflelab.fitting.results import OddRecording
from rifflelab.models.arrays import Bools, Floats, Ints, Patterns
from rifflelab.models.riffles.cut import WILD_CUT_SHARE

FALSE_ALARMS = 0.006
"""For each measure, the chance that any recording of a good set is named."""
FEWEST_OTHERS = 2
MOST_ODD_SHARE, MOST_ODD = 0.2, 50
"""More than that are a second way of shuffling, and no slips."""
USUAL_WORTH = 4
"""The scatter that is usual counts as this many riffles, since a few may be alike by luck."""
USUAL_NEATNESS_SD, USUAL_LOG_PACKET_SD = 0.07, 0.45


@dataclass(frozen=True, eq=False)
class _Measure:
    name: str
    recordings: Ints
    values: Floats | Ints
    scores: Floats
    """The values, on a scale where they scatter about normally."""
    usual_sd: float
    least_sd: float
    wild_share: float = 0.0
    """Of good riffles that follow Student's t with three degrees of freedom."""
    only_high: bool = False

    def chance_beyond(self, score: float, others: Floats) -> float:
        """That one more good riffle is this far from the others."""
        freedom = len(others) - 1 + USUAL_WORTH
        variance = (len(others) * others.var() + USUAL_WORTH * self.usual_sd**2) / freedom
        error = max(sqrt(variance), self.least_sd) * sqrt(1 + 1 / len(others))
        usual, wild = 2 * stdtr([freedom, 3], -abs(score - others.mean()) / error)
        return float(usual + self.wild_share * wild)


def odd_recordings(evidence: Evidence, rng: np.random.Generator) -> tuple[OddRecording, ...]:
    """In the order recorded, each with the first measure that shows it."""
    found: dict[int, OddRecording] = {}
    for measure in _measures(evidence, evidence.draw_rows(evidence.way_chances, rng)):
        odd = _outliers(measure)
        for row in odd:
            recording, others = int(measure.recordings[row]), np.delete(measure.values, odd)
            seen = map(float, (measure.values[row], others.min(), others.max()))
            found.setdefault(recording, OddRecording(recording, measure.name, *seen))
    return tuple(found[recording] for recording in sorted(found))


def _outliers(measure: _Measure) -> list[int]:
    """Set the furthest aside again and again, and keep all up to the last that was too far."""
    count = len(measure.scores)
    most = min(max(int(MOST_ODD_SHARE * count), 1), MOST_ODD, count - FEWEST_OTHERS)
    kept, aside, odd = np.arange(count), [], 0
    for _ in range(most):
        away = measure.scores[kept] - measure.scores[kept].mean()
        furthest = np.argmax(away if measure.only_high else np.abs(away))
        aside.append(int(kept[furthest]))
        kept = np.delete(kept, furthest)
        chance = measure.chance_beyond(measure.scores[aside[-1]], measure.scores[kept])
        if chance * count < FALSE_ALARMS:
            odd = len(aside)
    return aside[:odd]


def _measures(evidence: Evidence, rows: Bools) -> Iterator[_Measure]:
    cards, with_cut, with_drops = (
        evidence.cards,
        rows & evidence.sees_cut,
        rows & evidence.sees_drops,
    )
    cuts = evidence.cuts[with_cut].astype(float)
    recordings = evidence.recording_of_row[with_cut]
    yield _Measure(features.CUT, recordings, cuts, cuts, sqrt(cards) / 2, 1.0, WILD_CUT_SHARE)

    choices, switches, longest = _free_drops(evidence.patterns[with_drops])
    # A riffle whose half ran out at once says too little of its drops. Its cut will show it.
    telling = choices >= cards / 4
    if not telling.any():
        return
    recordings = evidence.recording_of_row[with_drops][telling]
    choices, switches, longest = choices[telling], switches[telling], longest[telling]
    # Anscombe's arcsine gives a binomial share this sd, whatever its chance.
    neatness = np.arcsin(np.sqrt((switches + 3 / 8) / (choices + 3 / 4)))
    by_luck = 0.5 / sqrt(choices.mean())
    yield _Measure(
        features.SWITCHES,
        recordings,
        switches / choices,
        neatness,
        usual_sd=hypot(by_luck, USUAL_NEATNESS_SD),
        least_sd=1.2 * by_luck,
    )
    yield _Measure(
        features.LONGEST_PACKET,
        recordings,
        longest,
        np.log(longest),
        usual_sd=USUAL_LOG_PACKET_SD,
        least_sd=0.8 * USUAL_LOG_PACKET_SD,
        only_high=True,
    )


def _free_drops(patterns: Patterns) -> tuple[Ints, Ints, Ints]:
    """While both halves hold cards: the drops, the switches among them, and the longest packet."""
    ends_packet = patterns[:, 1:] != patterns[:, :-1]  # top card first
    gaps = np.arange(ends_packet.shape[1], dtype=np.int16)
    # The top packet falls last, because the other half is empty, and so does its first card.
    is_free = np.logical_or.accumulate(ends_packet, axis=1)
    packet_began = np.maximum.accumulate(np.where(ends_packet, gaps, 0), axis=1)
    longest = (is_free * (gaps - packet_began + 1)).max(axis=1)
    switches = ends_packet.sum(axis=1)
    return np.maximum(is_free.sum(axis=1) - 1, 0), np.maximum(switches - 1, 0), longest
