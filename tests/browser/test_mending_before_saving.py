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
    press,
    save_text,
    set_up,
    sleeve_keys,
)
from riffle_samples import SORTED, P, after, line, packets, patterns, sizes, spelt, stored


def touch(page, place, tool):
    page.locator(f".mend-picture [data-place='{place}']").tap()
    button(page, tool).tap()


def save_and_expect(page, run, pattern):
    button(page, "Save").tap()
    expect_saved(page, 1)
    assert stored(run) == [pattern]


def test_a_mash_of_99_that_is_one_card_short_is_mended_by_touch(phone, link, run):
    [mash] = patterns(1, 99)
    tapped = sleeve_keys(mash)
    phone.set_viewport_size({"width": 390, "height": 720})
    begin(phone, link)
    choose(phone, "Sleeves")
    set_up(phone, cards="99")
    press(phone, tapped[:70] + tapped[71:] + "\n")
    expect(phone.get_by_role("alert")).to_contain_text("1 too few")
    expect(button(phone, "Mend it in the picture")).to_be_in_viewport()
    button(phone, "Mend it in the picture").tap()
    touch(phone, 69, f"+ {'upright' if tapped[70] == 'u' else 'upside down'} after")
    expect(button(phone, "Save")).to_be_in_viewport(ratio=1)
    save_and_expect(phone, run, mash)


def test_a_touch_on_the_picture_mends_a_riffle_of_520_half_way_through(phone, link, run):
    [riffle] = patterns(1, 520)
    tapped = keys(riffle)
    begin(phone, link)
    set_up(phone, cards="520")
    press(phone, tapped[:100] + "f" + tapped[100:300] + {"f": "j", "j": "f"}[tapped[300]])
    box = phone.locator("#live").bounding_box()
    phone.locator("#live").tap(position={"x": box["width"] * 100.5 / 520, "y": 10})
    picked = phone.locator(".mend-picture [aria-pressed=true]")
    assert abs(int(picked.get_attribute("data-place")) - 100) <= 2  # a pixel is over one card
    touch(phone, 100, "Take it out")
    touch(phone, 300, "Other half")
    button(phone, "Done").tap()
    expect_count(phone, "301 of 520 cards")
    press(phone, tapped[301:])
    save_and_expect(phone, run, riffle)


def test_an_order_is_mended_where_two_cards_were_taken_for_each_other(phone, link, run):
    order = after(SORTED, P)
    order[3], order[50] = order[50], order[3]
    begin_orders(phone, link)
    press(phone, card_keys(order))
    phone.locator(f"#tapped [data-card='{order[50]}']").tap()
    button(phone, "Swap it").tap()
    phone.locator(".mend-picture [data-place='3']").tap()
    save_and_expect(phone, run, P)


LONG = P[:30] + P[30] + P[30:]
NAMED = " ".join(f"{'LR'[(n + (P[0] == 'B')) % 2]}{size}" for n, size in enumerate(packets(LONG)))
ORDER = after(SORTED, P)
TEXTS = {
    "symbols": (LONG, {}),
    "hands": (spelt(LONG, "l", "r"), {"read": "top-first", "top": "L"}),
    "sizes": (sizes(LONG), {"read": "top-first", "first": "top" if P[0] == "T" else "bottom"}),
    "sizes and a cut": (f"cut {P.count('T')}: {sizes(LONG)}", {"read": "top-first"}),
    "named sizes": (NAMED, {"read": "top-first", "top": "L"}),
    "an order": (line([*ORDER[:30], "7X", *ORDER[30:]]), {"start": "sorted"}),
}


@pytest.mark.parametrize(("text", "how"), TEXTS.values(), ids=TEXTS)
def test_a_refused_text_is_mended_by_touch(phone, link, run, text, how):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    phone.get_by_text("How it is written").click()
    for name, value in how.items():
        control = phone.locator(f"#typed [name={name}]")
        (control.select_option if name in ("read", "first") else control.fill)(value)
    save_text(phone, text)
    button(phone, "Mend it in the picture").tap()
    touch(phone, 30, "Take it out")
    save_and_expect(phone, run, P)
