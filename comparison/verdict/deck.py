"""How many riffles bring the whole deck's distance under one half, from a fixed amount of work.

A proof wants many decks. An estimate wants anneals long enough to be quiet, and few decks will do.
So short trials find that length, and the rest of the work goes there.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from rifflelab.comparison.engine.runner import Workers
from rifflelab.comparison.mixing.deck_verdict import DeckVerdict, verdict_as_fitted
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.proof.annealer import MOST_CARDS, MOST_RIFFLES, AnnealBatch
from rifflelab.comparison.proof.brackets import DistanceLimits, Proof
from rifflelab.comparison.proof.midpoint import MOST_NOISE, Midpoint, midpoint_of
from rifflelab.comparison.proof.plan import FIRST_SWEEPS, NOISE_FALL

WANTED_NOISE = 0.8
LONGEST_STEP = 8
"""A trial foretells the noise of anneals up to so many times as long."""
BATCHES_A_ROUND = 2
"""Not the number of cores, so that every machine gives the same count."""
DECKS_A_BATCH = 16
"""At most, so that little is spent on anneals that prove too short."""
ROOM_TO_SPARE = 1 / 3
"""Where the quick tests find no more than this, the distance is usually well under one half."""
PROVABLE_CEILING = 0.4
"""Under this, a few dozen more decks make a proof."""


class DeckSearch:
    """For a study with no draws. `verdict` is what has been shown or estimated so far.

    `work` is in seconds of two ordinary cores, and `known` is what a proof has shown already. With
    `proves`, an estimate is taken on to a proof where that is cheap.
    """

    def __init__(
        self,
        study: MixingStudy,
        work: float,
        known: DeckVerdict | None = None,
        proves: bool = False,
    ) -> None:
        self.study, self.work_left, self.proves = study, work, proves
        self.table, self.proof = study.model.table(study.cards), Proof()
        self.midpoints: dict[int, Midpoint] = {}
        self._known = [verdict_as_fitted(study, THRESHOLD), *filter(None, [known])]
        self.verdict = self.proved

    @property
    def proved(self) -> DeckVerdict:
        found = [*self._known, self.proof.verdict(THRESHOLD)]
        at_least = max(each.at_least for each in found)
        enough = (each.enough for each in found if each.enough and each.enough >= at_least)
        return replace(found[0], at_least=at_least, enough=min(enough, default=None))

    def find_enough(self, floor: int) -> None:
        """Any count up to `floor` is as good as `floor` itself, so the easiest of them is tried."""
        if self.verdict.enough or self.verdict.at_least >= MOST_RIFFLES:
            return
        riffles = self.verdict.at_least + 1
        while riffles < min(floor, MOST_RIFFLES) and self._lower(riffles) > ROOM_TO_SPARE:
            riffles += 1
        while True:
            self._try(riffles, lingers=False)
            is_quiet = riffles in self.midpoints and self.midpoints[riffles].noise <= MOST_NOISE
            if self.verdict.enough or not is_quiet:
                return
            riffles += 1

    def narrow(self, floor: int) -> None:
        """Down from the count that is enough, for as long as the work lasts."""
        while (enough := self.verdict.enough) and enough > max(floor, self.verdict.at_least):
            self._try(enough - 1, lingers=True)
            if self.verdict.enough == enough:
                return

    def midpoints_after(self, riffles: int, most_noise: float = MOST_NOISE) -> Iterator[Midpoint]:
        """Ever firmer, until the work runs out or cannot bring the anneals down to that noise."""
        if riffles > MOST_RIFFLES or self.study.cards > MOST_CARDS:
            return
        limits = self.proof.annealed.setdefault(riffles, DistanceLimits(riffles))
        lower, stream = self._lower(riffles), self.study.stream.at("verdict", riffles)
        while sweeps := self._next_length(limits, most_noise):
            numbers = range(limits.batches, limits.batches + BATCHES_A_ROUND)
            batches = [self._batch(riffles, sweeps, number) for number in numbers]
            with Workers() as pool:
                for batch, running in [(batch, pool.submit(batch.run)) for batch in batches]:
                    limits.add(batch, running.result(), lower, lengthens=False)
                    self.work_left -= batch.work
            self.midpoints[riffles] = midpoint_of(limits.plan.recent, lower, stream.rng())
            yield self.midpoints[riffles]

    def _try(self, riffles: int, *, lingers: bool) -> None:
        """Unless it `lingers`, a count that looks too close to call is left for the next."""
        is_enough = None
        # Far from the threshold, even noisy anneals can show that a count is enough.
        for found in self.midpoints_after(riffles, MOST_NOISE * (1 if lingers else 2)):
            is_enough = found.is_under(THRESHOLD)
            is_close = found.noise <= MOST_NOISE and found.value + found.error > THRESHOLD
            if is_enough and self.proves and found.ceiling < PROVABLE_CEILING:
                if (self.proved.enough or inf) <= riffles:
                    break
            elif is_enough is not None or found.is_quotable or (is_close and not lingers):
                break
        if is_enough:
            self.verdict = replace(self.verdict, enough=riffles)
        elif is_enough is not None:
            self.verdict = replace(self.verdict, at_least=riffles + 1)

    def _next_length(self, limits: DistanceLimits, most_noise: float) -> int | None:
        """None if a round of anneals that are quiet enough would cost more than is left."""
        if (last := self.midpoints.get(limits.riffles)) is None:
            return FIRST_SWEEPS if self.work_left > 0 else None
        sweeps = limits.plan.sweeps
        one_round = BATCHES_A_ROUND * self._batch(limits.riffles, sweeps, 0).work
        if last.noise <= WANTED_NOISE * MOST_NOISE:  # a noise from few decks is itself rough
            return sweeps if one_round <= self.work_left else None
        times = (last.noise / WANTED_NOISE) ** (1 / NOISE_FALL)
        least = AnnealBatch(self.table, limits.riffles, sweeps, True, self.study.stream).work
        affordable = self.work_left / (BATCHES_A_ROUND * least)
        if last.noise * max(affordable, 1) ** -NOISE_FALL > most_noise or affordable < 1:
            return None
        if times > 2 * LONGEST_STEP and affordable > 4 * LONGEST_STEP:
            return sweeps * LONGEST_STEP
        return round(sweeps * min(times, affordable)) if affordable > 2 else None

    def _batch(self, riffles: int, sweeps: int, number: int) -> AnnealBatch:
        stream = self.study.stream.at("verdict", riffles, number)
        return AnnealBatch(self.table, riffles, sweeps, True, stream).of_usual_size(DECKS_A_BATCH)

    def _lower(self, riffles: int) -> float:
        return self.proof.tested.setdefault(riffles, self.study.after(riffles).lower)
