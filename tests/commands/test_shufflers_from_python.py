"""`database=` wherever a shuffler can be named, held to the commands."""

import json

import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab import Refusal

pytestmark = pytest.mark.rough

SMALL, LARGE = patterns_from("amateur", 4, cards=12), patterns_from("dealer", 6, cards=16)


@pytest.fixture
def stored(database):
    """Most riffles are of 16 cards, so a question about 12 must choose the others."""
    rifflelab.add("me", SMALL, database=database, deck="small")
    rifflelab.add("me", LARGE, database=database, deck="large", cards=16)
    return database


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (["trick", "premo"], {"cards": 12, "trials": 500}),
        (["mix"], {"cards": 12}),
        (["deal", "an ace"], {"without": "2..J", "trials": 500}),
    ],
)
def test_an_answer_equals_the_commands(stored, run, command, options):
    options = options | {"under": "me", "riffles": 2, "seed": 3}
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    expected = [
        row for row in run(*command, *flags, "--json").json["results"] if row["model"] == "me"
    ]
    answer = getattr(rifflelab, command[0])(*command[1:], database=stored, **options)
    assert json.loads(json.dumps(answer.records())) == expected
    assert answer.estimates[0].cards == 12


def test_a_fit_and_its_file_equal_the_commands(stored, run, tmp_path):
    theirs, ours = tmp_path / "theirs.json", tmp_path / "ours.json"
    expected = run("fit", "me:deck=small", "--seed", 3, "--json", "--save", theirs).json
    fit = rifflelab.fit("me:deck=small", database=stored, seed=3)
    assert (fit.name, fit.riffles) == ("me:deck=small", 4)
    for record, listed in zip(fit.records(), expected["models"], strict=True):
        assert record.items() <= listed.items()
    rifflelab.save("me:deck=small", ours, database=stored, seed=3)
    assert ours.read_text() == theirs.read_text()


def test_a_stored_shuffler_takes_a_name_and_models_that_stay_out_of_the_cache(stored):
    class Mine(rifflelab.RiffleModel):
        name = "mine"

    def models(**more):
        fit = rifflelab.fit("me", database=stored, name="Ann", **more)
        assert fit.name == "Ann"
        return {each.name for each in fit.models}

    assert models(extra_models=[Mine]) - models() == {"mine"}
    assert "mine" in models(extra_models=[Mine])


@pytest.mark.parametrize(
    "ask",
    [
        lambda **more: rifflelab.fit("me", **more),
        lambda **more: rifflelab.load("me", **more),
        lambda **more: rifflelab.save("me", "never-written.json", **more),
        lambda **more: rifflelab.trick("premo", "me", **more),
        lambda **more: rifflelab.mix(["gsr", "me"], **more),
        lambda **more: rifflelab.deal("pair", "me", riffles=1, **more),
    ],
)
def test_a_name_needs_a_database_that_exists(ask, database):
    with pytest.raises(Refusal, match="pass database="):
        ask()
    with pytest.raises(Refusal, match=r"no (such )?file"):
        ask(database=database)
    assert not database.exists()


def test_patterns_with_a_database_are_refused_rather_than_ignored(stored):
    with pytest.raises(Refusal, match="leave out `database`"):
        rifflelab.fit(SMALL, database=stored)


def test_a_column_of_patterns_is_fitted_as_the_shuffler_is(database):
    table = rifflelab.add("me", SMALL, database=database)
    by_name = rifflelab.fit("me", database=database)
    by_column = rifflelab.fit(table.pattern, name="me")
    assert (by_column.records(), by_column.cautions) == (by_name.records(), by_name.cautions)


def test_a_row_with_no_pattern_is_refused_by_its_label(database):
    table = rifflelab.add("me", [*SMALL, "cut 5"], database=database).set_index("recording")
    for rows in (table, table.pattern):
        with pytest.raises(Refusal, match=r"patterns\[5\] is missing.*database="):
            rifflelab.fit(rows)


def test_rows_keep_what_a_column_can_only_caution_about(database):
    table = rifflelab.add("me", SMALL, database=database, separated=True, simulated=True)
    by_rows, by_name = rifflelab.fit(table, name="me"), rifflelab.fit("me", database=database)
    assert (by_rows.cuts, by_rows.simulated, by_rows.cautions) == (None, True, by_name.cautions)
    assert by_rows.places == by_name.places == (1, 2, 3, 4)
    simulated, separated, *_ = rifflelab.fit(table.pattern.dropna()).cautions
    assert "has simulated riffles" in simulated
    assert "separated halves" in separated
