"""Slips that are found late can be mended by touch, and a game outlasts its page."""

import pytest
from page_steps import LONG_WORK, button, cell, fits_the_screen, go_back
from playwright.sync_api import expect
from recorder_steps import answer, card_keys, expect_saved, press, set_up
from riffle_samples import SORTED, P, Q, R, accepted, after, spelt, stored


def test_the_recorder_asks_again_after_its_first_riffle_is_turned_round(phone_with_back, link, run):
    page, pattern = phone_with_back, "TBBTTBTBBTBB"
    page.goto(f"{link}record?who=me")
    answer(page, "The top card")
    set_up(page, cards="12")
    press(page, spelt(pattern, "f", "j") + "\n")
    expect_saved(page, 1)
    page.get_by_role("link", name="Correct").tap()
    button(page, "It was read backwards").tap()
    expect(page.get_by_text("You will be asked again")).to_be_visible()
    go_back(page)
    go_back(page)
    expect(page.locator("#reading [name=read]:checked")).to_have_count(0)
    press(page, spelt(pattern, "f", "j") + "\n")
    expect(page.locator("#trouble")).to_contain_text("Which card do you tap first?")
    answer(page, "The bottom card")
    button(page, "Save").tap()
    expect_saved(page, 2)
    assert stored(run) == [pattern[::-1]] * 2


@pytest.mark.parametrize("recording", [1, 2])
def test_a_swap_is_carried_along_the_chain_by_a_button(phone, link, run, recording):
    accepted(run("add", "me", "7 1 8 2 3 9 4 10 11 5 12 6", "--start", "numbered"))
    accepted(run("add", "me", "7 1 4 10 8 11 2 5 12 3 9 6"))
    phone.goto(f"{link}recordings/{recording}")
    cell(phone, 1).tap()
    button(phone, "Swap it").tap()
    cell(phone, 2).tap()
    button(phone, "Save the correction").tap()
    expect(phone.get_by_role("alert")).to_contain_text("press “Carry it along the chain”")
    button(phone, "Carry it along the chain").tap()
    expect(phone.get_by_text("The same cards are corrected along the chain")).to_be_visible()
    assert [" ".join(run("show", one, "--json").json["order"]) for one in (1, 2)] == [
        "1 7 8 2 3 9 4 10 11 5 12 6",
        "1 7 4 10 8 11 2 5 12 3 9 6",
    ]


def test_a_first_riffle_that_is_a_card_short_is_given_the_card(phone, link, run):
    accepted(run("add", "me", P[:-1]))
    phone.goto(f"{link}recordings/1")
    cell(phone, 51).tap()
    button(phone, f"+ {'top' if P[-1] == 'T' else 'bottom'} half after").tap()
    expect(phone.locator(".mend-head output")).to_have_text("52 of 52 cards")
    button(phone, "Save the correction").tap()
    expect(phone.get_by_text("now taken to have 52 cards")).to_be_visible()
    assert stored(run) == [P]


def test_a_card_that_was_left_out_of_a_real_spread_is_put_in(phone, link):
    moved, *spread = after(SORTED, P, Q, R)
    spread.insert(25, moved)
    phone.goto(f"{link}find/spread")
    phone.keyboard.type(card_keys(spread[:2] + spread[3:]) + "\n")
    refusal = phone.get_by_role("alert")
    expect(refusal).to_have_text(
        f"In the spread: {spread[2]} is missing. Correct it.", timeout=LONG_WORK
    )
    button(phone, "Mend it in the picture").tap()
    cell(phone, 3).tap()
    button(phone, "+ card before").tap()
    phone.locator(".mend-choice .card:visible").tap()
    assert fits_the_screen(phone)
    phone.reload()
    phone.locator("#tapped .card").last.tap()
    expect(cell(phone, 52)).to_have_attribute("aria-pressed", "true")
    shown = phone.locator(".mend-picture .card").evaluate_all("all => all.map(c => c.dataset.card)")
    assert shown == spread
    button(phone, "Draw the threads").tap()
    expect(phone.locator("#threads")).to_contain_text(f"likeliest moved card is {moved}")


def test_a_game_outlasts_a_reload_and_back_at_every_stage(phone_with_back, link):
    page, prompt = phone_with_back, phone_with_back.locator("#prompt")

    def leave_and_return(words):
        expect(prompt).to_contain_text(words)
        page.goto(f"{link}upload")
        go_back(page)
        expect(prompt).to_contain_text(words)
        page.reload()
        expect(prompt).to_contain_text(words)

    def reply_to(name, move):
        with page.expect_response(f"**/{move}", timeout=LONG_WORK) as reply:
            button(page, name).click(timeout=LONG_WORK)
        return reply.value.json()

    page.goto(f"{link}find")
    riffled = reply_to("Riffle", "riffle")["deck"]
    leave_and_return("1 riffle, the last cut")
    game = reply_to("Move a card", "move")
    assert [card for card in game["deck"] if card != game["moved"]] == riffled[1:]
    leave_and_return("which card is out of step?")
    cards = page.locator("#face-up .card")
    assert cards.evaluate_all("all => all.map(one => one.dataset.card)") == game["deck"]
    cards.nth(game["deck"].index(game["moved"])).tap()
    leave_and_return("After 1 riffle, the ringed card")
    expect(page.get_by_text("Found it.")).to_be_visible()
    page.goto(f"{link}find?who=me")
    button(page, "Start again").tap()
    expect(prompt).to_contain_text("Do that three times")
    go_back(page)
    expect(prompt).to_contain_text("Do that three times")
    expect(page.locator("#threads")).to_be_empty()
