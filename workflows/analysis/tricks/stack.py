"""`stack`: a named order, or a set-up for Half in the Bag."""

from collections import Counter
from dataclasses import dataclass

from rifflelab.collect.notation.orders import check_cards, read_deck
from rifflelab.comparison.tricks.class_rule import ClassRule, choose_rule
from rifflelab.comparison.tricks.half_in_the_bag import HalfInTheBag
from rifflelab.models.card import Deck
from rifflelab.models.options import RuleOptions
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.refusal import Change, Either, Give, LeaveOut, Refusal, RunCommand
from rifflelab.models.stacks import stack_key, stack_named, stack_names, stack_source
from rifflelab.workflows.context.lab import Lab

SET_UP = HalfInTheBag.name
_SET_UP_SOURCE = 'A set-up for the trick of the article "Half In The Bag": classes in strict turn.'


@dataclass(frozen=True)
class Stack:
    name: str
    source: str
    order: Deck
    rule: ClassRule | None = None
    is_users_own: bool = False
    """Typed by the user, and found to obey the rule."""


def every_stack() -> dict[str, str]:
    """What each name stands for."""
    return {name: stack_source(name) for name in stack_names()} | {SET_UP: _SET_UP_SOURCE}


def ask_stack(name: str | None, lab: Lab, rule: RuleOptions, check: str | None) -> Stack | None:
    """None, if no stack is named. `check` is a typed set-up, to hold to the rule."""
    if name is not None and stack_key(name) == SET_UP:
        return _set_up(choose_rule(rule, lab.cards), check, lab)
    given = {key: each for key, each in (vars(rule) | {"check": check}).items() if each is not None}
    if given:
        mend = RunCommand("stack", (SET_UP,), given)
        cause = f"Only the stack {SET_UP} has a rule, classes or a check."
        raise Refusal(cause, mend, *(LeaveOut(option, when="For another") for option in given))
    if name is None:
        return None
    order = stack_named(name, checked_size(STANDARD_DECK if lab.cards is None else lab.cards))
    if order is None:
        choices = f"Choose from: {', '.join(every_stack())}."
        raise Refusal(f"There is no stack called {name!r}.", choices)
    if lab.cards not in (None, len(order)):
        raise Refusal(f"{name} has {len(order)} cards, not {lab.cards}.", LeaveOut("cards"))
    return Stack(stack_key(name), stack_source(stack_key(name)), order)


def _set_up(rule: ClassRule, typed: str | None, lab: Lab) -> Stack:
    rule.check_size(rule.cards if lab.cards is None else lab.cards)
    HalfInTheBag(classes=len(rule.classes)).check_size(rule.cards)
    if typed is not None:
        return Stack(SET_UP, _SET_UP_SOURCE, _checked(typed, rule), rule, is_users_own=True)
    rng = lab.stream.at("set-up").rng()
    piles = [rng.permutation(cards).tolist() for cards in rule.classes]
    order = tuple(card for turn in zip(*piles, strict=True) for card in turn)
    return Stack(SET_UP, _SET_UP_SOURCE, order, rule)


def _checked(typed: str, rule: ClassRule) -> Deck:
    """Any class may be on top, since the deck will be cut."""
    deck, period = read_deck(typed, None, "the set-up"), len(rule.classes)
    whole = tuple(card for cards in rule.classes for card in cards)
    mend = Either(("correct it", Change("rule", then="to this deck's")))
    check_cards(deck, whole, "the set-up", mend)
    classes = [rule.class_of(card) for card in deck]
    turns = [tuple(classes[start : start + period]) for start in range(0, len(deck), period)]
    whole_turns = Counter(turn for turn in turns if len(set(turn)) == period)
    usual = max(whole_turns, key=whole_turns.__getitem__, default=tuple(range(period)))
    strays = [
        f"{card} (place {place + 1})"
        for place, card in enumerate(deck)
        if classes[place] != usual[place % period]
    ]
    if strays:
        raise Refusal(
            f"{len(strays)} cards are out of turn under the rule {rule.text!r}, starting with "
            f"{' and '.join(strays[:2])}.",
            Either(("put them in turn", Give("rule", how="another"))),
            place="the set-up",
        )
    return deck
