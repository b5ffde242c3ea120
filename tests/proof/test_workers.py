import socket
import sys

import pytest
from distributed import LocalCluster

from rifflelab.comparison.engine.runner import CARDS_PER_CHUNK, Stream, cores, in_chunks
from rifflelab.workflows.context import cluster as clustering

pytestmark = pytest.mark.rough

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}


def test_chunks_are_begun_only_a_little_ahead_of_their_use():
    begun = []
    chunks = in_chunks(lambda *chunk: begun.append(chunk), 10**12, CARDS_PER_CHUNK, Stream(0))
    for _ in range(100):
        next(chunks)
    chunks.close()
    assert 100 <= len(begun) <= 101 + 4 * cores()


def test_a_cluster_with_no_workers_is_refused_rather_than_waited_for(run):
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as cluster:
        outcome = run("deal", "flush", "--cluster", cluster.scheduler_address)
    assert "has no workers" in outcome.err


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "nonsense://127.0.0.1:{port}", " "])
def test_an_address_with_no_scheduler_is_refused(run, monkeypatch, address):
    monkeypatch.setattr(clustering, "SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        outcome = run("mix", "--cluster", address.format(port=not_listening.getsockname()[1]))
    assert (outcome.code, outcome.out) == (1, "")
    assert "Cannot reach a Dask scheduler" in outcome.err


def test_without_dask_the_refusal_says_how_to_install_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pip install '.[cluster]'" in run("mix", "--cluster", "tcp://127.0.0.1:1").err
