"""What a spreadsheet holds beside its recordings is passed over, and named."""

import io
import zipfile

import openpyxl
import pytest
from riffle_samples import (
    P,
    Q,
    R,
    accepted,
    csv,
    cuts,
    everyone,
    lines,
    packets,
    patterns,
    refused,
    stored,
)

[S] = patterns(1, seed=5)
NOBODY = ()
DATA = [["name", "pattern"], ["Ann", P], ["Ann", Q], ["Bob", R]]
CLASS = {"Ann": [P, Q], "Bob": [R]}


@pytest.mark.parametrize("as_workbook", [False, True])
@pytest.mark.parametrize(
    "footer",
    [
        [["Total", 42]],
        [["TOTAL:", 42]],
        [["Class average", 21]],
        [["Mean", 21.5], ["SD", 1.41]],
        [["Min", 20], ["Max", 22]],
        [["Átlag", 21]],
        [["", 42]],
        [["", 21]],
        [[], ["Summary"], ["Ann", 21], ["Bob", 30]],
    ],
    ids=str,
)
def test_a_total_or_an_average_is_no_cut(run, import_, workbook, footer, as_workbook):
    table = [["trial", "cut"], [1, 20], [2, 22], *footer]
    said = accepted(import_(workbook(Sheet=table) if as_workbook else csv(table)))
    assert cuts(run) == [20, 22]
    assert f"totals or averages: {'row' if as_workbook else 'line'} {4 + (not footer[0])}" in said


@pytest.mark.parametrize(
    "text",
    [
        lines("cut", 20, 22, "Total 42"),
        lines("cut", 20, 22, "Total,42"),
        lines("cut", 20, 22, 42),
        lines("name,cut", "me,20", "me,22", "Whole class,21", "Highest,22"),
        lines("trial,cut", "1,20", "2,22", "n,2"),
        lines("cut,trial", "20,1", "22,2", "21,Average"),
        lines("cut,name", "20,me", "22,me", "21,Average"),
        lines("name,trial,cut", "me,1,20", "me,2,22", "me,Mean,21"),
        lines("trial,cut", "1,2.0E+01", "2,2.2E+01", "Total,4.2E+01"),
        lines("trial,cut", ",20", ",22", ",42"),
        lines("cut 20", "cut 22", "Average cut 21"),
        lines(",cut", "0,20", "1,22", "mean,21.0"),
        lines("name,cut", "me,20", "me total,20", "me,22", "Gesamt,42"),
        lines("name,cut", "me,20", "me,22", "Max,22"),
        lines("Riffle 1: cut 20", "Riffle 2: cut 22", "Total: cut 42"),
        lines("trial,cut", "Average,21", "1,20", "2,22"),
        lines("name,cut", "me,20", "me,22", "me Ergebnis,42", "Klassenschnitt,21"),
        lines("name,cut", "me,20", "me,22", "", "Keskiarvo,21"),
        lines("name,cut", "me,20", "me,22", "Yhteensä,42"),
        lines("name,cut", "me,20", "me,22", "Mean,21", "SD,1"),
        lines("name,cut 1,cut 2", "me,20,22", "Average,20,22"),
    ],
)
def test_nor_in_any_other_list_of_cuts(run, import_, text):
    assert "totals or averages" in accepted(import_(text))
    assert everyone(run).keys() == {"me"}
    assert cuts(run) == [20, 22]


@pytest.mark.parametrize(
    "table",
    [
        lines("name,cut", "Ann,24", "Ann,26", ",50", "Bob,27", "Bob,29", ",56"),
        lines("name,cut", "Ann,24", "Ann,26", ",25", "Bob,27", "Bob,29", ",28"),
        lines(
            "name,cut", "Ann,24", "Ann,26", "Bob,27", "Bob,29", "", "name,cut", "Ann,25", "Bob,28"
        ),
        lines("name,cut,,name,cut", "Ann,24,,Ann,25", "Ann,26,,Bob,28", "Bob,27", "Bob,29"),
    ],
    ids=["totals", "means", "a table below", "a table beside"],
)
def test_nor_is_each_persons_own(run, import_, table):
    assert "totals or averages" in accepted(import_(table))
    assert {who: cuts(run, who) for who in everyone(run)} == {"Ann": [24, 26], "Bob": [27, 29]}


def test_nor_is_a_table_of_frequencies(run, import_, workbook):
    counts = [["Cut", "Frequency"], [20, 2], [21, 0], [22, 1]]
    assert "how often each cut came up" in refused(import_(csv(counts)))
    accepted(import_(workbook(Data=[["trial", "cut"], [1, 20], [2, 22], [3, 20]], Chart=counts)))
    assert cuts(run) == [20, 22, 20]


@pytest.mark.parametrize("footer", [["Number of riffles,1"], ["Summary", f"Best riffle,{P}"]])
def test_a_block_of_figures_under_a_single_riffle(run, import_, footer):
    accepted(import_(lines("trial,pattern", f"1,{P}", "", *footer)))
    assert stored(run) == [P]


@pytest.mark.parametrize(
    "footer", ["Average,,26", ",Average,26", "Total,2,52", "Mean,#DIV/0!,26", "Mean,,3E+01"]
)
def test_nor_below_riffles(run, import_, footer):
    rows = [f"{n},{one},{one.count('T')}" for n, one in enumerate([P, Q], 1)]
    assert "averages: line 4" in accepted(import_(lines("trial,pattern,cut", *rows, footer)))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("label", ["Keskiarvo", "Row 99"])
@pytest.mark.parametrize("heading", ["name", "id"])
def test_nor_under_any_name_if_it_is_the_mean_and_has_no_riffle(run, import_, heading, label):
    rows = [f"{name},{one},{one.count('T')}" for name, one in (("Ann", P), ("Bob", Q))]
    mean = (P + Q).count("T") // 2
    accepted(import_(lines(f"{heading},pattern,cut", *rows, f"{label},,{mean}")))
    assert everyone(run) == ({"Ann": [P], "Bob": [Q]} if heading == "name" else {"me": [P, Q]})


@pytest.mark.parametrize(
    "text",
    [
        csv([*packets(one), 52] for one in (Q, R)),
        csv([n, *packets(one), 52] for n, one in enumerate((Q, R), 1)),
        "riffle,size\n"
        + "".join(
            csv([*([n, size] for size in packets(one)), ["", 52]]) for n, one in enumerate((Q, R))
        ),
    ],
    ids=["last column", "numbered rows", "a packet a row"],
)
def test_a_total_is_no_packet(run, import_, text):
    assert "totals or averages" in accepted(import_(text, "--first", "top", "--read", "top-first"))
    assert stored(run) == [Q, R]


def test_a_sheet_of_each_persons_mean_cut_is_a_summary_by_any_name(run, import_, workbook):
    data = [["name", "cut"], ["Ann", 25], ["Ann", 27], ["Bob", 20], ["Bob", 22]]
    book = workbook(Data=data, Results=[data[0], ["Ann", 26], ["Bob", 21]])
    assert "Results (a summary)" in accepted(import_(book))
    assert (cuts(run, "Ann"), cuts(run, "Bob")) == ([25, 27], [20, 22])


def test_people_and_cuts_that_only_look_like_summaries_are_kept(run, import_):
    table = lines("name,cut,note", "Max,27,", "Ann,25,average", "Min,26,", "Bob,26,", "Max,24,")
    accepted(import_(table, who=NOBODY))
    assert [cuts(run, who) for who in ("Max", "Ann", "Min", "Bob")] == [[27, 24], [25], [26], [26]]
    accepted(import_(lines("cut", 25, 27, 26)))
    assert cuts(run) == [25, 27, 26]


def test_an_export_keeps_a_shuffler_called_total_and_a_deck_called_ditto(run, tmp_path):
    accepted(run("add", "Total", "cut 24", "--deck", "ditto"))
    accepted(run("export", "-o", tmp_path / "out.csv"))
    accepted(run("--db", tmp_path / "other.db", "import", tmp_path / "out.csv"))
    listed = run("--db", tmp_path / "other.db", "list", "Total", "--json").json
    assert (listed["riffles"][0]["cut"], listed["sittings"][0]["deck"]) == (24, "ditto")


@pytest.mark.parametrize(
    "summary",
    [
        [["Name", "Cut", "Singles"], ["Ann", 25, 14], ["Bob", 27, 12]],
        [["name", "cut"], ["Ann", 25], ["Bob", 27]],
        [["name", "riffles"], ["Ann", 2], ["Bob", 1]],
        [["name", "cut", "packets"], ["Ann", 25, 27], ["Bob", 27, 28]],
        [["Name", "Average cut"], ["Ann", 25.5], ["Bob", 27]],
    ],
    ids=lambda summary: " ".join(summary[0]),
)
@pytest.mark.parametrize("where", ["last sheet", "first sheet", "below", "beside"])
def test_a_summary_of_the_class_adds_nothing(run, import_, workbook, summary, where):
    beside = [[*row, "", *more] for row, more in zip(DATA, [*summary, []], strict=True)]
    sheets = {
        "last sheet": {"Data": DATA, "Sheet2": summary},
        "first sheet": {"Sheet2": summary, "Data": DATA},
        "below": {"Data": [*DATA, [], *summary]},
        "beside": {"Data": beside},
    }[where]
    told = import_(workbook(**sheets), "--json", who=NOBODY).json
    assert everyone(run) == CLASS
    assert told["unused_sheets"] == [name for name in sheets if name != "Data"]
    assert told["layout"]["passed_over"] or told["unused_columns"]


def test_a_summary_beside_a_sheet_for_each_pupil(run, import_, workbook):
    sheets = {name: [["pattern"], *([one] for one in theirs)] for name, theirs in CLASS.items()}
    book = workbook(**sheets, Summary=[["name", "riffles"], ["Ann", 2], ["Bob", 1]])
    assert "Summary (no riffles)" in accepted(import_(book, "--labels", "names"))
    assert everyone(run) == CLASS


def test_a_summary_of_an_empty_sheet(import_, workbook):
    book = workbook(Data=DATA[:1], Summary=[["name", "cut"], ["Ann", 25]])
    assert "holds no riffles" in refused(import_(book))


def test_a_summary_of_a_sheet_of_cuts(run, import_, workbook):
    book = workbook(
        Data=[["trial", "cut"], [1, 20], [2, 24]], Averages=[["name", "cut"], ["me", 22]]
    )
    assert "Averages (a summary)" in accepted(import_(book))
    assert cuts(run) == [20, 24]


def test_a_sheet_that_was_passed_over_can_be_asked_for(run, import_, workbook):
    book = workbook(Data=[["pattern", "note"], [P]], Cuts=[["trial", "cut"], [1, 20]])
    assert "give --sheet Cuts to read it" in accepted(import_(book))
    assert "Its sheets are Data, Cuts" in refused(import_(book, "--sheet", "Cut"))
    assert "Data (not chosen)" in accepted(import_(book, "--sheet", "cuts"))
    assert stored(run) == [P, None]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": DATA, "Data (2)": DATA},
        {"Backup": DATA[:3], "Data": DATA},
        {"Data": DATA, "Sorted": [DATA[0], *DATA[:0:-1]]},
        {"Data": DATA, "Ann": [[P], [Q]], "Bob": [[R]]},
        {"Data": DATA, "Cells": [list(one.lower()) for one in (P, Q, R)]},
        {"Data": DATA, "Packets": [packets(one) for one in (P, Q, R)]},
    ],
    ids=" ".join,
)
def test_a_copied_sheet_counts_once(run, import_, workbook, sheets):
    assert "(a copy of Data)" in accepted(import_(workbook(**sheets), who=NOBODY))
    assert everyone(run) == CLASS


def test_so_does_a_copy_beside_its_table(run, import_):
    assert "as a copy" in accepted(import_(csv([*row, "", *row] for row in DATA)))
    assert everyone(run) == CLASS


@pytest.mark.parametrize(
    "table",
    [
        lines("Ann,,,Bob", "trial,pattern,,trial,pattern", f"1,{P},,1,{R}", f"2,{Q}"),
        lines("Ann", "trial,pattern", f"1,{P}", f"2,{Q}", "Bob", "trial,pattern", f"1,{R}"),
        lines("Name:,Ann,,Name:,Bob", "trial,pattern,,trial,pattern", f"1,{P},,1,{R}", f"2,{Q}"),
    ],
)
def test_a_name_above_each_of_several_tables_is_asked_about(run, import_, table):
    assert "called Ann, Bob" in refused(import_(table))
    accepted(import_(table, "--labels", "names"))
    assert everyone(run) == CLASS


def test_copied_cuts_count_once_but_two_peoples_equal_cuts_both_count(run, import_, workbook):
    sheet = [["trial", "cut"], [1, 26], [2, 25]]
    accepted(
        import_(workbook(**{"Ann": sheet, "Ann (2)": sheet, "Bob": sheet}), "--labels", "names")
    )
    assert cuts(run, "Ann") == cuts(run, "Bob") == [26, 25]


def test_a_copy_that_was_then_changed_is_asked_about(run, import_, workbook):
    book = workbook(Data=DATA, Sheet2=[*DATA[:3], ["Bob", S]])
    assert "--sheet" in refused(import_(book, who=NOBODY))
    accepted(import_(book, "--sheet", "Sheet2", who=NOBODY))
    assert everyone(run) == {"Ann": [P, Q], "Bob": [S]}


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_passed_over(run, import_, workbook, state):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(Data=DATA, Old=[[S]]))), io.BytesIO()
    book["Old"].sheet_state = state
    book.save(saved)
    assert "Old (hidden)" in accepted(import_(saved.getvalue()))
    assert everyone(run) == CLASS


def test_styled_empty_cells_cost_one_look_each(run, import_, workbook, monkeypatch):
    from rifflelab.collect.readers import workbook as reader

    blanks = "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(2, 302))
    clean, styled = zipfile.ZipFile(io.BytesIO(workbook(Sheet=[[P]]))), io.BytesIO()
    with zipfile.ZipFile(styled, "w") as archive:
        for name in clean.namelist():
            ending = b"</sheetData>"
            archive.writestr(name, clean.read(name).replace(ending, blanks.encode() + ending))
    looks, text_of = [], reader._text
    monkeypatch.setattr(reader, "_text", lambda value: looks.append(value) or text_of(value))
    accepted(import_(styled.getvalue()))
    assert (stored(run), len(looks)) == ([P], 301)


def test_two_files_joined_with_their_columns_in_another_order(run, import_):
    table = lines(
        "name,deck,pattern", f"Ann,old,{P}", f"Ann,old,{Q}", "deck,name,pattern", f"new,Bob,{R}"
    )
    accepted(import_(table, who=NOBODY))
    assert everyone(run) == CLASS


def test_an_unused_column_of_riffles_gets_a_caution(run, import_):
    assert "give --column again" in accepted(import_(lines("pattern,again", f"{P},{Q}")))


def test_a_preview_shows_what_is_read_as_what(import_, workbook):
    sheet = [
        ["Our class"],
        ["Who", "Mood", "Pattern"],
        ["Ann", "ok", P],
        ["Bob", "ok", Q],
        ["Total", "", 2],
    ]
    book = workbook(Data=sheet, Notes=[["Read me"]])
    said = " ".join(accepted(import_(book, "--dry-run")).split())
    assert "sheet Data, row 3 to 4 a recording in each row" in said
    assert "column Who the shuffler column Pattern the riffle" in said
    assert "Columns not used: Mood." in said
    assert import_(book, "--dry-run", "--json").json["layout"] == {
        "read": [
            {
                "place": "sheet Data, row 3 to 4",
                "shape": "row",
                "columns": {"shuffler": ["Who"], "pattern": ["Pattern"]},
            }
        ],
        "passed_over": [
            {"place": "sheet Notes", "reason": "no_riffles"},
            {"place": "sheet Data, row 1", "reason": "heading"},
            {"place": "sheet Data, row 5", "reason": "summary"},
        ],
        "dates": {},
    }
