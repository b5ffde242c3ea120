import os
import select
import subprocess

import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    R,
    accepted,
    after,
    command,
    line,
    packets,
    patterns,
    refused,
    spelt,
    stored,
)

from rifflelab.collect.notation.keys import read_keys
from rifflelab.collect.options import EntryOptions
from rifflelab.models.refusal import Refusal
from rifflelab.report.recording.guide import progress
from rifflelab.workflows.recording.browsing import recordings_of
from rifflelab.workflows.recording.recorder import Recorder

KNOWN = ("--top", "left", "--read", "drop-order")


def keys(pattern, top="l", bottom="r"):
    return spelt(pattern, top, bottom)[::-1]


@pytest.mark.parametrize(
    ("typed", "symbols"),
    [
        ("lrrl", "LRRL"),
        ("fj jf", "LRRL"),
        ("l213", "LLRLLL"),
        ("r2l3r", "RRLLLR"),
        ("l19+32", "L" + "R" * 12 + "LL"),
        ("l 1 12 2", "L" + "R" * 12 + "LL"),
        ("l21.", "LLR" + "L" * 13),
        ("lrr.", "L" + "R" * 15),
    ],
)
def test_keys(typed, symbols):
    assert read_keys(typed, 16).symbols == symbols


@pytest.mark.parametrize("typed", ["l.r", "l99.", "l210", "l 2 9999"])
def test_keys_that_make_no_packet_are_refused(typed):
    with pytest.raises(Refusal):
        read_keys(typed, 16)


def test_physical_questions_are_asked_once_and_remembered(run, record):
    first = accepted(record([keys(P, "r", "l"), "y", "r", keys(Q, "r", "l")]))
    assert first.count("touching the table?") == first.count("Which hand") == 1
    assert "halfway in" in first
    assert first.endswith("run `rifflelab verdict me`.\n")
    assert "(y/n)" not in accepted(record([keys(R, "j", "f")]))
    assert stored(run) == [P, Q, R]


def test_the_other_hand_is_for_one_riffle_only(run, record, database):
    accepted(record([keys(P, "r", "l") + "x", keys(Q), "x" + keys(R, "r", "l")], *KNOWN))
    accepted(record([keys(P)]))
    assert stored(run) == [P, Q, R, P]
    assert {one.sitting.top_hand for one in recordings_of(database, "me")} == {"left"}


def test_sleeves_are_read_upright_or_upside_down(run, record, database):
    [mash] = patterns(1, 99)
    assert "end for end" in accepted(
        record([keys(mash, "d", "u"), "y"], "--method", "sleeves", "--cards", 99)
    )
    assert stored(run) == [mash]
    assert recordings_of(database, "me")[0].sitting.technique == "mash"


def test_a_miscount_costs_only_its_own_line(run, record):
    outcome = record([P, Q[1:], R, "undo", "cut 25", "q", Q])
    assert "Line 2: That is 51 cards" in refused(outcome)
    assert stored(run) == [P, None]


def test_a_line_that_is_typed_twice_running_is_pointed_out(run, record):
    assert accepted(record([P, Q, P, P, "undo"])).count("If it was entered twice") == 1
    assert stored(run) == [P, Q, P]
    assert "If it was entered twice" in accepted(record([P]))


def test_riffles_below_an_unanswered_question_are_not_taken_for_answers(record, database):
    assert "--read" in refused(record([keys(P), keys(Q), "y", "l"]))
    assert not database.exists()


def test_the_first_look_comes_once_after_five_and_counts_truly(record):
    five = patterns(5)
    assert "first look" not in accepted(record(five[:4]))
    out = accepted(record([*five, P]))
    sizes = [size for pattern in five for size in packets(pattern)]
    assert out.count("A first look, from only 5 riffles") == 1
    assert f"{sizes.count(1)} of your {len(sizes)} packets" in out
    assert "gives 51%" in out
    assert f"mean cut was {sum(pattern.count('T') for pattern in five) / 5:.1f}" in out
    assert f"the top card in {sum(pattern[0] == 'T' for pattern in five)}" in out


def test_orders_with_a_repair_an_undo_and_a_fresh_start(run, record):
    once = after(SORTED, P)
    cut = once[9:] + once[:9]
    lines = ["sorted", line(once[::-1]), "fix 1", line(after(once, R)), "undo"]
    accepted(record([*lines, line(cut), "start", line(after(cut, Q))], "--method", "order"))
    accepted(record(["last", line(after(cut, Q, R)), "fewer"], "--riffles", 2))
    assert stored(run) == [P, Q, R]


def test_an_option_typed_in_a_sitting_is_not_read_as_cards(run, record):
    assert "run `record` again with --cards 60" in record(["--cards 60", P]).err
    assert stored(run) == [P]


def test_json_is_all_that_goes_to_standard_output(record):
    assert record([P], "--json").json["recordings"][0]["typed"] == P


def test_the_live_count_and_picture(database):
    spread = Recorder(database, "me", EntryOptions(), None)
    assert progress(spread, "l21r") == "left   ||..\nright  ..||\n4 of 52 cards (2 left, 2 right)\n"
    by_order = Recorder(database, "me", EntryOptions(start="sorted"), None)
    assert progress(by_order, line(SORTED[:50]) + " as ") == (
        "50 of 52 cards   AS twice   to come: QD KD\n"
    )


def test_at_a_terminal_each_riffle_is_safe_before_the_next_is_typed(run):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = subprocess.Popen(
        command("record", "me", *KNOWN), stdin=theirs, stdout=theirs, env=environment
    )

    def wait_for(text):
        screen = b""
        while text not in screen:
            assert select.select([ours], [], [], 60)[0], screen
            screen += os.read(ours, 4096)

    try:
        wait_for(b"riffle 1>")
        os.write(ours, f"{keys(P)}rr\x7f\x7f\r".encode())
        wait_for(b"riffle 2>")
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)
    assert stored(run) == [P]


def by_packets(pattern, top, bottom):
    typed = keys(pattern, top, bottom)
    return typed[0] + "".join(map(str, packets(typed)))


SLEEVES = ("--method", "sleeves", "--read", "drop-order")


def test_sleeves_are_typed_by_packet_too(run, record):
    clumpy = "TTBBBTTTTBBTTTTTBBBTTBBBBTTT"  # D2, D3, D4 and D5 are also diamonds
    typed = [by_packets(one, "d", "u") for one in (clumpy, clumpy[::-1], spelt(clumpy, "B", "T"))]
    accepted(record([*typed, typed[0][:-1] + "."], *SLEEVES, "--cards", 28))
    assert stored(run) == [clumpy, clumpy[::-1], spelt(clumpy, "B", "T"), clumpy]


def test_sleeves_ask_the_size_of_the_deck_once(run, record):
    first, second = patterns(2, 60)
    accepted(run("add", "me", P))
    assert "--cards" in refused(record([keys(first, "d", "u")], *SLEEVES))
    assert "How many cards" in accepted(record(["60", keys(first, "d", "u")], *SLEEVES))
    accepted(run("add", "me", Q, "--cards", 52))
    assert "How many cards" not in accepted(record([keys(second, "d", "u")], *SLEEVES))
    assert stored(run) == [P, first, Q, second]


def test_a_full_mash_of_the_usual_size_answers_for_itself(run, record):
    assert "--cards" in refused(record(["u21."], *SLEEVES))
    accepted(record([keys(P, "d", "u")], *SLEEVES))
    assert stored(run) == [P]


@pytest.mark.parametrize("slip", [Q[1:], "fix 3", "fewer"])
def test_undo_after_a_refused_line_keeps_the_riffle_before_it(run, record, slip):
    outcome = record([P, slip, "undo"])
    assert "Refused 1" in refused(outcome)
    assert "again takes back recording 1" in outcome.out
    assert stored(run) == [P]
    refused(record([R, slip, "undo", "undo"]))
    assert stored(run) == [P]


def test_undo_after_a_fresh_start_takes_back_the_start(run, record):
    typed = [line(after(SORTED, P)), "start mnemonica", "undo", line(after(SORTED, P, Q))]
    accepted(record(typed, "--start", "sorted"))
    assert stored(run) == [P, Q]


def test_an_order_typed_from_the_wrong_end_is_not_taken_for_a_start(run, record, database):
    typed = [line(after(SORTED, P)[::-1]), "start", line(after(SORTED, P, Q)[::-1])]
    assert "other end" in refused(record(typed, "--start", "sorted"))
    assert not database.exists()


@pytest.mark.parametrize(
    ("typed", "options", "advice"),
    [
        ("2 1 1 3", KNOWN, "Begin the line with l or r"),
        ("1212", KNOWN, "begin the line with l or r"),
        ("cut 3: 2 1 1 2", (*KNOWN, "--cards", 6), "Begin the line with l or r"),
        ("2113", (*SLEEVES, "--cards", 7), "Begin the line with u or d"),
        ("24", KNOWN, "`cut 24`"),
        (line(SORTED[9:] + SORTED[:9]), ("--start", "sorted"), "type `start`"),
    ],
)
def test_record_advises_only_what_it_has(record, typed, options, advice):
    message = refused(record([typed], *options))
    assert advice in message
    assert not [one for one in ("--cut", "--first", "--notation", "--repair") if one in message]


def test_a_named_deck_is_recorded_at_its_own_size(run, record):
    small = patterns(2, 40)
    accepted(run("add", "me", small[0], "--deck", "small"))
    accepted(run("add", "me", P, "--cards", 52))
    accepted(record([small[1]], "--deck", "small"))
    assert stored(run) == [small[0], P, small[1]]
