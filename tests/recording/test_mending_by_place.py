"""Insert, delete and change in the terminal. Place 1 is the top card, however it was typed."""

import io
import re

import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    R,
    accepted,
    after,
    line,
    lines,
    packets,
    patterns,
    refused,
    sizes,
    spelt,
    stored,
)

from rifflelab.collect.options import EntryOptions
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.recording.recorder import Recorder

HALF = {"T": "top", "B": "bottom"}
OTHER = {"T": "B", "B": "T"}
FROM_THE_BOTTOM = ("--top", "left", "--read", "drop-order")


def without(cards, place):
    return cards[: place - 1] + cards[place:]


def flipped(pattern, place):
    return pattern[: place - 1] + OTHER[pattern[place - 1]] + pattern[place:]


def keys(pattern):
    return spelt(pattern, "l", "r")[::-1]


def ruler_in(said):
    """The last ruler's cells, by the place that is printed above each."""
    rows = re.findall(r"^  place +(.*)\n  \w+ +(.*)$", said.rpartition("1 is the top")[2], re.M)
    return {
        int(place): cell
        for places, cells in rows
        for place, cell in zip(places.split(), cells.split(), strict=True)
    }


@pytest.fixture
def record(run, monkeypatch):
    def from_a_pipe(*typed, options=FROM_THE_BOTTOM):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines(*typed)))
        return run("record", "me", *options)

    return from_a_pipe


NOTATIONS = {
    "pattern": lambda one: (one,),
    "sleeves from the bottom": lambda one: (
        spelt(one, "d", "u")[::-1],
        "--top=d",
        "--read=drop-order",
    ),
    "sizes": lambda one: (sizes(one), "--first", HALF[one[0]], "--read=top-first"),
    "sizes from the bottom": lambda one: (
        sizes(one[::-1]),
        f"--first={HALF[one[-1]]}",
        "--read=drop-order",
    ),
}


@pytest.mark.parametrize("cards", [12, 99, 520])
@pytest.mark.parametrize("written", NOTATIONS.values(), ids=NOTATIONS)
def test_a_riffle_that_is_one_card_short_is_mended(run, written, cards):
    [true] = patterns(1, cards)
    place = cards // 3
    typed = (*written(without(true, place)), "--cards", cards)
    assert "--insert PLACE:HALF" in refused(run("add", "me", *typed))
    accepted(run("add", "me", *typed, "--insert", f"{place}:{HALF[true[place - 1]]}"))
    assert stored(run) == [true]
    shown = run("show", 1, "--json").json
    assert shown["typed"] == typed[0]
    assert shown["read_as"]["repair"].endswith(f"above the card at place {place}")


def test_the_ruler_counts_from_the_top_and_says_so_when_the_bottom_was_typed_first(run):
    said = refused(run("add", "me", keys(P[:-1]), *FROM_THE_BOTTOM, "--cards", 52))
    assert "You typed the bottom card first" in said
    hands = spelt(P[:-1], "L", "R")
    assert ruler_in(said) == {at + 1: hands[at : at + 5] for at in range(0, 51, 5)}


def test_the_ruler_of_sizes_gives_the_place_of_each_packet(run):
    said = refused(run("add", "me", "3 1 2 1", "--first=bottom", "--read=drop-order", "--cards=8"))
    assert ruler_in(said) == {1: "T1", 2: "B2", 4: "T1", 5: "B3"}


def test_several_changes_count_the_places_as_shown(run):
    changes = "--delete 1 --delete 3,4 --insert 3:b --insert 9:T --insert 9:B --change 6"
    accepted(run("add", "me", "TTTTBBBB", "--cards", 8, *changes.split()))
    assert stored(run) == ["T" + "B" + "BTBB" + "TB"]


def test_the_cut_settles_which_half_is_which_once_the_sizes_add_up(run):
    short = ("add", "me", "2 1 1 3 2 1 1", "--read=top-first", "--cards=12")
    accepted(run(*short, "--cut=7", "--insert=4"))
    accepted(run(*short, "--cut=5", "--insert=4:bottom"))
    assert stored(run) == ["TTBTTBBBTTBT", "BBTBBTTTBBTB"]
    assert "--first top" in refused(run(*short, "--cut=6", "--insert=3"))
    assert "neither half" in refused(run(*short, "--cut=9", "--insert=3"))


def test_a_stray_symbol_is_named_by_its_place_from_the_top(run):
    typed = ("add", "me", keys(P)[:2] + "k" + keys(P)[3:], *FROM_THE_BOTTOM)
    assert "Card 3 (place 50 from the top) is 'K'" in refused(run(*typed))
    assert "From which half" in refused(run(*typed, "--change", 50))
    refused(run(*typed, "--change", 3))
    accepted(run(*typed, "--change", f"50:{spelt(P[49], 'left', 'right')}"))
    assert stored(run) == [P]


@pytest.mark.parametrize("read", ["top-first", "drop-order"])
def test_an_order_with_more_faults_than_are_offered_repairs(run, read):
    true = after(SORTED, P)
    wrong = [*true[:5], *true[9:20], true[2], *true[21:]]
    typed = ("add", "me", line(wrong if read == "top-first" else wrong[::-1]))
    typed += ("--start=sorted", "--read", read)
    assert ruler_in(refused(run(*typed))) == dict(enumerate(wrong, 1))
    inserts = [f"--insert=6:{card}" for card in true[5:9]]
    half_done = refused(run(*typed, *inserts))
    assert ruler_in(half_done) == dict(enumerate(wrong, 1))
    assert "before your changes" in half_done
    accepted(run(*typed, *inserts, "--change", f"17:{true[20].lower()}"))
    assert stored(run) == [P]


def test_a_long_list_of_repairs_keeps_its_numbers_and_ends_with_the_ruler(run):
    true = packets(P)
    typed = (line(map(str, [*true[:-1], true[-1] + 1])), "--first", HALF[P[0]])
    said = refused(run("add", "me", *typed, "--read=top-first", "--cards=52"))
    listed = re.findall(r"(\d+)\. packet (\d+) is \d+, not", said)
    assert len(listed) == sum(size > 1 for size in true[:-1]) + 1 > 12
    assert sum(". packet" in each for each in said.splitlines()) <= said.count(". packet") / 2
    assert said.rindex(". packet") < said.index("1 is the top card")
    number = next(number for number, packet in listed if int(packet) == len(true))
    accepted(run("add", "me", *typed, "--read=top-first", "--cards=52", "--repair", number))
    assert stored(run) == [P]


def test_a_stored_riffle_is_mended_at_the_places_that_show_prints(run):
    wrong = without(P, 7) + "T"
    accepted(run("add", "me", keys(wrong), *FROM_THE_BOTTOM, "--separated", "--note", "sticky"))
    assert "".join(ruler_in(accepted(run("show", 1))).values()) == spelt(wrong, "L", "R")
    assert "1 too few" in refused(run("edit", 1, "--delete", 52))
    assert "Leave out --read" in refused(run("edit", 1, "--change", 1, "--read", "drop-order"))
    accepted(run("edit", 1, "--delete", 52, "--insert", f"7:{P[6]}"))
    shown = run("show", 1, "--json").json
    assert stored(run) == [P]
    assert (shown["typed"], shown["separated"], shown["note"]) == (keys(wrong), True, "sticky")
    assert "took out the card at place 52" in shown["read_as"]["repair"]
    assert [one["change"] for one in shown["corrections"]] == ["mended by place"]


def test_a_first_deck_that_was_stored_one_card_short_grows(run):
    accepted(run("add", "me", P[:-1]))
    accepted(run("edit", 1, "--insert", f"52:{P[-1]}", "--cards", 52))
    assert stored(run) == [P]


def test_mending_an_order_of_a_chain_moves_the_start_of_the_next(run):
    accepted(run("add", "me", "1 4 2 5 3 6", "--start", "numbered"))
    accepted(run("add", "me", "1 5 4 2 3 6"))
    assert "Recording 2 starts from" in refused(run("edit", 1, "--change=2:2", "--change=3:4"))
    assert stored(run) == ["TBTBTB", "TBTTBB"]
    assert "Recording 2 now starts" in accepted(run("edit", 1, "--delete=4", "--insert=3:5"))
    assert run("show", 2, "--json").json["start"] == list("145236")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("--delete 0", "There is no place 0"),
        ("--delete 9", "There is no place 9"),
        ("--insert 10:T", "Insert at 9"),
        ("--delete 2:T", "In --delete"),
        ("--insert T", "In --insert"),
        ("--delete 2 --change 2", "2 times"),
        ("--change 1:top", "already"),
        ("--change 1:7H", "not a half"),
        ("--change 1:left", "not a half"),
        ("--change 2:B", "could be either half"),
        ("--change 1 --change 4", "only one half"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(run, change, cause):
    accepted(run("add", "me", "BAABAAAA", "--top", "B", "--read", "top-first"))
    assert cause in refused(run("edit", 1, *change.split()))
    assert stored(run) == ["TBBTBBBB"]


@pytest.mark.parametrize(
    ("command", "mend"),
    [
        ("add ann TBBTTBTB --insert 3 B", "--insert 3:B"),
        ("add ann TBBTTBTB --delete 1 --change 3 top", "--change 3:top"),
        ("edit 1 --delete 2 3", "--delete 2,3"),
        ("edit 1 --change 2 7H", "--change 2:7H"),
    ],
)
def test_a_card_set_apart_from_its_place_is_not_read_as_the_riffle(run, command, mend):
    accepted(run("add", "me", P))
    assert f"give {mend}." in refused(run(*command.split()))
    assert stored(run) == [P]
    assert "ann" not in accepted(run("list"))


def test_a_riffle_typed_with_spaces_needs_no_quotes(run):
    accepted(run(*["add", "me", "T", "B", "B", "T", "T", "B", "--change", "2"]))
    assert stored(run) == ["TTBTTB"]


@pytest.mark.parametrize("card", ["3h", "H3", "3♥", "3 H", "three of hearts"])
def test_a_card_is_spelt_in_any_way_that_an_order_s_cards_are(run, card):
    start = ("--start", "AH 2H 3H 4H 5H 6H")
    accepted(run("add", "me", "AH 4H 2H 5H 6H", *start, "--insert", f"5:{card}"))
    assert stored(run) == ["TBTBTB"]


def test_a_cut_or_a_sitting_has_no_places(run):
    accepted(run("add", "me", "--cut", 20))
    assert "A cut alone has no cards" in refused(run("edit", 1, "--delete", 3))
    assert "A cut alone has no cards" in refused(run("add", "me", "cut 20", "--delete", 3))
    assert "no such change" in refused(run("edit", "--sitting", 1, "--delete", 3))


def test_a_refused_line_is_mended_step_by_step_at_the_places_last_shown(run, record):
    wrong = without(without(P, 40), 5)
    key = spelt(P[4], "f", "j")
    outcome = record(keys(wrong), f"insert 5 {key}", f"Insert 40 {HALF[P[39]]}")
    accepted(outcome)
    assert "".join(ruler_in(outcome.err).values()) == spelt(without(P, 40), "L", "R")
    assert "insert PLACE HALF" in outcome.err
    assert "--insert" not in outcome.err
    assert stored(run) == [P]
    assert run("show", 1, "--json").json["typed"] == keys(wrong)


def test_the_riffle_just_saved_is_mended_and_undo_takes_back_only_the_mend(run, record):
    moved = without(Q, 3) + "B"
    typed = [keys(flipped(P, 9)), "change 9", keys(moved), "delete 52", f"insert 3 {Q[2]}"]
    outcome = record(*typed, keys(R), "change 1, change 2", "undo", "places")
    assert "".join(ruler_in(accepted(outcome)).values()) == spelt(R, "L", "R")
    assert stored(run) == [P, Q, R]


def test_a_mend_that_is_left_half_done_changes_nothing_and_is_counted(run, record):
    assert "Refused 1 of the lines" in refused(record(keys(P), "delete 5", keys(Q)))
    assert stored(run) == [P, Q]


def test_a_line_that_could_not_be_read_does_not_pass_a_mend_on_to_the_last_riffle(run, record):
    assert "Type it again" in refused(record(keys(P), "l0", "change 5"))
    assert stored(run) == [P]


def test_the_next_order_starts_from_the_mended_one(run, record):
    typed = ["1 4 2 5 3 6", "change 2 2, change 3 4", "1 5 2 3 4 4", "change 6 6"]
    accepted(record(*typed, options=("--start", "numbered", "--cards", 6)))
    assert stored(run) == ["TTBBTB", "TBTBTB"]


@pytest.mark.parametrize("read", ["top-first", "drop-order"])
@pytest.mark.parametrize(
    ("slip", "mend"),
    [
        ("AH 2H 3H 3H 5H 6H", "change 4 4H"),
        ("AH 2H 3H ZZ 5H 6H", "change 4 4H"),
        ("AH 2H 3H 5H 6H", "insert 4 4H"),
    ],
)
def test_a_typed_starting_order_is_mended(run, record, read, slip, mend):
    def typed(cards):
        return line(cards.split()[:: 1 if read == "top-first" else -1])

    options = ("--method", "order", "--read", read)
    accepted(record(typed(slip), mend, typed("AH 4H 2H 5H 3H 6H"), options=options))
    assert stored(run) == ["TBTBTB"]


@pytest.mark.parametrize("start", ["start 1 2 3 4 5 5", "start 1 2 3 4 5 7"])
def test_a_mend_after_a_new_start_leaves_the_last_recording_alone(run, record, start):
    typed = ["1 4 2 5 3 6", start, "change 6 6", "4 1 5 2 6 3"]
    accepted(record(*typed, options=("--start", "numbered", "--cards", 6)))
    assert stored(run) == ["TBTBTB", "BTBTBT"]


def test_a_named_start_is_given_a_joker_and_undo_takes_it_back(run, record):
    [pattern] = patterns(1, 53)
    typed = ["insert 1 JK", "undo", "insert 53 JK", line(after([*SORTED, "JK"], pattern))]
    accepted(record(*typed, options=("--start", "sorted")))
    assert stored(run) == [pattern]


def test_a_sitting_does_not_mend_what_was_changed_elsewhere(run, database):
    recorder = Recorder(database, "me", EntryOptions(), None)
    recorder.take(P)
    accepted(run("edit", 1, "--reverse"))
    with pytest.raises(Refusal, match="has changed since"):
        recorder.take("change 5")
    assert stored(run) == [P[::-1]]
