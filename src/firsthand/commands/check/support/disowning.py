"""Whether a page stands behind one of its sentences, as its heading and its neighbours show."""

import re
from bisect import bisect_right

from firsthand.commands.check.support.passages import Sentence, sentences
from firsthand.text.sentences import is_question
from firsthand.text.words import DOUBTS, is_negated, words

_UNTRUE = (
    r"myths?|misconceptions?|hoax(?:es)?|rumou?rs?|falsehoods?|(?:mis|dis)information|fallac(?:y|ies)"
    r"|debunk\w*|disprove[dn]|refuted|discredited|untrue|unfounded|baseless|nonsense|misleading|fabricat\w+"
    r"|old wives['’] tales?|urban legends?|conspiracy theor\w+"
    r"|mythos|mythen|irrtum|gerücht|mythes?|rumeur|mitos?|bulo|boato|мифы?|фейк"
)
_VERDICT = (
    r"false|wrong|incorrect|inaccurate|mistaken|fake|fiction|bogus|lies?|satire|unproven|unsupported"
    r"|falsch|faux|fausse|fals[oa]|onjuist|ложь|неправда|неверно|谣言|謠言|デマ|거짓"
)
_CLAIM = r"claims?|allegations?|assertions?|beliefs?|behauptung|affirmation|afirmación"
_FALSITY = re.compile(
    rf"\b(?:{_UNTRUE}|(?:{_VERDICT})(?![- ](?:positive|negative|alarm|in |on |at ))"
    r"|(?:not|\w+n['’]t|never|nicht|pas|no es) (?:\w+ ){0,2}?(?:true|correct|accurate|so\W*$|the case"
    r"|happen\w*|wahr|vrai|cierto)|no (?:\w+ )?(?:evidence|basis|truth|proof)|stimmt nicht"
    r"|nothing of the (?:kind|sort)|further from the truth)\b",
    re.I,
)
_LABEL = re.compile(
    rf"\W*(?:\d+\W+)?(?:(?:the|a|our|verdict|rating|mostly|common|popular|viral|old)\W+){{0,3}}"
    rf"(?:(?:{_VERDICT}) (?:{_CLAIM}|statements?|news)|{_VERDICT}|{_UNTRUE}|not true|(?P<claim>{_CLAIM}))"
    r"(?:\W+(?:no\W+)?\d+)?\s*(?:\W*$|(?P<more>[:：|–—]|- ))",
    re.I,
)
_MYTHS = re.compile(rf"\b(?:{_UNTRUE})\b", re.I)
_FACTS = re.compile(r"\W*(?:the )?(?:facts?|truth|reality)\b", re.I)
_BOTH_SIDES = re.compile(r"[:：]|\b(?:facts?|truths?|reality)\b", re.I)
_OPENING = r"\W*(?:(?:but|yet|however|except|only|well|actually|sadly|unfortunately|in fact|of course)\W+)*"
_OF_THE_STATEMENT = re.compile(
    rf"{_OPENING}(?:(?:that|this|it|none of (?:that|this|it)|das|dies|ce(?:la)?|c|es[ot]o|это)"
    r"(?:['’]\w+| (?:is|was|isn|wasn|has|turn\w+|never|did|didn|does|ist|stimmt|est|n|es|no|не|ложь|миф))\b"
    rf"|(?:that|this|the|such an?|these|those) (?:\w+ )?"
    rf"(?:{_CLAIM}|{_UNTRUE}|idea|notion|statement|story|theory)\b"
    r"|there(?: is|['’]s) no [\w ]{1,40} (?:this|that|it)(?: claim)?\W*$|nothing could|not (?:so|true))",
    re.I,
)
_TAKEN_BACK = re.compile(
    rf"{_OPENING}(?:or so\b|(?:at least,? )?(?:so (?:goes|runs|says?)|that(?: is|['’]s) what [\w ]{{1,40}}"
    r"(?:claim|believe|think|say)s?\b)|just kidding|(?:no\W+)?(?:it|they) \w+(?: not|n['’]t)\W*$)",
    re.I,
)
_POINTS_BACK = re.compile(
    r"^\W*(?:\w+\W+){0,2}?(?:that|this|it|they|these|such|no|not|das|dies|ce|cela|eso|esto|это)\b"
    r"|\b(?:that|this|it)\W*$",
    re.I,
)
_SUPPOSING = re.compile(
    r"\W*(?:imagine|suppose|assume|pretend|what if|what [\w ]{1,40} (?:say|believe))", re.I
)
_CAN_BE_PLAIN = frozenset({"may", "might", "could", "would", "should", "if", "few", "failed", "fails"})
_LABEL_WORDS = 7
_QUOTE_REACH = 2000
_STOPS = tuple('.!?:"”’)]。！？।')


def is_disowned(sentence: Sentence, page: str) -> bool:
    """Whether the page with this text gives the sentence as a myth or a question, or goes on to deny it."""
    before, own, after = _in_place(sentence, page)
    label = _LABEL.match(own.text)
    if is_question(own.text) or (label and label["more"]):
        return True
    if not _FACTS.match(own.text) and (_announces_a_myth(own.heading) or _announces_a_myth(before)):
        return True
    return any(map(_denies, after))


def may_be_disowned(sentence: Sentence, page: str, title: str = "") -> bool:
    """Wider than `is_disowned`, for a judge that reads no meaning: any cause to read on is enough."""
    before, own, after = _in_place(sentence, page)
    following = after[0] if after else ""
    is_cut = (own.text[0].islower() and before and not before.endswith(_STOPS)) or (
        following[:1].islower() and not own.text.endswith(_STOPS)
    )
    if is_cut or is_disowned(sentence, page) or _is_in_quotes(own, page):
        return True
    if _FACTS.match(own.heading) or _FACTS.match(own.text):
        return False
    return bool(
        _MYTHS.search(title)
        or any(_FALSITY.search(text) or _SUPPOSING.match(text) for text in (own.heading, before))
        or (before.endswith(":") and _doubts(before))
        or _FALSITY.search(following)
        or _FACTS.match(following)
        or (_POINTS_BACK.search(following) and _doubts(following))
    )


def _in_place(sentence: Sentence, page: str) -> tuple[str, Sentence, list[str]]:
    """The sentence before, the page's own record of this one, and the next: two, if the first is a label."""
    every = sentences(page)
    place = bisect_right(every, sentence.start, key=lambda one: one.end)
    if place == len(every) or every[place].start >= sentence.end:
        return "", sentence, []
    after = [one.text for one in every[place + 1 : place + 3]]
    is_label = bool(after) and len(after[0].split()) <= 2
    return every[place - 1].text if place else "", every[place], after if is_label else after[:1]


def _announces_a_myth(text: str) -> bool:
    """As "Myth 3" and "Common misconceptions" do. What follows "Myth: pigs fly" is the page's answer."""
    text = text.strip("#*: ")
    if label := _LABEL.match(text):
        return not label["more"] and (not text.endswith(".") or bool(label["claim"]))
    is_label = len(text.split()) <= _LABEL_WORDS and not text.endswith(_STOPS)
    return is_label and bool(_MYTHS.search(text)) and not _BOTH_SIDES.search(text)


def _denies(following: str) -> bool:
    """A label such as "Myth" opens the next entry, but "False." and "Verdict: false" close this one."""
    if (label := _LABEL.match(following)) and not label["claim"] and not label["more"]:
        return following.endswith((".", "!")) or not _MYTHS.search(following)
    refers = _OF_THE_STATEMENT.match(following)
    return bool(_TAKEN_BACK.match(following) or (refers and _FALSITY.search(following[:120])))


def _doubts(text: str) -> bool:
    return is_negated(text) or not (DOUBTS - _CAN_BE_PLAIN).isdisjoint(words(text))


def _is_in_quotes(sentence: Sentence, page: str) -> bool:
    """Whether a quotation that opened earlier in the paragraph is still open."""
    earlier = page[max(0, sentence.start - _QUOTE_REACH) : sentence.start].rpartition("\n")[2]
    is_open = any(earlier.rfind(opens) > earlier.rfind(closes) for opens, closes in ("«»", "„“", "「」"))
    return (
        is_open or earlier.count('"') % 2 == 1 or earlier.count("“") > earlier.count("”") + earlier.count("„")
    )
