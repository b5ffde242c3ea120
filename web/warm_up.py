"""Small questions of every kind, asked only so that numba compiles what real ones will need."""

from pathlib import Path

from rifflelab.comparison.audit.signs import count_signs
from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.proof.annealer import MOST_CARDS, AnnealBatch
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.models.arrays import as_text, new_decks
from rifflelab.models.packets.law import PacketLaw
from rifflelab.models.packets.table import PacketTable
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.web.analyses import ANALYSES
from rifflelab.web.relay import AnalysisRequest, Relay
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.recording.adding import store_simulated
from rifflelab.workflows.recording.browsing import shuffler_names

WHO, HANDS = "warm-up", "amateur"
CARDS, RIFFLES = 12, 20
"""Too many cards for the exact sums, which a real deck could not use."""
_FEW = {"trials": "100", "riffles": "2"}


def warm_up(scratch: Path, progress: Relay) -> None:
    """Likeliest first. `scratch` is a database that may be thrown away."""
    import rifflelab.fitting.fit  # noqa: F401  # statsmodels is slow to load, and a kept fit skips it

    def ask(kind: str, fields: dict[str, str], *models: str) -> None:
        ANALYSES[kind](AnalysisRequest(kind, scratch, fields, models), progress)

    model, stream = riffle_model_of(resolve(HANDS)), Lab().stream

    def anneal(cards: int) -> None:
        AnnealBatch(model.table(cards), riffles=2, sweeps=2, both_ways=True, stream=stream).run()

    if not shuffler_names(scratch):
        store_simulated(scratch, WHO, as_text(model.table(CARDS).sample(RIFFLES, stream.rng())))
    anneal(STANDARD_DECK)  # a small deck's count may be settled without it
    ask("hands", {"who": WHO})
    ask("table", {}, HANDS)
    for trick in TRICKS:
        ask("trick", _FEW | {"trick": trick}, HANDS)
    deal = {"event": "flush or 2 aces in a row", "routine": "riffle strip overhand cut"}
    ask("deal", deal | {"trials": "100"}, HANDS)
    ask("deal", _FEW | {"event": "a queen next to a five"}, HANDS)
    ask("shoe", {"routine": "plug ladder:3(riffle strip) cut", "cards": str(CARDS)}, HANDS)
    overhand = PacketTable(PacketLaw(packets=4, packets_sd=1), CARDS)
    overhand.size_chances()
    overhand.one_card_moves()
    count_signs(overhand.apply(new_decks(1, CARDS), stream.rng()), 1)
    anneal(MOST_CARDS)  # a deck too large for one word has a kernel of its own
