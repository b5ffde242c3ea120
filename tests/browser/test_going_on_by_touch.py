"""On a phone, an outcome is in sight, and what follows a refusal is not added to it."""

from page_steps import button
from playwright.sync_api import expect
from recorder_steps import (
    begin,
    begin_orders,
    choose,
    cut_off,
    expect_count,
    expect_saved,
    keys,
    press,
    save_text,
    set_up,
)
from riffle_samples import after, patterns, stored

ONE, OTHER = "TBBTTBTBBTBT", "BTTBTBBTTBTB"
TWELVE = [str(card) for card in range(1, 13)]


def begin_numbered(page, link, cards):
    page.set_viewport_size({"width": 390, "height": 720})
    begin_orders(page, link, "numbered")
    set_up(page, cards=str(cards))


def touch_cards(page, cards):
    page.evaluate(
        """cards => cards.forEach(
            card => document.querySelector(`#grid [data-card="${card}"]`).click())""",
        cards,
    )


def mend(page, place, tool):
    page.locator(f".mend-picture [data-place='{place}']").tap()
    button(page, tool).tap()


def test_touches_after_a_refused_order_are_the_next_even_from_the_missing_card(phone, link, run):
    first, second = after(TWELVE, ONE), after(TWELVE, ONE, OTHER)
    begin_numbered(phone, link, 12)
    touch_cards(phone, [card for card in first if card != second[0]])
    button(phone, "Save").tap()
    expect(phone.get_by_role("alert")).to_be_visible()
    touch_cards(phone, second[:1] * 2)
    expect(phone.locator("#grid-note")).to_have_text(f"{second[0]} is already card 12")
    touch_cards(phone, second[1:])
    button(phone, "Save").tap()
    expect(phone.locator("#waiting")).to_contain_text("Waiting behind the one below: 1 riffle")
    button(phone, "Mend it in the picture").tap()
    mend(phone, first.index(second[0]), "+ card before")
    phone.locator(f".mend-choice [data-card='{second[0]}']").tap()
    button(phone, "Save").tap()
    expect_saved(phone, 2)
    assert stored(run) == [ONE, OTHER]


def test_each_outcome_of_an_order_of_99_is_in_sight(phone, link):
    one, other = patterns(2, 99)
    order = after([str(card) for card in range(1, 100)], one)
    begin_numbered(phone, link, 99)
    touch_cards(phone, order[:-1])
    button(phone, "Save").tap()
    expect(phone.get_by_role("alert").locator("p").first).to_be_in_viewport(ratio=0.5)
    touch_cards(phone, order[-1:])
    button(phone, "Save").tap()
    expect(phone.get_by_role("heading", name="Saved as")).to_be_in_viewport(ratio=0.5)
    cut_off(phone)
    touch_cards(phone, after(order, other))
    button(phone, "Save").tap()
    expect(phone.locator("#waiting")).to_be_in_viewport(ratio=0.5)


def test_a_touch_on_a_refused_text_may_be_for_the_keyboard_or_for_a_mend(phone, link, run):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    set_up(phone, cards="12")
    save_text(phone, ONE[:5] + ONE[6:])
    box = phone.get_by_label("The riffle")

    def touch_and_type(caret, text):
        expect(box).to_have_value(ONE[:5] + ONE[6:])
        box.tap()
        box.evaluate("(box, caret) => box.setSelectionRange(caret, caret)", caret)
        phone.keyboard.type(text)

    expect(phone.get_by_role("alert")).to_be_visible()
    touch_and_type(8, OTHER)
    expect(box).to_have_value(OTHER)
    button(phone, "Save").tap()
    button(phone, "Put it back to correct").tap()
    touch_and_type(5, ONE[5])
    button(phone, "Save").tap()
    expect_saved(phone, 2)
    assert stored(run) == [ONE, OTHER]


def test_taps_after_the_picture_of_a_refused_riffle_are_the_next(phone, link, run):
    begin(phone, link)
    set_up(phone, cards="12")
    press(phone, "f" + keys(ONE) + "\n")
    button(phone, "Mend it in the picture").tap()
    mend(phone, 0, "Take it out")
    button(phone, "Done").tap()
    press(phone, keys(OTHER))
    expect_count(phone, "12 of 12 cards")
    button(phone, "Save").tap()
    button(phone, "Put it back to correct").tap()
    button(phone, "Save").tap()
    expect_saved(phone, 2)
    assert stored(run) == [ONE, OTHER]


def test_undo_takes_back_taps_and_mends_in_turn(phone, link, run):
    order = after(TWELVE, ONE)
    begin_numbered(phone, link, 12)
    touch_cards(phone, order[:10])
    button(phone, "Mend").tap()
    mend(phone, 0, "Take it out")
    mend(phone, 3, "Take it out")
    button(phone, "Undo change").tap()
    button(phone, "Done").tap()
    touch_cards(phone, order[11:])
    for count in (9, 10, 9):
        button(phone, "Undo").tap()
        expect_count(phone, f"{count} of 12 cards")
    touch_cards(phone, order[9:])
    button(phone, "Save").tap()
    expect_saved(phone, 1)
    assert stored(run) == [ONE]
