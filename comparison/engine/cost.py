"""What a simulation costs, in card moves: one card put through one simple step."""

from rifflelab.models.routines.routine import Routine

# What each costs a card, in moves of about three nanoseconds. Only their ratios reach a countdown.
PLAIN_RIFFLE, FITTED_RIFFLE, OTHER_STEP, SCORE = 0.5, 2, 4, 4
SMALL_BATCH = 1.5
"""A draw's few decks are riffled card by card, which costs this many times as much."""
TABLE = 500
"""Each draw of a fit needs a table of its own, which costs this much for each pair of cards."""


def moves_per_deck(
    cards: int, unit: Routine, rounds: int, *, is_fitted: bool, scores: int = 1
) -> float:
    """`scores` are the times that a deck is judged, or has a trick performed on it."""
    riffled = sum(size * times for size, times in unit.riffles_by_size(cards).items())
    riffling = riffled * (FITTED_RIFFLE if is_fitted or unit.works_by_grabs else PLAIN_RIFFLE)
    shuffling = riffling + (unit.card_moves(cards) - riffled) * OTHER_STEP
    return rounds * shuffling + cards * scores * SCORE


def moves_per_draw(cards: int, decks: int, per_deck: float) -> float:
    return TABLE * cards**2 + SMALL_BATCH * decks * per_deck
