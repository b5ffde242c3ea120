"""What was stored as typed, but is more often a slip than the truth."""

from dataclasses import replace
from difflib import get_close_matches

from rifflelab.collect.notation.order_faults import riffles_needed
from rifflelab.models.packets.restacking import SELDOM_SO_MANY_STRAY, out_of_turn
from rifflelab.models.pattern import BOTTOM, STANDARD_DECK, TOP, cut_of, packets_of
from rifflelab.models.recording import Observation, SeenOrder, SeenPattern, SeenShuffle
from rifflelab.models.refusal import Mend, Message
from rifflelab.models.shuffles import CUT, USUAL_SHUFFLES, a_shuffle, is_unmodelled

_CARDS_EASILY_MISCOUNTED = 2
_CARDS_TO_TELL_A_RIFFLE = 10
_CARDS_TO_TELL_A_REPEAT = 20


def could_be_fewer_riffles(seen: Observation) -> bool:
    return isinstance(seen, SeenOrder) and riffles_needed(seen.order) < seen.riffles


def slip_cautions(seen: Observation, *place: object) -> list[Message]:
    if isinstance(seen, SeenShuffle) and seen.packets and (strays := len(out_of_turn(seen.order))):
        cause = f"{strays} of its {len(seen.packets)} packets landed out of turn."
        mend = "That is kept and allowed for. A card typed out of place looks the same, so check."
        if strays >= SELDOM_SO_MANY_STRAY * len(seen.packets):
            mend = "If that was several passes through the deck, remove it: each is one shuffle."
        return [Message(cause, mend, place=place)]
    if isinstance(seen, SeenShuffle) and len(seen.packets) == 2 and seen.shuffle != CUT:
        cause = f"That is stored as {a_shuffle(seen.shuffle)}, but two packets make a plain cut."
        return [Message(cause, "If it was a cut, correct its shuffle.", place=place)]
    if isinstance(seen, SeenShuffle) and _passes_for_a_riffle(seen):
        cause = f"That is stored as {a_shuffle(seen.shuffle)}, but one riffle would make the order."
        return [Message(cause, "If it was a riffle, correct its shuffle.", place=place)]
    if not isinstance(seen, SeenPattern):
        return []
    if TOP + BOTTOM in seen.pattern and BOTTOM + TOP in seen.pattern:
        return []
    cut = f"a plain cut of {cut_of(seen.pattern)} cards"
    what = "the deck unchanged" if seen.pattern[0] == TOP else cut
    mend = "It counts as a riffle, so remove it unless one really fell that way."
    return [Message(f"The halves do not interleave: that is {what}.", mend, place=place)]


def _passes_for_a_riffle(seen: SeenShuffle) -> bool:
    is_telling = is_unmodelled(seen.shuffle) and seen.cards >= _CARDS_TO_TELL_A_RIFFLE
    return is_telling and riffles_needed(seen.order) == 1


def repeat_cautions(
    seen: Observation, before: Observation | None, mend: Mend | str
) -> list[Message]:
    """Hands do not riffle alike twice running, unless the deck is tiny or the weave is a faro's."""
    if not isinstance(seen, SeenPattern) or seen != before or seen.cards < _CARDS_TO_TELL_A_REPEAT:
        return []
    is_a_faro = set(packets_of(seen.pattern)[1:-1]) <= {1}
    return [] if is_a_faro else [Message("That is card for card the same as the one before.", mend)]


def spelling_cautions(shuffle: str) -> list[Message]:
    """Any name will do for a shuffle, so a misspelt one is not refused."""
    close = get_close_matches(shuffle, USUAL_SHUFFLES, n=1, cutoff=0.75)
    if not close or shuffle in USUAL_SHUFFLES:
        return []
    cause = f"“{shuffle}” is kept as a shuffle of your own."
    return [Message(cause, f"If you meant {close[0]}, correct the recording's shuffle.")]


def size_cautions(cards: int, mend: Mend, *place: object) -> list[Message]:
    """For a deck whose size was taken from the length of what was typed."""
    if not 0 < abs(cards - STANDARD_DECK) <= _CARDS_EASILY_MISCOUNTED:
        return []
    slip = "dropped" if cards < STANDARD_DECK else "doubled"
    cause = (
        f"That is {cards} cards, not {STANDARD_DECK}, and the deck is taken to have {cards} cards "
        "from now on."
    )
    return [Message(cause, replace(mend, when=f"If a key was {slip}"), place=place)]
