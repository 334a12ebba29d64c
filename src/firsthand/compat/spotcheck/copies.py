"""Which texts copy which. Texts are numbered from the earliest, and a pair is (later, earlier)."""

import math
from collections import Counter

from firsthand.commands.grade.rule.copying import (
    COPY_SHARE,
    LONG,
    LONG_SHARE,
    MAX_FOOTER_SHARE,
    MAX_GROWTH,
    MAX_QUOTED_SHARE,
    MAX_RUN_ON_SHARE,
    MAX_SHARED_IN_BODY,
    MIN_BODY,
    MIN_FOLLOWERS,
    MIN_FOOTER,
    MIN_RARE_SHARE,
    MIN_SHARE,
    MIN_SHARED,
    NOTICE,
    PHRASE,
    SET_APART,
    SET_APART_REACH,
    SHORT_SHARE,
    STOCK_HOLDERS,
    VARIANT_GROWTH,
    VARIANT_OWN_SHARE,
    VARIANT_SIZE,
    VARIANT_WORDS,
    VARIED_SHARE,
    WHOLE_TEXT_SHARE,
    WHOLE_TEXT_SLACK,
    WORDS_PER_NOTICE,
)
from firsthand.compat.spotcheck.overlap import Overlap, overlap_of, weighed
from firsthand.compat.spotcheck.words import Text
from firsthand.matching.first_seen import BEST_VOTED, MIN_VOTE_SHARE, MIN_VOTES, SURE_VOTE_SHARE, SURE_VOTES

Pairs = dict[tuple[int, int], Overlap]


def candidate_pairs(texts: dict[int, Text]) -> list[tuple[int, int]]:
    """Each shingle votes for the first text that held it. Only the well-voted are compared."""
    first_holder: dict[tuple[str, ...], int] = {}
    pairs = []
    for later, text in texts.items():
        votes = Counter(first_holder.setdefault(shingle, later) for shingle in dict.fromkeys(text.shingles))
        del votes[later]
        share = {other: votes[other] / min(text.size, texts[other].size) for other in votes}
        ranked = [other for other, count in votes.most_common() if count >= MIN_VOTES]
        best = [other for other in ranked if share[other] >= MIN_VOTE_SHARE][:BEST_VOTED]
        sure = [other for other in ranked if votes[other] >= SURE_VOTES and share[other] >= SURE_VOTE_SHARE]
        pairs += [(later, other) for other in dict.fromkeys(best + sure)]
    return pairs


def is_copy(found: Overlap) -> bool:
    return len(found.shared) >= max(COPY_SHARE * found.shorter.size, PHRASE)


def is_whole(found: Overlap) -> bool:
    """A few words that stand unbroken in an earlier text, or are much of a later one."""
    telling = found.later_is_shorter or found.longer.size <= MAX_GROWTH * found.shorter.size
    return len(found.run) >= found.shorter.size and telling


def is_variant(found: Overlap, version: int) -> bool:
    """From version 2: a short text has next to no words of its own, and the other adds few."""
    words = found.shorter.size + 1
    return (
        version >= 2
        and found.shorter.size <= VARIANT_SIZE
        and bool(found.shared)
        and words - found.own_words >= VARIANT_WORDS
        and found.own_words <= VARIANT_OWN_SHARE * words
        and found.longer.size + 1 <= VARIANT_GROWTH * words
    )


def shares_enough(found: Overlap, version: int) -> bool:
    size = found.shorter.size
    more_than_a_phrase = len(found.shared) >= min(max(SHORT_SHARE * size, MIN_SHARED), PHRASE)
    least = VARIED_SHARE if version >= 2 else MIN_SHARE
    share = least + (LONG_SHARE - least) * min(size / LONG, 1)
    large_share = weighed(list(found.shared.values())) >= share * size
    return (
        is_copy(found)
        or is_whole(found)
        or is_variant(found, version)
        or (more_than_a_phrase and large_share)
    )


def is_beyond_stock(found: Overlap, holders: Counter[tuple[str, ...]]) -> bool:
    rare = [quoted for shingle, quoted in found.shared.items() if holders[shingle] < STOCK_HOLDERS]
    size = math.sqrt(found.shorter.size * math.sqrt(found.shorter.size * found.longer.size))
    distinctive = weighed(rare) >= max(MIN_RARE_SHARE * size, MIN_SHARED)
    return is_copy(found) or distinctive or (is_whole(found) and bool(rare))


def is_framed(found: Overlap) -> bool:
    """The shared words open or close both texts, around a body of each one's own, and are no quotation."""
    edges = found.head + found.tail
    return (
        found.body >= MIN_BODY
        and len(found.shared) - edges <= MAX_SHARED_IN_BODY * found.body
        and sum(found.shared.values()) < MAX_QUOTED_SHARE * edges
    )


def may_be_footer(found: Overlap) -> bool:
    small = found.head + found.tail <= MAX_FOOTER_SHARE * found.shorter.size
    return is_framed(found) and found.tail >= MIN_FOOTER and small


def passage_of(found: Overlap) -> str:
    """The longest run, as the shorter text writes it."""
    text, last = found.shorter, found.run[-1]
    start, end = text.words[found.run[0]].start, text.words[last + len(text.shingles[last]) - 1].end
    return text.written[start : end + text.written.startswith("%", end)]


def is_footer(found: Overlap, first: Text, others: Pairs, copiers: set[int]) -> bool:
    """`others` are the pairs whose earlier text is `first`; `copiers` share more than a frame with any."""
    followers = [
        later for (later, _), other in others.items() if may_be_footer(other) and later not in copiers
    ]
    is_a_whole_text = any(
        other.later_is_shorter
        and other.tail >= WHOLE_TEXT_SHARE * other.shorter.size
        and abs(other.tail - found.tail) <= WHOLE_TEXT_SLACK
        for other in others.values()
    )
    if not may_be_footer(found) or len(followers) < MIN_FOLLOWERS or is_a_whole_text:
        return False
    start = first.written.rfind(passage_of(found))
    set_apart = start > 0 and bool(SET_APART.search(first.written[:start][-SET_APART_REACH:]))
    return set_apart or found.head + found.tail <= MAX_RUN_ON_SHARE * found.shorter.size


def is_notice(found: Overlap) -> bool:
    return is_framed(found) and len(NOTICE.findall(passage_of(found))) * WORDS_PER_NOTICE >= len(found.run)


def partial_copies(texts: dict[int, Text], telling: list[list[str]], version: int) -> Pairs:
    """The pairs that share enough, and more than boilerplate and stock phrases.

    `telling` has each text's sentences that say the claim or show evidence, which are never boilerplate.
    """
    compared = {pair: overlap_of(texts[pair[0]], texts[pair[1]]) for pair in candidate_pairs(texts)}
    sharing = {pair: found for pair, found in compared.items() if shares_enough(found, version)}
    copiers = {later for (later, _), found in sharing.items() if not is_framed(found)}
    kept = {}
    for (later, earlier), found in sharing.items():
        others = {pair: other for pair, other in sharing.items() if pair[1] == earlier}
        is_boilerplate = is_notice(found) or is_footer(found, texts[earlier], others, copiers)
        sentences = telling[later if found.later_is_shorter else earlier]
        if not is_boilerplate or any(sentence in passage_of(found) for sentence in sentences):
            kept[later, earlier] = found
    witnesses = texts.keys() - {later for later, _ in kept}  # only texts that copy nothing show what is stock
    holders = Counter(shingle for number in witnesses for shingle in set(texts[number].shingles))
    return {
        pair: found
        for pair, found in kept.items()
        if is_beyond_stock(found, holders) or is_variant(found, version)
    }
