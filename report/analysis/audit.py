"""`audit` in words, a picture and JSON. A pass is never called random."""

from dataclasses import asdict

import numpy as np

from rifflelab.comparison.audit.audit import CLEARLY, Audit, Missed, SignTest
from rifflelab.comparison.audit.chance import FALSE_ALARMS, SIMULATED_AUDITS
from rifflelab.comparison.audit.signs import FOLLOWS_WITHIN, AuditSign
from rifflelab.models.person import opening, whose
from rifflelab.models.recording import shuffler_of
from rifflelab.models.shuffles import is_unmodelled
from rifflelab.report.analysis.phrases import measured
from rifflelab.report.blocks.numbers import at_most, percent
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Picture,
    Point,
    Table,
    caution_page,
    counted,
    listed,
)
from rifflelab.workflows.analysis.audit import AuditAnswer

_ZONES_DRAWN = 13
_SHADES = ((3, "#"), (1.5, "+"), (0, "."))
"""From so many times a fair share of the cards."""
_LEAST_P_SHOWN = 0.001
_MEANINGS = {
    AuditSign.THREADS: "rising runs of the old order",
    AuditSign.ZIGZAGS: "turns of the old order from falling to rising",
    AuditSign.NEIGHBOURS: "pairs still side by side, either way round",
    AuditSign.END_CARDS: "the top and the bottom card still in place",
    AuditSign.FOLLOWERS: f"cards that the next still follows within {FOLLOWS_WITHIN}",
    AuditSign.PLACES: "how far where a card starts tells where it ends (chi-square)",
    AuditSign.REPEATS: "times that two shuffles moved a card the same way",
}


def audit_page(answer: AuditAnswer) -> Page:
    audit = answer.audit
    rows = [
        [
            test.sign,
            _figure(test.observed),
            _figure(test.random),
            _p(test.p_value) + "*" * (not test.is_exact),
            "fails" * (test.p_value <= FALSE_ALARMS),
        ]
        for test in audit.tests
    ]
    return [
        "\n".join(audit_lines(answer)),
        *caution_page(answer.cautions),
        _where_cards_went(audit),
        Table(["sign", measured(answer.simulated), "by chance", "p-value", ""], rows),
        Note(
            f"Signs: {'; '.join(f'{sign} = {words}' for sign, words in _MEANINGS.items())}. The "
            "last two are of all the decks together."
        ),
        Note(
            f"Each p-value allows for all {len(AuditSign)} signs, so a perfect shuffle fails at "
            f"most {percent(FALSE_ALARMS)} of its audits. Auditing again as you go, and stopping "
            f"at a failure, raises that share. Those with * come from {SIMULATED_AUDITS:,} "
            "simulated audits, and the rest are exact."
        ),
        *[Note("A wrong order before a shuffle, as after one that was not recorded, flatters it.")]
        * (not audit.giveaways),
    ]


def audit_lines(answer: AuditAnswer) -> list[str]:
    """The three that a card player acts on."""
    audit, who = answer.audit, shuffler_of(answer.name)
    held = f"{audit.trials:,} {answer.noun(audit.trials)} of {audit.cards} cards"
    is_exact = min(audit.tests, key=lambda test: test.p_value).is_exact
    p_value = f"p {'' if audit.p_value < _LEAST_P_SHOWN else '= '}{_p(audit.p_value)}"
    p_value += ", exact" if is_exact else ", simulated"
    if answer.seems_restarted:
        return [
            f"Check the starting orders of {whose(who)} {held} before you trust them.",
            f"Each beside the order before it, they pass ({p_value}). Beside their sitting's first "
            "start, they clearly fail.",
            "If the deck was put back in order each time, the shuffle is flawed: correct the "
            "starts to see how.",
        ]
    if audit.missed:
        first = (
            f"No flaw showed in {whose(who)} {held} ({p_value}). That does not prove there is none."
        )
        return [first, *_what_was_missed(audit.missed, audit.trials)]
    clearest, *others = audit.giveaways
    also = f" The {listed([test.sign for test in others])} did too." if others else ""
    advice = "Do not rely on it alone. Do it for longer or twice, or add riffles, and audit that."
    if audit.p_value > CLEARLY:
        advice = (
            f"The evidence is slight: a perfect shuffle fails up to {percent(FALSE_ALARMS)} of its "
            "audits. Record as many again, and see whether the same sign shows."
        )
    if not is_unmodelled(answer.shuffle):
        advice = (
            f"One {answer.noun(1)} is not meant to be enough. To audit a whole "
            "routine, record it as one shuffle with a name of its own."
        )
    return [
        f"{opening(whose(who))} {held} can be told from random ({p_value}).",
        f"The {clearest.sign} gave it away: {_giveaway(clearest, answer)}.{also}",
        advice,
    ]


def audit_point(answer: AuditAnswer) -> Point:
    """The first of those lines, under a headline."""
    found = "Yes: it leaves traces." if answer.audit.giveaways else "Not from these."
    found = "Check the starts." if answer.seems_restarted else found
    return Point("Can it be told from random", found, audit_lines(answer)[0], "")


def audit_document(answer: AuditAnswer) -> dict[str, object]:
    audit = answer.audit
    return {
        "shuffler": answer.name,
        "shuffle": answer.shuffle,
        "simulated": answer.simulated,
        "cards": audit.cards,
        "shuffles": audit.trials,
        "p_value": audit.p_value,
        "seems_restarted": answer.seems_restarted,
        "rejected": bool(audit.giveaways),
        "signs": [test.sign for test in audit.giveaways],
        "tests": answer.records(),
        "could_miss": audit.missed and asdict(audit.missed),
        "cautions": answer.cautions,
    }


def _giveaway(test: SignTest, answer: AuditAnswer) -> str:
    seen, usual, is_few = _figure(test.observed), _figure(test.random), test.observed < test.random
    match test.sign:
        case AuditSign.THREADS:
            way = "" if is_few else " backwards"
            what = f"runs of the old order survive{way}, with {seen} threads a deck"
        case AuditSign.ZIGZAGS:
            way = "rises and falls in long stretches" if is_few else "turns too regularly"
            what = f"the old order {way}, with {seen} zigzags a deck"
        case AuditSign.NEIGHBOURS:
            what = f"{seen} of the {answer.audit.cards - 1} pairs of neighbours stay together"
        case AuditSign.END_CARDS:
            what, usual = (
                f"they stay put {percent(test.observed / 2)} of the time",
                percent(test.random / 2),
            )
        case AuditSign.FOLLOWERS:
            what = f"{seen} cards a deck are still followed closely by the next one"
        case AuditSign.PLACES:
            return "where a card starts tells where it ends, as the picture shows"
        case AuditSign.REPEATS:
            what = f"two shuffles moved a card the same way {seen} times"
    return f"{what} ({measured(answer.simulated)}; by chance, {usual})"


def _what_was_missed(missed: Missed, trials: int) -> list[str]:
    riffles = counted(missed.riffles, "textbook riffle")
    flaws = (
        f"A shuffle no better than {riffles} would pass too, {percent(missed.riffles_pass)} of the "
        "time (simulated)."
    )
    if missed.bottom_stays:
        often = (
            "always" if missed.bottom_stays == 1 else f"{percent(missed.bottom_stays)} of the time"
        )
        flaws += f" So might one whose bottom card stays put {often}."
    caught = ""
    if missed.riffles > 1:
        caught = (
            f"One as poor as {counted(missed.riffles - 1, 'riffle')} would most likely have been "
            "caught. "
        )
    more = f"{missed.trials_to_catch - trials:,} more (estimated)"
    return [
        flaws,
        f"{caught}To test it against {counted(missed.riffles, 'riffle')}, record about {more}.",
    ]


def _where_cards_went(audit: Audit) -> Picture:
    zones = min(_ZONES_DRAWN, audit.cards)
    starts = np.searchsorted(np.arange(audit.cards) * zones // audit.cards, np.arange(zones))
    sizes = np.diff(starts, append=audit.cards)
    went = np.add.reduceat(np.add.reduceat(audit.went, starts), starts, axis=1)
    ratios = went / np.outer(sizes, sizes) * audit.cards / audit.trials
    labels = {0: "from top", zones - 1: "from bottom"}
    rows = [
        f"{labels.get(at, ''):>11} |{''.join(f' {_shade(each)} ' for each in row)}|"
        for at, row in enumerate(ratios.tolist())
    ]
    heading = f"{'':13}{'to top':<{max(3 * zones - 9, 7)}}to bottom"
    key = "Where the cards went. + is over 1.5 times a fair share, and # over 3 times."
    return Picture("\n".join([key, heading, *rows]))


def _shade(ratio: float) -> str:
    return next((shade for least, shade in _SHADES if ratio > least), " ")


def _figure(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f}"


def _p(p_value: float) -> str:
    """Rounded up."""
    if p_value < _LEAST_P_SHOWN:
        return f"< {_LEAST_P_SHOWN}"
    return at_most(p_value, 3 if p_value < 2 * FALSE_ALARMS else 2, sign="")
