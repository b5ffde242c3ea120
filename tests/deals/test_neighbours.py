"""Events about neighbours, against every order of a small deck."""

from itertools import permutations

import numpy as np
import pytest

import rifflelab
from rifflelab.comparison.deals.deal import deals_of
from rifflelab.comparison.deals.deck_building import build_deck
from rifflelab.comparison.deals.uniform import uniform_chance
from rifflelab.models.options import DeckOptions, TableOptions

SMALL = "QS QH QD 5S 5H 8D JK"


def near(earlier, later, within, seen=7):
    def holds(order):
        return any(
            earlier in order[at] and later in other
            for at in range(seen)
            for other in order[at + 1 : min(at + 1 + within, seen)]
        )

    return holds


def either(*tests):
    return lambda order: any(test(order) for test in tests)


BY_HAND = {
    "a queen next to a five": either(near("Q", "5", 1), near("5", "Q", 1)),
    "a five within 2 cards of a queen": either(near("Q", "5", 2), near("5", "Q", 2)),
    "a five within two after a queen": near("Q", "5", 2),
    "8D within 3 cards before a queen": near("8D", "Q", 3),
    "a queen right after 8D": near("8D", "Q", 1),
    "a queen followed by a five": near("Q", "5", 1),
    "a queen within 2 cards of another queen": near("Q", "Q", 2),
    "a five next to a queen in the top 4": either(near("Q", "5", 1, 4), near("5", "Q", 1, 4)),
    "a heart right after a queen": near("Q", "H", 1),
    "a queen or five right before 8D": either(near("Q", "8D", 1), near("5", "8D", 1)),
    "no five right after a queen": lambda order: not near("Q", "5", 1)(order),
    "two equal ranks side by side": either(near("Q", "Q", 1), near("5", "5", 1)),
    "two equal suits side by side": either(*(near(suit, suit, 1) for suit in "SHD")),
    "two equal ranks side by side in the top 3": either(near("Q", "Q", 1, 3), near("5", "5", 1, 3)),
    "two queens side by side": near("Q", "Q", 1),
    "QS followed by 5S or 8D followed by QH": either(near("QS", "5S", 1), near("8D", "QH", 1)),
}


@pytest.mark.parametrize("text", BY_HAND)
def test_an_event_and_its_exact_chance_match_every_order(text):
    deck = build_deck(DeckOptions(start=SMALL))
    (deal,) = deals_of(text, deck, TableOptions())
    orders = np.array(list(permutations(range(len(deck)))), dtype=np.int16)
    expected = [BY_HAND[text]([deck.cards[card] for card in order]) for order in orders]
    assert deal.scores(orders).tolist() == expected
    assert uniform_chance(deal) == pytest.approx(np.mean(expected))


@pytest.mark.parametrize(
    ("text", "percent"),
    [
        ("a queen next to a five", 48.628),
        ("two equal ranks side by side", 95.452),
        ("9D within 8 cards after 8D", 14.329),
    ],
)
def test_a_full_deck_has_the_reference_chance(text, percent):
    (row,) = rifflelab.deal(text, routine="uniform").records()
    assert row["uniform_exact"]
    assert 100 * row["uniform"] == pytest.approx(percent, abs=5e-4)
    assert 100 * row["value"] == pytest.approx(percent, abs=0.6)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a bolt next to a goblin guide", {"holding": "4 bolt, 4 goblin guide", "cards": 60}),
        ("two copies side by side", {"holding": "4 bolt, 3 elf, 2 orc, 1 imp, 1 ox"}),
        ("AS within 3 cards after KS", {"decks": 6, "penetration": 0.75}),
    ],
)
def test_other_decks_have_exact_chances_that_simulation_bears_out(text, options):
    (row,) = rifflelab.deal(text, routine="uniform", trials=40_000, **options).records()
    assert row["uniform_exact"]
    assert row["value"] == pytest.approx(row["uniform"], abs=0.01)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("QS next to QS", "two cards"),
        ("a queen within 0 cards of a five", "two places"),
        ("a red ace or king next to a five", "colour or suit go with every card"),
        ("QS next to 5S or QH next to 5H in the top 10", "go with the first pair too"),
        ("a queen next to a five or a king", "one of the neighbours"),
        ("an ace or a queen next to a five", "one of the neighbours"),
        ("a queen next to", "cards of this deck were expected"),
        ("a joker next to a five", "no such card"),
        ("at least 2 queens next to a five", "Neighbours read like"),
    ],
)
def test_a_pair_that_cannot_be_read_is_refused(text, said):
    with pytest.raises(rifflelab.Refusal, match=said):
        rifflelab.deal(text)
