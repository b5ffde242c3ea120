"""Seeded property tests: notations round-trip, and no input gives anything but a refusal."""

import io
import json
import zipfile
from collections import Counter
from contextlib import suppress

import openpyxl
from every_way import ways_to
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from riffle_samples import SORTED, P, Q, after, line, packets, sizes, spelt

from rifflelab.collect.entry import (
    Reading,
    ReadingHabits,
    read_backwards,
    validating,
    with_halves_swapped,
)
from rifflelab.collect.importing.batch import ImportBatch
from rifflelab.collect.notation.detect import draft_of
from rifflelab.collect.notation.keys import read_keys
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.readers.detect import sheets_of
from rifflelab.collect.readers.layout import LayoutOptions
from rifflelab.collect.readers.reading import rows_of
from rifflelab.collect.readers.rows import InFile
from rifflelab.collect.readers.sheets import layout_of
from rifflelab.collect.store import remembered
from rifflelab.collect.store.remembered import Remembered
from rifflelab.models.refusal import Refusal


def riffles_of(cards):
    bits = st.integers(1, 2**cards - 2)
    return bits.map(lambda number: spelt(f"{number:0{cards}b}".replace("1", "T"), "T", "B"))


any_riffle = st.one_of(st.integers(4, 60), st.integers(4, 520)).flatmap(riffles_of)
ends = st.sampled_from(["top-first", "drop-order"])


def as_typed(cards, read):
    return cards if read == "top-first" else cards[::-1]


def entry_of(text, **options):
    return read_entry(text, EntryOptions(**options))


def read_entry(text, options):
    with validating():
        return remembered.entry_of(draft_of(text, options, ReadingHabits()), options, Remembered())


@given(any_riffle, ends, st.permutations("TBLRASxo012|.#/+-♠é"), st.sampled_from(["", " "]))
def test_any_two_symbols_round_trip(pattern, read, symbols, between):
    typed = between.join(as_typed(spelt(pattern, *symbols[:2]), read))
    notation = "symbols" if typed.endswith("0" * 15) else None
    entry = entry_of(typed, top=symbols[0], read=read, notation=notation)
    assert entry.observation.pattern == pattern
    assert Reading.model_validate_json(entry.reading.model_dump_json()) == entry.reading
    assert read_backwards(read_backwards(entry)) == entry
    assert with_halves_swapped(entry).observation.pattern == spelt(pattern, "B", "T")


@given(any_riffle, ends, st.sampled_from([" ", ",", ", ", "-"]))
def test_packet_sizes_round_trip(pattern, read, between):
    typed = as_typed(pattern, read)
    text, cut = sizes(typed).replace(" ", between), pattern.count("T")
    first = "top" if typed[0] == "T" else "bottom"
    assert entry_of(text, first=first, read=read).observation.pattern == pattern
    if 2 * cut != len(pattern):
        assert entry_of(text, cut=cut, read=read).observation.pattern == pattern


@given(any_riffle, ends)
def test_named_packets_and_keys_round_trip(pattern, read):
    typed = as_typed(spelt(pattern, "L", "R"), read)
    run_together = typed[0] + "".join(
        "9+" * ((size - 1) // 9) + str((size - 1) % 9 + 1) for size in packets(typed)[:-1]
    )
    for keys in (
        spelt(typed.replace("L", "T"), "f", "j"),
        f"{typed[0]} {sizes(typed)}",
        run_together + ".",
    ):
        keyed = read_keys(keys, len(pattern))
        assert entry_of(keyed.text, top="L", read=read).observation.pattern == pattern
        in_sleeves = read_keys(keys.upper().translate(str.maketrans("LFRJ", "DDUU")), len(pattern))
        assert entry_of(in_sleeves.text, top="D", read=read).observation.pattern == pattern


@given(st.integers(4, 520).flatmap(lambda n: st.tuples(st.just(n), st.integers(1, n - 1))))
def test_cuts_round_trip(deck):
    cards, cut = deck
    assert entry_of(f"cut {cut}", cards=cards).observation.cut == cut


SPELLINGS = [
    str,
    str.lower,
    lambda card: card.replace("10", "T"),
    lambda card: card.replace("10", "0"),
    lambda card: card.translate(str.maketrans("SHDC", "♤♡♢♧")),
    lambda card: card.translate(str.maketrans("SHDC", "♠♥♦♣")) + "\ufe0f",
]


@given(st.permutations(SORTED), riffles_of(52), ends, st.sampled_from(SPELLINGS))
def test_deck_orders_round_trip(start, pattern, read, spell):
    assume(len(packets(pattern.lstrip("T").rstrip("B"))) > 1 and len(packets(pattern)) > 2)
    before, text = (
        line(map(spell, as_typed(deck, read))) for deck in (start, after(start, pattern))
    )
    assert entry_of(text, start=before, read=read).observation.patterns == (pattern,)


@given(st.integers(4, 9).flatmap(lambda n: st.lists(riffles_of(n), min_size=1, max_size=3)))
def test_the_patterns_that_made_an_order_are_among_those_decoded_from_it(made_by):
    start = [str(card + 1) for card in range(len(made_by[0]))]
    end = after(start, *made_by)
    assume(line(end) not in line(start + start))  # unchanged or merely cut, which is refused
    seen = entry_of(line(end), start="numbered", riffles=len(made_by)).observation
    assert tuple(made_by) in ways_to(seen.order, seen.riffles)
    assert seen.patterns in ((), tuple(made_by))


def workbook_parts():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["pattern", "date", "size"], [P, "2025-03-04", 52]):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return saved.getvalue()


WORKBOOK = workbook_parts()
SAMPLES = [
    f"Title\n{P}\n# note\n{Q}\ncut 24\n".encode(),
    f"name;date;pattern;cut;top\nme;4.3.2025;{P};;L\nme;45720;;24;\n".encode(),
    b"riffle,hand,size\n1,T,2\n1,B,1\n1,T,1\n2,B,2\n2,T,2\n",
    b"start: numbered\n1 4 2 5 3 6\nNext\n5 1 4\n2 3 6\n",
    f"{line(SORTED)}\n{line(after(SORTED, P))}\n".encode("utf-16"),
    json.dumps({"packets": [2, 1, 1], "first": "top", "date": "2025-03-04"}).encode(),
    zipped(WORKBOOK),
]
WORDS = [
    *[
        "pattern",
        "order",
        "packets",
        "cut",
        "riffle",
        "riffles",
        "size",
        "start",
        "start:",
        "date",
        "hand",
        "first",
        "top",
        "name",
    ],
    *[
        "TBBT",
        "LRRL",
        "AS",
        "2S",
        "3S",
        "4S",
        "JK",
        "1",
        "2",
        "3",
        "4",
        "0",
        "-1",
        "99999999999999999999",
        "1e9",
        "T2",
        "numbered",
        "sorted",
    ],
    *["read_as", "rifflelab_key", "separated", "1/2/3", "²", "٣", "�", "\\ud800", "null"],
    *" ,;\t\n\n\n\r\"'#:{}[]",
]


@st.composite
def damaged(draw, originals):
    data = draw(originals)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(st.binary(max_size=4)) + data[at + draw(st.integers(0, 4)) :]
    return data


word_soup = st.lists(st.sampled_from(WORDS), max_size=40).map("".join)
cell = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join) | st.sampled_from(WORDS)
records = st.lists(st.dictionaries(st.sampled_from(WORDS), cell), min_size=1, max_size=4)
any_file = st.one_of(
    st.binary(),
    st.tuples(st.sampled_from([b"PK\x03\x04", b"\xff\xfe", b'{"', b"[\n"]), st.binary()).map(
        b"".join
    ),
    word_soup.map(lambda text: text.encode(errors="replace")),
    records.map(lambda rows: "\n".join(map(json.dumps, rows)).encode()),
    damaged(st.sampled_from(SAMPLES)),
    damaged(st.just(WORKBOOK["xl/worksheets/sheet1.xml"])).map(
        lambda sheet: zipped(WORKBOOK | {"xl/worksheets/sheet1.xml": sheet})
    ),
)
any_options = st.builds(
    EntryOptions,
    top=st.sampled_from([None, "1", "L", "#"]),
    read=st.none() | ends,
    cut=st.sampled_from([None, None, 2]),
    start=st.sampled_from([None, None, "numbered", "sorted"]),
    notation=st.sampled_from([None, None, None, "symbols", "packets", "order", "cut"]),
)


def rows_in(data, options, column=None):
    return rows_of(layout_of(sheets_of(data, column), LayoutOptions(options, column)))


@settings(max_examples=1500)
@given(any_file, any_options, st.sampled_from([None, None, None, "2", "order"]))
def test_arbitrary_bytes_give_entries_or_a_refusal(data, options, column):
    try:
        rows = rows_in(data, options, column)
    except Refusal as refusal:
        assert str(refusal).endswith(".")  # noqa: PT017
        return
    batch = ImportBatch(rows, options, "me", lambda _: Remembered())
    accounted_for = [one.place for one in (*batch.file_entries, *batch.bad_rows)] + batch.starts
    assert Counter(accounted_for) == Counter(row.place for row in rows)
    assert all(problem.place and problem.fault for problem in batch.bad_rows)


def spoilt(pattern):
    at = st.integers(0, len(pattern) - 1)
    slips = st.tuples(at, st.sampled_from(["", "X", "TT", "7", " x ", ",q,"]))
    return slips.map(lambda slip: pattern[: slip[0]] + slip[1] + pattern[slip[0] + 1 :])


good_or_spoilt = st.one_of(
    riffles_of(52).map(lambda pattern: (pattern, pattern)),
    riffles_of(52).flatmap(spoilt).map(lambda text: (text, None)),
)


@given(
    st.lists(good_or_spoilt, min_size=1, max_size=8),
    st.sampled_from([("", "{}"), ("pattern;note", "{};ok"), ("", '{{"pattern": "{}"}}')]),
)
def test_every_line_of_a_file_is_stored_or_reported(typed, layout):
    header, form = layout
    data = "\n".join([header, *(form.format(text) for text, _ in typed)]).encode()
    options = EntryOptions(cards=52)
    batch = ImportBatch(rows_in(data, options), options, "me", lambda _: Remembered())
    found = {problem.place: None for problem in batch.bad_rows}
    found |= {one.place: one.entry.observation.pattern for one in batch.file_entries}
    assert found == {InFile("line", n): pattern for n, (_, pattern) in enumerate(typed, 2)}


@settings(max_examples=600)
@given(st.text() | word_soup | cell, any_options)
def test_arbitrary_text_gives_an_entry_a_refusal_or_valid_repairs(text, options):
    with suppress(Refusal):
        read_keys(text, 52)
        try:
            entries = [read_entry(text, options)]
        except Misread as misread:
            entries = [repair.entry for repair in misread.repairs]
        assert all(4 <= entry.observation.cards <= 520 for entry in entries)
