"""A class in one table. Its decks are small, and its figures are worked out once."""

import datetime
from dataclasses import replace
from math import inf

import pytest
from simulated_hands import storable_from

import rifflelab
from rifflelab.collect.questions.standard_file import read_standard
from rifflelab.comparison.verdict.needed import Certainty, LimitedBy, RifflesNeeded
from rifflelab.models.interval import Interval
from rifflelab.models.options import RankBy
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.standard import Gauge
from rifflelab.report.analysis.classes.rank import ranking_table, standings_document
from rifflelab.report.analysis.classes.rank_words import lead_sentences
from rifflelab.report.analysis.classes.weeks import weeks_page, weeks_sentence
from rifflelab.workflows.analysis.classes.rank import rank
from rifflelab.workflows.analysis.classes.roll import roll_of
from rifflelab.workflows.analysis.classes.weeks import ClassWeeks, OneWeek, weeks_of
from rifflelab.workflows.context.lab import Lab

pytestmark = pytest.mark.rough

CARDS = 16
STICKY = Clump(neatness=1.44, from_2=1.4, bottom_first=3)
MENDED = Clump(neatness=1.44, from_2=1.4, bottom_first=-4)
STANDARD = "max_bottom_stays = 80\nmin_singles = 55\n"


def store(database, who, model, count, cards=CARDS, **sitting):
    drawn = storable_from(model, 2 * count, cards)
    patterns = [pattern for pattern in drawn if "BT" in pattern][:count]  # or nothing has moved
    rifflelab.add(who, patterns, database=database, read="top-first", cards=cards, **sitting)


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    database = tmp_path_factory.mktemp("school") / "riffles.db"
    store(database, "Ana", STICKY, 40, date="2026-03-03")
    store(database, "Ana", MENDED, 40, date="2026-03-15")
    store(database, "Ben", STICKY, 80, date="2026-03-10")
    store(database, "Cy", "markov:0.55", 40, date="2026-03-08")
    store(database, "Dee", "dealer", 2, date="2026-03-02")
    rifflelab.add("Eve", ["8", "9", "7", "8"], database=database, cards=CARDS, notation="cut")
    return database


@pytest.fixture(autouse=True)
def one_cache(school, keep_out_of_the_users_folders, monkeypatch):
    monkeypatch.setenv("RIFFLELAB_CACHE", str(school.parent / "cache"))


@pytest.fixture
def by_mixing(school):
    return rank([], Lab(school), by=RankBy.MIXING, standard=read_standard(STANDARD))


def named(standings):
    return {row.fit.name: row for row in standings.rows}


def test_the_worst_mixer_is_named_and_whoever_has_no_count_comes_last(by_mixing):
    assert list(named(by_mixing))[2:] == ["Ben", "Dee", "Eve"]
    worst = lead_sentences(by_mixing)[1]
    assert worst.startswith("Ben mixes worst: ")
    assert "riffles (estimated) for 16 cards" in worst
    table = ranking_table(by_mixing)
    cells = {row[1]: dict(zip(table.headings, row, strict=True)) for row in table.rows}
    for who in ("Dee", "Eve"):
        assert [cells[who][each] for each in ("place", "riffles needed", "leak")] == ["-"] * 3
    assert cells["dealer"]["riffles needed"] != "-"
    assert cells["Ben"]["leak"] == "one card"
    assert cells["Cy"]["leak"] != "one card"


def test_a_shuffler_called_dealer_is_told_from_the_model(by_mixing):
    ben = named(by_mixing)["Ben"]
    ben = replace(ben, trainee=replace(ben.trainee, fit=replace(ben.fit, name="dealer")))
    roll = replace(by_mixing.roll, trainees=[ben.trainee])
    standings = replace(by_mixing, unordered=[ben], roll=roll)
    assert [row[1] for row in ranking_table(standings).rows] == ["@dealer", "dealer"]
    assert [line.count("@dealer") for line in lead_sentences(standings)] == [1, 1, 1]
    assert standings_document(standings)["shufflers"][0]["shuffler"] == "dealer"


def test_a_lower_bound_never_makes_someone_look_best(by_mixing):
    rows = named(by_mixing)
    bound = RifflesNeeded(2, None, 2, None, Certainty.BOUND, LimitedBy.DECK)
    rows["Cy"] = replace(rows["Cy"], mixed=replace(rows["Cy"].mixed, needed=bound))
    standings = replace(by_mixing, unordered=list(rows.values()))
    assert list(named(standings))[:3] == ["Ana", "Ben", "Cy"]
    assert standings.places(rows["Cy"]) == (1, 3)
    worst = lead_sentences(standings)[1]
    assert worst.startswith("Ben seems to mix worst")
    assert "But Cy may be no better. A dealer needs" in worst
    assert rows["Cy"].mixed.riffles == Interval(2, 2, inf)


def test_each_is_graded_on_their_present_way_with_the_limit_that_decides(by_mixing):
    document = standings_document(by_mixing)
    rows = {row["shuffler"]: row for row in (*document["shufflers"], *document["only_cuts"])}
    assert {who: row["standard"]["result"] for who, row in rows.items()} == {
        "Ana": "pass",
        "Ben": "fail",
        "Cy": "fail",
        "Dee": "not yet known",
        "Eve": "not yet known",
    }
    decided = [rows[who]["standard"]["decided_by"] for who in ("Ben", "Cy")]
    assert decided == ["max_bottom_stays", "min_singles"]
    assert (rows["Ana"]["riffles"], rows["Ana"]["since_sitting"]) == (40, 2)
    assert "Ana *" in [row[1] for row in ranking_table(by_mixing).rows]


def test_the_cut_is_judged_by_its_distance_from_the_middle_on_either_side(database):
    for who, cuts in {"deep": "11 12", "shallow": "4 5", "true": "7 8 9"}.items():
        rifflelab.add(who, cuts.split() * 8, database=database, cards=CARDS, notation="cut")
    store(database, "Dee", "dealer", 2)
    rows = named(rank([], Lab(database), standard=read_standard("max_cut_off_centre = 2")))
    checks = [rows[who].assessment.deciding for who in ("deep", "shallow", "true")]
    assert [each.figure.value for each in checks] == pytest.approx([3.5, 3.5, 0])
    assert [each.grade for each in checks] == ["fail", "fail", "pass"]


def test_a_routine_gives_the_figures_of_mix_and_a_weak_bound_is_not_mixed(school, run):
    def ask(*arguments):
        return run("--db", school, *arguments, "--routine", "riffle*2 cut", "--json").json

    (row,) = ask("rank", "Ben")["shufflers"]
    (mixed,) = ask("mix", "--under", "Ben", "--measure", "neighbours")["results"]
    for key in ("riffles", "lower", "worst_card_distance", "neighbours"):
        assert row["mixing"][key] == mixed[key]
    assert row["mixing"]["mixed"] is False


def test_a_routine_is_mixed_only_where_that_is_shown(by_mixing):
    found = named(by_mixing)["Ana"].mixed
    clean = replace(found.mixing, lower=0.0, upper=None, worst_card_distance=Interval.exact(0.01))
    riffles = found.routine.riffles

    def is_mixed(low, high, mixing=clean, **more):
        needed = RifflesNeeded(low, low, low, high, Certainty.ESTIMATED, LimitedBy.DECK)
        return replace(found, mixing=mixing, needed=needed, **more).is_mixed

    assert is_mixed(riffles, riffles + 1) is None
    assert is_mixed(riffles, riffles) is True
    assert is_mixed(riffles, riffles, may_flatter=True) is None
    assert is_mixed(riffles + 1, riffles + 2) is False
    assert is_mixed(riffles, None, replace(clean, upper=0.4)) is True
    assert is_mixed(riffles, None, replace(clean, worst_card_distance=Interval.exact(0.2))) is False


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"routine": "overhand*5"}, "has no riffle"),
        ({"standard": read_standard("max_riffles = 2")}, "mix 16 cards in under 3 riffles"),
    ],
)
def test_a_question_that_cannot_tell_people_apart_is_refused(school, asked, said):
    with pytest.raises(Refusal, match=said):
        rank([], Lab(school), **asked)


def test_the_deck_is_the_one_that_most_people_use(database):
    store(database, "Abe", "gsr", 9, cards=10)
    store(database, "Bo", "gsr", 6, cards=14)
    store(database, "Bo", "gsr", 2, cards=12)
    store(database, "Cy", "gsr", 2, cards=12)
    roll = roll_of([], Lab(database))
    assert roll.cards == 12
    assert {each.fit.name: each.fit.cards for each in roll.trainees} == {
        "Abe": 10,
        "Bo": 12,
        "Cy": 12,
    }
    assert roll_of(["Cy", "Abe"], Lab(database)).cards == 10


def test_weeks_run_from_monday_and_count_what_was_recorded(school):
    lab = Lab(school)
    weeks = weeks_of([lab.select(who) for who in lab.shufflers()], lab)
    first, second = datetime.date(2026, 3, 2), datetime.date(2026, 3, 9)
    assert {who: list(own) for who, own in weeks.people.items() if own} == {
        "Ana": [first, second],
        "Ben": [second],
        "Cy": [first],
        "Dee": [first],
    }
    stayed = sum(pattern.endswith("B") for pattern in storable_from(STICKY, 40, CARDS))
    assert weeks.people["Ana"][first].shares[Gauge.BOTTOM_STAYS].value == stayed / 40
    assert "the bottom card stays less for Ana" in weeks_sentence(weeks)
    *people, mean = weeks_page(weeks, 3)[0].rows
    assert [row[0] for row in people] == ["Ana", "Ben", "Cy", "Dee"]
    singles = [weeks.people[who][second].shares[Gauge.SINGLES].value for who in ("Ana", "Ben")]
    assert mean[::2] == ["class mean", f"{50 * sum(singles):.0f}"]


def test_riffles_with_no_date_are_in_no_week(database, enter):
    enter("Ana", storable_from("dealer", 3, CARDS))
    lab = Lab(database)
    weeks = weeks_of([lab.select("Ana")], lab)
    assert (weeks.mondays, weeks.undated) == ([], ["Ana"])
    assert "no weeks to show" in weeks_sentence(weeks)


def test_a_change_that_is_clear_alone_may_be_luck_in_a_class_of_twenty():
    def weeks(*shares):
        days = (datetime.date(2026, 3, 2), datetime.date(2026, 3, 9))
        measured = (Interval(share, share - 0.05, share + 0.05) for share in shares)
        return {
            day: OneWeek(20, dict.fromkeys(Gauge, share))
            for day, share in zip(days, measured, strict=True)
        }

    alone = {"Ana": weeks(0.5, 0.6)}
    assert ClassWeeks(alone, []).clear_changes
    assert not ClassWeeks(alone | {str(n): weeks(0.5, 0.5) for n in range(19)}, []).clear_changes


def test_the_command_takes_everything_at_once(school, run, tmp_path):
    (path := tmp_path / "house.toml").write_text(f"{STANDARD}max_riffles = 60\n")
    asked = ("--db", school, "rank", "--by", "mixing", "--standard", path, "--weekly")
    lines = run(*asked).out.splitlines()
    assert "closest to a dealer" in lines[0]
    assert lines[2].startswith("House standard: pass for Ana; fail for Cy and Ben;")
    assert any("Judged on their present way" in line for line in lines)
    document = run(*asked, "--json").json
    assert document["worst_mixers"] == ["Ben"]
    assert document["weeks"][-1]["week"] == "2026-03-09"
