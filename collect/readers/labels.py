"""Labels, headings and sheet names that may be people. A class is never merged without asking."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from rifflelab.collect.choices import Labels
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.recording import name_key
from rifflelab.models.refusal import Give, Refusal

PERSON = "shuffler|student|pupil|player|person|participant|subject|trainee|dealer|volunteer"

_NAMED = re.compile(rf"(?:(?:{PERSON}) name|name|who|{PERSON})\s*[:=]\s*(.+)", re.IGNORECASE)
_NUMBERED_PERSON = re.compile(rf"(?:{PERSON})\s*(?:[0-9]+|\b[a-z])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:['\u2019-][^\W\d_]+)*")
_POSSESSIVE = re.compile(r"['\u2019]s\b.*", re.IGNORECASE)
_MONTH = re.compile(
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|(nov|dec)(ember)?"
)
_AFTER_A_NAME = re.compile("(riffle|shuffle)s?|(mon|tues|wednes|thurs|fri|satur|sun)day")
_NOT_A_NAME = re.compile(
    f"{_AFTER_A_NAME.pattern}|mon|tues?|wed|thur?s?|fri|sat|today|yesterday|morning|afternoon"
    "|evening|night|(deck|card|order|pattern|packet|cut|sheet|page|day|week|session|sitting|round"
    "|trial|attempt|run|step|set|batch|part|test|result|note|hand|example|sample|recording|photo"
    "|picture|image|export|file|mix)s?"
    "|try|data|img|dsc|untitled|book|class|all|copy|log|table|mash|overhand|strip|riffled|shuffled|start|starting|initial|original|end"
    "|final|before|after|next|then|again|last|more|new|old|my|our|the|this|that|of|and|with|in|on"
    "|from|left|right|top|bottom|yes|no|true|false|once|twice|one|two|three|four|five|six|seven"
    "|eight|nine|ten|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|st|nd|rd|th"
)
_WORD_AND_NUMBER = re.compile(r"[\W_]*([^\W\d_]{4,})[\W_]*(?:n[or]\.? ?)?([0-9]+)", re.IGNORECASE)
_REMARK = re.compile(r"(?<=\S)\s*\(.*\)|^copy of | - copy\b", re.IGNORECASE)
_COUNTED = ("shuffle", "riffle", "trial", "order")
_ONE_WORD = 0.7
_USUAL_SYMBOLS = ("tb", "lr", "ud")
_LONGEST_WORD = 15
_LONGEST_NAME_OF_TWO_LETTERS = 5
_NAMES_TO_LIST = 4


@lru_cache(maxsize=4096)
def person_in(label: str) -> str | None:
    """`Ann`, `Ann 2`, `Ann's riffles` and `Name: Ann` are Ann. `Riffle 2` and `Monday` are not."""
    label = _REMARK.sub("", label).strip(" \t-=*_[]:")
    if named := _NAMED.fullmatch(label):
        return named[1]
    if _NUMBERED_PERSON.fullmatch(label):
        return label
    if ":" in label:
        return None
    words = _WORD.findall(_POSSESSIVE.sub("", label))
    while words and _AFTER_A_NAME.fullmatch(words[-1].casefold()):
        words.pop()
    if any(map(str.isdigit, label)) and any(_MONTH.fullmatch(word.casefold()) for word in words):
        return None
    rest = [word for word in words if not _NOT_A_NAME.fullmatch(word.casefold())]
    if not 1 < max(map(len, rest), default=0) <= _LONGEST_WORD or len(words) > 4:
        return None
    could_be = rest == words or all(word[0].isupper() for word in words)
    return " ".join(words) if could_be else None


def is_written_as_names(text: str, top: str | None = None) -> bool:
    """`Ann` and `Otto` have only two letters, and are no patterns for all that."""
    words = re.split(r"[\s,;]+", text.strip())
    if not all(word.isalpha() and len(word) <= _LONGEST_WORD for word in words):
        return False
    letters = "".join(words).casefold()
    if len(letters) < 2 or not (len(text) < MIN_CARDS or all(map(str.istitle, words))):
        return False
    if len(set(letters)) <= 2 and (
        len(letters) > _LONGEST_NAME_OF_TWO_LETTERS or (top or "").casefold() in set(letters)
    ):
        return False
    if any(4 * sum(map(letters.count, pair)) >= 3 * len(letters) for pair in _USUAL_SYMBOLS):
        return False
    return not any(map(card_named, card_words(text)))


def check_labels_are_no_class(labels: Iterable[str]) -> None:
    names = list({name_key(label): label for label in dict.fromkeys(labels)}.values())
    if len(names) > 1:
        seen = ", ".join(names[:_NAMES_TO_LIST]) + " ..." * (len(names) > _NAMES_TO_LIST)
        raise Refusal(
            f"Its labels, headings or sheets are called {seen}.",
            Give("labels", Labels.NAMES, when="If those are the shufflers"),
            Give("labels", Labels.IGNORE, when="If they are not"),
        )


def only_count_the_riffles(labels: Collection[str]) -> bool:
    """`Shufle 1`, `Shufles 2` ... are one word, however it is spelt, and a running number."""
    numbered = [found for label in labels if (found := _WORD_AND_NUMBER.match(label))]
    words = Counter(found[1].casefold() for found in numbered)
    # Maria and Mario are alike too, so the spellings must gather round one that is no name.
    usual = [word for word, times in words.items() if times > 1] + list(_COUNTED)
    return (
        1 < len({found[2] for found in numbered}) == len(labels)
        and any(
            all(SequenceMatcher(None, one, word).ratio() >= _ONE_WORD for word in words)
            for one in usual
        )
        and not any(map(_NUMBERED_PERSON.search, labels))
    )
