"""What limits a page's statement and is not in the claim: "unopened" items, "if bought online".

An entailment model takes "may return unopened items" to imply "may return items", as it would for an event.
For a rule that is false. A word restricts if it is of a kind that does, or if the page sets another kind of
the same thing against it. Any other word only describes, and a claim may drop it. The cues are English.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from firsthand.commands.check.support.candidate import Candidate
from firsthand.commands.check.support.passages import Sentence, sentences
from firsthand.text.figure import DATES, missing
from firsthand.text.numbers import figures
from firsthand.text.words import NEGATIONS, terms, words

_SHARED_TERMS = 3  # or half of the claim's: then the claim rests on the sentence
_RULE = re.compile(
    r"\b(?:may|can|must|costs?|pays?|gets?|receives?|qualif(?:y|ies)|appl(?:y|ies)|covers?|takes?|accepts?"
    r"|ships?|earns?|saves?|needs?|free|(?:is|are) \W?\d[\d.,]*"
    r"|(?:is|are|will be) (?:eligible|entitled|allowed"
    r"|permitted|covered|refund\w+|return\w+|accepted|charged|waived|exempt|available|required|safe))\b"
)
_RESTRICTING = re.compile(
    r"un(?:opened|used|worn|damaged|washed|expired)|non-\w+|(?:first|full|part)-time|full-price\w*|in-store"
    r"|adult|eligible|qualifying|participating|selected|registered|enrolled|insured|licensed|approved"
    r"|defective|faulty|damaged|domestic"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\S")
_NO_KIND = frozenset(
    words(
        "all any each every some many most more no not only your my may must should could would within over "
        "under after before per if between through without up out what how"
    )
)
_REFUSES = re.compile(r"\b(?:final|excluded|ineligible|exempt|prohibited|instead)\b")
_CONDITION = re.compile(
    r"(?<!even )(?<!as )(?<!see )(?<!ask )(?<!asked )(?<!know )(?<!clear )(?<!check )"
    r"\b(?:if(?! (?:any|not|so|needed|necessary|you (?:like|wish|want|prefer))\b)|unless|except|excluding"
    r"|provided(?= (?:that|they|it|you|the)\b)|(?:as|so) long as|on condition that|other than"
    r"|only (?:when|for|with|to|on|in)|(?:on|for) [a-z]+s (?:over|above|under|below)(?= \W?\d))\b[^,;.()]+"
    r"|^(?:[\w-]+ ){1,2}(?P<which>(?:who|that|with|bought|purchased|ordered|booked|placed|aged"
    r"|(?<=s )(?:[a-z]+ed|sold|made|sent|paid)(?= (?:before|after|by|on|in|within)\b)) [^,;]{1,60}?)"
    rf"(?= (?:are\b|{_RULE.pattern}))",
    re.IGNORECASE,
)
_SHARE = re.compile(
    r"(?<!the )(?<!at )(?<!how )(?<!as )\b(?:most|some|many|certain|select) ((?:[a-z-]+ ){0,2}?[a-z]+s)\b",
    re.I,
)
_START = re.compile(
    r"\b(?:within|have|has|get|up to) (?:[\w-]+ ){1,2}(?:hour|day|week|month|year)s? (?:of|from|after) "
    r"(?:(?:the|your|its|their|an?) )?(?:(?:date|day|time) of )?([a-z]{4,})( [a-z]+)?"
)
_NEXT_STATEMENT = re.compile(rf"; |, and | but | and (?=(?:is|are|has|have) |{_RULE.pattern})")
_HAS_A_LIMIT = re.compile(
    r"\b(?:if|unless|except|excluding|provided|when|as long as|apart from|other than|but not|some|certain"
    r"|sometimes|depend\w+)\b",
    re.IGNORECASE,
)
_HAS_A_SHARE = re.compile(
    r"\b(?:most\w*|many|select\w*|several|majority|nearly|almost|usually|generally|typically|often|normally)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Restriction:
    phrase: str  # in the page's words
    otherwise: str = ""  # the other kind, of which the page says something else

    @property
    def reason(self) -> str:
        other = f' It says otherwise of "{self.otherwise}".' if self.otherwise else ""
        return f'The page limits this ("{self.phrase}"), and the claim leaves that out.{other}'


def dropped_restrictions(evidence: Candidate) -> Iterator[Restriction]:
    """Those whose words the claim lacks. It may still have one in other words."""
    claim, key = evidence.statement, evidence.passage.sentences[0]
    wanted = set(terms(claim))
    shared = key.terms & wanted
    if key.by_column or _HAS_A_LIMIT.search(claim) or len(shared) < min(_SHARED_TERMS, len(wanted) / 2):
        return
    kept = wanted.union(terms(evidence.question.subject))
    found = list(_in_sentence(key, kept, evidence))
    # The page may also say it without the limit.
    others = (*evidence.passage.sentences[1:], *evidence.passage.lead_in)
    if found and not any(
        one.terms >= shared and not any(_in_sentence(one, kept, evidence)) for one in others
    ):
        yield from found


def dropped_share(evidence: Candidate) -> str:
    """Why a rule for "most items" does not support one for "items"; empty if it may."""
    claim, key = evidence.statement, evidence.passage.sentences[0]
    wanted = set(terms(claim))
    if _HAS_A_LIMIT.search(claim) or _HAS_A_SHARE.search(claim):
        return ""
    for found in _SHARE.finditer(key.text):
        near = (*key.text[: found.start()].split()[-2:], *key.text[found.end() :].split()[:3])
        if not _RULE.search(" ".join(near)):
            continue
        shared = key.terms & wanted
        if wanted.issuperset(terms(found[1])[-1:]) and 2 * len(shared) >= len(wanted):
            others = (*evidence.passage.sentences[1:], *evidence.passage.lead_in)
            if not any(one.terms >= shared and not _SHARE.search(one.text) for one in others):
                return Restriction(found[0]).reason
    return ""


def other_starts(evidence: Candidate) -> Iterator[tuple[str, str]]:
    """The page's and the claim's, as in "30 days of delivery" and "of purchase". They may mean the same."""
    stated = [found for one in evidence.passage.sentences for found in _START.finditer(one.text)]
    theirs = {term for found in stated for term in terms("".join(found.groups("")))}
    for found in _START.finditer(evidence.statement):
        if stated and theirs.isdisjoint(terms("".join(found.groups("")))):
            yield stated[0][1], found[1]


def _in_sentence(key: Sentence, kept: set[str], evidence: Candidate) -> Iterator[Restriction]:
    if not _RULE.search(key.text):
        return  # what happened to some of a kind did happen to that kind
    for found in _CONDITION.finditer(key.text):
        *earlier, limited = _NEXT_STATEMENT.split(key.text[: found.start()])
        if earlier and terms(limited) and kept.isdisjoint(terms(limited)):
            continue  # it limits another of the sentence's statements
        limit = set(terms(found["which"] or found[0]))
        rest = key.terms - limit
        if kept.isdisjoint(limit - _common(found, key)) and 2 * len(rest & kept) >= len(rest):
            yield Restriction(found[0].strip())
    for before, kind, thing, after in _kinds(key.text):
        if kept.issuperset(terms(kind)) or kept.isdisjoint(terms(f"{before} {thing} {after}")):
            continue
        if before in ("and", "or"):
            continue  # the last of several kinds
        other = _other_kind(kind, thing, key, kept, evidence)
        if other or _RESTRICTING.fullmatch(kind):
            yield Restriction(f"{kind} {thing}", other)


def _common(condition: re.Match[str], key: Sentence) -> set[str]:
    """The terms that the sentence also has outside its condition."""
    start, end = condition.span("which" if condition["which"] else 0)
    return set(terms(f"{key.text[:start]} {key.text[end:]}"))


def _kinds(sentence: str) -> Iterator[tuple[str, str, str, str]]:
    """Each two content words in a row, as "unopened items", between the words on either side."""
    typed = ["", *_WORD.findall(sentence.lower()), ""]
    for before, kind, thing, after in zip(typed, typed[1:], typed[2:], typed[3:], strict=False):
        if all(len(word) > 2 and terms(word) and word not in _NO_KIND for word in (kind, thing)):
            yield before, kind, thing, after


def _other_kind(kind: str, thing: str, key: Sentence, kept: set[str], evidence: Candidate) -> str:
    """Another kind of the thing, which the page refuses what the claim says, or gives another figure."""
    named = terms(thing)
    claimed = [one for one in figures(evidence.statement) if one.kind and one.kind not in DATES]
    for one in sentences(evidence.question.text):
        if one == key or not one.terms.issuperset(named):
            continue
        for before, other, same, _ in _kinds(one.text):
            if terms(same) != named or key.terms.issuperset(terms(other)):
                continue
            if kind in (f"un{other}", f"non-{other}") or other in (f"un{kind}", f"non-{kind}"):
                return f"{other} {same}"
            if before not in ("", "but", "for", "however", ","):
                continue  # it is not the subject
            stated = figures(one.text)
            differs = any(ours.kind == its.kind for ours in missing(claimed, stated) for its in stated)
            is_on_it = not kept.isdisjoint(one.terms.difference(named))
            if differs or (is_on_it and _refuses(one) != _refuses(key)):
                return f"{other} {same}"

    return ""


def _refuses(sentence: Sentence) -> bool:
    return not NEGATIONS.isdisjoint(words(sentence.text)) or bool(_REFUSES.search(sentence.text))
