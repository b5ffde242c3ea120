"""Bytes become the text that was saved, however short it is."""

import pytest
from riffle_samples import refused

from rifflelab.collect.files import decoded
from rifflelab.models.refusal import Refusal

WESTERN = [
    "TBBT",
    "1222",
    "éèèé",
    "é",
    "José: TBBT",
    "Zoë: éèèè\r\n",
    "O\u2019Neil,€££€\n",
    "name;pattern\nŠárka;TBBT\nWeiß;BTTB\n",
    "TBBT\n" * 50_000 + "# Renée",
]
BEYOND = [
    "A♠ 2♥ 3♦ 4♣",
    "9♦ 6♦ 5♦ K♠ 7♣ 8♣\n" * 40,
    '{"name": "Дмитрий"}',
    "name\n李明",
    "1 🔴🔵🔵🔴",
]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


def briefly(text):
    return ascii(text[:12])


@pytest.mark.parametrize("text", [*WESTERN, *BEYOND, "♠♥♥♠", "李明: TBBT"], ids=briefly)
@pytest.mark.parametrize("encoding", UNICODE)
def test_unicode_with_a_byte_order_mark(text, encoding):
    assert decoded(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("text", [*WESTERN, *BEYOND], ids=briefly)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_without_a_mark(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("text", WESTERN, ids=briefly)
def test_windows_1252(text):
    assert decoded(text.encode("cp1252")) == text


def test_bytes_that_none_of_them_has_are_refused_and_not_replaced():
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        decoded("Müller: TBBT".encode("cp850"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_unmarked_utf_16_that_begins_beyond_latin_1_is_refused_and_not_misread(import_, encoding):
    assert "not text" in refused(import_("Łukasz: TBBT\n".encode(encoding), "--skip-bad"))
