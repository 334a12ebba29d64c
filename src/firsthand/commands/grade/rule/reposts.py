"""What a repost shows: whom the reposted text itself credits, by way of the account that wrote it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from firsthand.commands.grade.rule.backing import Backing, Ground, How, read_backing
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.commands.grade.rule.link_evidence import excerpt
from firsthand.sources.identifiers import is_primary
from firsthand.text.parties import is_named_in, looks_like_a_person
from firsthand.text.words import listed, words

_LABEL = re.compile(r"\W{0,8}((?:[A-Z][\w.'’-]{1,24} ){0,3}[A-Z][\w'’-]{1,24}): ")
_HEADINGS = frozenset(
    listed(
        """breaking news new just now update updated developing exclusive alert urgent watch listen read live
        video photo photos thread report reports source sources study poll opinion analysis editorial reminder
        icymi fyi psa confirmed official latest more today tonight warning important note fact flashback quote
        rumor rumour unconfirmed correction scoop wow rt"""
    )
)
_SPEAKER_WEIGHT = 0.8


def repost_backing(text: str, account: str, claim: str, *, mixed: bool) -> Backing:
    """A repost has no evidence of its own. If its text credits nobody else, it rests on the `account`."""
    before, _, last = text.rpartition(" ")
    text = before if last.startswith("http") else text  # the original's address
    read = read_backing(text, claim, mixed=mixed)
    account_itself = Ground(How.REPORT, 1, "", (account,), leads=True)
    best = next((each for each in read.grounds if each.founds), None)
    if best and not best.chain:  # its writer saw it, or has sources
        return Backing((account_itself,))
    passed_on = [
        replace(each, chain=(*each.chain, account))
        for each in (*read.grounds, *_speaker(text, claim, is_credited=bool(best and _is_a_party(best))))
        if _is_a_party(each) and not is_one_of(account, (each.chain[0], *each.also))
    ]
    if not any(each.founds for each in passed_on):
        return Backing((account_itself, *passed_on), read.quotations)
    # As the outlet, the account keeps its posts one origin, whomever each credits.
    return Backing(tuple(passed_on), read.quotations, outlet=account, subject=read.subject)


def _is_a_party(ground: Ground) -> bool:
    """Unnamed officials are none, and nor is a link to another post."""
    if ground.how is How.WORK:
        return bool(ground.also) or is_primary(ground.chain[0]) or ground.chain[0].startswith("name:")
    return bool(ground.chain) and ground.how is not How.OFFICE


def _speaker(text: str, claim: str, *, is_credited: bool) -> Iterator[Ground]:
    """The name in "MAYOR LUND: …". A label that may be a place or a topic can only join an origin."""
    while (label := _LABEL.match(text)) and not _HEADINGS.isdisjoint(words(label[1].lower())):
        text = text[label.end() :]
    if label and not is_credited:
        name = label[1]
        speaks = name.isupper() or looks_like_a_person(name)
        founds = '"' in text or "“" in text or (speaks and not is_named_in(name, claim))
        yield Ground(How.STATEMENT, _SPEAKER_WEIGHT, excerpt(text), (name,), founds=founds, leads=True)
