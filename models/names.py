"""Names of shufflers, and the names that built-in models keep for themselves."""

import unicodedata

BUILT_IN_MODELS = ("gsr", "dealer", "vegas", "casual", "amateur", "markov", "shares", "file")
BUILT_IN_EXAMPLES = "gsr, dealer, vegas, casual, amateur, markov:0.2, shares:66,26,5, file:PATH"


def as_model(shuffler: str) -> str:
    """The MODEL that means this shuffler, even if a built-in model has the same name."""
    return f"@{shuffler}" if name_key(shuffler) in BUILT_IN_MODELS else shuffler


def name_key(name: str) -> str:
    """What two spellings of one shuffler's name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removeprefix("@")
