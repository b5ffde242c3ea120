"""What the order before may suggest, and how rows are joined and mended. No picture is needed."""

import pytest
from drawn_tables import NEW_DECK, in_rows, riffled

from rifflelab.collect.notation.changes import changes_in_words
from rifflelab.collect.photo.checking import Arrangement, Expected, Photographed
from rifflelab.collect.photo.sightings import Sighting, joined, order_of
from rifflelab.models.card import PACK, starting_positions
from rifflelab.models.refusal import Refusal
from rifflelab.models.threads import count_threads

DECK = riffled(NEW_DECK)
AFTER_THREE = Expected(NEW_DECK, 3)


def rows_of(*texts, picture=0):
    return [
        [Sighting(word.rstrip("?"), 0, 0, "?" not in word, picture) for word in text.split()]
        for text in texts
    ]


def written(rows):
    return [" ".join(seen.card + "?" * (not seen.sure) for seen in row) for row in rows]


def reading(rows, expected=AFTER_THREE):
    return Photographed(rows_of(*map(" ".join, rows)), expected)


@pytest.mark.parametrize("hidden", [0, 17, 51])
def test_the_places_for_a_hidden_card_are_all_that_three_riffles_allow(hidden):
    card, rest = DECK[hidden], DECK[:hidden] + DECK[hidden + 1 :]
    read = reading(in_rows(rest))
    orders = {at: (*rest[:at], card, *rest[at:]) for at in range(52)}
    fitting = [at for at in orders if count_threads(starting_positions(NEW_DECK, orders[at])) <= 8]
    assert (read.missing, read.order) == ([card], rest)
    assert hidden in read.places_for(card) == fitting


@pytest.mark.parametrize(
    "way", [Arrangement((3, 2, 1, 0)), Arrangement((0, 2, 1, 3)), Arrangement((0, 1, 2, 3), True)]
)
def test_rows_that_were_laid_another_way_are_offered_and_not_rearranged(way):
    read = reading(in_rows(DECK)).arranged(way)
    assert read.order != DECK
    assert read.fault
    assert read.better_arrangement == way
    assert read.arranged(way).order == DECK


def test_nothing_is_suggested_for_an_order_that_fits_or_that_nothing_mends():
    assert reading(in_rows(DECK)).better_arrangement is None
    assert reading(in_rows(riffled(DECK))).better_arrangement is None


def test_a_mend_by_place_keeps_the_rows_and_the_other_doubts():
    read = Photographed(rows_of("AS 2S? 3S", "4S? 5S"), Expected())
    mended = read.changed(changes_in_words("change 2 9H, insert 5 KD, delete 1"))
    assert written(mended.rows) == ["9H 3S", "4S? KD 5S"]
    assert written(read.changed(changes_in_words("change 4 9H")).rows) == ["AS 2S? 3S", "9H 5S"]
    at_the_ends = changes_in_words("insert 1 KD, insert 6 QD")
    assert written(read.changed(at_the_ends).rows) == ["KD AS 2S? 3S", "4S? 5S QD"]
    assert written(read.with_row_reversed(1).rows) == ["AS 2S? 3S", "5S 4S?"]
    with pytest.raises(Refusal, match="rows 1 to 2 once"):
        read.arranged(Arrangement((0, 0)))


@pytest.mark.parametrize(
    ("earlier", "later", "both"),
    [
        (["AS 2S"], ["3S 4S"], ["AS 2S", "3S 4S"]),
        (["AS 2S 3S?"], ["2S 3S 4S"], ["AS 2S 3S 4S"]),
        (["3S 4S 5S"], ["AS 2S 3S 4S"], ["AS 2S 3S 4S 5S"]),
        (["AS 2S 4S"], ["AS 2S 3S 4S"], ["AS 2S 3S 4S"]),
        (["AS 2S 3S?"], ["4S 3S 5S"], ["AS 2S", "4S 3S 5S"]),
        (["AS 2S 3S"], ["4S 3S 5S"], ["AS 2S 3S?", "4S 5S"]),
        (["JK AS 2S 3S"], ["2S 3S JK 5S"], ["JK1 AS 2S 3S JK2 5S"]),
        (["AS 2S 3S 4S"], ["AS 3S 2S 4S"], ["AS 3S? 2S 4S"]),
        (["AS 2S 3S 4S"], ["6S 5S 4S 3S"], ["AS? 2S? 6S? 5S? 3S 4S"]),
        (["AS 9S? 3S"], ["AS 2S 3S"], ["AS 2S 3S"]),
        (["AS JK"], ["JK 2S"], ["AS JK1", "JK2 2S"]),
        (["AS JK 2S"], ["AS JK 2S 3S"], ["AS JK 2S 3S"]),
    ],
)
def test_two_pictures_name_each_card_once(earlier, later, both):
    assert written(joined(rows_of(*earlier), rows_of(*later, picture=1), PACK)) == both


def test_two_jokers_are_named_by_the_order_before_and_stay_in_doubt():
    start = ("JK2", *NEW_DECK, "JK1")
    deck = riffled(start, 1)
    rows = joined([], rows_of(" ".join("JK" if "JK" in card else card for card in deck)), start)
    assert order_of(rows) != deck
    read = Photographed(rows, Expected(start, 1)).with_jokers_fitted()
    assert read.order == deck
    assert [seen.card for seen in read.doubtful] == ["JK2", "JK1"]
