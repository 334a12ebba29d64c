"""Reads each sentence as one that stands alone: "it", "the company", a bullet and a row get their subject.

A wrong subject turns a true sentence into a flag, so where two names could be meant, neither is given.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from firsthand.commands.check.citations.document import BlockKind, Statement
from firsthand.commands.check.citations.names import LABEL, NAME, SORTS, Names, is_event, trimmed
from firsthand.text.language import is_english
from firsthand.text.numbers import MONTHS
from firsthand.text.words import words

_LONGEST = 2000  # characters; a longer "sentence" is a list or a text that was never split
_BE = "is|are|was|were|became|remains"
_PAST = (
    rf"{_BE}|has|have|had|does|do|did|will|would|can|could|may|might|must|should|[a-z]{{2,}}ed|rose|fell|grew"
    "|took|won|lost|sold|made|built|bought|brought|began|led|left|went|came|gave|got|held|hit|kept|met|paid|ran"
    "|said|saw|sent|set|cut|put|spent|struck|sank|flew|wrote|found|told|drew|broke|spoke|sang|stood|taught"
)
_ADVERBS = r"(?: (?:also|often|then|now|later|still|first|never|already|soon|[a-z]+ly)){0,2}"
_VERB = rf"{_ADVERBS} (?P<verb>{_PAST}|[a-z]+[^\Wsui]s)\b"
_LITTLE = "and|or|of|in|on|at|to|for|from|with|by|as|the|an?|that|which|who"
_INTRO = re.compile(
    r"(?:(?:In|On|At|By|For|From|With|As|After|Before|Since|During|Despite|Upon|Throughout|Following|Under"
    r"|According|Although|While|When|Last|Earlier|Later|Today|Overall|However|Moreover|Furthermore|Meanwhile"
    r"|Still|Then|Now|[A-Z][a-z]{3,}(?:ly(?=,)|ed(?= (?:in|by|on|at|as) )))\b(?:[^,]|,(?= ?\d)){0,160}+, "
    r"|(?:But|And|Yet|Today|Then|Later|(?:In|By|Since) (?:\w+ )?\d{4}|Last \w+) )"
)
_NAMED = re.compile(
    rf"(?P<phrase>(?P<the>[Tt]he )?(?P<name>{NAME}(?: \d[\d.]{{0,3}}(?= [a-z]))?)"
    rf"(?P<nouns>(?: (?!(?:{_LITTLE}) )[a-z-]+){{0,2}}?))"
    rf"(?:(?P<owns>['’]s? )|(?: \([^()]{{0,80}}\))?(?:, [^,]{{1,120}},)?{_VERB})"
)
_CLAUSE = re.compile(rf"(?:[^\s,;(]+ ){{1,8}}?(?:{_PAST})\b(?!-)")
_NOTE = re.compile(r"(?!(?:The|An?|This|That|There|Some|Most|No) )[A-Z][a-z]+ [a-z]+ (?:is|was|are|were)")
_RIVAL = re.compile(
    rf"(?: \w+ed)?(?: (?:that|with|by))?(?: the)?(?: [a-z-]+(?<!\bin)(?<!\bto))?? (?P<name>{NAME})"
)
_NEW_THING = re.compile(r"(?: \w+ed)? (?:an?|its|the|that|two|three|several) ")
_PRONOUN = re.compile(r"(?:(?P<plain>it|he|she|they)|its|his|her|their)\b(?![-'’])", re.I)
_PERSONAL = re.compile(r"\b(?:(?P<he>[Hh](?:e|is|im))|[Ss]he|[Hh]er)\b")
_DUMMY = re.compile(
    r"it(?: (?:is|was|has|had|will|would|can|could|may|might|should|must|not|be|been|also|\w+ly)){0,4} "
    r"(?:(?:seem|appear|turn|follow|take|took|makes sense|remains to|depend|help(?=s to)|rain|snow)"
    r"|(?:(?:is|was|be|been|becomes?|became|remains) )(?:(?:\w+ly|not|also|very|more|now|still|too) ){0,2}"
    r"(?:worth|time|(?:un)?clear|\w+ (?:that|whether|how|why|if|when)\b"
    r"|(?!(?:\w+ed|able|set|due|likely|going) )\w+ (?:to|for (?:\S+ ){1,9}?to) ))",
    re.I,
)
_DESCRIPTION = re.compile(
    rf"\b(?:[Tt]he|[Tt]his) (?P<noun>{'|'.join(SORTS)})"
    rf"(?=['’]s |[,.;:)]|$|{_ADVERBS} (?:{_PAST}|(?!surges|[a-z]+ (?:of|are|were)\b)[a-z]+[^\Wsui]s)\b| and )"
)
_OF_OTHERS = re.compile(
    r"compet|rival|alternativ|compar|market|industry|related|other|background|context", re.I
)
_ROW_NUMBER = re.compile(r"#|no\.?|nr\.?", re.I)
_RANK = re.compile(r"rank(?:ing)?", re.I)
_WRITERS_OWN = re.compile(r"^(?:our|my) (?:rank|rating|score|verdict)|[(\[](?:inference|opinion)[)\]]", re.I)
_STARS = re.compile(r"[★⭐☆½\ufe0f ]+")
_NO_VALUE = re.compile(r"[\s?—–-]*|n/?a", re.I)
_TICKS = {"✓": "yes", "✔": "yes", "✅": "yes", "✗": "no", "✘": "no", "❌": "no"}


class Standalone(NamedTuple):
    """Both are empty for a sentence that stands alone, or whose subject is not known."""

    subject: str = ""  # a proper name that the sentence is about and does not hold
    read_as: str = ""


@dataclass(frozen=True, slots=True)
class _Topic:
    """What a sentence is about, which the next may call "it"."""

    name: str
    phrase: str  # as it stands in a sentence: "the Brindle ferry"
    rival: str = ""  # another name that could be meant: "Acme bought Birch"
    is_loose: bool = False  # a thing of its could be meant: "Acme opened a depot"


def resolve(
    sentence: str, before: Sequence[str] = (), headings: Sequence[str] = (), *, is_bullet: bool = False
) -> Standalone:
    """One sentence, given those before it in its paragraph and the headings above, outermost first."""
    above = [Statement(text, BlockKind.HEADING, level) for level, text in enumerate(headings, 1)]
    prose = [Statement(text, BlockKind.PARAGRAPH, opens=not place) for place, text in enumerate(before)]
    last = Statement(sentence, BlockKind.ITEM, 1) if is_bullet else Statement(sentence, opens=not before)
    return standalone([*above, *prose, last])[-1]


def standalone(statements: Sequence[Statement]) -> list[Standalone]:
    """A reading for each statement of a document, in order."""
    if not is_english({word for each in statements for word in words(each.text)}):
        return [Standalone("", _pairs(_facts(each))) for each in statements]
    prose = (each.text for each in statements if each.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM))
    return list(map(_Reader(Names(prose)).read, statements))


class _Reader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._headings: list[tuple[int, str, str]] = []  # level, words, and the name that they are
        self._parents: list[tuple[int, str]] = []  # the depth of a bullet or lead-in, and its name
        self._last: _Topic | None = None  # of the sentence before
        self._topics: dict[str, _Topic] = {}  # of the last paragraph that had any
        self._is_new_paragraph = self._is_new_section = True
        self._events: dict[str, None] = {}  # named in this section
        self._person: _Topic | None = None
        self._genders: dict[str, bool] = {}  # by name, whether it is called "he"
        self._main_events = _main_events(names)

    def read(self, statement: Statement) -> Standalone:
        text = statement.text
        if statement.kind == BlockKind.HEADING:
            self._enter(statement)
            return Standalone()
        if statement.kind == BlockKind.ROW:
            return self._row(statement)
        if len(text) > _LONGEST:
            self._last = None
            return Standalone()
        if statement.opens:
            self._open(statement)
        label = LABEL.match(text) if statement.opens else None
        label = None if label and _CLAUSE.match(label["label"]) else label
        lead = label["label"] if label else text if statement.opens and len(text.split()) <= 5 else ""
        if name := self._names.heading_name(lead, guess=False):
            self._parents.append((statement.level, name))
            self._note(_Topic(name, name), text)
            return Standalone()
        start = label.end() if label else 0
        reading, topic = self._sentence(text, start)
        if (
            not topic
            and not reading.read_as
            and (label or (statement.opens and statement.kind == BlockKind.ITEM))
        ):
            reading, topic = self._fragment(text, start)
        if topic and text.endswith(":"):
            self._parents.append((statement.level, "" if topic.rival else topic.name))
        elif text.endswith(":") and _OF_OTHERS.search(text):
            self._parents.append((statement.level, ""))
        self._note(topic, text)
        return reading

    def _enter(self, heading: Statement) -> None:
        outer = [each for each in self._headings if each[0] < heading.level][-10:]
        name = self._names.heading_name(heading.text, guess=not any(name for _, _, name in outer))
        self._headings = [*outer, (heading.level, heading.text, name)]
        self._parents, self._topics, self._events, self._last = [], {}, {}, None
        self._person = None if name else self._person
        self._is_new_section = True

    def _open(self, statement: Statement) -> None:
        # A line such as "Strengths:" stays under the name that stood alone above it.
        is_part = statement.kind == BlockKind.PARAGRAPH and LABEL.match(statement.text)
        kept = [each for each in self._parents if each[0] < statement.level or (is_part and not each[0])]
        self._parents = kept[-10:]
        self._is_new_paragraph = True
        if statement.kind == BlockKind.ITEM and (name := self._above()):
            self._last = _Topic(name, name)

    def _note(self, topic: _Topic | None, text: str) -> None:
        self._last, self._is_new_section = topic, False
        for name in self._names.within(text):
            if is_event(self._names.sort_of(name)) and len(self._events) < 10:
                self._events[name] = None
        if not topic:
            return
        if self._is_new_paragraph:
            self._topics, self._is_new_paragraph = {}, False
        if len(self._topics) < 10:
            self._topics[topic.name] = topic
        if self._can_be(topic.name, "person") and topic.phrase == topic.name:
            self._person = topic
            if pronoun := _PERSONAL.search(text):
                self._genders.setdefault(topic.name, bool(pronoun["he"]))

    def _above(self, *, within: bool = False) -> str:
        """The name of the nearest parent bullet, lead-in or heading that has one."""
        if self._parents:
            return self._parents[-1][1]
        for _, heading, name in reversed(self._headings):
            name = name or (self._names.named_in(heading) if within else "")
            if name and not (within and name in self._names.places):
                return name
            if _OF_OTHERS.search(heading):
                break
        return ""

    def _can_be(self, name: str, sort: str) -> bool:
        known = self._names.sort_of(name) or ("person" if name in self._genders else "")
        return known == sort or not (known or name in self._names.places)

    def _sentence(self, text: str, start: int) -> tuple[Standalone, _Topic | None]:
        """The reading of a sentence that refers back, and what any sentence is about."""
        main = start
        while intro := _INTRO.match(text[main : main + 1].upper() + text[main + 1 : main + 200]):
            main += intro.end()
        if own := self._named(text, main):
            return self._event(text)[0], own
        earlier = [name for name in self._names.within(text[start:main]) if name not in self._names.places]
        pronoun = _PRONOUN.match(text, main)
        described = _DESCRIPTION.match(text, main)
        if described and is_event(SORTS[described["noun"]]):
            return self._event(text)
        if earlier and (described or pronoun) and not _PERSONAL.search(text, start, main):
            return Standalone(), None
        if pronoun and not _DUMMY.match(text, main):
            topic = self._antecedent(pronoun[0].lower())
            if topic and not pronoun["plain"] and _PERSONAL.match(text, main):
                # "His friend, Jo Lind, stayed" brings in someone else.
                is_other = re.match(rf"(?:[a-z]+,? ){{1,5}}{NAME},", text[pronoun.end() + 1 :])
                self._person = None if is_other else self._person
                return self._put(text, pronoun, topic, owns=True)[0], None if is_other else topic
            return self._put(text, pronoun, topic, owns=not pronoun["plain"])
        if described:
            return self._put(text, described, self._described(SORTS[described["noun"]]))
        personal = _PERSONAL.search(text)
        if personal and personal[0].lower() == "his" and not self._names.within(text[: personal.start()]):
            return self._put(text, personal, self._antecedent("his"), owns=True)[0], None
        return self._event(text)[0], None

    def _named(self, text: str, start: int) -> _Topic | None:
        """The name that is the sentence's own subject."""
        found = _NAMED.match(text, start)
        name = trimmed(found["name"]) if found else ""
        if not found or not name or name != found["name"]:
            return None
        is_singular = not found["nouns"] and self._names.may_be_name(name) and self._names.mentions[name] > 1
        if not (found["the"] or self._names.is_name(name) or is_singular or name == self._above()):
            return None
        if found["verb"] and not re.fullmatch(_PAST, found["verb"]) and not text.endswith((".", ":")):
            return None  # "FAA approvals for night flights"
        name = self._names.whole(name)
        phrase = f"{'the ' if found['the'] else ''}{name}{found['nouns']}"
        if found["owns"] or (found["nouns"] and not found["the"]):
            return _Topic(name, name, is_loose=True)
        return self._after_verb(_Topic(name, phrase), found["verb"], text[found.end() :])

    def _after_verb(self, topic: _Topic, verb: str, rest: str) -> _Topic:
        if re.fullmatch(_BE, verb):
            return replace(topic, rival="", is_loose=False)
        found = _RIVAL.match(rest)
        rival = trimmed(found["name"]) if found else ""
        rival = "" if rival in self._names.places else rival
        return replace(topic, rival=rival, is_loose=bool(_NEW_THING.match(rest)))

    def _antecedent(self, pronoun: str) -> _Topic | None:
        above = self._above(within=True)
        last = _Topic(above, above) if above and self._is_new_section else self._last
        if pronoun in ("he", "his", "she", "her"):
            is_he = pronoun in ("he", "his")
            person = self._person or (_Topic(above, above) if above and self._is_new_section else None)
            if not person or not self._can_be(person.name, "person"):
                return None
            is_same = self._genders.setdefault(person.name, is_he) == is_he
            # A page need not give all of a person's names, so take the surname if the report uses it.
            surname = person.name.split()[-1]
            name = surname if self._names.mentions[surname] else person.name
            return _Topic(name, name) if is_same else None
        if not last or last.rival or last.name in self._genders:
            return None
        if pronoun in ("they", "their"):
            return last if last.phrase.endswith("s") and last.phrase.startswith("the ") else None
        return last

    def _described(self, sort: str) -> _Topic | None:
        """What "the company" or "this drug" is."""
        above = self._above(within=True)
        topics = {above: _Topic(above, above)} if above else {}
        topics |= self._topics
        rivals = [topic.rival for topic in topics.values() if topic.rival]
        able = [name for name in dict.fromkeys([*topics, *rivals]) if self._can_be(name, sort)]
        if self._last and self._names.sort_of(self._last.name) == sort and not self._last.rival:
            able = [self._last.name]
        if len({name.split()[0] for name in able}) != 1 or able[0] not in topics:
            return None
        topic = topics[able[0]]
        is_sure = sort == "body" or self._names.sort_of(topic.name) == sort
        is_sure |= topic.name in self._topics and not topic.is_loose
        return replace(topic, is_loose=not is_sure)

    def _event(self, text: str) -> tuple[Standalone, _Topic | None]:
        """Reads "the storm" wherever it stands, since an event's name shows what it is."""
        found = next((each for each in _DESCRIPTION.finditer(text) if is_event(SORTS[each["noun"]])), None)
        if not found:
            return Standalone(), None
        sort = SORTS[found["noun"]]

        def fitting(names: Sequence[str]) -> list[str]:
            sorts = ((name, self._names.sort_of(name)) for name in dict.fromkeys(names) if name)
            return [name for name, its in sorts if its == sort or (sort == "disaster" and is_event(its))]

        if own := fitting(self._names.within(text)):
            return Standalone(), _Topic(own[0], self._names.phrase(own[0]))
        near = [self._last.name] if self._last else [], [*self._events], [self._above(within=True)]
        names = next(filter(None, map(fitting, (*near, self._main_events))), [])
        topic = _Topic(names[0], self._names.phrase(names[0])) if len(names) == 1 else None
        return self._put(text, found, topic)

    def _put(
        self, text: str, words: re.Match[str], topic: _Topic | None, *, owns: bool = False
    ) -> tuple[Standalone, _Topic | None]:
        """Puts the topic in the place of the words that stand for it."""
        if not topic or _holds(text, topic.name):
            return Standalone(), topic
        is_adjective = not topic.phrase.endswith(topic.name) and bool(
            topic.name in self._names.places or re.search(r"(?:an|ese|ish)$|^[A-Z.]+$", topic.name)
        )
        subject = "" if is_adjective else topic.name
        if topic.is_loose and not owns:
            return Standalone(subject, subject and self._under(subject, text)), topic
        phrase = topic.phrase + "'s" * owns
        if words[0][0].isupper() and phrase.startswith("the "):
            phrase = "T" + phrase[1:]
        rest = text[words.end() :]
        verb = re.match(_VERB, rest)
        after = self._after_verb(topic, verb["verb"], rest[verb.end() :]) if verb and not owns else topic
        is_owner = owns or rest.startswith(("'", "’"))
        reading = Standalone(subject, text[: words.start()] + phrase + rest)
        return reading, replace(after, is_loose=True) if is_owner else after

    def _fragment(self, text: str, start: int) -> tuple[Standalone, _Topic | None]:
        """A bullet or labelled line with no subject is about the name that it stands under."""
        name, body = self._above(), text[start:]
        if not name or _holds(text, name) or _DUMMY.match(body):
            return Standalone(), None
        clause = _CLAUSE.match(body)
        opens_with_verb = re.match(rf"(?:\w+ly )?(?:{_PAST})\b", body, re.I)
        # "Revenue rose" is the heading's revenue; "The price of oil rose" is not.
        head = clause[0] if clause and not opens_with_verb else ""
        # A note such as "Main customer is Acme" has no article and no full stop.
        is_note = _NOTE.fullmatch(head) and not body.endswith(".")
        if not is_note and len(head.split()) > 2 and (body.endswith(".") or not head.endswith("ed")):
            return Standalone(), None
        return Standalone(name, self._under(name, text)), _Topic(name, name)

    def _under(self, name: str, text: str) -> str:
        first, _, rest = text.partition(" ")
        is_ordinary = not (self._names.is_name(first) or rest[:1].isupper() or first.lower() in MONTHS)
        return f"{name}: {text[0].lower() + text[1:] if is_ordinary else text}"

    def _row(self, row: Statement) -> Standalone:
        self._last = None
        if not (facts := _facts(row)):
            return Standalone()
        if facts[1:] and _RANK.fullmatch(facts[0][0]):  # the row is about what is ranked
            facts = [facts[1], facts[0], *facts[2:]]
        (_, first), *rest = facts
        has_name = any(map(str.isalpha, first)) and not first[0].isdigit()
        read_as = f"{first} has {_pairs(rest)}" if has_name and rest else _pairs(facts)
        is_own = self._names.heading_name(first, guess=True) or any(
            self._names.heading_name(column, guess=False) for column, _ in facts
        )
        name = "" if is_own else self._above()
        if not name or _holds(read_as, name):
            return Standalone("", read_as)
        return Standalone(name, f"{name}: {_pairs(facts)}")


def _main_events(names: Names) -> list[str]:
    """The events that the report names at least a third as often as the one that it names most."""
    counts: dict[str, int] = {}
    for name, count in names.mentions.items():
        if is_event(names.sort_of(name)):
            counts[names.whole(name)] = counts.get(names.whole(name), 0) + count
    most = max(counts.values(), default=0)
    return [name for name, count in counts.items() if 3 * count >= most][:10]


def _holds(text: str, name: str) -> bool:
    """Whether the text has the name, or the first or last word of it."""
    parts = name.split()
    ends = {name, *(word for word in (parts[0], parts[-1]) if len(word) > 3 and word.lower() not in SORTS)}
    return any(
        re.search(rf"(?<![\w-]){re.escape(each)}(?!\w| [A-Z])|\b{re.escape(name)}\b", text) for each in ends
    )


def _facts(row: Statement) -> list[tuple[str, str]]:
    """A row's cells with their column names, less its number and what its writer marks as their own view.

    Any other rank or rating may be the source's, so the page must give it.
    """
    return [
        (column, _in_words(value))
        for place, (column, value) in enumerate(row.cells)
        if not _NO_VALUE.fullmatch(value)
        and (place or not _ROW_NUMBER.fullmatch(column))
        and not _WRITERS_OWN.search(column)
    ]


def _in_words(value: str) -> str:
    if _STARS.fullmatch(value):
        return f"{value.count('★') + value.count('⭐') + value.count('½') / 2:g} stars"
    return _TICKS.get(value.rstrip("\ufe0f"), value)


def _pairs(facts: Sequence[tuple[str, str]]) -> str:
    said = "; ".join(f"{column}: {value}" if column else value for column, value in facts)
    return said and said.rstrip(".") + "."
