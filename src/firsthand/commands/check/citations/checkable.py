"""Which sentences and headings state a fact, and so need a source.

A statement is checkable unless something shows that it is not, so a language with no cues here loses nothing.
"""

import re
from collections.abc import Sequence

from firsthand.commands.check.citations.document import BlockKind, Statement
from firsthand.commands.check.citations.names import LABEL
from firsthand.text.clauses import is_sentence, may_be_a_sentence
from firsthand.text.figure import YEAR
from firsthand.text.numbers import figures
from firsthand.text.words import UNSPACED, is_negated, names, terms, words

_MOSTLY = 0.75  # of a heading's terms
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
    r"|^(?:(?:sorry|unfortunately),? )?(?:I|we) \w+(?:n['’]t| ?not) (?:find|see|know|tell|say|confirm)\b"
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
# An agent's word that it has acted is a claim like any other.
_DEED = re.compile(
    r"\b(?:I|we)(?:['’]ve| have) (?:\w+ ){1,4}your (?!questions?|quer|requests?|topic|research|report)", re.I
)
_NEW_CLAUSE = re.compile(
    r"[,;:] (?:(?:and|but|so) )?| ?[—–] | ?— ?| but | (?=if you)"
    r"|(?<=know )that |(?<=mind )that |\b(?:aware|forget|note|remember|confirm|say|report|confident) that "
    r"|\bI(?:['’]m| am) (?:sure|certain|confident|afraid) (?:that )?",
    re.I,
)
_TOLD = re.compile(r"\byou (?:know|aware|reali[sz]e)(?: that|,)? (.*)", re.I)
_SUBORDINATE = re.compile(
    r"(?:if|unless|once|while|as|such|with|without|for|in|on|at|by|to|from|or|not|then) "
    r"|\w+ing (?!is |was |\w+s [^a-z])",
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


def _is_a_statement(clause: str) -> bool:
    """Whether one clause states a fact, whatever the rest of its sentence asks or advises."""
    return (
        (is_sentence(clause) or may_be_a_sentence(clause))
        and len(words(clause)) >= 3
        and not any(each.search(clause) for each in (_ABOUT_THE_REPORT, _INSTRUCTION, _EVALUATION))
        and not _SUBORDINATE.match(clause)
    )


def is_checkable(statement: Statement, before: str = "") -> bool:
    """Not a heading, question, instruction, transition, bare opinion, or talk about the report itself."""
    if statement.kind == BlockKind.HEADING or _DISCLAIMED.search(statement.text[:_READ]):
        return False
    if statement.kind == BlockKind.ROW:
        values = " ".join(value for _, value in statement.cells[1:])[:_READ]
        return bool(_FIGURE.search(values)) or len(terms(values)) >= 3
    text, ending = _NUMBERING.sub("", statement.text[:_READ]), statement.text.rstrip(_CLOSERS)[-1:]
    if not ending or ending == "," or _FRONT_MATTER.match(text):
        return False
    if ending in "?？؟":
        return any(map(_is_a_statement, _TOLD.findall(text)))
    body = text[label.end() :] if (label := LABEL.match(text)) else text
    has_figure = bool(_FIGURE.search(body))
    # "This report … It covers"
    about_it = text.startswith("It ") and not statement.opens and _ABOUT_THE_REPORT.match(before[:40])
    if about_it or _ABOUT_THE_REPORT.search(text) or _INSTRUCTION.search(body):
        if (has_figure and _STATES_MORE.search(body)) or _DEED.search(body):
            return True
        clauses = _NEW_CLAUSE.split(body)
        return not about_it and len(clauses) > 1 and any(map(_is_a_statement, clauses))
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
