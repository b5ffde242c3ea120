"""Compare, for a trainer."""

from page_steps import LONG_WORK
from playwright.sync_api import expect
from simulated_hands import storable_from

from rifflelab.models.riffles.clump import Clump

NAME = "<b>Zed</b>"


def test_the_ranking_is_on_the_first_screen_and_the_form_takes_a_standard(phone, link, enter, run):
    assert run("add", "Aaron", "--cut", 5, "--cards", 10).code == 0
    enter("Ana", storable_from("dealer", 30, cards=12), "--date", "2026-03-03")
    enter(NAME, storable_from(Clump(bottom_first=3), 60, cards=12), "--date", "2026-03-10")
    phone.goto(f"{link}compare")
    phone.get_by_label("Order by").select_option("mixing")
    phone.get_by_label("Show week by week").check()
    phone.get_by_text("Pass or fail by a house standard").click()
    phone.get_by_label("House standard").fill("max_bottom_stays = 80%")
    phone.get_by_role("button", name="Compare").click()
    expect(phone.get_by_role("alert")).to_contain_text(
        "“House standard”: Line 1", timeout=LONG_WORK
    )

    phone.get_by_label("House standard").fill("max_bottom_stays = 80\nmax_riffles = 60")
    phone.get_by_role("button", name="Compare").click()
    expect(phone.get_by_text(f"{NAME} mixes worst")).to_be_in_viewport(timeout=LONG_WORK)
    ranking = phone.get_by_role("group", name="With 12 cards").first
    expect(ranking).to_be_in_viewport(ratio=1)
    assert ranking.evaluate("table => table.scrollWidth <= table.clientWidth")
    expect(ranking.locator("td:nth-child(2)")).to_have_text(["Ana", NAME, "Aaron", "dealer", "gsr"])
    expect(ranking.get_by_role("row", name="Aaron").locator("td").last).to_have_text("-")
    results = phone.get_by_role("group", name="House standard").locator("td:nth-child(2)")
    expect(results).to_have_text(["pass", "fail", "not yet known"])
    expect(phone.get_by_role("columnheader", name="9 Mar").first).to_be_visible()
