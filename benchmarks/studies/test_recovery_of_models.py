"""Known hands, simulated at length or many times over, and found again by the fit."""

import numpy as np
import pytest
from simulated_hands import orders_from, patterns_from, table_of
from test_fit import fit_of, premo_width

import rifflelab
from rifflelab.fitting import features
from rifflelab.fitting.fit import fit_observations
from rifflelab.fitting.modelled.model_selection import HEAD_START
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.rhythm import Rhythm


def test_coefficients_are_recovered_within_their_errors():
    truth = rifflelab.load("amateur").model
    fitted = rifflelab.fit(patterns_from(truth, 2000)).fitted("hands")
    errors = np.linalg.norm(fitted.uncertainty.root, axis=1)
    assert np.abs((fitted.model.values - truth.values) / errors).max() < 3.5
    assert errors.max() < 0.2


def test_among_many_riffles_a_tie_goes_to_the_simpler_model_but_keeps_the_fuller_ones_doubt():
    fits = [rifflelab.fit(patterns_from("gsr", 20, seed=seed)) for seed in range(3)]
    standing = [fit for fit in fits if not fit.choice.ruled_out]
    assert standing
    for fit in standing:
        tied = [each for each in fit.models if each.tied]
        assert len(tied) > 1
        assert fit.best == min(tied, key=lambda each: len(each.model.priors)).name
        assert premo_width(fit) > 3 * premo_width(fit.estimate("gsr"))


def test_four_times_the_riffles_halve_the_interval():
    few, many = (
        np.mean([premo_width(rifflelab.fit(patterns_from("amateur", n, seed=s))) for s in (0, 1)])
        for n in (15, 60)
    )
    assert 1.5 < few / many < 2.7


def test_errors_are_clustered_by_recording():
    """Riffles of two kinds say less about `clump`'s coefficients than as many of one kind."""
    varied = patterns_from(Clump(neatness=1.5), 50) + patterns_from(Clump(neatness=-1.5), 50)
    row = list(Clump.priors).index("neatness")
    alike, mixed = (
        np.linalg.norm(rifflelab.fit(patterns).fitted("clump").uncertainty.root[row])
        for patterns in (patterns_from(Clump(), 100), varied)
    )
    assert mixed > 2 * alike


@pytest.mark.parametrize(("hands", "riffles"), [("casual", 10), ("vegas", 5), ("dealer", 2)])
def test_a_rejected_gsr_does_not_win_a_tie(hands, riffles):
    fits = [rifflelab.fit(patterns_from(hands, riffles, seed=seed)) for seed in range(6)]
    doubted = [fit for fit in fits if fit.is_gsr.rejected and fit.fitted("gsr").tied]
    assert doubted
    assert "gsr" not in [fit.best for fit in doubted]


def test_ambiguous_orders_are_kept_and_recover_clumpy_hands():
    fit = fit_of(orders_from("markov:0.7", 30, 3))
    assert fit.riffles == 90
    assert fit.ambiguous_orders > 10
    assert table_of("markov:0.7").packet_shares()[0] in fit.drops.packet_shares[0]
    assert fit.best == "markov"
    assert fit.is_gsr.rejected
    quoted = {found.measure: found.observed for found in fit.is_gsr.differences}
    assert quoted[features.CUT_SD] == fit.cuts.sd.value
    assert quoted[features.SINGLES] == fit.drops.packet_shares[0].value


def test_rhythm_is_found_in_ambiguous_orders():
    truth = Rhythm(neatness=-1, from_2=0, after_2=0.6, after_3=0, after_2_from_2=0)
    fit = fit_observations(orders_from(truth, 40, 3), np.random.default_rng(0))
    after_2 = next(each for each in fit.fitted("rhythm").coefficients if each.name == "after_2")
    assert fit.ambiguous_orders > 5
    assert abs(after_2.interval.value - 0.6) < 3.5 * after_2.standard_error < 0.6


@pytest.mark.parametrize(
    ("truth", "name"),
    [
        ("gsr", "gsr"),
        ("markov:0.7", "markov"),
        (Cut(cut_centre=-0.2, cut_spread=-1), "cut"),
        ("dealer", "clump"),
        ("amateur", "hands"),
    ],
)
def test_the_model_that_made_the_riffles_is_chosen_and_passes_its_checks(truth, name):
    fit = rifflelab.fit(patterns_from(truth, 200))
    assert fit.best == fit.passing_model == name
    assert not fit.cautions


def test_three_riffles_keep_rhythm_unless_it_is_far_behind():
    fits = [rifflelab.fit(patterns_from("dealer", 3, seed=seed)) for seed in range(12)]
    near = [each for each in fits if 0 < 3 * each.fitted("rhythm").bits_behind <= HEAD_START]
    assert near
    for each in near:
        assert each.best == "rhythm" or each.choice.ruled_out[0].model == "rhythm"
