"""Several files, or a folder."""

import pytest
from riffle_samples import P, Q, R, accepted, everyone, lines, patterns, refused

[S] = patterns(1, seed=5)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def holding(files):
        for name, content in files.items():
            (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return "class"

    return holding


def test_each_file_goes_to_the_name_in_it_or_else_the_one_on_it(run, folder, workbook):
    files = {
        "Ann_Lee.txt": lines(P),
        "Bob's riffles.xlsx": workbook(Sheet=[[Q]]),
        "Cy/riffles.txt": lines(R),
        "Homework.csv": lines("name,pattern", f"Di,{S}"),
        "README.txt": "Hand these in by Friday.\n",
        "deck.jpg": b"\xff\xd8\x00",
        "~$Bob's riffles.xlsx": b"\x00",
        ".DS_Store": b"\x00",
    }
    told = run("import", folder(files), "--json").json
    assert everyone(run) == {"Ann Lee": [P], "Bob": [Q], "Cy": [R], "Di": [S]}
    assert (told["added"], [one["added"] for one in told["files"]]) == (4, [1] * 4)
    assert told["unused_files"] == ["class/deck.jpg", "class/README.txt"]
    assert "Nothing new in 4 files" in accepted(run("import", "class"))


def test_one_persons_files_are_stored_in_the_order_of_their_numbers(run, folder):
    files = {"week 10.txt": R, "week 2.txt": Q, "week 1.txt": P}
    assert "Whose riffle is this?" in refused(run("import", folder(files)))
    assert "Caution" not in accepted(run("import", "class", "--shuffler", "me"))
    assert everyone(run) == {"me": [P, Q, R]}


def test_one_shuffler_for_a_class_takes_no_named_row_and_gets_a_caution(run, folder):
    folder({"ann.txt": P, "bob.txt": Q, "cy.csv": lines("name,pattern", f"Cy,{R}")})
    said = accepted(
        run("import", "class/ann.txt", "class/bob.txt", "class/cy.csv", "--shuffler", "me")
    )
    assert "Caution: The files are called ann and bob" in said
    assert everyone(run) == {"me": [P, Q], "Cy": [R]}


def test_a_bad_file_stops_them_all_unless_it_is_skipped(run, folder, database):
    folder({"ann.txt": P, "bob.txt": lines(Q, R[1:], S), "cy.xlsx": b"PK\x03\x04"})
    message = refused(run("import", "class"))
    assert all(part in message for part in ("bob.txt", "line 2", "cy.xlsx", "--skip-bad"))
    assert not database.exists()
    assert "cy.xlsx: It is not an xlsx workbook" in accepted(run("import", "class", "--skip-bad"))
    assert everyone(run) == {"ann": [P], "bob": [Q, S]}


@pytest.mark.parametrize("has_database", [False, True])
def test_a_copy_counts_once_and_a_dry_run_knows_it(run, folder, database, has_database):
    if has_database:
        accepted(run("add", "Di", S))
    before = database.read_bytes() if has_database else None
    folder({"Ann.txt": lines(P, Q), "Ann (1).txt": lines(P, Q), "Copy of Ann.txt": lines(P, Q, R)})
    preview = run("import", "class", "--dry-run", "--json").json
    assert (database.read_bytes() if database.exists() else None) == before
    assert preview["added"] == run("import", "class", "class/Ann.txt", "--json").json["added"] == 3
    assert everyone(run)["Ann"] == [P, Q, R]


def test_a_folder_with_no_riffles_says_so(run, folder):
    assert "no file of riffles" in refused(run("import", folder({"deck.pdf": b"\xff"})))


@pytest.mark.parametrize(
    "names",
    [
        ["Submissions/Ann.txt", "Submissions/Bob.txt"],
        ["Maths/Ann.txt", "Physics/Bob.txt"],
        ["Ann/fast.txt", "Bob/Mischen.txt"],
        [
            "Ann_123456_assignsubmission_file_/data.txt",
            "Bob_123457_assignsubmission_file_/data.txt",
        ],
        ["Ann - Sheet1.csv", "Riffle homework - Bob.csv"],
        ["riffles_Ann.txt", "Bob_final.txt"],
    ],
    ids=lambda names: names[0],
)
def test_the_name_is_found_on_the_file_or_its_folder(run, folder, names):
    accepted(run("import", folder(dict(zip(names, [P, Q], strict=True)))))
    assert everyone(run) == {"Ann": [P], "Bob": [Q]}


def test_the_names_that_were_not_used_get_a_caution(run, folder):
    said = accepted(run("import", folder({"Oak/Ann.txt": P, "Oak/Bob.txt": Q})))
    assert "Caution: Files or folders are also called Oak" in said


def test_files_with_no_names_can_be_kept_apart(run, folder):
    assert "--labels names" in refused(run("import", folder({"1/data.txt": P, "2/data.txt": Q})))
    accepted(run("import", "class", "--labels", "names"))
    assert everyone(run) == {"1 data": [P], "2 data": [Q]}


@pytest.mark.parametrize("name", ["summary.csv", "marks.csv"])
def test_a_summary_of_the_other_files_is_passed_over(run, folder, name):
    files = {"Ann.txt": P, "Bob.txt": Q, name: lines("name,cut", "Ann,25", "Bob,26")}
    assert run("import", folder(files), "--json").json["unused_files"] == [f"class/{name}"]
    assert everyone(run) == {"Ann": [P], "Bob": [Q]}


def test_a_first_deck_of_51_is_named_by_its_line_and_its_shuffler(run, tmp_path):
    (path := tmp_path / "class.csv").write_text(f"name,pattern\nAnn,{P}\nDi,{Q[1:]}\n")
    [caution] = run("import", path, "--json").json["cautions"]
    assert caution.startswith("In line 3, for Di: That is 51 cards")
