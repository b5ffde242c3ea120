"""`compare`: the verdict beside the dealer's, then one table. `demo` shows it."""

from collections.abc import Callable
from dataclasses import asdict

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.verdict.headline import Headline
from rifflelab.models.interval import flattened
from rifflelab.models.recording import as_model
from rifflelab.models.refusal import Give, Message, RunCommand
from rifflelab.report.analysis.fit import fit_document, neatness_sentence
from rifflelab.report.analysis.mixing.leaks import (
    DISTANCE_NOTE,
    distance,
    headline_sentences,
    leak_cell,
    leak_legend,
)
from rifflelab.report.analysis.mixing.mix import headline_document, needed_records
from rifflelab.report.analysis.mixing.proof import PROOF_NOTE
from rifflelab.report.analysis.needed import (
    MIXED_NOTE,
    NEEDED_NOTE,
    count_cell,
    count_in_words,
)
from rifflelab.report.analysis.phrases import neater_or_clumpier, shuffles
from rifflelab.report.analysis.verdict import verdict_document, verdict_lines, verdict_page
from rifflelab.report.blocks.numbers import (
    UNKNOWN,
    marked_percent,
    more_riffles,
    percent,
    percent_with_range,
    plus_or_minus,
    points_with_range,
)
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Picture,
    Table,
    caution_page,
    listed,
    side_by_side,
)
from rifflelab.workflows.analysis.compare import (
    COMPARED_TRICKS,
    DEMO_MODEL,
    DEMO_RIFFLES,
    DEMO_SHUFFLER,
    Column,
    Comparison,
)

_BRIEF_NOTE = (
    "gsr is the textbook riffle, cut sd the cut's scatter, and bottom that card still in place. "
    "Premo is simulated, ~ is estimated, ? is a guess, > is a bound, and ranges are 95% "
    "intervals. The dealer is a model of published figures."
)


def compare_page(comparison: Comparison, is_full: bool = False) -> Page:
    """Unless it `is_full`, it fits one screen."""
    own, dealer = comparison.columns[0], comparison.column("dealer").headline
    beside = f"A dealer needs {count_in_words(dealer.needed)}." if dealer and dealer.needed else ""
    lead: Page = [verdict_lines(comparison.verdict, beside)]
    if own.headline and not comparison.series.is_plain:
        lead.insert(0, headline_sentences(own.estimate, own.headline, comparison.series))
    people = [neatness_sentence(comparison.fit)] * is_full + _people_sentences(comparison)
    premo = [_premo_sentence(comparison, is_full)] if comparison.fit.riffles else []
    page: Page = [
        *lead,
        *caution_page(comparison.cautions),
        *filter(None, ["\n".join([*people, *premo])]),
        *side_by_side(_table(comparison, is_full), across=7),
    ]
    if not is_full:
        more = Give("full", True, then="for more")
        return [*page, Note(Message(_BRIEF_NOTE, *comparison.step_notes, more))]
    others_notes = [note for note in comparison.notes if note not in own.estimate.notes]
    mixings = [column.headline.mixing for column in comparison.columns if column.headline]
    return [
        *page,
        Note(_standing_note(comparison)),
        Note(f"{MIXED_NOTE} {NEEDED_NOTE}"),
        Note(f"{DISTANCE_NOTE} {leak_legend(mixings)}"),
        *_proof_note(comparison),
        Note(Message(*others_notes, _dealer_cut_note(comparison))),
    ]


def compare_document(comparison: Comparison) -> dict[str, object]:
    replayed, series = comparison.replayed_premo, comparison.series
    premo_after = series.record(comparison.premo_count, comparison.cards)
    headlines = [(each.estimate, each.headline) for each in comparison.columns if each.headline]
    return {
        "shuffler": comparison.fit.name,
        "cards": comparison.cards,
        "verdict": verdict_document(comparison.verdict),
        "fit": fit_document(comparison.fit),
        "habits": [
            {"model": column.estimate.name, "measured": column.is_measured}
            | flattened(vars(column.habits))
            for column in comparison.columns
        ],
        "leads_in_singles": [
            {"over": other, **asdict(lead)} for other, lead in comparison.leads_in_singles.items()
        ],
        "tricks": comparison.records(),
        "mixing": [
            {
                "model": hands.name,
                **series.record(comparison.mixing_count, comparison.cards),
                **headline.mixing.record(),
            }
            for hands, headline in headlines
        ],
        "verdicts": [
            {"model": hands.name, **headline_document(headline)} for hands, headline in headlines
        ],
        "needed": needed_records(headlines),
        "replayed_premo": {**premo_after, **asdict(replayed)} if replayed else None,
        "dealer_premo": [
            {"cut_sd": cut_sd, **premo_after, **asdict(rate)}
            for cut_sd, rate in comparison.dealer_premo_by_cut_sd.items()
        ],
        "notes": comparison.notes,
        "cautions": comparison.cautions,
    }


def _people_sentences(comparison: Comparison) -> list[str]:
    return [
        f"{comparison.fit.name} is {neater_or_clumpier(lead)} {other}: single cards "
        f"{points_with_range(lead)}."
        for other, lead in comparison.leads_in_singles.items()
    ]


def _premo_sentence(comparison: Comparison, with_replay: bool) -> str:
    gsr, dealer = (comparison.premo(comparison.column(name)).value for name in ("gsr", "dealer"))
    after = shuffles(comparison.series, comparison.premo_count, comparison.riffle)
    own = marked_percent(comparison.premo(comparison.columns[0]), "simulated")
    sentence = (
        f"After {after}, the trick Premo finds a moved card {own} of the time, against "
        f"{percent(gsr)} in textbook hands and {percent(dealer)} in a dealer's."
    )
    if with_replay and (replayed := comparison.replayed_premo):
        sentence += (
            f" Replaying the recordings, with no model, gives {percent_with_range(replayed)}."
        )
    return sentence


def _table(comparison: Comparison, is_full: bool) -> Table:
    def row(label: str, cell: Callable[[Column], str]) -> list[str]:
        return [label, *map(cell, comparison.columns)]

    def at(count: int) -> str:
        return f" at {count}" if series.is_plain else ""

    def trick_row(trick: str, count: int) -> list[str]:
        return row(f"{trick}{at(count)}, %", lambda c: plus_or_minus(c.tricks[trick, count]))

    def mixing_row(label: str, cell: Callable[[Headline], str]) -> list[str]:
        return row(label, lambda c: cell(c.headline) if c.headline else UNKNOWN)

    series, own = comparison.series, comparison.fit.name
    after = at(comparison.mixing_count)
    packets = [
        row("single cards, %", lambda c: plus_or_minus(c.habits.singles)),
        row("pairs, %", lambda c: plus_or_minus(c.habits.pairs)),
        row("cut", lambda c: plus_or_minus(c.habits.cut_mean, 1, 1)),
        row("cut sd", lambda c: plus_or_minus(c.habits.cut_sd, 1, 1)),
    ]
    count = mixing_row(
        f"{'riffles' if comparison.riffle == 'riffle' else 'shuffles'} needed",
        lambda h: count_cell(h.needed),
    )
    bottom = mixing_row(f"bottom{after}, %", lambda h: plus_or_minus(h.mixing.bottom.stays))
    rows = [count, *packets, trick_row(Premo.name, comparison.premo_count), bottom]
    if is_full:
        rows = [
            count,
            *packets,
            *(trick_row(trick.name, count) for trick in COMPARED_TRICKS for count in series.counts),
            *[mixing_row("rounds needed", lambda h: _rounds(h.verdict))] * (not series.is_plain),
            mixing_row(f"distance{after}", lambda h: distance(h.mixing)),
            bottom,
            mixing_row(
                f"worst card{after}", lambda h: plus_or_minus(h.mixing.worst_card_distance, 1, 2)
            ),
            mixing_row(f"leak{after}", lambda h: leak_cell(h.mixing)),
        ]
    others = (each.name for each in comparison.estimates[1:])
    return Table(
        [
            "",
            as_model(own),
            *(each.replace(f"{own}:", ":", each.startswith(own)) for each in others),
        ],
        rows,
        title=f"After {shuffles(series, comparison.mixing_count, comparison.riffle)}"
        * (not series.is_plain),
    )


def _rounds(verdict: DeckVerdict) -> str:
    if verdict.cycle:
        return "never"
    if verdict.enough is None:
        return f">{verdict.at_least - 1}"
    return " to ".join(map(str, dict.fromkeys([verdict.at_least, verdict.enough])))


def _proof_note(comparison: Comparison) -> Page:
    names = [c.estimate.name for c in comparison.columns if c.headline and c.headline.proved]
    if not names:
        return []
    more = RunCommand("mix", options={"under": names[0], "prove": True}, then="to go on with it")
    return [Note(Message(f"A proof was run for {listed(names)}. {PROOF_NOTE}", more))]


def _standing_note(comparison: Comparison) -> str:
    fit = comparison.fit
    counted_from = "simulated riffles" if fit.simulated else "measured riffles"
    own = f"For {fit.name}, the model that fits best is used: {fit.best}"
    if people := [each.estimate.name for each in comparison.columns if each.is_measured]:
        if people != [fit.name]:  # another's may be simulated, and a caution then says so
            counted_from = "recordings"
        own += f". The packets and cut of {listed(people)} are counted from the {counted_from}"
    if any(each.name.startswith(f"{fit.name}:") for each in comparison.estimates):
        own += "; a colon marks another fit to the same hands"
    halving = f" {more_riffles(fit.riffles)}." if fit.riffles else ""
    at = "'At 4' is after 4 riffles. " if comparison.series.is_plain else ""
    return (
        f"{own}. {at}'Bottom' is the bottom card still in place, and 'worst card' the distance "
        "for the one card that is easiest to follow. Tricks are "
        "simulated; the rest is exact for its model, or a bound (≥). ± is a 95% interval, left off "
        f"under half a point.{halving}"
    )


def _dealer_cut_note(comparison: Comparison) -> str:
    rates = [
        f"{percent(rate.value)} with sd {cut_sd:g}"
        for cut_sd, rate in comparison.dealer_premo_by_cut_sd.items()
    ]
    after = shuffles(comparison.series, comparison.premo_count)
    return f"The dealer's Premo after {after} would be {listed(rates)}."


def demo_page(comparison: Comparison) -> Page:
    return [
        f"These {DEMO_RIFFLES} riffles are simulated, from the `{DEMO_MODEL}` model. They were "
        "stored in a throw-away database, then judged and compared just as yours would be.",
        Picture(f"$ rifflelab verdict {DEMO_SHUFFLER}"),
        *verdict_page(comparison.verdict),
        Picture(f"$ rifflelab compare {DEMO_SHUFFLER}"),
        *compare_page(comparison),
        "Now your own hands:",
        Picture("    rifflelab record me\n    rifflelab verdict me"),
    ]
