"""What odd recordings do to an answer, and the caution that names them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.comparison.tricks.success import successes
from rifflelab.comparison.tricks.trick import WORKS
from rifflelab.fitting import features
from rifflelab.fitting.results import Findings, OddRecording
from rifflelab.models.person import whose
from rifflelab.models.recording import shuffler_of
from rifflelab.models.refusal import LookAt, Mend, Message, RunCommand

Place = int | str
"""A stored recording's id, or the Python that finds a pattern which a program passed."""

RIFFLES_SHORT = 3
"""So many fewer than GSR needs, four for 52 cards, is where Premo depends most on the hands."""
MOST_DESCRIBED = 3
_SHOWN_BY = {
    features.CUT: "a cut of {:.0f} cards, against {:.0f} to {:.0f}",
    features.MEAN_PACKET: "packets of {:.1f} cards on average, against {:.1f} to {:.1f}",
    features.LONGEST_PACKET: "a packet of {0:.0f} cards, against {2:.0f} at most",
}


@dataclass(frozen=True)
class OddEffect:
    """Each pair is a figure with all the odd recordings, and then with none of them."""

    riffles: int
    premo: tuple[float, float] | None
    """Simulated under the best model, after so many `riffles`. None if the others are all cuts."""
    cut_sd: tuple[float, float] | None
    """Counted, where a cut is odd."""


def effect_of_odd(whole: Findings, without: Findings, stream: Stream) -> OddEffect:
    riffles = max(gsr_riffles_needed(whole.cards) - RIFFLES_SHORT, 1)

    def premo(findings: Findings) -> float:
        as_fitted = replace(findings.estimate(), uncertainty=None)
        found = successes([Premo()], as_fitted, [riffles], findings.cards, stream)
        return found[Premo.name, riffles][WORKS].value

    sds = [each.cuts.sd.value for each in (whole, without) if each.cuts and each.cuts.sd]
    has_odd_cut = any(odd.measure == features.CUT for odd in whole.odd)
    return OddEffect(
        riffles,
        (premo(whole), premo(without)) if without.riffles else None,
        (sds[0], sds[1]) if has_odd_cut and len(sds) == 2 else None,
    )


def odd_caution(
    odd: Sequence[OddRecording], effect: OddEffect, who: str, places: Sequence[Place]
) -> Message:
    """`places` are those of all the recordings."""
    them = "it" if len(odd) == 1 else "them"
    names = _names(odd, places)
    described = [
        f"{name} ({_what_shows(each)})"
        for name, each in zip(names[:MOST_DESCRIBED], odd, strict=False)
    ]
    subject = "One recording is" if len(odd) == 1 else f"{len(odd)} recordings are"
    which = ", ".join(described + names[MOST_DESCRIBED:])
    sentences = [f"{subject} wildly unlike {whose(shuffler_of(who))} others: {which}."]
    if effect.cut_sd:
        sd, without = effect.cut_sd
        sentences.append(
            f"With {them} the cut varies by {sd:.1f} cards, and without {them} by {without:.1f} "
            "(counted)."
        )
    if effect.premo:
        rate, without = effect.premo
        after = f"{effect.riffles} riffle{'s' * (effect.riffles > 1)}"
        sentences.append(
            f"With {them}, a magician finds a moved card after {after} (Premo) {rate:.0%} of the "
            f"time, and without {them} {without:.0%} (simulated)."
        )
    sentences.append("Nothing is left out, since real hands do fumble.")
    slip = "If it is a slip" if len(odd) == 1 else "If all are slips"
    mends: list[Mend | str] = [f"{slip}, leave {them} out of the list."]
    if own := tuple(place for each in odd if isinstance(place := places[each.index], int)):
        look = "To look at it" if len(odd) == 1 else "To look at the first"
        mends = [LookAt(own, when=look), RunCommand("remove", own, when=slip)]
    return Message(" ".join(sentences), *mends)


def odd_in_brief(
    people: Mapping[str, tuple[Sequence[OddRecording], Sequence[Place]]],
) -> list[Message]:
    """One caution for all who have any, where there is no room for their effect."""
    named = {who: ", ".join(_names(*own)) for who, own in people.items() if own[0]}
    if not named:
        return []
    listed = "; ".join(f"{who} {names}" for who, names in named.items())
    cause = f"Wildly unlike that person's other recordings, but still used: {listed}."
    see = RunCommand("fit", (next(iter(named)),), then="to see what difference that makes")
    return [Message(cause, see)]


def _names(odd: Sequence[OddRecording], places: Sequence[Place]) -> list[str]:
    own = (places[each.index] for each in odd)
    return [f"#{place}" if isinstance(place, int) else str(place) for place in own]


def _what_shows(odd: OddRecording) -> str:
    return _SHOWN_BY[odd.measure].format(odd.observed, odd.others_low, odd.others_high)
