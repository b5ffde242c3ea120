"""Reading a file of limits, and judging intervals by them."""

from math import inf

import pytest

from rifflelab.collect.questions.standard_file import KEYS, load_standard, read_standard
from rifflelab.models.interval import Interval
from rifflelab.models.refusal import Refusal
from rifflelab.models.standard import Gauge, Grade, HouseLimit, LimitCheck

HOUSE = '# Café rules\nroutine = "poker-room"\nmin_singles = "70%"\nmax_riffles = 9\n'


@pytest.mark.parametrize(
    ("written", "share"),
    [
        *((each, 0.2) for each in ("20", "20.0", '"20%"', "'20 %'", '"20"', "0.2", '".2"')),
        ('"1%"', 0.01),
        ('"0.5%"', 0.005),
        ("0.5", 0.5),
        ("1.5", 0.015),
        ("100", 1),
    ],
)
def test_a_share_is_read_however_it_is_written(written, share):
    (limit,) = read_standard(f"max_bottom_stays = {written}").limits
    assert limit == HouseLimit(Gauge.BOTTOM_STAYS, pytest.approx(share))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_alike_however_it_was_saved(tmp_path, encoding, line_end):
    (path := tmp_path / "house.toml").write_bytes(HOUSE.replace("\n", line_end).encode(encoding))
    standard = load_standard(path)
    assert standard.routine == "poker-room"
    assert {each.key: each.bound for each in standard.limits} == {
        "min_singles": 0.7,
        "max_riffles": 9,
    }


def test_keys_may_have_capitals_hyphens_or_american_spelling():
    limits = read_standard("Max-Neighbors = 3\nmax_cut_off_center = 2.5").limits
    assert limits == (HouseLimit(Gauge.NEIGHBOURS, 3), HouseLimit(Gauge.CUT_OFF_CENTRE, 2.5))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("max_rifles = 9", "Did you mean max_riffles?"),
        ("singles = 70", "Did you mean min_singles or max_singles?"),
        ("colour = 3", f"The keys are {', '.join(KEYS)}."),
        ("min_singles = 1", "In min_singles: 1 may mean 1% or 100%."),
        ("min_singles = 120", "cannot be 120%"),
        ("max_top_stays = -5", "cannot be -5"),
        ("max_top_stays = 0", "nobody could pass"),
        ('min_singles = "100%"', "nobody could pass"),
        ("min_singles = 80\nmax_singles = 0.7", "min_singles is 80%, and max_singles is 70%"),
        ("max_riffles = 7.5", "not a whole number"),
        ("max_riffles = 0", "cannot be 0"),
        ("max_riffles = true", "not a number"),
        ("max_riffles = nan", "not a number"),
        ("max_riffles = [7, 9]", "not a number"),
        ('max_cut_spread = "2,5"', "not a number"),
        ('max_neighbours = "10%"', "counts pairs of cards"),
        ("max_neighbours = 0.2", "random deck keeps about 1"),
        ("max_riffles = 9\nmin_singles = 70%", "Line 2, 'min_singles = 70%'"),
        ("max_riffles = 9\nmax_riffles = 8\n", "Give each key once"),
        ("max_riffles = 9\nMax-Riffles = 8", "max_riffles is given twice"),
        ("[limits]\nmax_riffles = 9", "Remove the heading"),
        ('routine = "poker-room"', "sets no limit"),
        ('routine = "rifle"\nmax_riffles = 9', "In routine, the routine"),
        ("routine = 7\nmax_riffles = 9", "7 is not a routine"),
    ],
)
def test_what_cannot_be_read_or_met_is_refused(text, said):
    with pytest.raises(Refusal) as refusal:
        read_standard(text)
    assert said in str(refusal.value)


def test_the_command_names_a_file_that_is_missing(run):
    outcome = run("rank", "--standard", "nowhere.toml")
    assert outcome.code == 1
    assert "nowhere.toml: It cannot be read" in outcome.err


@pytest.mark.parametrize(
    ("figure", "at_most", "at_least"),
    [
        (Interval(7, 6, 8), Grade.PASS, Grade.FAIL),
        (Interval(8, 7, 9), Grade.PASS, Grade.UNKNOWN),
        (Interval(8, 7, 10), Grade.UNKNOWN, Grade.UNKNOWN),
        (Interval(11, 9, 13), Grade.UNKNOWN, Grade.PASS),
        (Interval(12, 10, 14), Grade.FAIL, Grade.PASS),
        (Interval(5, 5, inf), Grade.UNKNOWN, Grade.UNKNOWN),
        (Interval(12, 10, inf), Grade.FAIL, Grade.PASS),
        (None, Grade.UNKNOWN, Grade.UNKNOWN),
    ],
)
def test_only_a_whole_interval_passes_or_fails(figure, at_most, at_least):
    limits = (HouseLimit(Gauge.RIFFLES, 9, is_most) for is_most in (True, False))
    assert [LimitCheck(limit, figure).grade for limit in limits] == [at_most, at_least]


@pytest.mark.parametrize(
    ("singles", "riffles", "grade", "key"),
    [
        ((0.60, 0.55, 0.65), (20, 18, 22), Grade.FAIL, "max_riffles"),
        ((0.40, 0.38, 0.42), (12, 10, 14), Grade.FAIL, "min_singles"),
        ((0.69, 0.60, 0.80), (12, 10, 14), Grade.FAIL, "max_riffles"),
        ((0.69, 0.60, 0.80), (7, 6, 8), Grade.UNKNOWN, "min_singles"),
        ((0.69, 0.60, 0.80), (8, 6, 12), Grade.UNKNOWN, "min_singles"),
        ((0.90, 0.88, 0.92), (8, 7, 9), Grade.PASS, "max_riffles"),
        ((0.73, 0.71, 0.75), (7, 7, 7), Grade.PASS, "min_singles"),
    ],
)
def test_the_worst_limit_decides(singles, riffles, grade, key):
    figures = {Gauge.SINGLES: Interval(*singles), Gauge.RIFFLES: Interval(*riffles)}
    assessment = read_standard(HOUSE).assess(figures)
    assert (assessment.grade, assessment.deciding.limit.key) == (grade, key)
