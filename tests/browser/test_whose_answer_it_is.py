"""Each method keeps its own answers, and a queue that is out of date is asked about once."""

import datetime

from page_steps import button
from playwright.sync_api import expect
from recorder_steps import (
    answer,
    begin,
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
    sleeve_keys,
)
from riffle_samples import P, Q, R, accepted, sizes, spelt, stored


def write_as(page, **how):
    choose(page, "Type it")
    page.locator("#typed details").evaluate("details => details.open = true")
    for name, value in how.items():
        control = page.locator(f"#typed [name={name}]")
        (control.fill if name == "top" else control.select_option)(value)


def import_otherwise(run, folder):
    """Top card first and right hand, where the taps are bottom card first and left hand."""
    (folder / "file.txt").write_text(spelt(Q, "R", "L"))
    said = "--shuffler", "me", "--read", "top-first", "--top", "R"
    accepted(run("import", folder / "file.txt", *said))


def test_no_file_text_or_other_method_changes_how_taps_are_read(phone, link, run, tmp_path):
    def tap_the_same(recording):
        choose(phone, "Two rows")
        press(phone, keys(P) + "\n")
        expect_saved(phone, recording)

    begin(phone, link)
    tap_the_same(1)
    import_otherwise(run, tmp_path)
    phone.goto(f"{link}record?who=me")
    tap_the_same(3)
    write_as(phone, read="top-first", first="top" if R[0] == "T" else "bottom")
    save_text(phone, sizes(R))
    expect_saved(phone, 4)
    tap_the_same(5)
    choose(phone, "Sleeves")
    phone.get_by_text("Set up:").click()
    phone.get_by_role("radio", name="The top card").check()
    tap_the_same(6)
    for recording in (7, 9):
        choose(phone, "Sleeves")
        press(phone, sleeve_keys(Q[::-1]) + "\n")
        tap_the_same(recording + 1)
    assert stored(run) == [P, Q, P, R, P, P, Q, P, Q, P]


def test_first_taps_after_a_file_are_asked_about(phone, link, run, tmp_path):
    import_otherwise(run, tmp_path)
    phone.goto(f"{link}record?who=me")
    press(phone, keys(P) + "\n")
    expect(phone.get_by_role("alert")).to_contain_text("Which card do you tap first?")
    answer(phone)
    press(phone, "\n")
    expect_saved(phone, 2)
    assert stored(run) == [Q, P]


def queue_two_and_begin_a_third(page, link):
    begin(page, link)
    press(page, keys(P) + "\n")
    expect_saved(page, 1)
    cut_off(page)
    press(page, f"{keys(Q)}\n{keys(R)}\n{keys(P)[:4]}")


def test_a_queue_behind_a_riffle_under_way_is_released_by_one_answer(phone, link, run):
    queue_two_and_begin_a_third(phone, link)
    accepted(run("edit", "--sitting", 1, "--reverse"))
    reconnect(phone)
    expect(phone.locator("#news")).to_contain_text("A sitting was turned round")
    expect(phone.locator("#reading :checked")).to_have_count(0)
    answer(phone, "The top card")
    expect_saved(phone, 3)
    expect_count(phone, "4 of 52 cards")
    press(phone, keys(P)[4:] + "\n")
    expect_saved(phone, 4)
    assert stored(run) == [one[::-1] for one in (P, Q, R, P)]


def test_a_queue_that_needs_no_answer_is_released_by_one_button(phone, link, run):
    queue_two_and_begin_a_third(phone, link)
    accepted(run("edit", "--sitting", 1, "--deck", "blue"))
    reconnect(phone)
    expect(phone.locator("#news")).to_contain_text("“blue”")
    button(phone, "Save what is waiting").click()
    expect_saved(phone, 3)
    press(phone, keys(P)[4:] + "\n")
    expect_saved(phone, 4)
    assert (stored(run), sittings(run, "deck")) == ([P, Q, R, P], [("blue",)])


def test_a_riffle_that_waited_overnight_is_checked_against_its_own_day(phone, link, run):
    phone.clock.set_fixed_time(datetime.datetime.now() - datetime.timedelta(1))
    begin(phone, link)
    set_up(phone, deck="red")
    phone.evaluate("document.activeElement.blur()")
    press(phone, keys(P) + "\n")
    expect_saved(phone, 1)
    cut_off(phone)
    press(phone, keys(Q) + "\n")
    accepted(run("edit", "--sitting", 1, "--deck", "blue"))
    phone.clock.set_fixed_time(datetime.datetime.now())
    reconnect(phone)
    expect(phone.locator("#news")).to_contain_text("“blue”")
    button(phone, "Save").click()
    expect_saved(phone, 2)
    assert (stored(run), sittings(run, "deck")) == ([P, Q], [("blue",)])


def test_a_queue_of_texts_is_asked_about_once(phone, link, run):
    phone.goto(f"{link}record?who=me")
    write_as(phone, read="drop-order", top="L")
    save_text(phone, spelt(P, "L", "R"))
    expect_saved(phone, 1)
    cut_off(phone)
    for riffle in (Q, R):
        save_text(phone, spelt(riffle, "L", "R"))
    accepted(run("edit", "--sitting", 1, "--reverse"))
    reconnect(phone)
    expect(phone.locator("#news")).to_contain_text("say again")
    write_as(phone, read="top-first", top="L")
    button(phone, "Save").click()
    expect_saved(phone, 3)
    save_text(phone, spelt(P, "L", "R"))
    expect_saved(phone, 4)
    assert stored(run) == [P, Q, R, P]
