"""The laws that some packet shuffles allow. Counts, sizes and strays are independent parts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import log

import numpy as np
import scipy  # which loads `optimize` and `stats` on first use
from scipy.special import softmax

from rifflelab.models.arrays import Floats
from rifflelab.models.packets.law import MOST_LOG_RATIO, PacketLaw, count_log_chances
from rifflelab.models.packets.table import Packets, PacketTable

SIZE_PRIORS = {"evenness": (1.5, 2.0), "first": (0.0, 1.5), "last": (0.0, 1.5), "drift": (0.0, 1.5)}
"""Normal, and wide: from an overhand's ragged packets to a dealer's even ones."""
COUNT_SPREAD_PRIOR = (log(0.2), 1.0)
"""Normal, for the logarithm of the count's standard deviation as a share of its centre."""
STRAY_PRIOR = (0.5, 4.5)
"""Beta: most hands seldom let a packet stray."""

_ALWAYS_TWO = PacketLaw(2, 0.01)
_PROPOSALS_A_DRAW = 4
_PROPOSAL_FREEDOM = 4
"""Degrees of freedom of the proposals, whose tails must outlast the posterior's."""
_GRID, _ZOOMS, _NATS_TO_KEEP = 48, 3, 12
_STEP = 0.02


@dataclass(frozen=True)
class Strays:
    landed: int
    possible: int
    """The packets that landed out of turn, and those that could have."""


def posterior_laws(
    packets: Packets,
    strays: Strays,
    cards: int,
    draws: int,
    rng: np.random.Generator,
    *,
    is_a_cut: bool,
) -> list[PacketLaw]:
    """The likeliest, and then that many draws from the posterior."""
    if is_a_cut:  # with two packets, the first one's size says all
        return [
            replace(_ALWAYS_TWO, **one)
            for one in _sizes(packets, cards, ("evenness", "first"), draws, rng)
        ]
    few, many = STRAY_PRIOR
    straying = rng.beta(few + strays.landed, many + strays.possible - strays.landed, draws)
    parts = zip(
        _counts(packets, cards, draws, rng).tolist(),
        _sizes(packets, cards, tuple(SIZE_PRIORS), draws, rng),
        [strays.landed / max(strays.possible, 1), *straying.tolist()],
        strict=True,
    )
    return [PacketLaw(centre, sd, **sizes, stray=stray) for (centre, sd), sizes, stray in parts]


def _counts(packets: Packets, cards: int, draws: int, rng: np.random.Generator) -> Floats:
    """Centres and sds, from a grid. Counts that never vary have no peak for a search to climb."""
    tally = np.bincount(packets.counts, minlength=cards + 1)[2:]
    ranges = [(0.0, log(cards)), (log(0.1), log(cards))]
    for _ in range(_ZOOMS):
        axes = [np.linspace(low, high, _GRID) for low, high in ranges]
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        centre, sd = np.exp(grid.T[..., None])
        prior = (grid[:, 1] - grid[:, 0] - COUNT_SPREAD_PRIOR[0]) / COUNT_SPREAD_PRIOR[1]
        logs = count_log_chances(centre, sd, cards) @ tally - prior**2 / 2
        kept = grid[logs > logs.max() - _NATS_TO_KEEP].T
        ranges = [
            (max(each.min() - step, axis[0]), min(each.max() + step, axis[-1]))
            for each, axis in zip(kept, axes, strict=True)
            for step in [axis[1] - axis[0]]
        ]
    return np.asarray(np.exp(grid[[logs.argmax(), *rng.choice(len(grid), draws, p=softmax(logs))]]))


def _sizes(
    packets: Packets, cards: int, names: tuple[str, ...], draws: int, rng: np.random.Generator
) -> list[dict[str, float]]:
    """By importance resampling, from Student's t at the mode."""
    means, sds = np.transpose([SIZE_PRIORS[name] for name in names])
    counts = np.unique(packets.counts)

    def named(values: Floats) -> dict[str, float]:
        return dict(zip(names, values.clip(-MOST_LOG_RATIO, MOST_LOG_RATIO).tolist(), strict=True))

    def cost(values: Floats) -> float:
        """Minus the log posterior, but for a constant."""
        table = PacketTable(replace(_ALWAYS_TWO, **named(values)), cards, counts)
        return float(
            np.sum(((values - means) / sds) ** 2) / 2 - table.size_log_chances(packets).sum()
        )

    mode = scipy.optimize.minimize(
        cost, means, method="L-BFGS-B", bounds=[(-MOST_LOG_RATIO, MOST_LOG_RATIO)] * len(names)
    ).x
    curvatures, axes = np.linalg.eigh(_curvature(cost, mode))
    spread = axes / np.maximum(curvatures, sds.max() ** -2) @ axes.T
    proposal = scipy.stats.multivariate_t(mode, spread, _PROPOSAL_FREEDOM)
    proposed = proposal.rvs(_PROPOSALS_A_DRAW * draws, random_state=rng)
    weights = softmax(-np.array(list(map(cost, proposed))) - proposal.logpdf(proposed))
    return list(map(named, [mode, *rng.choice(proposed, draws, p=weights)]))


def _curvature(function: Callable[[Floats], float], at: Floats) -> Floats:
    steps = _STEP * np.eye(len(at))

    def across(one: Floats, other: Floats) -> float:
        corners = ((1, 1), (1, -1), (-1, 1), (-1, -1))
        return sum(a * b * function(at + a * one + b * other) for a, b in corners)

    return np.array([[across(one, other) / (4 * _STEP**2) for other in steps] for one in steps])
