"""The deck that a question is about: its list read, and its size settled."""

from dataclasses import replace
from os import PathLike

from rifflelab.collect.questions.decklist import load_decklist, read_decklist
from rifflelab.comparison.deals.deck_building import build_deck
from rifflelab.models.decklist import Decklist
from rifflelab.models.options import DeckOptions
from rifflelab.models.refusal import InOption, Refusal
from rifflelab.models.user_files import user_path
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series


def deck_asked(deck: DeckOptions, series: Series, lab: Lab) -> DeckOptions:
    """With any decklist read. If nothing gives a size, a named routine gives its packs."""
    sizes = (lab.cards, deck.decks, deck.lands, deck.holding, deck.decklist)
    if series.unit.decks and all(each is None for each in sizes):
        return replace(deck, decks=series.unit.decks)
    return _with_decklist_read(deck)


def _with_decklist_read(deck: DeckOptions) -> DeckOptions:
    """A text of several lines is the list itself, and anything else is its file."""
    given = deck.decklist
    if isinstance(given, str) and "\n" in given:
        try:
            return replace(deck, decklist=read_decklist(given))
        except Refusal as refusal:
            raise refusal.at(InOption("decklist")) from None
    if isinstance(given, str | PathLike):
        return replace(deck, decklist=load_decklist(user_path(given)))
    if not isinstance(given, Decklist | None):
        raise Refusal("it must be a path, or the list's text.", place=InOption("decklist"))
    return deck


def sized_for(deck: DeckOptions, lab: Lab) -> Lab:
    """With the size that the deck implies, so that recordings of that size are preferred."""
    if deck.lands is not None and deck.decklist is None and lab.cards is None:
        return lab
    return replace(lab, cards=len(build_deck(deck, lab.cards)))
