"""Nothing that belongs to one riffle reaches the next, and the pads stay where the thumbs are."""

import pytest
from page_steps import button
from playwright.sync_api import expect
from recorder_steps import (
    begin,
    begin_orders,
    card_keys,
    choose,
    expect_count,
    expect_saved,
    keys,
    packet_keys,
    press,
    save_text,
    set_up,
    sittings,
    sleeve_keys,
    starting_order,
)
from riffle_samples import SORTED, P, Q, R, accepted, after, line, patterns, stored

MASH, ANOTHER_MASH = patterns(2, 99)


def test_mashes_and_table_riffles_each_keep_their_own_set_up(phone, link, run):
    begin(phone, link)
    choose(phone, "Sleeves")
    set_up(phone, cards="99", deck="elves")
    press(phone, sleeve_keys(MASH) + "\n")
    expect_saved(phone, 1)
    phone.reload()
    choose(phone, "Two rows")
    expect_count(phone, "0 of 52 cards")
    press(phone, keys(P) + "\n")
    expect_saved(phone, 2)
    choose(phone, "Sleeves")
    expect_count(phone, "0 of 99 cards")
    press(phone, sleeve_keys(ANOTHER_MASH) + "\n")
    expect_saved(phone, 3)
    assert stored(run) == [MASH, P, ANOTHER_MASH]
    mashed = (99, "mash", "elves")
    assert sittings(run, "cards", "technique", "deck") == [mashed, (52, None, None), mashed]


def test_two_rows_are_a_mash_only_once_that_is_said_there(phone, link, run):
    accepted(run("add", "me", P, "--technique", "mash"))
    begin(phone, link)
    press(phone, keys(Q) + "\n")
    set_up(phone, technique="mash")
    press(phone, f"{keys(R)}\n{keys(P)}\n")
    expect_saved(phone, 4)
    assert sittings(run, "technique") == [("mash",), (None,), ("mash",)]


def test_offline_the_grid_keeps_a_card_that_the_last_order_lacked(phone, link, run):
    first = after(SORTED, P)
    begin_orders(phone, link)
    phone.route("**/record", lambda route: route.abort())
    press(phone, card_keys([card for card in first if card != "7H"]) + "\n")
    expect(phone.locator("#grid button")).to_have_count(52)
    press(phone, card_keys(after(first, Q)) + "\n")
    phone.unroute("**/record")
    button(phone, "Mend it in the picture").click()
    phone.locator(f".mend-picture [data-place='{first.index('7H') - 1}']").tap()
    button(phone, "+ card after").tap()
    phone.locator(".mend-choice [data-card='7H']").tap()
    button(phone, "Save").tap()
    expect_saved(phone, 2)
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("width", [320, 390])
def test_the_count_stays_in_sight_and_the_pads_stay_still(phone, link, width):
    phone.set_viewport_size({"width": width, "height": 720})
    begin(phone, link)
    choose(phone, "Sleeves")
    for recording in (1, 2):
        press(phone, sleeve_keys(P))
        button(phone, "Save").tap()
        expect_saved(phone, recording)
        expect(phone.locator("#count")).to_be_in_viewport(ratio=1)
    expect(phone.get_by_role("heading", name="Saved as")).to_be_in_viewport()
    places = set()
    for key in sleeve_keys(P) + "\n" + sleeve_keys(MASH):
        phone.keyboard.type(key)
        places.add(phone.locator(".pad").first.bounding_box()["y"])
    assert len(places) == 1


def test_a_typed_start_is_for_one_order_only(phone, link, run):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    phone.get_by_text("How it is written").click()
    phone.locator("#typed [name=start]").fill("sorted")
    save_text(phone, line(after(SORTED, P)))
    save_text(phone, line(after(SORTED, P, Q)))
    expect_saved(phone, 2)
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("slip", [P[1:], P + "T"], ids=["short", "long"])
@pytest.mark.parametrize("spell", [keys, packet_keys])
def test_keys_after_a_refusal_are_the_next_riffle(page, link, run, slip, spell):
    begin(page, link)
    press(page, keys(slip) + "\n")
    expect(page.get_by_role("alert")).to_contain_text(f"That is {len(slip)} cards")
    press(page, spell(Q) + "\n")
    expect(page.locator("#waiting")).to_contain_text("1 riffle")
    button(page, "Put it back to correct").click()
    expect(page.locator("#count")).to_contain_text(f"{len(slip)} of 52")
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Clear").click()
    expect_saved(page, 1)
    assert stored(run) == [Q]


def test_keys_after_a_refused_order_are_the_next_order(page, link, run):
    swapped = after(SORTED, P)
    swapped[0], swapped[30] = swapped[30], swapped[0]
    begin_orders(page, link)
    press(page, card_keys(swapped) + "\n")
    expect(page.get_by_role("alert")).to_be_visible()
    press(page, card_keys(after(SORTED, P, Q)) + "\n")
    page.get_by_role("button", name="(places 1 and 31)").click()
    expect_saved(page, 2)
    assert stored(run) == [P, Q]


def test_typing_after_a_refused_text_is_the_next_riffle(page, link, run):
    page.goto(f"{link}record?who=me")
    choose(page, "Type it")
    save_text(page, P[1:])
    box = page.get_by_label("The riffle")
    expect(box).to_have_value(P[1:])
    page.keyboard.type(Q)
    expect(box).to_have_value(Q)
    button(page, "Save").click()
    button(page, "Put it back to correct").click()
    box.press("Control+Home")
    page.keyboard.type(P[0])
    button(page, "Save").click()
    expect_saved(page, 2)
    assert stored(run) == [P, Q]


def test_a_chain_goes_on_from_an_order_that_was_only_cut(page, link, run):
    cut = SORTED[20:] + SORTED[:20]
    begin_orders(page, link)
    press(page, card_keys(cut) + "\n")
    button(page, "Skip it, and go on from this order").click()
    press(page, card_keys(after(cut, P)) + "\n")
    expect_saved(page, 1)
    assert stored(run) == [P]


def test_a_named_order_can_have_jokers(phone, link, run):
    one, other = patterns(2, 54)
    deck = after(["JK1", *SORTED, "JK2"], one)
    begin_orders(phone, link)
    phone.get_by_label("Jokers in it").select_option(label="one at each end")
    for card in deck:
        phone.locator(f"#grid [data-card='{card}']").tap()
    press(phone, "\n" + card_keys(after(deck, other)) + "\n")
    expect_saved(phone, 2)
    assert stored(run) == [one, other]


def test_any_starting_order_can_be_tapped_in(phone, link, run):
    [riffle], deck = patterns(1, 13), [*SORTED[:5], "JK1", *SORTED[20:27]]
    begin_orders(phone, link, "tapped")
    press(phone, card_keys(deck))
    button(phone, "Start from this").tap()
    expect(starting_order(phone)).to_have_value("given")
    press(phone, card_keys(after(deck, riffle)) + "\n")
    expect_saved(phone, 1)
    assert stored(run) == [riffle]
