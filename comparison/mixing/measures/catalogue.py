"""The measures, by name."""

from collections.abc import Iterable
from functools import partial

from rifflelab.comparison.mixing.measures.figure import Measure
from rifflelab.comparison.mixing.measures.groups import colours, suits
from rifflelab.comparison.mixing.measures.information import information
from rifflelab.comparison.mixing.measures.matching import matching
from rifflelab.comparison.mixing.measures.old_order import neighbours, single_cards, threads
from rifflelab.comparison.mixing.measures.separation import separation
from rifflelab.models.refusal import Refusal

MEASURES: dict[str, Measure] = {
    "cards": single_cards,
    "colours": colours,
    "suits": suits,
    "neighbours": neighbours,
    "threads": threads,
    "separation": separation,
    "information": information,
    "matching": matching,
}
TRACKING = "tracking"
"""It is asked for like the rest, but has an answer of its own, in `comparison/shoes/`."""
ONLY_SIMULATED = ("neighbours", "threads")
"""These need no exact law for single cards."""
_OTHER_NAMES = {"colors": "colours", "neighbors": "neighbours", "entropy": "information"}


def measure_names(names: Iterable[str], every: Iterable[str] = MEASURES) -> list[str]:
    """Each given may be a list with commas, or `all` for `every` one and tracking."""
    chosen: list[str] = []
    for typed in (piece.strip() for name in names for piece in name.split(",")):
        name = _OTHER_NAMES.get(typed.casefold(), typed.casefold())
        if name not in (*MEASURES, TRACKING, "all"):
            raise Refusal(
                f"There is no measure called {typed!r}.",
                f"Choose from: {', '.join(MEASURES)}, {TRACKING}, all.",
            )
        chosen += [*every, TRACKING] if name == "all" else [name]
    return list(dict.fromkeys(chosen))


def measures_named(names: Iterable[str], among: float | None = None) -> dict[str, Measure]:
    """`among` decks asks for `matching`."""
    chosen = {name: MEASURES[name] for name in measure_names(names) if name != TRACKING}
    if among is not None:
        chosen["matching"] = partial(matching, among=among)
    return chosen
