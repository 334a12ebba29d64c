"""Whom a copyright notice names, so that another spelling of it is not taken for its removal."""

import re
import unicodedata
from collections.abc import Iterable

BARE_NOTICE = (
    r"SPDX-FileCopyrightText:|(?-i:Copyright:? +(?:by +)?"
    r"(?!Notice|Holder|Owner|Law|Act|Statement|Information|Licen|Treaty|Office)[A-Z][a-z\x80-\xff])"
)
"""How a notice with neither a year nor a sign opens, as a regular expression."""

SPDX_TAG = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+() -]+?)[ \t]*(?:-->|\*/|$)", re.M)

_OPENING = re.compile(r"\(c\)|&copy;|\b(?:spdx-file)?copyright(?:text)?\b|\bhttps?://|\bwww\.")
_TERMS = re.compile(r"\b(?:all rights reserved|(?:licen[sc]ed|released|distributed) under|see licen[sc]e).*")
_ADDRESS = re.compile(
    r"<[^<>]*>|\S*(?:@|://|\bwww\.)\S*|\(\S+\.[a-z]{2,}\S*\)|\S+\.(?:com|org|net|io|dev)\b\S*"
)
_FILLERS = frozenset(
    [
        "by",
        "and",
        "the",
        "present",
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "company",
        "ltd",
        "limited",
        "llc",
        "gmbh",
    ]
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def holder(notice: str) -> list[str]:
    """The words of the name, without years, addresses or legal form. An address alone stands for a name."""
    text = _TERMS.sub(" ", unicodedata.normalize("NFKC", notice).casefold())
    return words_of(_ADDRESS.sub(" ", text)) or words_of(text)


def is_kept(notice: str, others: Iterable[str]) -> bool:
    """Whether one of the other notices names the same holder."""
    name = holder(notice)
    for other in others:
        words = holder(other)
        for spell in (_unaccented, lambda word: word.translate(_UMLAUTS)):
            wanted, found = list(map(spell, name)), list(map(spell, words))
            if set(wanted) <= set(found) or "".join(wanted) == "".join(found):
                return True
    return False


def words_of(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]+", _OPENING.sub(" ", text)) if word not in _FILLERS]


def _unaccented(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", word) if not unicodedata.combining(each))
