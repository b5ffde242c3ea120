"""Small files as people really make them, each with the right result worked out by itself."""

import json

import pytest
from riffle_samples import P, Q, R, accepted, csv, everyone, lines, refused, stored

ONE = "TBBTTBTBBTBT"
SUIT_FIRST = [
    "HA H2 H3 H4 H5 H6 H7 H8 CA C2 C3 C4 C5 C6 C7 C8 SA S2 S3 S4 S5 S6 S7 S8",
    "HA C5 C6 H2 H3 C7 H4 C8 SA H5 S2 H6 H7 H8 S3 S4 CA S5 C2 S6 S7 C3 S8 C4",
    "H7 HA C5 H8 C6 S3 S4 H2 H3 C7 CA S5 H4 C2 C8 S6 S7 C3 SA H5 S8 S2 H6 C4",
]
NUMBERED_ROWS = [[n, *order.split()] for n, order in enumerate(SUIT_FIRST, 1)]
BETWEEN_THEM = ["TBBTTBTBBTBTTTBBTBTBBTBT", "BTTBTBBTTTBBTBTBBBTTBTTB"]
SMALL_ORDERS = ["HA H2 H3 H4 CA C2 C3 C4 SA S2 S3 S4", "HA C3 C4 H2 H3 SA H4 S2 S3 CA S4 C2"]
FILES = {
    "an average": (
        lines("trial,pattern,cut", f"1,{ONE},6", "2,BTTBTBBTBBBT,5", "Average,,6"),
        [ONE, "BTTBTBBTBBBT"],
    ),
    "orders down columns": (csv(zip(*NUMBERED_ROWS, strict=True)), BETWEEN_THEM),
    "orders after row numbers": (csv(NUMBERED_ROWS), BETWEEN_THEM),
    "numbered headings": (
        lines(
            ":Shufle 1 (DSC_0411)",
            "1 2 3 4 5 6 7 8 9 10 11 12",
            ":Shufles 2 (DSC_0412)",
            "1 7 8 2 3 9 4 10 11 5 12 6",
            ":Shufle 3",
            "1 4 10 7 8 11 2 5 12 3 6 9",
        ),
        [ONE, ONE],
    ),
    "unicode cards": (lines("🂱 🂲 🂳 🂽 🃑 🃒 🃓 🃞 🂡 🂢 🂣 🂫", "🂱 🃓 🃞 🂲 🂳 🂡 🂽 🂢 🂣 🃑 🂫 🃒"), [ONE]),
    "german ranks": (
        lines("BC DC KC AC BS DS KS AS BH DH KH AH", "BC KS AS DC KC BH AC DH KH BS AH DS"),
        [ONE],
    ),
    "json orders": (json.dumps([order.split() for order in SMALL_ORDERS], indent=2), [ONE]),
    "a data frame's floats": (
        lines(
            "name,first,packet 1,packet 2,packet 3,packet 4,packet 5",
            "Ann,top,2,1,1,2,",
            "Ann,top,1,2,1,1,1.0",
        ),
        ["TTBTBB", "TBBTBT"],
    ),
    "a gap in the headings": (
        lines("name,Riffle 1,Riffle 2,Riffle 4", f"A,{P},{Q},{R}"),
        [P, Q, R],
    ),
}


@pytest.mark.parametrize(("text", "right"), FILES.values(), ids=FILES)
def test_it_is_read_with_no_question(run, import_, text, right):
    accepted(import_(text, "--read", "top-first"))
    assert everyone(run) == {"me": right}


def test_a_total_is_named_and_not_stored(run, import_):
    said = accepted(import_(lines("trial,cut", "1,20", "2,22", "Total,42")))
    assert "totals or averages: line 4" in said
    assert [one["cut"] for one in run("list", "me", "--json").json["riffles"]] == [20, 22]


def test_a_list_from_a_console(run, import_):
    accepted(run("add", "me", "[0, 6, 7, 1, 2, 8, 3, 9, 10, 4, 11, 5]", "--start", "numbered"))
    printed = lines(" [1]  1 11 12  2  3 13  4 14  5  6 15 16", "[13]  7 17  8 18 19  9 10 20")
    accepted(import_(printed, "--start", "numbered", who=("--shuffler", "you")))
    assert (stored(run), stored(run, "you")) == ([ONE], ["TBBTTBTBTTBBTBTBBTTB"])


def test_a_year_of_two_digits_is_asked_about(import_):
    message = refused(import_(lines("name,date,pattern", f"Ann,26/03/04,{ONE}")))
    assert "26 March 2004 or 4 March 2026?" in message
