"""An audit of some orders: each sign beside chance, and what a pass could have missed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from math import ceil

import numpy as np
from scipy.special import ndtri

from rifflelab.comparison.audit.chance import (
    FALSE_ALARMS,
    RandomDecks,
    Shuffler,
    bonferroni,
    random_decks,
)
from rifflelab.comparison.audit.signs import AuditSign, count_signs, exact_laws
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.models.arrays import Decks, Ints
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.routines.routine import ONE_RIFFLE
from rifflelab.models.routines.steps.uniform import Uniform
from rifflelab.models.threads import Order

MOST_TRIALS = 1000
"""The time taken grows with them, and so many already catch flaws that no player could use."""
CLEARLY = 0.01
"""A p-value over this is slight evidence."""
RELIABLY = 0.8
"""A flaw that is caught less often than this could have been missed."""
AUDITS_FOR_POWER = 1000
_STAYING_SHARES = (1, 0.75, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05)


@dataclass(frozen=True)
class SignTest:
    """The figures are for one deck, on average, unless the sign is of all the decks together."""

    sign: AuditSign
    observed: float
    random: float
    p_value: float
    """Allowing for how many signs were looked at."""
    is_exact: bool


@dataclass(frozen=True)
class Missed:
    """The worst flaws of two kinds that so few trials would not reliably catch."""

    riffles: int
    riffles_pass: float
    trials_to_catch: int
    """So many GSR riffles pass this share of audits, and this many trials would catch them."""
    bottom_stays: float | None
    bottom_passes: float | None
    """A bottom card that stays so often passes this share. None if every share tried is caught."""


@dataclass(frozen=True, eq=False)
class Audit:
    trials: int
    tests: tuple[SignTest, ...]
    went: Ints
    """How often the card from [place] ended at [place]."""
    missed: Missed | None
    """None if the shuffle was caught."""

    @property
    def cards(self) -> int:
        return len(self.went)

    @property
    def p_value(self) -> float:
        return min(test.p_value for test in self.tests)

    @property
    def giveaways(self) -> list[SignTest]:
        """Clearest first."""
        return sorted(
            (one for one in self.tests if one.p_value <= FALSE_ALARMS), key=lambda one: one.p_value
        )


def audit_of(orders: Sequence[Order], stream: Stream) -> Audit:
    """Each order is one shuffle's, as the starting position of each card."""
    decks = np.array(orders, dtype=np.int16)
    trials, cards = decks.shape
    chance, counts = random_decks(cards, trials, stream.at("audit")), count_signs(decks, trials)
    p_values = bonferroni(chance.p_values(counts)[0])
    tests = []
    for sign, seen, p_value in zip(AuditSign, counts[0].tolist(), p_values.tolist(), strict=True):
        among, usual = trials if sign.is_by_deck else 1, chance.laws[sign].mean
        tests.append(
            SignTest(sign, seen / among, usual / among, p_value, sign in exact_laws(cards))
        )
    went = np.zeros((cards, cards), dtype=np.int64)
    np.add.at(went, (decks, np.arange(cards)), 1)
    missed = _missed_by(chance, stream.at("missed")) if p_values.min() > FALSE_ALARMS else None
    return Audit(trials, tuple(tests), went, missed)


def seem_restarted(chains: Sequence[Sequence[Order]], stream: Stream) -> bool:
    """Whether orders that were read as chains each began from their chain's first start.

    A poor shuffle then passes, since each order is set beside another shuffled one. If the
    chains are true and the shuffle is good, they are as random from the first start too.
    """
    from_first = [
        deck
        for chain in chains
        for deck in accumulate(np.array(chain, dtype=np.int16), lambda deck, order: deck[order])
    ]
    decks = np.array(from_first)
    trials, cards = decks.shape
    p_values = random_decks(cards, trials, stream.at("audit")).p_values(count_signs(decks, trials))
    return len(chains) < trials and bool(bonferroni(p_values).min() <= CLEARLY)


def _gsr_riffles(riffles: int, cards: int) -> Shuffler:
    return ONE_RIFFLE.repeated(riffles).shuffle(Gsr(), cards).apply


def keeping_the_bottom_card(share: float) -> Shuffler:
    """Perfect, but that the bottom card stays in that share of the decks."""

    def shuffle(decks: Decks, rng: np.random.Generator) -> Decks:
        shuffled, luck = Uniform().apply(decks, rng), 1 / decks.shape[1]
        kept = rng.random(len(decks)) < (share - luck) / (1 - luck)
        shuffled[kept, :-1] = Uniform().apply(decks[kept, :-1], rng)
        shuffled[kept, -1] = decks[kept, -1]
        return shuffled

    return shuffle


def _missed_by(chance: RandomDecks, stream: Stream) -> Missed:
    def passes(shuffler: Shuffler) -> float:
        return 1 - chance.share_caught(shuffler, AUDITS_FOR_POWER, stream)

    cards = chance.cards
    riffled = ((riffles, passes(_gsr_riffles(riffles, cards))) for riffles in count(1))
    riffles, share = next(each for each in riffled if each[1] > 1 - RELIABLY)
    shares = (each for each in _STAYING_SHARES if each > 2 / cards)
    sticky = ((stays, passes(keeping_the_bottom_card(stays))) for stays in shares)
    bottom = next((each for each in sticky if each[1] > 1 - RELIABLY), (None, None))
    return Missed(riffles, share, max(_trials_to_catch(riffles, cards), chance.trials + 1), *bottom)


def _trials_to_catch(riffles: int, cards: int) -> int:
    """Reliably, by the threads alone and the normal approximation."""
    shortfall = (cards + 1) / 2 - gsr_law(cards, riffles).chances @ np.arange(1, cards + 1)
    reach = ndtri(1 - FALSE_ALARMS / len(AuditSign) / 2) + ndtri(RELIABLY)
    return ceil((reach / shortfall) ** 2 * (cards + 1) / 12)
