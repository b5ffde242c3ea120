"""Reading a deck's order from pictures."""

from collections.abc import Iterable
from os import PathLike

from rifflelab.collect.options import EntryOptions
from rifflelab.collect.photo.checking import Photographed
from rifflelab.models.refusal import Refusal
from rifflelab.models.user_files import user_path
from rifflelab.workflows.recording.expecting import expected_of


def scan(
    *images: str | PathLike[str], cards: int | None = None, start: str | Iterable[str] | None = None
) -> Photographed:
    """Read a deck that is spread face up, and store nothing.

    Args:
        *images: JPEG, PNG or HEIC files that show one deck between them.
        cards: The deck's size, if it is short or has jokers.
        start: Any order of this deck, by name or by its cards, to say which cards it has.

    Returns:
        A reading with the `order`, top card first, and the cards that are `missing` or `doubtful`.
        Its `rows` hold each `card`, its `x` and `y` as shares of the picture, and if it is `sure`.

    Example:
        >>> try:
        ...     order = rifflelab.scan("table.jpg").order
        ... except rifflelab.Refusal as refusal:
        ...     "table.jpg" in str(refusal)
        True
    """
    from rifflelab.workflows.recording import photographing

    if not images:
        raise Refusal("There is no picture to read.", "Pass the name of one.")
    if not all(isinstance(image, str | PathLike) for image in images):
        raise Refusal("Each picture must be a file's name.", "For a list of them, pass *names.")
    before = start if start is None or isinstance(start, str) else " ".join(start)
    expected = expected_of(EntryOptions().but(cards=cards, start=before))
    return photographing.scan(list(map(user_path, images)), expected)
