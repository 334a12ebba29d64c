"""Which sentences need a source, and which of them a paragraph's, list's or table's citation stands for.

A statement is checkable unless something shows that it is not, so a language with no cues here loses nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from firsthand.commands.check.citations.document import BlockKind, Marker, Statement
from firsthand.commands.check.citations.names import LABEL
from firsthand.commands.check.citations.strays import SOURCE_WORD
from firsthand.text.clauses import is_sentence, may_be_a_sentence
from firsthand.text.figure import YEAR
from firsthand.text.numbers import figures
from firsthand.text.words import UNSPACED, is_negated, names, terms, words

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


_READ = 1000  # characters that are looked at
_CLOSERS = "\"'”’»)]*_ "
_FIGURE = re.compile(r"(?<![A-Za-z\d.-])\d")
_NUMBERING = re.compile(
    r"^\W*(?:(?:step|phase|part|table|figure|fig\.) )?\d{1,2}(?:\.\d{1,2}){0,3}[.):] ", re.I
)
_DISCLAIMED = re.compile(
    r"[(\[](?:(?:my|our|author['’]s|own) )?(?:unverified|inference|inferred|speculation|opinion|assumption)\b"
    r"|^\W*(?:(?:my|our) )?(?:unverified|inference|speculation|opinion|assumption|hypothesis) ?:"
    r"|^(?:I|we) (?:infer|suspect|guess|speculate|assume)\b",
    re.I,
)
_FRONT_MATTER = re.compile(
    r"\W*(?:(?:date|authors?|by|version|title|keywords|tags|contact|scope|tier|as of|query|topic|sources?"
    r"|(?:last )?updated|(?:report|research) date) ?[:：]|(?:prepared|written|generated) (?:by|for|on)\b|©)",
    re.I,
)
_ABOUT_THE_REPORT = re.compile(
    r"\b(?:this|the present|our) (?:[\w-]+ )?(?:report|section|chapter|document|overview|review|analysis|memo"
    r"|brief(?:ing)?|article|summary|table)\b|\bthe following\b|\bas follows\b"
    r"|\b(?:tables?|sections?|figures?|list(?:ed)?|shown|see|described|summari[sz]ed) (?:below|above)\b"
    r"|^(?:below|here) (?:is|are)\b|^(?:I|we)(?:['’]ll| will| now| hope| first)\b|\blet (?:me|us)\b|^let['’]s"
    r"|\bI(?:['’](?:ll|ve|m)| (?:will|did|could|have|am))\b"
    r"|\bif you\b|^thanks?\b|본 (?:보고서|검토|문서)|이 보고서|本(?:报告|報告|文|稿|レポート)"
    r"|\bdiese[rm] bericht|\bce rapport|\beste (?:informe|relatório)|\bquesto rapporto",
    re.I,
)
_INSTRUCTION = re.compile(
    r"^(?:(?:first|next|then|finally|also|always|never|please),? )?"
    r"(?:use|start|see|try|consider|choose|ensure|make|avoid|run|install|follow|explore|read|check|keep|add"
    r"|set|create|select|click|open|ask|do not|don['’]t|look|begin|implement|define|prioriti[sz]e|monitor"
    r"|evaluate|optimi[sz]e|verify|remember|find|build|adopt|establish|identify|apply|provide|invest|develop)"
    r" (?!(?:of|is|are|was|were|has|have|had|\w+ed)\b)(?!\w+ (?:is|are|was|were|has|have|had|rose|fell)\b)"
    r"|\b(?:should|ought to|we (?:recommend|suggest|advise))\b|(?:할 것|하세요|하십시오|ください)\W*$",
    re.I,
)
# What gives a reason or a finding states a fact, whatever leads up to it.
_STATES_MORE = re.compile(
    r"\b(?:because|since|given|which|(?:finds?|found|shows?|showed|concludes?|estimates?))\b|, as |[%$€£¥]",
    re.I,
)
_EVALUATION = re.compile(
    r"\b(?:is|are|remains?|be) (?:\w+ ){0,2}(?:important|crucial|essential|critical|key|vital|promising"
    r"|interesting|worth|clear|complex|mixed|positive|paramount)\b"
    r"|^(?:several|many|various|a few|there are (?:several|many|a few)) (?:\w+ )?"
    r"(?:factors|reasons|ways|things|points|themes|questions|challenges)\b",
    re.I,
)
_UNSPACED = re.compile(f"[{UNSPACED}]")


def heading_states_a_fact(text: str, *, heads_nothing: bool) -> bool:
    """Whether a heading or bold line is a checkable statement: a whole sentence, or no heading at all."""
    text = _NUMBERING.sub("", text[:_READ]).rstrip(_CLOSERS)
    stop = "." if text[-1:].isalnum() or text.endswith("%") else ""
    return (heads_nothing or is_sentence(text)) and is_checkable(Statement(text + stop))


def asserted_particulars(heading: str) -> set[str]:
    """The names and figures, but for years, of a heading that may be a statement or only a topic.

    A topic is taken up by the text, so such a heading counts only if one of these is in no cited sentence.
    """
    heading = _NUMBERING.sub("", heading[:_READ])
    if not may_be_a_sentence(heading):
        return set()
    amounts = " ".join(each.text for each in figures(heading) if each.kind != YEAR)
    return set(terms(" ".join((*names(heading), amounts))))


def is_said_by(heading: str, sentences: Sequence[str]) -> bool:
    """Whether one of the sentences has most of the heading's terms, and all its names and figures."""
    heading = _NUMBERING.sub("", heading[:_READ])
    wanted = set(terms(heading))
    named = () if heading.istitle() else terms(" ".join(names(heading)))
    needed = {*named, *(term for term in wanted if term.isdigit())}
    return any(
        needed <= (said := set(terms(sentence)))
        and len(wanted & said) >= _MOSTLY * len(wanted)
        and is_negated(sentence) == is_negated(heading)
        for sentence in sentences
    )


def is_checkable(statement: Statement, before: str = "") -> bool:
    """Not a heading, question, instruction, transition, bare opinion, or talk about the report itself."""
    if statement.kind == BlockKind.HEADING or _DISCLAIMED.search(statement.text[:_READ]):
        return False
    if statement.kind == BlockKind.ROW:
        values = " ".join(value for _, value in statement.cells[1:])[:_READ]
        return bool(_FIGURE.search(values)) or len(terms(values)) >= 3
    text, ending = _NUMBERING.sub("", statement.text[:_READ]), statement.text.rstrip(_CLOSERS)[-1:]
    if not ending or ending in "?？؟," or _FRONT_MATTER.match(text):
        return False
    body = text[label.end() :] if (label := LABEL.match(text)) else text
    has_figure = bool(_FIGURE.search(body))
    about = before[:40] if text.startswith("It ") and not statement.opens else ""  # "This report … It covers"
    if _ABOUT_THE_REPORT.search(text) or _ABOUT_THE_REPORT.match(about) or _INSTRUCTION.search(body):
        return has_figure and bool(_STATES_MORE.search(body))
    if label and has_figure:
        return True
    if ending in ":：":
        return has_figure and len(words(body)) >= 6
    is_concrete = has_figure or bool(names(body))
    length = len(words(body)) - len(_UNSPACED.findall(body)) // 2
    if ending in ".!。！।":
        return length >= 3 and (is_concrete or not _EVALUATION.search(body))
    # With no full stop, it is a bullet's few words, or a title that was typed as a paragraph.
    is_title = body.isascii() and not any(word.islower() and len(word) > 3 for word in body.split())
    return not (is_title and not re.search("[%$]", body)) and length >= (2 if is_concrete else 8)
