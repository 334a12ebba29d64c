"""Which sentences a paragraph's, list's or table's citation stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from firsthand.commands.check.citations.document import Marker
from firsthand.commands.check.citations.strays import SOURCE_WORD

_CREDIT_LINE = re.compile(rf"\W{{0,3}}{SOURCE_WORD} ?[:：]", re.I)
_SIGNATURE = re.compile(r"[—―] ?[^.!?]{0,80}")  # under a quotation
_NOTE = re.compile(r"\W{0,3}(?:(?:notes?|n\.?b\.?|hinweis|nota|注|주) ?[:：]|table \d{1,3}[.:])|[*†‡]", re.I)
_PROVENANCE = re.compile(
    r"\W{0,3}(?:notes?: )?(?:(?:(?:all|the|these) ){0,2}(?:data|figures|numbers|values|estimates|table)"
    r"(?: (?:is|are|was|were|comes?))? )?"
    r"(?:(?:(?:taken|drawn|compiled|adapted|sourced) )?from|based on|according to)"
    r"(?:\D|\b(?:19|20)\d\d\b){0,120}",
    re.I,
)
_INTRODUCES = re.compile(r"[:：]\W{0,3}$|\btable\b|\bbelow\b|\bas follows\b", re.I)
_MOSTLY = 0.75


@dataclass(frozen=True, slots=True)
class CitedParagraph:
    """One of several sentences that has a citation."""

    sentences: range
    closes_with_them: bool  # its only citations stand at its end
    before_the_stop: bool  # they are inside its last sentence


def is_credit(words: str) -> bool:
    """Whether the words only name the source of what stands beside them."""
    return bool(_CREDIT_LINE.match(words) or _SIGNATURE.fullmatch(words))


def is_table_credit(words: str) -> bool:
    """Beside a table, "Figures are from the accounts" is a source line too."""
    return is_credit(words) or bool(_PROVENANCE.fullmatch(words))


def is_table_note(words: str) -> bool:
    return is_table_credit(words) or bool(_NOTE.match(words))


def ends_table(words: str, *, above_table: bool) -> bool:
    """Whether words below a table are no note of its own: prose, or the caption of the next."""
    return not is_table_note(words) or (above_table and bool(re.match(r"\W{0,3}table \d", words, re.I)))


def introduces_table(words: str) -> bool:
    return is_table_note(words) or bool(_INTRODUCES.search(words))


def stand_at_end(text: str, markers: Sequence[Marker]) -> bool:
    """Whether no word of the paragraph follows the first of its markers."""
    ends = [marker.end for marker in markers]
    gaps = zip(ends, [*(marker.start for marker in markers[1:]), len(text)], strict=True)
    between = " ".join(text[start:end] for start, end in gaps)
    return not any(marker.is_words for marker in markers) and not re.search(r"\w", between.replace("and", ""))


def stand_before_the_stop(text: str, markers: Sequence[Marker]) -> bool:
    return not text[: markers[0].start].rstrip(" (").endswith(tuple('.!?"”。'))


def covered(paragraphs: Sequence[CitedParagraph]) -> list[CitedParagraph]:
    """Those whose closing citation stands for all of them.

    A writer who often cites sentence by sentence means the last sentence only, and left the others uncited.
    So does one who puts a citation inside the last sentence, unless other paragraphs show that as a habit.
    """
    closing = [each for each in paragraphs if each.closes_with_them]
    if len(closing) == 1 and closing[0].before_the_stop:
        return []
    return closing if len(closing) >= _MOSTLY * len(paragraphs) else []
