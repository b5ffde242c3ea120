"""What gives a deck away, and how many shuffles it needs, in plain words."""

from collections.abc import Sequence

from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.leak import End, Leak, Sign
from rifflelab.comparison.mixing.measures.figure import Figures
from rifflelab.comparison.mixing.one_card import OneCardLaw
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.comparison.verdict.headline import Headline
from rifflelab.models.estimate import Estimate
from rifflelab.models.recording import riffle_noun
from rifflelab.models.refusal import Message
from rifflelab.report.analysis.mixing.proof import proof_sentences
from rifflelab.report.analysis.needed import count_sentence
from rifflelab.report.analysis.phrases import (
    capitalized,
    count_heading,
    in_hands,
    repeats,
    shuffles,
)
from rifflelab.report.blocks.numbers import (
    at_least,
    at_most,
    how_often,
    percent,
    percent_with_range,
)
from rifflelab.report.blocks.page import plural
from rifflelab.workflows.analysis.needed import has_too_few_riffles
from rifflelab.workflows.context.series import Series

DISTANCE_NOTE = (
    "Distance is the edge that the best bet has over a random deck: 1 is a sure thing, and the "
    "seven-shuffle rule asks for under 0.5. ≥ marks a lower bound, which can show that shuffles "
    "are too few but never that they are enough. A smaller bound does not mean better mixing."
)
NO_LEAK_FOUND = "none found"
_LEAKS = {
    Sign.THREADS: ("threads", "runs of the old order survive"),
    Sign.POSITIONS: ("places", "cards tend to land in known places"),
    Sign.COUNTING: ("too neat", "the shuffles are too few or too alike to reach most orders"),
    Sign.GAP: ("gaps", "cards that began close together end a predictable distance apart"),
    Sign.ZIGZAGS: ("zigzags", "the old order rises and falls through the deck in long stretches"),
    Sign.FIXED: ("fixed", "nothing is random, so the order is always the same"),
}


def leak_cell(mixing: Mixing) -> str:
    name = _leak_words(mixing.leak)[0] if mixing.leak else NO_LEAK_FOUND
    return name + "?" * mixing.leak_is_unsure


def leak_meaning(leak: Leak) -> str:
    return _leak_words(leak)[1]


def leak_legend(mixings: Sequence[Mixing]) -> str:
    unseen = (NO_LEAK_FOUND, "no test shows one, though one may be there")
    meanings = dict(_leak_words(each.leak) if each.leak else unseen for each in mixings)
    if any(each.leak_is_unsure for each in mixings):
        meanings["?"] = "the recordings leave it unsure"
    return f"Leaks: {'; '.join(f'{name} = {meaning}' for name, meaning in meanings.items())}."


def distance(mixing: Mixing) -> str:
    if mixing.is_exact:
        return f"{mixing.lower:.3f}"
    if mixing.upper is None or mixing.upper > 0.999:
        return at_least(mixing.lower, 3)
    return f"{at_least(mixing.lower, 3)}, {at_most(mixing.upper, 3)}"


def headline_sentences(estimate: Estimate, headline: Headline, series: Series) -> str:
    """The count and the leak. After a short routine, what a player could use comes first."""
    mixing, cards, riffle = headline.mixing, headline.mixing.cards, riffle_noun(estimate.technique)
    after = f"After {shuffles(series, mixing.count, riffle)}"
    is_theirs = series.unit.done_by(estimate).depends_on_hands
    hands = f" {in_hands(estimate, series.unit)}" if is_theirs else ""
    count = _count_sentences(estimate, headline, series, hands)
    if not headline.neighbours:
        return f"{count} {_leak_sentence(after, mixing)}".rstrip()
    top, bottom = (_where_it_lies(end, law, cards) for end, law in mixing.ends.items())
    leak = f": {leak_meaning(mixing.leak)}" if mixing.leak else ""
    unmixed = f"{after}{hands}, the deck is far from random{leak}."
    usable = [f"{capitalized(top)}, and {bottom}.", _neighbours(headline.neighbours, cards)]
    return "\n".join([count, unmixed, *usable] if series.is_plain else [unmixed, *usable, count])


def _count_sentences(estimate: Estimate, headline: Headline, series: Series, hands: str) -> str:
    needed, riffle = headline.needed, riffle_noun(estimate.technique)
    if headline.threshold != THRESHOLD:
        meaning = f"Mixed here means a distance of {headline.threshold:g} or less."
        return f"{_verdict_sentence(headline, series, hands, riffle)} {meaning}"
    if not series.is_plain:
        return _verdict_sentence(headline, series, hands, riffle)
    if has_too_few_riffles(estimate):
        return f"Too few {plural(riffle)} are recorded to say how many are needed{hands}."
    if needed is None:  # a proof was stopped
        return _verdict_sentence(headline, series, hands, riffle)
    count = count_sentence(needed, headline.mixing.cards, hands.lstrip(), riffle)
    if needed.is_slowed_by_one_card(headline.gsr_riffles):
        return f"{count} It is one card that takes so long, whatever the whole deck's distance."
    return count


def proof_paragraph(headline: Headline, series: Series) -> str:
    if not (proved := headline.proved) or proved.verdict.gave_up:
        return ""
    if series.is_plain:
        return proof_sentences(proved, with_advice=True)
    in_a_row = series.unit.repeated(headline.mixing.count).riffles_in_a_row
    only = f"Only riffles in a row can be proved enough, and this routine has {in_a_row}."
    return Message(only, proof_sentences(proved, with_advice=False))


def _verdict_sentence(headline: Headline, series: Series, hands: str, riffle: str) -> str:
    """For the whole deck's distance alone."""
    verdict, cards = headline.verdict, headline.mixing.cards
    needed, deck = repeats(series, verdict.at_least, riffle), f"{cards} cards{hands}"
    if verdict.cycle:
        return (
            f"Nothing here is random: {repeats(series, verdict.cycle)} will put {cards} cards "
            "back in their starting order (exact)."
        )
    if verdict.gave_up:
        most = repeats(series, verdict.at_least - 1, riffle)
        return f"{deck} are far from random even after {most}."
    if verdict.enough == verdict.at_least:
        return f"{deck} need {needed} ({'exact' if verdict.is_exact else 'proved'})."
    if verdict.enough:
        most = repeats(series, verdict.enough, riffle)
        return f"{deck} need from {verdict.at_least} to {most} (bounds)."
    if verdict.at_least == 1:
        return f"No test shows that {needed} is too few{hands}, and none shows that it is enough."
    unknown = f"No number of {count_heading(series, riffle)} is known to mix {deck}."
    most_too_few = verdict.at_least - 1
    if headline.neighbours and not series.is_plain and most_too_few == headline.mixing.count:
        return f"{unknown} It may take many more."  # the lines above say that these are too few
    return (
        f"{unknown} The deck is still not mixed after {shuffles(series, most_too_few, riffle)} "
        "(a bound), and it may take many more."
    )


def _leak_sentence(after: str, mixing: Mixing) -> str:
    """Empty if nothing was found."""
    sentences = []
    if end := mixing.stickiest_end:
        sentences.append(
            f"{after} the {end} card is still in place {how_often(mixing.ends[end].stays)}; in a "
            f"random deck it would be {percent(1 / mixing.cards)}."
        )
    if mixing.leak and not (end and mixing.leak.end is end):
        lead = "The" if sentences else f"{after} the"
        verb = "may be" if mixing.leak_is_unsure else "found is"
        sentences.append(f"{lead} worst leak {verb} that {leak_meaning(mixing.leak)}.")
    return " ".join(sentences)


def _where_it_lies(end: End, law: OneCardLaw, cards: int) -> str:
    if law.is_hidden:
        return f"the {end} card could be nearly anywhere"
    if law.lies_there.low > 1 - 1e-9:
        return f"the {end} card is always {_places(law.likely_places, cards)}"
    return (
        f"the {end} card has a {percent_with_range(law.lies_there)} chance of lying "
        f"{_places(law.likely_places, cards)} (random: {percent(len(law.likely_places) / cards)})"
    )


def _places(places: range, cards: int) -> str:
    if places.start == 0:
        return "on top" if len(places) == 1 else f"among the top {len(places)}"
    if places.stop == cards:
        return "on the bottom" if len(places) == 1 else f"among the bottom {len(places)}"
    if len(places) == 1:
        return f"at place {places.stop} from the top"
    return f"at places {places.start + 1} to {places.stop} from the top"


def _neighbours(figures: Figures, cards: int) -> str:
    kept, turned = figures["neighbours"].value or 0, figures["neighbours_reversed"].value or 0
    pairs, way = (kept, "in order") if kept + 0.5 >= turned else (turned, "but swapped")
    return (
        f"On average {pairs:.1f} of the {cards - 1} pairs of neighbours are still together, {way} "
        f"(simulated; random: {1 - 1 / cards:.1f})."
    )


def _leak_words(leak: Leak) -> tuple[str, str]:
    if leak.end:
        return leak.end, f"the {leak.end} card is easy to follow"
    if leak.sign is Sign.CARD:
        meaning = f"the card that began at place {leak.number} from the top is easy to follow"
        return str(leak), meaning
    return _LEAKS[leak.sign]
