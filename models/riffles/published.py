"""Reference shufflers: `clump` models solved to match published packet shares."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.optimize import brentq, least_squares

from rifflelab.models.arrays import Floats
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.clump import PACKET_TERMS, Clump

ASSUMED_CUT_SD = 2.0
CUT_SD_RANGE = (0.5, 8.0)
SHARE_TOLERANCE = 0.005
"""Published shares are whole percentages."""


@dataclass(frozen=True)
class Published:
    shares: tuple[float, ...]
    cut_sd: float = ASSUMED_CUT_SD
    who: str = ""
    source: str = ""


@cache
def reference_shufflers() -> dict[str, Published]:
    text = (files("rifflelab.data") / "shufflers.toml").read_text(encoding="utf-8")
    return {
        name: Published(**{**entry, "shares": tuple(entry["shares"])})
        for name, entry in tomllib.loads(text).items()
    }


@cache
def solve(published: Published) -> Clump:
    """One coefficient for each share, up to four; the last also serves all longer packets."""
    spread = _cut_spread(published.cut_sd)
    shares = np.array(published.shares[: len(PACKET_TERMS)])

    def model(values: Floats) -> Clump:
        return Clump(cut_spread=spread, **dict(zip(PACKET_TERMS, values, strict=False)))

    def misses(values: Floats) -> Floats:
        return np.asarray(
            model(values).table(STANDARD_DECK).packet_shares()[: len(shares)] - shares
        )

    found = least_squares(misses, np.zeros(len(shares)), bounds=(-10, 10), gtol=1e-12)
    if np.abs(found.fun).max() > SHARE_TOLERANCE:
        nearest = ",".join(f"{100 * share:.0f}" for share in found.fun + shares)
        raise Refusal(
            f"No riffle of {STANDARD_DECK} cards with a cut of sd {published.cut_sd:g} has those "
            f"packet shares: an uneven cut leaves some long packets. The nearest are {nearest}.",
            "Use those, or assume a tighter cut by adding `:cut-sd=1`.",
        )
    return model(found.x)


def _cut_spread(cut_sd: float) -> float:
    low, high = CUT_SD_RANGE
    if not low <= cut_sd <= high:
        raise Refusal(f"`cut-sd` must be between {low:g} and {high:g} cards, not {cut_sd:g}.")

    def miss(spread: float) -> float:
        return Clump(cut_spread=spread).table(STANDARD_DECK).cut_mean_and_sd()[1] - cut_sd

    return float(brentq(miss, -6, 2))
