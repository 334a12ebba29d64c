"""The facts of a sentence that an entailment model overlooks when all the words are there.

Each check can only withhold support, and says why: whom it is about, who said it, how certain, how general,
and whether it is a cause. The cues are English.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from firsthand.commands.check.support.by_wording import unit_in_other_case
from firsthand.commands.check.support.candidate import Candidate
from firsthand.commands.check.support.disowning import is_disowned
from firsthand.commands.check.support.page_subjects import mentions, other_subject, up_to
from firsthand.commands.check.support.passages import Passage, Sentence, select, sentences
from firsthand.commands.check.support.restrictions import dropped_share
from firsthand.text.clauses import clauses
from firsthand.text.credits import CUES, credits_in
from firsthand.text.figure import DATES, OVER, UNDER, YEAR, Figure, states
from firsthand.text.numbers import figures
from firsthand.text.parties import Kind, Party, looks_like_a_person
from firsthand.text.words import AUXILIARIES, SIGNS, signed_words, terms, words

_REACH = 4  # how many terms on either side of one show which sentence it is from
_MOST_OF_IT = 0.75
_PRONOUN_SPEAKS = re.compile(
    r"\b(?:[Hh]e|[Ss]he) (?:\w+ )?(?:sa(?:id|ys)|told|added|wrote|noted|explained)\b"
)
_PROOF = re.compile(
    r"\b(?:prove[dsn]?|proof|confirm(?:s|ed)|conclusively|definitively|established that|for certain)\b"
)
_HEDGE = re.compile(
    r"\b(?:may|might|could|possibl[ey]|perhaps|probabl[ey]|likely|allegedly|reportedly|supposedly|apparently"
    r"|(?:almost|nearly)(?! (?:all|every|half|an?|\w+ly|\W?\d))|hop(?:es|ed)|suspect(?:s|ed)?|fear(?:s|ed)?"
    r"|suggest(?:s|ed|ing)?"
    r"|(?:appear|seem|plan|intend|aim|hope|propose|want|seek|expect)(?:s|e?d|ned|n?ing)? to)\b"
)
_OPEN_ENDED = re.compile(
    r"\b(?:can|will|would|should|to|potential\w*|about|around|roughly|approximately|up to|alleg\w+|report\w+"
    r"|(?:plan|expect|project|forecast|predict|estimat|propos|believ|think|thought|risk|threat|warn)\w*)\b"
)
_CAUSE = re.compile(
    r"\b(?:caus(?:e[sd]?|ing|al\w*)(?<!all-cause)|(?:leads?|led|leading) to|result(?:s|ed|ing)? (?:in|from)"
    r"|because|due to|responsible for|(?:trigger|induc|prevent|driv)(?:es?|s|ed|en|ing)|drove|produces)\b"
)
_ASSOCIATION = re.compile(
    r"\b(?:associat(?:ed|ions?) (?:with|between)|correlat\w+|linked (?:to|with)|predictor)\b"
)
_CONDITION = re.compile(
    r"\bonly (?:if|when|where|in|for|after|with)\b|\b(?:if|unless|provided that|except)\b| only\)"
)
_ANY_CONDITION = re.compile(r"\b(?:only|if|unless|provided|except|when|where|should|can|may|could|would)\b")
_BEFORE_A_SUBJECT = frozenset(
    words(
        "the a an in on at by for from since after before during last this that today yesterday now but and "
        "yet so then meanwhile however also still total overall global our its their his her while as when"
    )
)
_THE_READER = re.compile(r"(?:Customer|Buyer|Shopper|User|Client|Guest|Visitor)s (?:may|can|must)\b")
_AGE = r"(?:under|over|above|below|aged|older than|younger than) (?:the age of )?\d+"
_PEOPLE = r"(?:[a-z]+s|men|women|people|children|those)"
_GROUP = re.compile(
    rf"^(?:Among|In|For) (?:[\w-]+ ){{0,2}}?{_PEOPLE} (?P<only>(?:with|without|who) [^,]{{1,80}}),"
    rf"|\b(?:[Aa]mong|[Ii]n|[Ff]or) (?:[\w-]+ ){{0,2}}?{_PEOPLE} (?P<age>{_AGE})(?=[,.;]| and | or |$)"
)
_SOME = r"some|many|most|several|half|a few"
_OF_SOME = re.compile(
    rf", (?P<share>{_SOME}) (?:of (?:them|which|whom)|for|by|in|at|with|(?=[a-z]+ly\b))\b(?P<what>[^,;]+)"
)
_ANY_SHARE = re.compile(rf"\b(?:{_SOME}|few|part\w*|including|up to|as \w+ as|majority|minority)\b", re.I)
_CHANGE = re.compile(r"(?<!range )(?<!ranges )(?<!vary )(?<!varies )(?<!anywhere )\bfrom (?:\w+ )?$")
_BOUND = re.compile(
    r"\b(?:(?P<least>from|start\w* at|as (?:few|little|low|soon|early|quickly) as|minimum(?: of| is)?)"
    r"|within|as (?:many|much|high|long) as|maximum(?: of| is)?|reach\w*|in) $"
)
_OPENS_NO_SUBJECT = AUXILIARIES | {"that", "as", "like", "you", "we", "can", "may", "must", "will"}


def objection(evidence: Candidate) -> str:
    """Why the passage cannot support the claim, whatever a model makes of it; empty if it can."""
    checks = (
        _disowned,
        _other_subject,
        _other_speaker,
        _less_certain,
        _less_general,
        _only_some,
        dropped_share,
        _one_end,
        _other_column,
        _no_cause,
        _other_sign,
    )
    return next(filter(None, (check(evidence) for check in checks)), "")


def _disowned(evidence: Candidate) -> str:
    question, key = evidence.question, evidence.passage.sentences[0]
    if is_disowned(key, question.text if evidence.in_main_text else question.other_text) and not any(
        len(one.terms & key.terms & set(terms(evidence.statement))) >= _MOST_OF_IT * len(key.terms)
        and not is_disowned(one, question.text)
        for one in (*evidence.passage.sentences[1:], *evidence.passage.lead_in)
    ):
        return "The page gives this as a myth or a question, or goes on to deny it."
    return ""


def _other_subject(evidence: Candidate) -> str:
    if not evidence.in_main_text:
        return ""
    said = set(terms(evidence.statement)) - set(terms(evidence.question.subject))
    return other_subject(
        evidence.question, max(evidence.passage.sentences, key=lambda one: len(one.terms & said))
    )


def _other_speaker(evidence: Candidate) -> str:
    question = evidence.question
    for party in _speakers(question.sentence, question.sentence):
        before, _, after = question.sentence.partition(party.name)
        said = after if len(terms(after)) >= len(terms(before)) or len(terms(after)) > 6 else before
        for other in party.also:
            said = said.replace(other, "")
        page = sentences(question.text)
        for key in select(said, page, evidence.passage.spans, most=1).sentences:
            if why := _given_to_another(party, key, page, question.text, question.title):
                return why
    return ""


def _given_to_another(party: Party, key: Sentence, page: Sequence[Sentence], text: str, title: str) -> str:
    def named(one: Sentence) -> bool:
        return mentions(one.text, party.name)

    near, is_person = up_to(key, page), looks_like_a_person(party.name)
    if named(key) or (not is_person and (mentions(title, party.name) or any(map(named, near)))):
        return ""
    goes_on = _PRONOUN_SPEAKS.search(key.text) or not set(key.text).isdisjoint('"“”')
    following = [one for one in page if one.start >= key.end][:1]
    for one in [*near, *following] if goes_on else [key]:
        if named(one):
            return ""
        if others := _speakers(one.text, text):
            return f"The page gives this to {others[0].name}, not to {party.name}."
    if not is_person or any(map(named, near + following)) or mentions(title, party.name):
        return ""
    speakers = (other for one in page if named(one) for other in _speakers(one.text, text))
    is_quoted = any(mentions(other.name, party.name) for other in speakers)
    return f"The page quotes {party.name}, but not on this." if is_quoted else ""


def _speakers(sentence: str, text: str) -> list[Party]:
    found = [] if CUES.isdisjoint(words(sentence)) else credits_in(sentence, text)
    return [_person(credit.party) for credit in found if credit.party.kind in (Kind.NAMED, Kind.PUBLISHED)]


def _person(party: Party) -> Party:
    """Under the name of the one who speaks, where that is given beside an employer's."""
    person = next(filter(looks_like_a_person, (party.name, *party.also)), party.name)
    return replace(party, name=person, also=tuple({party.name, *party.also} - {person}))


def _less_certain(evidence: Candidate) -> str:
    claim, passage = evidence.statement, evidence.passage
    hedges = [(one, found) for one in passage.sentences for found in _HEDGE.finditer(one.text)]
    if hedges and (proof := _PROOF.search(claim)) and not _PROOF.search(evidence.premise):
        return f'The claim says "{proof[0]}", and the page only "{hedges[0][1][0]}".'
    if _HEDGE.search(claim):
        return ""
    wanted = set(terms(claim))
    for one, found in hedges:
        before, after = terms(one.text[: found.start()]), terms(one.text[found.end() :])[:3]
        shared = [term for term in after if term in wanted]
        # The hedge must stand inside what the claim repeats: after its subject, or before most of the rest.
        if not shared or (len(shared) < 2 and not (shared[0] == after[0] and wanted.issuperset(before[-1:]))):
            continue
        stated = shared[0] in before or any(
            other.terms.issuperset(shared) and not _HEDGE.search(other.text) for other in passage.sentences
        )
        clause = next((set(terms(part)) for part in clauses(claim) if shared[0] in terms(part)), wanted)
        if not stated and 2 * len(clause & one.terms) > len(clause) and _is_stated_flatly(shared[0], claim):
            return f'The page says "{found[0]}", and the claim leaves that out.'
    return ""


def _nearest(passage: Passage, claim: str, term: str) -> Sentence:
    """The sentence that has most of the claim's words around one of them."""
    wanted = terms(claim)
    place = wanted.index(term) if term in wanted else 0
    around = set(wanted[max(0, place - _REACH) : place + _REACH + 1])
    return max(passage.sentences, key=lambda one: len(one.terms & around))


def _is_stated_flatly(term: str, claim: str) -> bool:
    typed = words(claim)
    return any(
        terms(word) == [term] and not _OPEN_ENDED.search(" ".join(typed[max(0, place - 4) : place]))
        for place, word in enumerate(typed)
    )


def _less_general(evidence: Candidate) -> str:
    claim, key = evidence.statement, evidence.passage.sentences[0]
    wanted = terms(claim)
    if len(key.terms.intersection(wanted)) < _MOST_OF_IT * len(set(wanted)) or key.by_column:
        return ""
    if (condition := _CONDITION.search(key.text)) and not _ANY_CONDITION.search(claim.lower()):
        return f'The page sets a condition ("{condition[0].strip(" )")}"), and the claim leaves it out.'
    for group in _GROUP.finditer(key.text):
        limit = group["only"] or group["age"]
        kept = f"{claim} {evidence.question.title} {evidence.question.context}"
        if set(terms(limit)).isdisjoint(terms(kept)) and not _ANY_SHARE.search(claim):
            return f'The page says this only "{group[0].rstrip(",")}", and the claim leaves that out.'
    if narrower := _narrower_subject(claim, key.text):
        return f'The page says this of "{narrower}", which is less general or somebody else.'
    return ""


def _only_some(evidence: Candidate) -> str:
    """In "90 were hurt, some badly", not all of the 90 were badly hurt."""
    claim = evidence.statement
    if _ANY_SHARE.search(claim):
        return ""
    for one in evidence.passage.sentences:
        found = _OF_SOME.search(one.text)
        if not found or not (what := terms(found["what"])[:3]) or not set(what) <= set(terms(claim)):
            continue
        whole = figures(one.text[: found.start()])
        if any(states(count, figure) for count in whole for figure in figures(claim) if not figure.kind):
            return f'The page says this only of "{found["share"]}" of them.'
    return ""


def _one_end(evidence: Candidate) -> str:
    """ "5 to 7 days" states neither "5 days" nor "within 5 days", but does state "within 7 days"."""
    claim, text = evidence.statement, evidence.premise
    stated, claimed = figures(text), figures(claim)
    for first, last in pairwise(stated):
        if first.range_end != "from" or first.kind in DATES or _CHANGE.search(text, 0, first.start):
            continue
        for end, other_end in ((first, last), (last, first)):
            if any(states(other_end, figure) for figure in claimed):
                continue
            for figure in claimed:
                has_it = [one for one in stated if states(one, figure)]
                counts_it = figure.kind or terms(claim[figure.end :])[:1] == terms(text[last.end :])[:1]
                if (
                    has_it == [end]
                    and counts_it
                    and _bound(figure, claim) != (OVER if end is first else UNDER)
                ):
                    return (
                        f'The page gives a range ("{text[first.start : last.end]}"), and the claim one end.'
                    )
    return ""


def _bound(figure: Figure, claim: str) -> str:
    found = _BOUND.search(claim, 0, figure.start)
    return (OVER if found["least"] else UNDER) if found else figure.hedge


def _narrower_subject(claim: str, sentence: str) -> str:
    """The sentence's subject, if the claim has only its end: "youth unemployment", "3% of patients"."""
    if words(claim)[:1] == ["you"] and _THE_READER.match(sentence):
        return ""
    opening, typed = terms(claim)[:2], sentence.split()
    for place, word in enumerate(typed[1:5], 1):
        if terms(word)[:1] != opening[:1] or terms(" ".join(typed[place:]))[:2] != opening:
            continue
        before = [word.lower() for word in typed[:place]]
        if set(terms(" ".join(before))) & set(terms(claim)):
            return ""
        if not CUES.isdisjoint(before) or not before[-1].isalpha() or set(before) & _OPENS_NO_SUBJECT:
            return ""
        is_general = not word[0].isupper() and claim.split()[0].lower() not in _BEFORE_A_SUBJECT
        is_part = before[-1] == "of" and before[0] not in _BEFORE_A_SUBJECT - {"the", "a", "an"}
        if is_part or (is_general and _BEFORE_A_SUBJECT.isdisjoint(before[-1:] + before[:-1][:1])):
            return " ".join(typed[: place + 1])
    return ""


def _no_cause(evidence: Candidate) -> str:
    claim, cause = evidence.statement, _CAUSE.search(evidence.statement)
    if not cause or _ASSOCIATION.search(claim):
        return ""
    text = _nearest(evidence.passage, claim, terms(cause[0])[0]).text
    # A paper may say once, in its aims or conclusion, that what it reports is an association.
    wanted, page = set(terms(claim)), sentences(evidence.question.text)
    others = [one.text for one in page if len(one.terms & wanted) > 1] if cause[0].startswith("caus") else []
    if (tie := _ASSOCIATION.search(" ".join([text, *others]))) and not _CAUSE.search(text):
        return f'The claim says "{cause[0]}", and the page only "{tie[0]}".'
    return ""


def _other_column(evidence: Candidate) -> str:
    """A model takes any figure of the right row, whichever year its column is for."""
    claimed = figures(evidence.statement)
    years = {figure.value for figure in claimed if figure.kind == YEAR}
    cells = [
        (cell, figures(cell.rpartition(": ")[2]))
        for one in evidence.passage.sentences
        if years and one.by_column
        for cell in one.by_column.split(" has ", 1)[-1].split("; ")
    ]
    in_prose = [
        other for one in evidence.passage.sentences if not one.by_column for other in figures(one.text)
    ]
    for figure in claimed:
        if figure.kind in DATES or any(states(other, figure) for other in in_prose):
            continue
        columns = [
            cell.rpartition(": ")[0] for cell, held in cells if any(states(one, figure) for one in held)
        ]
        dated = [{one.value for one in figures(column) if one.kind == YEAR} for column in columns]
        if columns and all(its and its.isdisjoint(years) for its in dated):
            return f'The table gives {figure.text} under "{columns[0]}".'
    return ""


def _other_sign(evidence: Candidate) -> str:
    """A model reads "C#" as "C++", and "MB" as "Mb"."""
    ours, theirs = signed_words(evidence.statement), signed_words(evidence.premise)
    held = set(pairwise(theirs))
    for name, sign in pairwise(ours):
        if sign in SIGNS and name in theirs and not name.isdigit() and (name, sign) not in held:
            return f'The passage does not have the sign of "{name.upper()}{sign}".'
    unit = unit_in_other_case(evidence.statement, evidence.premise)
    return unit and f'The passage has another unit than "{unit}".'
