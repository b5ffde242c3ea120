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
_OTHER_NAMES = {"colors": "colours", "neighbors": "neighbours", "entropy": "information"}


def measures_named(names: Iterable[str], among: float | None = None) -> dict[str, Measure]:
    """Each name may be `all` or a list with commas. `among` decks asks for `matching`."""
    chosen: dict[str, Measure] = {}
    for typed in (piece.strip() for name in names for piece in name.split(",")):
        name = _OTHER_NAMES.get(typed.casefold(), typed.casefold())
        if name != "all" and name not in MEASURES:
            raise Refusal(
                f"There is no measure called {typed!r}.",
                f"Choose from: {', '.join(MEASURES)}, all.",
            )
        chosen |= MEASURES if name == "all" else {name: MEASURES[name]}
    if among is not None:
        chosen["matching"] = partial(matching, among=among)
    return chosen
