"""No page or report shows a flag, a command to type, or Python's wording of a mend."""

import html
import re

import pytest
from riffle_samples import SORTED, P, Q, R, after, line, lines, spelt

from rifflelab.models.refusal import Change, Give, InOption, LeaveOut, Message, Narrow, RunCommand
from rifflelab.report.voices import LABELS, TERMINAL

pytestmark = pytest.mark.rough

FOR_A_TERMINAL = r"(?<![\w-])--[a-z]|rifflelab (?!on )[a-z]+ [A-Z0-9]"
FOR_PYTHON = rf"[Pp]ass \w+=|`(?:{'|'.join(LABELS)})`|to the name\.|[Uu]se the command"
NOT_FOR_A_PAGE = re.compile(f".{{0,60}}(?:{FOR_A_TERMINAL}|{FOR_PYTHON}).*")


def shown(markup):
    return html.unescape(re.sub(r"<style.*?</style>|<[^>]*>", "", markup, flags=re.DOTALL))


def check(markup, expected):
    assert expected in shown(markup)
    assert NOT_FOR_A_PAGE.findall(shown(markup)) == []


def finished(client, path):
    assert client.get(path).is_success
    job = client.app.state.site.jobs._jobs[-1]
    assert job.ended.wait(300)
    return job.id, client.get(f"/jobs/{job.id}").json()["html"]


@pytest.mark.parametrize("words", [str, TERMINAL.words])
@pytest.mark.parametrize(
    "message",
    [
        Message("No.", Give("cards", 51)),
        Message("No.", Give("trials", how="fewer")),
        Message("No.", LeaveOut("routine")),
        Message("No.", Change("start")),
        Message("No.", Narrow("technique", "any")),
        Message("No.", RunCommand("remove", (3,))),
        Message("No.", place=InOption("cards")),
    ],
)
def test_the_check_notices_another_voice(message, words):
    with pytest.raises(AssertionError):
        check(f"<p>{words(message)}</p>", "No.")


def test_refused_entries(client):
    entries = [
        {"text": P[1:], "cards": "52"},
        {"text": spelt(P, "L", "R")},
        {"text": spelt(P, "1", "2")},
        {"text": "2 1 3 1 4 1"},
        {"text": P, "riffles": "2"},
        {"text": line(after(SORTED, P))},
        {"text": line(after(SORTED, P)[::-1]), "start": "sorted"},
        {"text": line(after(SORTED, P, Q)), "start": "sorted"},
        {"text": line(after(SORTED, P)), "start": "new-deck"},
    ]
    for entry in entries:
        reply = client.post("/record", data={"who": "me", "key": "ab" * 16, **entry})
        assert reply.status_code == 422
        check(reply.text, "")


def test_uploads_and_their_repeats(client):
    def upload(text, **fields):
        fields = {"shuffler": "me", "store": "true", **fields}
        return client.post("/upload", files={"file": ("a.txt", text.encode())}, data=fields).text

    hands = lines(*(spelt(one, "L", "R") for one in (P, Q, R)))
    check(upload(lines(P, Q[1:], R)), "“Skip bad rows”")
    check(upload(hands, top="L", read="top-first", date="2026-01-31"), "Stored")
    check(upload(hands, top="R", read="drop-order", date="2026-02-01"), "“Date” to 2026-02-01")
    check(upload(hands.partition("\n")[2], top="L", read="top-first"), "press “Remove”")
    check(upload(lines(P[1:], Q[1:]), shuffler="trainee"), "51 cards")
    orders = lines(line(after(SORTED, P)), line(after(SORTED, P, Q)))
    check(upload(orders, shuffler="class", start="sorted", riffles="2"), "Stored")
    correction = client.post("/recordings/1", data={"text": spelt(P, "A", "Z")}).text
    check(correction, "Which symbol is the top half")
    assert "“Top half”" not in shown(correction)
    for path in ("/recordings/1", "/recordings/99", "/sittings/99", "/hands?who=nobody"):
        check(client.get(path).text, "")


def test_answers_their_refusals_and_the_report(thread_workers, client, enter):
    enter("me", ["TB" * 10] * 3)
    enter("me", ["TTBB" * 5], "--technique", "mash")
    for question, expected in {
        "mix?under=gsr&riffles=3": f"Tick “{LABELS['advise']}”",
        "mix?under=gsr&riffles=3&routine=cut": "“Routine”",
        "mix?under=me&riffles=2": "write NAME:technique=any under “Other hands”",
        "mix?under=dealer&cards=200&budget=1": "clear “Seconds of proof”",
        "mix?under=dealer&cards=20&budget=0": "“Seconds of proof”",
        "trick?under=gsr&trick=new-age&cards=9": "“Cards in the deck”",
        "deal?under=gsr&event=keepable&lands=24": "“Cards in the deck”",
        "deal?under=gsr&event=flush&jokers=2&riffles=3&trials=1000": "“Wild cards”",
    }.items():
        check(finished(client, f"/try/{question}&ask=1")[1], expected)
    job, hands = finished(client, "/hands?who=me")
    check(hands, "set “Technique” to any")
    named = {label for label in LABELS.values() if f"“{label}”" in shown(hands)}
    assert named <= set(re.findall("<span>(.*?)</span>", client.get("/hands").text))
    check(client.get(f"/jobs/{job}/report").text, "ask for a report on every technique")
