"""Pictures of cards for tests, in a typeface that training never saw and matplotlib brings."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from faces import random_design
from PIL import Image
from scenes import table_of_rows
from stock import Stock, lettered, suits_in

from rifflelab.models.card import RANKS
from rifflelab.models.stacks import named_stacks

NEW_DECK = named_stacks()["new-deck"]
STANDARD = {"index_box": (0.04, 0.06, 0.15, 0.34), "four_corners": False, "framed": False}


@cache
def stock():
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "STIXGeneralBol.ttf")
    blots = np.random.default_rng(0).integers(0, 256, (30, 16, 3), np.uint8)
    suits = suits_in(font.with_name("STIXGeneral.ttf"))
    letters = lettered(font, tuple("JOKER"))
    return Stock([lettered(font, RANKS)], [suits], [letters], [Image.fromarray(blots)], [])


def design_with(**features):
    return replace(random_design(stock(), np.random.default_rng(0), 0), **STANDARD | features)


def in_rows(deck, length=13):
    return tuple(tuple(deck[at : at + length]) for at in range(0, len(deck), length))


@cache
def table(rows, **features):
    rng = np.random.default_rng(0)
    return table_of_rows(rows, design_with(**features), stock(), (1400, 1300), rng).picture


def saved(path, deck):
    path.parent.mkdir(exist_ok=True)
    table(in_rows(deck)).save(path, quality=90)
    return path


def riffled(deck, times=3):
    """By the textbook riffle. The same deck always gives the same order."""
    rng = np.random.default_rng(list("".join(deck).encode()))
    for _ in range(times):
        from_bottom = rng.integers(0, 2, len(deck))
        deck = tuple(deck[at] for at in np.argsort(np.argsort(from_bottom, kind="stable")))
    return deck
