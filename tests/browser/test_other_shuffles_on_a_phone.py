"""From the recorder to the answer, for someone who does not only riffle."""

import random

from page_steps import button, fits_the_screen
from playwright.sync_api import expect
from recorder_steps import (
    begin_orders,
    card_keys,
    choose,
    cut_off,
    expect_saved,
    press,
    set_up,
)
from riffle_samples import SORTED, P, after

OVERHANDED = SORTED[40:] + SORTED[25:40] + SORTED[9:25] + SORTED[:9]


def pick(page, shuffle):
    page.locator("#kind [name=shuffle]").select_option(shuffle)


def save_order(page, order):
    press(page, card_keys(order))
    button(page, "Save").click()


def kinds(run):
    return [one["shuffle"] for one in run("list", "me", "--json").json["shuffles"]]


def test_a_wash_by_its_own_name_outlasts_a_reload_and_is_audited(phone, link, run):
    begin_orders(phone, link)
    pick(phone, "?")
    phone.get_by_label("Its name").fill("Table wash")
    phone.reload()
    save_order(phone, random.Random(0).sample(SORTED, 52))
    expect_saved(phone, 1)
    phone.get_by_role("link", name="See what they show").click()
    expect(phone.get_by_text("No flaw showed")).to_be_visible(timeout=120_000)
    assert fits_the_screen(phone)
    phone.evaluate("localStorage.clear()")
    phone.get_by_role("link", name="Record more").click()
    expect(phone.get_by_label("Its name")).to_have_value("table-wash")
    phone.goto(f"{link}recordings/1")
    phone.locator("#correction [name=start]").fill("new-deck")
    button(phone, "Save the correction").click()
    expect(phone.locator("#correction [name=start]")).to_have_value("")
    assert run("show", 1, "--json").json["start"][0] == "AH"
    assert kinds(run) == ["table-wash"]


def test_an_overhand_is_offered_as_one_and_the_chain_goes_on(phone, link, run):
    begin_orders(phone, link)
    save_order(phone, OVERHANDED)
    offer = phone.get_by_role("button", name="it was an overhand shuffle")
    expect(offer).to_be_in_viewport()
    offer.click()
    expect_saved(phone, 1)
    save_order(phone, after(OVERHANDED, P))
    expect_saved(phone, 2)
    assert kinds(run) == ["overhand"]


def test_what_waits_is_called_by_its_name(phone, link):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    cut_off(phone)
    set_up(phone, technique="mash")
    for waiting in ("1 mash.", "2 mashes."):
        phone.get_by_label("The mash").fill(P)
        button(phone, "Save").click()
        expect(phone.locator("#waiting")).to_contain_text(waiting)
    pick(phone, "overhand")
    phone.get_by_label("The shuffle").fill("9 16 15 12")
    button(phone, "Save").click()
    expect(phone.locator("#waiting")).to_contain_text("3 shuffles.")


def test_sizes_are_typed_and_their_kind_corrected(phone, link, run):
    phone.goto(f"{link}record?who=me")
    choose(phone, "Type it")
    pick(phone, "overhand")
    phone.get_by_label("The shuffle").fill("9 16 15 12")
    button(phone, "Save").click()
    expect_saved(phone, 1)
    phone.goto(f"{link}recordings/1")
    phone.locator("#correction [name=shuffle]").fill("box")
    button(phone, "Save the correction").click()
    expect(phone.get_by_text("A box of 52 cards")).to_be_visible()
    assert kinds(run) == ["box"]
