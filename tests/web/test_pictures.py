import html
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from riffle_samples import accepted, patterns, refused

import rifflelab
from rifflelab.comparison.verdict.needed import Certainty, LimitedBy, RifflesNeeded
from rifflelab.fitting.counted.first_look import Sample
from rifflelab.fitting.modelled.checks import MEASURES_CHECKED
from rifflelab.report.analysis.verdict import verdict_points
from rifflelab.report.plots.habits import cut_chart, packets_chart
from rifflelab.report.plots.mixing import bracket_chart
from rifflelab.report.plots.render import drawing
from rifflelab.workflows.analysis.verdict import ask_verdict
from rifflelab.workflows.context.lab import Lab

NAME = "_<b>$\\x$ &#0072b2 王"
BOTTOM_ALWAYS_STAYS = [f"{pattern}B" for pattern in patterns(30, cards=4)]


def axes_of(chart):
    chart.draw(axes := Figure().add_subplot())
    return axes


def texts_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter() if each.tag.endswith("text")]


@pytest.fixture(scope="module")
def fit():
    return rifflelab.fit(["TTBTBB", "TBTBTB", "BBTTTB", "TBBBBT"], name=NAME)


@pytest.fixture(scope="module")
def mix():
    return rifflelab.mix("gsr", cards=5, riffles="2-4")


def test_the_bars_are_the_counts(fit):
    # Packets of 2 1 1 2, 1 1 1 1 1 1, 2 3 1 and 1 4 1.
    heights = [bar.get_height() for bar in axes_of(packets_chart([fit])).patches]
    assert heights == pytest.approx([11 / 16, 3 / 16, 1 / 16, 1 / 16, 0])
    bars = axes_of(cut_chart(fit, Sample([], [3, 3, 3, 2]))).patches
    assert {round(bar.get_center()[0]): bar.get_height() for bar in bars} == {3: 0.75, 2: 0.25}


def test_a_name_in_a_drawing_is_only_text(fit):
    assert f"{NAME}, measured" in texts_in(drawing(packets_chart([fit])).svg)


def test_the_bracket_is_open_above_until_an_upper_bound_is_known(mix):
    [result] = mix.results
    bounds = [(0.8, 0.8), (0.4, 0.6), (0.2, None)]
    mixings = [
        replace(mixing, lower=lower, upper=upper)
        for mixing, (lower, upper) in zip(result.mixings, bounds, strict=True)
    ]
    axes = axes_of(bracket_chart(replace(mix, results=[replace(result, mixings=mixings)])))
    bands = [each.get_segments()[0][:, 1].tolist() for each in axes.collections]
    assert bands == [[0.4, 0.6], [0.2, 1]]
    assert [line.get_ydata()[0] for line in axes.lines if line.get_gid() == "cap"] == [0.6]


def test_a_sheet_never_heads_a_lower_bound_as_the_count():
    answer = ask_verdict("gsr", Lab(cards=5))

    def how_many(at_least, enough, standing):
        needed = RifflesNeeded(at_least, enough, at_least, enough, standing, LimitedBy.DECK)
        return verdict_points(replace(answer, needed=needed))[0]

    assert how_many(6, 6, Certainty.PROVED).answer == "6 riffles (proved)."
    assert "9" in how_many(6, 9, Certainty.BOUND).answer
    unbounded = how_many(6, None, Certainty.BOUND)
    assert not re.search(r"\d", unbounded.answer)
    assert "5 are too few" in unbounded.reason


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("fit", NAME), "share of packets"),
        (("trick", "premo", "--under", NAME, "--alone", "--trials", 200), "how often it works"),
        (("mix", "--cards", 5), "edge of the best bet"),
    ],
    ids=["fit", "trick", "mix"],
)
def test_plot_draws_the_answer_and_leaves_the_json_alone(run, enter, tmp_path, command, words):
    enter(NAME, BOTTOM_ALWAYS_STAYS[:5])
    document = run(*command, "--json", "--plot", svg := tmp_path / "plot.svg").json
    texts = " ".join(texts_in(svg.read_bytes()))
    assert words in texts
    assert all(caution in texts for caution in document["cautions"])


def test_plot_replaces_an_earlier_png(run, tmp_path):
    (png := tmp_path / "plot.PNG").write_text("old")
    accepted(run("mix", "--cards", 5, "--plot", png))
    assert png.read_bytes().startswith(b"\x89PNG")


def test_a_bad_file_is_refused_before_any_work(run, database, tmp_path):
    assert ".png or .svg" in refused(run("fit", "nobody", "--plot", database))
    assert "no folder" in refused(run("mix", "--plot", tmp_path / "missing" / "plot.png"))
    assert ".html" in refused(run("report", "nobody", "-o", database))


@pytest.mark.rough
def test_the_report_is_one_file_that_names_the_leak(run, enter, tmp_path):
    enter(NAME, BOTTOM_ALWAYS_STAYS)
    _, wrong, _ = run("report", NAME, "-o", file := tmp_path / "me.html", "--json").json["verdict"]
    assert wrong["answer"] == "The bottom card stays on the bottom."
    page = file.read_text(encoding="utf-8")
    assert wrong["answer"] in page
    assert page.count("packets are single cards.") == 1
    assert "Let the top half fall first" in page
    assert f"How {html.escape(NAME)} shuffles" in page
    assert not re.search("<b>|<script|<link|@import", page)
    links = re.findall(r'(?:href="|src="|url\()(.{5})', page)
    assert links
    assert all(link.startswith(("#", "data:")) for link in links)


def test_each_check_that_fails_is_named_in_card_table_words(fit):
    assert len(fit.checks) == MEASURES_CHECKED
    for check in fit.checks:
        failed = replace(fit, checks=(replace(check, observed=-1),), passing_model=None)
        assert re.search("even the best is wrong about (how|where) ", failed.cautions[-1])
