"""Whose word a sentence passes on: "X reported", "told X", "according to X", a dateline, a "Source:" line.

This reads the grammar of attribution in English. Whether a credit backs a claim is for the caller to judge.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from firsthand.text import credit_words as known
from firsthand.text.credit_words import WIRES, outlet_site
from firsthand.text.parties import (
    Kind,
    Name,
    Party,
    Word,
    is_an_outlet,
    looks_like_a_person,
    party_of,
    tokens_of,
    with_names,
)
from firsthand.text.sentences import sentence_spans

_PHRASE_WORDS = 14
_ASIDE = re.compile(
    r"\((?![Vv]ia |per |h/t |[Ss]ource:|according )[^()]{0,80}\)|\[[^\[\]]{0,80}\]|https?://\S+|[*_]+"
)
_VERBS = known.PUBLISHES | known.SPEAKS | known.FINDS | known.TELLS | known.OBTAINS | known.CITES
_LABELS = frozenset({"source", "sources", "via", "h/t", "from", "credit", "rt"})
CUES = (
    _VERBS
    | _LABELS - {"from"}
    | {"according", "per", "interview", "spoke", "appeared", "come", "comes", "came"}
)
"""A sentence that has none of these words, in any case, credits nobody."""

_NAMING_LINE = re.compile(
    r"\W*(?:Sources?|Via|SOURCES?|VIA)(?::| -|(?= \w+(?:,|$))) *(?![Tt]he |an? |http)(\w.{0,80})"
)
_ORIGINALLY = re.compile(r"(?:originally|first) (?:appeared|published)|republished")
_DATELINE = re.compile(
    r"(?:^|\n)(?:[A-Z][\w.,'’/ -]{0,60})?\((?P<name>[^()\n]{2,40})\)(?P<dash> ?[-–—―:]|(?=[A-Z]))?"
    r"|[.”\"] \((?P<closing>[^()\n]{2,40})\)\s*$"
)
_RELEASE = re.compile(
    r"(?:/PRNewswire[\w-]{0,20}/|\((?:BUSINESS WIRE|GLOBE NEWSWIRE|Business Wire)\))[\s–—-]*"
)
_SOURCE_LINE = re.compile(
    r"\W*(?:(?:sources?|credit|via|h/t|hat tip)\s?:|(?:via|h/t)\b"
    r"|\w+ \w+ (?:was )?(?:originally|first) (?:appeared|published))",
    re.I,
)
_SIGN_OFF = re.compile(
    r"(?:©|Copyright(?: ©)?) ?\d{4},? (?:The )?([\w -]{2,30})|With files from (?:[Tt]he )?([\w -]{2,30})"
)
_PRONOUN_TELLS = re.compile(r"\b(?:[Hh]e|[Ss]he) (?:told|tells) \w+")
_DATELINE_CHARS = _ANTECEDENT_CHARS = 400
_MARKS = frozenset(',;:"“”()[]—–-|.!?…')


class Depth(IntEnum):
    """How near to the source a party stands, by the way in which it is credited."""

    CITED = 0
    SPEAKING = 1
    ACCORDING = 2
    TOLD = 3
    PUBLISHING = 4


@dataclass(frozen=True, slots=True)
class Credit:
    party: Party
    depth: Depth


def credits_in(sentence: str, text: str) -> list[Credit]:
    """The parties that a sentence of `text` credits, nearest to the source first."""
    if line := _NAMING_LINE.fullmatch(sentence):
        sentence = f"Source: {line[1][0].upper()}{line[1][1:]}"
        text = f"see {sentence.partition(' ')[2]}"  # whatever stands here is a name
    tokens = tokens_of(_ASIDE.sub(" ", sentence))
    if sum(token[0].isupper() for token in tokens) > max(8, 0.7 * len(tokens)):
        return []  # a headline's capitals show no names
    words = with_names(tokens, text)
    found = [
        credit
        for at, word in enumerate(words)
        if isinstance(word, str) and (word in CUES or word == "from")
        for credit in _credits_at(words, at, word, sentence)
    ]
    in_full = []
    for credit in found:
        party = _in_full(credit.party, text)
        if credit.depth is Depth.TOLD:
            if party.name != credit.party.name and looks_like_a_person(party.name):
                continue  # "told Macron"
            party = replace(party, also=(*party.also, *_behind_a_pronoun(sentence, text)))
        in_full.append(replace(credit, party=party))
    return sorted(dict.fromkeys(in_full), key=lambda credit: credit.depth)


def _behind_a_pronoun(sentence: str, text: str) -> list[str]:
    """Who "she told CNN" is likely to be: the first person in the nearest sentence before that has one."""
    if not (told := _PRONOUN_TELLS.search(sentence)) or (at := text.find(told[0])) < 0:
        return []
    before = text[max(0, at - _ANTECEDENT_CHARS) : at + len(told[0])]
    for start, end in reversed(list(sentence_spans(before))[:-1]):
        for word in with_names(tokens_of(before[start:end]), text):
            if isinstance(word, Name) and looks_like_a_person(word.text):
                return [word.text]
    return []


def is_source_line(line: str) -> bool:
    """Whether a line does no more than say where a text comes from, as "Source: …" and "Via …" do."""
    return len(line) < 240 and _SOURCE_LINE.match(line) is not None


def dateline(text: str) -> tuple[Party, str] | None:
    """The outlet that a story opens or closes with, or the issuer of a press release, and the words."""
    if release := _RELEASE.search(text, 0, _DATELINE_CHARS):
        opening = text[release.end() : release.end() + 120]
        words = [word for word in with_names(tokens_of(opening), text) if word != "the"]
        if words and isinstance(words[0], Name):
            return Party(Kind.NAMED, words[0].text), f"{release[0]}{words[0].text}"
    for found in (*_DATELINE.finditer(text[:_DATELINE_CHARS]), *_DATELINE.finditer(text[-60:])):
        name = (found["name"] or found["closing"]).partition("/")[0].strip()
        is_known = outlet_site(name.casefold()) and (
            found["dash"] is not None or found["closing"] or found[0].strip()[0] == "("
        )
        place = found[0].strip().partition("(")[0].partition(",")[0].strip()
        is_set_out = (found["dash"] or "").strip() and place == place.upper() and name[0].isupper()
        if (
            is_known
            or name.casefold() in WIRES.keys() - {"ap"}
            or (is_set_out and not re.search(r"\d|:", name))
        ):
            return Party(Kind.PUBLISHED, name), found[0].strip().lstrip('.”" ')
    for found in _SIGN_OFF.finditer(text[-_DATELINE_CHARS:]):
        if (name := (found[1] or found[2]).strip()).casefold() in WIRES:
            return Party(Kind.PUBLISHED, name), found[0].strip()
    return None


def _credits_at(words: Sequence[Word], at: int, cue: str, sentence: str) -> Iterator[Credit]:
    before, after = words[at - 1] if at else "", words[at + 1] if at + 1 < len(words) else ""
    if cue == "according":
        yield from _all(_after(words, at + 2), Depth.ACCORDING)
    elif cue == "via" and before in known.PUBLISHES:
        yield from _all(_after(words, at + 1), Depth.CITED)
    elif cue == "per" or cue in _LABELS:
        is_label = after == ":" if cue in ("source", "sources", "credit") else at == 0 or before in _MARKS
        if (is_label or cue == "h/t") and (cue != "from" or ":" in words[at : at + 5]):
            named = _after(words, at + 1 + (after == ":"))
            yield from _all(
                [each for each in named if each.kind in (Kind.NAMED, Kind.PUBLISHED)], Depth.PUBLISHING
            )
    elif cue in ("come", "comes", "came"):
        if after in ("from", "via") and any(word in known.WORKS | {"news", "reports"} for word in words[:at]):
            named = [
                each for each in _after(words, at + 2) if each.kind is not Kind.NAMED or " " in each.name
            ]
            yield from _all(named, Depth.ACCORDING)
    elif cue in ("interview", "spoke"):
        yield from _told(words, at + 2) if after in ("with", "to") else ()
    elif _ORIGINALLY.search(sentence) and cue in ("appeared", "published"):
        yield from _all(_after(words, at + 2), Depth.PUBLISHING)
    elif after == "by" and cue in _VERBS and cue.endswith(("ed", "en", "told")):
        depth = (
            Depth.TOLD
            if cue in known.OBTAINS
            else Depth.SPEAKING
            if cue in known.SPEAKS | known.TELLS
            else Depth.PUBLISHING
        )
        named = _after(words, at + 2)
        passes_on = cue in known.PUBLISHES | known.CITES | known.SPEAKS | known.TELLS
        if passes_on or all(is_an_outlet(party.name) for party in named):
            yield from _all(named, depth)
    elif cue in known.CITES:
        yield from _all(_after(words, at + 1), Depth.CITED)
        follows_a_verb = at > 1 and words[at - 1] == "," and words[at - 2] in _VERBS  # "X said, citing Y"
        yield from _all(_subject(words, at - 2 * follows_a_verb), Depth.PUBLISHING)
    elif cue in _VERBS:
        yield from _clause(words, at, cue)


def _clause(words: Sequence[Word], at: int, verb: str) -> Iterator[Credit]:
    """The subject of a verb of saying, and the outlet that it spoke to or in."""
    before = [word for word in words[max(0, at - 2) : at] if word not in ("also", "first", "later")]
    is_passive = before[-1:] and before[-1] in ("is", "are", "was", "were", "been") and verb[-3:] != "ing"
    is_a_noun = verb in ("report", "claim", "state", "states", "show") and _follows_an_article(words, at)
    following = [word for word in words[at + 1 : at + 4] if isinstance(word, str)]
    if verb in ("notes", "claims", "reports") and following and following[0] == words[at + 1]:
        is_a_noun = following[0] == "of" or following[0].endswith("ed")  # "the A4 notes pinned to it"
    if is_passive or is_a_noun or (verb == "broke" and known.WORKS.union(["news"]).isdisjoint(following)):
        return
    is_inverted = at > 0 and words[at - 1] in _MARKS and verb not in known.TELLS
    is_inverted = is_inverted and not _is_name_and_aside(words[:at])
    subjects = (is_inverted and _inverted_subject(words, at)) or _subject(words, at)
    if verb in ("report", "say", "claim", "write") and len(subjects) == 1 and subjects[0].name[0] == "@":
        return  # it is addressed, and told what to do
    if verb in known.FINDS:
        subjects = [each for each in subjects if each.kind is Kind.PUBLISHED or _is_research(words, at)]
    if verb in known.OBTAINS:
        yield from _all([each for each in subjects if each.kind is Kind.PUBLISHED], Depth.TOLD)
        return
    rest = [word for word in words[at + 1 : at + 2 + _PHRASE_WORDS] if word not in known.TIMES]
    place = list(_told(rest, 0)) if verb in known.TELLS else []
    if rest and rest[0] in ("to", "on", "in", "for") and subjects:
        wrote = verb in ("wrote", "writes", "reports", "reported")
        place = [each for each in _told(rest, 1) if rest[0] == "to" or is_an_outlet(each.party.name)]
        if wrote and place and rest[0] != "to":  # a writer speaks with the voice of their outlet
            yield Credit(replace(place[0].party, also=(subjects[0].name,)), Depth.PUBLISHING)
            return
    for party in subjects:
        reports = verb.startswith("report") or (
            verb in known.PUBLISHES and not looks_like_a_person(party.name)
        )
        if party.kind is not Kind.OFFICE or verb not in ("report", "reports"):
            yield Credit(
                party, Depth.PUBLISHING if party.kind is Kind.PUBLISHED or reports else Depth.SPEAKING
            )
    yield from place


def _is_name_and_aside(words: Sequence[Word]) -> bool:
    """Whether they are only "Ann Lee, the port's manager,", and so the subject of the verb that follows."""
    marks = [at for at, word in enumerate(words) if word in _MARKS]
    return marks == [1, len(words) - 1] and isinstance(words[0], Name) and words[2] in _OPENS_AN_ASIDE


def _inverted_subject(words: Sequence[Word], verb: int) -> list[Party]:
    """The party of "…, said Ann Lee", which nothing but a description or the sentence's end follows."""
    end = next((at for at in range(verb + 1, len(words)) if words[at] in _MARKS), len(words))
    following = words[verb + 1 : end]
    if (
        not following
        or following[0] in known.MADE_BY
        or any(word in known.BEFORE_A_VERB for word in following)
    ):
        return []
    return _after(words, verb + 1) if len(following) < _PHRASE_WORDS else []


def _follows_an_article(words: Sequence[Word], at: int) -> bool:
    phrase = words[_phrase_start(words, at) : at]
    return not phrase or any(word in ("a", "an", "this", "its") for word in phrase) or phrase[-1] == "the"


def _is_research(words: Sequence[Word], at: int) -> bool:
    return any(word in ("researchers", "scientists", "analysts") for word in words[max(0, at - 6) : at])


def _told(words: Sequence[Word], start: int) -> Iterator[Credit]:
    """The outlet that was spoken to. A court or a committee is only an audience."""
    for party in _after(words, start, first_name=True)[:1]:
        is_titled = any(  # "President Roe", "France's president"
            isinstance(word, Name) and (word.title or (word.owns and word.text == party.name))
            for word in words[start : start + 2]
        )
        is_audience = (
            is_titled
            or looks_like_a_person(party.name)
            or not known.BODIES.isdisjoint(party.name.lower().split())
        )
        if party.kind is Kind.PUBLISHED or (party.kind is Kind.NAMED and not is_audience):
            yield Credit(replace(party, kind=Kind.PUBLISHED), Depth.TOLD)


def _all(parties: Sequence[Party], depth: Depth) -> Iterator[Credit]:
    return (Credit(party, depth) for party in parties)


def _after(words: Sequence[Word], start: int, *, first_name: bool = False) -> list[Party]:
    """The parties of the phrase that starts here."""
    end = start
    while end < min(len(words), start + _PHRASE_WORDS) and not _ends_a_phrase(words, start, end):
        end += 1
        if (
            first_name
            and isinstance(name := words[end - 1], Name)
            and _stands_alone(name, words[end : end + 3])
        ):
            break
    return _parties(words[start:end], words[end:], runs_on=True)


def _stands_alone(name: Name, following: Sequence[Word]) -> bool:
    return not name.owns and not any(word in known.PUBLICATIONS for word in following)


def _ends_a_phrase(words: Sequence[Word], start: int, at: int) -> bool:
    word = words[at]
    is_verb = word in _VERBS and word not in known.HEADS | known.PLACED | {"reports", "published"}
    opens_another = word in ("the", "a", "an") and words[at - 1] not in known.AFTER_A_HEAD | {"both"}
    if words[at - 1] in known.PUBLICATIONS and any(isinstance(name, Name) for name in words[at + 1 : at + 2]):
        opens_another = False  # "the newspaper the Courier"
    return word in _MARKS or word in known.OPENS_A_CLAUSE or ((is_verb or opens_another) and at > start)


def _phrase_start(words: Sequence[Word], end: int) -> int:
    start = end
    while start and end - start < _PHRASE_WORDS:
        word = words[start - 1]
        if (
            word in _MARKS
            or word in known.OPENS_A_CLAUSE
            or (word in _VERBS and _is_a_verb(words, start - 1))
        ):
            break
        start -= 1
    return start


def _is_a_verb(words: Sequence[Word], at: int) -> bool:
    return words[at] not in known.HEADS | known.PLACED | {"reports", "published"}


def _subject(words: Sequence[Word], verb: int) -> list[Party]:
    end = verb
    while end and (words[end - 1] in known.BEFORE_A_VERB or words[end - 1] in known.TIMES):
        end -= 1
    if end < 2 or words[end - 1] != ",":
        phrase = words[_phrase_start(words, end) : end]
        return [] if not phrase or phrase[-1] in _PRONOUNS else _parties(phrase, ())
    # "Ann Lee, the port's manager, said": the words between the commas describe the phrase before them.
    commas = [at for at in range(max(0, end - 2 * _PHRASE_WORDS), end - 1) if words[at] == ","]
    if commas and (words[commas[-1] + 1] in _OPENS_AN_ASIDE or isinstance(words[commas[-1] + 1], Name)):
        return _parties(words[_phrase_start(words, commas[-1]) : commas[-1]], words[commas[-1] :])
    phrase = words[_phrase_start(words, end - 1) : end - 1]
    return _parties(phrase, ()) if words[verb] in known.TELLS or words[verb] == "citing" else []


_OPENS_AN_ASIDE = known.ARTICLES | known.STAFF | known.CITES | {"who", "which", "one"}
_PRONOUNS = frozenset({"he", "she", "it", "they", "i", "we", "you", "who", "which", "and", "to", "not"})


def _parties(phrase: Sequence[Word], following: Sequence[Word], *, runs_on: bool = False) -> list[Party]:
    """One party, or each of "CNN and Reuters". A description after a comma may name it or its employer."""
    if "and" in phrase[1:-1] and phrase[0] != "and":
        left, right = phrase[: phrase.index("and")], phrase[phrase.index("and") + 1 :]
        if (
            isinstance(left[-1], Name)
            and isinstance(right[-1], Name)
            and not any(word in known.AFTER_A_HEAD for word in left)
        ):
            return [*_parties(left, ()), *_parties(right, ())]
    party = party_of(phrase, runs_on=runs_on)
    if party and following[:1] and following[0] == ",":
        end = next((n for n, word in enumerate(following) if n and word in _MARKS), len(following))
        aside = following[1:end]
        if party.kind is Kind.OFFICE and len(aside) == 1 and isinstance(aside[0], Name):
            return [Party(Kind.NAMED, aside[0].text)]
        described = party_of(aside) if any(word in known.STAFF for word in aside) else None
        if looks_like_a_person(party.name) and any(word in known.JOURNALISTS for word in aside):
            party = replace(party, kind=Kind.PUBLISHED)
        if described and described.kind is Kind.NAMED and looks_like_a_person(party.name):
            return [replace(party, also=(*party.also, described.name))]
        if looks_like_a_person(party.name) and party.kind is Kind.NAMED and _names_no_employer(aside):
            return [replace(party, also=(*party.also, known.SPOKESPERSON))]
    return [party] if party else []


def _names_no_employer(aside: Sequence[Word]) -> bool:
    """As in "a spokeswoman" and "the company's chief executive"."""
    return bool(aside) and aside[-1] in known.SPEAK_FOR and all(isinstance(word, str) for word in aside)


def _in_full(party: Party, text: str) -> Party:
    """ "Lee", "the Journal" or "the ambassador" as the name that the text gives in full."""
    capital = r"[A-ZÀ-ÖØ-Þ][\w'’.-]{0,30}"
    if party.kind is Kind.OFFICE and party.name in known.TITLES:
        posted = rf"(?: to(?: the)?(?: {capital}){{1,2}})?"
        found = re.search(rf"\b(?i:{party.name}){posted},? ({capital} {capital})(?! [A-Z])", text)
        name = found and with_names(tokens_of(found[1]), text)[0]
        is_a_person = isinstance(name, Name) and looks_like_a_person(name.text)
        return Party(Kind.NAMED, name.text) if isinstance(name, Name) and is_a_person else party
    if party.kind in (Kind.NAMED, Kind.PUBLISHED) and " " not in party.name and party.name.istitle():
        for found in re.finditer(rf"(?<= ){re.escape(party.name)}\b(?! [A-Z])", text):
            lead = text[max(0, found.start() - 50) : found.end()].rpartition("\n")[2]
            name = with_names(tokens_of(lead), text)[-1]
            if isinstance(name, Name) and " " in name.text and not outlet_site(party.name.lower()):
                kind = Kind.PUBLISHED if is_an_outlet(name.text) else party.kind
                return replace(party, kind=kind, name=name.text)
    return party
