import numpy as np
import pytest
from simulated_hands import patterns_from
from small_decks import EXAMPLES, enumerated_distance

import rifflelab
from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.bounds.scores import MAX_APART, Scorer, score_decks, tally_decks
from rifflelab.comparison.mixing.deck_verdict import DeckVerdict, verdict_of
from rifflelab.comparison.mixing.exact.formulas import gsr_law
from rifflelab.comparison.mixing.leak import Leak, Sign
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.models.estimate import Estimate
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.threads import count_threads


def study(model, cards=52):
    estimate = rifflelab.load(model) if isinstance(model, str) else Estimate(model.name, model)
    return MixingStudy(estimate, cards, Stream(0))


@pytest.mark.parametrize("riffles", [1, 2, 3])
def test_gsr_distance_matches_enumeration(riffles):
    assert gsr_law(5, riffles).distance == pytest.approx(
        enumerated_distance(Gsr().table(5), riffles)
    )


def test_gsr_needs_exactly_seven():
    verdict = verdict_of(study("gsr"))
    assert (verdict.at_least, verdict.enough) == (7, 7)


@pytest.mark.parametrize(("stay", "published"), [(0.2, 0.200816), (0.7, 0.522782)])
def test_enumeration_matches_reference_figures(stay, published):
    assert round(enumerated_distance(Markov.staying(stay).table(6), 3), 6) == published


@pytest.mark.parametrize("model", EXAMPLES[1:], ids=lambda model: model.name)
@pytest.mark.parametrize("cards", [4, 6])
def test_no_lower_bound_passes_the_enumerated_distance(model, cards):
    bounds = study(model, cards)
    for riffles in (1, 2, 3, 5):
        exact = enumerated_distance(model.table(cards), riffles)
        assert exact / 2 - 0.02 <= max(bound.lower for bound in bounds.bounds(riffles)) <= exact


def test_bounds_come_close_to_gsr_when_it_is_in_disguise():
    mixing = study("markov:0.5").after(7)
    assert gsr_law(52, 7).distance - 0.025 < mixing.lower < gsr_law(52, 7).distance
    assert mixing.upper is None


def test_a_dealer_is_caught_although_the_threads_look_fine():
    dealer = study("dealer")
    assert dealer.after(6).lower >= 0.85
    assert dealer.after(6).leak == Leak(Sign.COUNTING)
    assert dealer.after(7).lower >= 0.20
    assert verdict_of(dealer) == DeckVerdict(7, None)


def test_the_verdict_does_not_depend_on_the_counts_asked_for():
    verdicts = [rifflelab.mix("markov:0.8", riffles=m, cards=8).verdicts[0] for m in (1, 30)]
    assert verdicts[0] == verdicts[1]
    bounds = study("markov:0.8", 8)
    assert bounds.after(verdicts[0].at_least - 1).lower > 0.5
    assert bounds.after(verdicts[0].at_least).lower <= 0.5


def test_a_fit_that_looks_like_gsr_is_never_called_mixed():
    fits = (rifflelab.fit(patterns_from("gsr", 5, cards=12, seed=seed)) for seed in range(20))
    fit = next(fit for fit in fits if fit.best == "gsr")
    answer = rifflelab.mix(fit, riffles=4)
    (mixing,) = answer.results[0].mixings
    assert (mixing.upper, answer.verdicts[0].enough) == (None, None)
    assert mixing.lower < mixing.lower_as_fitted < gsr_law(12, 4).distance
    assert mixing.bottom.stays.high - mixing.bottom.stays.low > 0.05


def test_score_kernels_match_plain_twins():
    rng, cards = np.random.default_rng(0), 9
    deck = rng.permutation(cards).astype(np.int16)
    place = np.argsort(deck)
    gaps = [cards + place[apart:] - place[:-apart] for apart in range(1, MAX_APART + 1)]
    valleys = sum(
        before > card < after for before, card, after in zip(deck, deck[1:], deck[2:], strict=False)
    )
    scorer = Scorer(*map(rng.random, (cards, (cards, cards), (6, 2 * cards), cards)))
    assert score_decks(scorer, deck[None])[0] == pytest.approx(
        [
            scorer.by_threads[count_threads(deck) - 1],
            scorer.by_position[range(cards), place].sum(),
            *(row[gap].sum() for row, gap in zip(scorer.by_gap, gaps, strict=True)),
            scorer.by_valleys[valleys],
        ]
    )
    counted = [
        np.bincount(each, minlength=18) for each in ([count_threads(deck) - 1], *gaps, [valleys])
    ]
    assert np.array_equal(tally_decks(deck[None]), counted)
