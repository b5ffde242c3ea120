from collections import defaultdict
from functools import cache
from math import comb, factorial, log, log2

import numpy as np
import pytest
from simulated_hands import patterns_from
from small_decks import EXAMPLES, distance_of, pattern_chances, routine_chances

import rifflelab
from rifflelab.comparison.mixing import study as mixing
from rifflelab.comparison.mixing.measures.groups import _last_red_terms, colouring_ratios
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.threads import count_threads


@cache
def gsr(cards=52, measures="cards,threads,separation,information,matching"):
    frame = rifflelab.mix(riffles="1-10", cards=cards, measure=measures).to_frame()
    return frame.set_index("riffles")


@pytest.mark.parametrize(
    ("cards", "key", "first", "published"),
    [
        (
            52,
            "lower",
            4,
            ".999999533 .923732929 .613549597 .334060999 .167158642 .085420193 .042945549",
        ),
        (40, "lower", 5, ".769 .444 .223 .115 .058 .029"),
        (60, "lower", 5, ".976 .713 .406 .207 .105 .053"),
        (312, "lower", 4, "1.000 1.000 1.000 1.000 .999 .883 .565"),
        (52, "separation", 4, "1.000 1.000 1.000 1.000 .996 .932 .732"),
        (52, "information_left", 4, ".12089 .03522 .00919 .00232 .00058 .00015 .00004"),
        (52, "threads", 4, "14.0994 19.6053 22.9482 24.7104 25.6034 26.0515 26.2757"),
        (52, "bottom_card_distance", 4, ".367 .200 .103 .052 .026 .013 .006"),
    ],
)
def test_gsr_matches_reference_figures_to_every_digit(cards, key, first, published):
    for riffles, figure in enumerate(published.split(), start=first):
        assert round(gsr(cards)[key][riffles], len(figure.partition(".")[2])) == float(figure)
    assert set(gsr(cards).get(f"{key}_kind", gsr(cards)["kind"])) == {"exact"}


def test_matching_decks_match_the_published_table():
    rows = gsr().loc[[1, 2, 3, 4, 5, 7]]
    chances = "2.22e-16 4.93e-32 4.68e-47 2.73e-58 9.34e-65 2.53e-68"
    assert [f"{chance:.2e}" for chance in rows["match_chance"]] == chances.split()
    pairs = "1.1e+24 2.5e+08 2.3e-07 1.4e-18 4.7e-25 1.3e-28"
    assert [f"{count:.1e}" for count in rows["matches_expected"]] == pairs.split()
    (row,) = rifflelab.mix(routine="out-faro", among=10).records()
    assert row["matches_expected"] == pytest.approx(comb(10, 2))


def test_colours_match_reference_figures():
    frame = rifflelab.mix(riffles="4-7", measure="colours").to_frame()
    assert list(frame["colours_distance"]) == pytest.approx([0.103, 0.053, 0.026, 0.013], abs=0.003)


def test_the_rule_of_thumb_is_shown(run):
    assert "(3/2) log2 n, gives 8.55" in run("mix").out


@pytest.mark.parametrize(
    ("settings", "published"),
    [
        ({"under": "markov:0.2"}, ".923189 .470485 .200816 .077115 .033475 .014351"),
        ({"under": "markov:0.4"}, ".919444 .367330 .156502 .068471 .031823 .015243"),
        ({"under": "markov:0.5"}, ".919444 .426270 .239700 .123312 .062093 .031102"),
        ({"under": "markov:0.7"}, ".919792 .681334 .522782 .401108 .304925 .230166"),
        ({"routine": "overhand"}, ".9556 .5248 .3096 .1855"),
    ],
)
def test_six_cards_match_reference_figures(settings, published):
    figures = published.split()
    answer = rifflelab.mix(
        **{"routine": "riffle", **settings}, repeats=f"1-{len(figures)}", cards=6
    )
    for row, figure in zip(answer.records(), figures, strict=True):
        assert round(row["lower"], len(figure) - 1) == float(figure)
        assert row["upper"] == row["lower"]


@pytest.mark.parametrize(
    ("routine", "distance"),
    [
        ("shelf:10", 1.0),
        ("shelf:15", 0.943),
        ("shelf:20", 0.720),
        ("shelf:50", 0.159),
        ("shelf:100", 0.041),
        ("shelf:200", 0.010),
        ("shelf:10*2", 0.010),
    ],
)
def test_the_shelf_machine_matches_published_distances(routine, distance):
    (row,) = rifflelab.mix(routine=routine).records()
    assert (round(row["lower"], 3), row["kind"]) == (distance, "exact")


@pytest.mark.parametrize(
    ("routine", "cards", "cycle"),
    [
        ("out-faro", 52, 8),
        ("in-faro", 52, 52),
        ("out-faro", 64, 6),
        ("pile:1", 9, 2),
        ("cut:13", 52, 4),
    ],
)
def test_a_fixed_routine_comes_round(run, routine, cards, cycle):
    (verdict,) = run("mix", "--routine", routine, "--cards", cards, "--json").json["verdicts"]
    assert (verdict["cycle"], verdict["enough"]) == (cycle, None)


def test_gsr_riffles_in_a_row_bound_a_routine_from_above():
    answer = rifflelab.mix(routine="box riffle*7 cut")
    (row,) = answer.records()
    assert 0.1 < row["lower"] < row["upper"] == pytest.approx(0.334060999)
    assert answer.verdicts[0].enough == 1


def by_hand(text, table):
    cards, chances = table.cards, routine_chances(text, table)
    values = np.array([*chances.values(), *[0] * (factorial(cards) - len(chances))])
    entropy = -sum(chance * log(chance) for chance in values if chance)

    def mean(statistic):
        return sum(chance * statistic(order) for order, chance in chances.items())

    def seeing(groups):
        seen, blocks = defaultdict(float), [card * groups // cards for card in range(cards)]
        for order, chance in chances.items():
            seen[tuple(blocks[card] for card in order)] += chance
        alike = np.prod([factorial(size) for size in np.bincount(blocks)])
        return distance_of(seen, factorial(cards) / alike)

    return {
        "separation": 1 - values.min() * factorial(cards),
        "information_left": 1 - entropy / log(factorial(cards)),
        "match_chance": values @ values,
        "threads": mean(count_threads),
        "neighbours": mean(lambda order: np.sum(np.diff(order) == 1)),
        "neighbours_reversed": mean(lambda order: np.sum(np.diff(order) == -1)),
        "colours_distance": seeing(2),
        "suits_distance": seeing(4),
    }


@pytest.mark.parametrize("is_enumerated", [True, False])
@pytest.mark.parametrize(
    "model", [EXAMPLES[0], *EXAMPLES[4:6], EXAMPLES[-1]], ids=lambda model: model.name
)
@pytest.mark.parametrize("text", ["riffle", "riffle riffle riffle", "riffle riffle box riffle cut"])
def test_every_measure_holds_the_enumerated_value(text, model, is_enumerated, monkeypatch):
    if not is_enumerated:
        monkeypatch.setattr(mixing, "MAX_ENUMERATED_CARDS", 0)
    (row,) = rifflelab.mix(model, routine=text, cards=6, measure="all").records()
    for key, exact in by_hand(text, model.table(6)).items():
        low, high = row[f"{key}_low"], row[f"{key}_high"]
        # Many 95% intervals are checked at once, so a simulated one is doubled in width.
        slack = (high - low) / 2 if row[f"{key}_kind"] == "simulated" else 1e-9
        assert low - slack <= exact <= (np.inf if high is None else high) + slack, key
        assert low >= exact / 20 - 0.03, key


def test_the_chance_of_each_colouring_matches_enumeration():
    seen = defaultdict(float)
    for order, chance in routine_chances("riffle riffle", Gsr().table(7)).items():
        seen[tuple(card < 4 for card in order)] += chance
    ratios = colouring_ratios(np.array(list(seen)), _last_red_terms(7, 4, 2))
    assert ratios / comb(7, 4) == pytest.approx(list(seen.values()))


@pytest.mark.parametrize("model", EXAMPLES, ids=lambda model: model.name)
def test_entropy_and_matching_of_one_riffle_match_enumeration(model):
    chances = np.array(list(pattern_chances(model.table(8)).values()))
    assert model.table(8).chance_of_same_pattern() == pytest.approx(chances @ chances)
    (row,) = rifflelab.mix(model, riffles=1, cards=8, measure="information").records()
    is_exact = row["bits_per_riffle_kind"] == "exact"
    assert is_exact == ("neatness_spread" not in model.priors)
    assert row["bits_per_riffle"] == pytest.approx(
        -chances @ np.log2(chances), abs=1e-9 if is_exact else 0.05
    )


def test_a_dealers_entropy_matches_the_reference_figure_which_has_a_normal_cut():
    cuts = np.exp(-(((np.arange(53) - 26) / 2) ** 2) / 2)
    table = Clump(neatness=1.440, from_2=2.844 - 1.440).table(52).with_cuts(cuts)
    assert round(table.entropy() / log(2), 1) == 34.4


@pytest.mark.rough
def test_a_dealers_information_is_bracketed():
    (row,) = rifflelab.mix("dealer", riffles=3, measure="information").records()
    assert row["information_left_low"] == pytest.approx(
        1 - 3 * row["bits_per_riffle"] / log2(factorial(52))
    )
    assert 0 <= row["information_left_high"] - row["information_left_low"] < 0.01


@pytest.mark.rough
def test_cuts_alone_never_mix(run):
    assert "far from random even after 5,000 rounds" in run("mix", "--routine", "cut").out


@pytest.mark.rough
def test_a_fits_uncertainty_reaches_every_measure():
    fit = rifflelab.fit(patterns_from("casual", 10, cards=12))
    (fitted,), (fixed,) = (
        rifflelab.mix(under, riffles=3, cards=12, measure="all").records()
        for under in (fit.estimate("clump"), fit.estimate("clump").model)
    )
    for key in (
        key for key in fitted if f"{key}_kind" in fitted and key not in ("separation", "slug")
    ):
        assert fitted[f"{key}_low"] < fixed[f"{key}_low"], key


def test_a_short_routine_leads_with_what_a_player_could_use(run):
    first = run("mix", "--routine", "poker-room").out.split("\n\n")[0]
    assert "neighbours" in " ".join(first.splitlines()[:3])
    assert first.index("top card") < first.index("bottom card") < first.index("neighbours")
    assert first.index("neighbours") < first.index("No number of rounds is known")
    assert "far from random: the old order rises and falls" in run("mix", "--routine", "shelf").out
    said = run("mix", "--routine", "out-faro*3").out
    assert "The top card is always on top, and the bottom card is always on the bottom" in said


def test_the_usual_view_is_one_short_screen(run):
    assert len(run("mix").out.splitlines()) <= 20


def test_a_bound_in_a_table_is_marked_and_rounded_outwards(run):
    said = run("mix", "--riffles", 7, "--measure", "suits,matching", "--among", "1,000,000").out
    assert "suits only (bound)" in said
    assert ", ≤0.335" in said
    assert "2.53e-68" in said
    assert "among 1,000,000 decks" in said


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measure": "color"}, "Choose from: cards, colours"),
        ({"among": 1}, "from 2 to"),
        ({"among": "2,5"}, "whole number"),
        ({"routine": [3]}, "as text"),
    ],
)
def test_an_unknown_measure_is_refused(settings, message):
    with pytest.raises(rifflelab.Refusal, match=message):
        rifflelab.mix(**settings)
