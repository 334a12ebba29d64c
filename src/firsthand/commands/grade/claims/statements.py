"""Tells which sentences, and which of their clauses, could word a claim."""

import re
from collections.abc import Iterator

from firsthand.commands.grade.claims.pile import SENTENCE_CHARACTERS, in_english
from firsthand.commands.grade.claims.stance import denials
from firsthand.text.sentences import is_question
from firsthand.text.words import AUXILIARIES, DOUBTS, listed, terms, words

_FEWEST_TERMS = 4

DEMANDS = frozenset(listed("should must ought"))
_SPEAKERS = frozenset(
    words(
        "i me my we our ours you your yours u let hello hi hey welcome thanks thank congrats please "
        "ich wir du je nous vous tu yo nosotros usted hola gracias eu voce я мы вы ты привет 我 你 您 私"
    )
)
_LEANING = frozenset(
    listed(
        "this that these those it he she they his her their its here there and but or so if when what how why"
    )
)
_CALLS = frozenset(listed("like follow share repost join click buy check subscribe visit try get send read"))
_VERBS = AUXILIARIES | frozenset(
    listed(
        "will would can could may might must said told made took found left lost won cut hit put set shut "
        "sold bought paid gave got went came fell rose broke caught sent held met led ran shot stole began"
    )
)
_AFTER_A_VERB = frozenset(listed("a an the forward about"))
_AFTER_A_NOUN = frozenset(listed("of for and or"))
_NOT_SAID = re.compile(r'"[^"]*"|“[^”]*”|#\w+|^[^:]{1,25}: ')  # quotations, hashtags and a label
_INFLECTED = re.compile(r"\w{2,}(?:ed|[^sui]s)")
_NOT_A_STATEMENT = re.compile(
    r"[{}<>=|\\_@\[\]→+]|\w/[\w-]+\.\w|(?:\.\.\.|…)$|[!！:：,]\W*$|^[-•/(]|\$[A-Z]|\w/\w+/|\b[a-z]/\w"
)
_SUBORDINATING = frozenset(listed("after before although though because since while as once until with for"))
_SAYING = "said|says|told (?:me|us)|tells (?:me|us)|heard|hear|confirm(?:s|ed)|announced|reported"
_SOURCE_FIRST = re.compile(rf"^(?:(?:\S+ ){{0,5}}?(?:{_SAYING})(?: that)?,?|according to [^,]+,) ", re.I)
_SOURCE_LAST = re.compile(rf"according to |(?:[^\s,]+ ){{0,5}}(?:{_SAYING})\b", re.I)
_FIRST_HALF = re.compile(r"(?:\bnot|n['’]t) (?:just|only)\b", re.I)
_BREAK = re.compile(
    r"(?P<strong>; | [-–—] |—|, (?:and|but|so|because) |, (?=which )| (?:and|but|so) (?=I |we ))|, "
)


def statements(sentence: str) -> list[str]:
    """The sentence and those of its clauses that state something when they stand alone."""
    found = [sentence] if is_statement(sentence) else []
    if len(sentence) >= SENTENCE_CHARACTERS or is_question(sentence) or not in_english(sentence):
        return found
    parts = [head for head, _ in _heads(sentence)]
    parts += [sentence[cut.end() :] for cut in _BREAK.finditer(sentence) if cut["strong"]]
    if sentence.endswith("!"):
        parts.append(sentence)
    parts += [_SOURCE_FIRST.sub("", part) for part in (sentence, *parts) if _SOURCE_FIRST.match(part)]
    for part in parts:
        # An ending alone is too weak a sign of a verb in a piece of a sentence, or in a cheer.
        has_verb = any(word in _VERBS or word.endswith("ed") for word in words(part)[1:])
        if has_verb and _stands_alone(part, sentence) and is_statement(clause := _as_sentence(part)):
            found.append(clause)
    return found


def headlines(sentence: str) -> list[str]:
    """What a source or a demand follows. It needs no verb: "Oil on the beach, according to the port"."""
    return [
        _as_sentence(head)
        for head, rest in _heads(sentence)
        if (_SOURCE_LAST.match(rest) or DEMANDS.intersection(words(rest)))
        and "," not in head
        and not is_question(sentence)
        and _stands_alone(head, sentence)
        and is_statement(head, needs_verb=False)
    ]


def _heads(sentence: str) -> Iterator[tuple[str, str]]:
    """Each start of a sentence that another clause or a remark follows, with that rest."""
    for cut in _BREAK.finditer(sentence):
        rest = sentence[cut.end() :]
        said = words(rest.partition(",")[0])
        if not said or said[0] in _VERBS | DEMANDS or said[0] in ("who", "whose"):
            continue  # the start is only a subject
        if cut[0] == ", and " and "," in sentence[: cut.start()]:
            continue  # the end of a list
        if _FIRST_HALF.search(sentence[: cut.start()]):
            continue
        if cut["strong"] or _SOURCE_LAST.match(rest) or (_SPEAKERS | DEMANDS).intersection(said):
            yield sentence[: cut.start()], rest


def _stands_alone(part: str, sentence: str) -> bool:
    """Whether it is a main clause, outside any quotation or bracket, that the rest does not take back."""
    rest, said = sentence.replace(part, " "), words(part)
    if denials(rest) or (DOUBTS - DEMANDS).intersection(words(rest)):
        return False
    is_closed = part.count("(") == part.count(")") and not sum(map(part.count, '"“”')) % 2
    return is_closed and bool(said) and said[0] not in _SUBORDINATING and said[0] not in _VERBS | {"which"}


def _as_sentence(part: str) -> str:
    first = part[0].upper() if part.split()[0].islower() else part[0]
    return f"{first}{part[1:].rstrip('!., ')}."


def is_statement(sentence: str, *, needs_verb: bool = True) -> bool:
    """Whether a sentence stands alone and says something: no greeting, question, call or code."""
    said = words(_NOT_SAID.sub(" ", sentence.replace("US", "U.S.")))
    if len(sentence) >= SENTENCE_CHARACTERS or len(set(terms(sentence))) < _FEWEST_TERMS or len(said) < 4:
        return False
    if is_question(sentence) or _NOT_A_STATEMENT.search(sentence) or not _SPEAKERS.isdisjoint(said):
        return False
    lacks_subject = said[0] in ("been", "curious") or (
        said[0].endswith(("ing", "ed", "s")) and said[1] in _AFTER_A_VERB
    )
    lacks_subject |= said[0] == "just" and (said[1] in _VERBS or said[1].endswith("ed"))
    is_list_entry = " — " in sentence and _VERBS.isdisjoint(said)
    if in_english(sentence) and (lacks_subject or is_list_entry):
        return False
    has_verb = any(
        word in _VERBS or (_INFLECTED.fullmatch(word) and after not in _AFTER_A_NOUN)
        for word, after in zip(said[1:], [*said[2:], "" if said[-1].endswith("ed") else "of"], strict=True)
    )
    return (
        said[0] not in _LEANING
        and said[0] not in _CALLS
        and (has_verb or not needs_verb or not in_english(sentence))
    )
