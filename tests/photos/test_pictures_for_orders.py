"""A picture wherever an order is taken, and nothing stored until it is confirmed."""

import io
import subprocess
import sys

import pytest
from drawn_tables import NEW_DECK, riffled, saved

import rifflelab

FIRST = riffled(NEW_DECK)
SECOND = riffled(FIRST)
FROM_NEW = ("--start", "new-deck", "--riffles", 3)


@pytest.fixture
def answering(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(map(str, lines))))


@pytest.fixture
def patterns(run):
    return lambda who: [each["pattern"] for each in run("list", who, "--json").json["riffles"]]


@pytest.fixture
def as_typed(run, patterns):
    run("add", "typist", *FIRST, *FROM_NEW)
    run("add", "typist", *SECOND, "--riffles", 3)
    assert len(patterns("typist")) == 6
    return patterns("typist")


@pytest.mark.parametrize("answers", [(), ("n",), ("what", "")])
def test_add_stores_nothing_that_is_not_confirmed(run, tmp_path, answering, database, answers):
    answering(*answers)
    refused = run("add", "me", saved(tmp_path / "1.jpg", FIRST), *FROM_NEW)
    assert (refused.code, database.exists()) == (1, False)
    assert "Read 52 cards in 4 rows" in refused.out


def test_add_stores_what_typing_would(run, tmp_path, answering, patterns, as_typed):
    answering("y", "y")
    start = ("--start", saved(tmp_path / "the start.jpg", NEW_DECK), "--read", "drop-order")
    added = run("add", "me", saved(tmp_path / "1.jpg", FIRST), *start, "--riffles", 3, "--json")
    assert "Read 52 cards" in added.err
    assert added.json
    run("add", "me", saved(tmp_path / "2.jpg", SECOND), "--riffles", 3, "--yes")
    assert patterns("me") == as_typed


def test_the_deck_is_shown_once_and_unasked_the_answer_comes_first(run, tmp_path, answering):
    picture = saved(tmp_path / "1.jpg", FIRST)
    unasked = run("add", "me", picture, *FROM_NEW, "--yes").out
    assert unasked.startswith("Stored recording 1")
    answering("y")
    for said in (unasked, run("add", "ann", picture, *FROM_NEW).out):
        assert " ".join(said.split()).count(" ".join(FIRST[:13])) == 1


def test_edit_takes_a_picture_and_keeps_the_start_and_riffles(run, tmp_path, patterns, as_typed):
    run("add", "me", *NEW_DECK[1:3], NEW_DECK[0], *NEW_DECK[3:], *FROM_NEW)
    assert run("edit", 3, saved(tmp_path / "1.jpg", FIRST), "--yes").code == 0
    assert patterns("me") == as_typed[:3]


def test_scan_takes_a_picture_as_the_start(run, tmp_path):
    start = ("--start", saved(tmp_path / "0.jpg", NEW_DECK), "--riffles", 3)
    said = run("scan", saved(tmp_path / "1.jpg", FIRST[:20] + FIRST[21:]), *start).out
    assert said.startswith("Read 51 cards")
    assert f"After three riffles, {FIRST[20]} would lie" in said


def test_a_hidden_card_is_asked_for_and_never_assumed(run, tmp_path, answering, patterns, as_typed):
    picture = saved(tmp_path / "1.jpg", FIRST[:20] + FIRST[21:])
    assert run("add", "me", picture, *FROM_NEW, "--yes").code == 1
    answering("y", f"insert 21 {FIRST[20]}", "y")
    said = run("add", "me", picture, *FROM_NEW).out
    assert said.index(f"Not seen: {FIRST[20]}") < said.index("Top card first")
    assert f"It lacks {FIRST[20]}" in said
    run("add", "flags", picture, *FROM_NEW, "--yes", "--insert", f"21:{FIRST[20]}")
    assert patterns("me") == patterns("flags") == as_typed[:3]


def test_rows_are_put_in_order_only_when_asked(run, tmp_path, answering, patterns, as_typed):
    picture = saved(tmp_path / "1.jpg", FIRST[13:26] + FIRST[:13] + FIRST[26:])
    refused = run("add", "me", picture, *FROM_NEW, "--yes")
    assert refused.code == 1
    assert "`rows 2 1 3 4`" in refused.out
    answering("rows 2 1 3 4", "y")
    run("add", "me", picture, *FROM_NEW)
    assert patterns("me") == as_typed[:3]


def test_a_sitting_by_photo_takes_three_riffles_a_picture(
    run, tmp_path, answering, patterns, as_typed
):
    halves = saved(tmp_path / "a.jpg", SECOND[:26]), saved(tmp_path / "b.jpg", SECOND[26:])
    first = saved(tmp_path / "my deck.jpg", FIRST)
    answering(saved(tmp_path / "0.jpg", NEW_DECK), "y", f"'{first}'", "y", *halves, "y")
    assert run("record", "me", "--method", "photo").code == 0
    assert patterns("me") == as_typed


def test_undo_after_a_refused_picture_takes_back_nothing(run, tmp_path, answering, patterns):
    answering(saved(tmp_path / "1.jpg", FIRST), "y", tmp_path / "lost.jpg", "undo")
    sitting = run("record", "me", "--method", "photo", "--start", "new-deck")
    assert sitting.code == 1
    assert "lost.jpg: It cannot be read" in sitting.err
    assert len(patterns("me")) == 3


def test_a_folder_is_a_chain_and_is_not_added_twice(run, tmp_path, answering, patterns, as_typed):
    folder = tmp_path / "evening"
    for number, cards in zip(
        (8, 9, 10, 11), (NEW_DECK, FIRST[:26], FIRST[26:], SECOND), strict=True
    ):
        saved(folder / f"IMG_{number}.JPG", cards)
    command = ("import", folder, "--shuffler", "me", "--riffles", 3)
    answering()
    assert run(*command).code == 1
    assert run("list", "me").code == 1
    assert run(*command, "--yes").code == run(*command, "--yes").code == 0
    assert patterns("me") == as_typed


def test_named_pictures_go_by_their_numbers_and_may_overlap(run, tmp_path, patterns, as_typed):
    pictures = {10: FIRST[13:], 11: SECOND, 9: FIRST[:39]}
    paths = [saved(tmp_path / f"{number}.jpg", cards) for number, cards in pictures.items()]
    assert run("import", *paths, "--shuffler", "me", *FROM_NEW, "--yes").code == 0
    assert patterns("me") == as_typed


def test_a_bad_picture_is_named_and_the_rest_of_its_chain_can_be_kept(
    run, tmp_path, answering, patterns, as_typed
):
    for number, cards in enumerate((NEW_DECK[1:], FIRST, SECOND)):
        saved(tmp_path / "evening" / f"{number}.jpg", cards)
    command = ("import", tmp_path / "evening", "--riffles", 3, "--shuffler")
    assert "0.jpg: It lacks AH" in run(*command, "me", "--yes").err
    assert run(*command, "me", "--yes", "--skip-bad").code == 0
    answering("n", "y", "y", "y")
    assert run(*command, "asked").code == 0
    assert patterns("me") == patterns("asked") == as_typed[3:]


def test_folders_of_one_name_are_not_taken_for_one_person(run, tmp_path, database):
    for person in ("Ann", "Bob"):
        (tmp_path / "class" / person / "Camera").mkdir(parents=True)
        (tmp_path / "class" / person / "Camera" / "1.jpg").touch()
    assert "cannot be told whose" in run("import", tmp_path / "class", "--yes").err


def test_a_start_may_be_a_picture_in_a_real_pipe(tmp_path, patterns, as_typed):
    command = [sys.executable, "-c", "from rifflelab.cli.main import main; main()", "record", "me"]
    command += ["--method", "photo", "--start", saved(tmp_path / "0.jpg", NEW_DECK)]
    lines = f"y\n{saved(tmp_path / '1.jpg', FIRST)}\ndraw {tmp_path / 'read.png'}\ny\n"
    subprocess.run(command, input=lines, text=True, capture_output=True, check=True)
    assert (tmp_path / "read.png").read_bytes().startswith(b"\x89PNG")
    assert patterns("me") == as_typed[:3]


def test_a_picture_among_files_of_riffles_is_passed_over(run, tmp_path, patterns):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "holiday.jpg").write_bytes(b"never opened")
    (tmp_path / "class" / "Ann.txt").write_text("TBBTTBTB\n")
    assert run("import", tmp_path / "class").code == 0
    assert patterns("Ann") == ["TBBTTBTB"]


def test_find_names_the_card_that_typing_would(run, tmp_path):
    spread = (*FIRST[1:25], FIRST[0], *FIRST[25:])
    found = run("find", saved(tmp_path / "spread.jpg", spread), "--start", "new-deck", "--json")
    assert found.json == run("find", *spread, "--start", "new-deck", "--json").json


def test_python_reads_an_order_that_add_takes(tmp_path, patterns, as_typed, database):
    read = rifflelab.scan(saved(tmp_path / "1.jpg", FIRST))
    for unchecked in (read, "1.jpg"):
        with pytest.raises(rifflelab.Refusal, match="pass that reading's `order`"):
            rifflelab.add("me", unchecked, start="new-deck", riffles=3, database=database)
    rifflelab.add("me", " ".join(read.order), start="new-deck", riffles=3, database=database)
    assert patterns("me") == as_typed[:3]


def test_a_folder_of_pictures_is_a_chain_of_overhands(run, tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    deck = list(NEW_DECK)
    for number in range(3):
        saved(folder / f"{number}.jpg", deck)
        deck = deck[40:] + deck[25:40] + deck[2:25] + deck[:2]
    assert run("import", folder, "--shuffler", "me", "--shuffle", "overhand", "--yes").code == 0
    listed = run("list", "me", "--json").json["shuffles"]
    assert [one["packets"] for one in listed] == [[2, 23, 15, 12]] * 2
