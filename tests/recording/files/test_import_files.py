import datetime
import json
import statistics
import zipfile

import pytest
from riffle_samples import (
    P,
    Q,
    R,
    accepted,
    lines,
    packets,
    patterns,
    refused,
    sizes,
    spelt,
    stored,
)

from rifflelab.collect.files import MAX_FILE_BYTES
from rifflelab.collect.readers import rows
from rifflelab.workflows.recording.browsing import recordings_of

DROP = ("--read", "drop-order")
MARCH_4, MARCH_25 = datetime.date(2025, 3, 4), datetime.date(2025, 3, 25)
TABLE = [
    ["shuffler", "date", "deck", "size", "top hand", "pattern", "note"],
    ["élève", "2025-03-04", "old", "52", "left", spelt(P, "L", "R"), "tired"],
    ["élève", "2025-03-25", "new", "52", "right", spelt(Q, "R", "L"), ""],
]
CLEAN = "".join(",".join(row) + "\n" for row in TABLE)


def with_dates(first, second):
    return CLEAN.replace("2025-03-04", first).replace("2025-03-25", second)


def assert_reads_like_the_clean_table(database):
    assert [
        (one.observation.pattern, one.sitting.date, one.sitting.deck, one.sitting.top_hand)
        for one in recordings_of(database, "élève")
    ] == [(P, MARCH_4, "old", "left"), (Q, MARCH_25, "new", "right")]


JSON_LINES = lines(*(json.dumps(dict(zip(TABLE[0], row, strict=True))) for row in TABLE[1:]))
SAVED_AS = {
    "clean": CLEAN,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "quoted": lines(*(",".join(f'"{cell}"' for cell in row) for row in TABLE)),
    "spaced": CLEAN.replace(",", " , "),
    "other case": lines(",".join(TABLE[0]).upper(), *(",".join(row).lower() for row in TABLE[1:])),
    "title and empty rows": "Riffles, spring,,\n\n" + CLEAN.replace("\n", "\n,,,,,,\n\n"),
    "two files joined": lines(*(",".join(TABLE[row]) for row in (0, 1, 0, 2))),
    "size as a float": CLEAN.replace(",52,", ",52.0,"),
    "size with an exponent": CLEAN.replace(",52,", ",5.2E+01,"),
    "full-width digits": CLEAN.replace(",52,", ",\uff15\uff12,"),
    "day first": with_dates("04/03/2025", "25/03/2025"),
    "month first": with_dates("3/4/25", "3/25/25"),
    "month names": with_dates("4 Mar 2025", '"March 25, 2025"'),
    "times": with_dates("2025-03-04T23:30:00Z", "2025/03/25 08:00"),
    "spreadsheet days": with_dates("45720", "45741"),
    "JSON Lines": JSON_LINES,
    "JSON Lines with a comment": "// spring\n" + JSON_LINES,
    "JSON": json.dumps([dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]], indent=1),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it_reads_like_the_clean_one(run, import_, database, form):
    accepted(import_(SAVED_AS[form], "--read", "top-first", who=()))
    assert_reads_like_the_clean_table(database)
    assert run("show", 1, "--json").json["note"] == "tired"


def test_a_workbook_with_a_title_real_dates_and_other_sheets(import_, workbook, database):
    first, second = (
        [*row[:1], day, *row[2:]] for row, day in zip(TABLE[1:], (MARCH_4, MARCH_25), strict=True)
    )
    book = workbook(
        About=[["Read me"]], One=[["Spring"], [], TABLE[0], first], Two=[TABLE[0], second]
    )
    assert "Sheets not used: About" in accepted(import_(book, "--read", "top-first", who=()))
    assert_reads_like_the_clean_table(database)


def test_a_workbook_with_one_card_a_cell(run, import_, workbook):
    accepted(import_(workbook(Sheet=[list(P), list(Q)])))
    assert stored(run) == [P, Q]


def test_a_pattern_that_a_spreadsheet_made_a_number_is_named(import_, workbook):
    book = workbook(Sheet=[["pattern", "note"], [float(spelt(P, "1", "2"))]])
    for content in (book, "pattern;note\n1,11E+51;\n"):
        assert "Format the column as Text" in refused(import_(content, "--top", "1", *DROP))


@pytest.mark.parametrize(
    "text",
    [
        f"{P}\n{Q}",
        f"Riffles of 4 March\n2025-03-04\nCards: 52\n\n{P}\n\n# tired\n{Q}  # better\n",
        f"pattern\n{P.lower()}\n{Q}\n",
        f'"{P}",,\n"{Q}",,\n',
        f"1. {P}\n2) {Q}\n",
        f"Monday:\n{P}\nTuesday:\n{Q}\n",
        f"riffle,note\n{P},\n{Q},\n",
        f"#,riffle,pattern\n1,1,{P}\n2,2,{Q}\n",
    ],
)
def test_plain_layouts(run, import_, text):
    accepted(import_(text))
    assert stored(run) == [P, Q]


def test_a_pattern_written_in_hashes_is_not_a_comment(run, import_):
    accepted(import_("#..#.#\n.#..##\n", "--top", "#", "--read", "top-first"))
    assert stored(run) == ["TBBTBT", "BTBBTT"]


def packet_rows(row):
    return [
        row(number, place, "TB"[(place + (pattern[0] == "B")) % 2], size, pattern)
        for number, pattern in enumerate((P, Q), 1)
        for place, size in enumerate(packets(pattern))
    ]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("riffle,half,size", lambda n, at, half, size, _: f"{n},{half},{size}"),
        ("riffle,packet,hand,cards", lambda n, at, half, size, _: f"{n},{at + 1},{half},{size}"),
        ("riffle,half,packet,size", lambda n, at, half, size, _: f"{n},{half},{size},52"),
        ("Riffle,Side,Length", lambda n, at, half, size, _: f"{'' if at else n},{half},{size}"),
        (
            "shuffle,hand,packet size,top hand",
            lambda n, at, half, size, _: f"{n},{'left' if half == 'T' else 'right'},{size},L",
        ),
        (
            "riffle,packet,cut,first",
            lambda n, at, half, size, pattern: f"{n},{size},{pattern.count('T')},{pattern[0]}",
        ),
    ],
)
def test_one_row_a_packet(run, import_, header, row):
    accepted(import_(lines(header, *packet_rows(row)), "--read", "top-first"))
    assert stored(run) == [P, Q]


@pytest.mark.parametrize("label", ["", "n/a", "#DIV/0!"])
def test_a_packet_that_lost_its_label_is_named(import_, label):
    first, *rest = packet_rows(lambda n, at, half, size, _: f"{n},{half},{size}")
    table = lines("riffle,half,size", label + first[1:], *rest)
    assert "line 2: This packet is the only one with its riffle's label" in refused(import_(table))


def test_packet_sizes_with_a_cut_or_a_first_half_in_their_row(run, import_):
    table = lines("packets,cut,first", f"{sizes(P)},{P.count('T')},{P[0]}", ",24,")
    listed = json.dumps({"packets": packets(Q), "first": Q[0]})
    for content in (table, listed):
        accepted(import_(content, "--read", "top-first"))
    assert stored(run) == [P, None, Q]


def test_a_column_can_be_named_or_numbered(run, import_):
    table = lines("note,weave,pattern", f"a,{P},{R}")
    assert "--column" in refused(import_(lines("note,date,weave", f"a,,{P}")))
    assert "no column 'wave'" in refused(import_(table, "--column", "wave"))
    accepted(import_(table, "--column", "Weave"))
    accepted(import_(f"x;{Q}\n", "--column", "2"))
    assert stored(run) == [P, Q]


def test_an_ambiguous_date_names_the_option_that_settles_it(import_, database):
    table = lines("pattern,date", f"{P},04/03/2025")
    assert "--dates day-first" in refused(import_(table))
    accepted(import_(table, "--dates", "day-first"))
    assert recordings_of(database, "me")[0].sitting.date == MARCH_4


def test_several_shufflers_in_a_file_are_never_pooled_under_one_name(run, import_):
    accepted(import_(lines("name,pattern", f"first,{P}", f"second,{Q}", f",{R}")))
    assert [stored(run, who) for who in ("first", "second", "me")] == [[P], [Q], [R]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(P, Q[1:], R), "line 2: That is 51 cards, but the deck has 52"),
        (lines(P[1:], Q, R), "line 1: That is 51 cards"),
        (lines("X" + P[1:], Q, R), "line 1: Card 1 is 'X'"),
        (lines(P, "lost this one", R), "line 2: 'lost this one' is not a riffle"),
        (lines(P, "26", R), "line 2: 26 is too short"),
        (lines("pattern,note", f"{P},a", f"{Q},a,b", f"{R},"), "line 3: It has more cells"),
        (lines("pattern,date", f"{P},", f"{Q},March", f"{R},"), "line 3: 'March' is not a date"),
        (lines("pattern,note", f"{P},", ",forgot", f"{R},"), "line 3: There is no riffle"),
        (lines(f'{{"pattern": "{P}"}}', "{oops", f'{{"pattern": "{R}"}}'), "line 2: It is not one"),
    ],
)
def test_a_bad_row_stops_the_file_unless_it_is_skipped(run, import_, database, content, message):
    assert message in refused(import_(content))
    assert not database.exists()
    assert message in accepted(import_(content, "--skip-bad"))
    assert len(stored(run)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no riffles"),
        ("pattern,note\n", "holds no riffles"),
        (lines("pattern,note", f'{P},"open', f"{Q},x"), "Line 2 is not valid CSV"),
        (lines("pattern,pattern", f"{P},{Q}"), "Two columns"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old or password-protected"),
        (b"PK\x03\x04 cut short", "not an xlsx workbook"),
        (b"\x7fELF\x00\x01" * 99, "not text"),
        (b"\x89PNG\x00\x01" * 99, "It is a picture"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(import_, content, message):
    assert message in refused(import_(content, "--skip-bad"))


def test_a_missing_file_and_a_missing_name_are_refused(run, import_, tmp_path):
    assert "cannot be read" in refused(run("import", tmp_path / "none.txt", "--shuffler", "me"))
    assert "--shuffler" in refused(import_(P, who=()))


def test_files_past_the_limits_are_refused(run, import_, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    assert "100 MB" in refused(run("import", huge.name, "--shuffler", "me"))
    assert "500,000 rows" in refused(import_("TBBT\n" * (rows.MAX_ROWS + 2)))
    assert "1,000 columns" in refused(import_("pattern" + ",x" * rows.MAX_COLUMNS))
    assert "100,000 characters" in refused(import_("T,B," * rows.MAX_LINE_LENGTH))
    assert "10,000" in refused(import_("TB" * 5001))
    with (
        zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(10**6))
    assert "unpacks to more" in refused(run("import", tmp_path / "bomb.xlsx", "--shuffler", "me"))


def test_a_dry_run_previews_and_stores_nothing(run, import_, database):
    assert "would add 2 riffles" in accepted(import_(lines(P, Q), "--dry-run"))
    assert not database.exists()
    accepted(import_(lines(P)))
    preview = import_(lines(P, Q), "--dry-run", "--json").json
    assert (preview["added"], preview["already_stored"], stored(run)) == (1, 1, [P])


@pytest.mark.parametrize(
    "texts",
    [[P, P, Q, P], ["TBBT", "TBBT", "BTTB", "TBBT"], ["cut 26", "cut 26", "cut 25", "cut 26"]],
)
def test_a_file_adds_only_what_it_has_gained_and_equal_rows_all_count(run, import_, texts):
    accepted(import_(lines(*texts[:2])))
    again = import_(lines(*texts[:2]).lower().replace("\n", "\r\n"), name="copy.txt")
    assert "Nothing new" in accepted(again)
    assert "The other 2 were already stored" in accepted(import_(lines(*texts)))
    listed = run("list", "me", "--json").json
    assert (len(listed["riffles"]), len(listed["sittings"])) == (4, 1)
    accepted(import_(lines(*texts), who=("--shuffler", "trainee")))
    assert len(stored(run, "trainee")) == 4


def test_another_file_of_cuts_is_not_mistaken_for_the_first(run, import_):
    for cuts in ([26, 25, 26, 24], [26, 24, 25, 27]):
        accepted(import_(lines("cut", *cuts)))
    assert len(stored(run)) == 8


def test_a_mended_file_adds_only_the_mended_row_in_its_place(run, import_):
    accepted(import_(lines(P, Q[1:], R), "--skip-bad"))
    accepted(import_(lines(P, Q, R)))
    assert stored(run) == [P, Q, R]


def test_a_removed_row_stays_out_but_a_removed_misreading_can_be_imported_afresh(run, import_):
    accepted(import_(lines(P, Q)))
    accepted(run("remove", 1))
    assert "You removed 1" in accepted(import_(lines(P, Q)))
    accepted(run("remove", 2))
    accepted(import_(lines(P, Q), *DROP))
    assert "--sitting 2 --swap-halves" in accepted(import_(lines(P, Q), "--top", "B", *DROP))
    assert stored(run) == [P[::-1], Q[::-1]]


def test_the_deck_size_comes_from_the_option_then_the_column_then_the_last_deck(run, import_):
    small = patterns(2, 40)
    accepted(import_(lines("pattern,size", f"{small[0]},40", f"{P},52")))
    assert "the deck has 52" in refused(import_(small[1]))
    accepted(import_(lines("pattern,size", f"{small[1]},52"), "--cards", 40))
    assert stored(run) == [small[0], P, small[1]]


@pytest.mark.parametrize(
    ("name", "options", "riffles", "packet_count", "mean_cut"),
    [
        ("wood-2022.txt", ("--top", "1", *DROP), 100, 3309, 23.79),
        ("shinn-2017.txt", ("--top", "1", *DROP), 8, 187, 24.375),
    ],
)
def test_real_recordings(run, real_recording, name, options, riffles, packet_count, mean_cut):
    accepted(run("import", real_recording(name), "--shuffler", "me", *options))
    found = stored(run)
    assert (len(found), sum(len(packets(one)) for one in found)) == (riffles, packet_count)
    assert statistics.mean(one.count("T") for one in found) == pytest.approx(mean_cut)


def test_real_mashes_of_two_sizes(run, real_recording):
    file = real_recording("carrino-2026.jsonl")
    accepted(run("import", file, "--top", "T", "--read", "top-first"))
    written = [json.loads(row)["string"] for row in file.read_text().splitlines()]
    assert stored(run, "carrino") == [mash.replace("U", "B") for mash in written]
