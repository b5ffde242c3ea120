"""The whole job on simulated riffles, in a throw-away database."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.models.arrays import as_text
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.workflows.analysis.compare import Comparison, compare
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.recording.adding import store_simulated

HANDS = "amateur"
RIFFLES = 100
SHUFFLER = "demo"


def demo(lab: Lab) -> Comparison:
    table = riffle_model_of(resolve(HANDS)).table(STANDARD_DECK)
    patterns = as_text(table.sample(RIFFLES, lab.stream.at("demo").rng()))
    with TemporaryDirectory(prefix="rifflelab-demo-") as folder:
        database = Path(folder) / "demo.db"
        store_simulated(database, SHUFFLER, patterns)
        return compare(SHUFFLER, [], replace(lab, database=database))
