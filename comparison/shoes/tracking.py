"""What a player can follow through a shuffle: the card behind an ace, and a slug of the old shoe.

Both are measured before the player's cut, which moves every card alike. Where to look is chosen on
one sample and scored on another, or the best of many places would look better than it is.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import reduce
from itertools import dropwhile

import numpy as np

from rifflelab.comparison.engine.simulation import Simulation, mean_of
from rifflelab.comparison.engine.uncertainty import widened, without_noise
from rifflelab.comparison.mixing.exact.formulas import random_gaps
from rifflelab.models.arrays import Decks, Floats, Ints, positions_of
from rifflelab.models.compiled.kernels import kernel
from rifflelab.models.interval import Interval, flattened
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.fixed import Turn
from rifflelab.models.routines.steps.own import as_written
from rifflelab.models.routines.steps.packets import DeckCut

FOLLOWING = range(1, 5)
"""The gaps at which a card still counts as following the one that it lay under."""
SLUG, SLUG_WINDOW = 26, 52
CHOOSING_SHOES, SCORING_SHOES, SHOES_PER_DRAW = 6000, 30_000, 60
MOST_DRAWS = 50
"""Each needs a table for every size of zone, which is where the time goes."""
PARTS_OF_A_SMALL_DECK = 8

SEQUENCED, SLUG_FOLLOWED = 0.05, 0.15
"""A chance this far above a random shoe's is called usable. A fifth as much is called a trace."""
TRACE = 0.2


class Ease(StrEnum):
    """Of tracking, easiest first."""

    USABLE = "usable"
    UNSURE = "unsure"
    TRACE = "trace"
    NONE = "none"


@dataclass(frozen=True)
class Trail:
    """The chance of finding what is followed `where` it is looked for, and a random shoe's."""

    where: range
    chance: Interval
    random: float
    usable_from: float

    @property
    def excess(self) -> float:
        return self.chance.value - self.random

    @property
    def ease(self) -> Ease:
        low, high = self.chance.low - self.random, self.chance.high - self.random
        if high >= self.usable_from:
            return Ease.USABLE if low >= self.usable_from else Ease.UNSURE
        return Ease.TRACE if high >= TRACE * self.usable_from else Ease.NONE


@dataclass(frozen=True, eq=False)
class Tracking:
    follower: Trail
    likeliest: Trail
    """The same for the four gaps in a row that hold the follower most often."""
    slug: Trail
    worst_slug: range
    """Its places in the old shoe."""
    gaps: Floats = field(repr=False)
    """The chance of each gap from -n to n: the follower's place less that of the card before."""
    landings: Floats = field(repr=False)
    """[old place, new place]"""

    @property
    def cards(self) -> int:
        return len(self.landings)

    @property
    def has_slugs(self) -> bool:
        """In a smaller deck, chance alone puts most of a slug in the places that are watched."""
        return self.cards >= 2 * SLUG_WINDOW

    @property
    def sequencing(self) -> Ease:
        """By the easier trail: hands that the recordings allow may favour other gaps."""
        return min(self.follower.ease, self.likeliest.ease, key=list(Ease).index)

    @property
    def excess(self) -> float:
        """Over chance, of both figures together."""
        return self.aces.excess + self.slug.excess * self.has_slugs

    @property
    def aces(self) -> Trail:
        """What a sequencer would use. Neat riffles and strips can put the follower elsewhere."""
        is_elsewhere = self.likeliest.excess > max(self.follower.excess, 0) + TRACE * SEQUENCED
        return self.likeliest if is_elsewhere else self.follower

    @property
    def part(self) -> int:
        """The cards in a part of the `map`. The last may have fewer."""
        return SLUG if self.has_slugs else -(-self.cards // PARTS_OF_A_SMALL_DECK)

    @property
    def map(self) -> Floats:
        """[old part, new part]: the share of the one that ends in the other."""
        starts = np.arange(0, self.cards, self.part)
        cards = np.add.reduceat(np.add.reduceat(self.landings, starts), starts, axis=1)
        return np.asarray(cards / cards.sum(axis=1, keepdims=True))

    def record(self) -> dict[str, object]:
        record: dict[str, object] = {}
        trails = {"follower": self.follower, "likeliest_gaps": self.likeliest, "slug": self.slug}
        for name, trail in trails.items():
            record |= flattened({name: trail.chance})
            record |= {f"{name}_kind": "simulated", f"{name}_random": trail.random}
        spread, random = GapSpread.of(self.gaps), GapSpread.of(random_gaps(self.cards))
        return record | {
            "follower_gap_quartiles": list(spread.quartiles),
            "follower_gap_sd": spread.sd,
            "follower_gap_sd_random": random.sd,
            "likeliest_gaps_at": [self.likeliest.where[0], self.likeliest.where[-1]],
            "slug_from": [self.worst_slug.start + 1, self.worst_slug.stop],
            "slug_to": [self.slug.where.start + 1, self.slug.where.stop],
            "sequencing": self.sequencing,
            "slug_tracking": self.slug.ease if self.has_slugs else None,
        }


@dataclass(frozen=True)
class GapSpread:
    quartiles: tuple[int, ...]
    sd: float

    @classmethod
    def of(cls, chances: Floats) -> "GapSpread":
        gaps = np.arange(len(chances)) - len(chances) // 2
        quartiles = gaps[chances.cumsum().searchsorted([0.25, 0.5, 0.75])]
        sd = np.sqrt(chances @ (gaps - chances @ gaps) ** 2)
        return cls(tuple(quartiles.tolist()), float(sd))


def random_follower(cards: int, gaps: range = FOLLOWING) -> float:
    return float(random_gaps(cards)[max(gaps.start + cards, 0) : gaps.stop + cards].sum())


def random_slug(cards: int) -> float:
    return min(SLUG_WINDOW / cards, 1.0)


def before_the_cut(routine: Routine) -> Routine:
    kept = dropwhile(
        lambda step: isinstance(as_written(step), DeckCut | Turn), reversed(routine.steps)
    )
    return Routine(tuple(kept)[::-1])


def track(simulation: Simulation) -> Tracking:
    routine, draws = before_the_cut(simulation.routine), simulation.draws[:MOST_DRAWS]
    simulation = replace(simulation, routine=routine, draws=draws)
    cards, choosing = simulation.cards, simulation.affordable(CHOOSING_SHOES)
    gaps, landings = _added(
        simulation.on_decks(lambda decks: _tally(positions_of(decks)), choosing, "where to look")
    )
    likeliest = _likeliest_gaps(gaps)[1]
    watched = {
        slug: _fullest(landings[slug.start : slug.stop].sum(axis=0), SLUG_WINDOW)
        for slug in _slugs(cards)
    }
    worst = max(watched, key=lambda slug: watched[slug][0])
    window = watched[worst][1]

    def scores(places: Decks) -> Floats:
        """[shoe, trail]"""
        gaps, slug = np.diff(places), places[:, worst.start : worst.stop]
        looks = (gaps, FOLLOWING), (gaps, likeliest), (slug, window)
        return np.column_stack(
            [((found >= where.start) & (found < where.stop)).mean(axis=1) for found, where in looks]
        )

    def as_fitted(decks: Decks) -> tuple[Floats, tuple[Ints, Ints]]:
        places = positions_of(decks)
        return scores(places), _tally(places)

    def under_a_draw(decks: Decks) -> Floats:
        """Other hands may have other best gaps."""
        places = positions_of(decks)
        means, gaps = scores(places).mean(axis=0), np.diff(places).ravel() + cards
        means[1] = _likeliest_gaps(np.bincount(gaps, minlength=2 * cards + 1))[0] / len(gaps)
        return np.asarray(means)

    shoes, per_draw = simulation.affordable(SCORING_SHOES), simulation.affordable(SHOES_PER_DRAW)
    chunks = simulation.on_decks(as_fitted, shoes, "tracking")
    drawn = simulation.on_draws(under_a_draw, per_draw, "tracking")
    scored = np.concatenate([each for each, _ in chunks]).T
    follower, elsewhere, slug = (
        widened(mean_of(own, 1), without_noise(under_draws, own.var() / per_draw))
        for own, under_draws in zip(scored, np.reshape(drawn, (-1, len(scored))).T, strict=True)
    )
    gaps, landings = _added([each for _, each in chunks])
    return Tracking(
        Trail(FOLLOWING, follower, random_follower(cards), SEQUENCED),
        Trail(likeliest, elsewhere, random_follower(cards, likeliest), SEQUENCED),
        Trail(window, slug, random_slug(cards), SLUG_FOLLOWED),
        worst,
        gaps / gaps.sum(),
        landings / shoes,
    )


def _slugs(cards: int) -> list[range]:
    """Where they do not divide the shoe, the last is its bottom cards, and overlaps."""
    size = min(SLUG, cards)
    starts = (min(start, cards - size) for start in range(0, cards, size))
    return [range(start, start + size) for start in starts]


def _likeliest_gaps(counts: Ints) -> tuple[int, range]:
    """All after the key card or all before it, and how many of the `counts` they hold."""
    cards = len(counts) // 2
    behind, after = _fullest(counts[cards + 1 :], len(FOLLOWING))
    ahead, before = _fullest(counts[cards - 1 :: -1], len(FOLLOWING))
    if ahead > behind:
        return ahead, range(-before.stop, -before.start)
    return behind, range(after.start + 1, after.stop + 1)


def _fullest(counts: Ints, width: int) -> tuple[int, range]:
    """The most that so many places in a row hold, and those places."""
    width = min(width, len(counts))
    held = np.convolve(counts, np.ones(width, dtype=np.int64), "valid")
    return int(held.max()), range(start := int(held.argmax()), start + width)


def _added(tallies: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    return reduce(lambda sums, more: (sums[0] + more[0], sums[1] + more[1]), tallies)


@kernel
def _tally(places: Decks) -> tuple[Ints, Ints]:
    """How often each gap and each landing came up."""
    cards = places.shape[1]
    gaps, landings = np.zeros(2 * cards + 1, dtype=np.int64), np.zeros((cards, cards), np.int64)
    for row in places:
        for card in range(cards):
            landings[card, row[card]] += 1
        for card in range(cards - 1):
            gaps[cards + row[card + 1] - row[card]] += 1
    return gaps, landings
