"""The neatest hands that the annealer can judge, which take all the work that it is allowed."""

import rifflelab
from rifflelab.comparison.mixing.advice import Outcome
from rifflelab.comparison.mixing.leak import Leak, Sign


def test_a_strip_that_blinds_the_tests_is_no_remedy():
    advice = rifflelab.mix("dealer", riffles=6, advise=True).results[0].advice
    stripped = next(each for each in advice.attempts if "strip" in each.change.words)
    assert advice.before.leak == Leak(Sign.COUNTING)
    assert stripped.mixing.lower > 0.5
    assert stripped.outcome is Outcome.UNPROVEN
    outcomes = {str(each.change.routine): each.outcome for each in advice.attempts}
    assert outcomes["riffle*7"] is Outcome.FINDS_LESS  # only a lower bound speaks for seven
    assert [str(each.change.routine) for each in advice.remedies] == ["riffle*8"]


def test_a_dealer_needs_seven_or_eight_and_neither_is_called_proved():
    found = rifflelab.verdict("dealer")
    assert (found.riffles, found.low, found.high) == (8, 7, 8)
    assert (found.standing, found.limited_by) == ("estimated", "deck")
