import re
from urllib.parse import quote

from page_steps import LONG_WORK, fits_the_screen
from playwright.sync_api import expect
from riffle_samples import SORTED, P, Q, R, accepted, after, patterns
from simulated_hands import patterns_from

SCRIPT = '<script>window.ran=1</script><img src=x onerror="ran=1">\'$\\x$'
ROOM_UNDER_THE_VERDICT = """(points) => {
  const [verdict, bar] = [".verdict", ".working"].map((name) => document.querySelector(name));
  const foot = Math.min(innerHeight, bar?.getBoundingClientRect().top ?? Infinity);
  return verdict?.children.length === points && {
    isFirstAnswer: Boolean(document.querySelector(".provisional")),
    room: foot - verdict.getBoundingClientRect().bottom - scrollY,
  };
}"""


def test_the_first_screen_has_count_fault_and_change_and_the_report_stands_alone(
    phone, link, enter, tmp_path
):
    """A second shuffler and a second deck put the most above the answer."""
    enter("me", patterns_from("amateur", 100))
    enter("me", patterns(2, cards=12))
    enter("Ben", [P])
    phone.set_viewport_size({"width": 390, "height": 720})
    phone.goto(f"{link}hands?who=me")
    for points in (1, 3):  # a guess at the count, and then the verdict before the rest
        seen = phone.wait_for_function(ROOM_UNDER_THE_VERDICT, arg=points, timeout=LONG_WORK)
        assert seen.json_value()["isFirstAnswer"]
        assert seen.json_value()["room"] >= 0

    download = phone.get_by_role("link", name="Download as a report")
    expect(download).to_be_visible(timeout=LONG_WORK)
    last = phone.evaluate(ROOM_UNDER_THE_VERDICT, 3)
    assert not last["isFirstAnswer"]
    assert last["room"] >= 0
    expect(phone.locator(".verdict h2")).to_contain_text(
        [re.compile(r"1\d riffles"), "bottom card", "Let the top half fall first."]
    )
    expect(phone.get_by_role("link", name="12 cards")).to_be_in_viewport(ratio=1)
    assert fits_the_screen(phone)

    with phone.expect_download() as saved:
        download.click()
    saved.value.save_as(report := tmp_path / "report.html")
    phone.goto("about:blank")  # the app's own page goes on asking for changes
    asked_for = []
    phone.on("request", lambda sent: sent.url.startswith("data:") or asked_for.append(sent.url))
    phone.goto(report.as_uri())
    expect(phone.get_by_role("heading", name="Let the top half fall first.")).to_be_visible()
    assert phone.locator("figure:visible").count() == 7
    phone.get_by_role("radio", name="7").focus()
    phone.keyboard.press("ArrowLeft")
    expect(phone.get_by_role("img", name="Where each card lands after 6 riffles")).to_be_visible()
    assert asked_for == [report.as_uri()]


def test_a_name_with_a_script_tag_stays_text_on_every_page(phone, link, enter, run):
    enter(SCRIPT, patterns(12, cards=12), "--note", SCRIPT, "--deck", SCRIPT)
    accepted(run("edit", 1, "--note", SCRIPT))
    who = quote(SCRIPT)
    named = [f"{path}?who={who}" for path in ("record", "recordings", "hands", "find", "compare")]
    asked = [f"try/trick?trick=premo&under={who}&trials=1000&ask=1", f"hands?who=nobody{who}"]
    for path in ["", "record", "recordings/1", "sittings/1", *named, *asked]:
        phone.goto(link + path)
        expect(phone.get_by_role("progressbar")).to_be_hidden(timeout=LONG_WORK)
        expect(phone.locator("main")).to_contain_text("<script>window.ran=1</script>")
        assert phone.locator("main script, main img").count() == 0, path
        assert phone.evaluate("window.ran") is None, path
        assert fits_the_screen(phone), path


def test_find_the_card_by_keyboard(page, link):
    page.goto(f"{link}find?under=dealer")
    page.get_by_label("Cards in the top half").fill("20", timeout=LONG_WORK)
    page.get_by_role("button", name="Cut at 20 and riffle").press("Enter")
    expect(page.locator("#prompt")).to_contain_text("1 riffle, the last cut at 20.")
    assert page.locator(".back[data-half=T]").count() == 20
    page.get_by_role("button", name="Riffle", exact=True).press("Enter")
    with page.expect_response("**/move") as reply:
        page.get_by_role("button", name="Move a card").press("Enter")
    deck, moved = reply.value.json()["deck"], reply.value.json()["moved"]
    expect(page.locator("#face-up button").first).to_be_focused()
    rows, columns = divmod(deck.index(moved), 13)
    for key in ["ArrowDown"] * rows + ["ArrowRight"] * columns + ["Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Found it.")).to_be_visible()
    expect(page.locator(".threads:visible g")).to_have_count(52)


def test_a_real_spread_names_the_moved_card(page, link):
    moved, *spread = after(SORTED, P, Q)
    spread.insert(30, moved)
    page.goto(f"{link}find/spread")
    page.keyboard.type("".join(spread[:20]).replace("10", "t"))
    page.reload()
    page.keyboard.type("".join(spread[20:]).replace("10", "t") + "\n")
    expect(page.locator("#threads")).to_contain_text(
        f"The likeliest moved card is {moved}, at place 31", timeout=LONG_WORK
    )


def test_every_control_has_a_name_and_can_be_reached_by_tab(page, link, enter):
    """The cards of a picture share one stop, as radio buttons do, and the arrows reach the rest."""
    enter("me", [P, Q, R])
    controls = "a, button, summary, input, select, textarea"
    for path in ("", "record?who=new", "upload", "recordings", "recordings/1", "try/deal"):
        page.goto(link + path)
        page.evaluate("addEventListener('focusin', (event) => (event.target.reached = true))")
        for _ in range(page.locator(controls).count() + 5):
            page.keyboard.press("Tab")
        missed = page.locator(controls).evaluate_all(
            """(all) => all.filter((one) => one.checkVisibility()).filter((one) =>
                 !(one.reached || one.type === 'radio'
                   || one.closest('.mend-picture')?.querySelector('[tabindex="0"]').reached)
                 || !(one.textContent.trim() || one.ariaLabel || one.labels?.length)
               ).map((one) => one.outerHTML)"""
        )
        assert not missed, path


def test_a_proof_is_not_offered_beside_a_refusal_or_a_proof(page, link, enter):
    enter("me", patterns(12, cards=12))
    prove = page.get_by_text("Double-check the count")
    page.goto(f"{link}hands?who=me&sitting=9")
    expect(page.get_by_role("alert")).to_be_visible(timeout=LONG_WORK)
    expect(prove).to_be_hidden()
    page.goto(f"{link}hands?who=me&budget=600")
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert not prove.is_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(prove).to_be_visible(timeout=LONG_WORK)
