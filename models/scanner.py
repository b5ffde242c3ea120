"""Reading a line of text from left to right, and pointing at the place where it goes wrong."""

import re
from typing import NoReturn

from rifflelab.models.refusal import Refusal

MAX_LENGTH = 300
WORD_END = r"(?![\w=-]|\.\.)"
"""A hyphen joins, so that `ten` is not read out of `ten-value`, nor `2` out of `2-6`."""
# The en dash, letters that a pattern would take for i or s, and the mark that makes a suit emoji.
_PLAIN = str.maketrans("\u2013\u0131\u0130\u017f", "-iIs", "\ufe0f")


class Scanner:
    def __init__(self, text: str, where: str, how_to_shorten: str = "") -> None:
        """`where` names the text in a refusal, as in `the event`."""
        if len(text) > MAX_LENGTH:
            too_many = f"{len(text):,} characters are too many. Use {MAX_LENGTH}"
            raise Refusal(f"In {where}: {too_many}{how_to_shorten}.")
        self.text = " ".join(text.translate(_PLAIN).split())
        self.where, self.at = where, 0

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

    def refuse(self, start: int, cause: str, width: int | None = None) -> NoReturn:
        """Quote the text, and underline what was read from `start` on, or else the next word."""
        marked = self.since(start) or self.text[start:].partition(" ")[0]
        pointer = " " * start + "^" * max(width or len(marked), 1)
        place = f"In {self.where}, at character {start + 1}"
        raise Refusal(f"{place}: {cause}\n    {self.text}\n    {pointer}")
