"""What knowing other people, or a class, adds to a few riffles, over many simulated sets."""

import numpy as np
from scipy import stats
from simulated_hands import patterns_from
from test_priors import bits, evidence_of, school

import rifflelab
from rifflelab.fitting.modelled.class_fit import singles_sd_between
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.rhythm import Rhythm


def test_three_riffles_of_a_person_predict_better_than_under_wide_priors():
    person = Rhythm(neatness=0.8, from_2=0.5, drift=0.4, bottom_first=-1, start_top=0.8)
    later, gains = patterns_from(person, 300, seed=100), []
    for seed in range(12):
        fit = rifflelab.fit(patterns_from(person, 3, seed=seed))
        gains.append(bits(fit.estimate("hands"), later) - bits(fit.estimate(), later))
    assert np.mean(gains) > 0.5


def test_a_trainee_is_predicted_better_with_the_school_than_alone():
    """The gain differs from school to school, so it is averaged over several."""
    later, gains = patterns_from("dealer", 300, seed=99), []
    for first_seed in range(0, 50, 10):
        people = school(10, 3, first_seed)
        together = rifflelab.fit_class(people)
        for name, own in people.items():
            alone = rifflelab.Estimate(name, Posterior(Rhythm, evidence_of(own)).model)
            gains.append(bits(alone, later) - bits(together.estimate(name), later))
        assert together.bits_saved > 0
        assert together.summary()["mean"]["neatness"] > 1.1
    assert np.mean(gains) > 0.2


def test_the_figure_for_how_people_differ_covers_the_truth():
    rng, covered, sd = np.random.default_rng(0), [], 0.4
    neatness = np.linspace(-1.5, 2.5, 9)
    shares = [Clump(neatness=each).table(52).packet_shares()[0] for each in neatness]
    truth = np.interp(rng.normal(0.5, sd, 100_000), neatness, shares).std()
    for seed in range(150):
        people = [
            evidence_of(
                patterns_from(Clump(neatness=rng.normal(0.5, sd)), 2 + n, seed=9 * seed + n)
            )
            for n in range(6)
        ]
        covered.append(singles_sd_between(people))
    assert sum(truth in each for each in covered) >= stats.binom.ppf(0.001, 150, 0.95)
    assert np.mean([each.low > 0 for each in covered]) > 0.5
