"""Whatever changes behind the recorder's back, it says so, keeps the taps and stores them right."""

import pytest
from page_steps import button, go_back
from playwright.sync_api import expect
from recorder_steps import (
    answer,
    begin,
    begin_orders,
    card_keys,
    choose,
    cut_off,
    expect_count,
    expect_saved,
    keys,
    press,
    reconnect,
    save_text,
    set_up,
    sittings,
    starting_order,
)
from riffle_samples import SORTED, P, Q, R, accepted, after, line, spelt, stored

# A slip in the order: still a riffle, but with two neighbours the wrong way round.
SLIPPED = P.replace("TB", "BT", 1)


def expect_news(page, words):
    expect(page.locator("#news")).to_contain_text("This page was out of date")
    expect(page.locator("#news")).to_contain_text(words)


def save_order(page, recording, *riffles):
    press(page, card_keys(after(SORTED, *riffles)) + "\n")
    expect_saved(page, recording)


def save_pattern(page, recording, pattern):
    press(page, keys(pattern) + "\n")
    expect_saved(page, recording)


@pytest.mark.parametrize("way", ["Back", "Tap in"])
def test_the_next_order_starts_from_the_corrected_one(phone_with_back, link, run, way):
    page, following = phone_with_back, after(SORTED, P, Q)
    begin_orders(page, link)
    save_order(page, 1, SLIPPED)
    press(page, card_keys(following[:1]))
    page.get_by_role("link", name="Correct").click()
    expect(page).to_have_url(f"{link}recordings/1")
    accepted(run("edit", 1, line(after(SORTED, P))))
    go_back(page) if way == "Back" else page.get_by_role("link", name=way).click()
    expect_news(page, "Your last order is now")
    expect_count(page, "1 of 52 cards")
    press(page, card_keys(following[1:]) + "\n")
    expect_saved(page, 2)
    assert stored(run) == [P, Q]
    expect(page.locator("#news")).to_be_empty()


def test_back_does_not_roll_the_set_up_or_the_last_order_back(phone_with_back, link, run):
    page = phone_with_back
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted"))
    begin_orders(page, link, "last")
    set_up(page, deck="red")
    save_order(page, 2, P, Q)
    page.goto(f"{link}upload")
    go_back(page)
    expect(page.locator("#settings-summary")).to_contain_text("red")
    save_order(page, 3, P, Q, R)
    assert stored(run) == [P, Q, R]
    assert sittings(run, "deck") == [(None,), ("red",)]


@pytest.mark.parametrize("tapped", [0, 1])
def test_a_reversed_sitting_is_asked_about_after_back(phone_with_back, link, run, tapped):
    page = phone_with_back
    begin(page, link)
    save_pattern(page, 1, P)
    press(page, keys(Q)[:tapped])
    page.goto(f"{link}upload")
    accepted(run("edit", "--sitting", 1, "--reverse"))
    go_back(page)
    expect_news(page, "which card comes first")
    press(page, keys(Q)[tapped:] + "\n")
    expect(page.get_by_role("alert")).to_contain_text("Which card do you tap first?")
    answer(page, "The top card")
    press(page, "\n")
    expect_saved(page, 2)
    assert stored(run) == [P[::-1], Q[::-1]]


def test_a_reversed_sitting_is_asked_about_on_a_reload_mid_riffle(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    press(phone, "f")
    accepted(run("edit", "--sitting", 1, "--swap-halves"))
    phone.reload()
    expect_news(phone, "which hand takes the top half")
    expect(phone.get_by_label("Left hand")).not_to_be_checked()
    expect_count(phone, "1 of 52 cards")


def test_a_page_that_never_left_finds_out_at_the_save(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    accepted(run("edit", "--sitting", 1, "--reverse"))
    press(phone, keys(Q) + "\n")
    expect_news(phone, "comes first and which hand takes the top half. This riffle is not saved")
    expect_count(phone, "52 of 52 cards")
    assert stored(run) == [P[::-1]]
    answer(phone, "The top card")
    press(phone, "\n")
    expect_saved(phone, 2)
    assert stored(run) == [P[::-1], Q[::-1]]


def test_a_page_that_comes_into_view_shows_the_changes_and_the_true_echo(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    accepted(run("edit", "--sitting", 1, "--deck", "blue"))
    accepted(run("edit", 1, "T" * 7 + "B" * 44 + "T"))
    phone.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect_news(phone, "“blue”")
    expect(phone.locator("#saved")).to_contain_text("cut 8")
    save_pattern(phone, 2, Q)
    assert sittings(run, "deck") == [("blue",)]


def test_riffles_queued_behind_a_reversal_are_asked_about_once(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    cut_off(phone)
    press(phone, f"{keys(Q)}\n{keys(R)}\n")
    accepted(run("edit", "--sitting", 1, "--reverse"))
    reconnect(phone)
    expect_news(phone, "which card comes first")
    answer(phone, "The top card")
    press(phone, "\n")
    expect_saved(phone, 3)
    assert stored(run) == [P[::-1], Q[::-1], R[::-1]]


def test_a_repair_offered_for_an_order_since_corrected_is_not_applied(phone, link, run):
    begin_orders(phone, link)
    save_order(phone, 1, SLIPPED)
    phone.route("**/record/set-up?*", lambda route: route.abort())
    press(phone, card_keys(after(SORTED, P, Q)) + "\n")
    repair = phone.locator("[name=repair]").first
    expect(repair).to_be_visible()
    accepted(run("edit", 1, line(after(SORTED, P))))
    repair.evaluate("button => button.click()")
    expect(phone.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert stored(run) == [P]
    phone.unroute("**/record/set-up?*")
    expect_news(phone, "Your last order is now")
    press(phone, "\n")
    expect_saved(phone, 2)
    assert stored(run) == [P, Q]


def test_two_phones_share_a_chain_and_patterns_need_no_turns(phone, page, link, run):
    begin_orders(phone, link)
    save_order(phone, 1, P)
    begin_orders(page, link, "last")
    save_order(page, 2, P, Q)
    press(phone, card_keys(after(SORTED, P, Q, R)) + "\n")
    expect_news(phone, "Your last order is now")
    press(phone, "\n")
    expect_saved(phone, 3)
    for number, each in enumerate([phone, page], 4):
        choose(each, "Two rows")
        answer(each)
        save_pattern(each, number, P)
    save_pattern(phone, 6, Q)
    assert stored(run) == [P, Q, R, P, P, Q]


def test_two_tabs_show_one_riffle_and_store_it_once(phone, link, run):
    begin(phone, link)
    press(phone, keys(P)[:30])
    tab = phone.context.new_page()
    tab.goto(f"{link}record?who=ME")
    press(tab, keys(P)[30:] + "\n")
    expect_saved(tab, 1)
    expect_count(phone, "0 of 52 cards")
    save_pattern(phone, 2, Q)
    assert stored(run) == [P, Q]


def test_a_removal_and_a_restoring_move_the_start(phone, link, run):
    begin_orders(phone, link)
    save_order(phone, 1, P)
    save_order(phone, 2, P, Q)
    accepted(run("remove", 2))
    phone.reload()
    expect_news(phone, "Your last order is now")
    accepted(run("restore", 2))
    press(phone, card_keys(after(SORTED, P, Q, R)) + "\n")
    expect_news(phone, "This riffle is not saved yet")
    press(phone, "\n")
    expect_saved(phone, 3)
    assert stored(run) == [P, Q, R]


def test_taps_follow_a_new_name_and_do_not_bring_the_old_one_back(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    accepted(run("rename", "me", "Ana"))
    press(phone, f"{keys(Q)}\n")
    button(phone, "Go on as Ana").click()
    expect(phone.get_by_role("heading", name="Recording Ana")).to_be_visible()
    expect_count(phone, "52 of 52 cards")
    press(phone, "\n")
    expect_saved(phone, 2)
    assert stored(run, "Ana") == [P, Q]
    assert run("list", "me").code == 1


def test_someone_may_stay_after_their_sitting_went_to_another(phone, link, run):
    begin(phone, link)
    save_pattern(phone, 1, P)
    press(phone, keys(Q))
    accepted(run("edit", "--sitting", 1, "--shuffler", "Ana"))
    phone.goto(f"{link}record?who=me")
    button(phone, "Stay as me").click()
    answer(phone)
    press(phone, "\n")
    expect_saved(phone, 2)
    assert (stored(run, "Ana"), stored(run)) == ([P], [Q])


def test_take_back_returns_to_the_start_and_the_deck_of_a_first_order(phone, link, run):
    begin_orders(phone, link)
    set_up(phone, deck="red")
    save_order(phone, 1, Q)
    button(phone, "Take back").click()
    expect(starting_order(phone)).to_have_value("sorted")
    save_order(phone, 2, P)
    assert (stored(run), sittings(run, "deck")) == ([P], [("red",)])


@pytest.mark.parametrize("way", ["Back", "Tap in"])
def test_a_start_that_take_back_gave_is_asked_again_after_a_restoring(
    phone_with_back, link, run, way
):
    page = phone_with_back
    begin_orders(page, link)
    save_order(page, 1, P)
    button(page, "Take back").click()
    page.get_by_role("link", name="It can be restored").click()
    expect(page).to_have_url(f"{link}recordings/1")
    accepted(run("restore", 1))
    go_back(page) if way == "Back" else page.get_by_role("link", name=way).click()
    expect_news(page, "Your last order is now")
    press(page, card_keys(after(SORTED, P, Q)) + "\n")
    expect(page.get_by_role("alert")).to_contain_text("What order was the deck in before?")
    starting_order(page).select_option("last")
    press(page, "\n")
    expect_saved(page, 2)
    assert stored(run) == [P, Q]


def test_a_start_that_was_tapped_in_can_be_kept_after_another_order(phone, link, run):
    deck = SORTED[::-1]
    begin_orders(phone, link, "tapped")
    press(phone, card_keys(deck) + "\n")
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted"))
    press(phone, card_keys(after(deck, Q)) + "\n")
    expect_news(phone, "Your last order is now")
    starting_order(phone).select_option(label="the order given before")
    press(phone, "\n")
    expect_saved(phone, 2)
    assert stored(run) == [P, Q]


def test_take_back_does_not_rewind_a_chain_that_has_gone_on(phone, link, run):
    begin_orders(phone, link)
    save_order(phone, 1, P)
    accepted(run("add", "me", line(after(SORTED, P, Q))))
    button(phone, "Take back").click()
    expect(phone.get_by_text("Took back recording 1")).to_be_visible()
    save_order(phone, 3, P, Q, R)
    assert stored(run) == [Q, R]


def test_the_end_said_for_typed_riffles_is_asked_again_after_a_reversal(phone, link, run):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    phone.get_by_text("How it is written").click()
    end, top = (phone.locator(f"#typed [name={name}]") for name in ("read", "top"))
    end.select_option("drop-order")
    top.fill("L")
    save_text(phone, spelt(P, "L", "R"))
    expect_saved(phone, 1)
    accepted(run("edit", "--sitting", 1, "--reverse"))
    phone.goto(f"{link}record?who=me")
    save_text(phone, spelt(Q, "L", "R"))
    expect(phone.get_by_role("alert")).to_contain_text("Which end comes first?")
    end.select_option("top-first")
    top.fill("L")
    button(phone, "Save").click()
    expect_saved(phone, 2)
    assert stored(run) == [P, Q]


def leave_as_the_release_did(page, link, **changes):
    sitting = {"cards": "52", "technique": "", "deck": "red", "sitting_note": ""}
    typed = dict.fromkeys(["text", "read", "top", "first", "cut", "start", "riffles"], "")
    state = {
        "who": "me",
        "method": {"method": "spread"},
        "reading": {"read": "drop-order", "top": "L"},
        "sitting": sitting,
        "chain": {"start": "", "riffles": "1"},
        "typed": typed,
        "drafts": {"spread": [], "sleeves": [], "order": []},
        "otherHand": False,
        "last": None,
        "outbox": [],
    } | changes
    for item in state["outbox"]:
        item["fields"] = {"who": "me", "date": "2025-03-01", **sitting, **item["fields"]}
    page.goto(link)
    page.evaluate(
        """state => localStorage.setItem(
            `rifflelab:${document.documentElement.dataset.store}:record:me`,
            JSON.stringify(state))""",
        state,
    )
    page.goto(f"{link}record?who=me")


def taps(pattern):
    return [{"side": int(half == "B"), "cards": 1, "sized": False} for half in pattern[::-1]]


def test_taps_that_the_release_left_in_the_browser_are_stored(phone, link, run):
    said = {"read": "drop-order", "top": "L", "text": spelt(P[::-1], "L", "R"), "key": "a" * 32}
    first, second = after(SORTED, Q), after(SORTED, Q, R)
    order = {"notation": "order", "cards": "", "riffles": "1"}
    leave_as_the_release_did(
        phone,
        link,
        outbox=[
            {"method": "spread", "draft": taps(P), "start": "", "fields": said},
            {
                "method": "order",
                "draft": first,
                "start": "sorted",
                "fields": order | {"start": line(SORTED), "text": line(first), "key": "b" * 32},
            },
            {
                "method": "order",
                "draft": second,
                "start": "last",
                "last": first,
                "fields": order | {"start": "", "text": line(second), "key": "c" * 32},
            },
        ],
        last=second,
        drafts={"spread": taps(Q)[:30], "sleeves": [], "order": []},
    )
    expect_saved(phone, 3)
    phone.reload()
    expect_count(phone, "30 of 52 cards")
    press(phone, keys(Q)[30:] + "\n")
    expect_saved(phone, 4)
    assert stored(run) == [P, Q, R, Q]
    assert set(sittings(run, "deck")) == {("red",)}


def test_a_riffle_that_the_release_had_refused_is_still_on_the_pads(phone, link, run):
    said = {"read": "drop-order", "top": "L", "text": spelt(P[:1:-1], "L", "R"), "key": "a" * 32}
    item = {"method": "spread", "draft": taps(P)[:-2], "fields": said, "isBack": True}
    drafts = {"spread": taps(P)[:-1], "sleeves": [], "order": []}
    outbox = [item | {"refusal": "<p>2 too few</p>", "isEdited": True}]
    leave_as_the_release_did(phone, link, outbox=outbox, drafts=drafts)
    expect_count(phone, "51 of 52 cards")
    press(phone, keys(P)[-1] + "\n")
    expect_saved(phone, 1)
    assert stored(run) == [P]
