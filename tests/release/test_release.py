"""The two promises, held against what each release itself made (see snapshot.py).

A program written against a release keeps working, and what was stored with one opens whole. When a
test here fails, mend the code: a release's folder is never edited.
"""

import json
import shutil
from functools import cache
from pathlib import Path

import interface
import pytest
import stored_data
from interface import REQUIRED
from stored_data import ask

import rifflelab

pytestmark = pytest.mark.rough

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))

facts_today = cache(interface.facts_of)


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def broken_promises(released, today):
    broken = []
    for subject, promised in released.items():
        if subject not in today:
            broken.append(f"{subject}: gone")
            continue
        lost, new = set(promised) - set(today[subject]), set(today[subject]) - set(promised)
        broken += [f"{subject}: lost `{fact}`" for fact in lost if not fact.startswith(REQUIRED)]
        broken += [f"{subject}: now {fact}" for fact in new if fact.startswith(REQUIRED)]
    return sorted(broken)


def without_new_keys(today, released):
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: without_new_keys(today[key], released[key]) for key in today.keys() & released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(without_new_keys, today, released))
    return today


def test_there_is_a_release_to_be_held_to():
    assert RELEASES


@pytest.mark.parametrize("part", interface.PARTS)
def test_the_interface_has_only_grown(release, part):
    broken = broken_promises(read(release / "interface.json").get(part, {}), facts_today(part))
    assert not broken, "\n".join(broken)


def test_the_database_opens_whole(release, database):
    shutil.copy(release / stored_data.DATABASE, database)
    held = read(release / "contents.json")
    assert without_new_keys(stored_data.contents(), held) == held


def test_the_database_can_be_fitted_and_added_to(release, database):
    shutil.copy(release / stored_data.DATABASE, database)
    assert ask("fit me")["riffles"] == read(release / stored_data.MODEL_FILE)["riffles"]
    new = ask(f"add me {stored_data.PATTERN}")["recording"]
    assert f"show {new}" not in read(release / "contents.json")


@pytest.mark.parametrize("name", ["class.csv", *stored_data.EXPORTS])
def test_the_database_still_knows_the_rows_that_it_holds(release, database, run, name):
    shutil.copy(release / stored_data.DATABASE, database)
    assert run("import", release / name, "--json").json["added"] == 0


def test_the_model_file_gives_the_same_coefficients_and_uncertainty(release, tmp_path):
    saved = read(release / stored_data.MODEL_FILE)
    estimate = rifflelab.load(f"file:{release / stored_data.MODEL_FILE}")
    assert estimate.model.coefficients == saved["coefficients"]
    rifflelab.save(estimate, tmp_path / "again.json")
    again = without_new_keys(read(tmp_path / "again.json"), saved)
    assert saved["uncertainty"]["root"]
    for key in ("model", "coefficients", "uncertainty", "cards", "riffles"):
        assert again[key] == saved[key]


def test_the_model_file_means_the_same_shuffle(release):
    figures = stored_data.model_figures(release / stored_data.MODEL_FILE)
    assert figures == pytest.approx(read(release / "model-figures.json"))


@pytest.mark.parametrize("name", stored_data.EXPORTS)
def test_an_export_imports_whole(release, run, name):
    def rows(text):
        """Recordings are numbered anew, so their ids are blanked."""
        return [json.loads(line) | {"recording": None} for line in text.splitlines()]

    held = rows((release / "export.jsonl").read_text(encoding="utf-8"))
    assert run("import", release / name, "--json").json["added"] == len(held)
    assert without_new_keys(rows(run("export", "--format", "jsonl").out), held) == held


@pytest.mark.parametrize("part", interface.PARTS)
def test_the_comparison_notices_any_one_removal(release, part):
    for subject, facts in read(release / "interface.json").get(part, {}).items():
        assert broken_promises({subject: facts}, {})
        for fact in facts:
            broken = broken_promises({subject: facts}, {subject: set(facts) - {fact}})
            assert bool(broken) != fact.startswith(REQUIRED)


@pytest.mark.parametrize(
    ("later", "is_kept"),
    [
        pytest.param(lambda name, under, *, seed=0, new=1: 0, True, id="new option"),
        pytest.param(lambda name, under="gsr", seed=0: 0, True, id="loosened"),
        pytest.param(lambda name, under: 0, False, id="removed"),
        pytest.param(lambda name, under, *, rng=0: 0, False, id="renamed"),
        pytest.param(lambda under, name, *, seed=0: 0, False, id="reordered"),
        pytest.param(lambda name, *, under, seed=0: 0, False, id="made keyword-only"),
        pytest.param(lambda name, under, *, seed=1: 0, False, id="new default"),
        pytest.param(lambda name, under, *, seed: 0, False, id="made required"),
        pytest.param(lambda name, under, *, seed=0, new: 0, False, id="new and required"),
    ],
)
def test_the_comparison_passes_only_changes_that_break_no_caller(later, is_kept):
    def facts(function):
        return {"function": list(interface.signature_facts(function))}

    released = facts(lambda name, under, *, seed=0: 0)
    assert (not broken_promises(released, facts(later))) == is_kept


def test_the_comparison_of_contents_passes_only_new_keys():
    held = {"riffles": [{"cut": 7}]}
    assert without_new_keys({"riffles": [{"cut": 7, "new": 1}], "more": 2}, held) == held
    for riffles in ([], [{}], [{"cut": 8}], [{"cut": 7}, {"cut": 7}]):
        assert without_new_keys({"riffles": riffles}, held) != held
