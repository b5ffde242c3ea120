"""`scan`, against the truth of drawn tables."""

import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from drawn_tables import NEW_DECK, design_with, in_rows, riffled, saved, stock, table
from photos import touches
from PIL import Image, ImageFilter
from scenes import Laid, scene_of, spread

import rifflelab
from rifflelab.collect.photo.checking import Expected
from rifflelab.collect.photo.limits import MOST_PICTURE_BYTES
from rifflelab.collect.photo.picture import resized, upright_picture
from rifflelab.collect.photo.scan import rows_in
from rifflelab.models.card import PACK

DECK = riffled(NEW_DECK)
ROWS = in_rows(DECK)


def names(rows):
    return tuple(tuple(seen.card for seen in row) for row in rows)


def printed(rows):
    return tuple(tuple(seen["card"] for seen in row) for row in rows)


def laid_out(*spreads, size=(1300, 1000)):
    laid = [card for each in spreads for card in each]
    return scene_of(laid, size, stock(), np.random.default_rng(0), tip=15, softness=1)


def test_scan_gives_each_card_its_row_and_place_and_stores_nothing(run, tmp_path, database):
    rng = np.random.default_rng(0)
    fan = spread(DECK[:13], design_with(), 250 + 380j, 150 - 100j, rng, steps=(0.2, 0.3), bend=0.35)
    scene = laid_out(fan)
    scene.picture.save(tmp_path / "fan.png")
    found = run("scan", tmp_path / "fan.png", "--json").json
    assert printed(found["rows"]) == (DECK[:13],)
    assert sorted(found["missing"]) == sorted(DECK[13:])
    for seen in found["rows"][0]:
        place = complex(1300 * seen["x"], 1000 * seen["y"])
        own = [one.index for one in scene.indices if one.card == seen["card"]]
        assert min(abs(index.offset_of(place)) for index in own) < 0.2
    assert not database.exists()


@pytest.mark.parametrize(
    "features",
    [
        {},
        {"index_box": (0.04, 0.06, 0.22, 0.54), "pip_size": 0.13, "framed": True},
        {"four_corners": True},
    ],
    ids=["standard", "jumbo", "four corners"],
)
@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_table_is_read_in_order_whichever_way_the_phone_is_held(features, turn):
    assert names(rows_in(table(ROWS, **features).rotate(turn, expand=True), PACK)) == ROWS


def test_four_corner_cards_that_are_spread_to_the_left_begin_at_the_right():
    design, rng = design_with(four_corners=True), np.random.default_rng(0)
    scene = laid_out(spread(DECK[:13], design, 900 + 300j, 190, rng, steps=(-0.3, -0.22)))
    assert names(rows_in(scene.picture, PACK)) == (DECK[:13],)


def test_rows_may_overlap_one_another():
    rng = np.random.default_rng(0)
    spreads = (
        spread(row, design_with(), complex(200, 150 + 130 * n), 200, rng, steps=(0.22, 0.3))
        for n, row in enumerate(ROWS)
    )
    assert names(rows_in(laid_out(*spreads).picture, PACK)) == ROWS


@pytest.mark.parametrize(
    ("along", "between"), [(1.1, 1.7j), (0.42j, 1.3)], ids=["side by side", "columns"]
)
def test_other_layouts_are_read_from_the_top_left(along, between):
    rows = in_rows(DECK[:24], 6)
    laid = [
        Laid(card, design_with(), 130 + 60j + 130 * (along * place + between * number), 130)
        for number, row in enumerate(rows)
        for place, card in enumerate(row)
    ]
    assert names(rows_in(laid_out(laid).picture, PACK)) == rows


def test_a_short_deck_and_jokers_lack_nothing(run, tmp_path):
    piquet = riffled(Expected.of_size(32).deck)
    assert {card[:-1] for card in piquet} == {"7", "8", "9", "10", "J", "Q", "K", "A"}
    found = run("scan", saved(tmp_path / "32.jpg", piquet), "--cards", 32, "--json").json
    assert (printed(found["rows"]), found["missing"]) == (in_rows(piquet), [])
    assert "whole short deck. Give --cards 32" in run("scan", tmp_path / "32.jpg").out
    rows = in_rows(("JK1", *DECK[:30], "JK2", *DECK[30:]), 14)
    table(rows).save(tmp_path / "54.jpg", quality=90)
    read = rifflelab.scan(tmp_path / "54.jpg", cards=54)
    assert (names(read.rows), read.missing) == (rows, [])


def test_a_card_that_the_deck_should_not_have_is_still_read():
    read = rows_in(table(ROWS), euchre := Expected.of_size(24).deck)
    assert names(read) == ROWS
    assert {seen.card for row in read for seen in row if seen.sure} <= set(euchre)


def test_a_card_that_is_there_twice_is_not_sure():
    rows = (DECK[:13], (*DECK[13:25], DECK[0]))
    read = [seen for row in rows_in(table(rows), PACK) for seen in row if seen.card == DECK[0]]
    assert [seen.sure for seen in read] == [False]


def test_a_deck_may_span_pictures_that_share_a_row(run, tmp_path):
    pictures = saved(tmp_path / "a.jpg", DECK[:39]), saved(tmp_path / "b.jpg", DECK[26:])
    found = run("scan", *pictures, "--json", "--draw", tmp_path / "read.png").json
    assert (printed(found["rows"]), found["missing"]) == (ROWS, [])
    assert [row[0]["picture"] for row in found["rows"]] == [0, 0, 0, 1]
    drawn = Image.open(tmp_path / "read.png")
    assert drawn.size == (1400, 2600)
    assert (np.asarray(drawn) == (0, 0x65, 0x3F)).all(axis=2).sum() > 52 * 50


# What a camera stores under each tag, by the Exif standard's table.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP"])
@pytest.mark.parametrize("tag", STORED)
def test_every_orientation_tag_gives_the_upright_picture(kind, tag):
    upright = Image.new("RGB", (96, 64), "white")
    upright.paste("red", (0, 0, 32, 16))
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = tag
    upright.transpose(STORED[tag]).save(file, kind, exif=exif.tobytes(), quality=95)
    read = upright_picture(file.getvalue())
    assert read.size == upright.size
    assert np.abs(np.asarray(read, int) - np.asarray(upright)).mean() < 4


def png_said_to_be(width, height):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b"")


def as_jpeg(picture):
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=90)
    return file.getvalue()


def bare_table():
    grain = np.random.default_rng(0).normal((150, 110, 70), 12, (900, 1200, 3))
    return Image.fromarray(grain.astype(np.uint8))


UNREADABLE = {
    "too small in the picture": lambda: as_jpeg(resized(table(ROWS), 0.15)),
    "too blurred": lambda: as_jpeg(table(ROWS).filter(ImageFilter.GaussianBlur(8))),
    "in the picture. Spread them": lambda: as_jpeg(bare_table()),
    "picture. Spread them face up": lambda: as_jpeg(Image.new("RGB", (6000, 64))),
    "over 52 megapixels": lambda: png_said_to_be(9000, 6000),
    "52 megapixels, which is the limit": lambda: png_said_to_be(90_000, 60_000),
    "over 80 MB": lambda: bytes(MOST_PICTURE_BYTES + 1),
    "cut short": lambda: as_jpeg(table(ROWS))[:50_000],
    "not a JPEG": lambda: b"TBBT",
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_picture_that_cannot_be_read_is_named_with_its_cause(run, tmp_path, cause):
    (tmp_path / "table.jpg").write_bytes(UNREADABLE[cause]())
    refused = run("scan", tmp_path / "table.jpg")
    assert refused.code == 1
    assert "table.jpg: " in refused.err
    assert cause in refused.err


def test_the_drawing_never_replaces_a_picture(run, tmp_path):
    path = saved(tmp_path / "table.jpg", DECK)
    before = path.read_bytes()
    assert run("scan", path, "--draw", path).code == 1
    assert path.read_bytes() == before


def test_the_inference_library_is_told_not_to_report_before_it_loads(tmp_path):
    program = """
import os, sys, rifflelab
told = []
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def watch(event, about):
    if event == "import" and about[0] == "onnxruntime":
        told.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
rifflelab.scan(sys.argv[1])
print(told[0], "torch" in sys.modules)
"""
    command = [sys.executable, "-c", program, saved(tmp_path / "table.jpg", DECK)]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "1 False\n"


@pytest.mark.parametrize(
    ("read", "needed"),
    [("A B C D", 0), ("A C D", 1), ("B A C D", 1), ("A B X C D", 1), ("D B C A", 2), ("", 4)],
)
def test_the_benchmark_counts_a_touch_for_each_card_out_of_step(read, needed):
    assert touches(tuple(read.split()), tuple("ABCD")) == needed
