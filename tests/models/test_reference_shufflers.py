import pytest
from simulated_hands import table_of

from rifflelab.models.refusal import Refusal
from rifflelab.workflows.context.resolve import resolve


@pytest.mark.parametrize(
    ("name", "shares", "cut_sd"),
    [
        ("dealer", [0.80, 0.18], 2),
        ("vegas", [0.66, 0.26, 0.05, 0.02, 0.01], 2),
        ("casual", [0.60], 3.606),
        ("shares:66,26,5", [0.66, 0.26, 0.05], 2),
        ("shares:0.7,0.2", [0.70, 0.20], 2),
        ("dealer:cut-sd=1", [0.80, 0.18], 1),
    ],
)
def test_published_shares_are_matched_exactly(name, shares, cut_sd):
    table = table_of(name)
    assert table.packet_shares()[: len(shares)] == pytest.approx(shares, abs=1e-6)
    assert table.cut_mean_and_sd() == pytest.approx((26, cut_sd))
    assert "assumed" in resolve(name).notes[0]


def test_gsr_shares_match_the_run_lengths_of_fair_coins():
    runs = [(52 - size + 3) / 2 ** (size + 1) for size in (1, 2, 3, 4)]
    assert table_of("gsr").packet_shares()[:4] == pytest.approx([run / 26.5 for run in runs])


def test_amateur_is_fixed_and_credited():
    amateur = resolve("amateur")
    assert amateur.uncertainty is None
    assert "Jacob Wood" in amateur.notes[0]
    assert table_of("amateur").packet_shares()[:2] == pytest.approx([0.603, 0.290], abs=0.005)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("markov", "write it as markov:0.2"),
        ("markov:1", "between 0 and 1"),
        ("markov:nan", "between 0 and 1"),
        ("markov:0,2", "not a number"),
        ("shares:80,40", "adding up to 100 at most"),
        ("shares:-5", "adding up to 100 at most"),
        ("shares:100", "The nearest are"),
        ("dealer:hands", "no option here"),
        ("dealer:cut-sd=50", "between 0.5 and 8"),
        ("gsr:1", "write it as gsr"),
        ("nobody", "database="),
    ],
)
def test_a_bad_model_is_refused_with_its_cause(text, message):
    with pytest.raises(Refusal, match=message):
        resolve(text)
