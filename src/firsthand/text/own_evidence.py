"""Whether a sentence says that its writer saw, measured or obtained something. The cues are English.

The first person is not enough: "I think", "I heard" and "I saw a post" pass on what others know.
"""

import re
from collections.abc import Set
from itertools import dropwhile, takewhile

from firsthand.text.words import listed

_SHOWING = listed(
    """measured tested observed witnessed filmed photographed recorded counted sampled surveyed interviewed
    obtained inspected examined analysed analyzed matched compared reproduced replicated benchmarked logged
    tracked monitored visited attended audited calculated weighed timed profiled verified saw watched
    spotted"""
)
_WE_DID = frozenset(
    [*_SHOWING, *listed("found ran conducted collected reviewed checked confirmed learned show find measure")]
)
_OUR_RECORDS = frozenset(
    listed(
        """measurement measurements data dataset analysis study survey poll experiment experiments test tests
        testing trial results findings research investigation reproduction replication benchmark benchmarks
        log logs logbook records reading readings sensor sensors source sources reporter reporters
        correspondent inspector inspectors researchers lab audit count footage photo photos"""
    )
)
_PAST = frozenset(
    listed(
        """was were had got went came took drove felt stood sat lost woke left made met paid spent bought
        built kept caught broke fell shook rode ate slept saw read hit put cut rose swam flew sold gave"""
    )
)
_ANY_DEED = frozenset(listed("was were had got made gave put felt"))
# "I donated" and "I got an alert" show nothing. Such a deed needs a place, a figure or a thing of one's own.
_PLACES = frozenset(
    listed(
        """at on in into onto down up past through across along by outside inside near from over under here
        there out off back home my our"""
    )
)
_WE_DO = frozenset(listed("live work run own drive teach manage operate treat see"))
_IT_SHOWS = frozenset(listed("own show shows reads"))
_BEFORE_A_VERB = frozenset(listed("ve d have just also both all then first myself ourselves can"))
_WE, _OURS = frozenset({"i", "we"}), frozenset({"my", "our"})
_CUES = frozenset({*_SHOWING, *_WE, *_OURS, "me", "us", "i've", "i’ve", "we've", "we’ve", "i'm", "i’m"})

_WORD = re.compile(r"\w+|[.!?:;,]")
_WE_WERE = re.compile(
    r"(?:was|were) (?:there|present|at|on)\b|spoke (?:to|with)\b"
    r"|(?:confirm|reveal|could (?:see|hear|smell|feel))\b"
)
_I_AM = re.compile(r"a?m (?:at|on|outside|standing|watching|looking at)\b")
_TOLD_US = re.compile(r"(?:told|tells?|confirmed to|shared with|seen by)$")
_SECOND_HAND = re.compile(
    r"""\b(?:I|we)(?:['’]\w+|\ \w+){0,2}?\ (?:heard|read(?!\ \d)|thought|think|believed?|guess(?:ed)?
        |wonder(?:ed)?|hoped?|wish(?:ed)?|agreed?|assumed?|suspect(?:ed)?|expected|imagined?|doubt(?:ed)?
        |loved|liked|knew|reported|wrote|mentioned|noted|posted|shared|said|covered|contacted|reached|asked
        |updated|told\ you|wanted|(?:was|were|am|been)\ (?:told|\w+ing\ (?:about|that|if)|shocked|surprised
        |sad\w*|sorry|right|wrong))\b
    |\b(?:saw|seen?|watched|found|checked|learned|spotted)\ (?:\w+\ ){0,3}?(?:posts?|articles?|stor(?:y|ies)
        |reports?|headlines?|news|tweets?|threads?|videos?|clips?|links?|online|somewhere|rumou?rs?
        |footage|pictures|pics|photos|screenshots?
        |on\ (?:twitter|x|reddit|facebook|tiktok|youtube|tv)|people\ say\w*|your)\b
    |\b(?:in|from|on)\ (?:one|an?|the|that|this|those|these|his|her|their)\ (?:\w+\ ){0,2}
        (?:photo(?:graph)?|picture|pic|video|clip|footage|screenshot|livestream)s?\b
        (?!\ (?:that\ )?(?:I|we)\ (?:took|shot|filmed|made|obtained))(?!\ (?:below|above|shop|studio))
    |\b(?:my|our)\ (?:\w+\ )?(?:opinion|view|take|guess|thoughts?|bet|theory|feed|timeline|heart|god|mind
        |prayers|newsletter|readers|coverage|story|report|article|post|site|website|podcast|privacy|terms
        |cookies?|\w+\ (?:said|says|told|heard|thinks))\b
    |\b(?:I|just)(?:['’]ve|\ \w+)?\ (?:learn(?:ed|t)|found\ out|(?:saw|seen)\ that|checked\ and)\b
    |,\ (?:it|he|she|they)\ (?:added|said|says|wrote|writes|continued)\b
    |\b(?:if|unless|whether|when\ will|imagine|never|haven['’]t|didn['’]t)\b|\?\W{0,9}$""",
    re.X | re.I,
)


# Merely to have done something is no evidence where it was to hear, discuss or react to the claim.
_TALK = re.compile(
    r"""\b(?:news|articles?|headlines?|posts?|tweets?|podcasts?|said|says|shared|posted|forwarded|texted|messaged
    |discuss\w+|talk\w+|argued|debated|laughed|cried|enjoyed|realised|realized|bookmarked)\b""",
    re.X | re.I,
)


def shows_own_evidence(sentence: str, *, personal: bool) -> bool:
    """In a `personal` text, such as a post, anything that its writer lived through counts as well."""
    personal = personal and not _TALK.search(sentence)
    return is_first_hand(sentence, personal) and not _SECOND_HAND.search(sentence)


def may_show_own_evidence(text: str, held: Set[str], *, personal: bool) -> bool:
    """A quicker test of a text of any length, whose words in lower case are `held`."""
    return not held.isdisjoint(_CUES) and is_first_hand(text, personal)


def is_first_hand(text: str, personal: bool) -> bool:
    """Whether it has the words for it, which may yet be second-hand."""
    words = _WORD.findall(text.lower())
    for at in (at for at, word in enumerate(words) if word in _CUES):
        word, before, after = words[at], words[max(0, at - 5) : at], words[at + 1 : at + 9]
        if word in _WE:
            found = _we_did(after, personal)
        elif word in _OURS:
            found = _is_ours(before, after, personal)
        elif word in ("me", "us"):
            found = bool(_TOLD_US.search(" ".join(before))) and f" {word}" in text
        else:  # "Filmed from my window": a post may leave out its "I"
            opens = before[-1:] in ([], ["."], ["!"], [":"], ["just"]) and after[:1] != ["by"]
            found = personal and opens and after[:1] not in (["to"], ["with"])
        if found:
            return True
    return False


def _we_did(after: list[str], personal: bool) -> bool:
    rest = list(dropwhile(lambda word: word in _BEFORE_A_VERB or word.endswith("ly"), after))
    if not rest:
        return False
    if rest[0] in _WE_DID or _WE_WERE.match(" ".join(rest)):
        return True
    is_placed = any(word in _PLACES or word[0].isdecimal() for word in takewhile(str.isalnum, rest))
    did = rest[0] in _PAST - _ANY_DEED or (_is_past(rest[0]) and is_placed)
    return personal and (did or rest[0] in _WE_DO or bool(_I_AM.match(" ".join(rest))))


def _is_ours(before: list[str], after: list[str], personal: bool) -> bool:
    clause = list(takewhile(str.isalnum, after))
    if not _OUR_RECORDS.isdisjoint(clause[:3]):
        return True
    if "team" in clause[:3] and not _WE_DID.isdisjoint(clause):
        return True
    near = (*takewhile(str.isalnum, reversed(before)), *clause[1:])
    return personal and (any(map(_is_past, near)) or not _IT_SHOWS.isdisjoint(clause))


def _is_past(word: str) -> bool:
    return word in _PAST or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


_MOST_CHARACTERS = 6000
_MARKS = [
    re.compile(pattern, re.X)
    for pattern in (
        r"\b(?:METHODS?|DESIGN|PARTICIPANTS|Methods?:|Design:)",
        r"\b(?:RESULTS|FINDINGS|CONCLUSIONS?|Results:|Conclusions?:)",
        r"\b[Pp]\ ?[<=>≤]\ ?0?[.·]\d|\b95%\ (?:CI|confidence\ interval)",
        r"""\b[Ww]e\ (?:\w+\ )?(?:show|demonstrate|report|identif|investigate|examine|assess|evaluate|describe
            |analy[sz]e|conducted|performed|found|find|observe|studied|enrolled|generated|conclude)""",
        r"\b(?:Here,?\ we|[Ii]n\ (?:this|the\ present)\ (?:study|paper|trial))\b",
        r"""\b(?:[Tt]hese|[Oo]ur)\ (?:results|findings|data|observations)\ (?:\w+\ )?
            (?:suggest|indicate|show|demonstrate|reveal|provide)""",
    )
]
_RETELLS = re.compile(r"\b(?:researchers|scientists|the authors|a (?:new|recent) study|said|says)\b", re.I)


def reports_a_study(text: str) -> str:
    """The words that show it, or nothing. It takes two kinds of mark, and none of a retelling."""
    if len(text) > _MOST_CHARACTERS or _RETELLS.search(text):
        return ""
    found = [match for mark in _MARKS if (match := mark.search(text))]
    return text[found[0].start() :].partition(". ")[0] if len(found) > 1 else ""
