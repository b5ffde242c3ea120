"""`trick` and `mix`: one question, put under several estimates."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rifflelab.comparison.gsr_mixing import gsr_riffles_needed
from rifflelab.comparison.mixing import MAX_RIFFLES, Mixing, MixingStudy, Verdict
from rifflelab.comparison.success import TRIALS, success_rates
from rifflelab.comparison.tricks.trick import Trick
from rifflelab.comparison.uncertainty import riffle_model_of
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.lab import Lab

if TYPE_CHECKING:
    import pandas as pd

TRICK_RIFFLES = range(2, 7)
TRIALS_RANGE = (100, 100_000_000)

Riffles = int | str | Iterable[int] | None
"""One count, several, or text such as `3-8`."""


@dataclass(frozen=True)
class Answer(ABC):
    estimates: Sequence[Estimate]
    cards: int

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.estimates for note in each.notes))

    @property
    def cautions(self) -> list[str]:
        found = [caution for each in self.estimates for caution in each.cautions]
        if others := [each for each in self.estimates if each.cards not in (None, self.cards)]:
            measured = ", ".join(f"{each.name} at {each.cards}" for each in others)
            found.append(
                f"Results for {self.cards} cards are an extrapolation for models that come from "
                f"another deck size: {measured}."
            )
        return list(dict.fromkeys(found))

    @abstractmethod
    def records(self) -> list[dict[str, object]]:
        """One flat record for each model and riffle count."""

    def to_frame(self) -> "pd.DataFrame":
        """One row for each model and riffle count."""
        import pandas as pd

        return pd.DataFrame(self.records())


@dataclass(frozen=True)
class TrickAnswer(Answer):
    trick: Trick
    trials: int
    rates: Sequence[dict[int, Interval]]
    """For each estimate, by riffle count."""

    def records(self) -> list[dict[str, object]]:
        return [
            {
                "model": estimate.name,
                "riffles": riffles,
                "value": rate.value,
                "low": rate.low,
                "high": rate.high,
                "kind": "simulated",
            }
            for estimate, rates in zip(self.estimates, self.rates, strict=True)
            for riffles, rate in rates.items()
        ]


@dataclass(frozen=True)
class MixAnswer(Answer):
    mixings: Sequence[Sequence[Mixing]]
    """For each estimate, by riffle count."""
    verdicts: Sequence[Verdict]

    def records(self) -> list[dict[str, object]]:
        return [
            {"model": estimate.name, **mixing.record()}
            for estimate, mixings in zip(self.estimates, self.mixings, strict=True)
            for mixing in mixings
        ]


def ask_trick(
    trick: Trick,
    estimates: Sequence[Estimate],
    riffles: Riffles,
    lab: Lab,
    trials: int | None = None,
) -> TrickAnswer:
    cards, counts = deck_size(estimates, lab), riffle_counts(riffles) or TRICK_RIFFLES
    trials = TRIALS if trials is None else trials
    fewest, most = TRIALS_RANGE
    if not fewest <= trials <= most:
        raise Refusal(f"Give {fewest} to {most:,} trials, not {trials:,}.")
    trick.protocol(cards)
    lab.progress.expect(len(estimates))
    rates = []
    for estimate in estimates:
        lab.progress.begin(f"Performing {trick.title} under {estimate.name}")
        found = success_rates([trick], estimate, counts, cards, lab.stream, trials)
        rates.append({count: found[trick.name, count] for count in counts})
    return TrickAnswer(estimates, cards, trick, trials, rates)


def ask_mix(estimates: Sequence[Estimate], riffles: Riffles, lab: Lab) -> MixAnswer:
    for estimate in estimates:
        riffle_model_of(estimate)  # refuses a replay before any time is spent
    cards = deck_size(estimates, lab)
    usual = gsr_riffles_needed(cards)
    counts = riffle_counts(riffles) or range(max(usual - 3, 1), usual + 4)
    lab.progress.expect(len(estimates) * (len(counts) + 1))
    mixings, verdicts = [], []
    for estimate in estimates:
        study = MixingStudy(estimate, cards, lab.stream)
        for count in counts:
            lab.progress.begin(f"Mixing under {estimate.name}, {count} riffles")
            study.after(count)
        lab.progress.begin(f"Riffles needed under {estimate.name}")
        verdicts.append(study.verdict())
        mixings.append([study.after(count) for count in counts])
    return MixAnswer(estimates, cards, mixings, verdicts)


def deck_size(estimates: Sequence[Estimate], lab: Lab) -> int:
    """As asked; else that of the first recorded hands; else 52."""
    if not estimates:
        raise Refusal("No model was given. Name at least one, such as gsr.")
    if lab.cards is not None:
        return checked_size(lab.cards)
    recorded = (each.cards for each in estimates if each.cards and each.uncertainty)
    return next(recorded, STANDARD_DECK)


def riffle_counts(riffles: Riffles) -> list[int]:
    """Sorted, without repeats; empty for None."""
    if riffles is None:
        return []
    if isinstance(riffles, Iterable) and not isinstance(riffles, str):
        riffles = ",".join(map(str, riffles))
    counts: set[int] = set()
    for piece in str(riffles).split(","):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\u2013]\s*(\d{1,9})\s*)?", piece)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= MAX_RIFFLES:
            raise Refusal(
                f"Cannot use {piece!r} as riffles. Give counts from 1 to {MAX_RIFFLES}, "
                "like 3, or 3-8, or 3,5,7."
            )
        counts.update(range(first, last + 1))
    return sorted(counts)
