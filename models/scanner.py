"""Reading a line of text from left to right, and pointing at the place where it goes wrong."""

import re
from typing import NoReturn

from rifflelab.models.refusal import InText, Mend, Refusal

MAX_LENGTH = 300
WORD_END = r"(?![\w=-]|\.\.)"
"""A hyphen joins, so that `ten` is not read out of `ten-value`, nor `2` out of `2-6`."""
# The en dash, a curled apostrophe, letters that a pattern would take for i or s, and an emoji mark.
_PLAIN = str.maketrans("\u2013\u2019\u0131\u0130\u017f", "-'iIs", "\ufe0f")


class Scanner:
    def __init__(self, text: str, place: object, how_to_shorten: str = "") -> None:
        """`place` names the text in a refusal."""
        if len(text) > MAX_LENGTH:
            cause = f"{len(text):,} characters are too many."
            raise Refusal(cause, f"Use {MAX_LENGTH}{how_to_shorten}.", place=place)
        self.text = " ".join(text.translate(_PLAIN).split())
        self.place, self.at = place, 0

    @property
    def is_done(self) -> bool:
        return self.at == len(self.text)

    def take(self, words: str) -> re.Match[str] | None:
        """Move past whole words that match this pattern, if they come next."""
        return self.take_sign(f"(?:{words}){WORD_END}")

    def take_sign(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern, re.IGNORECASE).match(self.text, self.at):
            self.at = found.end() + self.text.startswith(" ", found.end())
        return found

    def since(self, start: int) -> str:
        return self.text[start : self.at].strip()

    def refuse(
        self, start: int, cause: str, *mends: Mend | str, width: int | None = None
    ) -> NoReturn:
        """Quote the text, and underline what was read from `start` on, or else the next word."""
        marked = self.since(start) or self.text[start:].partition(" ")[0]
        here = InText(self.text, start, max(width or len(marked), 1))
        raise Refusal(cause, *mends, place=(self.place, here))
