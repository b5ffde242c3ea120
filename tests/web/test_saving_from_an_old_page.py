import json

import pytest
from riffle_samples import SORTED, P, Q, accepted, after, line, patterns, spelt, stored

from rifflelab.workflows.recording import adding

SLIPPED = P.replace("TB", "BT", 1)


def set_up(client, **query):
    return client.get("/record/set-up", params={"who": "me", **query}).json()["set_up"]


def save(client, text, seen, **fields):
    said = {"who": "me", "text": text, "key": "ab" * 16, "seen": json.dumps(seen), **fields}
    return client.post("/record", data=said)


CHANGES = {
    "reversed": ("edit", "--sitting", 1, "--reverse"),
    "swapped": ("edit", "--sitting", 1, "--swap-halves"),
    "another deck": ("edit", "--sitting", 1, "--deck", "blue"),
    "a mash after all": ("edit", "--sitting", 1, "--technique", "mash"),
    "given away": ("edit", "--sitting", 1, "--shuffler", "Ana"),
    "renamed": ("rename", "me", "Ana"),
    "removed": ("remove", 1),
    "another size": ("add", "me", patterns(1, 40)[0], "--cards", 40),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_nothing_is_stored_against_what_has_changed(client, run, change):
    accepted(run("add", "me", spelt(P, "L", "R"), "--top", "L", "--read", "top-first"))
    seen = set_up(client)
    accepted(run(*change))
    before = accepted(run("list", "--json"))
    reply = save(client, spelt(Q, "L", "R"), seen, top="L", read="top-first", cards="52")
    assert (reply.status_code, "changed elsewhere" in reply.text) == (422, True)
    assert accepted(run("list", "--json")) == before


def test_a_change_that_the_riffle_does_not_rest_on_stops_nothing(client, run):
    accepted(run("add", "me", P))
    seen = set_up(client)
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted"))
    accepted(run("add", "Ana", P))
    assert save(client, Q, seen).is_success
    assert stored(run) == [P, P, Q]


@pytest.fixture
def corrected_before_the_lock(run, monkeypatch):
    accepted(run("add", "me", line(after(SORTED, SLIPPED)), "--start", "sorted"))
    writing = adding.writing

    def overtaken(database):
        accepted(run("edit", 1, line(after(SORTED, P))))
        return writing(database)

    monkeypatch.setattr(adding, "writing", overtaken)


@pytest.mark.usefixtures("corrected_before_the_lock")
def test_the_check_is_made_under_the_lock(client, run):
    start = line(after(SORTED, SLIPPED))
    reply = save(client, line(after(SORTED, SLIPPED, Q)), set_up(client), start=start)
    assert "changed elsewhere" in reply.text
    assert stored(run) == [P]


@pytest.mark.usefixtures("corrected_before_the_lock")
def test_an_order_with_no_page_behind_it_is_read_again_under_the_lock(client, run):
    said = {"who": "me", "text": line(after(SORTED, SLIPPED, Q)), "key": "ab" * 16}
    assert "not one riffle" in client.post("/record", data=said).text
    assert stored(run) == [P]


def test_a_repair_s_number_must_still_mean_what_was_shown(client, run):
    typo = line(after(SORTED, P)).replace("7H", "7X")
    shown = f"7X at place {after(SORTED, P).index('7H') + 1} is 7H"
    assert save(client, typo, {"repair": "another"}, start="sorted", repair="1").status_code == 422
    assert save(client, typo, {"repair": shown}, start="sorted", repair="1").is_success
    assert stored(run) == [P]


def test_a_sitting_s_facts_last_for_the_page_s_own_day(client, run):
    accepted(run("add", "me", P, "--deck", "red", "--date", "2025-03-01"))
    assert set_up(client, date="2025-03-01")["facts"]["riffle_deck"] == "red"
    facts = set_up(client, date="2025-03-02")["facts"]
    assert (facts["riffle_deck"], facts["riffle_cards"]) == ("", "52")


@pytest.mark.parametrize("seen", [[], {"facts": {"read": 1}}, {"latest": 2**70}, "x"])
def test_a_garbled_list_of_facts_is_refused(client, database, seen):
    assert save(client, P, seen).status_code == 422
    assert not database.exists()


@pytest.mark.parametrize(("text", "cause"), [("cut 24", "A cut alone"), ("T500 B500 T90", "1,090")])
def test_a_text_with_no_picture_says_why(client, text, cause):
    assert cause in client.post("/record/cards", data={"who": "me", "text": text}).text
