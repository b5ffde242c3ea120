"""What a fit says of its model: the coefficients, the picture, and why it was chosen."""

from dataclasses import replace
from math import log

import pytest
from matplotlib import pyplot
from simulated_hands import patterns_from

import rifflelab
from rifflelab.fitting import features
from rifflelab.fitting.modelled.model_selection import choose_among_tied
from rifflelab.fitting.results import HypothesisTest, RuledOut
from rifflelab.report.analysis.fit import fit_page


@pytest.fixture(scope="module")
def fit():
    return rifflelab.fit(patterns_from("amateur", 7))


def test_the_json_has_the_rows_of_the_summary(run, enter, database):
    enter("me", patterns_from("amateur", 7))
    rows = run("fit", "me", "--json").json["summary"]
    frame = rifflelab.fit("me", database=database).summary()
    assert rows == frame.reset_index().to_dict("records")
    assert ((frame.low < frame.coef - frame.se) & (frame.coef + frame.se < frame.high)).all()


def test_the_plot_names_each_coefficient_of_the_model_asked_for(fit):
    figure = fit.plot("clump")
    labels = {label.get_text() for axes in figure.axes for label in axes.get_yticklabels()}
    pyplot.close(figure)
    assert labels >= set(fit.summary("clump").index)
    assert "after_2" not in labels


def test_a_model_that_a_check_rules_out_is_not_said_to_be_less_simple(fit):
    def missed(fitted):
        return (features.LAST_PACKET,) if fitted.name == "gsr" else ()

    tied = [replace(fit.fitted(name), tied=True) for name in ("hands", "gsr")]
    choice = choose_among_tied(tied, 20, HypothesisTest(0.5, ()), missed)
    page = fit_page(replace(fit, models=tuple(tied), best=choice.model, choice=choice))
    said = " ".join(block for block in page if isinstance(block, str))
    assert "how many cards fall together at the end is missed by gsr. Of the rest, hands" in said


def test_where_every_model_misses_a_check_the_fewest_misses_win(fit):
    missed = {"markov": (features.PAIRS, features.LONGER), "clump": (features.PAIRS,)}
    tied = [replace(fit.fitted(name), tied=True) for name in missed]
    choice = choose_among_tied(tied, 20, HypothesisTest(0.5, ()), lambda each: missed[each.name])
    assert (choice.model, choice.ruled_out) == ("clump", (RuledOut("markov", (features.LONGER,)),))


def test_a_fit_or_a_model_loads_as_an_estimate_and_prints_briefly(fit):
    assert repr(fit) == f"Fit(fit: 7 riffles of 52 cards, best={fit.best!r})"
    assert rifflelab.load(fit).sample(3) == fit.estimate().sample(3)
    assert rifflelab.load(rifflelab.RiffleModel()).log_likelihood("TBBT") == pytest.approx(-log(16))
