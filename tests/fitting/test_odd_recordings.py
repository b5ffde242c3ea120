"""A recording that is wildly unlike the others is named, with its effect, and is kept."""

import re

import numpy as np
import pandas as pd
import pytest
from simulated_hands import orders_from, patterns_from
from small_decks import every_pattern

import rifflelab
from rifflelab.fitting import features
from rifflelab.fitting.counted.odd import _inner_drops, _longest_free_packet, odd_recordings
from rifflelab.fitting.evidence import lay_out
from rifflelab.models.arrays import as_array
from rifflelab.models.pattern import packets_of, riffled
from rifflelab.models.recording import SeenCut, SeenOrder, SeenPattern
from rifflelab.report.blocks.html import environment
from rifflelab.report.voices import PAGE, REPORT

pytestmark = pytest.mark.rough

NEAT = patterns_from("dealer", 20)
BLOCKS = ("T" * 13 + "B" * 13) * 2
CLUMPS = "TTTTBBBB" * 6 + "TTBB"
FUMBLE = "TB" * 7 + "T" * 12 + "B" + "TBB" * 4 + "TB" * 6 + "T"


def odd_among(observations):
    rng = np.random.default_rng(0)
    seen = [SeenPattern(each) if isinstance(each, str) else each for each in observations]
    return [(each.index, each.measure) for each in odd_recordings(lay_out(seen, None, rng), rng)]


def test_free_drops_match_plain_counting():
    patterns = [each for each in every_pattern(8) if len(set(each)) == 2]
    packets, array = list(map(packets_of, patterns)), as_array(patterns, 8)
    inner = [(max(sum(each[1:-1]) - 1, 0), max(len(each) - 3, 0)) for each in packets]
    assert list(zip(*_inner_drops(array), strict=True)) == inner
    assert _longest_free_packet(array).tolist() == [max(each[1:]) for each in packets]


@pytest.mark.parametrize(
    ("others", "slip", "measure"),
    [
        (NEAT, BLOCKS, features.MEAN_PACKET),
        (NEAT[:3], BLOCKS, features.MEAN_PACKET),
        (NEAT, FUMBLE, features.LONGEST_PACKET),
        (NEAT, "B" * 26 + "T" * 26, features.LONGEST_PACKET),
        (NEAT, "TB" * 8 + "B" * 36, features.CUT),
        (NEAT, "B" * 52, features.CUT),
        (NEAT, SeenCut(52, 6), features.CUT),
        ([SeenCut(52, cut) for cut in (25, 26, 27, 24, 26, 28)], SeenCut(52, 2), features.CUT),
        (patterns_from("markov:0.7", 20), "TB" * 26, features.MEAN_PACKET),
        (
            orders_from("dealer", 10, 2),
            SeenOrder(tuple(riffled(riffled(range(52), CLUMPS), NEAT[0])), 2),
            features.MEAN_PACKET,
        ),
    ],
)
def test_a_slip_of_each_kind_is_found(others, slip, measure):
    assert odd_among(others) == []
    assert odd_among([*others[:2], slip, *others[2:]]) == [(2, measure)]


def test_slips_do_not_hide_one_another():
    assert [index for index, _ in odd_among([*NEAT, *[BLOCKS] * 4])] == [20, 21, 22, 23]


def test_two_ways_of_shuffling_and_separated_halves_are_no_slips():
    assert odd_among([*NEAT, *[BLOCKS] * 20]) == []
    uneven = "B" * 26 + "TB" * 9 + "TTBB" * 2
    assert odd_among([*NEAT, uneven]) == [(20, features.CUT)]
    assert odd_among([*NEAT, SeenPattern(uneven, separated=True)]) == []


def premo(run):
    return run("trick", "premo", "--under", "me", "--riffles", 4, "--json").json


@pytest.mark.rough(False)
def test_the_caution_gives_the_id_and_the_answers_with_it_and_without(run, database):
    rifflelab.add("other", NEAT[:4], database=database, read="top-first")
    rifflelab.add("me", [*NEAT[:7], BLOCKS, *NEAT[7:]], database=database, read="top-first")
    fit, before = run("fit", "me", "--json").json, premo(run)
    (caution,) = [each for each in before["cautions"] if "wildly unlike" in each]
    assert (fit["riffles"], [each["id"] for each in fit["odd"]]) == (21, [12])
    assert "#12 (packets of 13.0 cards on average" in caution
    assert re.findall("`rifflelab (.*?)`", caution) == ["show 12", "remove 12"]

    assert run("remove", 12).code == 0
    after = premo(run)
    rates = [answer["results"][0]["value"] for answer in (before, after)]
    assert fit["odd_effect"]["premo"] == pytest.approx(rates)
    assert "{:.0%} of the time, and without it {:.0%} (simulated)".format(*rates) in caution
    assert not any("wildly unlike" in each for each in after["cautions"])


def test_an_odd_cut_is_given_with_the_spread_that_it_makes(run, database):
    cuts = [25, 26, 27, 24, 26, 28, 2]
    rifflelab.add("me", [f"cut {cut}" for cut in cuts], database=database, cards=52)
    caution = run("fit", "me", "--json").json["cautions"][0]
    assert "#7 (a cut of 2 cards, against 24 to 28)" in caution
    assert f"{np.std(cuts, ddof=1):.1f} cards, and without it by 1.4" in caution
    assert "Premo" not in caution


def test_a_page_links_to_it_and_a_list_names_its_place(database):
    assert "patterns[20]" in rifflelab.fit([*NEAT, BLOCKS]).cautions[0]
    rifflelab.add("me", [*NEAT, BLOCKS], database=database, read="top-first")
    caution = rifflelab.fit("me", database=database).cautions[0]
    page, report = (
        str(environment(voice).get_template("blocks.html").module.caution(caution))
        for voice in (PAGE, REPORT)
    )
    assert '<a href="/recordings/21">Open #21</a>' in page
    assert "#21" in report
    assert "href" not in report


def test_a_column_names_it_by_its_label():
    column = pd.Series([None, None, *NEAT, BLOCKS]).dropna()
    for given in (column, column.to_frame("pattern")):
        assert "patterns[22]" in rifflelab.fit(given).cautions[0]


def test_one_order_has_no_others_to_be_unlike():
    order = SeenOrder(tuple(riffled(riffled(riffled(range(52), NEAT[0]), CLUMPS), NEAT[1])), 3)
    assert odd_among([order, *NEAT[2:6]]) == [(0, features.MEAN_PACKET)]
    assert odd_among([order]) == []


def test_no_trick_is_played_for_cuts_alone(run, database):
    entries = [*(f"cut {cut}" for cut in (25, 26, 27, 24, 26, 28)), "TB" * 4 + "B" * 44]
    for entry in entries:
        rifflelab.add("me", entry, database=database, cards=52, read="top-first")
    caution = run("fit", "me", "--json").json["cautions"][0]
    assert "#7 (a cut of 4 cards" in caution
    assert "Premo" not in caution


def test_a_class_a_ranking_and_a_replay_name_it_too(run, database):
    people = {"ann": [*NEAT, BLOCKS], "bo": NEAT[:3]}
    for who, patterns in people.items():
        rifflelab.add(who, patterns, database=database, read="top-first")
    for cautions in (
        run("fit-class", "--json").json["cautions"],
        run("rank", "--json").json["cautions"],
        rifflelab.load("ann:replay", database=database).cautions,
    ):
        assert any("still used: ann #21." in each for each in cautions)
    odd, few = rifflelab.fit_class(people).estimate("bo").cautions
    assert "ann patterns[20]" in odd
    assert "bo has only 3 riffles" in few
    with pytest.raises(rifflelab.Refusal, match=r"2 people.*frame.shuffler == 'ann'"):
        rifflelab.fit(rifflelab.recordings(database=database))
