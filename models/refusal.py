"""The one error that users are meant to see."""


class Refusal(ValueError):
    """Input that rifflelab will not guess at. The message says where, what, and how to mend it."""


def pointing_at(where: str, text: str, start: int, width: int, cause: str) -> Refusal:
    """Quotes one line of text, and underlines the fault."""
    pointer = " " * start + "^" * max(width, 1)
    return Refusal(f"In {where}, at character {start + 1}: {cause}\n    {text}\n    {pointer}")
