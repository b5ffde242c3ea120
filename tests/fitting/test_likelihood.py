from math import log

import numpy as np
import pytest
from every_way import ways_to
from simulated_hands import patterns_from
from small_decks import EXAMPLES, order_chances, pattern_chances

from rifflelab.fitting import evidence as ways
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.modelled.glm import GlmLikelihood
from rifflelab.fitting.modelled.likelihood import Likelihood
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.models.arrays import as_text
from rifflelab.models.pattern import cut_of
from rifflelab.models.recording import SeenCut, SeenOrder, SeenPattern
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.markov import Markov

EVERY_KIND = [
    SeenPattern("TBBTTB"),
    SeenPattern("BBBBBB"),
    SeenPattern("BTBTTT", separated=True),
    SeenCut(6, 2),
    SeenOrder((3, 0, 4, 1, 5, 2), 1),
    SeenOrder((3, 0, 5, 1, 4, 2), 2),
    SeenOrder((0, 1, 2, 3, 4, 5), 2),
]


def evidence_of(observations, guide=None):
    return lay_out(observations, guide, np.random.default_rng(0))


def enumerated_chance(table, seen):
    if isinstance(seen, SeenOrder):
        return order_chances(table, seen.riffles)[seen.order]
    chances = pattern_chances(table)
    cut = seen.cut if isinstance(seen, SeenCut) else cut_of(seen.pattern)
    of_cut = sum(chance for pattern, chance in chances.items() if cut_of(pattern) == cut)
    if isinstance(seen, SeenCut):
        return of_cut
    return chances[seen.pattern] / (of_cut if seen.separated else 1)


@pytest.mark.parametrize("model", EXAMPLES, ids=lambda model: model.name)
def test_every_kind_of_recording_has_its_enumerated_chance(model):
    found = Likelihood(type(model), evidence_of(EVERY_KIND)).of_recordings(model.values)
    assert np.exp(found) == pytest.approx(
        [enumerated_chance(model.table(6), seen) for seen in EVERY_KIND]
    )


@pytest.mark.parametrize("model", [m for m in EXAMPLES if isinstance(m, Cut)], ids=lambda m: m.name)
def test_the_glm_matches_the_table_in_value_and_slope(model):
    evidence, used = evidence_of(EVERY_KIND), np.array([1.0, 1, 1, 1, 0, 1, 1])
    plain, quick = (kind(type(model), evidence) for kind in (Likelihood, GlmLikelihood))
    assert quick.of_recordings(model.values) == pytest.approx(plain.of_recordings(model.values))
    assert quick.total_and_slope(model.values, used)[1] == pytest.approx(
        plain.total_and_slope(model.values, used)[1], abs=1e-6
    )


def test_the_glm_alone_finds_the_drop_coefficients():
    posterior = Posterior(Clump, evidence_of(list(map(SeenPattern, patterns_from("vegas", 30)))))
    guess = posterior.likelihood.first_guess(posterior.prior)
    assert guess[2:] == pytest.approx(posterior.values[2:], abs=0.005)


def test_listed_ways_match_the_plain_twin():
    seen = SeenOrder((6, 5, 3, 2, 1, 4, 0, 7), 3)
    listed = ways.ways_of(seen, None, np.random.default_rng(0))
    assert len(listed.patterns) == 45
    assert [tuple(as_text(way)) for way in listed.patterns] == list(ways_to(seen.order, 3))


@pytest.mark.parametrize("most_listed", [30_000, 300])
def test_thinned_and_sampled_ways_are_unbiased_even_under_a_wrong_guide(most_listed, monkeypatch):
    monkeypatch.setattr(ways, "MAX_LISTED", most_listed)
    seen, table = SeenOrder((3, 0, 5, 1, 4, 2), 3), EXAMPLES[-1].table(6)
    guide, rng = Markov.staying(0.3).table(6), np.random.default_rng(0)
    chances = []
    for _ in range(2000):
        evidence = lay_out([seen], guide, rng)
        assert len(evidence.way_chances) <= ways.MAX_KEPT + 1
        chances.append(np.exp(evidence.sum_over_ways(table.log_chances(evidence.patterns))[0]))
    exact = order_chances(table, 3)[seen.order]
    assert log(np.mean(chances) / exact) == pytest.approx(0, abs=0.04)
