"""A dealer's steps, against a plain twin that follows their definitions on small stacks."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from math import ceil, erf, factorial, floor

import numpy as np
import pytest
from scipy.stats import chisquare
from small_decks import EXAMPLES, distance_of, every_pattern, step_by_hand

import rifflelab
from rifflelab.models.arrays import as_array, new_decks
from rifflelab.models.pattern import riffled
from rifflelab.models.refusal import Refusal
from rifflelab.models.routines.parse import read_routine

HANDS = EXAMPLES[-1]


def routine(text, sd):
    unit, times = read_routine(text, grab_sd=sd)
    return unit.repeated(times)


def near(aim, least, most, sd):
    slips = range(-ceil(3 * sd), ceil(3 * sd) + 1)
    weights = [
        erf((slip + 0.5) / sd / 2**0.5) - erf((slip - 0.5) / sd / 2**0.5) if sd else 1
        for slip in slips
    ]
    for slip, weight in zip(slips, weights, strict=True):
        yield min(max(aim + slip, least), most), weight / sum(weights)


def then(states, step):
    following = defaultdict(float)
    for state, chance in states.items():
        for after, way in step(state):
            following[after] += chance * way
    return following


def woven(cards, cut):
    patterns = [each for each in every_pattern(len(cards)) if each.count("T") == cut]
    chances = np.exp(
        HANDS.table_of_any_size(len(cards)).log_chances(as_array(patterns, len(cards)))
    )
    for pattern, chance in zip(patterns, chances / chances.sum(), strict=True):
        yield tuple(riffled(cards, pattern)), chance


def done(cards, steps, sd, cut=None):
    """`steps` are names, or (kind, grab, steps) for a pass."""
    states = {tuple(cards): 1.0}
    for step in steps if len(cards) > 1 else ():
        if step == "riffle" and cut is not None:
            states, cut = then(states, lambda held, cut=cut: woven(held, cut)), None
        else:
            ways = one_step(step, len(cards), sd).items()
            states = then(
                states,
                lambda held, ways=ways: [(tuple(held[at] for at in order), p) for order, p in ways],
            )
    return states


def one_step(step, cards, sd):
    deck = tuple(range(cards))
    if isinstance(step, tuple):
        return in_grabs(deck, *step, sd)
    name, _, setting = step.partition(":")
    if name == "plug":
        return plugged(deck, int(setting), sd)
    if name.startswith("move"):
        sizes = near(round(Fraction(setting) * cards), 1, cards - 1, sd)
        cuts = [(size if name == "move-top" else cards - size, chance) for size, chance in sizes]
        return then({deck: 1}, lambda _: [(deck[at:] + deck[:at], chance) for at, chance in cuts])
    ways = [(deck, 1)] if step == "turn" else step_by_hand(step, HANDS.table_of_any_size(cards))
    return then({deck: 1}, lambda _: [(tuple(order), chance) for order, chance in ways])


def plugged(deck, undealt, sd):
    dealt = len(deck) - undealt
    states = {deck[:dealt]: 1.0}
    for block in range(3):
        cards = deck[dealt + undealt * block // 3 : dealt + undealt * (block + 1) // 3]

        def put_in(pile, block=block, cards=cards):
            aim = dealt * (block + 1) // 4 + len(pile) - dealt
            return [(pile[:at] + cards + pile[at:], p) for at, p in near(aim, 0, len(pile), sd)]

        states = then(states, put_in)
    return states


def in_grabs(deck, kind, grab, steps, sd):
    """A state is the finished pile, the two stacks, and the grabs in hand."""

    def take(source, meant_left):
        def from_it(state):
            stack, aim = state[source], min(grab, meant_left)
            if source:
                aim = floor(Fraction(aim * len(stack), meant_left) + Fraction(1, 2))
            is_last = source and meant_left <= grab
            for size, chance in [(len(stack), 1)] if is_last else near(aim, 1, len(stack), sd):
                left = (*state[:source], stack[size:], *state[source + 1 : 3])
                yield (*left, (*state[3], stack[:size])), chance

        return from_it

    @cache
    def zone_orders(top, bottom):
        return done(range(top + bottom), steps, sd, top)

    def shuffle(state):
        pile, upper, lower, (top, bottom) = state
        held, orders = top + bottom, zone_orders(len(top), len(bottom)).items()
        return [
            ((tuple(held[at] for at in order) + pile, upper, lower, ()), p) for order, p in orders
        ]

    def nothing(state):
        return [((*state[:3], (*state[3], ())), 1)]

    splits = near(len(deck) // 2, 1, len(deck) - 1, sd)
    states = then({deck: 1}, lambda _: [(((), deck[:at], deck[at:], ()), p) for at, p in splits])
    for taken in range(0, ceil(len(deck) / 2), grab):
        lefts = len(deck) // 2 - taken, ceil(len(deck) / 2) - taken
        grabs = [
            take(source, left) if left > 0 else nothing for source, left in enumerate(lefts, 1)
        ]
        zones = [grabs]
        if kind == "ladder" and taken:
            zones = [[take(0, grab), each] for each in grabs if each is not nothing]
        for top, bottom in zones:
            states = then(then(then(states, top), bottom), shuffle)
    return then(states, lambda state: [(state[0], 1)])


def spelt(steps):
    return " ".join(
        each if isinstance(each, str) else f"{each[0]}:{each[1]}({spelt(each[2])})"
        for each in steps
    )


CASES = [
    ([("zones", 2, ["riffle"])], 8),
    ([("zones", 2, ["riffle"])], 7),
    ([("zones", 3, ["riffle"])], 7),
    ([("zones", 1, ["riffle"])], 5),
    ([("ladder", 2, ["riffle"])], 7),
    ([("ladder", 2, ["riffle", "strip:3", "riffle"])], 5),
    ([("zones", 2, ["strip:2", "box", "riffle", "turn"])], 6),
    ([("ladder", 2, ["overhand", "riffle", "in-faro"])], 5),
    ([("zones", 3, ["riffle", "move-top:1/3", "riffle"])], 6),
    ([("ladder", 2, [("zones", 1, ["riffle"])])], 5),
    (["plug:3"], 7),
    (["move-top:1/3", "riffle", "turn", "move-bottom:1/3"], 6),
]


@pytest.mark.parametrize("sd", [0, 0.6])
@pytest.mark.parametrize(("steps", "cards"), CASES, ids=str)
def test_each_step_matches_enumeration(steps, cards, sd):
    exact, decks = done(range(cards), steps, sd), 100_000
    exact = {order: chance for order, chance in exact.items() if chance}
    whole = routine(spelt(steps), sd)
    shuffle = whole.shuffle(HANDS, cards)
    orders = shuffle.apply(new_decks(decks, cards), np.random.default_rng(0))
    seen = Counter(map(tuple, orders.tolist()))
    assert seen.keys() <= exact.keys()
    bins, so_far = np.zeros((2, 41)), 0.0
    for order in sorted(exact):
        bins[:, int(40 * so_far)] += seen[order], exact[order] * decks
        so_far += exact[order]
    assert len(exact) == 1 or chisquare(*bins[:, bins[1] > 0]).pvalue > 1e-4
    if sd and whole.works_by_grabs:
        return
    moves = np.zeros((cards, cards))
    for order, chance in exact.items():
        moves[order, range(cards)] += chance
    assert shuffle.one_card_moves() == pytest.approx(moves, abs=1e-12)
    if cards <= 6:
        found = rifflelab.mix(HANDS, routine=spelt(steps), cards=cards, grab_sd=sd).records()[0]
        assert found["kind"] == "exact"
        assert found["lower"] == pytest.approx(distance_of(exact, factorial(cards)))


@pytest.mark.parametrize("cards", [6, 52, 130])
@pytest.mark.parametrize("hands", [HANDS, EXAMPLES[5]], ids=["rhythm", "a mixture"])
def test_one_zone_of_the_whole_deck_is_a_riffle_cut_exactly_in_half(hands, cards):
    halved = hands.table(cards).with_cuts(np.eye(cards + 1)[cards // 2]).one_card_moves()
    shuffle = routine(f"zones:{cards // 2}(riffle)", 0).shuffle(hands, cards)
    assert shuffle.one_card_moves() == pytest.approx(halved)
    decks = shuffle.apply(new_decks(20_000, cards), np.random.default_rng(0))
    assert (np.diff(decks[decks < cards // 2].reshape(len(decks), -1)) == 1).all()
    assert (np.diff(decks[decks >= cards // 2].reshape(len(decks), -1)) == 1).all()
    from_top = halved[: cards // 2].sum(axis=0)
    assert (decks < cards // 2).mean(axis=0) == pytest.approx(from_top, abs=0.015)


@pytest.mark.parametrize("sd", [0, 2, 20])
@pytest.mark.parametrize("cards", [53, 105, 313, 520])
@pytest.mark.parametrize(
    "text",
    [
        "plug ladder:26(riffle strip riffle) zones:25(riffle*10 cut:40 pile shelf) move-top:9",
        "zones:26(plug ladder:7(riffle:top-falls-first box) uniform)",
    ],
)
def test_no_card_is_lost_however_a_stack_divides(text, cards, sd):
    decks = (
        routine(text, sd)
        .shuffle(EXAMPLES[0], cards)
        .apply(new_decks(20, cards), np.random.default_rng(0))
    )
    assert (np.sort(decks) == np.arange(cards)).all()


def test_grabs_and_splits_vary_by_the_amount_stated():
    (zones,) = routine("zones:26(riffle)", 3).steps
    grabs = zones.draw_grabs(20_000, 312, np.random.default_rng(0))
    assert grabs[:, :, 1].sum(axis=1).std() == pytest.approx(3, rel=0.03)
    assert grabs[:, 0, 1].mean() == pytest.approx(26, abs=0.15)
    assert grabs[:, 0, 1].std() == pytest.approx(3, rel=0.05)
    assert "give or take 3 cards" in zones.assumption()


def test_hands_that_always_cut_in_half_can_weave_uneven_grabs():
    class EvenCut(rifflelab.RiffleModel):
        def cut_weights(self, cards):
            return np.arange(cards + 1) == cards // 2

    even, textbook = (
        rifflelab.mix(each, routine="one-pass").records()[0] for each in (EvenCut(), "gsr")
    )
    assert even["follower"] == pytest.approx(textbook["follower"], abs=0.003)


def test_a_turn_leaves_the_riffles_round_it_in_a_row():
    (found,) = rifflelab.mix(routine="riffle*3 turn riffle*4").records()
    assert (found["kind"], found["lower"]) == ("exact", pytest.approx(0.334060999))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("zones:27(riffle)", "takes grabs of 27, and half of 52 cards is 26"),
        ("zones:20(ladder:21(riffle))", "half of 40 cards is 20"),
        ("zones:2(strip)", "In a zone of zones:2.*needs 6 cards"),
        ("zones:26(zones:13(zones:6(riffle)))", "nested 2 deep"),
        ("zones:26 riffle", "Put it in brackets"),
        ("ladder:26(riffle", "never closed"),
        ("zones:0(riffle)", "the cards in a grab"),
        ("zones:26()", "no step here"),
        ("stepladder:many", "the cards in a grab"),
        ("double-deck:26", "takes no setting"),
        ("move-top:3/2", "a share or a number"),
        ("plug:1/0", "share or number"),
        ("plug:52", "needs 53 cards"),
    ],
)
def test_a_routine_that_cannot_be_done_is_refused(text, said):
    with pytest.raises(Refusal, match=said):
        rifflelab.mix(routine=text, cards=52)
