"""Whole answers at full effort, on threads, on other processes and on a cluster."""

import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from distributed import LocalCluster
from test_workers import ON_LOOPBACK

import rifflelab
from rifflelab.comparison.proof.search import Goal
from rifflelab.workflows.context import cluster as clustering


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


def test_any_executor_and_any_number_of_workers_give_the_same_answers():
    spawn, usual = multiprocessing.get_context("spawn"), every_answer(None)
    assert usual[0][0]["upper"] < 0.5
    for pool in (ThreadPoolExecutor(1), ProcessPoolExecutor(3, spawn)):
        with pool:
            assert every_answer(pool) == usual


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
