"""Overhands, strips, boxes, cuts and shuffles of any name: in, corrected, and out again."""

import random

import pytest
from riffle_samples import SORTED, P, Q, accepted, after, csv, cuts, line, lines, refused, stored

import rifflelab

SIZES, OTHER_SIZES = [2, 9, 14, 6, 21], [1, 5, 12, 8, 3, 13, 10]
FROM_SORTED = ("--start", "sorted")


def overhanded(deck, sizes, under=None):
    """The packet numbered `under`, from 0, slips under the pile."""
    pile = []
    for at, size in enumerate(sizes):
        packet, deck = deck[:size], deck[size:]
        pile = pile + packet if at == under else packet + pile
    return pile


def washed(deck):
    return random.Random(deck[0]).sample(deck, len(deck))


def typed(sizes):
    return " ".join(map(str, sizes))


def others(run, *before):
    listed = run(*before, "list", "me", "--json").json["shuffles"]
    return [(one["shuffle"], one["packets"]) for one in listed]


OVERHANDED = overhanded(SORTED, SIZES)
CHAIN = [SORTED, after(SORTED, P)]
CHAIN.append(overhanded(CHAIN[-1], SIZES))
CHAIN.append(overhanded(CHAIN[-1], [20, 32]))
CHAIN.append(after(CHAIN[-1], Q))
IN_THE_CHAIN = [("overhand", SIZES), ("cut", [20, 32])]


@pytest.mark.parametrize("kind", ["overhand", "strip", "box"])
def test_an_order_and_its_sizes_are_the_same_shuffle(run, kind):
    accepted(run("add", "me", line(OVERHANDED), *FROM_SORTED, "--shuffle", kind))
    accepted(run("add", "me", typed(SIZES), "--shuffle", kind))
    backwards = (line(OVERHANDED[::-1]), *FROM_SORTED, "--read", "drop-order")
    accepted(run("add", "me", *backwards, "--shuffle", kind.upper()))
    assert others(run) == [(kind, SIZES)] * 3
    assert stored(run) == []


@pytest.mark.parametrize("text", [["20"], ["cut 20"], ["20 32"], ["--cut", 20]])
def test_a_cut_of_the_deck_is_not_a_riffles_cut(run, text):
    accepted(run("add", "me", *text, "--shuffle", "cut"))
    assert (others(run), stored(run)) == ([("cut", [20, 32])], [])


def test_a_numbered_order_is_not_taken_for_sizes(run):
    order = overhanded(list(range(1, 13)), [2, 3, 7])
    accepted(run("add", "me", typed(order), "--start", "numbered", "--shuffle", "overhand"))
    accepted(run("add", "me", "1 2 3 6", "--shuffle", "overhand"))
    assert others(run) == [("overhand", [2, 3, 7]), ("overhand", [1, 2, 3, 6])]


def test_a_packet_out_of_turn_is_kept_with_a_caution(run):
    order = line(overhanded(SORTED, OTHER_SIZES, under=3))
    added = run("add", "me", order, *FROM_SORTED, "--shuffle", "overhand", "--json").json
    assert [(one["packets"], one["out_of_turn"]) for one in added["shuffles"]] == [(OTHER_SIZES, 1)]
    assert "out of turn" in added["cautions"][0]


def test_any_name_will_do_and_a_near_miss_is_questioned(run):
    deck = line(washed(SORTED))
    assert "audit me --shuffle wash" in accepted(
        run("add", "me", deck, *FROM_SORTED, "--shuffle", "Washes")
    )
    assert "If you meant overhand" in accepted(
        run("add", "me", deck, *FROM_SORTED, "--shuffle", "overhnd")
    )
    assert others(run) == [("wash", None), ("overhnd", None)]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (line(after(SORTED, P)), "--start sorted --shuffle overhand", "That is one riffle"),
        (line(washed(SORTED)), "--start sorted --shuffle strip", "--shuffle wash"),
        (line(OVERHANDED), "--start sorted --shuffle cut", "a cut has two"),
        (line(OVERHANDED[::-1]), "--start sorted --shuffle overhand", "other end"),
        (line(SORTED), "--start sorted --shuffle wash", "unchanged"),
        (line(washed(SORTED)[1:]), "--start sorted --shuffle wash", washed(SORTED)[0]),
        (line(OVERHANDED), "--start sorted --shuffle overhand --riffles 2", "Only riffles"),
        ("2 9 14 6 20", "--shuffle overhand --cards 52", "51 cards"),
        ("2 9 0 41", "--shuffle overhand", "Packet 3"),
        (P, "--shuffle overhand", "--shuffle riffle"),
        (typed(SIZES), "--shuffle wash", "no deck order"),
        ("52", "--shuffle cut", "1 to 51"),
        (typed(SIZES), "", "If it was an overhand"),
        (line(SORTED), "--start new-deck --shuffle wash", "That is a starting order"),
        (typed(SIZES), "--shuffle overhand --cut 10", "Only a riffle"),
        (P, "--shuffle mash", "--technique mash"),
        (typed(SIZES), "--shuffle <b>", "name of a shuffle"),
    ],
)
def test_what_is_not_that_shuffle_is_refused(run, database, text, options, message):
    assert message in " ".join(refused(run("add", "me", text, *options.split())).split())
    assert not database.exists()


def test_an_overhand_that_was_entered_as_a_riffle_is_offered_as_one(run, record):
    assert "--shuffle overhand" in refused(run("add", "me", line(OVERHANDED), *FROM_SORTED))
    accepted(run("add", "me", line(OVERHANDED), *FROM_SORTED, "--repair", 1))
    record([line(OVERHANDED), "fix 2", line(after(OVERHANDED, P))], *FROM_SORTED)
    assert (others(run), stored(run)) == ([("overhand", SIZES), ("strip", SIZES)], [P])


def test_a_sitting_mixes_kinds_and_sizes_keep_the_chain_going(run, record):
    said = [line(CHAIN[1]), "shuffle overhand", typed(SIZES), "shuffle cut", "20", "shuffle riffle"]
    closing = accepted(record([*said, line(CHAIN[4])], *FROM_SORTED))
    assert "Saved 2 riffles, 1 overhand shuffle and 1 cut" in closing
    assert (others(run), stored(run)) == (IN_THE_CHAIN, [P, Q])


def test_a_sitting_of_sizes_needs_no_starting_order(run, record):
    accepted(record([typed(SIZES), typed(SIZES), "undo", typed(OTHER_SIZES)], "--shuffle", "strip"))
    assert others(run) == [("strip", SIZES), ("strip", OTHER_SIZES)]


KINDS = ["", "riffle", "overhand", "cut", "riffle"]
ROWS = list(zip(KINDS, map(line, CHAIN), strict=True))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (lines(*map(line, CHAIN)), ("--shuffle", "mixed")),
        (lines(*(f"{kind.title() or 'start'}: {order}" for kind, order in ROWS)), ()),
        (lines(*(f"After a {kind}\n{order}" if kind else order for kind, order in ROWS)), ()),
        (csv([("shuffle kind", "order"), *ROWS]), ()),
        (csv([("Shuffle", "order"), *ROWS]), ()),
    ],
    ids=["mixed", "labels", "headings", "a column", "a column headed shuffle"],
)
def test_a_chain_in_a_file_mixes_kinds(run, import_, content, options):
    accepted(import_(content, *options))
    assert (others(run), stored(run)) == (IN_THE_CHAIN, [P, Q])
    assert "Nothing new" in accepted(import_(content, *options))


def test_a_file_of_overhands_is_offered_as_those_once(run, import_):
    content = lines(*map(line, [SORTED, OVERHANDED, overhanded(OVERHANDED, OTHER_SIZES)]))
    assert refused(import_(content)).count("--shuffle overhand") == 1
    found = import_(content, "--shuffle", "overhand", "--json").json
    assert (found["added"], found["riffles"], found["shuffles"]) == (2, 0, {"overhand": 2})


def test_sizes_in_a_file_and_equal_strips_all_count(run, import_):
    content = lines(*map(typed, [SIZES, SIZES, OTHER_SIZES]))
    accepted(import_(content, "--shuffle", "strip"))
    accepted(import_(content + typed(SIZES), "--shuffle", "strip"))
    assert others(run) == [("strip", sizes) for sizes in (SIZES, SIZES, OTHER_SIZES, SIZES)]


@pytest.mark.parametrize("name", ["all.csv", "all.jsonl"])
def test_an_export_carries_every_kind(run, import_, tmp_path, name):
    accepted(import_(lines(*map(line, CHAIN)), "--shuffle", "mixed"))
    accepted(run("add", "me", line(washed(CHAIN[-1])), "--shuffle", "Gran's wash"))
    for text, kind in ((typed(SIZES), "box"), ("20", "cut"), ("cut 20", "riffle"), (P, "riffle")):
        accepted(run("add", "me", text, "--shuffle", kind))
    accepted(run("export", "-o", tmp_path / name))
    elsewhere = ("--db", tmp_path / "other.db")
    accepted(run(*elsewhere, "import", tmp_path / name))
    assert accepted(run(*elsewhere, "export")) == accepted(run("export"))
    assert len(others(run, *elsewhere)) == 5


def test_the_kind_and_the_sizes_can_be_corrected(run):
    accepted(run("add", "me", line(OVERHANDED), *FROM_SORTED, "--shuffle", "wash"))
    accepted(run("add", "me", typed(SIZES), "--shuffle", "overhand"))
    assert "several kinds" in refused(run("edit", "--sitting", 1, "--shuffle", "strip"))
    accepted(run("edit", 1, "--shuffle", "overhand"))
    accepted(run("edit", 2, typed(OTHER_SIZES)))
    accepted(run("edit", 2, "--reverse"))
    accepted(run("edit", "--sitting", 1, "--shuffle", "strip"))
    assert others(run) == [("strip", SIZES), ("strip", OTHER_SIZES[::-1])]
    assert "a cut has two" in refused(run("edit", 1, "--shuffle", "cut"))
    assert "no halves" in refused(run("edit", 2, "--swap-halves"))


def test_a_correction_reaches_the_next_step_and_keeps_its_kind(run):
    deck = washed(SORTED)
    slipped = [deck[1], deck[0], *deck[2:]]
    accepted(run("add", "me", line(slipped), *FROM_SORTED, "--shuffle", "wash"))
    accepted(run("add", "me", line(overhanded(deck, SIZES)), "--shuffle", "overhand"))
    accepted(run("edit", 1, line(deck)))
    assert others(run) == [("wash", None), ("overhand", SIZES)]


def test_lists_and_pictures_show_them(run):
    accepted(run("add", "me", typed(SIZES), "--shuffle", "overhand"))
    assert "(overhand) packets off the top: 2 9 14 6 21" in accepted(run("list", "me"))
    assert "In all, you have 1 overhand shuffle." in accepted(run("list"))
    assert " ".join("|" * size for size in SIZES) in accepted(run("show", 1))


def test_python_stores_a_kind_for_each_entry(database):
    kinds = KINDS[1:]
    rows = rifflelab.add("me", CHAIN[1:], start="sorted", shuffle=kinds, database=database)
    assert rows.shuffle.tolist() == kinds
    assert rows.packets.tolist() == [(), tuple(SIZES), (20, 32), ()]


def test_clumpy_riffles_are_not_taken_for_an_overhand(run):
    runs = [(48, 50), (32, 35), (51, 52), (7, 31), (36, 41), (1, 6), (42, 47)]
    order = [card for first, last in runs for card in range(first, last + 1)]
    accepted(run("add", "me", typed(order), "--start", "numbered", "--riffles", 2))
    assert len(stored(run)) == 2


def test_sizes_between_two_orders_move_the_chain_on(run):
    accepted(run("add", "me", line(CHAIN[1]), *FROM_SORTED))
    accepted(run("add", "me", typed(SIZES), "--shuffle", "overhand"))
    accepted(run("add", "me", line(CHAIN[3]), "--shuffle", "cut"))
    assert others(run) == IN_THE_CHAIN


def test_they_do_in_a_table_too(run, import_):
    rows = [(kind, order, "") for kind, order in ROWS]
    rows[2:4] = [("overhand", "", typed(SIZES)), ("cut", "", 20)]
    accepted(import_(csv([("shuffle kind", "order", "packets"), *rows])))
    assert (others(run), stored(run)) == (IN_THE_CHAIN, [P, Q])


def test_sizes_of_another_day_invent_no_order_and_end_the_chain(run):
    accepted(run("add", "me", line(CHAIN[1]), *FROM_SORTED, "--date", "2026-01-01"))
    assert run("add", "me", typed(SIZES), "--shuffle", "strip", "--json").json["order"] is None
    assert "--start" in refused(run("add", "me", line(CHAIN[3]), "--shuffle", "wash"))


def test_sizes_that_have_a_start_keep_it_when_corrected(run):
    accepted(run("add", "me", typed(SIZES), *FROM_SORTED, "--shuffle", "overhand"))
    for change, sizes in ((typed(OTHER_SIZES), OTHER_SIZES), ("--reverse", OTHER_SIZES[::-1])):
        accepted(run("edit", 1, change))
        shown = run("show", 1, "--json").json
        assert (shown["start"], shown["order"]) == (SORTED, overhanded(SORTED, sizes))


def test_a_cut_can_be_a_riffles_again(run):
    accepted(run("add", "me", "cut 24"))
    for kind in ("cut", "riffle"):
        accepted(run("edit", 1, "--shuffle", kind))
    assert (others(run), cuts(run)) == ([], [24])


@pytest.mark.parametrize("label", ["Overhand: {}\nOverhand: {}", "Overhands\n{}\n{}"])
def test_a_label_names_the_shuffle_of_sizes(run, import_, label):
    accepted(import_(label.format(typed(SIZES), typed(OTHER_SIZES))))
    assert others(run) == [("overhand", SIZES), ("overhand", OTHER_SIZES)]


@pytest.mark.parametrize(
    "content",
    [
        csv([("shuffle type", "pattern"), ("table", P), ("faro", Q)]),
        csv([("shuffle kind", "pattern"), ("Table riffle", P), ("mash", Q)]),
        lines(line(SORTED), f"Machine 1: {line(CHAIN[1])}", "Machine 2", line(after(CHAIN[1], Q))),
    ],
)
def test_labels_that_do_not_name_a_kind_leave_riffles_as_they_are(run, import_, content):
    accepted(import_(content))
    assert (others(run), stored(run)) == ([], [P, Q])


@pytest.mark.parametrize(
    ("order", "kind", "caution"),
    [
        (overhanded(overhanded(SORTED, SIZES), OTHER_SIZES), "overhand", "several passes"),
        (CHAIN[1], "wash", "one riffle would make"),
        (SORTED[9:] + SORTED[:9], "strip", "a plain cut"),
    ],
)
def test_a_likelier_story_is_a_caution(run, order, kind, caution):
    added = run("add", "me", line(order), *FROM_SORTED, "--shuffle", kind, "--json").json
    assert caution in added["cautions"][0]


@pytest.mark.parametrize("pair", ["Before: {}\nAfter: {}\n", "before\n{}\nafter\n{}\n"])
@pytest.mark.parametrize("start", [line(SORTED), "sorted"])
def test_orders_before_and_after_are_pairs_and_no_chain(run, import_, pair, start):
    ends = [washed(SORTED[at:] + SORTED[:at]) for at in range(3)]
    accepted(import_(lines(*(pair.format(start, line(end)) for end in ends)), "--shuffle", "wash"))
    shown = [run("show", number, "--json").json for number in (1, 2, 3)]
    assert [(one["start"], one["order"]) for one in shown] == [(SORTED, end) for end in ends]
    assert len(others(run)) == 3
