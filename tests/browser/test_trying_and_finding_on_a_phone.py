import pytest
from page_steps import LONG_WORK, fits_the_screen, work_out
from playwright.sync_api import expect
from riffle_samples import SORTED, after
from simulated_hands import patterns_from

from rifflelab.comparison.tricks.premo import Premo
from rifflelab.models.options import ShuffleOptions
from rifflelab.report.analysis.sheets import drawn
from rifflelab.report.blocks.html import standalone
from rifflelab.report.blocks.page import Section, Sheet
from rifflelab.report.plots.tricks import trick_chart
from rifflelab.workflows.analysis.tricks.trick import ask_trick
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve_all
from rifflelab.workflows.context.series import series_asked

A4_PIXELS = round((210 - 2 * 15) / 25.4 * 96)
SMALLEST_TYPE = """(all) => Math.min(...all.filter((one) => one.checkVisibility()).map((one) => {
  const { a, b } = one.getScreenCTM?.() ?? { a: 1, b: 0 };
  return parseFloat(getComputedStyle(one).fontSize) * Math.hypot(a, b);
}))"""


@pytest.fixture
def small(phone):
    phone.set_viewport_size({"width": 390, "height": 720})
    return phone


def test_the_forms_take_their_own_suggestions_one_after_another(small, link):
    small.goto(f"{link}try/deal?trials=100&riffles=3")
    for event in ("4 lands in a row", "4-3-3-3"):
        small.get_by_label("What happens").fill(event)
        expect(small.locator("[name=lands]")).to_be_visible(visible="lands" in event)
        work_out(small)
        expect(small.locator(".basis")).to_contain_text("60" if "lands" in event else "52")
    small.locator("[name=routine]").fill("poker-room")
    work_out(small)

    small.goto(f"{link}try/trick?trials=100&riffles=2")
    guesses, trick = small.locator("[name=guesses]"), small.locator("[name=trick]")
    small.get_by_text("How it is performed").click()
    expect(small.get_by_text("names the card most out of sequence").first).to_be_visible()
    guesses.fill("2")
    trick.select_option("gilbreath")
    expect(guesses).to_be_hidden()
    work_out(small)
    trick.select_option("premo-stage")
    small.get_by_text("How it is performed").click()
    expect(guesses).to_be_visible()


def test_threads_can_be_drawn_before_the_guess(small, link):
    small.goto(f"{link}find")
    small.get_by_role("button", name="Riffle", exact=True).click(timeout=LONG_WORK)
    small.get_by_role("button", name="Move a card").click()
    small.get_by_role("button", name="Draw the threads").click()
    expect(small.locator(".threads:visible g")).to_have_count(52, timeout=LONG_WORK)
    expect(small.locator(".marked")).to_have_count(0)
    small.locator("#face-up button").first.click()
    expect(small.get_by_text("The moved card was")).to_be_visible()


@pytest.mark.parametrize("riffles", [3, 5])
def test_a_real_spread_shows_every_card_and_its_threads_can_be_read(small, link, riffles):
    spread = after(SORTED, *patterns_from("gsr", riffles))
    small.goto(f"{link}find/spread")
    grid_at = "document.getElementById('grid').offsetTop"
    before = small.evaluate(grid_at)
    small.keyboard.type("".join(spread).replace("10", "t"))
    assert small.locator("#tapped .card:visible").count() == 52
    assert small.evaluate(grid_at) == before
    small.keyboard.press("Enter")
    expect(small.locator(".reveal")).to_be_visible(timeout=LONG_WORK)
    assert 10 <= small.locator(".threads text, .thread-list .card").evaluate_all(SMALLEST_TYPE) < 20
    assert fits_the_screen(small)


def test_a_printed_charts_labels_are_at_least_seven_points(page):
    three = series_asked(ShuffleOptions(riffles=3))
    chart = trick_chart(ask_trick(Premo(), resolve_all(["gsr"], Lab()), three, Lab(), 100))
    page.set_viewport_size({"width": A4_PIXELS, "height": 1000})
    page.emulate_media(media="print")
    page.set_content(standalone(Sheet("Printed", [Section("", [], drawn(chart) * 3)])))
    assert 7 <= page.locator("figure text").evaluate_all(SMALLEST_TYPE) * 72 / 96 < 12
