"""A card, a symbol or a packet in each cell: across the rows or down the columns, with margins."""

from itertools import zip_longest

import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    R,
    accepted,
    chain,
    csv,
    everyone,
    line,
    lines,
    packets,
    patterns,
    refused,
    spelt,
    stored,
)

SMALL = patterns(3, cards=12, seed=3)
TOP_FIRST = ["T" + one[1:] for one in (P, Q, R)]
SIZES = ("--first", "top", "--read", "top-first")
RIFFLES = {
    "patterns": ([P, Q, R], [P, Q, R], ()),
    "hands": ([spelt(one, "1", "2") for one in (P, Q, R)], [P, Q, R], ("--top", 1, *SIZES[2:])),
    "packets": (list(map(packets, TOP_FIRST)), TOP_FIRST, SIZES),
    "orders": (chain(SORTED, [P, Q]), [P, Q], ()),
    "small orders": (chain([card[::-1] for card in SORTED[:9] + SORTED[13:16]], SMALL), SMALL, ()),
    "numbered orders": (chain(list(range(1, 53)), [P, Q]), [P, Q], ()),
}
LABELS = {"none": None, "numbers": "{}", "words": "Shuffle {}"}


def down(table):
    return [list(row) for row in zip_longest(*table, fillvalue="")]


def labelled(riffles, form):
    return [[form.format(n), *one] if form else list(one) for n, one in enumerate(riffles, 1)]


@pytest.mark.parametrize("between", [",", "\t", "xlsx"])
@pytest.mark.parametrize("turn", [list, down], ids=["across", "down"])
@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("kind", RIFFLES)
def test_either_way_round_reads_the_same(run, import_, workbook, kind, labels, turn, between):
    riffles, right, options = RIFFLES[kind]
    table = turn(labelled(riffles, LABELS[labels]))
    accepted(import_(workbook(Sheet=table) if between == "xlsx" else csv(table, between), *options))
    assert stored(run) == right


@pytest.mark.parametrize("turn", [list, down], ids=["across", "down"])
@pytest.mark.parametrize(("corner", "first"), [("", 0), ("", 1), ("position", 1)])
@pytest.mark.parametrize("kind", RIFFLES)
def test_rows_and_columns_may_both_be_numbered(run, import_, kind, corner, first, turn):
    riffles, right, options = RIFFLES[kind]
    places = range(first, first + max(map(len, riffles)))
    table = [[corner, *places], *([n, *one] for n, one in enumerate(riffles, first))]
    accepted(import_(csv(turn(table)), *options))
    assert stored(run) == right


@pytest.mark.parametrize("heading", [["before", "after"], ["Start", "Riffle 1"], ["card", "order"]])
def test_two_orders_under_their_headings(run, import_, heading):
    accepted(import_(csv([["Monday's deck"], [], heading, *down(chain(SORTED, [P]))])))
    assert stored(run) == [P]


def test_orders_as_r_writes_a_matrix(run, import_):
    table = [["", *(f"V{n}" for n in range(1, 53))], *labelled(chain(SORTED, [P, Q]), "{}")]
    accepted(import_(csv([f'"{cell}"' for cell in row] for row in table)))
    assert stored(run) == [P, Q]


def test_a_markdown_table(run, import_):
    accepted(import_(lines("| name | pattern |", "|:--|---|", f"| A | {P} |", f"| B | {Q} |")))
    assert everyone(run) == {"A": [P], "B": [Q]}


def test_one_riffle_in_one_column(run, import_):
    accepted(import_(lines(*P)))
    accepted(import_(lines("packets", *packets(TOP_FIRST[1])), *SIZES))
    accepted(import_(csv(enumerate(chain(SORTED, [R])[1], 1)), "--start", "sorted"))
    assert stored(run) == [P, TOP_FIRST[1], R]


def test_a_column_for_each_pupil(run, import_):
    table = csv(down([["Ann", *P], ["Bob", *Q]]))
    assert "called Ann, Bob" in refused(import_(table))
    accepted(import_(table, "--labels", "names"))
    assert everyone(run) == {"Ann": [P], "Bob": [Q]}


def test_facts_above_the_columns_belong_to_them(run, import_):
    columns = [[name, one[0], *packets(one)] for name, one in (("Ann", P), ("Bob", Q[::-1]))]
    accepted(import_(csv(down([["name", "first"], *columns])), *SIZES[2:], who=()))
    assert everyone(run) == {"Ann": [P], "Bob": [Q[::-1]]}


@pytest.mark.parametrize("label", [[], ["Total"]])
def test_totals_under_the_columns_are_no_packets(run, import_, label):
    table = [[""] * len(label) + row for row in down(map(packets, TOP_FIRST))]
    assert "totals" in accepted(import_(csv([*table, [*label, 52, 52, 52]]), *SIZES))
    assert stored(run) == TOP_FIRST


def test_a_slip_is_named_by_its_column(run, import_):
    orders = chain(SORTED, [P, Q, R])
    orders[3][7] = "7X"
    table = csv(down(labelled(orders, "Shuffle {}")))
    assert "column 4, Shuffle 4: " in refused(import_(table))
    accepted(import_(table, "--skip-bad"))
    assert stored(run) == [P, Q]


def test_riffles_one_below_the_other_are_not_one_large_deck(import_):
    table = csv([*down([P, Q]), [], *down([R, P])])
    assert "empty cell below line 52" in refused(import_(table))


def test_a_grid_that_reads_either_way_is_asked_about(run, import_):
    riffles = patterns(8, cards=12)
    table = csv(down(riffles))
    assert "--runs across or --runs down" in refused(import_(table, "--skip-bad"))
    accepted(import_(table, "--runs", "down"))
    accepted(import_(table, "--cards", 12, who=("--shuffler", "you")))
    assert everyone(run) == {"me": riffles, "you": riffles}


def test_first_packets_that_happen_to_count_are_no_row_numbers(run, import_):
    riffles = ["TBBTTBTB", "TTBTBBTB", "TTTBTBBB"]
    accepted(import_(csv(map(packets, riffles)), *SIZES))
    assert stored(run) == riffles


@pytest.mark.parametrize("form", ["{},{}", "{}\t{}", "{} {}"])
def test_whole_riffles_after_their_row_numbers(run, import_, form):
    accepted(import_(lines(form.format(1, P), form.format(2, Q))))
    orders = [form.format(n, line(one)) for n, one in enumerate(chain(SORTED, [R]))]
    accepted(import_(lines(*orders)))
    assert stored(run) == [P, Q, R]


@pytest.mark.parametrize(
    "headings",
    [
        "Riffle 1,Riffle 2,Riffle 4",
        "Riffle 5,Riffle 6,Riffle 7",
        "Riffle 1,Riffle 2,Riffle 2",
        "Riffle 1,Rifle 2,Riffle 3",
        "Mischung 1,Mischung 2,Mischung 3",
        "Riffle #1,Riffle #2,extra",
    ],
)
def test_a_column_a_riffle_however_they_are_numbered(run, import_, headings):
    accepted(import_(lines(f"name,{headings}", f"me,{P},{Q},{R}")))
    assert stored(run) == [P, Q, R]


def test_a_column_a_card_may_not_skip_one(import_):
    table = lines("card 1,card 2,card 3,card 5,card 6", "T,B,B,T,B")
    assert "card 5 where 4 should be" in refused(import_(table))


@pytest.mark.parametrize(
    ("between", "one", "none"), [(",", "1.0", ""), (",", "1.00", "NaN"), (";", "1,0", "NA")]
)
def test_packets_as_a_data_frame_saves_them(run, import_, between, one, none):
    header = ["", "first", *(f"packet {n}" for n in range(1, 6))]
    rows = [[0, "top", 2, 1, 1, 2, none], [1, "top", 1, 2, 1, 1, one]]
    accepted(import_(csv([header, *rows], between), *SIZES[2:]))
    assert stored(run) == ["TTBTBB", "TBBTBT"]


def test_an_empty_cell_among_a_riffles_packets_is_named(import_):
    table = lines("packet 1,packet 2,packet 3,packet 4,packet 5", "2,1,,1,2")
    assert "line 2: Its cell under packet 3 is empty" in refused(import_(table, *SIZES))


@pytest.mark.parametrize("half", ["", "n/a"])
def test_a_packet_with_no_half_is_named(import_, half):
    table = lines("riffle,half,size", "1,top,2", "1,bottom,1", f"1,{half},1", "1,bottom,2")
    assert "line 4: Its half is empty" in refused(import_(table))


@pytest.mark.parametrize("first", [0, 1])
def test_a_data_frames_header_is_no_order(run, import_, first):
    orders = chain(list(range(first, first + 52)), [P, Q])
    accepted(import_(csv([range(52), *orders])))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("heading", ["Card", "position"])
def test_numbers_that_the_next_column_is_a_riffle_of_are_the_start(run, import_, heading):
    orders = chain(list(range(1, 53)), [P, Q])
    accepted(import_(csv([[heading, "Shuffle 1", "Shuffle 2"], *zip(*orders, strict=True)])))
    assert stored(run) == [P, Q]


def test_columns_headed_start_1_2_beside_their_places(run, import_):
    orders = chain(SORTED, [P, Q])
    accepted(import_(csv([["Position", "Start", 1, 2], *zip(range(1, 53), *orders, strict=True)])))
    assert stored(run) == [P, Q]


def test_columns_of_packets_padded_with_zeros(run, import_):
    rows = zip_longest(*map(packets, TOP_FIRST), fillvalue=0)
    table = csv([["riffle 1", "riffle 2", "riffle 3"], *rows])
    accepted(import_(table, "--first", "top", "--read", "top-first"))
    assert stored(run) == TOP_FIRST


def test_a_riffle_under_a_missing_heading_is_one_of_the_series(run, import_):
    accepted(import_(csv([["name", "Riffle 1", "", "Riffle 3"], ["me", P, Q, R]])))
    assert stored(run) == [P, Q, R]
