"""`rifflelab.add` and `rifflelab.recordings`, held to the commands."""

import datetime
import inspect
import json
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rifflelab
from rifflelab import Refusal
from rifflelab.collect.choices import MendingOptions, NotationOptions, SittingOptions
from rifflelab.collect.store import recordings as store

P, Q = "TTBTBBTTTBTB", "BTBTTBBTBTTB"
P_AS_ORDER = [1, 2, 8, 3, 9, 10, 4, 5, 6, 11, 7, 12]
P_AS_DROPS = [1, 1, 1, 3, 2, 1, 1, 2]


@pytest.fixture
def add(database):
    return lambda *given, **options: rifflelab.add("me", *given, database=database, **options)


@pytest.mark.parametrize(
    ("entry", "options"),
    [
        (P, {}),
        (list(P), {}),
        (pd.Series([P]), {}),
        (None, {"riffles": [P]}),
        ("RLRLLLRRLRLL", {"top": "left", "read": "drop-order"}),
        (np.array([[card == "T" for card in P]]), {"top": True, "read": "top-first"}),
        ([int(card == "B") for card in P], {"top": 0, "read": "top-first"}),
        ("1 1 1 3 2 1 1 2", {"cut": 7, "read": "drop-order"}),
        (np.array(P_AS_DROPS, dtype=float), {"first": "bottom", "read": "drop-order"}),
        (["T2", "B1", "T1", "B2", "T3", "B1", "T1", "B1"], {}),
        (P_AS_ORDER, {}),
        (np.array(P_AS_ORDER) - 1, {"start": range(12)}),
        (P + "T", {"cards": 12, "delete": 13}),
        (P[1:], {"cards": 12, "insert": ["1:top"]}),
    ],
)
def test_every_notation_stores_the_same_riffle(add, run, entry, options):
    assert add(entry, **options).pattern.tolist() == [P]
    assert [each["pattern"] for each in run("list", "me", "--json").json["riffles"]] == [P]


def test_an_offered_repair_is_applied_by_its_number(add):
    options = {"cards": 12, "cut": 7, "read": "drop-order"}
    with pytest.raises(Refusal, match="pass repair=") as refused:
        add(P_AS_DROPS[:-1], **options)
    [number] = re.findall(r"(\d+)\. a last packet of 2 was left out", str(refused.value))
    assert add(P_AS_DROPS[:-1], repair=int(number), **options).pattern.tolist() == [P]


def test_every_option_of_the_command_is_a_keyword():
    groups = NotationOptions, MendingOptions, SittingOptions
    options = {each.name for group in groups for each in fields(group)}
    assert options <= inspect.signature(rifflelab.add).parameters.keys()


def test_many_at_once_are_stored_as_the_command_stores_them_in_turn(add, run, tmp_path):
    texts = ["1 4 2 5 3 6", "TBBTTB", "cut 2", "LRRLRR", "1 5 4 3 2 6", "cut 2: 1 2 1 2"]
    options = {"top": "L", "read": "top-first", "deck": "blue", "date": "2026-01-31", "note": "a"}
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    for text in texts:
        assert run("--db", tmp_path / "other.db", "add", "me", text, *flags).code == 0
    expected = rifflelab.recordings(database=tmp_path / "other.db")
    pd.testing.assert_frame_equal(add(texts, **options), expected)
    later = add("RLLRLL", deck="Blue", date=pd.Timestamp("2026-01-31 12:00"))
    assert later[["recording", "sitting", "pattern"]].values.tolist() == [[7, 1, "BTTBTT"]]


def test_a_list_gives_each_entry_its_own_option(add):
    rows = add(["211", "121"], first=["top", "bottom"], note=["a", None], read="top-first")
    assert rows.pattern.tolist() == ["TTBT", "BTTB"]
    assert rows.note.isna().tolist() == [False, True]
    assert add(cut=np.array([1, 3])).cut.tolist() == [1, 3]
    assert add([2, 3], notation="cut").cut.tolist() == [2, 3]


def test_orders_chain_unless_each_has_its_start(add):
    orders = ["1 4 2 5 3 6", "4 1 5 2 6 3"]
    with pytest.raises(Refusal, match=r"entries\[1\].*a start for each"):
        add(orders, start="numbered")
    assert add(orders, start=["numbered"] * 2).pattern.tolist() == ["TBTBTB", "BTBTBT"]
    chained = add([orders[0], "1 5 4 3 2 6"], start="numbered")
    assert chained.start.tolist() == ["1 2 3 4 5 6", orders[0]]


@pytest.mark.parametrize(
    ("entries", "options", "message"),
    [
        ([P[1:], P, Q], {}, r"entries\[0\]: That is 11 cards, but the deck has 12"),
        ([P, "LRRLLRLRLRLR"], {}, r"entries\[1\].*top='L'"),
        (pd.Series([P, None], index=[7, 9]), {}, r"entries\[9\] is empty"),
        (f"{P}\n{Q}", {}, "several lines"),
        ([(P, Q)], {}, "one flat list"),
        ([110101, 101010], {"top": 1}, "loses any 0s"),
        ([24], {}, "notation='cut'"),
        (pd.DataFrame({P: [1]}), {}, "whole table"),
        ({P, Q}, {}, "in order"),
        (Path("riffles.txt"), {}, "rifflelab import"),
        (None, {}, "no riffle here"),
        ([P, Q], {"cut": [7]}, "one for each"),
        ([P, Q], {"delete": 1}, "by itself"),
        (P, {"riffles": 2}, "Leave out `riffles`"),
        (P, {"date": "01/02/2020"}, r"Write it as YYYY-MM-DD\.$"),
        (P, {"date": datetime.date.max}, "still to come"),
        (P_AS_DROPS, {}, "first='top'"),
    ],
)
def test_a_refusal_names_real_keywords_and_makes_no_file(add, database, entries, options, message):
    with pytest.raises(Refusal, match=message) as refused:
        add(entries, **options)
    named = re.findall(r"(\w+)=|`(\w+)`", str(refused.value))
    assert set(map("".join, named)) <= inspect.signature(rifflelab.add).parameters.keys()
    assert not database.exists()


def test_a_failure_while_writing_stores_none(add, database, monkeypatch):
    before = add(P)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(store, "last_added", interrupt)
    with pytest.raises(KeyboardInterrupt):
        add([P, Q], deck="new")
    pd.testing.assert_frame_equal(rifflelab.recordings(database=database), before)


def test_likely_slips_are_stored_with_a_warning(add):
    with pytest.warns(UserWarning, match="51 cards, not 52"):
        add("TB" * 25 + "T")
    with pytest.warns(UserWarning, match="recordings 2, 4: The halves do not interleave"):
        add(["TTBB", "TBBT", "TTBB"], cards=4)
    with pytest.warns(UserWarning, match="recording 5: One riffle fewer"):
        add(P_AS_ORDER, riffles=2, cards=12)


def test_simulated_riffles_are_marked_and_never_join_a_measured_sitting(add, run):
    measured = add(P)
    with pytest.warns(UserWarning, match="both simulated and measured"):
        made_up = add([P, Q], simulated=True)
    assert measured.sitting.item() not in made_up.sitting.tolist()
    listed = run("list", "me", "--json").json["riffles"]
    assert [each["simulated"] for each in listed] == [False, True, True]


def test_the_table_agrees_with_the_export(add, run, database, tmp_path):
    add([P, "cut 5", Q], deck="007", technique="mash", note="NA", top="right")
    add(Q, separated=True)
    add("6 5 4 3 2 1 7 8", start="numbered", riffles=3, cards=8)
    rifflelab.add("you", P, database=database, simulated=True)
    run("remove", 3)
    assert run("export", "-o", tmp_path / "all.jsonl").code == 0
    exported = list(map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines()))
    table = rifflelab.recordings(database=str(database))
    shared = table.drop(columns=["kind", "patterns", "packets"])
    shared = shared.assign(date=table.date.dt.strftime("%F"))
    shared = shared.rename(columns={"shuffle": "shuffle_kind"})
    rows = json.loads(shared.to_json(orient="records"))
    assert rows == [{name: row[name] for name in shared} for row in exported]
    assert table.kind.tolist() == ["pattern", "cut", "pattern", "order", "pattern"]
    assert rifflelab.recordings("YOU", database=database).recording.tolist() == [6]


def test_an_order_of_two_riffles_has_both_but_no_one_pattern(add, run):
    [row] = add("1 5 4 3 2 6", riffles=2).itertuples()
    listed = tuple(each["pattern"] for each in run("list", "me", "--json").json["riffles"])
    assert (row.riffles, row.pattern, row.cut) == (2, pd.NA, pd.NA)
    assert row.patterns == listed
    assert len(listed) == 2


def test_an_empty_table_has_the_same_columns_and_types(add, run, database):
    nothing = add([])
    assert not database.exists()
    full = add(P)
    run("remove", 1)
    for empty in (nothing, rifflelab.recordings("me", database=database)):
        assert empty.empty
        pd.testing.assert_series_equal(empty.dtypes, full.dtypes)


def test_a_missing_file_or_an_unknown_name_is_refused(add, database):
    with pytest.raises(Refusal, match=r"riffles\.db: There is no such file"):
        rifflelab.recordings(database=database)
    assert not database.exists()
    add(P)
    with pytest.raises(Refusal, match="Did you mean me"):
        rifflelab.recordings("mee", database=database)
    with pytest.raises(Refusal, match="not a name"):
        rifflelab.recordings(["me"], database=database)
    with pytest.raises(Refusal, match="`database`: it cannot be None"):
        rifflelab.recordings(database=None)


def test_the_store_needs_no_compiler():
    script = "import rifflelab, sys; rifflelab.recordings; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
