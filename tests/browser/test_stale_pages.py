"""Pages that were left behind, work that takes long, and connections that come and go."""

import re
from datetime import datetime, timedelta

import pytest
from page_steps import LONG_WORK, button, go_back
from playwright.sync_api import expect
from riffle_samples import SORTED, P, Q, R, accepted, after
from simulated_hands import storable_from

NOW = datetime(2026, 1, 1)


@pytest.fixture
def few(enter):
    """The cheapest answer. It is exact, so it has nothing to prove."""
    enter("me", storable_from("casual", 6, cards=4))


@pytest.fixture
def provable(enter):
    enter("me", storable_from("casual", 30, cards=10))


def wait_for_the_answer(page):
    expect(page.get_by_role("link", name="Download as a report")).to_be_visible(timeout=LONG_WORK)


def test_back_after_a_removal_shows_my_hands_and_its_report_as_they_are_now(
    phone_with_back, link, few
):
    page = phone_with_back
    page.goto(f"{link}hands?who=me")
    wait_for_the_answer(page)
    page.reload()  # so that the HTTP cache holds the finished answer too
    page.goto(f"{link}recordings/1")
    button(page, "Remove").click()
    expect(page).to_have_url(re.compile("gone=1"))
    page.evaluate("history.go(-2)")
    expect(page.get_by_text("From 5 recorded riffles")).to_be_visible(timeout=LONG_WORK)
    wait_for_the_answer(page)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download as a report").click()
    assert "From 5 recorded riffles" in saved.value.path().read_text("utf-8")


def test_back_shows_every_stored_thing_as_it_is_now(phone_with_back, link, enter, run):
    enter("me", [P, Q, R])
    page = phone_with_back
    for path, change, now in (
        ("", ("remove", 1), "2 riffles in 1 sitting"),
        ("recordings/2", ("remove", 2), "Removed recording 2"),
        ("recordings?who=me", ("edit", 3, "--note", "sticky"), "sticky"),
        ("sittings/1", ("edit", 3, "--note", "damp"), "damp"),
        ("compare", ("add", "Ben", P), "Ben"),
    ):
        page.goto(link + path)
        page.goto(f"{link}upload")
        accepted(run(*change))
        go_back(page)
        expect(page.locator("main")).to_contain_text(now)


def test_an_open_page_says_that_it_is_out_of_date_and_keeps_what_was_typed(
    phone_with_back, link, enter
):
    enter("me", [P])
    page = phone_with_back
    page.goto(f"{link}try/mix")
    page.locator("[name=riffles]").press_sequentially("3-5")
    enter("Ben", [Q])
    expect(page.get_by_text("The recordings have changed")).to_be_in_viewport()
    expect(page.locator("[name=riffles]")).to_have_value("3-5")
    button(page, "Update").click()
    expect(page.get_by_label("Ben")).to_be_visible()
    expect(page.locator("#out-of-date")).to_be_hidden()


def test_a_running_proof_is_in_sight_and_cancel_keeps_the_answer(phone_with_back, link, provable):
    page = phone_with_back
    prove, answer = button(page, "Prove for ten minutes"), page.get_by_text("From 30 recorded")
    unfold = page.get_by_text("Double-check the count")
    page.goto(f"{link}hands?who=me&budget=0")
    wait_for_the_answer(page)
    expect(prove).to_be_hidden()
    unfold.click()
    prove.click()
    expect(page.get_by_text("Proving.")).to_be_in_viewport(ratio=1)
    for come_back in (
        lambda: go_back(page),
        lambda: page.goto(f"{link}compare"),
        lambda: page.goto(f"{link}hands?who=me"),
    ):
        come_back()
        expect(button(page, "Cancel")).to_be_in_viewport(ratio=1)
        expect(unfold).to_be_hidden()
    expect(answer).to_be_visible()
    button(page, "Cancel").click()
    expect(page.get_by_text("The proof was cancelled")).to_be_visible()
    expect(answer).to_be_visible()
    page.reload()
    wait_for_the_answer(page)
    expect(page.locator("[data-proof]")).to_have_count(0)
    unfold.click()
    prove.click()
    expect(page.get_by_text("Proving.")).to_be_visible()


def test_a_reload_does_not_start_cancelled_work_again(phone, link):
    phone.goto(
        f"{link}try/trick?ask=1&trick=premo&under=dealer&riffles=45&cards=520&trials=2000000"
    )
    button(phone, "Cancel").click()
    expect(phone.get_by_role("link", name="Start it again")).to_be_visible()
    phone.reload()
    expect(phone.get_by_label("80/18 dealer")).to_be_checked()
    expect(phone.locator("[name=riffles]")).to_have_value("45")
    expect(phone.get_by_role("progressbar")).to_have_count(0)


def test_a_proof_in_the_terminal_reaches_an_open_page(phone, link, provable, run):
    phone.goto(f"{link}hands?who=me")
    wait_for_the_answer(phone)
    accepted(run("mix", "--under", "me", "--work", 0.1))
    expect(phone.get_by_text("A proof has gone further")).to_be_in_viewport()
    button(phone, "Update").click()
    proved = phone.get_by_text("That holds for the fitted model")
    expect(proved.first).to_be_visible(timeout=LONG_WORK)


def begin_a_game(page, link):
    page.goto(f"{link}find")
    button(page, "Riffle").click(timeout=LONG_WORK)
    expect(page.locator("#prompt")).to_contain_text("1 riffle", timeout=LONG_WORK)


@pytest.mark.parametrize("by", ["touch", "key"])
def test_a_double_tap_on_move_a_card_is_no_guess(phone, link, by):
    phone.clock.set_fixed_time(NOW)
    begin_a_game(phone, link)
    guesses = []
    phone.on("request", lambda sent: sent.url.endswith("/threads") and guesses.append(sent))
    button(phone, "Move a card").focus()
    box = button(phone, "Move a card").bounding_box()

    def press():
        if by == "key":
            return phone.keyboard.press("Enter")
        return phone.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    press()
    expect(phone.locator("#face-up")).to_be_visible()
    press()
    phone.evaluate("fetch('/changes').then(() => null)")  # anything sent before it has been seen
    assert not guesses
    phone.clock.set_fixed_time(NOW + timedelta(seconds=1))
    press()
    expect(phone.locator("#prompt")).to_contain_text("the ringed card", timeout=LONG_WORK)


def test_cannot_be_reached_goes_when_the_connection_is_back(phone, link):
    def lose_and_regain(press):
        phone.route("**/*", lambda route: route.abort())  # with no `online` event to follow
        press.click()
        expect(phone.get_by_text("cannot be reached")).to_be_visible()
        phone.unroute("**/*")
        expect(phone.get_by_text("The connection is back")).to_be_visible()
        expect(phone.get_by_text("cannot be reached")).to_have_count(0)

    begin_a_game(phone, link)
    lose_and_regain(button(phone, "Riffle"))
    button(phone, "Riffle").click()
    expect(phone.locator("#prompt")).to_contain_text("2 riffles")
    expect(phone.locator("#threads")).to_be_empty()
    phone.goto(f"{link}find/spread")
    lose_and_regain(phone.locator("#save"))


def test_a_real_spread_is_asked_about_the_cut_and_back_shows_its_latest_cards(
    phone_with_back, link
):
    page, (moved, *spread) = phone_with_back, after(SORTED, P, Q, R)
    spread.insert(25, moved)
    page.goto(f"{link}find/spread")
    page.goto(f"{link}find/spread?who=me")
    page.keyboard.type("".join(spread).replace("10", "t"))
    go_back(page)
    expect(page.locator("#count")).to_have_text("52 of 52 cards")
    page.get_by_label("Was the deck cut?").select_option("no")
    page.locator("#save").click()
    threads = page.locator("#threads")
    expect(threads).to_contain_text(f"The likeliest moved card is {moved}", timeout=LONG_WORK)
    expect(threads).to_contain_text("taken as not cut")
