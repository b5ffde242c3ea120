from urllib.parse import urlsplit

from page_steps import resends_a_request
from playwright.sync_api import expect
from recorder_steps import begin, expect_saved, keys, packet_keys
from riffle_samples import SORTED, P, Q, R, accepted, after, lines, packets, spelt, stored
from served import serving


def test_a_newcomer_is_told_what_to_do_and_records_by_touch(phone, link, run):
    phone.goto(link)
    expect(phone.get_by_text("Find out how many riffles your own hands need")).to_be_visible()
    phone.get_by_label("Name of the shuffler").fill("me")
    phone.get_by_role("button", name="Start recording").tap()
    phone.get_by_role("radio", name="The top card").tap()
    phone.get_by_label("Right hand").tap()
    pads = {"T": phone.locator(".pad", has_text="Right"), "B": phone.locator(".pad").first}
    for half in P:
        pads[half].tap()
    expect(phone.locator("#count")).to_have_text("52 of 52 cards")
    assert phone.locator("#live .half-T").get_attribute("d").count("M") == P.count("T")
    phone.get_by_role("button", name="Save").tap()
    expect_saved(phone, 1)
    assert stored(run) == [P]


def test_packet_buttons_and_the_rest(page, link, run):
    begin(page, link)
    page.locator(".pad").first.press("Space")
    for name in ("Left: 2", "Right: 5", "Left: 2", "Right: the rest"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("button", name="Save").press("Enter")
    expect_saved(page, 1)
    assert stored(run) == ["B" * 42 + "TT" + "BBBBB" + "TTT"]


def test_keys_by_card_by_packet_and_with_the_other_hand_once(page, link, run):
    begin(page, link)
    page.keyboard.type(f"{keys(P)}\n{packet_keys(Q)}\nx{spelt(R[::-1], 'r', 'l')}\n")
    expect_saved(page, 3)
    assert stored(run) == [P, Q, R]
    page.reload()
    expect(page.locator(".pad").first).to_contain_text("top half")


def test_nothing_is_saved_until_the_end_and_the_hand_are_said(page, link, run, database):
    page.goto(f"{link}record?who=me")
    page.keyboard.type(f"{keys(P)}\n")
    expect(page.get_by_role("alert")).to_contain_text("Which card do you tap first?")
    assert not database.exists()
    for key in ("Space", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect_saved(page, 1)
    assert stored(run) == [P]


def test_answers_that_misread_a_sitting_are_asked_again(page, link, run):
    begin(page, link)
    page.keyboard.type(f"{keys(P)}\n")
    expect_saved(page, 1)
    accepted(run("edit", "--sitting", 1, "--reverse"))
    page.reload()
    expect(page.get_by_role("radio", name="The bottom card")).to_be_visible()
    expect(page.get_by_role("radio", name="The bottom card")).not_to_be_checked()


def test_undo_takes_back_a_tap_and_then_a_whole_riffle(page, link, run):
    begin(page, link)
    page.keyboard.type(f"{keys(P)[:20]}jj")
    page.keyboard.press("Backspace")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#count")).to_have_text("20 of 52 cards")
    page.keyboard.type(f"{keys(P)[20:]}\n{keys(Q)}\n")
    expect_saved(page, 2)
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_text("Took back recording 2")).to_be_visible()
    assert stored(run) == [P]


def test_a_reload_mid_riffle_loses_nothing(page, link, run):
    begin(page, link)
    page.keyboard.type(keys(P)[:31])
    page.reload()
    expect(page.locator("#count")).to_have_text("31 of 52 cards")
    page.keyboard.type(f"{keys(P)[31:]}\n")
    expect_saved(page, 1)
    assert stored(run) == [P]


@resends_a_request
def test_a_lost_reply_is_retried_and_stored_once(page, link, run):
    def store_but_lose_the_reply(route):
        assert route.fetch().ok
        route.abort()

    begin(page, link)
    page.route("**/record", store_but_lose_the_reply, times=1)
    page.keyboard.type(f"{keys(P)}\n")
    expect(page.locator("#waiting")).to_contain_text("cannot be reached")
    page.reload()
    expect_saved(page, 1)
    assert stored(run) == [P]


def test_riffles_tapped_while_the_server_is_down_arrive_in_order(page, database, run):
    with serving(database) as link:
        begin(page, link)
    page.keyboard.type(f"{keys(P)}\n{keys(Q)}\n")
    expect(page.locator("#waiting")).to_contain_text("2 riffles")
    with serving(database, port=urlsplit(link).port):
        expect_saved(page, 2)
    assert stored(run) == [P, Q]


def test_a_miscount_stays_on_the_pads_and_is_repaired_in_place(page, link, run):
    sizes = packets(P[::-1])
    begin(page, link)
    page.keyboard.type(f"{keys(P)[0]}{sizes[0] + 1}{packet_keys(P)[2:]}\n")
    expect(page.get_by_role("alert")).to_contain_text("1 too many")
    expect(page.locator("#count")).to_have_text("53 of 52 cards: 1 too many")
    page.get_by_role("button", name=f"packet 1 is {sizes[0]}, not {sizes[0] + 1}").click()
    expect_saved(page, 1)
    expect(page.locator("#count")).to_have_text("0 of 52 cards")
    assert stored(run) == [P]


def test_a_miscount_can_be_mended_by_hand(page, link, run):
    begin(page, link)
    page.keyboard.type(f"{keys(P)[:-1]}\n")
    expect(page.get_by_role("alert")).to_contain_text("1 too few")
    page.keyboard.type(f"{keys(P)[-1]}\n")
    expect_saved(page, 1)
    assert stored(run) == [P]


def test_a_chain_of_orders_by_card_grid_and_by_keys(page, link, run):
    page.goto(f"{link}record?who=me")
    page.get_by_role("radio", name="Deck order").check()
    page.locator("#chain").get_by_label("Starting order").select_option("sorted")
    first, *rest = (page.locator(f"#grid [data-card='{card}']") for card in after(SORTED, P))
    first.click()
    expect(first).to_be_disabled()
    first.click(force=True)
    expect(page.locator("#count")).to_have_text("1 of 52 cards")
    for card in rest:
        card.click()
    page.get_by_role("button", name="Save").click()
    expect_saved(page, 1)
    page.locator("#entry").focus()
    page.keyboard.type("".join(after(SORTED, P, Q)).replace("10", "t") + "\n")
    expect_saved(page, 2)
    assert stored(run) == [P, Q]


def test_sleeves_and_a_typed_cut(page, link, run):
    begin(page, link)
    page.get_by_label("Sleeves").check()
    page.keyboard.type(f"{spelt(P[::-1], 'd', 'u')}\n")
    expect_saved(page, 1)
    page.get_by_label("Type it").check()
    page.get_by_label("The riffle").fill("cut 24")
    page.get_by_role("button", name="Save").click()
    expect_saved(page, 2)
    listed = run("list", "me", "--json").json
    assert [(one["pattern"], one["cut"]) for one in listed["riffles"]] == [
        (P, P.count("T")),
        (None, 24),
    ]
    assert listed["sittings"][0]["technique"] == "mash"


def test_an_upload_asks_then_previews_then_stores(page, link, run, tmp_path, database):
    file = tmp_path / "mine.txt"
    file.write_text(lines(*(spelt(one[::-1], "1", "2") for one in (P, Q))))
    page.goto(f"{link}upload")
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_label("Shuffler For rows").fill("me")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Are 1 and 2 hands, or packet sizes?")
    page.locator(".asked [name=top]").fill("1")
    page.locator(".asked [name=read]").select_option("top-first")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("It would add 2 riffles")).to_be_visible()
    page.locator("[name=read]").select_option("drop-order")
    expect(page.get_by_role("button", name="Store these")).to_be_hidden()
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("It would add 2 riffles")).to_be_visible()
    assert not database.exists()
    page.context.set_offline(True)
    page.get_by_role("button", name="Store these").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Store these").click()
    expect(page.get_by_text("Added 2 riffles from mine.txt")).to_be_visible()
    expect(page.locator("[name=read]")).to_have_value("")
    assert stored(run) == [P, Q]


def test_browse_correct_remove_and_restore(page, link, run, enter):
    enter("me", [P, Q])
    page.goto(f"{link}recordings")
    page.get_by_role("link", name="Recording 1:").click()
    page.get_by_label("What it should have been").fill(R)
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text(f"It was typed: {P}")).to_be_visible()
    page.get_by_role("link", name="Browse").click()
    page.get_by_role("button", name="Remove recording 2").click()
    expect(page.get_by_text("Removed recording 2")).to_be_visible()
    assert stored(run) == [R]
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("button", name="Remove recording 2")).to_be_visible()
    assert stored(run) == [R, Q]


def test_long_work_shows_progress_lets_recording_go_on_and_can_be_cancelled(page, link, run):
    page.goto(f"{link}try/trick?trick=premo&under=dealer&riffles=45&cards=520&trials=2000000&ask=1")
    expect(page.get_by_text("Performing Premo for dealer")).to_be_visible(timeout=120_000)
    begin(page, link)
    page.keyboard.type(f"{keys(P)}\n")
    expect_saved(page, 1)
    page.get_by_role("link", name="A trick").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    assert stored(run) == [P]


@resends_a_request
def test_a_double_tap_on_a_slow_network_reverses_once(page, link, enter, run):
    enter("me", [P])
    page.goto(f"{link}recordings/1")

    def answer_slowly(route):
        reply = route.fetch(max_redirects=0)
        page.wait_for_timeout(600)
        route.fulfill(response=reply)

    page.route("**/recordings/1", answer_slowly)
    page.get_by_role("button", name="It was read backwards").evaluate(
        "(button) => { button.click(); setTimeout(() => button.click(), 200); }"
    )
    expect(page.get_by_text("Reversed.", exact=True)).to_be_visible()
    assert stored(run) == [P[::-1]]
