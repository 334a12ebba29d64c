"""Words as they are compared: folded, stemmed, and told apart by their work, such as denying or doubting."""

import re
import unicodedata
from functools import lru_cache


def listed(spellings: str) -> list[str]:
    """A list of words, typed as one string."""
    return spellings.split()


UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""The scripts written without spaces, which are compared letter by letter."""

MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
"""Accents and vowel signs, which are part of a word though they are no letters."""

NAME_SIGN = (
    r"(?<=[^\W_])(?:\+\+?|⁺|[#−⁻](?!\w))"
    r"|(?:(?<=[A-Z])|(?<=[A-Za-z]\d)|(?<=[A-Za-z]\d\d))[-–](?=[ /)]|[.,;]?$)(?! (?:and|or|to|und)\b)"
)
"""A pattern for the sign that ends a name, as in "C++", "C#" and "HER2-"."""

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_LONE_GREEK = re.compile(rf"(?<![\u0370-\u03ff])(?!μ[a-z])[{''.join(_GREEK)}](?![\u0370-\u03ff])")
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]++(?:(?![{UNSPACED}])[{MARKS}][^\W_{UNSPACED}]*+)*+")
LETTER_RUN = re.compile(
    rf"[{UNSPACED}]|[^\W\d_¼-¾⅓-⅞{UNSPACED}](?:(?![{UNSPACED}])[\w{MARKS}]|['’](?=[st]\b))*"
)
"""Where the words of a text are, other than its numbers."""

_ASCII_WORD = re.compile(r"[a-z0-9]+")
SIGNS = frozenset({"+", "++", "#", "−"})
_PLAIN_SIGNS = str.maketrans("-–⁻⁺", "−−−+")
_SIGNED = re.compile(rf"(?=[-–+⁺#−⁻])({NAME_SIGN})")
# No such word starts with a sign or holds a colon or quote, so none can be read as a search operator.
_WRITTEN_WORD = re.compile(rf"[^\W_](?:[^\W_]|[{MARKS}]|[-'’.&](?=\w)|(?<=\d),(?=\d))*")
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200c\u200d\u2060]")
_CONTRACTION = re.compile(
    r"\b(?:(ca|wo|sha)n['’ʼ]?t|(can)not|(do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|ai)nt)\b"
    r"|n['’ʼ]t\b"
)
_SHORTENED = {"ca": "can", "wo": "will", "sha": "shall"}
_POSSESSIVE = re.compile(r"['’]s\b")
_COMPOUND = re.compile(r"\b(?!re-)[^\W\d_]{1,30}(?:[-‐‑][^\W\d_]{2,30}){1,4}\b", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_CAPITALISED = re.compile(r"[^\W\d_]{2,}")
_STEM = 6

AUXILIARIES = frozenset(listed("is are was were be been has have had do does did"))
FILLERS = AUXILIARIES | frozenset(listed("a an the that which also"))
"""Words that come and go when a sentence is retold, and change nothing."""

_COMMON = FILLERS | frozenset(
    listed(
        "of in on at to for from by with as and or but it its he she his her him they their them this these "
        "those who whom whose where when while there then than being having into s i we you our one both "
        "such other so however about during later including well will can"
    )
)


def words(text: str) -> list[str]:
    """In order, without case or accents, and with "n't" and the "α" of "TNF-α" written out."""
    folded = text.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", folded)))
        folded = spell_greek(folded, " ")
    folded = _POSSESSIVE.sub("", _CONTRACTION.sub(_written_out, folded))
    return (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)


def signed_words(text: str) -> list[str]:
    """`words`, with the sign that ends a name as a word of its own, so that "C++" is not "C#"."""
    pieces = _SIGNED.split(text)
    return [
        word for n, piece in enumerate(pieces) for word in ([plain_sign(piece)] if n % 2 else words(piece))
    ]


def plain_sign(sign: str) -> str:
    return sign.translate(_PLAIN_SIGNS)


def written_words(text: str) -> list[str]:
    """As they are written, with "U.S", "long-term" and "1,200" kept whole."""
    return _WRITTEN_WORD.findall(text)


def spell_greek(folded: str, space: str = "") -> str:
    """With the name of each Greek letter that is a symbol, and no part of a Greek word."""
    return _LONE_GREEK.sub(lambda letter: f"{space}{_GREEK[letter[0]]}{space}", folded)


def hyphenated_like(text: str, other: str) -> str:
    """The text with "longterm" as "long-term", if the other has that. A PDF can lose a hyphen."""
    compounds = {
        found[: joint.start()] + found[joint.end() :]: found
        for found in map(str.casefold, _COMPOUND.findall(other))
        for joint in re.finditer("[-‐‑]", found)
    }
    if not compounds:
        return text
    return _WRITTEN_WORD.sub(lambda word: compounds.get(word[0].casefold(), word[0]), text)


@lru_cache(maxsize=1 << 16)
def uninflected(word: str) -> str:
    """Without an English ending, so that "causes" equals "cause"."""
    return _ENDING.sub("", word)


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Shorter still, so that "regulates" equals "regulation"."""
    return uninflected(word)[:_STEM]


def terms(text: str) -> list[str]:
    """The stems of the words that carry content."""
    return [stem(word) for word in words(text) if word not in _COMMON]


def names(claim: str) -> list[str]:
    """The capitalised words, but for the first, whose capital says nothing."""
    found = [
        m[0] for m in _CAPITALISED.finditer(claim) if m[0][0].isupper() and (m.start() or m[0].isupper())
    ]
    return [name for name in dict.fromkeys(found) if terms(name)]


def _written_out(contraction: re.Match[str]) -> str:
    verb = contraction[contraction.lastindex] if contraction.lastindex else ""
    return f"{_SHORTENED.get(verb, verb)} not"


NEGATIONS = frozenset(
    words(
        "not no never neither nor none nobody noone nothing nowhere without non "
        "nicht nichts nie niemals niemand kein keine keinem keinen keiner keines ohne "
        "pas jamais aucun aucune sans rien não nunca nadie ningún ninguna ninguno ninguém nenhum nenhuma "
        "nessuno nessuna senza niet geen nooit zonder inte ikke не нет ни никто никогда без "
        "不 没 沒 未 无 無 非 لا لم لن ليس नहीं לא δεν 안 değil tidak"
    )
)
"""As `words` gives them."""

NEGATION_TERMS = frozenset(map(stem, NEGATIONS))
"""As `terms` gives them."""

AFFIRMATIONS = frozenset(
    listed(
        "a an any some all with ever always somebody someone something somewhere anybody anyone anything "
        "anywhere everybody everyone everything ein eine einen jemand etwas immer mit ne avec toujours"
    )
)
"""Words whose place a negation takes: "somebody" becomes "nobody", and "with" becomes "without"."""

NEAR_NEGATIONS = frozenset(listed("hardly scarcely"))

DOUBTS = NEAR_NEGATIONS | frozenset(
    listed(
        "may might could would should if unless whether allegedly alleged reportedly supposedly possibly "
        "perhaps few unlikely rarely seldom barely myth false falsely wrongly untrue denied denies deny "
        "rumour rumor rumours rumors claim claims claimed hoax debunked misconception doubt doubts failed "
        "fails hypothesis"
    )
)
"""Words by which a sentence holds a statement without making it."""

_IDIOM = re.compile(r"\bnot (?:only|just)\b|\bnicht nur\b|\bno\.(?= ?\d)", re.IGNORECASE)


def without_idioms(text: str) -> str:
    """Without the phrases that look like a negation and deny nothing: "not only", "No. 5"."""
    return _IDIOM.sub("", text)


def is_negated(text: str) -> bool:
    """Whether a word or a phrase holds a negation."""
    return not NEGATIONS.isdisjoint(words(without_idioms(text)))
