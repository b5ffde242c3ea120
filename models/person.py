"""How a sentence names a shuffler. Whoever records as `me` is addressed as "you"."""

from rifflelab.models.recording import name_key

ONESELF = "me"


def is_oneself(who: str) -> bool:
    return name_key(who) == ONESELF


def called(who: str) -> str:
    """`you`, or the name."""
    return "you" if is_oneself(who) else who


def whose(who: str) -> str:
    """`your`, or `Ana's`."""
    return "your" if is_oneself(who) else f"{who}'s"


def does(who: str, verb: str) -> str:
    """`you need`, or `Ana needs`."""
    if is_oneself(who):
        return f"you {verb}"
    return f"{who} { {'have': 'has', 'are': 'is'}.get(verb, f'{verb}s') }"


def opening(words: str) -> str:
    """For the start of a sentence. A name keeps its own case, so only our words are raised."""
    return f"Y{words[1:]}" if words.split()[0] in ("you", "your") else words
