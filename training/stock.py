"""What cards are drawn with: fonts, and the faces of published decks. None enters the package.

Each comes from a Debian package, credited in docs/photos.md. The held-out stock is never trained
on, so that the benchmark can measure on it.
"""

import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont
from strokes import drawn_suits, stroked_ranks

from rifflelab.models.card import RANKS

Masks = dict[str, Image.Image]

_FONTS = Path("/usr/share/fonts")
_DECKS = Path("/usr/share/aisleriot/cards")
_SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_UNLIKE_AN_INDEX = ("italic", "oblique", "thin", "light", "hair", "math", "symbol", "smallcaps")


@dataclass(frozen=True)
class Sources:
    rank_fonts: tuple[str, ...]
    suit_fonts: tuple[str, ...]
    decks: tuple[str, ...]
    more_courts: tuple[str, ...] = ()
    """Decks with no English indices, of which only the pictures are used."""


TRAINED_ON = Sources(
    rank_fonts=(
        *("C059-*", "Nimbus*", "P052-*", "URWBookman-*", "URWGothic-*", "Liberation*", "DejaVu*"),
        *("FreeS*", "FreeMono*", "RobotoSlab-*", "RobotoCondensed-*", "OpenSans-*", "Carlito-*"),
        *("Courier Prime*", "CharisSIL-*", "BebasNeue-*", "Dosis-*", "Go-*", "Quicksand-*"),
        *("OldStandard-*", "cmun[bost][bxr].*", "Play-*", "YanoneKaffeesatz-*"),
    ),
    suit_fonts=(
        *("DejaVuSans.*", "DejaVuSerif.*", "DejaVuSansMono.*", "FreeSerif.*", "FreeSans.*"),
        *("FreeMono.*", "LiberationSans-Regular.*", "Symbola*", "NimbusRoman-Regular.*"),
    ),
    decks=("anglo", "anglo_poker", "bellot", "dondorf", "ornamental"),
    more_courts=("guyenne-classic", "rheinland", "atlasnye"),
)
HELD_OUT = Sources(
    rank_fonts=("STIXGeneral-*", "Caladea-*", "Cabin-*", "PT[FNS][57]5F.*", "B612-*"),
    suit_fonts=("STIXGeneral-Regular.*",),
    decks=("anglo_modern", "neoclassical", "plastic", "tigullio"),
)


@dataclass(frozen=True)
class PrintedDeck:
    faces: dict[str, Image.Image]
    index_box: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of a face."""
    four_corners: bool


@dataclass(frozen=True)
class Stock:
    ranks: list[Masks]
    suits: list[Masks]
    letters: list[Masks]
    """For the word JOKER."""
    courts: list[Image.Image]
    decks: list[PrintedDeck]


def training_stock(rng: Generator) -> Stock:
    stock = stock_of(TRAINED_ON)
    stock.courts.extend([_recoloured(court, rng) for court in stock.courts * 2])
    stock.ranks.extend([stroked_ranks(rng) for _ in range(len(stock.ranks))])
    stock.suits.extend([drawn_suits(rng) for _ in range(2 * len(stock.suits))])
    return stock


def stock_of(sources: Sources) -> Stock:
    fonts = [
        font
        for font in _fonts_named(sources.rank_fonts)
        if not any(word in font.name.lower() for word in _UNLIKE_AN_INDEX)
    ]
    decks = [_printed_deck(name) for name in sources.decks]
    packs = [*(deck.faces for deck in decks), *map(_faces_of, sources.more_courts)]
    courts = [face for faces in packs for card, face in faces.items() if card[0] in "JQK"]
    return Stock(
        ranks=[lettered(font, RANKS) for font in fonts],
        suits=[suits_in(font) for font in _fonts_named(sources.suit_fonts)],
        letters=[lettered(font, tuple("JOKER")) for font in fonts],
        courts=[_middle_of(face) for face in courts],
        decks=decks,
    )


def lettered(font: Path, texts: tuple[str, ...]) -> Masks:
    typeface = ImageFont.truetype(font, 110)
    masks = {}
    for text in texts:
        mask = Image.new("L", (260, 240))
        ImageDraw.Draw(mask).text((40, 30), text, 255, typeface)
        masks[text] = mask.crop(mask.getbbox())
    return masks


def suits_in(font: Path) -> Masks:
    signs = lettered(font, tuple(_SUIT_SIGNS.values()))
    return {suit: signs[sign] for suit, sign in _SUIT_SIGNS.items()}


def _fonts_named(patterns: tuple[str, ...]) -> list[Path]:
    fonts = []
    for pattern in patterns:
        found = sorted(path for path in _FONTS.rglob(pattern) if path.suffix in (".ttf", ".otf"))
        if not found:
            raise SystemExit(f"No font is named {pattern}. Run: make training-stock")
        fonts += found
    return fonts


def _faces_of(name: str) -> dict[str, Image.Image]:
    """A deck's file is one sheet: a row of thirteen for each suit, and a row of backs."""
    width, height = 280, 420
    size = ["--width", str(13 * width), "--height", str(5 * height), "--background-color", "white"]
    command = ["rsvg-convert", *size, _DECKS / f"{name}.svgz"]
    drawn = subprocess.run(command, capture_output=True, check=True).stdout
    sheet = Image.open(io.BytesIO(drawn)).convert("RGB")
    faces = {}
    for row, suit in enumerate("CDHS"):
        for column, rank in enumerate(RANKS):
            left, top = column * width, row * height
            face = sheet.crop((left + 5, top + 5, left + width - 5, top + height - 5))
            faces[rank + suit] = face
    return faces


def _printed_deck(name: str) -> PrintedDeck:
    faces = _faces_of(name)
    width, height = faces["3S"].size
    # A three has no pip near its corners, so the ink there is its index.
    ink = np.asarray(faces["3S"].convert("L")) < 110
    ink[:9, :9] = ink[:9, -9:] = ink[:2] = ink[:, :2] = ink[:, -2:] = False
    ys, xs = np.nonzero(ink[: height * 2 // 5, : width * 3 // 10])
    box = (xs.min() / width, ys.min() / height, xs.max() / width, ys.max() / height)
    return PrintedDeck(faces, box, four_corners=ink[: height // 8, -width // 5 :].mean() > 0.08)


def _recoloured(court: Image.Image, rng: Generator) -> Image.Image:
    """In a few flat inks, as cheap decks are printed, and perhaps enlarged."""
    inks = [(15, 15, 15), (200, 20, 30), (240, 200, 20), (20, 40, 140)]
    shades = court.quantize(7, dither=Image.Dither.NONE)
    palette = np.reshape(shades.getpalette(), (-1, 3))
    for colour in palette:
        if 150 < colour.sum() < 690:
            colour[:] = inks[rng.choice(4, p=(0.3, 0.3, 0.3, 0.1))]
    shades.putpalette(palette.ravel().tolist())
    margins = rng.uniform(0, 0.15, 2) * court.size
    return shades.convert("RGB").crop((*margins, *(court.size - margins)))


def _middle_of(face: Image.Image) -> Image.Image:
    return face.crop((face.width // 5, face.height // 8, face.width * 4 // 5, face.height * 7 // 8))
