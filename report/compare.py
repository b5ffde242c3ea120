"""`compare`: a few plain sentences, then one table."""

from collections.abc import Callable
from dataclasses import asdict

from rifflelab.comparison.mixing import Verdict
from rifflelab.models.interval import flattened
from rifflelab.report.figures import (
    UNKNOWN,
    more_riffles,
    percent,
    percent_with_range,
    plus_or_minus,
)
from rifflelab.report.fit import fit_document
from rifflelab.report.mixing import (
    DISTANCE_NOTE,
    distance,
    leak_legend,
    leak_name,
    leak_sentence,
    verdict_sentence,
)
from rifflelab.report.neatness import neatness_sentence
from rifflelab.report.page import Note, Page, Table, listed, side_by_side
from rifflelab.report.small_print import cautions
from rifflelab.workflows.compare import TELLING_RIFFLES, TRICK_RIFFLES, TRICKS, Column, Comparison

MODELS_ACROSS = 7


def compare_page(comparison: Comparison) -> Page:
    fit, own = comparison.fit, comparison.columns[0]
    sentences = [neatness_sentence(fit), _premo_sentence(comparison)]
    if own.mixing and own.verdict:
        needed = verdict_sentence("these hands", own.verdict, comparison.cards)
        sentences.append(f"{leak_sentence(own.mixing, comparison.cards)} {needed}".strip())
    leaks = [column.mixing.leak for column in comparison.columns if column.mixing]
    return [
        "\n".join(sentences),
        *side_by_side(_table(comparison), MODELS_ACROSS),
        *cautions(comparison.cautions),
        Note(_standing_note(comparison)),
        Note(f"{DISTANCE_NOTE} {leak_legend(leaks)}"),
        Note(" ".join([*comparison.notes[1:], _dealer_cut_note(comparison)])),
    ]


def compare_document(comparison: Comparison) -> dict[str, object]:
    replayed = comparison.replayed_premo
    return {
        "shuffler": comparison.fit.name,
        "cards": comparison.cards,
        "fit": fit_document(comparison.fit),
        "habits": [
            {"model": column.estimate.name}
            | {
                key: number
                for name, habit in vars(column.habits).items()
                for key, number in flattened(name, habit).items()
            }
            for column in comparison.columns
        ],
        "tricks": comparison.records(),
        "mixing": [
            {"model": column.estimate.name, **column.mixing.record()}
            for column in comparison.columns
            if column.mixing
        ],
        "verdicts": [
            {"model": column.estimate.name, **asdict(column.verdict)}
            for column in comparison.columns
            if column.verdict
        ],
        "replayed_premo": {"riffles": TELLING_RIFFLES, **asdict(replayed)} if replayed else None,
        "dealer_premo": [
            {"cut_sd": cut_sd, "riffles": TELLING_RIFFLES, **asdict(rate)}
            for cut_sd, rate in comparison.dealer_premo_by_cut_sd.items()
        ],
        "notes": comparison.notes,
        "cautions": comparison.cautions,
    }


def _premo_sentence(comparison: Comparison) -> str:
    gsr, dealer = (comparison.column(name).premo.value for name in ("gsr", "dealer"))
    sentence = (
        f"After {TELLING_RIFFLES} riffles Premo finds a moved card "
        f"{percent_with_range(comparison.columns[0].premo)} of the time, against {percent(gsr)} "
        f"under GSR and {percent(dealer)} for a dealer."
    )
    if replayed := comparison.replayed_premo:
        sentence += (
            f" Replaying the recordings, with no model, gives {percent_with_range(replayed)}."
        )
    return sentence


def _table(comparison: Comparison) -> Table:
    def row(label: str, cell: Callable[[Column], str]) -> list[str]:
        return [label, *map(cell, comparison.columns)]

    def trick_row(trick: str, riffles: int) -> list[str]:
        return row(f"{trick} at {riffles}, %", lambda c: plus_or_minus(c.tricks[trick, riffles]))

    usual, own = comparison.usual_riffles, comparison.fit.name
    return Table(
        row("", lambda c: c.estimate.name.replace(f"{own}:", ":", c.estimate.name.startswith(own))),
        [
            row("single cards, %", lambda c: plus_or_minus(c.habits.singles)),
            row("pairs, %", lambda c: plus_or_minus(c.habits.pairs)),
            row("cut", lambda c: plus_or_minus(c.habits.cut_mean, 1, 1)),
            row("cut sd", lambda c: plus_or_minus(c.habits.cut_sd, 1, 1)),
            *(trick_row(trick.name, riffles) for trick in TRICKS for riffles in TRICK_RIFFLES),
            row("riffles needed", lambda c: _needed(c.verdict)),
            row(f"distance at {usual}", lambda c: distance(c.mixing) if c.mixing else UNKNOWN),
            row(
                f"bottom at {usual}, %",
                lambda c: plus_or_minus(c.mixing.bottom_stays if c.mixing else None),
            ),
            row(f"leak at {usual}", lambda c: leak_name(c.mixing.leak) if c.mixing else UNKNOWN),
        ],
    )


def _needed(verdict: Verdict | None) -> str:
    return UNKNOWN if verdict is None else str(verdict.enough or f"≥{verdict.at_least}")


def _standing_note(comparison: Comparison) -> str:
    fit = comparison.fit
    counted_from = "simulated riffles" if fit.simulated else "measured riffles"
    own = f"{fit.name} is the best model, {fit.best}"
    if comparison.cards == fit.cards:
        own += f", with packets and cut counted from the {counted_from}"
    if any(each.name.startswith(f"{fit.name}:") for each in comparison.estimates):
        own += "; a colon marks another fit to the same hands"
    halving = f" {more_riffles(fit.riffles)}." if fit.riffles else ""
    return (
        f"{own}. 'At 4' is after 4 riffles; 'bottom' is the bottom card still in place. Tricks are "
        "simulated; the rest is exact for its model, or a bound (≥). ± is a 95% interval, left off "
        f"under half a point.{halving}"
    )


def _dealer_cut_note(comparison: Comparison) -> str:
    rates = [
        f"{percent(rate.value)} with sd {cut_sd:g}"
        for cut_sd, rate in comparison.dealer_premo_by_cut_sd.items()
    ]
    return f"The dealer's Premo at {TELLING_RIFFLES} would be {listed(rates)}."
