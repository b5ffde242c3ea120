"""A floor manager's question and a trading-card player's, each on a form of only its own fields."""

from page_steps import LONG_WORK, go_back, work_out
from playwright.sync_api import expect

DECKLIST = (
    "Deck\n4 Oren, Ash Warden (XY1) 12\n32 <b>Elf</b>\n24 Forest (XY1) 250\n\nSideboard\n2 Owl"
)


def test_two_procedures_are_set_side_by_side_and_against_a_standard(phone, link):
    phone.goto(f"{link}try/shoe")
    phone.get_by_label("Or your own").fill("quick")
    phone.get_by_text("More choices").click()
    phone.get_by_label("House routines").fill('quick = "zones:26(riffle)"')
    phone.get_by_label("Grabs vary by").fill("0")
    phone.get_by_text("Pass or fail").click()
    phone.get_by_label("House standard").fill('max_slug = "60%"')
    work_out(phone)
    expect(phone.get_by_role("heading", name="Can aces be sequenced? Yes")).to_be_visible()
    expect(phone.get_by_text("pass for “stepladder”; fail for “quick”")).to_be_visible()
    expect(phone.get_by_role("img", name="Where each part goes in quick")).to_be_visible()
    expect(phone.get_by_text("grabs of 26, exactly").first).to_be_visible()


def test_a_pasted_decklist_outlasts_reload_and_back(phone_with_back, link):
    page = phone_with_back
    page.goto(f"{link}try/deal?trials=20000")
    decklist, lands = page.locator("[name=decklist]"), page.locator("[name=lands]")
    expect(decklist).to_be_hidden()
    expect(lands).to_be_hidden()
    page.get_by_label("What happens").fill("4 lands in a row")
    expect(lands).to_be_visible()
    expect(page.get_by_text("How it is dealt")).to_be_hidden()
    page.locator("[name=deck-kind]").select_option("list")
    expect(lands).to_be_hidden()
    decklist.fill(DECKLIST)
    page.get_by_label("Groups of cards").fill("lands: Oren, Ash Warden")
    work_out(page)
    expect(page.get_by_text("The group lands has 28 cards")).to_be_visible()
    page.reload()
    expect(page.get_by_text("as near random as makes no difference")).to_be_visible()
    page.get_by_role("link", name="A shoe").click()
    go_back(page)
    expect(decklist).to_be_visible()
    expect(decklist).to_have_value(DECKLIST)


def test_back_shows_an_answer_under_its_own_question(phone_with_back, link):
    page = phone_with_back
    page.goto(f"{link}try/shoe?ask=1&under=gsr")
    expect(page.get_by_role("alert")).to_contain_text("no procedure", timeout=LONG_WORK)
    page.get_by_label("Las Vegas dealer").check()
    page.get_by_label("Or your own").fill("riffle")
    page.locator("[name=decks]").select_option("1")
    work_out(page)
    go_back(page)
    expect(page.get_by_label("textbook (GSR)")).to_be_checked()
    expect(page.get_by_label("Las Vegas dealer")).not_to_be_checked()


def test_a_routines_fields_come_with_a_routine(phone, link):
    phone.goto(f"{link}try/mix")
    phone.get_by_text("More choices").click()
    rounds, grabs = phone.locator("[name=repeats]"), phone.locator("[name=grab-sd]")
    expect(rounds).to_be_hidden()
    phone.locator("[name=routine]").fill("poker-room")
    expect(rounds).to_be_visible()
    expect(grabs).to_be_hidden()
    phone.locator("[name=routine]").fill("stepladder")
    expect(grabs).to_be_visible()
