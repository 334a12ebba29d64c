"""`text` links: the same words, or a large share of the shorter text, and more than a phrase.

A partial copy passes three tests. It shares more than a phrase (`PHRASE`, `SHORT_SHARE`). It shares a large
part of the shorter text (`MIN_SHARE` to `LONG_SHARE`). And it shares more than stock phrases: the shingles
that are not stock number `MIN_SHARED` or more, and `MIN_RARE_SHARE` of shorter ** 0.75 * longer ** 0.25.

The thresholds were set together on three labelled sets; `benchmarks/accuracy.py` measures them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from firsthand.commands.grade.rule.compared_text import Wording, texts_of
from firsthand.commands.grade.rule.relevance import telling_sentences
from firsthand.commands.grade.rule.tracing import Bools, Ints
from firsthand.commands.grade.rule.versions import RuleVersion
from firsthand.matching.first_seen import Keyed, are_common, candidates
from firsthand.matching.overlap import Overlaps, Shared, compare, passages
from firsthand.model import Items
from firsthand.parallel.work import Held, exchange

MIN_BODY = 4
MAX_SHARED_IN_BODY = 0.2
MAX_QUOTED_SHARE = 0.5
MIN_FOOTER = 8
MIN_FOLLOWERS = 3
WHOLE_TEXT_SHARE = 0.9
WHOLE_TEXT_SLACK = 3
SET_APART_REACH = 12  # characters before a footer in which a line break or dash is looked for
MAX_FOOTER_SHARE = 0.6
MAX_RUN_ON_SHARE = 0.4  # for a footer that is not set apart from the body by a line break or a dash
WORDS_PER_NOTICE = 30  # one stock sentence does not make a notice of the story that follows it

NOTICE = re.compile(
    r"all rights reserved|©|\bcopyright (?:\(c\)|\d{4})|\bunsubscribe\b"
    r"|\bsubscribe (?:to|for|now|today)\b|\bsign up (?:for|to)\b|\b(?:our|this) (?:\w+ )?newsletter\b"
    r"|\b(?:we|site|website) uses? cookies\b|\bour (?:privacy|cookie|terms|editorial|community)\b"
    r"|\b(?:views|opinions) (?:expressed|are my own)\b|\bdisclaimer:|^disclaimer\b"
    r"|\b(?:not|nothing)\b[\w ,]{0,40}\b(?:financial|investment|legal|medical) advice|\bi am a bot\b"
    r"|\bperformed automatically\b|\binformational purposes\b|\bintended (?:recipient|solely)\b"
    r"|\bforward-looking statements\b|\bfollow (?:us|me)\b|\bsent from my\b|\baffiliate links?\b"
    r"|\bamazon associate\b|\bmay not be (?:published|reproduced)\b|\bskip to (?:main )?content\b"
    r"|\benable javascript\b"
    r"|\bshare (?:on (?:facebook|twitter|x|linkedin)|this (?:article|story|post))\b"
    r"|\bthanks? (?:you )?for reading\b|\bsupport (?:our|independent) journalism\b"
    r"|\bcontact (?:us|the moderators)\b|alle rechte vorbehalten|tous droits réservés"
    r"|todos (?:los derechos|os direitos)|все права защищены|版权所有"
    r"|\b(?:verwende[nt]|nutz(?:en|t)|utilis(?:e|ons) des|utiliza(?:mos)?|usamos) cookies\b",
    re.IGNORECASE,
)
SET_APART = re.compile(r"(?:\n|--|[—|~])\W*$")


def find_boilerplate(
    pairs: Overlaps, sizes: Ints, items: Items, rule: RuleVersion
) -> tuple[Bools, list[str]]:
    """Which pairs share nothing but boilerplate, and for each of those the passage.

    The shared words must open or close both texts, around a body of each one's own. They are boilerplate
    if they read as a notice, or if they close several texts that copy nothing else and are nobody's whole
    text. A shared opening alone is not: that is how a wire story is usually reused. From version 2,
    neither is a passage that says the claim or shows evidence: that is a paragraph pasted under a comment.
    """
    size = sizes[pairs.shorter]
    edges = pairs.head + pairs.tail
    framed = (
        (pairs.body >= MIN_BODY)
        & (pairs.shared - edges <= MAX_SHARED_IN_BODY * pairs.body)
        & (pairs.quoted < MAX_QUOTED_SHARE * edges)
    )
    copies_more = np.zeros(len(sizes), np.bool_)
    copies_more[pairs.later[~framed]] = True
    footer = framed & (pairs.tail >= MIN_FOOTER) & (edges <= MAX_FOOTER_SHARE * size)
    followers = np.bincount(pairs.earlier[footer & ~copies_more[pairs.later]], minlength=len(sizes))
    footer &= (followers[pairs.earlier] >= MIN_FOLLOWERS) & ~_is_a_whole_text(pairs, size, footer)

    where = np.flatnonzero(framed)
    runs = list(zip(pairs.run_start[where].tolist(), pairs.run_length[where].tolist(), strict=True))
    shared = list(passages(texts_of(items, pairs.shorter[where].tolist()), runs, rule.sees_variation))
    notices = np.array(list(map(len, map(cache(NOTICE.findall), shared))), dtype=np.int64)
    found = np.zeros(len(framed), np.bool_)
    found[where] = notices * WORDS_PER_NOTICE >= pairs.run_length[where]
    found |= footer & (edges <= MAX_RUN_ON_SHARE * size)
    long = np.flatnonzero((footer & ~found)[where])
    for place, text in zip(long.tolist(), texts_of(items, pairs.earlier[where[long]].tolist()), strict=True):
        found[where[place]] = _is_set_apart(shared[place], text)
    tells = cache(telling_sentences)  # one footer closes many texts, and few of those need be read
    places = np.flatnonzero(found[where] & rule.reads_boilerplate)
    rows = dict(zip(places.tolist(), pairs.shorter[where[places]].tolist(), strict=True))
    rows = {place: row for place, row in rows.items() if tells(shared[place], items.claim[row])}
    for (place, row), text in zip(rows.items(), texts_of(items, list(rows.values())), strict=True):
        found[where[place]] = not any(
            each in shared[place] for each in telling_sentences(text, items.claim[row])
        )
    return found, [passage for passage, hit in zip(shared, found[where], strict=True) if hit]


def _is_set_apart(passage: str, text: str) -> bool:
    start = text.rfind(passage)
    return start > 0 and SET_APART.search(text[max(0, start - SET_APART_REACH) : start]) is not None


def _is_a_whole_text(pairs: Overlaps, size: np.ndarray, footer: Bools) -> Bools:
    """Whether some item is that closing passage and nothing else."""
    whole = (pairs.tail >= WHOLE_TEXT_SHARE * size) & (pairs.longer == pairs.earlier)
    known = set(zip(pairs.earlier[whole].tolist(), pairs.tail[whole].tolist(), strict=True))
    found = np.zeros(len(footer), np.bool_)
    for pair in np.flatnonzero(footer).tolist():
        earlier, tail = int(pairs.earlier[pair]), int(pairs.tail[pair])
        lengths = range(tail - WHOLE_TEXT_SLACK, tail + WHOLE_TEXT_SLACK + 1)
        found[pair] = any((earlier, length) in known for length in lengths)
    return found


MIN_SHARE = 0.17
VARIED_SHARE = 0.14  # in its place, where the rule sees through variation
LONG_SHARE = 0.26  # long reports of one event share more background, so the share rises to this
LONG = 500
PHRASE = 10  # shingles; a text too short to share this many must share SHORT_SHARE of itself
SHORT_SHARE = 0.7
MIN_SHARED = 4
COPY_SHARE = 0.6  # from here on a text is a copy, whatever its words are
QUOTE_WEIGHT = 0.35  # independent reporters quote the same speaker
STOCK_HOLDERS = 2  # a shingle held by this many texts that copy nothing is a stock phrase
MIN_RARE_SHARE = 0.055
MAX_GROWTH = 3  # a later text this many times as long as a few words that it holds is still their copy
# A variant of a short text: the shorter has next to no words of its own, and the longer adds few.
VARIANT_SIZE = 24  # shingles of the shorter, at most
VARIANT_WORDS = 4  # shared, at least
VARIANT_OWN_SHARE = 0.2
VARIANT_GROWTH = 1.5


@dataclass(frozen=True, slots=True)
class Copies:
    """Pairs of rows that share text."""

    twin: Ints  # rows with the same words as an earlier one
    twin_of: Ints
    partial: Overlaps
    size: Ints  # by row, in shingles
    boilerplate: list[tuple[int, str]]
    variants: bool  # how the words were read, which positions in `partial` depend on


def find_copies(items: Items, wording: Wording, order: Ints) -> Copies:
    """Compare the rows of `order`, earliest first, with those before them on the same side."""
    rows = order[wording.substantial[order]]
    _, first, same = np.unique(wording.digest[rows], return_index=True, return_inverse=True)
    original = rows[first[same]]
    repeat = original != rows
    firsts = rows[~repeat]
    pairs, shared = _overlaps(wording, firsts)
    variants = wording.rule.sees_variation
    framed, notices = find_boilerplate(pairs, wording.size, items, wording.rule)
    boilerplate = list(zip(pairs.later[framed].tolist(), notices, strict=True))
    # Copies are no witnesses of what is stock, or a much-copied text would stop counting as copied.
    witnesses = firsts[~np.isin(firsts, pairs.later[~framed])]
    counted = wording.by_part(witnesses, np.ones(len(witnesses), np.bool_), False)
    rare = ~are_common(wording.runner, wording.parts, counted, shared.key, STOCK_HOLDERS)
    counts = (np.bincount(shared.pair[kept], minlength=len(framed)) for kept in (rare, rare & shared.quoted))
    telling = _beyond_stock(pairs, wording.size, *counts) | (variants & _is_variant(pairs, wording.size))
    partial = pairs.where(~framed & telling)
    return Copies(rows[repeat], original[repeat], partial, wording.size, boilerplate, variants)


def _overlaps(wording: Wording, order: Ints) -> tuple[Overlaps, Shared]:
    """The pairs of rows that share enough, and the shingles of those that stock phrases might explain."""
    runner = wording.runner
    ranks = [runner.hold(own) for own in wording.by_part(order, np.arange(len(order), dtype=np.int32), -1)]
    voted = candidates(runner, wording.parts, ranks, wording.size[order])
    asked = _start_comparing(wording, [order[np.concatenate(held.result())] for held in voted])
    pairs, shared = zip(*(held.result() for held in asked), strict=True)
    starts = np.cumsum([0, *(len(each.later) for each in pairs)])
    return Overlaps.joined(pairs), Shared(
        np.concatenate([each.pair + start for each, start in zip(shared, starts, strict=False)]),
        np.concatenate([each.key for each in shared]),
        np.concatenate([each.quoted for each in shared]),
    )


def _start_comparing(wording: Wording, batches: Sequence[Ints]) -> list[Held[tuple[Overlaps, Shared]]]:
    """A batch is the later rows of some pairs, then their earlier ones. Only their shingles leave a part."""
    runner, wanted, plans = wording.runner, [], []
    for rows in batches:
        texts, first, ends = np.unique(wording.text[rows], return_index=True, return_inverse=True)
        wanted.append(np.split(texts, np.searchsorted(texts, wording.starts[1:-1])))
        plans.append((rows[first], *np.split(ends, 2)))
    dealt = [
        runner.submit(_pieces, part, [texts[n] - wording.starts[n] for texts in wanted])
        for n, part in enumerate(wording.parts)
    ]
    return [
        runner.submit(_compare, pieces, *plan, wording.rule.sees_variation)
        for pieces, plan in zip(exchange(runner, dealt, len(plans)), plans, strict=True)
    ]


def _pieces(part: Keyed, wanted: Sequence[Ints]) -> list[Keyed]:
    return [part.only(texts) for texts in wanted]


def _compare(
    pieces: Sequence[Keyed], rows: Ints, later: Ints, earlier: Ints, variants: bool
) -> tuple[Overlaps, Shared]:
    texts = Keyed.joined(pieces)
    pairs, shared = compare(texts, later, earlier)
    enough = _shares_enough(pairs, texts.size, VARIED_SHARE if variants else MIN_SHARE)
    enough |= variants & _is_variant(pairs, texts.size)
    doubtful = (enough & ~_is_copy(pairs, texts.size))[shared.pair]
    pairs = pairs.where(enough)
    by_row = {end: rows[getattr(pairs, end)] for end in ("later", "earlier", "shorter", "longer")}
    number = np.cumsum(enough) - 1
    return replace(pairs, **by_row), Shared(
        number[shared.pair[doubtful]], shared.key[doubtful], shared.quoted[doubtful]
    )


def _is_copy(pairs: Overlaps, sizes: Ints) -> Bools:
    is_copy: Bools = pairs.shared >= np.maximum(COPY_SHARE * sizes[pairs.shorter], PHRASE)
    return is_copy


def _is_whole(pairs: Overlaps, sizes: Ints) -> Bools:
    """A text of a few words, unbroken in the other: cut from it, or most of it."""
    size = sizes[pairs.shorter]
    telling = (pairs.shorter == pairs.later) | (sizes[pairs.longer] <= MAX_GROWTH * size)
    is_whole: Bools = (pairs.run_length >= size) & telling
    return is_whole


def _is_variant(pairs: Overlaps, sizes: Ints) -> Bools:
    size = sizes[pairs.shorter]
    words = size + 1
    is_variant: Bools = (
        (size <= VARIANT_SIZE)
        & (pairs.shared > 0)
        & (words - pairs.own_words >= VARIANT_WORDS)
        & (pairs.own_words <= VARIANT_OWN_SHARE * words)
        & (sizes[pairs.longer] + 1 <= VARIANT_GROWTH * words)
    )
    return is_variant


def _shares_enough(pairs: Overlaps, sizes: Ints, least: float) -> Bools:
    size = sizes[pairs.shorter]
    past_a_phrase: Bools = pairs.shared >= np.clip(SHORT_SHARE * size, MIN_SHARED, PHRASE)
    share = least + (LONG_SHARE - least) * np.minimum(size / LONG, 1)
    own_words = pairs.shared - (1 - QUOTE_WEIGHT) * pairs.quoted
    return _is_copy(pairs, sizes) | _is_whole(pairs, sizes) | (past_a_phrase & (own_words >= share * size))


def _beyond_stock(pairs: Overlaps, sizes: Ints, rare: Ints, rare_quoted: Ints) -> Bools:
    # The longer the other text, the more a short one shares with it by chance.
    size = np.sqrt(sizes[pairs.shorter] * np.sqrt(sizes[pairs.shorter] * sizes[pairs.longer]))
    own_words = rare - (1 - QUOTE_WEIGHT) * rare_quoted
    distinctive: Bools = own_words >= np.maximum(MIN_RARE_SHARE * size, MIN_SHARED)
    return _is_copy(pairs, sizes) | distinctive | (_is_whole(pairs, sizes) & (rare > 0))
