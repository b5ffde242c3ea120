"""Browse, a recording's page and a sitting's page."""

import html
import re
from urllib.parse import unquote

import pytest
from riffle_samples import SORTED, P, Q, R, accepted, after, line, patterns, sizes, stored

OUT_OF_DATE = "has changed since you last saw it"


def versions(client, path):
    """Of the page's two forms, in their order."""
    return re.findall(r'name="version" value="(\w+)"', client.get(path).text)


def listed(page):
    return list(map(int, re.findall(r"<b>(\d+)</b>", page)))


@pytest.mark.parametrize("action", ["reverse", "swap"])
@pytest.mark.parametrize("path", ["/recordings/1", "/sittings/1"])
def test_a_turn_that_is_sent_twice_is_made_once(client, run, enter, path, action):
    enter("me", [P])
    sent = {"action": action, "version": versions(client, path)[-1]}
    assert client.post(path, data=sent).is_success
    once = stored(run)
    again = client.post(path, data=sent)
    assert (again.status_code, OUT_OF_DATE in again.text) == (422, True)
    assert stored(run) == once != [P]


@pytest.mark.parametrize(
    "meanwhile", ["edit 1 --change 3", "edit --sitting 1 --reverse", "edit 1 --note x", "remove 1"]
)
def test_a_correction_from_an_old_page_is_shown_but_not_made(client, run, enter, meanwhile):
    enter("me", [P])
    old = versions(client, "/recordings/1")[-1]
    accepted(run(*meanwhile.split()))
    newer = run("show", 1, "--json").json
    page = client.post("/recordings/1", data={"text": Q, "version": old}).text
    assert OUT_OF_DATE in page
    assert f"Not saved: {Q}" in page
    assert f">{newer['riffles'][0]['pattern']}</textarea>" in page
    assert old not in page
    assert run("show", 1, "--json").json == newer


def test_a_correction_that_is_sent_twice_is_made_once_and_is_no_conflict(client, run, enter):
    enter("me", [P])
    sent = {"text": Q, "cards": 52, "note": "damp", "version": versions(client, "/recordings/1")[0]}
    assert "Saved." in client.post("/recordings/1", data=sent).text
    assert "stored already" in client.post("/recordings/1", data=sent).text
    assert stored(run) == [Q]
    assert len(run("show", 1, "--json").json["corrections"]) == 1


@pytest.mark.parametrize("typed", ["TBBTTBBB --top B", "BAABAAAB --top B", "TAATAAAT --top A"])
def test_the_picture_s_t_is_the_top_half_whatever_the_riffle_s_own_symbols(client, run, typed):
    accepted(run("add", "me", *typed.split(), "--read", "drop-order"))
    assert client.post("/recordings/1", data={"text": "TTBTBBBB"}).is_success
    assert stored(run) == ["TTBTBBBB"]


def test_an_order_s_page_is_out_of_date_once_its_start_is_corrected(client, run):
    accepted(run("add", "me", "1 4 2 5 3 6", "--start", "numbered"))
    accepted(run("add", "me", "1 5 4 2 3 6"))
    old = versions(client, "/recordings/2")[-1]
    assert 'href="/recordings/2"' in client.get("/recordings/1").text
    assert client.post("/recordings/1", data={"text": "1 4 5 2 3 6"}).is_success
    reply = client.post("/recordings/2", data={"text": "1 5 4 3 2 6", "version": old})
    assert OUT_OF_DATE in reply.text


def test_only_the_changes_that_can_be_made_are_offered(client, run):
    def offered(path):
        form = client.get(path).text.partition('class="row">')[2].partition("</form>")[0]
        return re.findall(r'name="action" value="(\w+)"', form)

    accepted(run("add", "me", "1 4 2 5 3 6", "--start", "numbered"))
    assert offered("/recordings/1") == offered("/sittings/1") == ["reverse", "remove"]
    accepted(run("add", "me", "1 5 4 2 3 6"))
    assert offered("/recordings/1") == offered("/recordings/2") == ["remove"]
    assert "Reversed." in client.post("/sittings/1", data={"action": "reverse"}).text
    accepted(run("add", "you", P))
    assert offered("/recordings/3") == offered("/sittings/2") == ["reverse", "swap", "remove"]
    accepted(run("remove", 3))
    assert offered("/sittings/2") == ["restore"]


def test_a_new_riffle_stops_an_old_page_s_remove_all_but_not_its_note(client, run):
    accepted(run("add", "me", P))
    facts, whole = versions(client, "/sittings/1")
    accepted(run("add", "me", Q))
    removal = client.post("/sittings/1", data={"action": "remove", "version": whole})
    assert OUT_OF_DATE in removal.text
    assert client.post("/sittings/1", data={"note": "damp", "version": facts}).is_success
    moved = client.post("/sittings/1", data={"shuffler": "ann", "deck": "red", "version": facts})
    assert "Not saved: ann, red" in moved.text
    assert stored(run) == [P, Q]
    assert run("list", "me", "--json").json["sittings"][0]["notes"] == "damp"


def test_restore_sent_twice_undoes_one_removal(client, run, enter):
    enter("me", [P, Q])
    accepted(run("remove", 1))
    accepted(run("remove", 2))
    sent = {"action": "restore", "version": versions(client, "/sittings/1")[-1]}
    assert [client.post("/sittings/1", data=sent).status_code for _ in range(2)] == [200, 422]
    assert stored(run) == [Q]


def test_a_long_list_of_repairs_is_folded_and_keeps_its_numbers(client, enter):
    enter("me", [P])
    named = " ".join(f"{run[0][0]}{len(run[0])}" for run in re.finditer("T+|B+", P[:-1]))
    page = client.post("/recordings/1", data={"text": named}).text
    shown, folded = (re.findall(r'repair" value="(\d+)', part) for part in page.split("<details>"))
    assert len(shown) == 3
    assert list(map(int, shown + folded)) == list(range(1, len(sizes(P[:-1]).split()) + 2))
    assert f'data-cards="{line(P[:-1])}"' in page


@pytest.mark.parametrize(
    "text",
    [
        line(after(SORTED, P) * 2),
        line(after(SORTED, P)[::-1]),
        line(after(SORTED, P)[9:]),
        line([*SORTED[9:], *SORTED[:9]]),
        "LRRL" * 13,
        "1 2 3",
    ],
)
def test_a_refused_correction_has_no_terminal_words_or_absent_fields(client, run, text):
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted"))
    page = client.post("/recordings/1", data={"text": text}).text
    refusal = html.unescape(page.partition('class="refusal"')[2].partition("</form>")[0])
    assert refusal
    assert not re.search("`|--|as shown below|“Cards in|“Starting|“Top half|“End that", refusal)


def test_browse_before_a_first_save(client, enter):
    for _ in range(2):
        page = client.get("/recordings?who=Ana")
        assert (page.status_code, "Nothing is recorded for Ana yet" in page.text) == (200, True)
        enter("Ben", [P])


def test_a_class_is_exported_whole(client, enter):
    enter("Ana", [P])
    assert 'href="/export"' not in client.get("/recordings").text
    enter("Ben", [Q])
    assert 'href="/export"' in client.get("/recordings").text
    export = client.get("/export")
    assert [row.split(",")[0] for row in export.text.splitlines()[1:]] == ["Ana", "Ben"]
    assert export.headers["content-disposition"] == 'attachment; filename="riffles-everyone.csv"'


@pytest.mark.parametrize(
    ("name", "plain", "whole"),
    [
        ("Ana Lee", "riffles-Ana-Lee.csv", None),
        ("Zoë", "riffles-Zoe.csv", "riffles-Zoë.csv"),
        ("李明", "riffles-.csv", "riffles-李明.csv"),
        ('A/B "Jo"; 5%', "riffles-A-B-Jo-_-5_.csv", "riffles-A-B-Jo-;-5%.csv"),
    ],
)
def test_an_export_is_named_for_its_shuffler(client, enter, name, plain, whole):
    enter(name, [P])
    header = client.get("/export", params={"who": name.lower()}).headers["content-disposition"]
    _, first, *encoded = header.split("; ")
    assert first == f'filename="{plain}"'
    assert [unquote(one) for one in encoded] == [f"filename*=UTF-8''{whole}"] * bool(whole)


def test_a_sitting_lists_its_own_recordings_a_page_at_a_time(client, run, enter):
    enter("me", patterns(45, seed=1))
    accepted(run("add", "me", R, "--deck", "red"))
    assert listed(client.get("/sittings/1").text) == list(range(45, 5, -1))
    assert listed(client.get("/sittings/1?page=2").text) == [5, 4, 3, 2, 1]
    assert listed(client.get("/sittings/2").text) == [46]


@pytest.mark.parametrize(
    ("sent", "path"),
    [({}, "/recordings"), ({"page": 2}, "/recordings"), ({"sitting": 1, "page": 2}, "/sittings/1")],
)
def test_a_removed_recording_keeps_its_row(client, enter, sent, path):
    enter("me", patterns(45))
    reply = client.post("/recordings/3", data={"action": "remove", **sent})
    assert reply.url.path == path
    above, below = reply.text.split("Removed recording 3.")
    assert (listed(above), listed(below)) == ([5, 4], [2, 1])
    back = client.post("/recordings/3", data={"action": "restore", "page": 2, **sent})
    assert (back.url.path, listed(back.text)) == (path, [5, 4, 3, 2, 1])
