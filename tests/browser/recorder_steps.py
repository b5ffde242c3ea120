"""What a shuffler does in the recorder."""

from page_steps import button
from playwright.sync_api import expect
from riffle_samples import packets, spelt


def begin(page, link, who="me"):
    """Bottom card first, with the top half in the left hand."""
    page.goto(f"{link}record?who={who}")
    answer(page)


def answer(page, end="The bottom card"):
    page.get_by_role("radio", name=end).check()
    page.get_by_label("Left hand").check()


def begin_orders(page, link, start="sorted"):
    page.goto(f"{link}record?who=me")
    choose(page, "Deck order")
    starting_order(page).select_option(start)


def choose(page, method):
    page.get_by_role("radio", name=method).check()


def starting_order(page):
    return page.locator("#chain [name=start]")


def set_up(page, **fields):
    page.locator("#settings").evaluate("details => details.open = true")
    for name, value in fields.items():
        control = page.locator(f"#sitting [name={name}]")
        (control.select_option if name == "technique" else control.fill)(value)


def keys(pattern):
    return spelt(pattern[::-1], "f", "j")


def sleeve_keys(pattern):
    return spelt(pattern[::-1], "d", "u")


def packet_keys(pattern):
    return keys(pattern)[0] + "".join(map(str, packets(pattern[::-1])))


def card_keys(order):
    return "".join(order).replace("10", "t").replace("JK1", "1*").replace("JK2", "2*")


def press(page, typed):
    page.locator("#entry").focus()
    page.keyboard.type(typed)


def save_text(page, text):
    page.get_by_label("The riffle").fill(text)
    button(page, "Save").click()


def cut_off(page):
    page.route("**/record", lambda route: route.abort())


def reconnect(page):
    page.unroute("**/record")
    page.evaluate("dispatchEvent(new Event('online'))")


def expect_saved(page, recording):
    expect(page.get_by_role("heading", name=f"Saved as recording {recording}")).to_be_visible()


def expect_count(page, words):
    expect(page.locator("#count")).to_have_text(words)


def sittings(run, *facts, who="me"):
    listed = run("list", who, "--json").json["sittings"]
    return [tuple(sitting[fact] for fact in facts) for sitting in listed]
