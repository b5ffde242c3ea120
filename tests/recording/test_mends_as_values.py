"""One fault, worded for a terminal, a page and Python."""

import pytest
from riffle_samples import SORTED, P, Q, R, accepted, after, line, lines, refused, spelt

from rifflelab.collect.importing.batch import BadRow, by_fault
from rifflelab.collect.importing.folders import File
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.layout import LayoutOptions
from rifflelab.collect.readers.rows import InFile
from rifflelab.models.refusal import Message, Refusal
from rifflelab.report.blocks.page import Caution
from rifflelab.report.recording.imported import imported_page
from rifflelab.report.voices import PAGE, TERMINAL
from rifflelab.workflows.recording.adding import add
from rifflelab.workflows.recording.importing import import_files


def test_a_question_names_a_flag_a_control_or_a_keyword(database):
    with pytest.raises(Refusal) as caught:
        add(database, "me", spelt(P, "L", "R"), EntryOptions(read="top-first"))
    question, message = "Which symbol is the top half, L or R?", caught.value.message
    assert TERMINAL.words(message) == f"{question} Give --top L or --top R."
    assert PAGE.words(message) == f"{question} Set “Top half” to L or R."
    assert str(caught.value) == f"{question} Pass top='L' or top='R'."


@pytest.mark.parametrize(
    ("deck", "repair"),
    [
        (after(SORTED, P)[::-1], "read it in reverse, bottom card first"),
        (after(SORTED, P, Q), "it was 2 riffles with no cut"),
    ],
)
def test_a_repair_is_offered_and_stored_without_a_flag(database, deck, repair):
    entry = database, "me", line(deck), EntryOptions(start="sorted")
    with pytest.raises(Refusal) as caught:
        add(*entry)
    message = caught.value.message
    assert message.repairs[0] == repair
    assert "--repair N" in TERMINAL.words(message)
    assert "repair" not in PAGE.mends(message).casefold()
    assert add(*entry, repair=1).stored.entry.reading.repair == repair


def test_rows_in_a_run_are_named_by_their_ends_but_not_across_sheets():
    places = [InFile("row", number, "2024 to 2025") for number in (2, 3, 4, 7, 8)]
    places += [InFile("row", 9, "B"), InFile("row", 10, "B", last=12)]
    assert by_fault([BadRow(place, Message("Too short.")) for place in places], 5) == [
        "In sheet 2024 to 2025, row 2 to 4; sheet 2024 to 2025, row 7; sheet 2024 to 2025, row 8; "
        "sheet B, row 9; sheet B, row 10 to 12: Too short."
    ]


def test_a_skipped_row_has_its_place_as_text_in_json(import_):
    [skipped] = import_(lines(P, Q[1:], R), "--skip-bad", "--json").json["skipped"]
    assert (skipped["place"], skipped["repairs"]) == ("line 2", [])
    assert skipped["cause"].endswith("give --cards 51.")
    assert "In line 2: That is 51 cards" in refused(import_(lines(P, Q[1:], R)))


def test_a_changed_file_gets_commands_in_a_terminal_and_none_on_a_page(import_, database, tmp_path):
    accepted(import_(lines(P, Q, R), "--date", "2025-03-04"))
    cautions = import_(lines(P, Q), "--date", "2025-03-05", "--json").json["cautions"]
    assert [caution.splitlines()[1] for caution in cautions] == [
        "rifflelab remove 3",
        "rifflelab edit --sitting 1 --date 2025-03-05",
    ]
    options = EntryOptions(date="2025-03-05")
    result = import_files(
        database,
        [File(tmp_path / "riffles.txt")],
        LayoutOptions(options),
        shuffler="me",
        dry_run=True,
    )
    _, _, gone, remove, dated, redate = imported_page(result, with_commands=False)
    assert (type(gone), type(dated)) == (Caution, Caution)
    assert PAGE.words(remove) == "In recording 3: Open Browse (under Record) and press “Remove”."
    assert PAGE.words(redate) == (
        "In sitting 1: Open Browse (under Record) and set “Date” to 2025-03-05."
    )
