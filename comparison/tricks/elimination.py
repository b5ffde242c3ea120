"""Half in the Bag's search by elimination, played against guests who choose at random.

Each round, the cards that are left are shuffled and dealt into four piles, and two piles are thrown
away. A guest may point only at a pile without their own card. The performer knows the keepers (the
piles that hold a chosen card), and decides afterwards whether pointing meant "keep" or "throw".
The performer is enlightened once a guest points at a keeper: its card must be the other guest's.

A set of piles is a bit mask. Only the two chosen cards matter, so only they are dealt.
"""

import numpy as np

from rifflelab.models.arrays import Bools, Ints
from rifflelab.models.compiled.kernels import kernel

PILES = 4
EVERY_PILE = (1 << PILES) - 1
PERFORMER, DIE, GUEST = range(3)
"""Who points first."""


@kernel
def search(places: Ints, cards: int, rng: np.random.Generator) -> tuple[Bools, Bools]:
    """`places` is [performance, guest]: where the two chosen cards lie before the first deal.

    Returns whether each guest ends with the other's card, and whether the performer knew whose
    was whose before the last two cards.
    """
    ends_right = np.zeros(len(places), dtype=np.bool_)
    enlightened = np.zeros(len(places), dtype=np.bool_)
    for row in range(len(places)):
        ends_right[row], enlightened[row] = _search_once(places[row, 0], places[row, 1], cards, rng)
    return ends_right, enlightened


@kernel
def _search_once(a: int, b: int, left: int, rng: np.random.Generator) -> tuple[bool, bool]:
    enlightened, rounds = False, 0
    die_round = 1 + _below(2, rng)
    while left >= PILES:
        own, other = 1 << a % PILES, 1 << b % PILES
        if _below(2, rng):  # either guest may be the one who is asked
            own, other = other, own
        keepers, opener = own | other, _opener(rounds, die_round, rng)
        if left == PILES:  # the endgame of four cards is variation 1
            first = _any_of(~keepers, rng)
        elif opener == PERFORMER:
            first = _performers_pile(keepers, other if enlightened else keepers, rng)
        else:
            first = _any_of(EVERY_PILE, rng) if opener == DIE else 0
        pointed = _any_of(~(first | own), rng)
        thrown = piles_to_throw(first, pointed, keepers, rng)
        if thrown & (own | other):
            return False, enlightened
        enlightened |= bool(pointed & keepers)
        left, rounds = _cards_in(~thrown, left), rounds + 1
        a = _below(left, rng)
        b = (a + 1 + _below(left - 1, rng)) % left
    on_table = (1 << left) - 1
    if left == 3:  # the performer throws a card, which leaves the endgame of two
        on_table &= ~_any_of(on_table & ~(1 << a | 1 << b), rng)
    taken_by_a, taken_by_b = _any_of(on_table & ~(1 << a), rng), _any_of(on_table & ~(1 << b), rng)
    return taken_by_a == 1 << b and taken_by_b == 1 << a, enlightened


@kernel
def piles_to_throw(first: int, pointed: int, keepers: int, rng: np.random.Generator) -> int:
    """`first` is the performer's or the die's pile, or 0 if the guest `pointed` first."""
    untouched = EVERY_PILE & ~(first | pointed)
    if not first:
        if pointed & keepers:  # path 2: the performer keeps the other keeper
            return untouched & ~keepers
        return pointed | _any_of(untouched & ~keepers, rng)  # path 1
    if not first & keepers:  # variation 1
        return first | (untouched & ~keepers if pointed & keepers else pointed)
    if pointed & keepers:  # variation 2: both piles are kept
        return untouched
    # Variation 2: the performer takes a second pile, and the last is forced on the other guest.
    second = untouched & keepers or _any_of(untouched, rng)
    return pointed | (untouched & ~second)


@kernel
def _opener(rounds: int, die_round: int, rng: np.random.Generator) -> int:
    """The performer; then the die and a guest, in either order; then as the guests like."""
    if rounds == 0:
        return PERFORMER
    if rounds <= 2:
        return DIE if rounds == die_round else GUEST
    return GUEST if _below(2, rng) else PERFORMER


@kernel
def _performers_pile(keepers: int, to_keep: int, rng: np.random.Generator) -> int:
    """As often to keep (variation 2a, or 2b if enlightened) as to throw (variation 1)."""
    return _any_of(to_keep if _below(2, rng) else ~keepers, rng)


@kernel
def _cards_in(piles: int, dealt: int) -> int:
    cards = 0
    for pile in range(PILES):
        cards += (piles >> pile & 1) * ((dealt - pile + PILES - 1) // PILES)
    return cards


@kernel
def _any_of(piles: int, rng: np.random.Generator) -> int:
    if not piles & EVERY_PILE:
        raise ValueError("there is no pile to choose")
    while True:
        pile = piles & 1 << _below(PILES, rng)
        if pile:
            return pile


@kernel
def _below(limit: int, rng: np.random.Generator) -> int:
    """Compiled, `rng.integers` makes an array for every draw."""
    return int(rng.random() * limit)
