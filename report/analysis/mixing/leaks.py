"""What gives a deck away, and how many shuffles it needs, in plain words."""

from rifflelab.comparison.headline import Headline
from rifflelab.comparison.mixing.exact.formulas import THRESHOLD
from rifflelab.comparison.mixing.leak import End, Leak, Sign
from rifflelab.comparison.mixing.measures.figure import Figures
from rifflelab.comparison.mixing.one_card import OneCardLaw
from rifflelab.comparison.mixing.study import Mixing
from rifflelab.models.refusal import Message
from rifflelab.report.analysis.mixing.proof import proof_sentences
from rifflelab.report.analysis.phrases import repeats, shuffles
from rifflelab.report.blocks.numbers import (
    at_least,
    at_most,
    how_often,
    percent,
    percent_with_range,
)
from rifflelab.workflows.context.series import Series

DISTANCE_NOTE = (
    "Distance is the edge that the best bet has over a random deck: 1 is a sure thing, and the "
    "seven-shuffle rule asks for under 0.5. ≥ marks a lower bound, which can show that shuffles "
    "are too few but never that they are enough. A smaller bound does not mean better mixing."
)
_LEAKS = {
    Sign.THREADS: ("threads", "runs of the old order survive"),
    Sign.POSITIONS: ("places", "cards tend to land in known places"),
    Sign.COUNTING: ("too neat", "the shuffles are too few or too alike to reach most orders"),
    Sign.GAP: ("gaps", "cards that began close together end a predictable distance apart"),
    Sign.ZIGZAGS: ("zigzags", "the old order rises and falls through the deck in long stretches"),
    Sign.FIXED: ("fixed", "nothing is random, so the order is always the same"),
}


def leak_name(leak: Leak | None) -> str:
    return _leak_words(leak)[0] if leak else "none"


def leak_meaning(leak: Leak) -> str:
    return _leak_words(leak)[1]


def leak_legend(leaks: list[Leak | None]) -> str:
    meanings = dict(_leak_words(leak) if leak else ("none", "no test found one") for leak in leaks)
    return f"Leaks: {'; '.join(f'{name} = {meaning}' for name, meaning in meanings.items())}."


def distance(mixing: Mixing) -> str:
    if mixing.is_exact:
        return f"{mixing.lower:.3f}"
    if mixing.upper is None or mixing.upper > 0.999:
        return at_least(mixing.lower, 3)
    return f"{at_least(mixing.lower, 3)}, {at_most(mixing.upper, 3)}"


def headline_sentences(name: str, headline: Headline, series: Series) -> str:
    """The leak and the verdict. After a short routine, what a player could use comes first."""
    mixing, cards = headline.mixing, headline.mixing.cards
    after = f"After {shuffles(series, mixing.count)}"
    needed = _needed_sentences(name, headline, series)
    if headline.neighbours:
        top, bottom = (_where_it_lies(end, law, cards) for end, law in mixing.ends.items())
        under = f" under {name}" if series.unit.riffles else ""
        pairs = _neighbours(headline.neighbours, cards)
        leak = f": {leak_meaning(mixing.leak)}" if mixing.leak else ""
        far = f"The deck as a whole is far from random{leak}."
        return Message(f"{after}{under}, {top}, and {bottom}. {pairs} {far}", needed)
    leak = _leak_sentence(after, mixing)
    if leak and headline.proved and (mixing.upper or 1) <= headline.threshold:
        leak = f"Enough is not perfect. {leak}"
    return Message(needed, leak)


def _needed_sentences(name: str, headline: Headline, series: Series) -> str:
    proved, threshold, cards = headline.proved, headline.threshold, headline.mixing.cards
    sentences = [_verdict_sentence(name, headline, series)]
    if proved and not proved.verdict.gave_up:
        in_a_row = series.unit.repeated(headline.mixing.count).riffles_in_a_row
        only = f"Only riffles in a row can be proved enough, and this routine has {in_a_row}."
        sentences = [] if series.is_plain else [*sentences, only]
        sentences.append(proof_sentences(name, proved, cards, with_advice=series.is_plain))
    if threshold != THRESHOLD:
        sentences.append(f"Mixed here means a distance of {threshold:g} or less.")
    return Message(*sentences)


def _verdict_sentence(name: str, headline: Headline, series: Series) -> str:
    verdict, cards = headline.verdict, headline.mixing.cards
    deck = f"Under {name}, {cards} cards" if series.unit.riffles else f"{cards} cards"
    if verdict.cycle:
        return (
            f"Nothing here is random: {repeats(series, verdict.cycle)} will put {cards} cards "
            "back in their starting order (exact)."
        )
    if verdict.gave_up:
        return f"{deck} are far from random even after {repeats(series, verdict.at_least - 1)}."
    needed = repeats(series, verdict.at_least)
    if verdict.enough == verdict.at_least:
        standing = "exact" if verdict.is_exact else "bounded from both sides"
        return f"{deck} need {needed} ({standing})."
    if verdict.enough:
        return f"{deck} need at least {needed}, and at most {verdict.enough}."
    if verdict.at_least == 1 and not series.is_plain:
        return f"No test shows that {needed} is too few, and none has shown that it is enough."
    sentence = f"{deck} need at least {needed}. That is a lower bound: it may take more"
    if 0 < verdict.at_least * series.unit.riffles < headline.gsr_riffles:
        sentence += ", and it is no sign of mixing faster than GSR's riffles"
    return f"{sentence}."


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
        sentences.append(f"{lead} worst leak found is that {leak_meaning(mixing.leak)}.")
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
