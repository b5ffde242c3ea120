"""The sentences that `rank` opens with: who is closest, who mixes worst, and who passes."""

from rifflelab.comparison.mixing.study import Mixing
from rifflelab.models.person import called, does, is_oneself, opening, whose
from rifflelab.models.recording import FEWEST_RIFFLES, riffle_noun
from rifflelab.models.routines.routine import Routine
from rifflelab.report.analysis.classes.standard import (
    MOST_NAMED,
    standard_sentence,
)
from rifflelab.report.analysis.mixing.shoe_words import easiest_to_track
from rifflelab.report.analysis.needed import count_in_words
from rifflelab.report.analysis.phrases import measured, routine_in_words
from rifflelab.report.blocks.numbers import percent
from rifflelab.report.blocks.page import listed, some
from rifflelab.workflows.analysis.classes.rank import Standings
from rifflelab.workflows.analysis.classes.roll import Roll

_DEALERS_PACKETS = "a dealer's 80% single cards and 18% pairs (published)"


def lead_sentences(standings: Standings) -> list[str]:
    grades = [
        (called(row.trainee.name), row.assessment.grade) for row in standings.rows if row.assessment
    ]
    lines = [closest_sentence(standings.roll), _worst_sentence(standings)]
    return [*lines, standard_sentence(grades)] if grades else lines


def routine_sentences(standings: Standings) -> list[str]:
    """None without a routine, or with nobody whose mixing can be told."""
    tracked = [easiest_to_track(standings.shoe)] if standings.shoe else []
    if not (standings.routine and standings.worst_mixers):
        return tracked
    enough = _routine_sentence(standings, standings.routine)
    return [" ".join([enough, *_neighbours_sentence(standings)]), *tracked]


def closest_sentence(roll: Roll) -> str:
    ranked = [(each, places) for each in roll.trainees if (places := roll.places(each))]
    first = ranked[0][0]
    if len(ranked) == 1 and first.fit.drops:
        singles = percent(first.fit.drops.packet_shares[0].value)
        own = f"{does(first.name, 'drop')} {singles} single cards ({measured(first.fit.simulated)})"
        return opening(f"{own}; a dealer drops 80% (published).")
    leaders = [called(each.name) for each, (best, _) in ranked if best == 1]
    if len(leaders) == 1:
        return opening(f"{does(first.name, 'are')} closest to {_DEALERS_PACKETS}.")
    if len(leaders) > MOST_NAMED:
        rivals = f"{len(leaders) - 1} others may be as close"
        return opening(f"{does(first.name, 'look')} closest to {_DEALERS_PACKETS}, but {rivals}.")
    return opening(f"{listed(leaders)} tie as closest to {_DEALERS_PACKETS}.")


def _worst_sentence(standings: Standings) -> str:
    if not standings.worst_mixers:
        return f"Nobody's mixing can be told yet: that takes {FEWEST_RIFFLES} recorded riffles."
    worst, *rivals = standings.worst_mixers
    assert worst.mixed
    assert worst.mixed.needed
    name, dealer = worst.trainee.name, standings.dealer
    if standings.routine:
        own, theirs = (each.mixing.worst_card_distance.value for each in (worst.mixed, dealer))
        card = f"{whose(name)} {_card_in_words(worst.mixed.mixing)}"
        scale = "(estimated), on a scale of 0 to 1"
        alone = figure = f"{card} ends the routine {own:.2f} from random {scale}"
        beside = f" A dealer's worst card ends {theirs:.2f} from it (exact for the model)."
    else:
        count = count_in_words(worst.mixed.needed, riffle_noun(worst.fit.technique))
        figure = f"{count} for {standings.roll.cards} cards"
        alone = f"{does(name, 'need')} {figure}"
        beside = f" A dealer needs {count_in_words(dealer.needed)}." if dealer.needed else ""
    others = sum(standings.unmixed(row) is not None for row in standings.unordered) - 1
    if not others:
        return opening(f"{alone}.{beside}")
    if not rivals:
        mixes = "mix" if is_oneself(name) else "mixes"
        return opening(f"{called(name)} {mixes} worst: {figure}.{beside}")
    if len(rivals) == others:
        return f"Nobody clearly mixes worst. At the far end, {alone}.{beside}"
    doubt = f"{some([called(row.trainee.name) for row in rivals], MOST_NAMED - 1)} may be no better"
    return opening(f"{does(name, 'seem')} to mix worst: {figure}. But {doubt}.{beside}")


def _card_in_words(mixing: Mixing) -> str:
    ends = {0: "top card", mixing.cards - 1: "bottom card"}
    return ends.get(mixing.worst_card, "easiest card to follow")


def _routine_sentence(standings: Standings, routine: Routine) -> str:
    names: dict[bool | None, list[str]] = {True: [], False: [], None: []}
    for row in standings.rows:
        if row.mixed and row.mixed.needed:
            names[row.mixed.is_mixed].append(called(row.trainee.name))
    told = sum(map(len, names.values()))
    everyone = "everyone" if told == len(standings.rows) else "everyone who has a count"
    words = {True: "mixes the deck", False: "is too little", None: "may or may not be enough"}

    def whom(who: list[str]) -> str:
        return everyone if len(who) == told > 1 else some(who, MOST_NAMED)

    parts = [f"{words[found]} for {whom(who)}" for found, who in names.items() if who]
    even = ", and even for a dealer" * (standings.dealer.is_mixed is False and not names[None])
    return f"The routine ({routine_in_words(routine)}) {'; it '.join(parts)}{even}."


def _neighbours_sentence(standings: Standings) -> list[str]:
    """Clumpy hands can hide single cards well, so the worst card alone would flatter them."""
    kept = [
        (pairs, row.trainee.name)
        for row in standings.rows
        if row.mixed and (pairs := row.mixed.neighbours)
    ]
    dealers = standings.dealer.neighbours
    if not (kept and dealers):
        return []
    pairs, name = max(kept, key=lambda each: each[0].value)
    if pairs.low <= dealers.high:
        return []
    leaves = f"{does(name, 'leave')} about {pairs.value:.1f} pairs of neighbours together"
    return [opening(f"{leaves}; a dealer leaves {dealers.value:.1f} (simulated).")]
