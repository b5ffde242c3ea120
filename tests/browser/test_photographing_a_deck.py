"""From a picture to stored riffles, on a phone."""

import pytest
from drawn_tables import NEW_DECK, riffled, saved
from page_steps import fits_the_screen
from PIL import Image
from playwright.sync_api import expect

FIRST = riffled(NEW_DECK)
SECOND = riffled(FIRST)
SIGNS = str.maketrans({suit: f"{sign}\ufe0e" for suit, sign in zip("SHDC", "♠♥♦♣", strict=True)})


def open_photo(page, link):
    page.goto(link)
    page.goto(f"{page.url}record?who=me")
    page.get_by_label("Photo", exact=True).check()


def take(page, picture, button="Take a picture"):
    with page.expect_file_chooser() as opened:
        press(page, button)
    assert opened.value.element.get_attribute("capture") == "environment"
    opened.value.set_files(picture)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_read(page, deck):
    expect(page.locator("#photo-status")).to_contain_text(f"{len(deck)} cards read")
    shown = page.locator("#photo-rows .card").evaluate_all("all => all.map(c => c.dataset.card)")
    assert tuple(shown) == deck


@pytest.fixture
def expect_stored(run):
    def check(page, *orders):
        expect(page.locator("#saved")).to_contain_text(f"{3 * len(orders)} riffles so far")
        for start, order in zip((NEW_DECK, *orders), orders, strict=False):
            run("add", "typist", *order, "--start", " ".join(start), "--riffles", 3)
        mine, typed = (run("list", who, "--json").json["riffles"] for who in ("me", "typist"))
        assert [each["pattern"] for each in mine] == [each["pattern"] for each in typed]
        assert len(mine) == 3 * len(orders)

    return check


def test_a_hidden_card_is_put_in_with_one_touch(phone, link, tmp_path, database, expect_stored):
    open_photo(phone, link)
    expect(phone.get_by_text("Put row 2 on row 1")).to_be_visible()
    phone.locator("select[name=start]").select_option("new-deck")
    take(phone, saved(tmp_path / "1.jpg", FIRST[:20] + FIRST[21:]))
    question = phone.locator(".photo-question").first
    expect(question).to_contain_text(f"{FIRST[20].translate(SIGNS)} was not seen")
    expect(question).to_be_in_viewport()
    expect(phone.locator("#photo-pictures text")).to_have_count(51 + 4)
    assert fits_the_screen(phone)
    assert not database.exists()
    press(phone, f"after {FIRST[19].translate(SIGNS)}")
    expect_read(phone, FIRST)
    expect(phone.locator("#save")).to_be_in_viewport()
    press(phone, "Save")
    expect_stored(phone, FIRST)
    expect(phone.locator("#photo-take")).to_be_in_viewport(ratio=1)


def test_a_chain_from_a_photographed_start_outlasts_a_reload(phone, link, tmp_path, expect_stored):
    open_photo(phone, link)
    take(phone, saved(tmp_path / "a.jpg", NEW_DECK[:26]))
    expect(phone.locator("#photo-status")).to_contain_text("26 not seen")
    press(phone, "Start from this")
    expect(phone.locator("#trouble")).to_contain_text("lacks 26 cards")
    take(phone, saved(tmp_path / "b.jpg", NEW_DECK[26:30] + NEW_DECK[31:]), "Add a picture")
    phone.locator(f".photo-anywhere [data-card='{NEW_DECK[29]}']").click()
    expect_read(phone, NEW_DECK)
    press(phone, "Start from this")
    take(phone, saved(tmp_path / "1.jpg", FIRST))
    expect_read(phone, FIRST)
    phone.reload()
    expect_read(phone, FIRST)
    assert "base64" not in phone.evaluate("JSON.stringify(localStorage)")
    press(phone, "Save")
    expect(phone.locator("#saved")).to_contain_text("Saved as recording 1")
    expect(phone.locator("#photo-take")).to_be_in_viewport(ratio=1)
    take(phone, saved(tmp_path / "2.jpg", SECOND))
    expect_read(phone, SECOND)
    press(phone, "Save")
    expect_stored(phone, FIRST, SECOND)


def test_rows_are_reordered_by_a_touch_and_never_unasked(phone, link, tmp_path, expect_stored):
    as_laid = FIRST[13:26] + FIRST[:13] + FIRST[26:]
    open_photo(phone, link)
    phone.locator("select[name=start]").select_option("new-deck")
    Image.new("RGB", (900, 700), "tan").save(tmp_path / "bare.jpg")
    take(phone, tmp_path / "bare.jpg")
    expect(phone.locator("#photo-trouble")).to_contain_text("No cards")
    take(phone, saved(tmp_path / "1.jpg", as_laid))
    expect_read(phone, as_laid)
    press(phone, "Save")
    expect(phone.locator("#fault")).to_contain_text("not three riffles")
    press(phone, "Rows 2, 1, 3, 4")
    expect_read(phone, FIRST)
    press(phone, "Move up row 2")
    expect_read(phone, as_laid)
    press(phone, "Move up row 2")
    phone.locator(f"#photo-rows [data-card='{FIRST[13]}']").click()
    press(phone, "Earlier")
    expect_read(phone, (*FIRST[:12], FIRST[13], FIRST[12], *FIRST[14:]))
    press(phone, "Later")
    press(phone, "Save")
    expect_stored(phone, FIRST)


def test_a_late_reading_leaves_another_methods_taps_and_riffles_alone(phone, link, tmp_path):
    open_photo(phone, link)
    held = []
    phone.route("**/photo", lambda route: held.append(route))
    with phone.expect_request("**/photo"):
        take(phone, saved(tmp_path / "0.jpg", NEW_DECK))
    phone.get_by_label("Deck order", exact=True).check()
    expect(phone.locator("#chain [name=riffles]")).to_have_value("1")
    phone.get_by_label("Photo", exact=True).check()
    phone.get_by_label("Two rows", exact=True).check()
    phone.locator(".pad").first.click()
    with phone.expect_response("**/photo"):
        held[0].continue_()
    expect(phone.locator("#photo")).not_to_have_class("busy")
    expect(phone.locator("#count")).to_have_text("1 of 52 cards")
    phone.get_by_label("Photo", exact=True).check()
    expect_read(phone, NEW_DECK)


def test_a_refusal_that_comes_while_the_camera_is_open_loses_neither_order(
    phone, link, tmp_path, expect_stored
):
    open_photo(phone, link)
    phone.locator("select[name=start]").select_option("new-deck")
    take(phone, saved(tmp_path / "1.jpg", FIRST[:20] + FIRST[21:]))
    expect(phone.locator("#photo-status")).to_contain_text("1 not seen")
    held = []
    phone.route("**/record", lambda route: held.append(route), times=1)
    press(phone, "Save")
    with phone.expect_file_chooser() as camera:
        press(phone, "Take a picture")
    held[0].continue_()
    expect(phone.locator("#fault")).to_contain_text("is missing")
    camera.value.set_files(saved(tmp_path / "2.jpg", SECOND))
    expect_read(phone, SECOND)
    press(phone, "Put it back to correct")
    press(phone, f"after {FIRST[19].translate(SIGNS)}")
    press(phone, "Save")
    expect_read(phone, SECOND)
    press(phone, "Save")
    expect_stored(phone, FIRST, SECOND)


def test_a_real_spread_may_be_photographed(phone, link, tmp_path):
    spread = (*FIRST[1:25], FIRST[0], *FIRST[25:])
    phone.goto(link)
    phone.goto(f"{phone.url}find/spread")
    phone.locator("select[name=start]").select_option("new-deck")
    phone.get_by_label("Photo", exact=True).check()
    take(phone, saved(tmp_path / "spread.jpg", spread))
    expect_read(phone, spread)
    press(phone, "Draw the threads")
    expect(phone.locator("#threads")).to_contain_text(FIRST[0])
