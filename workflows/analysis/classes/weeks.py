"""A class week by week: what was counted in each one's riffles, with no model."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import ndtri

from rifflelab.fitting.counted.describe import describe_drops
from rifflelab.fitting.gather import gather
from rifflelab.fitting.results import Drops
from rifflelab.models.interval import NORMAL_QUANTILE, TAIL, Interval
from rifflelab.models.recording import Observation
from rifflelab.models.standard import Gauge
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.selection import Selection

FOLLOWED = (Gauge.SINGLES, Gauge.BOTTOM_STAYS, Gauge.TOP_STAYS)


def shares_in(drops: Drops) -> dict[Gauge, Interval]:
    counted = (drops.packet_shares[0], drops.bottom_stays, drops.top_stays)
    return dict(zip(FOLLOWED, counted, strict=True))


@dataclass(frozen=True)
class OneWeek:
    riffles: int
    shares: dict[Gauge, Interval]


@dataclass(frozen=True)
class WeeklyChange:
    """From someone's first week to their last."""

    who: str
    gauge: Gauge
    first: Interval
    last: Interval

    @property
    def rose(self) -> bool:
        return self.last.value > self.first.value


@dataclass(frozen=True)
class ClassWeeks:
    people: dict[str, dict[datetime.date, OneWeek]]
    """Each week goes by its Monday, the earliest first."""
    undated: Sequence[str]
    """Who has riffles that are in no week."""

    @property
    def mondays(self) -> list[datetime.date]:
        return sorted({monday for weeks in self.people.values() for monday in weeks})

    @property
    def clear_changes(self) -> list[WeeklyChange]:
        """A class has many chances to show one by luck, so the 5% is shared among them all."""
        changes = [
            WeeklyChange(
                who, gauge, weeks[min(weeks)].shares[gauge], weeks[max(weeks)].shares[gauge]
            )
            for who, weeks in self.people.items()
            for gauge in FOLLOWED
            if len(weeks) > 1
        ]

        def is_clear(change: WeeklyChange) -> bool:
            moved = change.last.minus(change.first)
            arm = moved.value - moved.low if change.rose else moved.high - moved.value
            return abs(moved.value) > arm * float(ndtri(1 - TAIL / len(changes))) / NORMAL_QUANTILE

        return list(filter(is_clear, changes))


def weeks_of(selections: Sequence[Selection], lab: Lab) -> ClassWeeks:
    people: dict[str, dict[datetime.date, OneWeek]] = {}
    undated = []
    lab.progress.expect(len(selections))
    for selection in selections:
        lab.progress.begin(f"The weeks of {selection.who}")
        seen: dict[datetime.date, list[Observation]] = defaultdict(list)
        for recording in selection.recordings:
            if day := recording.sitting.date:
                seen[day - datetime.timedelta(day.weekday())].append(recording.observation)
            elif recording.observation.riffles:
                undated.append(selection.who)
        people[selection.who] = weeks = {}
        for monday in sorted(seen):
            evidence = gather(seen[monday], lab.stream.at("week", monday.toordinal()).rng())
            if drops := describe_drops(evidence):
                weeks[monday] = OneWeek(int(evidence.riffles.sum()), shares_in(drops))
    return ClassWeeks(people, list(dict.fromkeys(undated)))
