"""Riffles as programs print them, and cards as other people write them."""

import io
import json
import unicodedata

import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    accepted,
    after,
    chain,
    everyone,
    line,
    lines,
    packets,
    refused,
    spelt,
    stored,
)

SMALL = "TBBTTBTBBTBT"
NUMBERED = list(range(1, 53))
ORDERS = chain(SORTED, [P, Q])
FROM_1 = ("--start", "numbered")
SIZES = ("--first", P[0], "--read", "top-first")


def as_r_prints(items, width=12):
    pieces = range(0, len(items), width)
    return lines(*(f"{f'[{at + 1}]':>4} {line(map(str, items[at : at + width]))}" for at in pieces))


@pytest.mark.parametrize("cards", [(), ("--cards", 12)])
@pytest.mark.parametrize("start", [(), ("--start", "numbered")])
def test_cards_may_be_numbered_from_0(run, start, cards):
    first, second = chain(list(range(12)), [SMALL, SMALL])[1:]
    accepted(run("add", "me", first, *start, *cards))
    accepted(run("add", "me", second))
    assert stored(run) == [SMALL, SMALL]


def test_and_in_a_file_or_a_sitting(run, import_, monkeypatch):
    orders = chain(list(range(52)), [P, Q])
    accepted(import_(lines(*orders[1:]), "--start", "numbered"))
    accepted(import_(lines(*orders), "--start", "numbered", who=("--shuffler", "you")))
    monkeypatch.setattr("sys.stdin", io.StringIO(lines(*orders[1:])))
    accepted(run("record", "her", "--start", "numbered"))
    assert everyone(run) == {"me": [P, Q], "you": [P, Q], "her": [P, Q]}


def test_a_card_left_out_of_an_order_from_0_is_the_one_that_is_missed(run):
    order = [card for card in after(list(range(12)), SMALL) if card != 4]
    assert "4 is missing." in refused(run("add", "me", order, "--start", "numbered"))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (as_r_prints(after(NUMBERED, P)), FROM_1),
        (as_r_prints([f'"{card}"' for card in ORDERS[1]]), ("--start", "sorted")),
        (as_r_prints([f'"{half}"' for half in P]), ()),
        (as_r_prints(list(spelt(P, "1", "0"))), ("--top", 1, "--read", "top-first")),
        (as_r_prints(packets(P)), SIZES),
        (f'[1] "{P}"', ()),
        (f"c({', '.join(map(str, after(NUMBERED, P)))})", FROM_1),
        (f"array({after(list(range(52)), P)})", FROM_1),
        (f"deck = {after(NUMBERED, P)}", FROM_1),
        (f"np.array({packets(P)})", SIZES),
        (f"sizes <- c({', '.join(map(str, packets(P)))})", SIZES),
        (line(f"{card:.18e}" for card in after(NUMBERED, P)), FROM_1),
        (str([float(size) for size in packets(P)]), SIZES),
    ],
)
def test_a_list_as_r_or_python_prints_it(run, import_, text, options):
    accepted(import_(text, *options))
    accepted(run("add", "you", text, *options))
    assert everyone(run) == {"me": [P], "you": [P]}


def test_a_whole_r_session(run, import_):
    printed = (f"[[{n}]]\n{as_r_prints(one)}\n" for n, one in enumerate(chain(NUMBERED, [P, Q]), 1))
    accepted(import_("> decks\n" + "".join(printed)))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "value",
    [
        ORDERS,
        chain(NUMBERED, [P, Q]),
        list(map(line, ORDERS)),
        [P, Q],
        [list(P), list(Q)],
        {"orders": ORDERS},
        {"name": "me", "deck": "old", "riffles": [{"pattern": P}, {"pattern": Q}]},
        {"name": ["me", "me"], "pattern": [P, Q]},
        {"name": {"0": "me", "1": "me"}, "pattern": {"0": P, "1": Q}},
        {"start": SORTED, "order": ORDERS[1:]},
        {"data": {"riffles": [P, Q]}},
    ],
    ids=lambda value: str(value)[:24],
)
def test_json_of_any_usual_shape(run, import_, value, indent):
    accepted(import_(json.dumps(value, indent=indent)))
    assert stored(run) == [P, Q]


def test_json_keys_that_may_be_people_are_asked_about(run, import_):
    text = json.dumps({"Ann": [P], "Bob": [Q]})
    assert "called Ann, Bob" in refused(import_(text))
    accepted(import_(text, "--labels", "names"))
    assert everyone(run) == {"Ann": [P], "Bob": [Q]}


def picture(card):
    names = {"A": "ACE", "J": "JACK", "Q": "QUEEN", "K": "KING"}
    numbers = dict(enumerate("TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN".split(), 2))  # noqa: SIM905
    suit = {"S": "SPADES", "H": "HEARTS", "D": "DIAMONDS", "C": "CLUBS"}[card[-1]]
    return unicodedata.lookup(
        f"PLAYING CARD {names.get(card[:-1]) or numbers[int(card[:-1])]} OF {suit}"
    )


def courts(letters):
    return lambda card: card[:-1].translate(str.maketrans("JQK", letters)) + card[-1]


@pytest.mark.parametrize(
    ("spell", "between"),
    [
        (picture, " "),
        (picture, ""),
        (picture, "\n"),
        (courts("BDK"), " "),
        (courts("BDK"), "\n"),
        (lambda card: card[-1] + courts("BDK")(card)[:-1], ","),
        (
            lambda card: (
                courts("BDK")(card).translate(str.maketrans("SHDC", "♠♥♦♣"))
                if card[0] != "Q"
                else "D" + "♠♥♦♣"["SHDC".index(card[1])]
            ),
            " ",
        ),
        (courts("VDR"), " "),
        (courts("BVH"), " "),
    ],
)
def test_unicode_cards_and_other_languages_court_cards(run, import_, spell, between):
    accepted(
        import_(lines(*(between.join(map(spell, one)) for one in ORDERS[1:])), "--start", "sorted")
    )
    assert stored(run) == [P, Q]


def test_a_slip_in_an_english_order_is_not_taken_for_german(run):
    order = line(ORDERS[1]).replace("QS", "DS")
    assert "'DS'" in refused(run("add", "me", order, "--start", "sorted"))


@pytest.mark.parametrize(
    "headings",
    [
        [":Shufle 1 (DSC_0411)", ":Shufles 2 (DSC_0412)", ":Shufle 3"],
        ["Mischung 1", "Mischng 2", "Mischung 3"],
        ["Start", "Rifle 1", "Rifles 2"],
        ["Trial 1 (Canon)", "Trail 2 (Nikon)", "Trial 3"],
    ],
)
def test_numbered_headings_are_not_people(run, import_, headings):
    orders = map(line, ORDERS)
    accepted(
        import_(lines(*(text for pair in zip(headings, orders, strict=True) for text in pair)))
    )
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("labels", [["Student 1", "Student 2"], ["Maria 1", "Peter 2"]])
def test_but_people_may_have_numbers(import_, labels):
    assert "--labels names" in refused(import_(lines(f"{labels[0]}: {P}", f"{labels[1]}: {Q}")))


@pytest.mark.parametrize(
    "written",
    [
        lambda order: f"c({', '.join(f'{card}L' for card in order)})",
        lambda order: f"[{', '.join(f'np.int64({card})' for card in order)}]",
        lambda order: "".join(f"## {one}\n" for one in as_r_prints(order).splitlines()),
    ],
    ids=["dput", "numpy scalars", "knitr"],
)
def test_numbers_as_other_consoles_print_them(run, import_, written):
    accepted(import_(written(after(NUMBERED, P)), *FROM_1))
    assert stored(run) == [P]


def test_rs_strings_are_a_riffle_each(run, import_):
    accepted(import_(lines(f'[1] "{P}"', f'[2] "{Q}"')))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize(
    "courts", ["F D R A", "W D K A", "Kn D K E", "\u0412 \u0414 \u041a \u0422"]
)
def test_court_cards_in_more_languages(run, courts):
    own = dict(zip("JQKA", courts.split(), strict=True))
    order = [own.get(card[:-1], card[:-1]) + card[-1] for card in after(SORTED, P)]
    accepted(run("add", "me", line(order), "--start", "sorted"))
    assert stored(run) == [P]


@pytest.mark.parametrize("heading", ["Riffle {}", ":Shufle {} (DSC_0410)"])
@pytest.mark.parametrize("as_packets", [False, True])
def test_numbered_headings_above_patterns_or_packets(run, import_, heading, as_packets):
    riffles = [P, P[0] + Q[1:]]
    texts = [line(map(str, packets(one))) if as_packets else one for one in riffles]
    file = lines(*(f"{heading.format(n)}\n{text}" for n, text in enumerate(texts, 1)))
    accepted(import_(file, *SIZES * as_packets))
    assert stored(run) == riffles


def test_bare_numbers_above_numbered_orders(run, import_):
    accepted(
        import_(
            lines(
                *(
                    f"{n}\n{line(map(str, one))}\n"
                    for n, one in enumerate(chain(NUMBERED, [P, Q]), 1)
                )
            )
        )
    )
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("key", ["cards", "deck"])
def test_orders_under_another_key(run, import_, key):
    accepted(import_(json.dumps([{"step": n, key: one} for n, one in enumerate(ORDERS)])))
    assert stored(run) == [P, Q]


def test_a_wrapped_start_from_0_is_no_header(run, import_):
    orders = chain(list(range(52)), [P, Q])
    wrapped = (line(map(str, one[at : at + 24])) for one in orders for at in (0, 24, 48))
    accepted(import_(lines(*wrapped)))
    assert stored(run) == [P, Q]
