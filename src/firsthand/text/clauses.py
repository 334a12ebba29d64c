"""Cuts a sentence at its commas and conjunctions: into parts to judge, or into claims that stand alone."""

import re

from firsthand.text.figure import YEAR
from firsthand.text.numbers import figures
from firsthand.text.words import terms

MAX_CLAUSES = 6
_MIN_TERMS = 4
_JOINT = re.compile(
    r"[,;:] (?!\d{4})| ?[()—] ?"
    r"| (?=(?:and|but|which|who|where|when|while|after|before|although|because|until|making|including) )"
)
_FULL_JOINT = re.compile(r"(?:; (?:(?:and|but) )?|, (?:and|but|while|whereas) )")
_VERB = (
    r"is|are|was|were|has|have|had|does|do|did|will|can|cannot|rose|fell|grew|shrank|took|became|won|lost"
    r"|sold|remains|remained|carries|employs|contains|sells|holds|reached|doubled|tripled|halved|increased"
    r"|decreased|declined|dropped|opened|closed|launched|acquired"
)
_CLAUSE = re.compile(rf"(?:(?:[Tt]he|[Aa]n?) )?(?P<subject>(?:\S+ ){{1,6}}?)(?:{_VERB}) \S+ \S")
# A quotation, list, condition or report of speech may govern both sides; a pronoun needs the other side.
_ENTANGLED = re.compile(
    r"""[,:(\[“"‘?]\D|\b(?:that|which|who|if|unless|when|where|whether|because|since|after|before|although"""
    r"|according|sa(?:ys?|id)|(?:claim|report|show|suggest|argue|believe|estimate|predict|expect|think)\w*"
    r"|f(?:ou|i)nds?|it|its|they|their|them|he|she|his|her|this|these|those|such|both|each|another|others?"
    r"|former|latter|rest|same|there|then|too|also|so|only|respectively|later|earlier)\b",
    re.I,
)
_NO_SUBJECT = re.compile(
    r"(?:in|on|at|by|for|from|with|among|under|during|as|to|not|no|now|still|yet|some|most|many|few|all|one"
    rf"|half|\d\S*|\w+ly|{_VERB}) ",
    re.I,
)
_NAME = re.compile(r"\b[A-Z]")

_AFTER_A_SUBJECT = (
    "".join(
        f"(?<! {word} )" for word in ("and", "the", "of", "for", "in", "on", "at", "to", "by", "from", "with")
    )
    + "(?<!: )"
)
_SENTENCE = re.compile(
    r"(?:We|You|They|It) \w+ \w"
    rf"|(?i:(?:\S+ ){{1,6}}?{_AFTER_A_SUBJECT}(?:(?:{_VERB})(?:n['’]t)? \w"
    r"|\w+(?:s|ed) (?:by |to )?(?:[$€£]\d|\d[\d.]* ?%)))"
)
_INFLECTED = re.compile(rf"(?:\S+ ){{1,4}}?{_AFTER_A_SUBJECT}[a-z]+(?:[^\Wsu]s|ed) (?!and |or |of )\S")
_ASKS = re.compile(r"\b(?:what|why|how|when|where|who|which|whether|that|to do)\b", re.I)


def is_sentence(heading: str) -> bool:
    """Whether words with no full stop plainly have a subject and a verb. A rarer verb is missed."""
    return bool(_SENTENCE.match(heading)) and not _ASKS.search(heading)


def may_be_a_sentence(heading: str) -> bool:
    """Whether a word has a verb's ending: "Norvik ships to Brazil", but also "Norvik sales in Brazil"."""
    return bool(_INFLECTED.match(heading)) and not _ASKS.search(heading)


def clauses(claim: str) -> list[str]:
    """The claim's own words, cut where both sides still say something.

    A model asked about the whole overlooks one unsupported detail.
    """
    cuts = [0]
    for joint in _JOINT.finditer(claim):
        sides = claim[cuts[-1] : joint.start()], claim[joint.end() :]
        if len(cuts) < MAX_CLAUSES and all(len(terms(side)) >= _MIN_TERMS for side in sides):
            cuts.append(joint.end())
    return [claim[start:end].strip(" ,;:(") for start, end in zip(cuts, [*cuts[1:], len(claim)], strict=True)]


def standalone_clauses(sentence: str) -> list[str]:
    """The sentence's full clauses as sentences, if each says the same alone; else the sentence."""
    parts = _FULL_JOINT.split(sentence)
    if len(parts) == 1 or not all(_stands_alone(part, parts[0]) for part in parts):
        return [sentence]
    ended = [*(f"{part}." for part in parts[:-1]), parts[-1]]
    return [part[0].upper() + part[1:] if part.split()[0].islower() else part for part in ended]


def _stands_alone(part: str, first: str) -> bool:
    subject = _subject(part)
    if not subject or _ENTANGLED.search(part) or _is_dated(part) != _is_dated(first):
        return False
    if part == first or _NAME.search(subject):
        return True
    # In "Acme's sales rose, but net profits fell", the profits are Acme's too.
    owned = _NAME.search(first, 1) or re.search(r"['’]", first)
    return not owned and min(len(subject.split()), len(_subject(first).split())) > 1


def _subject(part: str) -> str:
    found = _CLAUSE.match(part)
    return found["subject"] if found and not _NO_SUBJECT.match(found["subject"]) else ""


def _is_dated(part: str) -> bool:
    return any(figure.kind == YEAR for figure in figures(part))
