"""`mix` in words, tables and JSON."""

from collections.abc import Iterable
from itertools import takewhile

from rifflelab.comparison.mixing.exact.formulas import rule_of_thumb
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.comparison.proof.annealer import MOST_RIFFLES
from rifflelab.comparison.verdict.headline import Headline
from rifflelab.models.estimate import Estimate, is_built_in
from rifflelab.models.interval import flattened
from rifflelab.models.person import called
from rifflelab.models.recording import riffle_noun
from rifflelab.models.refusal import Give, Message
from rifflelab.models.routines.steps.packets import Overhand
from rifflelab.report.analysis.mixing.advice import (
    ADVICE_NOTE,
    advice_document,
    advice_sentence,
    advice_table,
)
from rifflelab.report.analysis.mixing.leaks import (
    DISTANCE_NOTE,
    distance,
    headline_sentences,
    leak_cell,
    leak_legend,
    proof_paragraph,
)
from rifflelab.report.analysis.mixing.measures import measure_notes, measure_tables, shoe_measures
from rifflelab.report.analysis.mixing.proof import PROOF_NOTE, proof_document
from rifflelab.report.analysis.mixing.shoe import (
    additions_table,
    map_picture,
    tracking_document,
    tracking_notes,
    tracking_tables,
)
from rifflelab.report.analysis.mixing.shoe_words import tracking_lines
from rifflelab.report.analysis.needed import MIXED_NOTE
from rifflelab.report.analysis.phrases import count_heading, notes
from rifflelab.report.blocks.numbers import percent_with_range
from rifflelab.report.blocks.page import Caution, Note, Page, Table, caution_page
from rifflelab.workflows.analysis.mixing.mix import MixAnswer, MixResult, flat_figures
from rifflelab.workflows.analysis.mixing.shoe import ShoeAnswer


def mix_page(answer: MixAnswer) -> Page:
    if not (shoe := answer.shoe):
        return _whole_deck_page(answer)
    lines, first = "\n".join(tracking_lines(shoe)), caution_page(answer.routine_cautions)
    rest = _whole_deck_page(answer) if answer.results else _tracked_only_page(answer, shoe)
    sentences: Page = list(takewhile(lambda block: isinstance(block, str | Caution), rest))
    tracked = [*tracking_tables(shoe), *additions_table(shoe), map_picture(shoe.lead.tracking)]
    others = rest[len(sentences) :]
    tables = [block for block in others if isinstance(block, Table)]
    small_print = [block for block in others if not isinstance(block, Table)]
    if not answer.leads_with_tracking:
        return [*sentences, lines, *tables, *tracked, *tracking_notes(shoe), *small_print]
    # Figures for a shuffle that nobody can do must not be read before the caution that says so.
    sentences = [block for block in sentences if block not in first]
    return [*first, lines, *sentences, *tracked, *tables, *tracking_notes(shoe), *small_print]


def _tracked_only_page(answer: MixAnswer, shoe: ShoeAnswer) -> Page:
    return [*caution_page(answer.cautions), *shoe_measures(answer, shoe), *notes(answer)]


def _whole_deck_page(answer: MixAnswer) -> Page:
    results = answer.results if answer.hands else answer.results[:1]
    sentences: Page = []
    tables: Page = []
    for result in results:
        name = result.estimate.name
        is_assumed = answer.hands and not answer.routines[result.estimate].depends_on_hands
        whose_it_is = f"For {called(name)} every step is assumed. " * bool(is_assumed)
        sentences.append(
            whose_it_is + headline_sentences(result.estimate, result.headline, answer.series)
        )
        if answer.was_to_prove:
            sentences += filter(None, [proof_paragraph(result.headline, answer.series)])
        tables += [_table(answer, result), *measure_tables(answer, result)]
        if result.advice:
            riffle = riffle_noun(result.estimate.technique)
            sentences.append(advice_sentence(result.advice, riffle))
            tables += advice_table(name, result.advice, riffle)
    return [
        *sentences,
        *caution_page(answer.cautions),
        *tables,
        Note(DISTANCE_NOTE),
        *[Note(MIXED_NOTE)]
        * (answer.series.is_plain and any(each.headline.needed for each in results)),
        *map(Note, _proof_notes(answer)),
        Note(leak_legend([mixing for result in results for mixing in result.mixings])),
        *measure_notes(answer, answer.results[0].figures),
        *notes(answer),
        *map(Note, _last_notes(answer)),
    ]


def mix_document(answer: MixAnswer) -> dict[str, object]:
    return {
        "cards": answer.cards,
        "routine": str(answer.series.unit),
        "rule_of_thumb": rule_of_thumb(answer.cards),
        "among": answer.among,
        "threshold": answer.threshold,
        "results": answer.records(),
        "verdicts": [
            {"model": result.estimate.name, **headline_document(result.headline)}
            for result in answer.results
        ],
        "needed": needed_records((each.estimate, each.headline) for each in answer.results),
        "advice": [
            {"model": result.estimate.name, **advice_document(result.advice)}
            for result in answer.results
            if result.advice
        ],
        **({"tracking": tracking_document(answer.shoe)} if answer.shoe else {}),
        "steps": answer.step_records(),
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def needed_records(headlines: Iterable[tuple[Estimate, Headline]]) -> list[dict[str, object]]:
    return [
        {"model": estimate.name, **headline.needed.record()}
        for estimate, headline in headlines
        if headline.needed
    ]


def headline_document(headline: Headline) -> dict[str, object]:
    """The verdict, and for a short routine what a player could use."""
    document = headline.verdict.record()
    if headline.proved:
        document["proof"] = proof_document(headline.proved)
    if headline.neighbours:
        usable = {"repeats": headline.mixing.count, **flat_figures(headline.neighbours)}
        for end, law in headline.mixing.ends.items():
            usable[f"{end}_places"] = [law.likely_places.start + 1, law.likely_places.stop]
            usable |= flattened({f"{end}_there": law.lies_there})
        document["usable"] = usable
    return document


def _table(answer: MixAnswer, result: MixResult) -> Table:
    standing = "the distance is a bound, the rest exact"
    own_steps = answer.routines[result.estimate].own_steps
    if all(mixing.is_exact for mixing in result.mixings):
        standing = "exact"
    elif result.estimate.uncertainty and result.headline.proved:
        standing = "the distance is bounded as fitted; the 95% intervals allow for the fit"
    elif (result.estimate.uncertainty and answer.rifflers) or own_steps:
        standing = "the distance is a bound; it and the 95% intervals allow for the fit"
    subjects = [result.estimate.name] if answer.hands else []
    subjects += ["textbook riffles"] * bool(result.estimate.riffle_is_assumed and answer.rifflers)
    subjects += [] if answer.series.is_plain else [str(answer.series.unit)]
    ends = ["top card stays", "bottom card stays"]
    return Table(
        [
            count_heading(answer.series, riffle_noun(result.estimate.technique)),
            "distance",
            *ends,
            "worst leak",
        ],
        [_row(mixing) for mixing in result.mixings],
        title=f"{': '.join(subjects)} ({standing})",
    )


def _row(mixing: Mixing) -> list[str]:
    ends = (percent_with_range(end.stays, 1) for end in (mixing.top, mixing.bottom))
    return [f"{mixing.count:,}", distance(mixing), *ends, leak_cell(mixing)]


def _proof_notes(answer: MixAnswer) -> list[str]:
    proofs = [result.headline.proved for result in answer.results if result.headline.proved]
    if proofs and all(proved.verdict.at_least > MOST_RIFFLES for proved in proofs):
        return [f"A proof goes up to {MOST_RIFFLES} riffles, which are too few."]
    if proofs:
        stopped = " The run was stopped early." if proofs[0].was_stopped else ""
        return [f"{PROOF_NOTE}{stopped} A later proof goes on from this one."]
    if answer.was_to_prove:
        return ["A proof had nothing to add: it bounds riffles whose law is not known exactly."]
    return []


def _last_notes(answer: MixAnswer) -> list[str]:
    texts, first = [], answer.results[0]
    if answer.series.is_plain and any(is_built_in(each, "gsr") for each in answer.estimates):
        texts.append(
            f"GSR's rule for large decks, (3/2) log2 n, gives {rule_of_thumb(answer.cards):.2f}."
        )
    if any(
        isinstance(step, Overhand) for each in answer.routines.values() for step, _ in each.runs
    ):
        texts.append(
            "The published figure of thousands of overhands is an estimate of what is enough, "
            "which a lower bound can neither confirm nor refute."
        )
    if first.advice:
        texts.append(ADVICE_NOTE)
    elif not (first.figures or answer.shoe):
        is_open = answer.series.is_plain and not all(each.enough for each in answer.verdicts)
        mends = [
            Give("prove", True, then="to bound the distance from above too"),
            Give("advise", True, then="to see what would stop the leak"),
            Give("measure", "all", then="to see more"),
        ]
        texts.append(Message("", *mends[0 if is_open and not answer.was_to_prove else 1 :]))
    return texts
