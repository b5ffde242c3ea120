"""A recording's page on a phone, and the list that leads to it."""

import re

import pytest
from page_steps import cell, fits_the_screen, go_back
from playwright.sync_api import expect
from riffle_samples import SORTED, P, accepted, after, line, patterns, stored

NAMES = {"T": "top half", "B": "bottom half"}
OTHER = {"T": "B", "B": "T"}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def save(page):
    press(page, "Save the correction")
    expect(page.locator(".done")).to_have_text("Saved.")


def flipped(pattern, place):
    return pattern[: place - 1] + OTHER[pattern[place - 1]] + pattern[place:]


@pytest.mark.parametrize("cards", [99, 520])
def test_a_refused_correction_stays_in_the_picture(phone, link, run, enter, cards):
    [true] = patterns(1, cards)
    enter("me", [true[:39] + true[40:] + "T"])
    phone.goto(f"{link}recordings/1")
    count = phone.locator(".mend-head output")
    assert min(cell(phone, cards).bounding_box()[side] for side in ("width", "height")) >= 28
    cell(phone, cards).tap()
    press(phone, "Take it out")
    press(phone, "Save the correction")
    expect(phone.get_by_role("alert")).to_contain_text("1 too few")
    expect(count).to_have_text(f"{cards - 1} of {cards}: 1 too few")
    cell(phone, 39).tap()
    press(phone, f"+ {NAMES[true[39]]} after")
    press(phone, "Other half")
    press(phone, "Undo change")
    expect(count).to_have_text(f"{cards} of {cards} cards")
    assert fits_the_screen(phone)
    save(phone)
    assert stored(run) == [true]


def test_touching_a_card_brings_its_tools_into_view(phone, link, enter):
    enter("me", patterns(1, 99))
    phone.goto(f"{link}recordings/1")
    tools = phone.locator(".mend-tools")
    expect(tools).not_to_be_in_viewport()
    cell(phone, 1).tap()
    expect(tools).to_be_in_viewport(ratio=1)
    expect(cell(phone, 1)).to_be_in_viewport(ratio=1)


def test_the_keyboard_picks_and_mends(page, link, run, enter):
    enter("me", [P[:11] + "B" + P[11:-1]])
    page.goto(f"{link}recordings/1")
    cell(page, 1).focus()
    for key in ["Delete", "Control+z", *["ArrowRight"] * 12, "ArrowLeft", "Delete", "End"]:
        page.keyboard.press(key)
    page.get_by_role("button", name=f"+ {NAMES[P[-1]]} after").press("Enter")
    page.get_by_label("Note").press("Enter")
    expect(page.locator(".done")).to_have_text("Saved.")
    assert stored(run) == [P]


def test_an_order_is_mended_with_its_missing_card_offered_first(phone, link, run):
    accepted(run("add", "me", "1 4 2 5 3 6", "--start", "numbered"))
    accepted(run("add", "me", "1 5 4 2 3 6"))
    phone.goto(f"{link}recordings/1")
    phone.locator("#stored .card").nth(1).tap()
    press(phone, "Swap it")
    cell(phone, 3).tap()
    press(phone, "Save the correction")
    expect(phone.get_by_role("alert")).to_contain_text("Recording 2 starts from this order")
    expect(phone.locator(".mend-picture .card")).to_have_text(list("124536"))
    cell(phone, 2).tap()
    press(phone, "Take it out")
    cell(phone, 4).tap()
    press(phone, "+ card before")
    offered = phone.locator(".mend-choice .card:visible")
    expect(offered).to_have_text(["2"])
    offered.tap()
    save(phone)
    assert run("show", 2, "--json").json["start"] == list("145236")


def test_a_card_is_moved_and_changed(phone, link, run):
    deck = after(SORTED, P)
    accepted(run("add", "me", line(deck), "--start", "sorted"))
    phone.goto(f"{link}recordings/1")
    cell(phone, 2).tap()
    press(phone, "Move it")
    cell(phone, 30).tap()
    press(phone, "Change it")
    phone.locator(f".mend-choice [data-card='{deck[0]}']").tap()
    mended = [deck[0], *deck[2:30], deck[0], *deck[30:]]
    expect(phone.get_by_label("What it should have been")).to_have_value(line(mended))
    expect(phone.locator(".mend-head")).to_contain_text(f"missing: {deck[1]} · too many: {deck[0]}")


def test_a_repair_cannot_be_chosen_once_the_cards_are_others(phone, link, run):
    accepted(run("add", "me", "1 4 2 5 3 6", "--start", "numbered"))
    phone.goto(f"{link}recordings/1")
    cell(phone, 6).tap()
    press(phone, "Take it out")
    press(phone, "Save the correction")
    repair = phone.get_by_role("button", name="put 6 between 5 and 3")
    expect(repair).to_be_enabled()
    cell(phone, 2).tap()
    height = phone.locator(".why-not").bounding_box()["height"]
    press(phone, "Take it out")
    expect(repair).to_be_disabled()
    assert phone.locator(".why-not").bounding_box()["height"] == height
    press(phone, "Undo change")
    repair.tap()
    expect(phone.locator("#stored .card")).to_have_text(list("142563"))


def test_an_unsaved_mend_outlasts_a_reload_and_back(phone_with_back, link, run, enter):
    page = phone_with_back
    enter("me", [P])
    page.goto(f"{link}recordings/1")
    cell(page, 5).tap()
    press(page, "Other half")
    page.reload()
    page.get_by_role("link", name="Browse").tap()
    expect(page.locator("h1")).to_have_text("Recordings of me")
    go_back(page)
    expect(page.get_by_label("What it should have been")).to_have_value(flipped(P, 5))
    save(page)
    assert stored(run) == [flipped(P, 5)]


def test_a_reload_drops_a_mend_of_what_has_changed_and_says_so(phone, link, run, enter):
    enter("me", [P])
    phone.goto(f"{link}recordings/1")
    cell(phone, 5).tap()
    press(phone, "Other half")
    accepted(run("edit", 1, "--reverse"))
    phone.reload()
    expect(phone.get_by_text("was changed while you were correcting it")).to_be_visible()
    expect(phone.get_by_label("What it should have been")).to_have_value(P[::-1])


def test_a_page_left_open_does_not_mend_over_a_newer_riffle(phone, link, run, enter):
    enter("me", [P])
    phone.goto(f"{link}recordings/1")
    cell(phone, 5).tap()
    press(phone, "Other half")
    accepted(run("edit", 1, "--reverse"))
    press(phone, "Save the correction")
    expect(phone.get_by_role("alert")).to_contain_text("has changed since")
    assert stored(run) == [P[::-1]]


def test_back_never_mends_an_older_riffle_over_a_newer(phone_with_back, link, run, enter):
    page = phone_with_back
    enter("me", [P])
    page.goto(f"{link}recordings/1")
    press(page, "It was read backwards")
    expect(page.locator(".done")).to_have_text("Reversed.")
    go_back(page)
    cell(page, 5).tap()
    press(page, "Other half")
    press(page, "Save the correction")
    # Back may bring the old page or a fresh one. The old one's correction must be refused.
    outcome = page.get_by_text(re.compile("^Saved|has changed since"))
    was_saved = outcome.inner_text() == "Saved."
    assert stored(run) == [flipped(P[::-1], 5) if was_saved else P[::-1]]


def test_remove_keeps_the_place_in_the_list(phone, link, run, enter):
    enter("me", patterns(40))
    phone.goto(f"{link}recordings?who=me")
    row = phone.locator("form[action='/recordings/12']")
    row.scroll_into_view_if_needed()
    was = row.bounding_box()["y"]
    press(phone, "Remove recording 12")
    expect(row).to_contain_text("Removed recording 12.")
    phone.wait_for_load_state()
    phone.wait_for_function(f"() => Math.abs(here.getBoundingClientRect().top - {was}) < 2")
    assert phone.evaluate("scrollY") > 500
    press(phone, "Restore")
    expect(phone.get_by_role("button", name="Remove recording 12")).to_be_in_viewport()
    assert len(stored(run)) == 40
