"""A page names its deck's size and its filters, and its links and report keep them."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest
from riffle_samples import SORTED, P, Q, R, after, patterns

from rifflelab.models.options import FilterOptions
from rifflelab.report.analysis.scope import filters_in_words
from rifflelab.report.blocks.html import standalone
from rifflelab.report.blocks.page import Section, Sheet, Table
from rifflelab.web.analyses import ANALYSES
from rifflelab.web.jobs import Job
from rifflelab.web.relay import AnalysisRequest
from rifflelab.workflows.context.progress import Progress

pytestmark = pytest.mark.rough

FILTERED = {"who": "Ana", "cards": "10", "since": "2026-01-02", "deck": "Bee: <red>"}
NAMED = "Only these recordings: from 2026-01-02, the deck “Bee: &lt;red&gt;”."


def sheet_saying(words):
    return Sheet("Title", [Section("", [words])], "From some riffles.")


@pytest.fixture
def asked(client, monkeypatch):
    """The jobs that pages ask for. No worker runs them, so a test says how each goes."""
    jobs = client.app.state.site.jobs

    def ask(request, title, link):
        if not (jobs._jobs and jobs._jobs[-1].request == request):
            jobs._jobs.append(Job(request, title, link, request.last_change()))
        return jobs._jobs[-1]

    monkeypatch.setattr(jobs, "ask", ask)
    return jobs._jobs


@pytest.fixture
def two_sizes(enter):
    enter("Ana", patterns(3, cards=12), "--date", "2026-01-01")
    enter("Ana", patterns(2, cards=10), "--date", "2026-01-03", "--deck", FILTERED["deck"])


def links(page):
    found = re.findall(r'<a [^>]*href="([^"]*)"([^>]*)>([^<]*)</a>', page.text)
    return {
        words + "*" * ('aria-current="true"' in rest): urlsplit(unescape(address))
        for address, rest, words in found
    }


def query(address):
    return dict(parse_qsl(address.query))


def test_each_size_and_technique_is_offered_above_the_answer(client, asked, two_sizes, enter):
    page = client.get("/hands?who=Ana")
    assert page.text.index("10 cards</a>") < page.text.index('id="answer"')
    assert "12 cards*" in links(page)
    assert query(links(page)["10 cards"]) == {"who": "Ana", "cards": "10"}

    enter("Ana", patterns(5, cards=12)[3:], "--technique", "mash")
    mashed = links(client.get("/hands?who=Ana"))["12 cards, mashed"]
    offered = links(client.get(mashed.geturl()))
    assert {"12 cards, mashed*", "12 cards, technique not said"} <= offered.keys()
    assert query(offered["10 cards"]) == {"who": "Ana", "cards": "10"}


def test_one_deck_is_no_choice_unless_another_was_asked_for(client, asked, enter):
    enter("me", patterns(2, cards=10))
    assert "Which deck" not in client.get("/hands").text
    assert "10 cards" in links(client.get("/hands?cards=52"))
    assert client.get("/hands?since=never").is_success


def test_links_and_forms_keep_the_size_and_the_filters(client, asked, two_sizes):
    client.get("/hands", params=FILTERED)
    asked[0].hear(("done", sheet_saying("The answer.")))
    page = client.get("/hands", params=FILTERED)
    assert NAMED in page.text
    assert query(links(page)["Drop this filter"]) == {"who": "Ana", "cards": "10"}
    for name in ("Compare", "Try", "Try a routine", "Find the card in these hands"):
        there = client.get(links(page)[name].geturl())
        assert NAMED in there.text, name
        assert query(links(there)["My hands"]) == FILTERED, name
    assert FILTERED.items() - {("who", "Ana")} == asked[-1].request.fields.items()
    form = client.get(links(page)["Try"].geturl()).text
    assert 'name="since" value="2026-01-02"' in form
    assert 'name="cards" value="10"' in form


def test_a_size_that_was_only_tried_is_not_carried_to_my_hands(client, two_sizes):
    assert query(links(client.get("/try/mix?who=Ana&cards=60"))["My hands"]) == {"who": "Ana"}


def test_a_report_names_its_filter_and_its_file_says_whose_it_is(client, asked, two_sizes):
    for fields, name in [
        ({"who": "ana"}, "riffle-report-Ana.html"),
        (FILTERED, "riffle-report-Ana-10-cards-since-2026-01-02-deck-Bee-red-.html"),
    ]:
        client.get("/hands", params=fields)
        asked[-1].hear(("done", sheet_saying("The answer.")))
        report = client.get(f"/jobs/{asked[-1].id}/report")
        assert report.headers["content-disposition"] == f'attachment; filename="{name}"'
        assert (NAMED in report.text) == (fields is FILTERED)


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"cards": "40"}, ""),
        ({"sitting": "3,4", "technique": "Mash"}, "Only these recordings: sittings 3,4, mashed."),
        ({"until": "2026-02-01"}, "Only these recordings: up to 2026-02-01."),
        ({"technique": "any"}, "Every technique is pooled."),
    ],
)
def test_filters_in_words(filters, words):
    assert filters_in_words(FilterOptions(**filters)) == words


def test_try_ticks_nobody_for_being_first_in_the_alphabet(client, enter):
    def ticked(path="/try/trick"):
        return re.findall(r'name="under" value="(\w+)" checked', client.get(path).text)

    enter("Ana", [P])
    assert ticked() == ["Ana", "gsr"]
    enter("Ben", [Q])
    assert (ticked(), ticked("/try/trick?who=Ben")) == (["gsr"], ["Ben", "gsr"])
    enter("me", [R])
    assert ticked() == ["me", "gsr"]


@pytest.mark.parametrize("path", ["/try/deal", "/compare"])
def test_to_choose_the_mash_is_to_ask_about_mashes(client, asked, enter, path):
    enter("me", [P])
    page = client.get(path, params={"ask": 1, "under": "me", "shuffle": "mash"})
    assert '<option value="mash" selected>' in page.text
    assert asked[-1].request.fields == {"ask": "1", "under": "me", "technique": "mash"}


def test_a_report_has_every_finding_before_its_first_table():
    numbers = [Table(["riffles"], [["7"]])]
    report = standalone(Sheet("", [Section(name, [f"{name} said."], [], numbers) for name in "AB"]))
    in_order = ["A said.", "B said.", "behind “A”", "<table>", "behind “B”"]
    assert sorted(in_order, key=report.index) == in_order


def premo(database, *models, **fields):
    fields = {"trick": "premo", "riffles": "2", "trials": "100"} | fields
    return ANALYSES["trick"](AnalysisRequest("trick", database, fields, models), Progress())


def test_try_takes_the_size_with_most_riffles_and_names_it(database, enter, no_pictures):
    enter("Ana", patterns(2, cards=12))
    enter("Ben", patterns(3, cards=10))
    assert premo(database, "Ana", "Ben").basis == "For a deck of 10 cards."
    assert premo(database, "Ana", "gsr").basis == "For a deck of 12 cards."
    assert premo(database, "Ana", "Ben", cards="14").basis == "For a deck of 14 cards."


def test_the_options_of_the_last_trick_are_passed_over(database, no_pictures):
    def words(**fields):
        return premo(database, "gsr", cards="12", **fields).sections[0].words

    assert words(trick="gilbreath", guesses="2", rule="weak") == words(trick="gilbreath")
    assert words(guesses="3") != words()


def test_one_page_gives_one_distance_for_one_count_of_riffles(database, no_pictures):
    fields = {"cards": "12", "riffles": "4-5", "advise": "true"}
    sheet = ANALYSES["mix"](AnalysisRequest("mix", database, fields, ("amateur",)), Progress())
    by_count, by_change = (
        {row[0]: row[table.headings.index("distance")] for row in table.rows}
        for table in sheet.sections[-1].words
        if isinstance(table, Table)
    )
    assert by_count == {"4": by_change["none"], "5": by_change["riffle once more"]}


def test_each_first_answer_is_sent_once_and_marked(client, asked, enter):
    enter("me", [P])
    assert 'data-seen="0"' in client.get("/hands").text
    [job] = asked

    def news(seen):
        return client.get(f"/jobs/{job.id}", params={"seen": seen}).json()

    assert "so_far" not in news(0)
    for seen, words in enumerate(["About 12.", "About 14."]):
        job.hear(("so far", sheet_saying(words)))
        status = news(seen)
        for shown in (status["so_far"], client.get("/hands").text):
            assert words in shown
            assert "may still change" in shown
        assert "so_far" not in news(status["seen"])
    job.hear(("done", sheet_saying("14.")))
    assert "may still change" not in news(2)["html"]


def test_threads_before_the_guess_name_no_card(client):
    moved, *spread = after(SORTED, P, Q)
    spread.insert(30, moved)
    asked = {"deck": " ".join(spread), "start": "sorted"}
    hint = client.post("/find/threads", data=asked | {"hint": "true"}).text
    assert hint.count("<rect") == 2 * 52
    assert not re.search("marked|likeliest", hint, re.IGNORECASE)
    assert re.search("marked", client.post("/find/threads", data=asked).text)
