"""Cells that people leave out because they repeat, and dates that can be read in several ways."""

import datetime
import re

import pytest
from riffle_samples import P, Q, R, accepted, everyone, lines, patterns, refused

from rifflelab.workflows.recording.browsing import recordings_of

[S] = patterns(1, seed=5)
CLASS = {"Ann": [P, Q], "Bob": [R, S]}
NAMES_ONCE = lines(
    "name,date,pattern", f"Ann,2026-03-04,{P}", f",,{Q}", f"Bob,2026-03-05,{R}", f",,{S}"
)


def days(database, who="me"):
    return [one.sitting.date.isoformat() for one in recordings_of(database, who)]


@pytest.mark.parametrize(
    "mark", ['""""', '"', "''", "〃", "”", '"-""-"', "ditto", "Same", "^", "-||-", "=", "s.o."]
)
def test_a_ditto_mark_repeats_the_cell_above(run, import_, database, mark):
    accepted(import_(NAMES_ONCE.replace("\n,,", f"\n{mark},{mark},")))
    assert everyone(run) == CLASS
    assert days(database, "Bob") == ["2026-03-05"] * 2


def test_bare_ditto_marks_do_not_pair_up_beside_quoted_cells(run, import_):
    rows = [f'Ann,{P},"slow, careful"', f'",{Q},', f'",{R},"', f'"Lee, Bob",{S},", and so on"']
    accepted(import_(lines("name,pattern,note", *rows)))
    assert everyone(run) == {"Ann": [P, Q, R], "Lee, Bob": [S]}


def test_a_data_frames_ids_and_dates(run, import_, database):
    accepted(import_(f'[{{"name": 101.0, "date": 1772582400000, "pattern": "{P}"}}]', who=()))
    assert days(database, "101") == ["2026-03-04"]


def test_a_ditto_mark_with_nothing_above_is_refused(import_):
    assert "line 2: It has a ditto mark" in refused(import_(lines("name,pattern", f"ditto,{P}")))


@pytest.mark.parametrize("blank", ["", "-", "NA", "nan"])
def test_rows_with_no_name_are_named_and_the_advice_gives_them_to_the_name_above(
    run, import_, database, blank
):
    table = NAMES_ONCE.replace("\n,", f"\n{blank},")
    assert "--fill-down" in refused(import_(table, who=()))
    assert "no name in line 3 and line 5" in accepted(import_(table, "--dry-run"))
    advice = accepted(import_(table))
    assert "no name in line 3 and line 5, so you got 2" in advice
    accepted(run(*re.search("`rifflelab (remove .*?)`", advice)[1].split()))
    assert "Caution" not in accepted(import_(table, "--fill-down"))
    assert {name: theirs for name, theirs in everyone(run).items() if theirs} == CLASS
    assert days(database, "Ann") == ["2026-03-04"] * 2


def test_a_name_may_have_a_row_to_itself(run, import_):
    table = lines("name,pattern", "Ann,", f",{P}", f",{Q}", "Bob,", f",{R}")
    assert "--fill-down" in refused(import_(table))
    accepted(import_(table, "--fill-down"))
    assert everyone(run) == {"Ann": [P, Q], "Bob": [R]}


def test_a_name_that_the_option_replaces_gets_a_caution(import_):
    said = accepted(import_(lines("name,pattern", f"Ben,{P}")))
    assert "Caution: The file names Ben, but its riffles go to me" in said


def dated(*dates):
    return lines("date,pattern", *map(",".join, zip(dates, [P, Q], strict=False)))


@pytest.mark.parametrize("text", ["24/03/04", "24-03-04", "24.3.04", "24-Mar-04", "240304"])
def test_a_two_digit_year_at_either_end_is_asked_about(run, import_, database, text):
    question = "24 March 2004 or 4 March 2024?"
    assert question in refused(import_(dated(text)))
    assert question in refused(run("add", "me", P, "--date", text))
    assert "is 4 March 2024" in accepted(import_(dated(text), "--dates", "year-first"))
    assert days(database) == ["2024-03-04"]


@pytest.mark.parametrize(
    ("dates", "read", "in_words"),
    [
        (["04/03/25", "15/03/25"], ["2025-03-04", "2025-03-15"], "04/03/25 is 4 March 2025"),
        (["25/03/24"], ["2024-03-25"], "25/03/24 is 25 March 2024"),
        (["25-Mar-24"], ["2024-03-25"], "25-Mar-24 is 25 March 2024"),
        (["3/4/25", "3/25/25"], ["2025-03-04", "2025-03-25"], "3/4/25 is 4 March 2025"),
        (["04/03/2025", "2025-01-02"], None, "4 March 2025 or 3 April 2025?"),
        (["15/03/25", "2025-01-02"], ["2025-03-15", "2025-01-02"], "15/03/25 is 15 March 2025"),
    ],
)
def test_a_date_in_doubt_is_read_back_in_words(import_, database, dates, read, in_words):
    outcome = import_(dated(*dates))
    assert in_words in (accepted if read else refused)(outcome)
    assert read is None or days(database) == read


def test_a_day_that_is_still_to_come_is_refused(run, import_):
    tomorrow = datetime.date.today() + datetime.timedelta(1)
    accepted(run("add", "me", P, "--date", tomorrow))
    for outcome in (
        run("add", "me", Q, "--date", "2999-01-31"),
        run("edit", "--sitting", 1, "--date", "2999-01-31"),
        import_(dated("2999-01-31")),
    ):
        assert "31 January 2999 is still to come" in refused(outcome)


def test_an_export_with_such_a_day_still_opens(run, import_, tmp_path):
    accepted(run("add", "me", P, "--date", "2025-01-31"))
    accepted(run("export", "-o", export := tmp_path / "out.csv"))
    export.write_bytes(export.read_bytes().replace(b"2025-", b"2999-"))
    accepted(run("--db", tmp_path / "other.db", "import", export))
    assert days(tmp_path / "other.db") == ["2999-01-31"]


def test_names_that_differ_only_in_punctuation_get_a_caution(import_):
    said = accepted(import_(lines("name,pattern", f"Ann,{P}", f"Ann.,{Q}", f"Anna,{R}")))
    assert "Caution: The file names 'Ann' and 'Ann.' as different people" in said
