"""Recordings that only look like totals, numbering or copies are read, or can be asked for."""

import json

import pytest
from riffle_samples import (
    P,
    Q,
    R,
    accepted,
    cuts,
    everyone,
    lines,
    patterns,
    refused,
    sizes,
    stored,
)

NOBODY = ()
PACKETS = ("--first", "top", "--read", "top-first")


@pytest.mark.parametrize("name", ["Max", "SD", "Suma", "Media", "Sum", "Nan"])
def test_a_pupil_with_the_largest_cut_and_a_summarys_name(run, import_, name):
    accepted(import_(lines("name,cut", "Ann,24", "Bob,21", f"{name},29"), who=NOBODY))
    assert cuts(run, name) == [29]


@pytest.mark.parametrize(
    "table",
    [
        lines("name,cut", "Max,24", "Max,26", "Max,25", "Max,26"),
        lines("note,cut", "first,24", "lost count,26", "an average one,25", "ok,26"),
        lines("deck,cut", "Bee,24", "Bee,26", "Target,25", "Target,26"),
    ],
)
def test_a_summarys_word_in_a_fact(run, import_, table):
    accepted(import_(table))
    assert cuts(run) == [24, 26, 25, 26]


@pytest.mark.parametrize(
    "table",
    [lines("trial,cut", "1,24", "2,26", "extra,31"), lines("cut 24", "cut 26", "Mean: cut 31")],
)
def test_what_is_passed_over_gets_a_caution_and_its_advice_adds_it(run, import_, table):
    [caution] = import_(table, "--json").json["cautions"]
    assert "--keep-all" in caution
    assert cuts(run) == [24, 26]
    accepted(import_(table, "--keep-all"))
    assert cuts(run) == [24, 26, 31]


def test_more_cuts_than_riffles_are_recordings_of_their_own(run, import_, workbook):
    own = [["name", "cut"], ["Ann", 24], ["Ann", 27]]
    accepted(import_(workbook(Riffles=[["name", "pattern"], ["Ann", P]], Cuts=own), who=NOBODY))
    assert cuts(run, "Ann") == [P.count("T"), 24, 27]


def test_so_are_those_of_a_pupil_with_no_riffles(run, import_, workbook):
    book = workbook(Ann=[["pattern"], [P], [Q]], Bob=[["cut"], [24]])
    accepted(import_(book, "--labels", "names"))
    assert (stored(run, "Ann"), cuts(run, "Bob")) == ([P, Q], [24])


def test_a_sheet_that_is_read_alone_keeps_its_name(run, import_, workbook):
    accepted(import_(workbook(Ann=[[P]], Bob=[[Q]]), "--labels", "names", "--sheet", "Bob"))
    assert everyone(run) == {"Bob": [Q]}


def test_of_two_copies_the_one_with_names_is_read(run, import_, workbook):
    accepted(import_(workbook(All=[[P], [Q]], Ann=[[P]], Bob=[[Q]]), "--labels", "names"))
    assert everyone(run) == {"Ann": [P], "Bob": [Q]}


@pytest.mark.parametrize("cards", [40, 51, 52])
def test_first_packets_of_1_and_2_are_no_row_numbers(import_, cards):
    one, other = (patterns(1, cards - 2, seed)[0] for seed in (1, 2))
    assert "1 too" in refused(import_(lines(sizes(f"TB{one}"), sizes(f"TTB{other}")), *PACKETS))


def test_a_last_packet_of_half_the_deck_is_no_total(run, import_):
    riffle = "TTBBBTBB" + "TBTB" * 4 + "TT" + "B" * 26
    accepted(import_(sizes(riffle), *PACKETS))
    assert stored(run) == [riffle]


def test_a_group_of_zeros_is_no_decimal(run):
    accepted(run("add", "me", "1101001101.0000", "--top", 1, "--read", "top-first"))
    assert stored(run) == ["TTBTBBTTBTBBBB"]


def test_names_that_are_alike_are_no_misspelt_heading(import_):
    assert "--labels names" in refused(import_(lines(f"Maria 1: {P}", f"Mario 2: {Q}")))


def test_a_list_beside_a_cut_holds_no_riffles(run, import_):
    records = [{"pattern": R}, {"cut": 24, "times": [1200, 2100]}]
    accepted(import_(lines(*map(json.dumps, records))))
    assert stored(run) == [R, None]
