"""Small questions of every kind, asked only so that numba compiles what real ones will need."""

from collections.abc import Iterator
from pathlib import Path

from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.tricks.catalogue import TRICKS
from rifflelab.models.arrays import as_text
from rifflelab.web.relay import AnalysisRequest
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.recording.adding import store_simulated
from rifflelab.workflows.recording.browsing import shuffler_names

WHO, HANDS = "warm-up", "amateur"
CARDS, RIFFLES = 12, 20
"""Too many cards for the exact sums, which a real deck could not use."""
_FEW = {"trials": "100", "riffles": "2"}


def warm_up_questions(scratch: Path) -> Iterator[AnalysisRequest]:
    """Likeliest first. `scratch` is a database that may be thrown away."""
    import rifflelab.fitting.fit  # noqa: F401  # statsmodels is slow to load, and a kept fit skips it

    if not shuffler_names(scratch):
        table = riffle_model_of(resolve(HANDS)).table(CARDS)
        store_simulated(scratch, WHO, as_text(table.sample(RIFFLES, Lab().stream.rng())))
    yield AnalysisRequest("hands", scratch, {"who": WHO})
    yield AnalysisRequest("table", scratch, {}, (HANDS,))
    for trick in TRICKS:
        yield AnalysisRequest("trick", scratch, _FEW | {"trick": trick}, (HANDS,))
    deal = {"event": "flush or 2 aces in a row", "routine": "riffle strip overhand cut"}
    yield AnalysisRequest("deal", scratch, deal | {"trials": "100"}, (HANDS,))
