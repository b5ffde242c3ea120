"""Files as a class lays them out: each is read as it was meant, or refused with the real cause."""

import openpyxl
import pytest
from riffle_samples import (
    SORTED,
    P,
    Q,
    R,
    accepted,
    chain,
    csv,
    everyone,
    line,
    lines,
    patterns,
    refused,
    sizes,
    spelt,
    stored,
)

[S] = patterns(1, seed=5)
NOBODY = ()
CLASS = {"Ann": [P, Q], "Bob": [R, S]}
PAIRS = [(name, pattern) for name, theirs in CLASS.items() for pattern in theirs]


@pytest.mark.parametrize("between", [",", ";", "\t", " ", "xlsx"])
@pytest.mark.parametrize("heading", [[], [["Ann", "Bob"]]], ids=["bare", "a column a student"])
@pytest.mark.parametrize("known_size", [False, True])
def test_patterns_side_by_side_are_not_one_large_deck(
    run, import_, workbook, between, heading, known_size
):
    if known_size:
        accepted(run("add", "me", "cut 20"))
    table = [*heading, [P, R], [Q, S]]
    content = workbook(Sheet=table) if between == "xlsx" else csv(table, between)
    message = refused(import_(content, "--skip-bad"))
    assert "2 riffles side by side" in message
    assert "--column" in message
    accepted(import_(content, "--column", 2))
    assert [one for one in stored(run) if one] == [R, S]


def test_small_patterns_and_packet_sizes_side_by_side_are_refused_too(run, import_):
    assert "side by side" in refused(import_("TBBTTB,BTTBTB\n"))
    in_packets = f"{sizes(P)},{sizes(Q)}\n"
    assert "side by side" in refused(import_(in_packets, "--first", "top", "--read", "top-first"))
    assert "side by side" in refused(run("add", "me", P, Q))


def test_one_riffle_in_groups_is_still_one_riffle(run, import_):
    accepted(import_(f"{P[:26]},{P[26:]}\n"))
    accepted(import_(f"{Q},{R}\n", "--cards", 104))
    accepted(run("add", "me", R, S))
    assert stored(run) == [P, Q + R, R + S]


def test_orders_in_rows_of_a_few_cards_do_not_run_down_the_columns(run, import_):
    orders = chain(SORTED, [P, Q])
    accepted(import_(csv(order[n : n + 4] for order in orders for n in range(0, 52, 4))))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize(
    "heading",
    ["Student Name", "Your name", "What is your name?", "Full name", "Participant", "Student ID"],
)
def test_a_column_of_names_is_found_under_its_usual_headings(run, import_, heading):
    accepted(import_(csv([[heading, "Deck name", "pattern"], *([n, "old", p] for n, p in PAIRS)])))
    assert everyone(run) == CLASS


@pytest.mark.parametrize("headings", ["First,Last", "First name,Last name", "Name,Surname"])
def test_first_and_last_names_are_one_name(run, import_, headings):
    accepted(import_(lines(f"{headings},pattern", f"Ann,Lee,{P}", f"Ann,Roy,{Q}"), who=NOBODY))
    assert everyone(run) == {"Ann Lee": [P], "Ann Roy": [Q]}


def test_an_unused_column_that_may_hold_names_gets_a_caution(import_):
    assert "Caution: Column Wer holds Ann and Bob" in accepted(
        import_(csv([["Wer", "pattern"], *PAIRS]), "--dry-run")
    )
    assert "Column 1 holds Ann and Bob" in import_(csv(PAIRS), "--column", 2, "--json").err


LABELLED = {
    "labels": lines(*(f"{name}: {pattern}" for name, pattern in PAIRS)),
    "numbered labels": lines(*(f"{name} {n}: {p}" for n, (name, p) in enumerate(PAIRS))),
    "headings": lines("Ann", P, Q, "", "Bob", R, S),
    "headings with colons": lines("Our class", "Ann:", P, "Tuesday:", Q, "Bob:", R, S),
    "fields": lines("Name: Ann", P, Q, "Name: Bob", R, S),
    "chains": lines(
        *(text for n, ps in CLASS.items() for text in [n, *map(line, chain(SORTED, ps))])
    ),
    "a start above each name": lines(
        *(
            text
            for name, theirs in CLASS.items()
            for text in ["start: sorted", name, *map(line, chain(SORTED, theirs)[1:])]
        )
    ),
    "sheets": {name: [["pattern", "note"], *([p] for p in ps)] for name, ps in CLASS.items()},
    "bare sheets": {name: [[p] for p in ps] for name, ps in CLASS.items()},
}


@pytest.mark.parametrize("who", [NOBODY, ("--shuffler", "me")], ids=["nobody", "me"])
@pytest.mark.parametrize("layout", LABELLED)
def test_labels_that_may_be_people_are_asked_about(run, import_, workbook, database, layout, who):
    content = LABELLED[layout]
    content = workbook(**content) if isinstance(content, dict) else content
    message = refused(import_(content, "--skip-bad", who=who))
    assert "Ann, Bob" in message
    assert "--labels names" in message
    assert not database.exists()
    accepted(import_(content, "--labels", "names", who=who))
    assert everyone(run) == CLASS


@pytest.mark.parametrize("layout", ["labels", "headings"])
def test_labels_that_are_not_people_can_be_ignored(run, import_, layout):
    accepted(import_(LABELLED[layout], "--labels", "ignore"))
    assert everyone(run) == {"me": [P, Q, R, S]}


def test_sheets_named_for_days_are_one_shufflers(run, import_, workbook):
    accepted(import_(workbook(**{"Monday": [[P]], "Sheet2": [[Q]], "4 March": [[R]]})))
    assert everyone(run) == {"me": [P, Q, R]}


@pytest.mark.parametrize("heading", ["card{}", "Position {}", "{}"])
def test_one_column_a_card(run, import_, heading):
    header = ["name", *(heading.format(n) for n in range(1, 53))]
    accepted(import_(csv([header, *([name, *pattern] for name, pattern in PAIRS)]), who=NOBODY))
    assert everyone(run) == CLASS


def test_one_column_a_riffle(run, import_):
    header = "name,riffle 1,riffle 2,riffle 3"
    message = refused(import_(lines(header, f"Ann,{P},{Q[1:]},{R}"), who=NOBODY))
    assert "line 2, riffle 2: That is 51 cards" in message
    accepted(import_(lines(header, f"Ann,{P},{Q},", f"Bob,{R},,{S}"), who=NOBODY))
    assert everyone(run) == CLASS


def test_a_column_a_riffle_does_not_share_one_cut(import_):
    table = lines("name,cut,riffle 1,riffle 2", f"Ann,{P.count('T')},{P},{'TB' * 20 + 'T' * 12}")
    assert "the cut is given as" in refused(import_(table))


@pytest.mark.parametrize(
    "row", ["Ann,{}", "Bob\t{}", "2025-03-04,{}", "1,Ann Lee,{}", "{},tired", "Ann {}"]
)
def test_a_row_with_no_header_asks_for_one(import_, row):
    message = refused(import_(lines(row.format(P), row.format(Q))))
    assert "line 1, line 2: It has other cells beside the riffle" in message
    assert "`name,pattern`" in message


def test_a_merged_name_holds_for_all_its_rows(run, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Our class"], ["name", "pattern"], *PAIRS]:
        book.active.append(row)
    for cells in ("A1:B1", "A3:A4", "A5:A9"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "class.xlsx")
    accepted(run("import", tmp_path / "class.xlsx"))
    assert everyone(run) == CLASS


def test_a_blank_name_asks_for_the_name(import_):
    table = lines("name,pattern", f"Ann,{P}", f",{Q}", f"Bob,{R}")
    assert "line 3: Its name is blank" in refused(import_(table, who=NOBODY))


def test_sleeves_one_row_a_packet(run, import_):
    table = lines("riffle,half,size", "1,D,2", "1,U,1", "1,D,3", "1,U,2")
    accepted(import_(table, "--top", "D", "--read", "top-first"))
    assert stored(run) == [spelt("TTBTTTBB", "T", "B")]


@pytest.mark.parametrize("heading", ["Name", "What is your name?", "Email address"])
def test_a_forms_names_are_kept_when_its_column_is_numbered(run, import_, heading):
    accepted(import_(csv([[heading, "Type your riffle"], *PAIRS]), "--column", 2))
    assert everyone(run) == CLASS


def test_a_row_of_someone_called_dealer_is_no_header(run, import_):
    accepted(import_(csv([["Dealer", P], ["Dealer", Q]]), "--column", 2))
    assert stored(run) == [P, Q]


def test_a_column_of_two_cuts_is_no_pattern(import_):
    assert import_(lines("cut", *[4, 5] * 15), "--cards", 10, "--json").json["added"] == 30


def test_two_orders_in_a_row_ask_for_a_header(run, import_):
    row = ",".join(map(line, chain(SORTED, [P])))
    assert "2 orders side by side" in refused(import_(row))
    accepted(import_(lines("start,order", row)))
    assert stored(run) == [P]


def test_a_footer_does_not_turn_row_numbers_into_riffles(run, import_, workbook):
    sheet = workbook(Log=[["Riffle", "Result"], [1, P], [2, Q], [3, R], ["Average"]])
    assert "Which column holds the riffles?" in refused(import_(sheet))
    accepted(import_(sheet, "--column", "Result", "--skip-bad"))
    assert stored(run) == [P, Q, R]


def test_an_unknown_heading_under_a_title_can_be_named(run, import_, workbook):
    sheet = workbook(Log=[["Date:", "3 Dec 2026"], ["Attempt", "Cards (T/B)"], [3, P], [5, Q]])
    assert "--column with a heading" in refused(import_(sheet))
    accepted(import_(sheet, "--column", "Cards (T/B)"))
    assert stored(run) == [P, Q]


def test_a_run_of_rows_with_one_fault_is_named_by_its_ends(import_, workbook):
    rows = [["pattern", "note"], [P], [Q], [R], [], [S]]
    message = refused(import_(workbook(Log=rows, Notes=[["Read me"]]), who=NOBODY))
    assert "sheet Log, row 2 to 4; sheet Log, row 6: Whose riffle" in message
