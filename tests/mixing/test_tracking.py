"""What `mix` and `rank` say of a shoe. The table's figures are from an independent simulation."""

import pytest
from simulated_hands import patterns_from

import rifflelab

pytestmark = pytest.mark.rough

RSR = "riffle strip riffle"
REFERENCE = {
    "zones:{0}(riffle)": [(0.912, 1), (0.925, 0.963)],
    "zones:{0}({1})": [(0.566, 1), (0.624, 0.599)],
    "zones:{0}({1}) zones:{0}(riffle)": [(0.347, 0.504), (0.380, 0.330)],
    "ladder:{0}({1})": [(0.346, 1), (0.400, 0.599)],
    "ladder:{0}({1}) zones:{0}(riffle)": [(0.214, 0.513), (0.243, 0.351)],
    "uniform": [(0.0128, 1 / 6), (0.0096, 1 / 8)],
}


def tracked(routine, under="gsr", **options):
    return rifflelab.mix(under, routine=routine, measure="tracking", **options).records()


@pytest.mark.parametrize(("column", "decks", "grab"), [(0, 6, 26), (1, 8, 52)])
@pytest.mark.rough(False)
def test_follower_and_slug_are_the_reference_figures(column, decks, grab):
    rows = tracked([each.format(grab, RSR) for each in REFERENCE], decks=decks, grab_sd=0)
    for row, figures in zip(rows, REFERENCE.values(), strict=True):
        follower, slug = figures[column]
        assert row["follower"] == pytest.approx(follower, abs=0.002), row["routine"]
        assert row["slug"] == pytest.approx(slug, abs=0.009), row["routine"]  # 3 sd of its noise
    random = rows[-1]
    assert (random["follower_random"], random["slug_random"]) == pytest.approx(
        REFERENCE["uniform"][column], abs=5e-5
    )
    assert random["slug"] == pytest.approx(random["slug_random"], abs=0.0015)
    assert (random["sequencing"], random["slug_tracking"]) == ("none", "none")
    assert random["follower_gap_sd"] == pytest.approx(random["follower_gap_sd_random"], rel=0.005)


def test_the_players_cut_is_left_out():
    plain, cut = tracked(["zones:26(riffle)", "zones:26(riffle) cut"], decks=2, grab_sd=0)
    assert plain["slug"] == cut["slug"] == 1
    assert plain["follower"] == cut["follower"]


def test_faros_do_not_pass_for_safe_by_putting_the_follower_further_back(run):
    asked = "mix", "--decks", 2, "--routine", "zones:26(out-faro*3)", "--grab-sd", 0
    (row,) = run(*asked, "--json").json["results"]
    assert (row["follower"] < 0.01, row["likeliest_gaps"] > 0.8) == (True, True)
    assert row["likeliest_gaps_at"][0] <= 8 <= row["likeliest_gaps_at"][1]
    assert run(*asked).out.startswith("Aces can be sequenced")


def test_a_shoes_answer_leads_with_aces_slugs_and_the_step_to_add(run):
    aces, slug, step, subject, *_ = run("mix", "--routine", "one-pass").out.splitlines()
    assert aces.startswith("Aces can be sequenced")
    assert "(simulated; by chance 1.3%)" in aces
    assert slug.startswith("A slug can be followed")
    assert step.startswith("Add a pass in zones")
    assert "6 riffles on top of 6" in step
    assert "6 decks" in subject


def test_an_added_steps_figures_are_those_of_the_longer_routine(run):
    found = run("mix", "--routine", "stepladder", "--json").json
    best, *others = found["tracking"]["additions"]
    assert all(best["gain_per_riffle"] > each["gain_per_riffle"] for each in others)
    (longer,) = tracked(f"ladder:26({RSR}) zones:26(riffle) {best['added']}", decks=6)
    assert best["follower"] == pytest.approx(longer["follower"], abs=0.002)
    assert longer["riffles"] == found["results"][0]["riffles"] + best["riffles"] == 34
    assert "give or take 2 cards" in " ".join(found["notes"])


def test_the_map_shows_the_first_zone_at_the_bottom(run):
    found = run("mix", "--decks", 2, "--routine", "zones(turn)", "--grab-sd", 0, "--json").json
    assert found["tracking"]["maps"][0]["shares"] == [
        [0, 0, 1, 0],
        [1, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 1, 0, 0],
    ]


@pytest.mark.parametrize(
    ("name", "steps", "cards"),
    [
        ("one-pass", "plug zones:26(riffle)", 312),
        ("stepladder:39", f"ladder:39({RSR}) zones:39(riffle) cut", 312),
        ("single-deck", "strip riffle strip riffle box riffle cut", 52),
        ("double-deck", "riffle strip top-third riffle bottom-third riffle riffle cut", 104),
    ],
)
def test_each_named_procedure_is_its_steps_with_its_source(name, steps, cards):
    answer = rifflelab.mix(routine=[name, steps])
    assert answer.cards == cards
    assert answer.shoe.cases[0].series.unit == answer.shoe.cases[1].series.unit
    assert any(note.startswith(f"{name} is ") and ".com" in note for note in answer.notes)


@pytest.mark.parametrize(
    "asked",
    [
        ("mix", "--cards", 312, "--riffles", 10),
        ("deal", "blackjack", "--decks", 6, "--riffles", 4, "--trials", 100),
        ("mix", "--decks", 8, "--routine", "zones:104(riffle)"),
    ],
)
def test_riffling_more_than_hands_can_hold_gets_a_caution(run, asked):
    (caution,) = run(*asked, "--json").json["cautions"]
    assert caution.startswith("No hands can hold")
    assert "--routine stepladder" in caution


def test_six_decks_are_312_cards_and_the_caution_comes_first(run):
    asked = "mix", "--decks", 6, "--riffles", 10
    assert run(*asked, "--json").json["results"][0]["lower"] == pytest.approx(0.565, abs=5e-4)
    assert run(*asked).out.startswith("Caution: No hands can hold 312 cards")
    assert rifflelab.mix(cards=104, riffles=3).cautions == []
    assert rifflelab.mix("dealer", routine="one-pass").cautions == []


@pytest.mark.parametrize(
    ("module", "asked"),
    [("mixing.mix", ["mix", "--decks", 6, "--under"]), ("verdict", ["verdict", "--cards", 312])],
)
def test_a_whole_shoe_in_real_hands_is_warned_of_before_the_work(run, monkeypatch, module, asked):
    def stop(*_):
        raise rifflelab.Refusal("The work began.")

    monkeypatch.setattr(f"rifflelab.workflows.analysis.{module}.riffles_needed", stop)
    warning, _ = run(*asked, "markov:0.4").err.splitlines()
    assert "can take minutes" in warning
    assert "--routine stepladder" in warning
    assert "minutes" not in run(*asked, "gsr").err


def test_uniform_says_that_it_settles_the_answer():
    assert "settles the answer by itself" in rifflelab.mix(routine="riffle uniform").cautions[0]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--prove",), "Leave out --prove"),
        (("--measure", "suits"), "--measure neighbours"),
        (("--cards", 52, "--decks", 6), "6 packs are 312 cards, not 52"),
        (("--decks", 9), "In --decks"),
        (("--grab-sd", -1), "In --grab-sd"),
    ],
)
def test_what_cannot_be_asked_of_a_shoe_is_refused(run, options, said):
    outcome = run("mix", "--routine", "one-pass", *options)
    assert outcome.code == 1
    assert said in outcome.err


def test_a_shoe_keeps_the_measures_that_are_simulated():
    (row,) = rifflelab.mix(routine="zones(turn)", decks=2, grab_sd=0, measure="all").records()
    assert (row["neighbours"], row["threads"]) == (100, 3)


def test_own_strips_and_the_fits_doubt_reach_inside_a_zone(run, enter, database):
    enter("ann", patterns_from("markov:0.7", 8, cards=12))
    rifflelab.add("ann", ["4 4 4", "3 5 4", "5 3 4"], shuffle="strip", database=database)
    asked = "--cards", 60, "--routine", f"zones:6({RSR})", "--under", "ann", "--under", "gsr"
    found = run("mix", *asked, "--json").json
    ann, textbook = found["results"]
    assert found["steps"][0]["own"] == ["riffle", "strip"]
    assert ann["follower_low"] > textbook["follower_high"]
    assert ann["follower_high"] - ann["follower_low"] > 10 * (
        textbook["follower_high"] - textbook["follower_low"]
    )
    assert not any("extrapolation" in each for each in found["cautions"])


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def test_a_house_keeps_its_routines_and_its_limits_in_files(run, saved):
    house = saved(
        "house.toml", 'quick = "zones(riffle)"\n["Pit 3"]\nsteps = "quick*3 cut"\ndecks = 4'
    )
    standard = saved("standard.toml", 'routine = "pit-3"\nmax_follower = "70%"\nmax_slug = 80')
    found = run("mix", "--routines", house, "--standard", standard, "--json").json
    assert (found["cards"], found["results"][0]["riffles"]) == (208, 12)
    assert [each["result"] for each in found["tracking"]["standard"]] == ["pass"]
    both = "--routine", "quick", "--routine", "pit 3"
    said = run("mix", "--routines", house, "--standard", standard, *both).out
    assert "House standard: pass for “pit-3”; fail for “quick” on the follower." in said
    assert "Hardest to track: “pit-3”. For 4 decks, in textbook (GSR) hands, after “pit-3”:" in said
    assert "Added to pit-3 before any cut" in said
    assert "allow for the fit" not in said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('a = "b"\nb = "a"', "made of itself"),
        ('riffle = "cut"', "already means something"),
        ('a = "zones:26(rifle)"', "the routine a.*Did you mean riffle"),
        ("a = zones:26(riffle)", "Line 1"),
        ('[a]\nstep = "cut"', "'step' is no key"),
        ("[a]\ndecks = 6", "no steps"),
        ('[a]\nsteps = "cut"\ndecks = 9', "from 1 to 8"),
        ('[a]\nsteps = "cut"\nb = "riffle"', "'b' is no key"),
        ("", "names 0 routines"),
    ],
)
def test_a_faulty_file_of_routines_is_refused(saved, text, said):
    with pytest.raises(rifflelab.Refusal, match=f"house.toml.*{said}"):
        rifflelab.mix(routine="a", routines=saved("house.toml", text))


def test_a_class_is_held_to_limits_on_tracking(run, enter, saved):
    enter("ann", patterns_from("markov:0.7", 20, cards=12))
    limits = 'routine = "zones:6(riffle*2)"\ndecks = 2\nmax_follower = "20%"\nmax_slug = "99%"'
    found = run("rank", "--standard", saved("standard.toml", limits), "--json").json
    assert found["shoe"]["cards"] == 104
    assert [row["model"] for row in found["shoe"]["results"]] == ["ann", "dealer"]
    standard = found["shufflers"][0]["standard"]
    assert (standard["result"], standard["decided_by"]) == ("fail", "max_follower")
    assert standard["limits"][0]["value"] == found["shoe"]["results"][0]["follower"]


@pytest.mark.parametrize(
    ("command", "text", "said"),
    [
        ("mix", 'routine = "one-pass"\nmax_slug = "15%"', "nobody could pass"),
        ("mix", "max_riffles = 9", "neither max_follower nor max_slug"),
        ("rank", 'max_slug = "50%"', "none is given"),
    ],
)
def test_a_standard_that_cannot_judge_a_shoe_is_refused(run, saved, command, text, said):
    assert said in run(command, "--standard", saved("standard.toml", text)).err


def test_a_limit_on_the_follower_that_neat_hands_get_round_gets_a_caution(saved):
    standard = saved("standard.toml", 'routine = "stepladder"\nmax_follower = "12%"')
    assert "bets on the best gaps" in rifflelab.mix("dealer", standard=standard).cautions[0]


def test_a_turn_after_the_cut_changes_nothing():
    first, second = tracked(["zones(riffle) cut turn", "zones(riffle) turn cut"], decks=2)
    assert first["slug"] == second["slug"] > 0.9


def test_a_small_unshuffled_deck_is_not_called_safe(run):
    asked = "mix", "--cards", 60, "--routine", "turn", "--measure", "tracking"
    (row,) = run(*asked, "--json").json["results"]
    assert (row["slug"], row["slug_tracking"], row["likeliest_gaps_at"]) == (1, None, [1, 4])
    assert "barely" not in run(*asked).out


def test_the_best_gaps_and_the_best_addition_carry_the_fits_doubt():
    hands = rifflelab.fit(patterns_from("gsr", 2, cards=12)).estimate("clump")
    shoe = rifflelab.mix(hands, routine="zones:6(riffle*2)", cards=36).shoe
    found = shoe.lead.tracking
    assert found.likeliest.chance.high >= found.follower.chance.high - 0.005
    assert shoe.additions[0].tracking.follower.chance.reach > 0.02


def test_a_named_procedure_brings_its_size_to_every_question():
    asked = {"routine": "double-deck", "trials": 100}
    assert rifflelab.deal("blackjack", **asked).cards == 104
    assert rifflelab.deal("blackjack", decks=1, **asked).cards == 52
    assert rifflelab.trick("premo", **asked).cards == 104
    with pytest.raises(rifflelab.Refusal, match="different shoes"):
        rifflelab.mix(routine=["stepladder", "single-deck"])


def test_a_pass_says_what_it_left_unchecked(run, saved):
    limits = 'routine = "stepladder"\nmax_slug = "99%"\nmin_singles = "90%"'
    said = run("mix", "--standard", saved("standard.toml", limits), "--routine", "one-pass").out
    assert said.startswith("House standard, on tracking alone: pass")
    assert "These limits were not checked: min_singles" in said
    assert "names the routine stepladder, which was not among these" in said


def test_a_houses_file_and_its_names_go_together(run, saved):
    assert "--routine pit-3" in run("mix", "--routines", saved("house.toml", 'pit-3 = "cut"')).err
    assert "no step called 'pit-3'" in run("mix", "--routine", "pit-3").err
