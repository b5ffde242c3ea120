import csv
import io

import pytest
from riffle_samples import SORTED, P, Q, R, accepted, after, line, refused, spelt, stored

from rifflelab.workflows.recording.adding import store_simulated

ACTIVE_TEXT = ['=HYPERLINK("x")', "+1", "-1", "@SUM(A1)", "'quoted", "# no", 'a,"b"\nc', "é ♠"]


def add_chain(run, *riffles):
    for count in range(1, len(riffles) + 1):
        start = ("--start", "sorted") if count == 1 else ()
        accepted(run("add", "me", line(after(SORTED, *riffles[:count])), *start))


def test_show_draws_the_interleave(run):
    accepted(run("add", "me", "TBBTTB"))
    assert "top half     |..||.\nbottom half  .||..|" in accepted(run("show", 1))


def test_an_edit_keeps_the_id_the_way_of_reading_and_the_old_text(run):
    accepted(run("add", "me", spelt(P, "L", "R")[::-1], "--top", "L", "--read", "drop-order"))
    assert "51 cards" in refused(run("edit", 1, spelt(Q, "L", "R")[1:]))
    accepted(run("edit", 1, spelt(Q, "L", "R")[::-1], "--note", "misread"))
    shown = run("show", 1, "--json").json
    assert (shown["riffles"][0]["pattern"], shown["note"]) == (Q, "misread")
    assert shown["corrections"][0]["typed_before"] == spelt(P, "L", "R")[::-1]


def test_a_first_riffle_that_was_a_card_short_can_be_given_its_real_size(run):
    assert "taken to have 51 cards" in accepted(run("add", "me", P[1:]))
    accepted(run("edit", 1, P, "--cards", 52))
    accepted(run("add", "me", Q))
    assert stored(run) == [P, Q]


def test_a_whole_sitting_is_reversed_or_swapped_and_its_answers_are_asked_again(run):
    for pattern in (P, Q):
        accepted(run("add", "me", spelt(pattern, "L", "R"), "--top", "L", "--read", "top-first"))
    accepted(run("add", "me", "cut 20"))
    accepted(run("edit", "--sitting", 1, "--reverse"))
    assert stored(run) == [P[::-1], Q[::-1], None]
    accepted(run("edit", "--sitting", 1, "--reverse", "--swap-halves"))
    listed = run("list", "me", "--json").json
    assert stored(run) == [spelt(P, "B", "T"), spelt(Q, "B", "T"), None]
    assert (listed["riffles"][2]["cut"], listed["sittings"][0]["top_hand"]) == (32, "right")
    assert "Which symbol" in refused(run("add", "me", spelt(R, "L", "R")))


def test_a_chain_read_from_the_wrong_end_is_reversed_whole(run):
    accepted(run("add", "me", line(after(SORTED, P)[::-1]), "--start", line(SORTED[::-1])))
    accepted(run("add", "me", line(after(SORTED, P, Q)[::-1])))
    assert stored(run) != [P, Q]
    accepted(run("edit", "--sitting", 1, "--reverse"))
    assert stored(run) == [P, Q]


def test_editing_an_order_in_a_chain_changes_the_step_after_it_too(run):
    # Neighbours swapped in the middle order, in a way that leaves both steps riffles.
    accepted(run("add", "me", "1 4 2 5 3 6"))
    accepted(run("add", "me", "5 1 4 2 3 6"))
    assert stored(run) == ["TBTBTB", "BTTTBB"]
    assert "Recording 2 now starts" in accepted(run("edit", 1, "1 4 5 2 3 6"))
    assert stored(run) == ["TBBTTB", "BTTBBB"]


def test_an_edit_that_would_break_a_chain_changes_nothing(run):
    add_chain(run, P, Q)
    assert "Recording 2 starts from this order" in refused(run("edit", 1, line(after(SORTED, R))))
    assert "Edit that one" in refused(run("edit", 2, "--reverse"))
    assert stored(run) == [P, Q]


def test_removal_is_undone_by_restore(run):
    for pattern in (P, Q, R):
        accepted(run("add", "me", pattern))
    assert "restore 2" in accepted(run("remove", 2))
    assert stored(run) == [P, R]
    assert Q in accepted(run("list", "me", "--removed"))
    assert "no recording 9" in refused(run("remove", 1, 9))
    assert run("remove", "--sitting", 1, "--json").json == {"removed": [1, 3]}
    accepted(run("restore", "--sitting", 1))
    assert stored(run) == [P, R]
    accepted(run("restore", 2))
    assert stored(run) == [P, Q, R]


def test_a_shuffler_is_renamed_and_a_sitting_moved(run):
    accepted(run("add", "mee", P))
    accepted(run("add", "trainee", Q))
    assert "already a shuffler" in refused(run("rename", "mee", "Trainee"))
    accepted(run("rename", "MEE", "me"))
    accepted(run("edit", "--sitting", 2, "--shuffler", "@ME", "--deck", "old"))
    assert stored(run) == [P, Q]
    assert [one["name"] for one in run("list", "--json").json["shufflers"]] == ["me"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([1], "What should change"),
        (["--reverse"], "either"),
        ([1, "--sitting", 1, "--reverse"], "either"),
        ([1, "--deck", "old"], "--sitting 1"),
        (["--sitting", 1, "--top", "B"], "A whole sitting takes"),
        (["--sitting", 5, "--reverse"], "no sitting 5"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(run, arguments, message):
    accepted(run("add", "me", P))
    assert message in refused(run("edit", *arguments))


def everything(run, *database):
    """Each recording as `show` has it, without the ids, which another database gives anew."""
    found = []
    for shuffler in run(*database, "list", "--json").json["shufflers"]:
        listed = run(*database, "list", "--json", "--", shuffler["name"]).json
        sittings = [sitting["id"] for sitting in listed["sittings"]]
        for recording in dict.fromkeys(riffle["recording"] for riffle in listed["riffles"]):
            shown = run(*database, "show", recording, "--json").json
            shown["sitting"]["id"] = sittings.index(shown["sitting"]["id"])
            shown["riffles"] = [(one["pattern"], one["cut"]) for one in shown["riffles"]]
            found.append(shown | {"recording": None, "corrections": None})
    return found


@pytest.fixture
def varied(run, database):
    add_chain(run, P, Q)
    accepted(run("add", "me", line(after(SORTED, P)), "--start", "sorted", "--riffles", 3))
    accepted(run("add", "me", "cut 24"))
    accepted(run("add", "me", R, "--separated", "--technique", "mash"))
    accepted(run("add", "me", "010011", "--top", "1", "--read", "drop-order", "--cards", 6))
    accepted(run("add", "trainee", "LRRL", "--top", "R", "--read", "drop-order"))
    accepted(run("edit", "--sitting", 4, "--reverse", "--note", "-sticky"))
    for text in ACTIVE_TEXT:
        accepted(run("add", "=me", P, f"--note={text}", f"--deck={text}"))
    store_simulated(database, "demo", [P, P])


@pytest.mark.usefixtures("varied")
@pytest.mark.parametrize("name", ["class.csv", "class.jsonl"])
def test_an_export_imports_back_whole_and_only_once(run, tmp_path, name):
    file, pooled = tmp_path / name, ("--db", tmp_path / "pooled.db")
    accepted(run("export", "-o", file))
    accepted(run(*pooled, "import", file))
    assert len(everything(run)) == 17
    assert everything(run, *pooled) == everything(run)
    assert "Nothing new" in accepted(run(*pooled, "import", file))
    assert "Nothing new" in accepted(run("import", file))
    assert "already exists" in refused(run("export", "-o", file))


@pytest.mark.usefixtures("varied")
def test_no_exported_cell_is_a_formula(run):
    cells = [cell for row in csv.reader(io.StringIO(accepted(run("export")))) for cell in row]
    assert "'=me" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_two_exports_pasted_together_count_each_recording_once(run, tmp_path):
    exports = []
    for pattern in (P, P):
        accepted(run("add", "me", pattern))
        exports.append(accepted(run("export")))
    (tmp_path / "both.csv").write_text("".join(exports))
    assert (
        run("--db", tmp_path / "new.db", "import", tmp_path / "both.csv", "--json").json["added"]
        == 2
    )


def test_a_backup_is_a_whole_database_and_replaces_no_file(run, database):
    accepted(run("add", "me", P))
    first, second = (run("backup", "--json").json["file"] for _ in range(2))
    assert first != second
    assert "already exists" in refused(run("backup", database))
    assert "Cannot write" in refused(run("backup", database.parent / "none" / "copy.db"))
    assert run("--db", first, "list", "me", "--json").json["riffles"][0]["pattern"] == P


@pytest.mark.parametrize("command", [["backup"], ["export", "--format", "csv", "-o"]])
def test_a_missing_folder_is_not_taken_for_a_files_name(run, tmp_path, command):
    accepted(run("add", "me", P))
    assert "folder" in refused(run(*command, f"{tmp_path}/copies/"))
    assert not (tmp_path / "copies").exists()


def test_a_backup_into_a_folder_is_named_after_the_database(run, tmp_path):
    accepted(run("add", "me", P))
    (tmp_path / "copies").mkdir()
    accepted(run("backup", f"{tmp_path}/copies/"))
    assert len(list(tmp_path.glob("copies/riffles.backup-*.db"))) == 1


def test_an_edit_that_changes_nothing_does_not_say_edited(run):
    add_chain(run, P)
    for subject in ([1], ["--sitting", 1]):
        assert "shows which half" in refused(run("edit", *subject, "--swap-halves"))
    accepted(run("add", "me", "cut 20"))
    assert "no direction" in refused(run("edit", 2, "--reverse"))
    assert accepted(run("edit", 2, "cut 20")).startswith("Nothing changed")
    assert [run("show", one, "--json").json["corrections"] for one in (1, 2)] == [[], []]
    assert "1 recording stayed" in accepted(run("edit", "--sitting", 1, "--swap-halves"))
