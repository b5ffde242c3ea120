"""The grammar and each kind of event, against plain Python and well-known counts."""

from collections import Counter
from itertools import combinations, compress, groupby, permutations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rifflelab import Refusal
from rifflelab.comparison.deals.card_text import read_cards
from rifflelab.comparison.deals.deal import deals_of
from rifflelab.comparison.deals.deck_building import build_deck
from rifflelab.comparison.deals.events.catalogue import CARD_GAME_EVENTS, LAND_EVENTS, OTHER_NAMES
from rifflelab.comparison.deals.events.counts import longest_runs
from rifflelab.comparison.deals.events.poker import POKER_HANDS, PokerHand, best_hands
from rifflelab.comparison.deals.uniform import uniform_chance
from rifflelab.comparison.tricks.class_rule import read_rule
from rifflelab.models.card import RANKS, SUITS
from rifflelab.models.card_kinds import cards_of
from rifflelab.models.options import DeckOptions, TableOptions

PACK = build_deck(DeckOptions())
LIBRARY = build_deck(DeckOptions(lands=24), 60)
SEVEN = build_deck(DeckOptions(start="AS AH KS KH 10S 2D JK"))


def deal_of(text, deck=PACK, **table):
    return deals_of(text, deck, TableOptions(**table))[0]


def exact(text, deck=PACK, **table):
    return uniform_chance(deal_of(text, deck, **table))


def longest(marks):
    return max((len(list(run)) for mark, run in groupby(marks) if mark), default=0)


def rank_count(cards, *ranks):
    return sum(card[:-1] in ranks and card != "JK" for card in cards)


def spade_run(cards):
    return longest(card.endswith("S") for card in cards)


@pytest.mark.parametrize(
    ("text", "table", "by_hand"),
    [
        ("at least 1 ace", {"hand": 2}, lambda d: rank_count(d[:2], "A") >= 1),
        ("exactly one ace in 3 cards", {}, lambda d: rank_count(d[:3], "A") == 1),
        ("no aces or kings in two cards", {}, lambda d: not rank_count(d[:2], "A", "K")),
        ("2 or more 10..A in 3 cards", {}, lambda d: rank_count(d[:3], "10", "K", "A") >= 2),
        ("an ace or ten", {"hand": 1}, lambda d: rank_count(d[:1], "A", "10") == 1),
        ("a red ace or a joker", {"hand": 2}, lambda d: bool({"AH", "JK"} & {*d[:2]})),
        ("the ace of spades on the bottom", {}, lambda d: d[-1] == "AS"),
        ("fewer than 2 non-spades", {"hand": 3}, lambda d: sum(c[-1] != "S" for c in d[:3]) < 2),
        (
            "an ace and no kings or a joker",
            {"hand": 2},
            lambda d: (rank_count(d[:2], "A") > 0 and not rank_count(d[:2], "K")) or "JK" in d[:2],
        ),
        (
            "not (the KS in the top 3 and 1-2 hearts in the bottom 5)",
            {},
            lambda d: not ("KS" in d[:3] and bool({"AH", "KH"} & {*d[2:]})),
        ),
        ("2 spades in a row", {}, lambda d: spade_run(d) >= 2),
        ("exactly 2 spades in a row in the top 5", {}, lambda d: spade_run(d[:5]) == 2),
        ("not 2 spades in a row", {"penetration": 4 / 7}, lambda d: spade_run(d[:4]) < 2),
        (
            "2 spades together in my hand",
            {"hand": 3, "players": 2, "seat": "any"},
            lambda d: max(spade_run(d[0:6:2]), spade_run(d[1:6:2])) >= 2,
        ),
        (
            "an ace",
            {"hand": 2, "players": 3, "seat": 2, "burn": 1},
            lambda d: rank_count([d[2], d[5]], "A") > 0,
        ),
        (
            "a king",
            {"hand": 3, "players": 2, "packet": 2, "seat": "every"},
            lambda d: all(rank_count(h, "K") for h in ([d[0], d[1], d[4]], [d[2], d[3], d[5]])),
        ),
        (
            "at least 2 aces",
            {"hand": 1, "players": 2, "board": 2, "seat": 2},
            lambda d: rank_count(d[1:4], "A") == 2,
        ),
        (
            "blackjack",
            {"players": 1, "penetration": 0.9},
            lambda d: np.mean(
                [
                    rank_count(h, "A") == rank_count(h, "10", "K") == 1
                    for h in (d[:2], d[2:4], d[4:6])
                ]
            ),
        ),
        (
            "at least 7 points",
            {"hand": 2, "players": 1},
            lambda d: 4 * rank_count(d[:2], "A") + 3 * rank_count(d[:2], "K") >= 7,
        ),
    ],
)
def test_an_event_and_its_uniform_chance_match_every_order_of_seven_cards(text, table, by_hand):
    deal, orders = deal_of(text, SEVEN, **table), np.array(list(permutations(range(7))), np.int16)
    expected = [float(by_hand([SEVEN.cards[card] for card in order])) for order in orders.tolist()]
    assert 0 < np.mean(expected) < 1
    assert deal.scores(orders).tolist() == expected
    assert uniform_chance(deal) == pytest.approx(np.mean(expected), abs=1e-12)


def test_the_run_kernel_matches_its_plain_twin():
    rng = np.random.default_rng(0)
    marks, hands = rng.integers(2, size=30), rng.integers(30, size=(500, 12), dtype=np.int16)
    assert longest_runs(hands, marks).tolist() == [longest(marks[hand]) for hand in hands]


def five_cards_by_hand(cards):
    counts = sorted(Counter(card[:-1] for card in cards).values(), reverse=True)
    ranks, line = {card[:-1] for card in cards}, (*RANKS, "A")
    is_straight = any(ranks == {*line[low : low + 5]} for low in range(10))
    is_flush = len(cards) == 5 and len({card[-1] for card in cards}) == 1
    made = {
        "pair": counts[0] == 2,
        "two pair": counts[:2] == [2, 2],
        "three of a kind": counts[0] == 3,
        "straight": is_straight,
        "flush": is_flush,
        "full house": counts == [3, 2],
        "four of a kind": counts[0] == 4,
        "straight flush": is_straight and is_flush,
        "royal flush": is_flush and ranks == {*line[9:]},
        "five of a kind": counts[0] == 5,
    }
    return max((POKER_HANDS.index(name) for name in made if made[name]), default=0)


def best_hand_by_hand(cards):
    """Every five of the cards, with every rank for each joker. Jokers do best in one suit."""
    best = 0
    for five in combinations(cards, min(len(cards), 5)):
        plain = [card for card in five if card != "JK"]
        suit = plain[0][-1] if plain else SUITS[0]
        for ranks in product(RANKS, repeat=len(five) - len(plain)):
            best = max(best, five_cards_by_hand(plain + [rank + suit for rank in ranks]))
    return best


def test_the_poker_kernel_matches_its_plain_twin_with_wild_and_repeated_cards():
    deck, rng = build_deck(DeckOptions(decks=3, jokers=2, wild="jokers")), np.random.default_rng(0)
    labels, seen = PokerHand(deck, "pair").labels, set()
    # Short packs make the rare hands common.
    for ranks, size in product([RANKS, ("A", *RANKS[7:]), RANKS[:6], RANKS[:2]], [3, 5, 7]):
        for suits in (SUITS, SUITS[:2]):
            pool = np.flatnonzero(deck.among(cards_of(ranks, suits)) | deck.wild)
            hands = np.array([rng.permutation(pool)[:size] for _ in range(30)], np.int16)
            expected = [best_hand_by_hand([deck.cards[card] for card in hand]) for hand in hands]
            assert best_hands(hands, labels).tolist() == expected
            seen |= {*expected}
    assert len(seen) == len(POKER_HANDS)


def test_five_card_poker_matches_the_textbook_counts():
    hands_by_rank = [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 36, 4, 0]
    found = [exact(name) * comb(52, 5) for name in POKER_HANDS]
    assert found == pytest.approx(hands_by_rank, rel=1e-9)
    assert exact("straight flush or better") == pytest.approx(40 / comb(52, 5))


def test_seven_card_poker_matches_the_textbook_counts():
    weak = [23294460, 58627800, 31433400, 6461620, 6180020]
    strong = [4047644, 3473184, 224848, 37260, 4324, 0]
    found = [exact(name, board=5) * comb(52, 7) for name in POKER_HANDS]
    assert found == pytest.approx(weak + strong, rel=1e-9)


@pytest.mark.parametrize("cards", [3, 6, 7])
def test_counted_poker_hands_match_every_hand_of_a_lopsided_deck(cards):
    deck = build_deck(DeckOptions(start="AS AS AS KS QS JS 10S 9S AH AH KH KH QH JH 10H 2D JK JK"))
    hands = np.array(list(combinations(range(len(deck)), cards)), np.int16)
    best = best_hands(hands, PokerHand(deck, "pair").labels)
    found = [exact(name, deck, hand=cards) * len(hands) for name in POKER_HANDS]
    assert found == pytest.approx(np.bincount(best, minlength=len(POKER_HANDS)))


def test_deuces_wild_matches_a_count_by_hand():
    five_alike = 7 * comb(8, 5)  # any five of one rank's four and the four deuces
    deck = build_deck(DeckOptions(wild="2", without="3..7"))
    assert exact("five of a kind", deck) == pytest.approx(five_alike / comb(32, 5))


def test_a_shape_is_judged_as_by_counting_each_suit_and_a_joker_is_in_none():
    deck, rng = build_deck(DeckOptions(jokers=2)), np.random.default_rng(0)
    orders = np.array([rng.permutation(54) for _ in range(1500)], np.int16)
    hands = ([deck.cards[card] for card in order[:13]] for order in orders)
    lengths = [[sum(card[-1] == suit for card in hand) for suit in "SHDC"] for hand in hands]
    for text, by_hand in {
        "4=4=3=2": lambda each: each == [4, 4, 3, 2],
        "4-3-3-3": lambda each: sorted(each) == [3, 3, 3, 4],
        "void": lambda each: 0 in each,
    }.items():
        assert any(expected := list(map(by_hand, lengths)))
        assert deal_of(text, deck, players=1).scores(orders).tolist() == expected


def bridge_chance(*lengths):
    orders = len(set(permutations(lengths)))
    return orders * np.prod([comb(13, length) for length in lengths]) / comb(52, 13)


@pytest.mark.parametrize(
    ("text", "options", "table", "expected"),
    [
        ("at least 1 ace", {}, {"hand": 2}, 33 / 221),
        ("4-3-3-3", {}, {}, bridge_chance(4, 3, 3, 3)),
        ("5332", {}, {"seat": 3}, bridge_chance(5, 3, 3, 2)),
        ("5=4=3=1", {}, {}, bridge_chance(5, 4, 3, 1) / 24),
        (
            "balanced",
            {},
            {},
            bridge_chance(4, 3, 3, 3) + bridge_chance(4, 4, 3, 2) + bridge_chance(5, 3, 3, 2),
        ),
        ("void", {}, {}, (4 * comb(39, 13) - 6 * comb(26, 13) + 4) / comb(52, 13)),
        ("no 10..A in 13 cards", {}, {}, comb(32, 13) / comb(52, 13)),
        ("0 points", {}, {}, comb(36, 13) / comb(52, 13)),
        ("an ace", {}, {"hand": 13, "players": 4, "seat": "every"}, 13**4 / comb(52, 4)),
        ("blackjack", {}, {}, 4 * 16 / comb(52, 2)),
        ("natural", {"decks": 8}, {"penetration": 0.75}, 32 * 128 / comb(416, 2)),
        ("blackjack", {"decks": 6, "without": "tens"}, {}, 24 * 72 / comb(288, 2)),
        ("blackjack", {"jokers": 2, "wild": "jokers"}, {}, (64 + 2 * 20 + 1) / comb(54, 2)),
        ("pair", {"decks": 2}, {"hand": 2}, 7 / 103),
        ("at least 2 bolts", {"holding": "4 Bolt, 6 bolt guide"}, {"hand": 2}, 6 / 45),
        ("a sorcery", {"holding": {"sorceries": 1, "lands": 9}}, {}, 7 / 10),
        (lambda hand: hand[0][-1] == hand[1][-1], {}, {"hand": 2}, 12 / 51),
    ],
)
def test_uniform_chances_match_formulas(text, options, table, expected):
    assert exact(text, build_deck(DeckOptions(**options)), **table) == pytest.approx(expected)


def test_the_reference_figures_for_deals():
    assert round(exact("at least 1 ace in 2 cards"), 5) == 0.14932
    assert round(exact("4-3-3-3"), 4) == 0.1054
    runs = [exact(f"{length} lands in a row", LIBRARY) for length in (3, 4, 5)]
    assert np.round(runs, 2).tolist() == [0.97, 0.63, 0.27]


def test_opening_hands_are_hypergeometric():
    ways = [comb(24, lands) * comb(36, 7 - lands) / comb(60, 7) for lands in range(8)]
    found = [exact(name, LIBRARY) for name in ("land-screw", "keepable", "land flood")]
    assert found == pytest.approx([sum(ways[:2]), sum(ways[2:5]), sum(ways[5:])])


def test_a_near_certainty_is_not_rounded_to_a_certainty():
    deck = build_deck(DeckOptions(lands=250), 520)
    assert 0.999 < exact("2 lands in a row", deck) < 1
    assert exact("2 lands in a row", build_deck(DeckOptions(lands=261), 520)) == 1


def test_every_ready_name_can_be_read():
    deck = build_deck(DeckOptions(holding="24 land, 4 AS, 20 2H"))
    for name in (*CARD_GAME_EVENTS, *LAND_EVENTS, *OTHER_NAMES):
        spelt = deal_of(name.upper().replace(" ", "-"), deck, players=1)
        assert str(spelt) == str(deal_of(OTHER_NAMES.get(name, name), deck, players=1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("flsuh", "character 1: unknown event. Did you mean flush"),
        ("", "unknown event. Choose from: high-card, pair"),
        ("__import__('os').getcwd()", "unknown event"),
        ("2 aces", "at least 2, or exactly 2"),
        ("at least 5 aces", "the deck holds only 4"),
        ("at least 1 land", "character 12: cards of this deck were expected.*`lands`"),
        ("a joker", "holds no such card.*`jokers`"),
        ("at least 2 7s", "Write 7 for the rank, or 7S for the one card"),
        ("4 to 2 aces", "smaller first"),
        ("(an ace", "never closed"),
        ("an ace)", "never opened"),
        ("an ace please", "character 8: cannot read on"),
        ("an ace in 0 cards", "no cards here"),
        ("an ace in the top 53", "takes 53 cards, and the deck holds 52"),
        ("an ace in 53 cards", "takes 53 cards, and the deck holds 52"),
        ("at least 6 hearts", "takes 6 cards, and a hand holds 5"),
        ("at least 3 aces in the top 2", "Look at more"),
        ("4-3-3-2", "add up to 12"),
        ("void or better", "only poker hands"),
        ("keepable", "cards=60.*lands=24"),
        ("(" * 100 + "pair" + ")" * 100, "nested"),
        ("an ace or " * 40, "too many"),
    ],
)
def test_a_bad_event_is_refused_with_its_place_and_mend(text, message):
    with pytest.raises(Refusal, match=message):
        deal_of(text)


WORDS = (
    "at least most exactly no a an 0 2 13 ten to or and not ( ) , / - .. ace aces red of spades "
    "non wild AS 10 cards in row the top bottom my hand deck flush better 4-3-3-3 points lands "
    "\u017fix \u0663"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8), st.sampled_from([PACK, LIBRARY]))
def test_any_words_give_a_deal_or_a_refusal(words, deck):
    try:
        deal = deal_of("at least 1 " + " ".join(words), deck)
    except Refusal as refusal:
        outcome = str(refusal).startswith(("In the event, at character", "Getting", "Dealing"))
    else:
        outcome = deal.scores(np.arange(len(deck), dtype=np.int16)[None])[0] in (0, 1)
    assert outcome


@pytest.mark.parametrize(
    ("word", "cards"),
    [
        ("kings", "KS KH KD KC"),
        ("deuces", "2S 2H 2D 2C"),
        ("T", "10S 10H 10D 10C"),
        ("A-2", "AS AH AD AC 2S 2H 2D 2C"),
        ("king..ace", "KS KH KD KC AS AH AD AC"),
        ("red court", "JH QH KH JD QD KD"),
        ("7S", "7S"),
    ],
)
def test_a_deal_and_a_rule_mean_the_same_cards_by_a_word(word, cards):
    assert set(compress(PACK.cards, read_cards(word, PACK, "wild"))) == set(cards.split())
    rest = ", ".join([card for card in PACK.cards if card not in cards][: len(cards.split())])
    assert set(read_rule(f"{word}; {rest}").classes[0]) == set(cards.split())
