import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from riffle_samples import SORTED, P, Q, R, accepted, after, line, lines, patterns, spelt, stored

from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store import recordings as store
from rifflelab.workflows.recording import adding

KEY = "ab" * 16


def save(client, text, key=KEY, **fields):
    return client.post("/record", data={"who": "me", "text": text, "key": key, **fields})


def upload(client, text, name="riffles.txt", **fields):
    return client.post("/upload", files={"file": (name, text.encode())}, data=fields)


def test_a_retry_is_answered_with_the_same_recording(client, run):
    assert save(client, P).json() == save(client, P).json()
    assert save(client, P, key="cd" * 16).is_success
    assert stored(run) == [P, P]


def test_a_riffle_saved_twice_running_is_pointed_out(client):
    (pattern,) = patterns(1, cards=52)
    echoes = [save(client, pattern, key=key * 16).json()["html"] for key in ("aa", "aa", "bb")]
    assert ["entered twice, take it back" in echo for echo in echoes] == [False, False, True]


def test_a_save_counts_and_leads_to_the_recordings_that_are_like_it(client, enter):
    enter("me", patterns(6, cards=12))
    enter("me", patterns(4, cards=10), "--technique", "mash")
    echo = save(client, "TTBBTBTBBT", technique="mash", cards="10").json()["html"]
    assert "5 mashes so far" in echo
    assert 'href="/hands?who=me&amp;cards=10"' in echo


def test_a_retried_order_is_not_read_as_the_next_of_its_chain(client, run):
    save(client, line(after(SORTED, P)), key="cd" * 16, start="sorted")
    assert all(save(client, line(after(SORTED, P, Q))).is_success for _ in range(2))
    assert stored(run) == [P, Q]


def test_a_late_retry_does_not_bring_back_what_was_taken_back(client, run):
    save(client, P)
    client.post("/record/1/undo")
    save(client, P)
    assert stored(run) == []


def test_racing_retries_store_once(database, run):
    accepted(run("add", "me", P))
    with ThreadPoolExecutor(6) as pool:
        tries = pool.map(
            lambda _: adding.add(database, "me", Q, EntryOptions(), retry_key=KEY), range(6)
        )
    assert {added.stored.id for added in tries} == {2}
    assert stored(run) == [P, Q]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"key": ""}, "retry key"),
        ({"who": "a:b"}, "colon"),
        ({"cards": "lots"}, "not a whole number"),
        ({"repair": "-1"}, "not a whole number"),
        ({"date": "someday"}, "someday"),
        ({"text": spelt(P, "L", "R"), "top": "L"}, "touching the table"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(client, database, fields, cause):
    reply = save(client, **{"text": P} | fields)
    assert (reply.status_code, cause in reply.text) == (422, True)
    assert not database.exists()


FILES = {
    "hands": (
        lines(*(spelt(one, "1", "2") for one in (P, Q))),
        ("hands, or packet sizes?", "“Top half” to 1 or 2"),
        {"top": "2", "read": "drop-order"},
    ),
    "a bad row": (
        lines(P, Q[1:], R),
        ("That is 51 cards, but the deck has 52", "tick “Skip bad rows”"),
        {"skip-bad": "true", "deck": "red", "date": "2026-01-31"},
    ),
    "a table": (
        lines("date,a,b", f"01/02/2025,{P},{Q}"),
        ("other cells beside the riffle", "“Column of riffles”"),
        {"column": "b", "dates": "day-first"},
    ),
    "orders": (
        lines(line(after(SORTED, P, Q))),
        ("What order was the deck in before", "“Starting order”"),
        {"start": "sorted", "riffles": "2"},
    ),
}


@pytest.mark.parametrize(("text", "asked", "options"), FILES.values(), ids=FILES)
def test_an_upload_asks_and_reads_as_import_does(client, run, tmp_path, text, asked, options):
    (file := tmp_path / "riffles.txt").write_text(text)
    other = ("--db", tmp_path / "other.db")
    command = (*other, "import", file, "--shuffler", "me")

    cause, control = asked
    shown = html.unescape(upload(client, text, shuffler="me", store="true").text)
    assert cause in run(*command).err
    assert cause in shown
    assert control in shown
    assert next(iter(options)) in re.search('data-asks="(.*?)"', shown)[1].split()

    flags = [f"--{name}={value}".removesuffix("=true") for name, value in options.items()]
    accepted(run(*command, *flags))
    for _ in range(2):
        assert upload(client, text, shuffler="me", store="true", **options).is_success
    assert run("list", "me", "--json").json == run(*other, "list", "me", "--json").json


def test_an_upload_s_name_is_never_opened(client, run, tmp_path):
    (file := tmp_path / "private.txt").write_text(Q)
    assert "holds no riffles" in upload(client, "", str(file), shuffler="me", store="true").text
    upload(client, P, str(file), shuffler="me", store="true")
    assert stored(run) == [P]


def test_an_export_uploads_as_nothing_new(client):
    save(client, P)
    assert "Nothing new" in upload(client, client.get("/export?who=me").text).text


def test_a_list_reads_only_its_own_page(client, enter, monkeypatch):
    enter("me", patterns(100))
    read, entry = [], store._entry
    monkeypatch.setattr(store, "_entry", lambda row, n: read.append(row["id"]) or entry(row, n))
    assert "100 riffles in 1 sitting" in client.get("/").text
    assert not read
    for number, ids in ((1, range(100, 60, -1)), (3, range(20, 0, -1)), (99, range(20, 0, -1))):
        read.clear()
        page = client.get(f"/recordings?who=ME&page={number}").text
        assert re.findall(r"<b>(\d+)</b>", page) == list(map(str, ids))
        assert sorted(read) == sorted(ids)


def test_a_correction_is_read_top_first_however_the_riffle_was_typed(client, run):
    save(client, spelt(P[::-1], "L", "R"), top="L", read="drop-order")
    assert f">{P}</textarea>" in client.get("/recordings/1").text
    client.post("/recordings/1", data={"text": P, "cards": "52", "note": "sticky"})
    shown = run("show", 1, "--json").json
    assert (shown["note"], shown["typed"]) == ("sticky", spelt(P[::-1], "L", "R"))
    client.post("/recordings/1", data={"text": Q, "cards": "52"})
    assert stored(run) == [Q]


def test_a_refused_correction_keeps_the_text_and_offers_repairs(client, run):
    save(client, line(after(SORTED, P)), start="sorted")
    typo = line(after(SORTED, Q)).replace("7H", "7X")
    page = client.post("/recordings/1", data={"text": typo, "riffles": "1"}).text
    assert f">{typo}</textarea>" in page
    assert 'name="repair" value="1"' in page
    assert stored(run) == [P]
    client.post("/recordings/1", data={"text": typo, "riffles": "1", "repair": "1"})
    assert stored(run) == [Q]


def test_a_whole_sitting_is_turned_moved_removed_and_restored(client, run, enter):
    enter("me", [P, Q], "--deck", "red")
    client.post("/sittings/1", data={"action": "reverse"})
    client.post("/sittings/1", data={"shuffler": "ann", "technique": "mash"})
    assert stored(run, "ann") == [P[::-1], Q[::-1]]
    [sitting] = run("list", "ann", "--json").json["sittings"]
    assert (sitting["deck"], sitting["technique"]) == (None, "mash")
    client.post("/sittings/1", data={"action": "remove"})
    assert "2 removed" in client.get("/recordings?who=ann").text
    client.post("/sittings/1", data={"action": "restore"})
    assert len(stored(run, "ann")) == 2


@pytest.mark.parametrize("path", ["/", "/record", "/recordings", "/hands", "/compare"])
def test_with_no_database_each_page_says_how_to_start(client, database, path):
    assert "Start recording" in client.get(path).text
    assert not database.exists()


def test_hands_with_nothing_saved_are_no_error(client):
    page = client.get("/hands?who=Sam").text
    assert "Go on recording Sam" in page
    assert 'class="refusal"' not in page


@pytest.mark.parametrize("path", ["/audit?who=nobody", "/export", "/recordings/9", "/sittings/9"])
def test_a_refusal_points_to_a_page_and_not_to_a_command(client, path):
    refusal = client.get(path).text.partition('class="refusal"')[2]
    assert "There " in refusal
    assert "rifflelab" not in refusal


def test_an_address_with_a_budget_but_no_question_shows_the_form(client):
    assert 'name="budget" value="5"' in client.get("/try/mix?budget=5").text


def test_a_new_sitting_is_begun_once_however_often_its_riffle_is_sent(client, run):
    old = {"text": P, "key": "aa" * 16}
    new = {"text": Q, "key": "bb" * 16, "new_sitting": "true"}
    sent = [old, new, new, {"text": R, "key": "cc" * 16, "new_sitting": ""}]
    echoes = [client.post("/record", data={"who": "me", **each}).json()["html"] for each in sent]
    assert ["in a new sitting" in echo for echo in echoes] == [False, True, True, False]
    assert "1 riffle so far." in echoes[0]
    assert "3 riffles so far, 2 of them in this sitting." in echoes[3]
    listed = run("list", "me", "--json").json["riffles"]
    assert [riffle["sitting"] for riffle in listed] == [1, 2, 2]


def test_my_hands_before_the_first_save_leads_back_to_the_recorder(client):
    page = client.get("/hands?who=Sam").text
    assert '<a href="/record?who=Sam">Go on recording Sam</a>' in page
    assert "did not work" not in page
