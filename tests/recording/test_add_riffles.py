import datetime

import pytest
from riffle_samples import P, Q, accepted, patterns, refused, run_apart, sizes, spelt, stored

from rifflelab.models.recording import SeenCut, SeenPattern
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.recording.adding import store_simulated
from rifflelab.workflows.recording.browsing import recordings_of, shuffler_names

DROP = ("--read", "drop-order")
LOPSIDED = "TTBTBBTTTBTB"  # a cut of 7, in packets 2 1 1 2 3 1 1 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["TTBTBBTTTBTB"],
        ["ttbt bbtt tbtb"],
        ["T,T,B,T,B,B,T,T,T,B,T,B"],
        ["TTBT", "BBTT", "TBTB"],
        ["BTBTTTBBTBTT", *DROP],
        ["RLRLLLRRLRLL", "--top", "L", *DROP],
        ["rlrlllrrlrll", "--top", "left", *DROP],
        ["212111221211", "--top", "1", *DROP],
        ["001011000101", "--top", "0", "--read", "top-first"],
        ["xxXxXXxxxXxX", "--top", "x", "--read", "top-first"],
        ["||.|..|||.|.", "--top", "|", "--read", "top-first"],
        ["2 1 1 2 3 1 1 1", "--cut", "7", "--read", "top-first"],
        ["1 1 1 3 2 1 1 2", "--cut", "7", *DROP],
        ["1,1,1,3,2,1,1,2", "--first", "bottom", *DROP],
        ["11132112", "--first", "bottom", "--cut", "7", *DROP],
        ["cut 7: 1 1 1 3 2 1 1 2", *DROP],
        ["T2 B1 T1 B2 T3 B1 T1 B1"],
        ["1r 1l 1r 3l 2r 1l 1r 2l", "--top", "L", *DROP],
        ["D2 U1 D1 U2 D3 U1 D1 U1", "--top", "D", "--read", "top-first"],
        ["1 1 1 3 2 1 1 2", "--first", "left", "--top", "right", *DROP],
        ["RLRLLLRRLRLL", "--first", "Right", "--top", "L", *DROP],
    ],
)
def test_every_spelling_is_the_same_riffle(run, arguments):
    assert "The top card stayed, the bottom card stayed" in accepted(run("add", "me", *arguments))
    assert (
        run("list", "me", "--json").json["riffles"][0].items()
        >= {
            "pattern": LOPSIDED,
            "cut": 7,
        }.items()
    )


@pytest.mark.parametrize(
    ("arguments", "question"),
    [
        (["LRRLLR"], "--top L or --top R"),
        (["LRRLLR", "--top", "L"], "touching the table"),
        (["LRRLLR", "--top", "X", *DROP], "--top: X is not one of the symbols"),
        (["1212"], "hands, or packet sizes"),
        (["1 2 1 2", *DROP], "hands, or packet sizes"),
        (["2 1 1 3", *DROP], "give --cut."),
        (["2 1 1 3", "--cut", "3"], "touching the table"),
        (["2 1 1 2", "--cut", "3", *DROP], "Both halves have 3"),
        (["2 1 1 3", "--cut", "3", "--first", "bottom", *DROP], "does not fit a cut of 3"),
        (["2 0 1 3", "--first", "top", *DROP], "Packet 2 is '0'"),
        (["T2 T1 B3"], "Packet 2 is from T"),
        (["2 1 1 3", "--first", "left", *DROP], "Which hand held the top half"),
        (["2 1 1 3", "--first", "middle", *DROP], "top, bottom, left or right, not"),
        (["TBBTTBXTBBT"], "Card 7 is 'X'"),
        (["TBBT", "--cut", "3"], "the cut is given as 3"),
        (["TTTTTT"], "both halves"),
        (["TBT"], "4 to 520"),
        (["TB" * 261], "4 to 520"),
        (["24"], "cut 24"),
        (["1.11E+51", "--top", "1", *DROP], "spreadsheet"),
        (["101101001010011" + "0" * 37, "--top", "1", *DROP], "spreadsheet"),
        ([], "nothing to add"),
        (["--cut", "52"], "1 to 51"),
        (["--cut", "26", "--separated"], "nothing of the cut"),
        (["TBBT", "--riffles", "2"], "Only a deck order"),
        (["TBBT", "--date", "01/02/2025"], "1 February 2025 or 2 January 2025"),
    ],
)
def test_what_is_unclear_is_asked_and_nothing_is_stored(run, database, arguments, question):
    assert question in refused(run("add", "me", *arguments))
    assert not database.exists()


def test_the_echo_names_the_ends_of_the_deck(run):
    assert "top card changed, the bottom card stayed" in accepted(run("add", "me", "BTTB"))
    assert "top card stayed, the bottom card changed" in accepted(run("add", "me", "TBBT"))


def test_answers_are_remembered_for_that_shuffler_but_never_for_t_and_b(run):
    accepted(run("add", "me", spelt(P, "L", "R")[::-1], "--top", "L", *DROP))
    assert "remembered" in accepted(run("add", "ME", spelt(Q, "L", "R")[::-1]))
    accepted(run("add", "me", P))
    accepted(run("add", "me", sizes(Q[::-1]), "--first", "top" if Q[-1] == "T" else "bottom"))
    assert stored(run) == [P, Q, P, Q]
    assert "Which symbol" in refused(run("add", "me", spelt(P, "0", "1")))
    assert "Which symbol" in refused(run("add", "trainee", spelt(P, "L", "R")))


def test_a_dropped_key_is_a_miscount_unless_the_deck_is_said_to_differ(run):
    accepted(run("add", "me", P))
    assert "51 cards, but the deck has 52" in refused(run("add", "me", Q[1:]))
    for cards in (4, 99, 520):
        accepted(run("add", "me", patterns(1, cards)[0], "--cards", cards))
    assert [len(pattern) for pattern in stored(run)] == [52, 4, 99, 520]


def test_packets_that_do_not_add_up_name_the_half_and_are_repaired_only_when_asked(run):
    short = ["2 1 1 2 2 1 1 1", "--cut", "7", "--cards", "12", "--read", "top-first"]
    offer = refused(run("add", "me", *short))
    assert "The 1st, 3rd ... packets add up to 6, not 7" in offer
    assert "3. packet 5 is 3, not 2" in offer
    assert "packet 2 is" not in offer
    assert "no repair 9" in refused(run("add", "me", *short, "--repair", 9))
    assert "Repaired: packet 5 is 3" in accepted(run("add", "me", *short, "--repair", 3))
    assert stored(run) == [LOPSIDED]
    assert run("show", 1, "--json").json["typed"] == short[0]


def test_partial_records_keep_only_what_they_show(run, database):
    accepted(run("add", "me", "--cut", 24))
    accepted(run("add", "me", "cut 27"))
    accepted(run("add", "me", P, "--separated"))
    assert [recording.observation for recording in recordings_of(database, "@ME")] == [
        SeenCut(52, 24),
        SeenCut(52, 27),
        SeenPattern(P, separated=True),
    ]
    riffles = run("list", "me", "--json").json["riffles"]
    assert [(one["pattern"], one["cut"]) for one in riffles] == [(None, 24), (None, 27), (P, None)]


def test_riffles_of_one_day_and_deck_share_a_sitting(run, database):
    for extra in ([], [], ["--deck", "old", "--technique", "in-hands"], ["--date", "2025-03-04"]):
        accepted(run("add", "me", P, *extra))
    sittings = [recording.sitting for recording in recordings_of(database, "me")]
    assert [sitting.id for sitting in sittings] == [1, 1, 2, 3]
    assert (sittings[2].deck, sittings[2].technique) == ("old", "in-hands")
    assert sittings[3].date == datetime.date(2025, 3, 4)


@pytest.mark.parametrize("name", ["a:b", "@new", " ", "x" * 81, "bell\x07", "\udcff"])
def test_unusable_names_are_refused(run, name):
    assert "name" in refused(run("add", name, P))


def test_a_built_in_models_name_is_allowed_with_one_warning(run):
    assert "write @Dealer" in accepted(run("add", "Dealer", P))
    again = accepted(run("add", "@dealer", Q))
    assert "built-in" not in again
    assert "`rifflelab verdict @Dealer`" in again


def test_a_new_habit_can_have_a_sitting_of_its_own_on_the_same_day(run, database):
    for extra in ([], ["--new-sitting"], []):
        accepted(run("add", "me", P, *extra))
    assert [recording.sitting.id for recording in recordings_of(database, "me")] == [1, 2, 2]


def test_adding_leads_to_the_verdict_and_counts_only_riffles_that_it_would_pool(run):
    def last_line(*arguments):
        return accepted(run("add", "me", *arguments)).splitlines()[-1]

    verdict = "to see how many riffles you need, run `rifflelab verdict me`."
    first, *others, fifth = patterns(5)
    assert last_line(first) == f"Record 4 more riffles of 52 cards. Then, {verdict}"
    for pattern in others:
        last_line(pattern)
    mashed = last_line(P, "--technique", "mash")
    assert mashed.startswith("Record 4 more mashes of 52 cards.")
    assert mashed.endswith("`rifflelab verdict me --technique mash`.")
    sixty = last_line(P + "TBBTTBTB", "--cards", 60)
    assert sixty.startswith("Record 4 more riffles of 60 cards.")
    assert sixty.endswith("`rifflelab verdict me --cards 60`.")
    assert last_line(fifth, "--cards", 52) == f"Next, {verdict}"
    assert last_line("10 12 9 11 10", "--shuffle", "strip").startswith("Record 4 more strips.")


def test_another_deck_is_asked_for_its_size_and_only_a_slip_is_numbered(run):
    accepted(run("add", "me", P))
    sixty = refused(run("add", "me", P + "TBBTTBTB"))
    assert "give --cards 60" in sixty
    assert "Places" not in sixty
    assert "Places" in refused(run("add", "me", P + "TB"))


def test_a_name_and_a_riffle_are_not_taken_for_each_other(run):
    assert "Give the shuffler's name, and then" in refused(run("add", P))
    for command in ("show", "edit", "remove", "restore"):
        assert "'me' is not a recording's number" in run(command, "me").err


def test_importing_leads_to_the_verdict_unless_nothing_was_stored(run, tmp_path):
    path = tmp_path / "class.csv"
    rows = (
        f"{who},{pattern}"
        for who, pattern in zip(["Ann Lee"] * 5 + ["Bo"], patterns(6), strict=True)
    )
    path.write_text("\n".join(["name,pattern", *rows]))
    assert "verdict" not in accepted(run("import", path, "--dry-run"))
    said = accepted(run("import", path))
    assert "run `rifflelab rank`" in said
    assert said.endswith("Ann Lee needs, run `rifflelab verdict 'Ann Lee'`.\n")
    assert "verdict" not in accepted(run("import", path))


def test_reading_creates_no_database_and_suggests_names(run, database):
    assert shuffler_names(database) == []
    assert run("list", "--json").json == {"shufflers": []}
    for arguments in (["list", "me"], ["show", 1], ["remove", 1], ["export"], ["backup"]):
        refused(run(*arguments))
    assert not database.exists()
    accepted(run("add", "Trainee", P))
    assert shuffler_names(database) == ["Trainee"]
    with pytest.raises(Refusal, match="Did you mean Trainee"):
        recordings_of(database, "traine")
    assert "no recording" in refused(run("show", 10**30))


def test_simulated_riffles_are_always_labelled(run, database):
    store_simulated(database, "demo", [P, Q])
    for arguments in (["list"], ["list", "demo"], ["show", 1]):
        assert "simulated" in accepted(run(*arguments))
    assert all(riffle["simulated"] for riffle in run("list", "demo", "--json").json["riffles"])


def test_users_text_stays_text_in_the_terminal(run):
    name = "[red]me'); DROP TABLE recordings; --"
    accepted(run("add", name, P, "--note", "[bold]x[/] :smile: \x1b[2J", "--deck", "\x1b]0;x\x07"))
    shown = accepted(run("show", 1)) + accepted(run("list", name))
    assert "[bold]x[/] :smile: \\x1b[2J" in shown
    assert name in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "also_unloaded"),
    [
        (["--help"], ["sqlalchemy", "pydantic"]),
        (["add", "me", P], ["alembic", "prompt_toolkit"]),
        (["record", "me"], ["alembic"]),
        (["import", "FILE", "--shuffler", "me"], ["alembic"]),
        (["list", "me"], ["alembic"]),
    ],
)
def test_recording_loads_no_numerical_library(run, tmp_path, arguments, also_unloaded):
    accepted(run("add", "me", P))
    (tmp_path / "FILE").write_text(f"pattern,date\n{Q},2025-03-04\n")
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = run_apart(*arguments, before=report, cwd=tmp_path, input=f"{Q}\n" * 5)
    assert done.returncode == 0, done.stderr
    loaded = set(done.stderr.split())
    assert "rifflelab.cli.main" in loaded
    numerical = {"numpy", "scipy", "pandas", "numba", "statsmodels", "matplotlib", "openpyxl"}
    assert not loaded & {*numerical, *also_unloaded}


@pytest.mark.parametrize("cards", [50, 51, 53, 54])
def test_a_first_deck_that_is_nearly_52_gets_a_warning(run, import_, cards):
    first, second, third = patterns(3, cards)
    assert f"Caution: That is {cards} cards, not 52" in accepted(run("add", "me", first))
    assert "not 52" in run("add", "other", first, "--json").err
    assert "not 52" in accepted(import_(third, who=("--shuffler", "third")))
    assert "not 52" not in accepted(run("add", "me", second))
    assert "not 52" not in accepted(run("add", "sure", first, "--cards", cards))


def test_a_named_deck_keeps_its_size(run, import_):
    small = patterns(3, 40)
    accepted(run("add", "me", small[0], "--deck", "Small"))
    accepted(run("add", "me", P, "--deck", "big", "--cards", 52))
    assert "the deck has 40" in refused(run("add", "me", Q, "--deck", "small"))
    accepted(run("add", "me", small[1], "--deck", "small"))
    accepted(import_(f"deck,pattern\nbig,{Q}\nsmall,{small[2]}\n"))
    assert stored(run) == [small[0], P, small[1], Q, small[2]]


@pytest.mark.parametrize(
    ("pattern", "remark"),
    [("B" * 30 + "T" * 22, "a plain cut of 22"), ("T" * 22 + "B" * 30, "the deck unchanged")],
)
def test_a_pattern_that_is_no_weave_is_stored_with_a_remark(run, import_, pattern, remark):
    assert remark in accepted(run("add", "me", pattern))
    assert remark in run("add", "me", pattern, "--json").err
    assert f"line 2: The halves do not interleave: that is {remark}" in accepted(
        import_(f"{P}\n{pattern}\n")
    )
    assert "interleave" not in accepted(run("add", "me", Q))
    assert stored(run) == [pattern, pattern, P, pattern, Q]


def test_a_riffle_that_is_added_twice_running_is_stored_with_a_caution(run):
    one, other = patterns(2, cards=52)
    said = [run("add", "me", each, "--json").json["cautions"] for each in (one, other, one, one)]
    assert said[:3] == [[], [], []]
    assert "the same as the one before" in said[3][0]
    assert "rifflelab remove 4" in said[3][0]
    assert stored(run) == [one, other, one, one]
    assert run("add", "you", one, "--json").json["cautions"] == []
    run("remove", 3, 4)
    assert run("add", "me", one, "--json").json["cautions"] == []


@pytest.mark.parametrize("pattern", ["TB" * 26, "TTT" + "BT" * 23 + "BBB", LOPSIDED])
def test_faros_and_tiny_decks_may_well_repeat(run, pattern):
    run("add", "me", pattern)
    assert run("add", "me", pattern, "--json").json["cautions"] == []


def test_the_list_of_everyone_tells_mashes_from_riffles(run, enter):
    enter("me", ["TBBTTB"] * 2, "--technique", "mash")
    enter("me", ["BTBTTB"], "--technique", "table")
    assert "In all, you have 1 riffle and 2 mashes." in run("list").out
