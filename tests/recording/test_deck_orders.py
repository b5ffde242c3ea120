import re

import pytest
from riffle_samples import (
    RANKS,
    SORTED,
    P,
    Q,
    R,
    accepted,
    after,
    chain,
    line,
    patterns,
    refused,
    stored,
)

from rifflelab.models.card import card_named, card_words
from rifflelab.models.recording import SeenOrder
from rifflelab.models.stacks import stack_named, stack_names
from rifflelab.workflows.recording.browsing import recordings_of

ONCE = after(SORTED, P)
FROM_SORTED = ("--start", "sorted")
RIFFLES = patterns(5, seed=1)
ORDERS = chain(SORTED, RIFFLES)


@pytest.fixture
def import_text(run, tmp_path):
    def import_it(text, *options):
        (tmp_path / "orders.txt").write_text(text, encoding="utf-8")
        return run("import", tmp_path / "orders.txt", "--shuffler", "me", *options)

    return import_it


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("AS as Th 10h 0h", "AS AS 10H 10H 10H"),
        ("A♠ 10♡ K♦️ ♣7 Q❤️ 2 ♢", "AS 10H KD 7C QH 2D"),
        ("AS,2h;KD|3c", "AS 2H KD 3C"),
        ("AS10hTd2c", "AS 10H 10D 2C"),
        ("Ace of Spades, 10 of hearts", "AS 10H"),
        ("joker JK1 jk2 🃏 red joker", "JK JK1 JK2 JK JK1"),
        ("1 07 520", "1 7 520"),
    ],
)
def test_cards_as_people_write_them(text, cards):
    assert [card_named(word) for word in card_words(text)] == cards.split()


def test_named_stacks_are_whole_decks_in_the_published_orders():
    for name in set(stack_names()) - {"numbered"}:
        assert sorted(stack_named(name, 52)) == sorted(SORTED)
    assert stack_named("New Deck", 52)[::13] == ("AH", "AC", "KD", "KS")
    assert stack_named("new-deck-european", 52)[::13] == ("AS", "AH", "KD", "KC")
    assert stack_named("mnemonica", 52)[::17] == ("4C", "KC", "KH", "9D")
    assert stack_named("si-stebbins", 52) == tuple(
        RANKS[3 * place % 13] + "CHSD"[place % 4] for place in range(52)
    )


def test_orders_chain_and_are_read_back_in_rows_of_13(run):
    echo = accepted(run("add", "me", line(ONCE).lower(), *FROM_SORTED))
    assert ONCE[13:26] in [row.split() for row in echo.splitlines()]
    accepted(run("add", "me", line(after(ONCE, Q)[::-1]), "--read", "drop-order"))
    accepted(run("add", "me", line(after(SORTED, R)), "--start", line(SORTED)))
    assert stored(run) == [P, Q, R]


def test_numbered_cards_start_in_order_and_jokers_are_cards(run):
    accepted(run("add", "me", "1 3 4 2"))
    start = [*SORTED, "JK1", "JK2"]
    [pattern] = patterns(1, 54)
    accepted(run("add", "me", line(after(start, pattern)), "--start", line(start)))
    assert stored(run) == ["TBBT", pattern]


def test_a_first_order_needs_a_start(run):
    assert "--start" in refused(run("add", "me", line(ONCE)))
    assert "mnemonica" in refused(run("add", "me", line(ONCE), "--start", "nemonica"))
    assert "AS is there twice" in refused(
        run("add", "me", line(ONCE), "--start", line([*SORTED, "AS"]))
    )


def test_three_riffles_come_from_one_order(run):
    accepted(run("add", "me", line(after(SORTED, P, Q, R)), *FROM_SORTED, "--riffles", 3))
    riffles = run("list", "me", "--json").json["riffles"]
    assert [(one["recording"], one["pattern"]) for one in riffles] == [(1, P), (1, Q), (1, R)]


def test_an_ambiguous_order_is_kept_and_one_riffle_fewer_is_asked(run, database):
    echo = accepted(run("add", "me", line(after(SORTED, P, Q)), *FROM_SORTED, "--riffles", 3))
    assert "Was it one riffle fewer?" in echo
    assert stored(run) == [None] * 3
    [recording] = recordings_of(database, "me")
    assert recording.observation == SeenOrder(tuple(after(range(52), P, Q)), 3)
    accepted(run("edit", 1, "--riffles", 2))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize(
    ("deck", "name"),
    [
        (SORTED, "unchanged"),
        (SORTED[20:] + SORTED[:20], "plain cut of 20"),
        (SORTED[40:] + SORTED[25:40] + SORTED[9:25] + SORTED[:9], "overhand"),
        (after(SORTED, P, Q), "two riffles"),
        (ONCE[20:] + ONCE[:20], "one riffle and a cut"),
        (after(SORTED, *RIFFLES), "5 riffles or more"),
        (ONCE[::-1], "--read drop-order"),
    ],
)
def test_a_step_that_is_not_one_riffle_is_named(run, deck, name):
    assert name in refused(run("add", "me", line(deck), *FROM_SORTED))


def swapped_within_a_half(deck):
    place = next(n for n in range(10, 50) if P[n] == P[n + 1])
    return [*deck[:place], deck[place + 1], deck[place], *deck[place + 2 :]]


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        (ONCE[:17] + ONCE[18:], f"{ONCE[17]} is missing"),
        ([card for card in ONCE if card not in ONCE[5::20]], f"{ONCE[25]} is missing"),
        ([*ONCE[:40], ONCE[3], *ONCE[40:]], f"{ONCE[3]} is there twice (places 4 and 41)"),
        ([*ONCE[:30], ONCE[8], *ONCE[31:]], f"{ONCE[30]} is missing; {ONCE[8]} is there twice"),
        ([*ONCE[:30], "1OH", *ONCE[31:]], "'1OH' (place 31) is not a card"),
        (swapped_within_a_half(ONCE), "swap"),
        (ONCE[::-1], "its reverse is"),
    ],
)
def test_the_true_order_is_among_the_repairs_and_none_is_applied_unasked(
    run, database, typed, fault
):
    offer = refused(run("add", "me", line(typed), *FROM_SORTED))
    assert fault in offer
    assert not database.exists()
    for number in re.findall(r"^ +(\d+)\. ", offer, re.MULTILINE):
        accepted(run("add", "me", line(typed), *FROM_SORTED, "--repair", number))
    assert P in stored(run)


def rows(deck, width):
    return "\n".join(line(deck[start : start + width]) for start in range(0, len(deck), width))


LAYOUTS = {
    "a line each": lambda orders: "\n".join(map(line, orders)),
    "commas": lambda orders: "\n".join(",".join(order) for order in orders),
    "labelled": lambda orders: "\n".join(f"Riffle {n}: {line(o)}" for n, o in enumerate(orders)),
    "headed": lambda orders: (
        "My deck\n\n"
        + "\n".join(f"Shuffle {n}\n{line(o)}  # fine\n-----" for n, o in enumerate(orders))
    ),
    "a card a line": lambda orders: "\n\n".join(rows(order, 1) for order in orders),
    "a card a line, headed": lambda orders: "\n".join(f"Next\n{rows(o, 1)}" for o in orders),
    "a card a line, no gaps": lambda orders: "\n".join(rows(order, 1) for order in orders),
    "double spaced": lambda orders: "\n\n".join(card for order in orders for card in order),
    "rows of 13": lambda orders: "\n# next\n".join(rows(order, 13) for order in orders),
    "rows of 10, no gaps": lambda orders: "\n".join(rows(order, 10) for order in orders),
    "a table": lambda orders: "note,order\n" + "\n".join(f"ok,{line(o)}" for o in orders),
}


@pytest.mark.parametrize("start", [SORTED, [str(n) for n in range(1, 53)]], ids=["suits", "1-52"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_chain_reads_the_same_in_any_layout(run, import_text, layout, start):
    accepted(import_text(LAYOUTS[layout](chain(start, RIFFLES))))
    assert stored(run) == RIFFLES


@pytest.mark.parametrize("orders", [ORDERS, ORDERS[1:]], ids=["start typed too", "not typed"])
def test_a_chain_from_a_named_start(run, import_text, orders):
    accepted(import_text("\n".join(map(line, orders)), *FROM_SORTED))
    assert stored(run) == RIFFLES


def test_lone_numbers_between_orders_of_suited_cards_are_headings(run, import_text):
    accepted(import_text("\n".join(f"{n}.\n{line(order)}" for n, order in enumerate(ORDERS))))
    assert stored(run) == RIFFLES


def test_a_start_line_begins_a_new_chain(run, import_text):
    text = f"start: sorted\n{line(ONCE)}\nStart: {line(SORTED)}\n{line(after(SORTED, Q))}\n"
    accepted(import_text(text))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("layout", ["a line each", "a card a line", "rows of 13"])
@pytest.mark.parametrize(("short", "kept"), [(0, [1, 2, 3, 4]), (2, [0, 3, 4]), (5, [0, 1, 2, 3])])
def test_an_order_short_of_a_card_costs_only_its_own_steps(run, import_text, layout, short, kept):
    orders = [order[:9] + order[10:] if n == short else order for n, order in enumerate(ORDERS)]
    assert f"{ORDERS[short][9]} is missing" in refused(import_text(LAYOUTS[layout](orders)))
    accepted(import_text(LAYOUTS[layout](orders), "--skip-bad"))
    assert stored(run) == [RIFFLES[step] for step in kept]


def test_the_chain_goes_on_past_a_step_that_is_no_riffle(run, import_text):
    cut = ONCE[20:] + ONCE[:20]
    text = "\n".join(map(line, [SORTED, ONCE, cut, cut, after(cut, Q)]))
    report = accepted(import_text(text, "--skip-bad"))
    assert "line 3: That is a plain cut" in report
    assert "line 4: The deck is unchanged" in report
    assert stored(run) == [P, Q]


def test_a_chain_is_held_to_the_size_of_a_deck(import_text):
    text = "\n".join(map(line, ORDERS))
    assert "said to have 54" in refused(import_text(text, "--cards", 54, "--skip-bad"))
    assert "4 to 520" in refused(import_text('{"order": ","}\n{"order": "("}', "--skip-bad"))


def test_one_order_alone_is_not_silently_taken_for_a_start(import_text):
    assert "--start" in refused(import_text(line(ONCE)))


def backwards(orders):
    return [order[::-1] for order in orders]


@pytest.mark.parametrize(
    ("heading", "orders", "options"),
    [
        ("", ORDERS[1:], FROM_SORTED),
        ("", ORDERS, FROM_SORTED),
        ("start: sorted\n", ORDERS[1:], ()),
    ],
)
def test_a_chain_typed_bottom_first_is_never_stored_mirrored(
    run, import_text, database, heading, orders, options
):
    text = heading + "\n".join(map(line, backwards(orders)))
    for skip in ((), ("--skip-bad",)):
        message = refused(import_text(text, *options, *skip))
        assert "--read drop-order" in message
        assert "--skip-bad" not in message
    assert not database.exists()
    accepted(import_text(text, *options, "--read", "drop-order"))
    assert stored(run) == RIFFLES


def test_a_slip_in_the_first_order_does_not_hide_that_a_chain_is_bottom_first(import_text):
    text = "\n".join(map(line, backwards([ORDERS[1][1:], *ORDERS[2:]])))
    assert "--read drop-order" in refused(import_text(text, *FROM_SORTED, "--skip-bad"))


@pytest.mark.parametrize(
    ("turned", "kept"), [({2}, [0, 3, 4]), ({2, 3, 4, 5}, [0]), ({2, 3}, [0, 4])]
)
def test_steps_are_held_back_while_a_chain_runs_from_the_other_end(run, import_text, turned, kept):
    orders = [order[::-1] if n in turned else order for n, order in enumerate(ORDERS)]
    report = accepted(import_text("\n".join(map(line, orders)), "--skip-bad"))
    assert "--read" not in report
    assert stored(run) == [RIFFLES[step] for step in kept]


OVERHAND = ONCE[40:] + ONCE[25:40] + ONCE[18:25] + ONCE[9:18] + ONCE[:9]


@pytest.mark.parametrize("layout", [line, lambda deck: rows(deck, 13)], ids=["a line", "rows"])
@pytest.mark.parametrize("other", [OVERHAND, ONCE[20:] + ONCE[:20]], ids=["overhand", "cut"])
def test_the_mend_for_another_shuffle_in_a_file_works(run, import_text, other, layout):
    texts = [layout(deck) for deck in (SORTED, ONCE, other, after(other, Q))]
    message = refused(import_text("\n".join(texts)))
    assert "`start:`" in message
    assert "Leave it out" not in message
    assert "riffles with no cut" not in message
    accepted(import_text("\n".join([*texts[:2], "start:", *texts[2:]])))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("riffles", [1, 3])
def test_an_overhand_is_never_offered_or_taken_as_riffles(run, riffles):
    message = refused(run("add", "me", line(OVERHAND), "--start", line(ONCE), "--riffles", riffles))
    assert "1. it was an overhand shuffle" in message
    assert "riffles with no cut" not in message


@pytest.mark.parametrize("size", [(), ("--cards", 54)])
def test_jokers_beside_a_named_start_get_a_hint(run, size):
    deck = after([*stack_named("new-deck", 52), "JK1", "JK2"], *patterns(1, 54))
    assert "named order has no jokers" in refused(
        run("add", "me", line(deck), "--start", "new-deck", *size)
    )


@pytest.mark.parametrize("options", [(), ("--start", "new-deck")])
def test_orders_that_each_start_from_a_new_deck_get_a_hint(run, import_text, options):
    orders = [line(after(stack_named("new-deck", 52), one)) for one in (P, Q, R)]
    assert "`start: new-deck` above each" in refused(import_text("\n".join(orders), *options))
    accepted(import_text("".join(f"start: new-deck\n{order}\n" for order in orders)))
    assert stored(run) == [P, Q, R]
    assert "--start new-deck" in refused(run("add", "me", orders[0]))


def test_each_named_deck_goes_on_from_its_own_last_order(run):
    accepted(run("add", "me", line(ONCE), *FROM_SORTED, "--deck", "red"))
    accepted(run("add", "me", line(after(SORTED, Q)), *FROM_SORTED, "--deck", "blue"))
    accepted(run("add", "me", line(after(ONCE, R)), "--deck", "red"))
    assert stored(run) == [P, Q, R]


def test_two_distant_cards_taken_for_each_other_are_offered_back(run):
    mistaken = [{"7H": "7D", "7D": "7H"}.get(card, card) for card in ONCE]
    said = " ".join(refused(run("add", "me", line(mistaken), *FROM_SORTED)).split())
    number = re.search(r"(\d+)\. swap 7[HD] and 7[HD]", said)[1]
    accepted(run("add", "me", line(mistaken), *FROM_SORTED, "--repair", number))
    assert run("list", "me", "--json").json["riffles"][0]["pattern"] == P


def test_a_decks_name_ignores_case_in_any_alphabet(run):
    accepted(run("add", "me", line(after(SORTED, Q)), *FROM_SORTED, "--deck", "blue"))
    accepted(run("add", "me", line(ONCE), *FROM_SORTED, "--deck", "Ägypten"))
    accepted(run("add", "me", line(after(SORTED, R)), *FROM_SORTED, "--deck", "Blue"))
    accepted(run("add", "me", line(after(ONCE, Q)), "--deck", "ägypten"))
    accepted(run("add", "me", line(after(after(ONCE, Q), R)), "--deck", "ÄGYPTEN"))
    fourth, fifth = run("list", "me", "--json").json["riffles"][3:]
    assert (fourth["pattern"], fifth["pattern"]) == (Q, R)
    assert fourth["sitting"] == fifth["sitting"]
