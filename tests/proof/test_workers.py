import multiprocessing
import os
import signal
import socket
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from distributed import LocalCluster

import rifflelab
from rifflelab.comparison.engine.runner import CARDS_PER_CHUNK, Stream, cores, in_chunks
from rifflelab.comparison.proof.search import Goal
from rifflelab.workflows.context import cluster as clustering

pytestmark = pytest.mark.rough

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}


def every_answer(executor):
    class FromANotebook(rifflelab.RiffleModel):
        def switch_log_odds(self, drop):
            return drop.gsr_log_odds + 0.5

    asked = {"under": FromANotebook(), "cards": 12, "riffles": 4, "executor": executor}
    return [
        rifflelab.mix(**asked, measure="all", work=0.5).records(),
        rifflelab.trick("premo", **asked).records(),
        rifflelab.deal(lambda hand: "1" in hand, **asked, hand=3).records(),
    ]


@pytest.mark.rough(False)
def test_any_executor_and_any_number_of_workers_give_the_same_answers():
    spawn, usual = multiprocessing.get_context("spawn"), every_answer(None)
    assert usual[0][0]["upper"] < 0.5
    for pool in (ThreadPoolExecutor(1), ProcessPoolExecutor(3, spawn)):
        with pool:
            assert every_answer(pool) == usual


def test_chunks_are_begun_only_a_little_ahead_of_their_use():
    begun = []
    chunks = in_chunks(lambda *chunk: begun.append(chunk), 10**12, CARDS_PER_CHUNK, Stream(0))
    for _ in range(100):
        next(chunks)
    chunks.close()
    assert 100 <= len(begun) <= 101 + 4 * cores()


def test_a_cluster_gives_the_same_brackets_although_a_worker_is_killed(run, monkeypatch):
    asked = ("mix", "--under", "vegas", "--cards", 12, "--work", 3, "--json")
    alone, add, killed = run(*asked).json, Goal.add, []
    with LocalCluster(n_workers=2, threads_per_worker=1, **ON_LOOPBACK) as cluster:

        def add_and_kill(goal, *batch):
            busy = [each for each in cluster.scheduler.workers.values() if each.processing]
            if goal.proof.work > 0.5 and busy and not killed:
                killed.append(busy[0].pid)
                os.kill(busy[0].pid, signal.SIGKILL)
            add(goal, *batch)

        monkeypatch.setattr(Goal, "add", add_and_kill)
        assert run(*asked, "--cluster", cluster.scheduler_address).json == alone
        assert killed

        monkeypatch.setattr(clustering, "code_fingerprint", lambda: "another version")
        refused = run("trick", "premo", "--cluster", cluster.scheduler_address)
        assert "does not have this version of rifflelab" in refused.err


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
