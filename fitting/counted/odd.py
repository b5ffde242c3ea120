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

CUT_ALARMS, DROP_ALARMS = 0.015, 0.006
"""The chance that a measure names any recording of a good set. The cut's law is the best known."""
FEWEST_OTHERS = 2
MOST_ODD_SHARE, MOST_ODD = 0.2, 50
"""Any more than that are a second way of shuffling, not slips."""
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
    false_alarms: float = DROP_ALARMS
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
        if set(measure.recordings) <= set(measure.recordings[odd]):
            continue  # a lone deck order holds several riffles, but has no others to be unlike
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
        if chance * count < measure.false_alarms:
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
    yield _Measure(
        features.CUT, recordings, cuts, cuts, sqrt(cards) / 2, 1.0, CUT_ALARMS, WILD_CUT_SHARE
    )

    recordings, patterns = evidence.recording_of_row[with_drops], evidence.patterns[with_drops]
    # A riffle whose half ran out at once says too little of its drops. Its cut will show it.
    choices, switches = _inner_drops(patterns)
    if (enough := choices >= cards / 4).any():
        yield _neatness(recordings[enough], choices[enough], switches[enough])
    longest = _longest_free_packet(patterns)
    yield _Measure(
        features.LONGEST_PACKET,
        recordings[longest > 0],
        longest[longest > 0],
        np.log(longest[longest > 0]),
        usual_sd=USUAL_LOG_PACKET_SD,
        least_sd=0.8 * USUAL_LOG_PACKET_SD,
        only_high=True,
    )


def _neatness(recordings: Ints, choices: Ints, switches: Ints) -> _Measure:
    # Anscombe's arcsine gives a binomial share this sd, whatever its chance.
    neatness = np.arcsin(np.sqrt((switches + 3 / 8) / (choices + 3 / 4)))
    binomial_sd = 0.5 / sqrt(choices.mean())
    return _Measure(
        features.MEAN_PACKET,
        recordings,
        (choices + 1) / (switches + 1),
        neatness,
        usual_sd=hypot(binomial_sd, USUAL_NEATNESS_SD),
        least_sd=1.2 * binomial_sd,
    )


def _inner_drops(patterns: Patterns) -> tuple[Ints, Ints]:
    """The drops between the end packets, and the switches among them.

    The last packet falls because a half is empty, and the first is long in a mash.
    """
    ends_packet = patterns[:, 1:] != patterns[:, :-1]
    below_top = np.logical_or.accumulate(ends_packet, axis=1)
    above_bottom = np.logical_or.accumulate(ends_packet[:, ::-1], axis=1)[:, ::-1]
    choices, switches = (below_top & above_bottom).sum(axis=1), ends_packet.sum(axis=1)
    return np.maximum(choices - 2, 0), np.maximum(switches - 2, 0)


def _longest_free_packet(patterns: Patterns) -> Ints:
    """Of those that fell while both halves held cards, which is all but the top one."""
    ends_packet = patterns[:, 1:] != patterns[:, :-1]
    gaps = np.arange(ends_packet.shape[1], dtype=np.int16)
    is_free = np.logical_or.accumulate(ends_packet, axis=1)
    packet_began = np.maximum.accumulate(np.where(ends_packet, gaps, 0), axis=1)
    return np.asarray((is_free * (gaps - packet_began + 1)).max(axis=1))
