"""The answers, the last order and the hand that one entry leaves for the next."""

import datetime
import json

from riffle_samples import SORTED, P, Q, R, accepted, after, line, lines, spelt, stored

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Reading, ReadingHabits
from rifflelab.workflows.recording import tapping


def hands(run):
    rows = accepted(run("export", "me", "--format", "jsonl")).splitlines()
    return [json.loads(row)["top_hand"] for row in rows]


def test_a_text_does_not_change_how_a_sitting_s_keys_are_read(run, record):
    accepted(record([spelt(P, "l", "r")], "--read", "top-first", "--top", "L"))
    accepted(run("add", "me", spelt(Q[::-1], "R", "L"), "--read", "drop-order", "--top", "R"))
    accepted(record([spelt(R, "l", "r")]))
    assert stored(run) == [P, Q, R]


def test_the_answers_that_a_release_stored_stay_with_the_taps():
    released = ReadingHabits.model_validate_json('{"read": "top-first", "symbols": ["LR"]}')
    text = Reading(notation=Notation.SYMBOLS, read=Direction.DROP_ORDER, symbols="RL")
    taps = released.after(text).of_taps("LR")
    assert (taps.read, taps.symbols) == ("top-first", "LR")


def test_a_file_of_an_earlier_day_leaves_the_last_order_and_the_deck(run, database, tmp_path):
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted", "--deck", "red"))
    (tmp_path / "old.txt").write_text(lines(line(SORTED), line(after(SORTED, Q))))
    accepted(run("import", tmp_path / "old.txt", "--shuffler", "me", "--date", "2025-01-05"))
    facts = tapping.set_up(database, "me", datetime.date.today()).facts
    assert (facts["order"], facts["riffle_deck"]) == (line(after(SORTED, P)), "red")
    accepted(run("add", "me", line(after(SORTED, Q, P)), "--date", "2025-01-05"))
    accepted(run("add", "me", line(after(SORTED, P, R))))
    assert stored(run) == [P, Q, P, R]


def test_each_riffle_is_exported_with_the_hand_that_took_its_top_half(run):
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted"))
    for top, bottom in ("LR", "RL"):
        accepted(run("add", "me", spelt(Q, top, bottom), "--read", "top-first", "--top", top))
    accepted(run("add", "me", R))
    assert hands(run) == ["left", "left", "right", "right"]


def test_a_guided_sitting_learns_the_hand_when_it_is_first_said(run, record):
    accepted(record([P, spelt(Q, "r", "l"), "n", "r"]))
    assert hands(run) == ["right", "right"]
