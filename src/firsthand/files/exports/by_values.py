"""Which field a column could be, going by its first values, where its name is none that is known."""

import re
from collections.abc import Iterable
from datetime import date
from itertools import islice

from firsthand.files.tables.schema import normal
from firsthand.files.tables.table import BLANK_CELLS
from firsthand.files.tables.times import is_number, read_written

_SAMPLE = 20
_WHOLE_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|\d{4}[-/.]\d\d?[-/.]\d|[A-Za-z]{3}.{1,30}\b\d{4}\b")
_UNIX = re.compile(r"1\d{9}(?:\d{3}|\.\d+)?")
_TIME_NAME = re.compile("time|date|creat|stamp|epoch|posted|publish|sent")
# When an account was made, or a row changed or collected, says nothing of who was first.
_OTHER_TIME = re.compile(
    "account|user|author|profile|page|join|birth|updat|edit|modif|delet|expir|retriev|access|fetch|scrap|crawl"
    "|collect|export|index|archiv|check|added|event|due|deadline"
)
_AUTHOR_NAME = re.compile(
    "(?:author|autor|auteur|verfasser|owner|sender|poster|user|usuario|utilisateur|nutzer|account|channel"
    "|автор|作者)(?:screen|display|full)?(?:name|handle)?$"
)
_HANDLE = re.compile(r"@[\w.@-]{1,80}")
_NOT_THE_AUTHOR = re.compile("mention|repl|retweet|quot|target|recipient|^to|original|parent")
_LEAST_WORDS = 4


def field_like(column: str, cells: Iterable[object]) -> str | None:
    """`time`, `author`, `content` or None."""
    given = (cell for cell in cells if isinstance(cell, str | date | int | float))
    texts = (str(cell).strip() for cell in given)
    sample = list(islice((text for text in texts if text[:9].lower() not in BLANK_CELLS), _SAMPLE))
    name = normal(column[:200])
    if not sample or _is_prose(column):  # a table with no header has a row of data in its place
        return None
    if all(map(_is_time, sample)) or (_TIME_NAME.search(name) and all(map(_UNIX.fullmatch, sample))):
        return None if _OTHER_TIME.search(name) else "time"
    is_named = _AUTHOR_NAME.search(name) and all(len(t) < 80 and not is_number(t) for t in sample)
    if is_named or all(map(_HANDLE.fullmatch, sample)):
        return None if _NOT_THE_AUTHOR.search(name) else "author"
    return "content" if 2 * sum(map(_is_prose, sample)) > len(sample) else None


def _is_prose(text: str) -> bool:
    """Chinese and Japanese, which have no spaces, start at U+3040."""
    start = text[:200]
    return len(start.split()) >= _LEAST_WORDS or sum(letter >= "\u3040" for letter in start) >= 10


def _is_time(text: str) -> bool:
    if len(text) > 50 or not _WHOLE_DATE.search(text):
        return False
    for order in ("dmy", "mdy"):
        try:
            read_written(text, order)
        except (ValueError, ArithmeticError):
            continue
        return True
    return False
