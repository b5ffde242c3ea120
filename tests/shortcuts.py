"""What keeps the tests quick: nothing is worked out twice, and words need only rough figures."""

import gc
import pickle
from functools import cache
from hashlib import sha256
from types import SimpleNamespace

import pytest
import typer
from sqlalchemy import create_engine

from rifflelab.collect.photo import inference
from rifflelab.collect.store import database
from rifflelab.comparison.verdict import count
from rifflelab.fitting import fit
from rifflelab.workflows.analysis import needed
from rifflelab.workflows.recording import photographing

ROUGH = {
    "comparison.deals.tally.DRAWS": 20,
    "comparison.engine.uncertainty.DRAWS": 20,
    "comparison.mixing.bounds.bets.LEARNING_DECKS": 5000,
    "comparison.mixing.bounds.bets.TUNING_DECKS": 3000,
    "comparison.mixing.bounds.bets.SCORING_DECKS": 12_000,
    "comparison.shoes.tracking.SCORING_SHOES": 6000,
    "comparison.shoes.tracking.CHOOSING_SHOES": 2000,
    "fitting.modelled.model_selection.FOLDS": 3,
    "fitting.packets.fit.DRAWS": 100,
    "comparison.verdict.count.WORK_FOR_A_FIT": 0.3,
    "comparison.verdict.count.WORK_FOR_A_MODEL": 0.3,
    "comparison.mixing.bounds.counting.COUNTING_DECKS": 2000,
    "comparison.shoes.tracking.MOST_DRAWS": 20,
    "workflows.analysis.tricks.trick.TRIALS": 10_000,
}
"""The effort of a test marked `rough`. The code that runs is the same."""


def pytest_collection_finish():
    gc.freeze()  # or every collection walks all the libraries' objects


def remembered(function, key_of):
    """For a pure function. Each caller gets a copy of its own."""
    results = {}

    def call(*arguments):
        if (key := key_of(*arguments)) not in results:
            results[key] = pickle.dumps(function(*arguments))
        return pickle.loads(results[key])

    return call


@pytest.fixture(autouse=True)
def effort(request, monkeypatch):
    """`rough(False)` on one test takes back its module's mark."""
    mark = request.node.get_closest_marker("rough")
    is_rough = mark is not None and all(mark.args)
    for name, value in ROUGH.items() if is_rough else ():
        monkeypatch.setattr(f"rifflelab.{name}", value)
    count.count_after.cache_clear()
    monkeypatch.setattr(needed, "count_needed", _counts[is_rough])
    monkeypatch.setattr(fit, "fit_observations", _fits[is_rough])


def _remembered_fits(fit_anew):
    kept = remembered(fit_anew, lambda seen, rng: (tuple(seen), str(rng.bit_generator.state)))
    return lambda seen, rng, extra=(): fit_anew(seen, rng, extra) if extra else kept(seen, rng)


def _key_of_a_count(study, known):
    return study.fingerprint, known, count.WORK_FOR_A_FIT, count.WORK_FOR_A_MODEL


_fits = {is_rough: _remembered_fits(fit.fit_observations) for is_rough in (False, True)}
_counts = {is_rough: remembered(needed.count_needed, _key_of_a_count) for is_rough in (False, True)}


@pytest.fixture(autouse=True, scope="session")
def nothing_twice():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        patch.setattr(inference, "_session", _remembered_networks(inference._session))
        patch.setattr(photographing, "rows_in", remembered(photographing.rows_in, _key_of_a_scan))
        yield


def _key_of_a_scan(picture, deck, number):
    return picture.size, sha256(picture.tobytes()).digest(), tuple(deck), number


def _remembered_networks(session_of):
    def key_of(_, given):
        return given["pixels"].shape, sha256(given["pixels"].tobytes()).digest()

    return cache(lambda network: SimpleNamespace(run=remembered(session_of(network).run, key_of)))


@pytest.fixture(autouse=True)
def revisions_replayed(monkeypatch):
    """A new database gets the statements that the revisions came to. An old one is upgraded."""
    apply_revisions = database._apply_revisions

    def apply(connection):
        if connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
            apply_revisions(connection)
        else:
            for statement in _statements_of(apply_revisions):
                connection.exec_driver_sql(statement)

    monkeypatch.setattr(database, "_apply_revisions", apply)


@cache
def _statements_of(apply_revisions):
    with create_engine("sqlite://").begin() as connection:
        apply_revisions(connection)
        dump = list(connection.connection.iterdump())[1:-1]  # less BEGIN and COMMIT
        mark = connection.exec_driver_sql("PRAGMA application_id").scalar()
    return [f"PRAGMA application_id = {mark}", *dump]
