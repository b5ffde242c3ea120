"""What chance does to the signs in so many decks, and so the p-value of an audit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rifflelab.comparison.audit.signs import AuditSign, count_signs, exact_laws
from rifflelab.comparison.engine.runner import CARDS_PER_CHUNK, Stream, run_all
from rifflelab.models.arrays import Decks, Floats, new_decks
from rifflelab.models.routines.steps.uniform import Uniform

FALSE_ALARMS = 0.05
SIMULATED_AUDITS = 9999
_NEGLIGIBLE = 1e-150

Shuffler = Callable[[Decks, np.random.Generator], Decks]


@dataclass(frozen=True, eq=False)
class NullLaw:
    """Rising values of one sign, and the chance of each if every order is equally likely."""

    values: Floats
    chances: Floats
    unseen: float
    """The weight that the observed value has in its own tail, so that no p-value is too small."""

    @property
    def mean(self) -> float:
        return float(self.values @ self.chances / self.chances.sum())

    def p_values(self, seen: Floats, *, is_two_sided: bool) -> Floats:
        at_least = np.append(self.chances[::-1].cumsum()[::-1], 0.0)
        at_most = np.append(0.0, self.chances.cumsum())
        high = at_least[self.values.searchsorted(seen)] + self.unseen
        low = at_most[self.values.searchsorted(seen, side="right")] + self.unseen
        return np.asarray(np.minimum(2 * np.minimum(low, high) if is_two_sided else high, 1.0))


@dataclass(frozen=True, eq=False)
class RandomDecks:
    cards: int
    trials: int
    laws: dict[AuditSign, NullLaw]

    def p_values(self, counts: Floats) -> Floats:
        """[audit, sign], each by itself."""
        return np.column_stack(
            [
                self.laws[sign].p_values(seen, is_two_sided=sign.is_two_sided)
                for sign, seen in zip(AuditSign, counts.T, strict=True)
            ]
        )

    def share_caught(self, shuffler: Shuffler, audits: int, stream: Stream) -> float:
        counts = simulated_signs(shuffler, self.cards, self.trials, audits, stream)
        return float(np.mean(bonferroni(self.p_values(counts).min(axis=1)) <= FALSE_ALARMS))


def bonferroni(p_values: Floats) -> Floats:
    """Allowing for all the signs. It holds however they go together, and errs towards a pass."""
    return np.minimum(len(AuditSign) * p_values, 1.0)


@lru_cache(maxsize=8)
def random_decks(cards: int, trials: int, stream: Stream) -> RandomDecks:
    simulated = simulated_signs(Uniform().apply, cards, trials, SIMULATED_AUDITS, stream)
    exact, each, laws = exact_laws(cards), 1 / (SIMULATED_AUDITS + 1), {}
    for sign, counts in zip(AuditSign, simulated.T, strict=True):
        if sign in exact:
            least, chances = _law_of_sum(exact[sign], trials)
            laws[sign] = NullLaw(least + np.arange(len(chances), dtype=float), chances, _NEGLIGIBLE)
        else:
            values, times = np.unique(counts, return_counts=True)
            laws[sign] = NullLaw(values, times.astype(float) * each, each)
    return RandomDecks(cards, trials, laws)


def simulated_signs(
    shuffler: Shuffler, cards: int, trials: int, audits: int, stream: Stream
) -> Floats:
    """[audit, sign]"""
    size = max(CARDS_PER_CHUNK // (cards * trials), 1)

    def chunk(done: int) -> Floats:
        decks = new_decks(min(size, audits - done) * trials, cards)
        return count_signs(shuffler(decks, stream.at(done).rng()), trials)

    return np.concatenate(run_all(chunk, range(0, audits, size)))


def _law_of_sum(chances: Floats, times: int) -> tuple[int, Floats]:
    """Its least value, and the chances from there up. A Fourier transform would lose the tails."""
    least, total = 0, chances
    if times > 1:
        least, half = _law_of_sum(chances, times // 2)
        least, total = 2 * least, np.convolve(half, half)
        total = np.convolve(total, chances) if times % 2 else total
    first, *_, last = np.flatnonzero(total > _NEGLIGIBLE).tolist()
    return least + first, total[first : last + 1]
