"""What one text shows for a claim: evidence of its own, the parties and works it credits, its quotations.

Each text is read alone, so no other item can change what it shows.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from firsthand.commands.grade.rule.relevance import (
    CLOSING_CHARACTERS,
    READ_CHARACTERS,
    SHORT_QUOTATION,
    RelevantSentence,
    Sentences,
    is_stated,
)
from firsthand.sources.accounts import publishing_site
from firsthand.sources.identifiers import can_be_credited, is_primary
from firsthand.sources.scanning import mentions
from firsthand.text import credit_words, credits, own_evidence
from firsthand.text.credits import Credit, Depth, credits_in, dateline
from firsthand.text.language import is_english
from firsthand.text.parties import Kind, first_name_in, is_named_in, is_named_within
from firsthand.text.sentences import Span
from firsthand.text.words import listed, terms, words

PERSONAL_CHARACTERS = 900  # up to here a text is taken for a post, whose "I" is a witness's
_POST_CHARACTERS = 300  # too few to show a subject
MIN_WEIGHT = 0.25  # under this a credit is background, and ties nothing
_LEAST_SHOWN = 0.3  # the weight of a dateline, and the least that can make an origin
_MIN_ABOUT, _MIN_ABOUT_TO_SPEAK = 0.35, 0.65  # many are asked to comment, so a speaker must say the claim
_SHOWN_CHARACTERS = 240
_MOST_GROUNDS, _MOST_QUOTATIONS = 8, 12
_QUOTATION_RUN = 6  # words

_MARKS = b',.;:!?"()[]*-'
_PLAIN = bytes.maketrans(_MARKS, b" " * len(_MARKS))  # bytes, as they translate ten times as fast
_DECLINES, _HEARSAY, _RUMOUR = (
    re.compile(pattern, re.X | re.I)
    for pattern in (credit_words.DECLINES, credit_words.HEARSAY, credit_words.RUMOUR)
)
_ADDRESS = re.compile(r"//|\.\w{2,10}/\w|/PRN")
_WORK_WORDS = frozenset(listed("report paper study survey dataset benchmark trial al arxiv pmid isbn doi"))
_TO_US = re.compile(r"\b(?:told|tells|to) (?:us|me)\b")
_TO_ANOTHER = re.compile(
    rf"\b(?:told|tells) the (?:\w+ )?(?:paper|{'|'.join(sorted(credit_words.PUBLICATIONS))})\b|\bquoted as\b"
)
_ON_THE_RECORD = credit_words.PUBLIC_OFFICES | {credit_words.SPOKESPERSON}
_QUOTE_MARK = re.compile("[\"“‘]|(?<!\\w)'")


class How(StrEnum):
    """How a text comes by the claim."""

    WITNESS = "witness"  # its writer saw, measured or obtained it
    SOURCES = "sources"  # from unnamed people placed to know, who spoke to it or to the party named
    STATEMENT = "statement"  # on a named party's word
    REPORT = "report"  # from a named outlet or study, whose own source is not given
    OFFICE = "office"  # on the word of somebody unnamed, such as "officials" or "the family"
    WORK = "work"  # from a work that it links to or cites


@dataclass(frozen=True, slots=True)
class Ground:
    """One way in which a text backs the claim."""

    how: How
    weight: float
    words: str
    chain: tuple[str, ...] = ()  # the source, then who passed its word on; empty for the text's own evidence
    also: tuple[str, ...] = ()  # other names for the source
    founds: bool = True  # it can make an origin; any other credit can only join one
    leads: bool = False  # it is the whole text's source, whatever the claim
    made: bool = False  # the source made the study or figures, and did not only report them


@dataclass(frozen=True, slots=True)
class Backing:
    """It holds no more of the text than its evidence, so that a bundle can record it."""

    grounds: tuple[Ground, ...] = ()  # the weightiest first
    quotations: tuple[str, ...] = ()  # those that bear on the claim
    outlet: str = ""  # whose story its dateline says it is
    english: bool = True
    rumour: str = ""  # the words in which it calls the claim a rumour
    subject: tuple[str, ...] = ()  # the terms of an article's opening, in a mixed pile


_NOTHING, _FOREIGN = Backing(), Backing(english=False)


def read_backing(
    text: str, claim: str = "", *, passages: Sequence[Span] = (), mixed: bool = False
) -> Backing:
    """With no claim, the text's opening stands for it. `passages` are where the text is known to say it.

    A text from a `mixed` pile, on many subjects, is read only for the source of the whole, which is quicker.
    """
    opening, personal = text[:READ_CHARACTERS], len(text) <= PERSONAL_CHARACTERS
    lived = personal and not mixed  # in a pile there is no claim for what a writer lived through to bear on
    said = _words_of(opening if opening == text else f"{opening} {text[-CLOSING_CHARACTERS:]}")
    english = is_english(said)
    cites, has_cues = bool(passages) or _may_cite(opening, said), not said.isdisjoint(credits.CUES)
    if mixed and not (cites or has_cues or own_evidence.may_show_own_evidence(opening, said, personal=lived)):
        return _NOTHING if english else _FOREIGN
    sentences = Sentences(text, claim, passages, lead_only=mixed)
    hearsay = (has_cues or bool(passages)) and bool(_HEARSAY.search(sentences.lead()))
    grounds: list[Ground] = []
    beside_the_point: list[Ground] = []
    quotations: dict[str, bool] = {}  # with whether the speaker is named
    for n, written in enumerate(sentences.texts):
        held = _words_of(written)
        is_worth_reading = (
            not held.isdisjoint(credits.CUES)
            or (cites and _may_cite(written, held))
            or (not mixed and _QUOTE_MARK.search(written))
            or own_evidence.may_show_own_evidence(written, held, personal=lived)
        )
        if not is_worth_reading:
            continue
        unquoted, quoted = sentences.unquoted(n)
        held_outside = held if unquoted == written else _words_of(unquoted)
        named = [] if held_outside.isdisjoint(credits.CUES) else credits_in(unquoted, opening)
        works = list(filter(can_be_credited, mentions(written).works)) if _may_cite(written, held) else []
        # Weighing is slow, and most cues lead to nothing.
        is_worth_weighing = (
            named or works or (quoted and not mixed) or own_evidence.is_first_hand(unquoted, lived)
        )
        if is_worth_weighing and (not _DECLINES.search(written) or _DECLINES.search(claim)):
            sentence = sentences.weighed(n)
            found = list(_grounds(sentence, named, works, opening, claim, personal, lived, hearsay))
            if any(map(_is_a_link, found)) and sentences.links_elsewhere(n):
                found = [ground for ground in found if not _is_a_link(ground)]
            if sentence.is_off_topic and sentence.is_aside:
                found = [ground for ground in found if ground.how is not How.WITNESS]
            grounds += found
            if sentence.is_off_topic:
                beside_the_point += (ground for ground in found if ground.how is How.WITNESS)
            if not mixed and sentence.weight >= MIN_WEIGHT:
                quotations |= dict.fromkeys(sentence.quotations, any(ground.chain for ground in found))
    # A text that has the claim from another is no witness for having tested something else.
    if hearsay or any(ground.chain and ground.founds for ground in grounds):
        grounds = [ground for ground in grounds if ground not in beside_the_point]
    signed, outlet = _by_dateline(text)
    kept = _without_borrowed_sources(_summed(grounds, hearsay), hearsay, outlet)
    # A story with sources of its own quotes the same spokespeople as every other.
    has_sources = bool(kept) and kept[0].how is How.SOURCES and not kept[0].chain
    return Backing(
        tuple(sorted([*kept, *signed], key=lambda ground: -ground.weight)),
        tuple(each for each, named in quotations.items() if not (named and has_sources))[:_MOST_QUOTATIONS],
        outlet,
        english,
        _rumour(sentences) if not mixed or grounds else "",
        ()
        if not mixed or len(text) <= _POST_CHARACTERS or not (kept or signed)
        else _subject(sentences, [*kept, *signed]),
    )


def quotation_keys(quotation: str) -> list[str]:
    """Two quotations with a key in common are one: a short one whole, or a run of a long one's words."""
    if len(terms(quotation)) < SHORT_QUOTATION:
        return []
    said = words(quotation)[: 10 * _QUOTATION_RUN]
    return [" ".join(said[at : at + _QUOTATION_RUN]) for at in range(max(1, len(said) - _QUOTATION_RUN + 1))]


def _is_a_link(ground: Ground) -> bool:
    """One that might lead anywhere, as a paper's or a named work's cannot."""
    return ground.how is How.WORK and not (is_primary(ground.chain[0]) or ground.chain[0].startswith("name:"))


def _subject(sentences: Sentences, grounds: Sequence[Ground]) -> tuple[str, ...]:
    """The terms of the opening, less those of its credits, which two stories of one outlet always share."""
    crediting = (
        *(name for each in grounds for name in each.chain),
        *credits.CUES & _words_of(sentences.lead()),
    )
    return tuple(sorted(set(terms(sentences.lead())).difference(terms(" ".join(crediting)))))


def _rumour(sentences: Sentences) -> str:
    """Where the text calls its subject a rumour, if it does so at the top or more than once."""
    calling = [sentences.weighed(n) for n, each in enumerate(sentences.texts) if _RUMOUR.search(each)]
    return _shown(calling[0]) if calling and (calling[0].leads or calling[1:]) else ""


def _may_cite(text: str, held: set[str]) -> bool:
    """Whether it is worth looking for a work or a dateline."""
    return "(" in text or ("/" in text and bool(_ADDRESS.search(text))) or not held.isdisjoint(_WORK_WORDS)


def _words_of(text: str) -> set[str]:
    return set(
        text.lower()
        .replace("“", " ")
        .replace("”", " ")
        .replace("—", " ")
        .encode(errors="replace")
        .translate(_PLAIN)
        .decode()
        .split()
    )


def _by_dateline(text: str) -> tuple[list[Ground], str]:
    """A wire's dateline says whose story it is, and any credit in it says more. A release is its issuer's."""
    if (found := dateline(text)) is None:
        return [], ""
    party, written = found
    if party.kind is Kind.PUBLISHED:
        return [Ground(How.REPORT, _LEAST_SHOWN, written, (party.name,), leads=True)], party.name
    return [Ground(How.STATEMENT, 2, written, (party.name,), leads=True, made=True)], ""


def _grounds(
    sentence: RelevantSentence, found: Sequence[Credit], works: Sequence[str],
    text: str, claim: str, personal: bool, lived: bool, hearsay: bool,
) -> Iterator[Ground]:  # fmt: skip
    credited = [
        _for_the_subject(ground, claim)
        for ground in _credited(found, sentence, text, claim, personal, hearsay)
    ]
    yield from credited
    weight, bears = sentence.weight, sentence.about >= _MIN_ABOUT
    for work in works:
        site = None if ":" in work.partition("/")[0] else publishing_site(work)
        # A post rests on what it links to, wherever the link stands.
        share, also = max(0.8 * weight, 0.5 * personal), (site,) if site else ()
        if not (credited and work.startswith("name:")):
            yield Ground(How.WORK, share, _shown(sentence), (work,), also, personal or bears, personal)
    lived = lived and not (sentence.is_aside or sentence.is_off_topic)
    if own_evidence.shows_own_evidence(sentence.unquoted, personal=lived):
        if not credited:
            weight = max(1.2 * weight, _LEAST_SHOWN * (personal or sentence.leads))
            yield Ground(How.WITNESS, weight, _shown(sentence), founds=personal or bears or sentence.leads)
        elif not sentence.quotations:  # where there is one, "I" is its speaker
            yield Ground(How.WITNESS, 0.6 * weight, _shown(sentence), founds=bears)


def _for_the_subject(ground: Ground, claim: str) -> Ground:
    """A spokesperson for nobody named is taken to speak for the claim's subject."""
    if credit_words.SPOKESPERSON in (*ground.chain[:1], *ground.also) and is_stated(claim):
        return replace(ground, also=(*ground.also, *first_name_in(claim)))
    return ground


def _speakers(found: Sequence[Credit], sentence: RelevantSentence) -> list[Credit]:
    """The named parties. An office that speaks on the record is the source, whichever outlet it told."""
    named = [each for each in found if each.party.kind in (Kind.NAMED, Kind.PUBLISHED)]
    offices = [each for each in found if each.party.kind is Kind.OFFICE and each.party.name in _ON_THE_RECORD]
    is_told = named[0].depth is Depth.TOLD if named else _TO_US.search(sentence.unquoted)
    return [*(each for each in offices[:1] if is_told and each.depth is Depth.SPEAKING), *named]


def _credited(
    found: Sequence[Credit], sentence: RelevantSentence, text: str, claim: str, personal: bool, hearsay: bool
) -> Iterator[Ground]:
    """A ground for each of the parties nearest to the source, with the outlets that passed their word on."""
    named = _speakers(found, sentence)
    insiders = any(each.party.kind is Kind.INSIDER for each in found)
    weight, bears = sentence.weight, sentence.about >= _MIN_ABOUT
    if not named:
        if insiders and not _TO_ANOTHER.search(sentence.unquoted):
            yield Ground(How.SOURCES, weight, _shown(sentence), founds=bears)
        for office in (each.party.name for each in found if each.party.kind is Kind.OFFICE):
            yield Ground(How.OFFICE, 0.5 * weight, _shown(sentence), (office,), founds=sentence.leads)
    for source in (each for each in named if each.depth == named[0].depth):
        party = source.party
        later = (each for each in named if each.depth > max(source.depth, Depth.SPEAKING))
        via = tuple(dict.fromkeys(each.party.name for each in later if each.party.name != party.name))
        ground = Ground(
            How.REPORT, weight, _shown(sentence), (party.name, *via), party.also, bears, sentence.leads
        )
        is_subject = party.kind is Kind.NAMED and is_named_in(party.name, claim)
        if insiders or source.depth is Depth.TOLD:
            # "A source close to Acme told CNN" is CNN's source, and not Acme's word.
            yield replace(ground, how=How.SOURCES, chain=via if is_subject and via else ground.chain)
        elif party.kind is Kind.PUBLISHED or (source.depth is Depth.PUBLISHING and not is_subject):
            yield replace(ground, made=party.made)
        elif source.depth is Depth.ACCORDING and " " not in party.name and not (is_subject or via):
            yield replace(ground, made=True)  # one word may name an outlet, a firm or a person
        else:
            is_the_source = bool(via) or source.depth is Depth.ACCORDING
            says_it = sentence.about >= _MIN_ABOUT_TO_SPEAK and (sentence.leads or not hearsay)
            # In "Science says", the capital may be only the sentence's.
            opens = " " not in party.name and party.name.istitle() and sentence.text.startswith(party.name)
            is_a_name = not opens or is_subject or is_the_source or is_named_within(party.name, text)
            yield replace(
                ground,
                how=How.STATEMENT,
                weight=weight * (1 if is_the_source else 0.6 if is_subject else 0.8),
                founds=is_a_name and (says_it or (bears and (is_the_source or personal))),
                leads=sentence.leads and (is_the_source or personal),
            )


def _summed(grounds: Sequence[Ground], hearsay: bool) -> list[Ground]:
    """One ground for each source. To credit it again adds a little weight, and may add to its chain."""
    by_source: dict[tuple[str, ...], list[Ground]] = {}
    for ground in sorted(grounds, key=lambda ground: (not ground.founds, -ground.weight)):
        by_source.setdefault(ground.chain[:1] or ("", ground.how), []).append(ground)
    summed = []
    for same in by_source.values():
        best = same[0]
        weight = round(best.weight + 0.2 * sum(each.weight for each in same[1:3]), 2)
        how = How.SOURCES if any(each.how is How.SOURCES for each in same) else best.how
        founds = best.founds and weight >= (
            0.5 if how in (How.STATEMENT, How.WORK) else _LEAST_SHOWN if how is How.WITNESS else 0.4
        )
        if hearsay and best.chain and how in (How.REPORT, How.SOURCES):
            weight = max(
                weight, MIN_WEIGHT
            )  # the report that it opens with may be one that it names anywhere
        chain = max((each.chain for each in same), key=len)
        also = tuple(dict.fromkeys(name for each in same for name in each.also))
        leads = any(each.leads for each in same)
        summed += [Ground(how, weight, best.words, chain, also, founds, leads, best.made)] * (
            weight >= MIN_WEIGHT
        )
    return sorted(summed, key=lambda ground: -ground.weight)[:_MOST_GROUNDS]


def _without_borrowed_sources(grounds: Sequence[Ground], hearsay: bool, outlet: str) -> list[Ground]:
    """A story that passes on a report also passes on that report's unnamed sources."""
    others = (each for each in grounds if each.chain and each.chain[0] != outlet)
    reports = [each.weight for each in others if each.how in (How.REPORT, How.SOURCES)]
    return [
        each
        for each in grounds
        if each.chain
        or each.how is not How.SOURCES
        or not (hearsay or max(reports, default=0) > each.weight / 3)
    ]


def _shown(sentence: RelevantSentence) -> str:
    """A long sentence loses its middle, as a credit stands at either end."""
    line = " ".join(sentence.text.split())
    if len(line) <= _SHOWN_CHARACTERS:
        return line
    half = _SHOWN_CHARACTERS // 2
    return f"{line[:half].rpartition(' ')[0]} … {line[-half:].partition(' ')[2]}"
