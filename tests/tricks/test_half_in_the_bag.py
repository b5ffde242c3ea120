import random
from collections import Counter
from functools import cache
from itertools import combinations, product
from math import sqrt

import numpy as np
import pytest
from small_decks import EXAMPLES, pattern_chances

import rifflelab
from rifflelab.comparison.tricks import elimination
from rifflelab.comparison.tricks.class_rule import NAMED_RULES, read_rule
from rifflelab.comparison.tricks.half_in_the_bag import chances_of_picking, odd_cards_out
from rifflelab.comparison.tricks.shuffling import with_equal_halves
from rifflelab.models.arrays import as_array, as_text
from rifflelab.models.pattern import cut_of, riffled

NAME = "half-in-the-bag"
# The example in the article "Half In The Bag", made with its hard rule.
EXAMPLE = (
    "KS 9D 6D KD AS TC 2D TS 5S JC 4C 2S 8H 8C 2C 5H 9S 5D JH 3H AC JD 8D KC 6C 2H "
    "KH 7C QH QC 3S 8S 9H 6H 3C QS 7H 4H 4D 6S TH 4S QD 9C 7S AD JS AH 5C 7D TD 3D"
)


def refusal(outcome):
    assert (outcome.code, outcome.out) == (1, "")
    return outcome.err


@pytest.mark.parametrize(
    "settings",
    [
        {"riffles": 0},
        {"routine": "cut cut:uniform cut:7"},
        {"riffles": 0, "cards": 50},
        {"riffles": 0, "classes": 3},
        {"riffles": 0, "rule": "three-jokers"},
    ],
)
def test_with_cuts_only_it_never_fails_in_100_000_performances(settings):
    answer = rifflelab.trick(NAME, **settings)
    (row,) = answer.records()
    assert (answer.trials, row["riffles"]) == (100_000, 0)
    assert row["value"] == row["two_stand_out"] == 1


def test_the_deck_size_follows_the_classes():
    def size(**settings):
        return rifflelab.trick(NAME, trials=100, **settings).cards

    assert (size(), size(classes=3), size(rule="three-jokers")) == (52, 51, 54)
    assert size(rule="hearts; spades") == 26


@cache
def pairs_to_pick_from(classes, piles):
    odd = set()
    for pile in range(piles):
        places = range(pile, len(classes), piles)
        counts = Counter(classes[place] for place in places)
        for place in places:
            if sum(count >= counts[classes[place]] for count in counts.values()) > 1:
                odd.add(place)
    pairs = map(frozenset, combinations(range(len(classes)), 2))
    return {pair for pair in pairs if pair <= odd or odd <= pair}


def picked_by_hand(classes, chosen, piles):
    pairs = pairs_to_pick_from(tuple(classes), piles)
    return (frozenset(chosen) in pairs) / len(pairs)


@pytest.mark.parametrize(("class_count", "piles", "cards"), [(2, 4, 14), (3, 3, 12)])
def test_identification_matches_its_plain_twin(class_count, piles, cards):
    rng = np.random.default_rng(0)
    slips = rng.random((1500, cards)) < rng.random((1500, 1)) / 2
    classes = ((np.arange(cards) + slips) % class_count).astype(np.uint8)
    chosen = rng.random((1500, cards)).argsort(axis=1)[:, :2]
    odd = odd_cards_out(classes, piles)
    by_hand = [picked_by_hand(*each, piles) for each in zip(classes, chosen, strict=True)]
    assert {0, 1, 2, 3} <= set(odd.sum(axis=1))
    assert chances_of_picking(chosen, odd) == pytest.approx(by_hand)


def exact_rate(set_ups, strays):
    """Over every set-up, cut, selection, cut and stray pattern of 12 cards."""

    def cuts(deck):
        return [deck[at:] + deck[:at] for at in range(12)]

    def selections(deck):
        # A chosen card is in lower case.
        return [deck[:at] + deck[at : at + 2][::-1].lower() + deck[at + 2 :] for at in range(11)]

    law = set_ups
    for move in (cuts, selections, cuts):
        before, law = law, Counter()
        for deck, chance in before.items():
            results = move(deck)
            for result in results:
                law[result] += chance / len(results)
    total = 0
    for (deck, chance), (pattern, stray_chance) in product(law.items(), strays.items()):
        dealt = "".join(riffled(deck, pattern))
        chosen = [place for place, card in enumerate(dealt) if card.islower()]
        total += chance * stray_chance * picked_by_hand(dealt.upper(), chosen, 4)
    return total


def test_a_stray_riffle_and_a_woven_set_up_match_enumeration():
    hands = EXAMPLES[-1]
    patterns = pattern_chances(hands.table(12))
    even_cuts = {pattern: chance for pattern, chance in patterns.items() if cut_of(pattern) == 6}
    share = sum(even_cuts.values())
    weaves = {pattern: chance / share for pattern, chance in even_cuts.items()}
    cuts_only, riffled_once = rifflelab.trick(NAME, hands, cards=12).records()
    for found, exact in (
        (riffled_once["value"], exact_rate({"TB" * 6: 1}, patterns)),
        (cuts_only["woven"], exact_rate(weaves, {"T" * 12: 1})),
    ):
        assert found == pytest.approx(exact, abs=4 * sqrt(exact * (1 - exact) / 100_000))


def test_a_replayed_weave_follows_the_recording_until_a_pile_runs_out():
    recorded = as_array(["TBTBBT", "TTBTBT", "BBBBTB", "TTTTTT"], 6)
    assert as_text(with_equal_halves(recorded)) == ["TBTBBT", "BTBTBT", "TTBBTB", "BBBTTT"]


@pytest.mark.parametrize(
    ("first", "pointed", "thrown"),
    [
        ("c", "d", "cd"),  # variation 1, a thrower
        ("c", "b", "cd"),  # variation 1, a keeper: both of the performer's piles go
        ("a", "c", "cd"),  # variation 2a, a thrower: both of the guests' piles go
        ("a", "b", "cd"),  # variation 2a, a keeper: the other two go
        ("b", "d", "cd"),  # variation 2b
        ("", "d", "cd"),  # path 1
        ("", "b", "cd"),  # path 2
    ],
)
def test_each_variation_throws_the_piles_without_a_chosen_card(first, pointed, thrown):
    def piles(letters):
        return sum(1 << "abcd".index(letter) for letter in letters)

    rng = np.random.default_rng(0)
    assert elimination.piles_to_throw(piles(first), piles(pointed), piles("ab"), rng) == piles(
        thrown
    )


def test_with_both_cards_in_one_pile_the_guests_pile_and_one_more_go():
    rng, keeper, pointed = np.random.default_rng(0), 0b0001, 0b0010
    for first, allowed in {0: {0b0110, 0b1010}, keeper: {0b0110, 0b1010}, 0b0100: {0b0110}}.items():
        thrown = {elimination.piles_to_throw(first, pointed, keeper, rng) for _ in range(40)}
        assert thrown == allowed


def search_with_real_cards(deck, rng):
    """Whether a guest ever pointed at the other's card. The chosen cards are 0 and 1."""
    enlightened, openers = False, ["performer", *rng.sample(["die", "guest"], 2)]
    while len(deck) >= 4:
        piles, asked = [deck[pile::4] for pile in range(4)], rng.randrange(2)
        keepers = [pile for pile in piles if {0, 1} & set(pile)]
        throwers = [pile for pile in piles if pile not in keepers]
        opener = openers.pop(0) if openers else rng.choice(["performer", "guest"])
        choices = {"die": piles, "guest": [None], "performer": rng.choice([keepers, throwers])}
        first = rng.choice(throwers if len(deck) == 4 else choices[opener])
        pointed = rng.choice([pile for pile in piles if pile != first and asked not in pile])
        enlightened |= pointed in keepers
        spare = [pile for pile in throwers if pile not in (first, pointed)]
        kept = keepers if len(keepers) == 2 else [*keepers, rng.choice(spare)]
        deck = rng.sample(kept[0] + kept[1], len(kept[0] + kept[1]))
    return enlightened


@pytest.mark.parametrize("cards", [14, 52])
def test_the_search_matches_one_played_with_real_cards(cards):
    rng, games = random.Random(0), 10_000
    by_hand = np.mean([search_with_real_cards(list(range(cards)), rng) for _ in range(games)])
    places = np.tile([0, 1], (100_000, 1))
    ends_right, enlightened = elimination.search(places, cards, np.random.default_rng(0))
    assert ends_right.all()
    assert enlightened.mean() == pytest.approx(by_hand, abs=4 * sqrt(0.25 / games))


RED, BLACK, EVEN = "HD", "SC", (2, 4, 6, 8, 10, 12)
RULES_BY_HAND = {
    "terrible": lambda rank, suit: suit in RED,
    "terrible-2": lambda rank, suit: rank in EVEN or (rank == 13 and suit in BLACK),
    "weak": lambda rank, suit: (rank in EVEN) == (suit in RED),
    "weak-2": lambda rank, suit: (rank < 7) == (suit in RED),
    "strong": lambda rank, suit: {"C": rank >= 7, "S": rank <= 7}.get(suit, rank in EVEN),
    "hard": lambda rank, suit: {"D": rank in EVEN, "H": rank >= 7, "S": rank not in EVEN}.get(
        suit, rank < 7
    ),
}


def is_ruly(rule, card):
    rank = {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}.get(card[:-1]) or int(card[:-1])
    return RULES_BY_HAND[rule](rank, card[-1])


@pytest.mark.parametrize("rule", RULES_BY_HAND)
def test_a_set_up_alternates_under_each_of_the_articles_rules(run, rule):
    order = run("stack", NAME, "--rule", rule, "--json").json["order"]
    assert len(set(order)) == 52
    assert [is_ruly(rule, card) for card in order] == [True, False] * 26


def test_the_articles_example_passes_its_hard_rule_and_no_other(run):
    cards = EXAMPLE.split()
    assert [is_ruly("hard", card) for card in cards] == [True, False] * 26
    assert "passes" in run("stack", NAME, "--rule", "hard", "--check", EXAMPLE).out
    assert "passes" in run("stack", NAME, "--check", " ".join(cards[7:] + cards[:7])).out
    for other in RULES_BY_HAND.keys() - {"hard"}:
        assert "out of turn" in refusal(run("stack", NAME, "--rule", other, "--check", EXAMPLE))
    swapped = " ".join([cards[1], cards[0], *cards[2:]])
    assert "9D (place 1) and KS (place 2)" in refusal(run("stack", NAME, "--check", swapped))
    assert "3D is missing" in refusal(run("stack", NAME, "--check", " ".join(cards[:-1])))


@pytest.mark.parametrize("cards", [51, 54])
def test_a_set_up_of_three_classes_takes_them_in_turn(run, cards):
    stack = run("stack", NAME, "--classes", 3, "--cards", cards, "--json").json
    assert len(set(stack["order"])) == cards
    assert [set(stack["order"][turn::3]) for turn in range(3)] == list(map(set, stack["classes"]))
    assert (
        "passes"
        in run("stack", NAME, "--rule", stack["rule"], "--check", " ".join(stack["order"])).out
    )


def test_a_seed_fixes_a_set_up(run):
    first, again, other = (run("stack", NAME, "--seed", seed).out for seed in "112")
    assert first == again != other


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("All the evens, and black kings, are ruly.", "terrible-2"),
        ("Hearts + diamonds", "terrible"),
        ("red; black", "terrible"),
        ("A-6 red or black 7..K", "weak-2"),
        ("even red cards, clubs 7-K, spades A-6, seven of spades", "strong"),
        ("2D 4D 6D 8D TD QD, 7-10 hearts, court hearts, odd spades and low clubs", "hard"),
    ],
)
def test_a_rule_may_be_put_in_other_words(words, name):
    assert read_rule(words).classes == read_rule(name).classes
    assert read_rule(name).text == NAMED_RULES[name]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rule", "evens"], "unbalanced, with classes of 24 and 28 cards"),
        (["--rule", "even reds, high clubs, low spades"], "classes of 25 and 27"),
        (["--rule", "hearts; clubs; aces"], "AH is in two classes"),
        (["--rule", "hearts; clubs; spades; diamonds"], "List two or three"),
        (["--rule", "purple"], "'purple' is no kind of card"),
        (["--rule", "red spades"], "no card is 'red spades'"),
        (["--rule", ""], "a class is empty"),
        (["--rule", "aces; kings"], "12 cards or more"),
        (["--rule", "hard", "--classes", 3], "makes 2 classes, not 3"),
        (["--rule", "hard", "--cards", 40], "divides 52 cards, not 40"),
        (["--classes", 4], "2 or 3 classes"),
        (["--classes", 3, "--cards", 52], "51"),
    ],
)
@pytest.mark.parametrize("command", ["trick", "stack"])
def test_a_rule_that_cannot_work_is_refused(run, command, options, message):
    assert message in refusal(run(command, NAME, *options))
