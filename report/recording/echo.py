"""One recording in card-table words, so that a misreading can be checked against the deck."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap

from rifflelab.collect.choices import Direction, Notation
from rifflelab.collect.entry import Entry
from rifflelab.collect.options import HANDS
from rifflelab.collect.slips import (
    could_be_fewer_riffles,
    repeat_cautions,
    slip_cautions,
    spelling_cautions,
)
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.collect.store.shufflers import Totals
from rifflelab.models.card import Deck
from rifflelab.models.packets.restacking import out_of_turn
from rifflelab.models.pattern import (
    BOTTOM,
    TOP,
    Pattern,
    bottom_card_stays,
    cut_of,
    packets_of,
    top_card_stays,
)
from rifflelab.models.person import called
from rifflelab.models.recording import (
    BUILT_IN_MODELS,
    Observation,
    SeenCut,
    SeenOrder,
    SeenPattern,
    SeenShuffle,
    Sitting,
    Technique,
    name_key,
    riffles_counted,
)
from rifflelab.models.refusal import Give, Mend, Message, RunCommand
from rifflelab.models.shuffles import CUT, RIFFLE, a_shuffle, shuffles_counted
from rifflelab.models.threads import count_threads, count_ways
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Picture,
    Restack,
    Spread,
    Weave,
    caution_page,
    counted,
    listed,
    some,
)
from rifflelab.workflows.recording.adding import Added

ENDS = {end: end.in_words + " (drop order)" * (end is Direction.DROP_ORDER) for end in Direction}

_CARDS_IN_A_ROW = 13
_CARDS_IN_A_STRIPE = 60
_PACKETS_TO_LIST = 30


def describe(entry: Entry) -> str:
    match seen := entry.observation:
        case SeenCut(cards, cut):
            return f"a cut alone: {cut} of {cards} cards in the top half."
        case SeenPattern(pattern, separated):
            halves = "halves separated beforehand" if separated else f"cut {cut_of(pattern)}"
            return (
                f"{len(pattern)} cards, {halves}, {counted(len(packets_of(pattern)), 'packet')}. "
                + _ends(top_card_stays(pattern), bottom_card_stays(pattern))
            )
        case SeenOrder(order, riffles):
            cuts = ", ".join(str(cut_of(pattern)) for pattern in seen.patterns)
            known = f", cut {cuts}" if cuts else ""
            return f"an order of {len(order)} cards after {counted(riffles, 'riffle')}{known}. " + (
                _ends(order[0] == 0, order[-1] == len(order) - 1)
            )
        case SeenShuffle(order, shuffle) if shuffle == CUT:
            return f"a cut of {len(order)} cards: the top {seen.packets[0]} went to the bottom."
        case SeenShuffle(order, shuffle) if packets := seen.packets:
            return (
                f"{a_shuffle(shuffle)} of {len(order)} cards, in {len(packets)} packets. From the "
                f"top they held {some(packets, _PACKETS_TO_LIST)}."
            )
        case SeenShuffle(order, shuffle):
            return f"an order of {len(order)} cards after {a_shuffle(shuffle)}. " + (
                _ends(order[0] == 0, order[-1] == len(order) - 1)
            )


def other_shuffles(seen: Iterable[Observation]) -> Counter[str]:
    return Counter(one.shuffle for one in seen if one.shuffle != RIFFLE)


def tally(seen: Sequence[Observation], technique: str | None) -> str:
    """`12 riffles, 1 cut alone and 3 washes`."""
    cuts = sum(isinstance(one, SeenCut) for one in seen)
    return _held({technique: sum(one.riffles for one in seen)}, other_shuffles(seen), cuts)


def held_in_all(totals: Totals) -> str:
    unmashed = totals.riffles - totals.mashes
    return _held({None: unmashed, Technique.MASH: totals.mashes}, totals.shuffles)


def _held(riffles: Mapping[str | None, int], shuffles: Mapping[str, int], cuts: int = 0) -> str:
    """`riffles` are by technique. With no shuffle at all, it gives 0 of the first."""
    parts = [riffles_counted(count, technique) for technique, count in riffles.items() if count]
    parts += [riffles_counted(0, next(iter(riffles)))] * (not (parts or shuffles))
    parts += [f"{counted(cuts, 'cut')} alone"] if cuts else []
    return listed(parts + [shuffles_counted(count, kind) for kind, count in shuffles.items()])


def _ends(top_stayed: bool, bottom_stayed: bool) -> str:
    fate = {True: "stayed", False: "changed"}
    return f"The top card {fate[top_stayed]}, the bottom card {fate[bottom_stayed]}."


def how_read(entry: Entry) -> str:
    reading = entry.reading
    if reading.notation is Notation.CUT:
        return "Read as a cut alone."
    if reading.notation is Notation.OFF_THE_TOP:
        return "Read as packet sizes, in the order that they came off the top of the deck."
    what = {Notation.SYMBOLS: "one symbol a card", Notation.PACKETS: "packet sizes"}
    parts = [what.get(reading.notation, "a deck order"), ENDS[reading.read]]
    if reading.symbols:
        top = reading.symbols[0]
        hands = set(reading.symbols) == HANDS.keys()
        parts.append(f"{f'the {HANDS[top]} hand' if hands else top} as the top half")
    repair = f" Repaired: {reading.repair}." if reading.repair else ""
    return f"Read as {', '.join(parts)}.{repair}"


def stripes(symbols: str, labels: dict[str, str]) -> list[str]:
    """For each stretch of the deck: one row a half, with a stroke for each of its cards."""
    width = max(map(len, labels.values()))
    parts = [
        symbols[start : start + _CARDS_IN_A_STRIPE]
        for start in range(0, max(len(symbols), 1), _CARDS_IN_A_STRIPE)
    ]
    return [
        "\n".join(
            f"{label:<{width}}  {''.join('|' if card == half else '.' for card in part)}"
            for half, label in labels.items()
        )
        for part in parts
    ]


def interleave(pattern: Pattern, title: str = "") -> Picture:
    drawn = "\n\n".join(stripes(pattern, {TOP: "top half", BOTTOM: "bottom half"}))
    return Weave(f"{title:<13}v top card\n{drawn}", pattern, title)


def restack(seen: SeenShuffle) -> Picture:
    """The deck as it was before, in its packets."""
    strays = out_of_turn(seen.order)
    packets = (("x" if at in strays else "|") * size for at, size in enumerate(seen.packets))
    drawn = "\n".join(wrap(" ".join(packets), _CARDS_IN_A_STRIPE + _CARDS_IN_A_ROW))
    title = "v top card before" + " (x: landed out of turn)" * bool(strays)
    return Restack(f"{title}\n{drawn}", seen.packets, strays)


def card_rows(deck: Deck) -> str:
    """With nothing but cards in them, so that they can be copied into another command."""
    rows = (deck[start : start + _CARDS_IN_A_ROW] for start in range(0, len(deck), _CARDS_IN_A_ROW))
    return "\n".join(" ".join(f"{card:>3}" for card in row) for row in rows)


def spread(deck: Deck, title: str) -> Picture:
    return Spread(f"{title}, top card first:\n{card_rows(deck)}", deck, title)


def pictures(entry: Entry) -> Page:
    seen = entry.observation
    packets: Page = [restack(seen)] if isinstance(seen, SeenShuffle) and seen.packets else []
    if entry.end:
        return [*packets, spread(entry.end, "Check it against the deck")]
    return packets + [interleave(pattern) for pattern in seen.patterns]


def doubts(entry: Entry, if_fewer: Mend | str) -> Page:
    """What an order leaves open. `if_fewer` says how to correct the number of riffles."""
    seen = entry.observation
    if not isinstance(seen, SeenOrder) or seen.patterns:
        return []
    threads = count_threads(seen.order)
    page: Page = [
        Note(
            f"It has {threads} threads, not {2**seen.riffles}, so "
            f"{count_ways(seen.cards, threads, seen.riffles):,} sequences of riffles could have "
            "made it. It is kept all the same. Fewer riffles an order leave less doubt."
        )
    ]
    if could_be_fewer_riffles(seen):
        page.append(Message("Was it one riffle fewer? That would do to make this order.", if_fewer))
    return page


def read_back(stored: StoredRecording, verb: str) -> Page:
    entry = stored.entry
    label = " (simulated)" if stored.sitting.simulated else ""
    fewer = {"riffles": entry.observation.riffles - 1}
    return [
        f"{verb} {stored.id} for {called(stored.sitting.shuffler)}{label}: {describe(entry)}",
        *pictures(entry),
        *doubts(entry, RunCommand("edit", (stored.id,), fewer, when="If so")),
        Note(how_read(entry)),
    ]


def sitting_facts(sitting: Sitting) -> str:
    facts = [
        "simulated, not measured" if sitting.simulated else None,
        sitting.date and sitting.date.isoformat(),
        f"{sitting.cards} cards",
        sitting.deck,
        sitting.technique,
        sitting.top_hand and f"top half in the {sitting.top_hand} hand",
        sitting.notes,
    ]
    return ", ".join(fact for fact in facts if fact)


def shared_technique(techniques: Iterable[str | None]) -> str | None:
    """None unless they are all the same."""
    found = set(techniques)
    return found.pop() if len(found) == 1 else None


def name_warnings(new_names: list[str]) -> Page:
    return [
        Note(f"{name} is also a built-in model. Where a MODEL is asked for, write @{name}.")
        for name in new_names
        if name_key(name) in BUILT_IN_MODELS
    ]


def added_page(added: Added) -> Page:
    entry, remembered = added.stored.entry, added.remembered
    page = read_back(added.stored, "Stored recording")
    if added.used_habits:
        page.append(Note("What you did not say this time is remembered from before."))
    if entry.start:
        how = "the last order you entered" if entry.start == remembered.order else "this order"
        ends = f"{' '.join(entry.start[:3])} ... {' '.join(entry.start[-3:])}"
        page.append(Note(f"It started from {how}, top card first: {ends}."))
    if added.size_is_in_doubt:
        taken = f"The deck is taken to have {entry.observation.cards} cards from now on."
        remove = RunCommand("remove", (added.stored.id,), when="If it does not")
        page.append(Note(Message(taken, remove, Give("cards", when="When you add it again"))))
    page += name_warnings([] if remembered.name else [added.stored.sitting.shuffler])
    return page + caution_page(added.cautions)


def saved_page(stored: StoredRecording, before: Observation | None = None) -> Page:
    """The echo for a page that has its own heading, and buttons in place of commands."""
    entry, seen = stored.entry, stored.entry.observation
    said = describe(entry)
    repeats = repeat_cautions(seen, before, "If it was entered twice, take it back.")
    return [
        # Cautions come first, since a short phone shows little more than the heading.
        *caution_page(slip_cautions(seen) + repeats + spelling_cautions(seen.shuffle)),
        f"{said[0].upper()}{said[1:]}",
        *pictures(entry),
        *doubts(entry, "If so, correct its number of riffles."),
        Note(how_read(entry)),
    ]
