"""Names of shufflers, and the names that built-in models keep for themselves."""

import unicodedata

BUILT_IN_MODELS = ("gsr", "dealer", "vegas", "casual", "amateur", "markov", "shares", "file")


def name_key(name: str) -> str:
    """What two spellings of one shuffler's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("@")
