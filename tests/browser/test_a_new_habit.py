"""The wish for a new sitting lasts until one riffle is stored with it, and no longer."""

from collections import Counter

from page_steps import button, go_back, resends_a_request
from playwright.sync_api import expect
from recorder_steps import (
    begin,
    card_keys,
    choose,
    cut_off,
    expect_saved,
    keys,
    press,
    reconnect,
    save_text,
    sleeve_keys,
    starting_order,
)
from riffle_samples import SORTED, P, Q, R, after


@resends_a_request
def test_one_tick_begins_one_sitting_through_every_mishap(phone, link, run):
    def sizes():
        listed = run("list", "me", "--json").json["riffles"]
        return list(Counter(riffle["sitting"] for riffle in listed).values())

    wish = phone.get_by_label("Trying a new habit")
    said_so = phone.get_by_role("heading", name="in a new sitting")
    phone.set_viewport_size({"width": 390, "height": 720})
    begin(phone, link)
    press(phone, keys(P) + "\n")
    expect_saved(phone, 1)

    wish.tap()
    phone.reload()
    phone.get_by_role("link", name="Someone else").click()
    go_back(phone)
    expect(wish).to_be_checked()

    press(phone, keys(Q[1:]) + "\n")
    expect(phone.get_by_role("alert")).to_contain_text("That is 51 cards")
    expect(wish).to_be_checked()
    phone.once("dialog", lambda dialog: dialog.accept())
    button(phone, "Clear").tap()
    press(phone, keys(Q) + "\n")
    expect_saved(phone, 2)
    for part in (said_so, phone.locator(".pad").first, button(phone, "Save"), wish):
        expect(part).to_be_in_viewport(ratio=0.9)
    expect(wish).not_to_be_checked()
    button(phone, "Take back").tap()
    expect(wish).to_be_checked()

    # The server stores the riffle but its reply is lost, so the page sends it again.
    phone.route("**/record", lambda route: (route.fetch(), route.abort()))
    press(phone, keys(Q) + "\n")
    expect(phone.locator("#waiting")).to_contain_text("1 riffle")
    cut_off(phone)
    press(phone, keys(R) + "\n")
    phone.reload()
    expect(phone.locator("#waiting")).to_contain_text("2 riffles")
    reconnect(phone)
    expect_saved(phone, 4)
    expect(said_so).to_have_count(0)
    assert sizes() == [1, 2]

    # The wish is not any one method's.
    wish.tap()
    choose(phone, "Type it")
    save_text(phone, P)
    expect_saved(phone, 5)
    choose(phone, "Deck order")
    starting_order(phone).select_option("sorted")
    wish.press("Space")
    press(phone, card_keys(after(SORTED, P)) + "\n")
    expect_saved(phone, 6)
    choose(phone, "Sleeves")
    press(phone, sleeve_keys(P) + "\n")
    wish.tap()
    press(phone, sleeve_keys(Q) + "\n")
    expect_saved(phone, 8)
    assert sizes() == [1, 2, 1, 1, 1, 1]
