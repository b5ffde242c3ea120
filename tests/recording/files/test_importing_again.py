"""A file that comes back changed, or to a store that has changed: nothing doubled, nothing lost."""

import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    R,
    accepted,
    after,
    chain,
    line,
    lines,
    patterns,
    refused,
    spelt,
    stored,
)

S, U, V = patterns(3, seed=5)
NOBODY = ()


def everyone(run, *database):
    listed = run(*database, "list", "--json").json["shufflers"]
    return {one["name"]: one["recordings"] for one in listed}


def mistyped(pattern):
    place = pattern.index("TB", 20)
    return f"{pattern[:place]}BT{pattern[place + 2 :]}"


@pytest.mark.parametrize("rows", [[P, Q, R], ["cut 25", "cut 26", "cut 24"]], ids=["full", "cuts"])
@pytest.mark.parametrize("named_in_file", [True, False])
@pytest.mark.parametrize(
    "change", [("rename", "ann", "anne"), ("edit", "--sitting", 1, "--shuffler", "anne")]
)
def test_a_file_is_recognised_after_its_shuffler_changed(run, import_, rows, named_in_file, change):
    def import_rows(count):
        if named_in_file:
            return import_(lines("name,pattern", *(f"ann,{r}" for r in rows[:count])), who=NOBODY)
        return import_(lines(*rows[:count]), who=("--shuffler", "ann"))

    accepted(import_rows(2))
    accepted(run(*change))
    again = accepted(import_rows(2))
    assert "Nothing new" in again
    assert "stored under anne" in again
    assert "verdict anne" in accepted(import_rows(3))
    assert everyone(run) == {"anne": 3}


def test_a_renamed_shufflers_new_day_follows_the_old_ones(run, import_):
    table = ["name,date,pattern", f"ann,2025-03-04,{P}", f"ann,2025-03-05,{Q}"]
    accepted(import_(lines(*table[:2]), who=NOBODY))
    accepted(run("rename", "ann", "anne"))
    accepted(import_(lines(*table), who=NOBODY))
    assert everyone(run) == {"anne": 2}


@pytest.mark.parametrize("rows", [[P, Q, R], ["cut 25", "cut 26", "cut 24"]], ids=["full", "cuts"])
def test_a_file_that_gains_a_second_name_adds_only_the_new_rows(run, import_, rows):
    table = ["name,pattern", f"ann,{rows[0]}", f"ann,{rows[1]}", f"bob,{rows[2]}"]
    accepted(import_(lines(*table[:3])))
    accepted(import_(lines(*table)))
    assert everyone(run) == {"me": 2, "bob": 1}


def test_a_file_that_gains_a_column_of_names_adds_only_the_new_rows(run, import_):
    accepted(import_(lines(P, "cut 25", Q)))
    table = lines("name,pattern", f"ann,{P}", "ann,cut 25", f"ann,{Q}", f"bob,{R}")
    assert "stored under me" in accepted(import_(table, who=NOBODY))
    assert everyone(run) == {"me": 3, "bob": 1}


def test_a_class_that_was_stored_as_one_can_be_removed_and_imported_by_name(run, import_):
    accepted(import_(lines(P, Q)))
    table = lines("name,pattern", f"ann,{P}", f"bob,{Q}")
    assert "remove --sitting 1" in accepted(import_(table, who=NOBODY))
    accepted(run("remove", "--sitting", 1))
    accepted(import_(table, who=NOBODY))
    assert everyone(run) == {"me": 0, "ann": 1, "bob": 1}


def test_a_copy_that_is_asked_for_by_name_is_made_and_pointed_out(run, import_):
    accepted(import_(lines(P, Q)))
    assert "also stored under me" in accepted(import_(lines(P, Q), who=("--shuffler", "bob")))
    assert everyone(run) == {"me": 2, "bob": 2}


def test_a_mended_typo_names_the_recording_that_it_replaces(run, import_):
    accepted(import_(lines(P, mistyped(Q), R), "--date", "2025-03-04"))
    accepted(run("add", "me", S, "--date", "2025-03-04"))
    mended = (lines(P, Q, R), "--date", "2025-03-04")
    assert import_(*mended, "--dry-run", "--json").json["no_longer_in_file"] == [2]
    assert "rifflelab remove 2\n" in accepted(import_(*mended))
    accepted(run("remove", 2))
    assert "remove" not in accepted(import_(*mended))
    assert stored(run) == [P, Q, R, S]


def test_a_typo_is_noticed_in_a_file_of_one_row_but_a_reused_file_name_is_not_one(import_):
    accepted(import_(mistyped(P)))
    assert import_(P, "--json").json["no_longer_in_file"] == [1]
    assert import_(lines(Q, R), "--json").json["no_longer_in_file"] == []


def test_a_mended_order_replaces_the_step_into_it_and_the_step_out_of_it(run, import_):
    orders = ["1 2 3 4 5 6", "1 4 2 5 3 6", "5 1 4 2 3 6", "2 5 3 1 6 4"]
    tail = " " + line(map(str, range(7, 25)))
    accepted(import_(lines(*(order + tail for order in orders))))
    orders[1] = "1 4 5 2 3 6"
    assert "remove 1 2\n" in accepted(import_(lines(*(order + tail for order in orders))))
    accepted(run("remove", 1, 2))
    assert [one[:6] for one in stored(run)] == ["TBBTTB", "BTTBBB", "BTBTBT"]


def test_a_mended_chain_is_in_its_own_order_and_goes_on_from_its_end(run, import_):
    orders = chain(SORTED, [P, Q, R, S])
    short = [order[1:] if n == 2 else order for n, order in enumerate(orders)]
    accepted(import_(lines(*map(line, short)), "--skip-bad"))
    accepted(import_(lines(*map(line, orders))))
    accepted(run("add", "me", line(after(orders[-1], U))))
    assert stored(run) == [P, Q, R, S, U]
    assert "Recording 2 starts from" in refused(run("edit", 4, line(after(orders[2], V))))


def test_rows_mended_one_at_a_time_each_take_their_own_place(run, import_):
    whole = [P, Q, R, S, U]
    for bad in ({0, 1, 2, 3}, {0, 1, 3}, {0, 3}, set()):
        rows = [one[1:] if n in bad else one for n, one in enumerate(whole)]
        accepted(import_(lines(*rows), "--skip-bad", "--cards", 52))
    assert stored(run) == whole


def test_a_whole_sitting_is_advised_to_be_turned_only_when_all_of_it_differs(run, import_):
    def table(*tops):
        rows = zip((P, Q), tops, strict=True)
        return lines("pattern,top,read", *(f"{spelt(p, 'L', 'R')},{t},top-first" for p, t in rows))

    accepted(import_(table("L", "L")))
    assert "edit --sitting 1 --swap-halves" in accepted(import_(table("R", "R")))
    report = accepted(import_(table("L", "R")))
    assert "edit 2 --swap-halves" in report
    assert "--sitting" not in report


def test_a_row_that_was_edited_stays_with_no_advice_to_turn_it(run, import_):
    accepted(import_(lines(P, Q)))
    accepted(run("edit", 2, R))
    assert "--reverse" not in accepted(import_(lines(P, Q)))
    assert stored(run) == [P, R]


def test_a_date_that_was_mended_in_the_file_is_pointed_out(import_):
    accepted(import_(lines("pattern,date", f"{P},2025-03-04")))
    report = accepted(import_(lines("pattern,date", f"{P},2025-03-05")))
    assert "edit --sitting 1 --date 2025-03-05" in report


@pytest.fixture
def pooled(tmp_path):
    return ("--db", tmp_path / "pooled.db")


@pytest.fixture
def export(run, tmp_path):
    def export_now(*database):
        file = tmp_path / f"export-{len(list(tmp_path.glob('export-*')))}.csv"
        accepted(run(*database, "export", "-o", file))
        return file

    return export_now


def patterns_in(run, database, who="me"):
    return [one["pattern"] for one in run(*database, "list", who, "--json").json["riffles"]]


def test_an_export_is_recognised_under_any_name(run, pooled, export):
    for text in (P, "cut 25"):
        accepted(run("add", "me", text))
    before = export()
    accepted(run(*pooled, "import", before))
    accepted(run("rename", "me", "ann"))
    assert "Nothing new" in accepted(run("import", before))
    assert "Nothing new" in accepted(run(*pooled, "import", export()))
    assert "Nothing new" in accepted(run(*pooled, "import", before, "--shuffler", "bob"))
    assert (everyone(run), everyone(run, *pooled)) == ({"ann": 2}, {"me": 2})


def test_two_students_with_the_same_cuts_both_count(run, tmp_path, pooled, export):
    (tmp_path / "cuts.txt").write_text(lines("cut 26", "cut 25"))
    for name in ("ann", "bob"):
        own = ("--db", tmp_path / f"{name}.db")
        accepted(run(*own, "import", tmp_path / "cuts.txt", "--shuffler", name))
        accepted(run(*pooled, "import", export(*own)))
    assert everyone(run, *pooled) == {"ann": 2, "bob": 2}


def test_a_correction_in_a_later_export_is_taken_and_an_earlier_one_undoes_nothing(
    run, pooled, export
):
    for pattern in (P, Q):
        accepted(run("add", "me", pattern))
    earlier = export()
    accepted(run(*pooled, "import", earlier))
    accepted(run("edit", 2, R, "--note", "misread"))
    later = export()
    assert run(*pooled, "import", later, "--dry-run", "--json").json["corrected"] == [2]
    assert patterns_in(run, pooled) == [P, Q]
    reports = [accepted(run(*pooled, "import", file)) for file in (later, earlier, later)]
    assert ["Corrected recording 2" in report for report in reports] == [True, False, False]
    assert "--reverse" not in "".join(reports)
    assert patterns_in(run, pooled) == [P, R]
    shown = run(*pooled, "show", 2, "--json").json
    assert (shown["note"], [one["typed_before"] for one in shown["corrections"]]) == (
        "misread",
        [Q],
    )


def test_a_later_export_corrects_a_decks_size_and_names_what_was_removed(run, pooled, export):
    for pattern in (P[1:], Q[1:]):
        accepted(run("add", "me", pattern))
    accepted(run(*pooled, "import", export()))
    accepted(run("edit", 1, P, "--cards", 52))
    accepted(run("remove", 2))
    assert "remove 2\n" in accepted(run(*pooled, "import", export()))
    assert patterns_in(run, pooled) == [P, Q[1:]]


def test_a_recording_edited_on_both_sides_stays_and_the_command_is_given(run, pooled, export):
    accepted(run("add", "me", P))
    accepted(run(*pooled, "import", export()))
    accepted(run("edit", 1, Q))
    accepted(run(*pooled, "edit", 1, R))
    assert f"rifflelab edit 1 {Q}" in accepted(run(*pooled, "import", export()))
    assert patterns_in(run, pooled) == [R]


def test_pasted_exports_count_a_corrected_recording_once(run, import_, pooled, tmp_path):
    accepted(run("add", "me", P))
    earlier = accepted(run("export"))
    accepted(run("edit", 1, Q))
    (tmp_path / "both.csv").write_text(accepted(run("export")) + earlier)
    accepted(run(*pooled, "import", tmp_path / "both.csv"))
    assert patterns_in(run, pooled) == [Q]
    assert "rifflelab_key" in refused(import_(earlier + earlier.replace(P, R)))
