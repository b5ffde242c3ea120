"""A user's file as bytes, within the limit on its size, and as text."""

import json
import logging
from pathlib import Path

from bs4 import UnicodeDammit

from rifflelab.models.refusal import Message, Refusal

MAX_FILE_BYTES = 100_000_000
_TOO_LARGE = Message(f"It is larger than {MAX_FILE_BYTES // 10**6} MB, the limit.", "Split it.")
# It warns of replaced characters whenever a text is empty, and `decoded` never lets it replace.
logging.getLogger("bs4.dammit").disabled = True


def file_bytes(path: Path, if_too_large: Message = _TOO_LARGE) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size to ask for, so the read is bounded as well.
            if path.stat().st_size <= MAX_FILE_BYTES:
                data = file.read(MAX_FILE_BYTES + 1)
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except OSError as error:
        raise Refusal(f"It cannot be read: {error.strerror}.", "Check the name.") from None
    raise Refusal(if_too_large)


def decoded(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # Latin-1 reads any bytes, so it ends the search before the library guesses or replaces.
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"])
    if found.original_encoding == "latin-1":
        raise Refusal("It is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return found.unicode_markup or ""


def text_of(data: bytes, save_as: str) -> str:
    """`save_as` is the mend for a file that holds something else."""
    text = decoded(data).replace("\ufeff", "").rstrip("\x1a\x00")
    if "\x00" in text:
        raise Refusal("It is not text.", save_as)
    return text
