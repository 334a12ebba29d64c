"""Which logins, git names and e-mail addresses are one person, and the links that moderators record.

A commit's author is written as git writes it, `Name <address>`. The address tells people apart, since many
share a name such as `root`. A name decides only where there is no address, or where a moderator linked it.

In any letter case, an author is the first of these that applies:

1. the account that the address is linked to;
2. the login in a no-reply address;
3. the account that the name is linked to;
4. an owner or pusher of that name, if the name is used with one address only;
5. an unlinked author, known by the address, or by name and address for one such as `root@localhost`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from firsthand.errors import InputError, NotAllowedError
from firsthand.ledger.history.entries import PlannedChanges
from firsthand.ledger.history.events import Event, WeightChange

IDENTITY = "identity"
MAX_ALIAS_CHARACTERS = 320

Links = Mapping[str, Event]
"""The last link or unlink of each git name and address, by its folded spelling."""

_AUTHOR = re.compile(r"([^<>]*)<([^<>]*)>")
_NO_REPLY = re.compile(
    r"(?:\d+\+)?([^@]+)@(?:users\.noreply\.github\.com|noreply\.[^@]+)|\d+-([^@]+)@users\.noreply\.gitlab\.com"
)
# What git makes up or suggests where no address is set, and what services give to everyone.
_NOBODYS = re.compile(r"[^@]*|.*@[^.]*|.*\.(localdomain|\(none\))|you@example\.com|no-?reply@.*")


@dataclass(frozen=True, slots=True)
class Person:
    """One identity. It is `linked` if a host, a no-reply address or a moderator ties it to a login."""

    key: str
    name: str
    linked: bool

    @property
    def label(self) -> str:
        return self.name if self.linked else f"{self.name} (unlinked)"


def author(name: str, address: str) -> str:
    return f"{name} <{address}>" if address and address != name else name


def halves(who: str) -> tuple[str, str]:
    """The name and the address, as written. Either may be empty."""
    if found := _AUTHOR.fullmatch(who.strip()):
        return found[1].strip(), found[2].strip()
    return ("", who.strip()) if "@" in who and " " not in who.strip() else (who.strip(), "")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def spellings(*names: str) -> frozenset[str]:
    """All that these people are called: the whole, each half, and the login in a no-reply address."""
    found = set()
    for whole in map(fold, names):
        name, address = halves(whole)
        found |= {whole, name, address, _login_in(address)}
    return frozenset(found - {""})


def resembles(login: str, who: str) -> bool:
    """Whether a login is made from this author's address or name, as `jdoe` and `jane.doe` are."""
    name, address = halves(fold(who))
    words, forms = _letters(name), {"".join(_letters(address.partition("@")[0].partition("+")[0]))}
    if words:
        first, last = words[0], words[-1]
        forms |= {first, last, "".join(words)}
        forms |= {form for a, b in ((first, last), (last, first)) for form in (a + b, a[0] + b, a + b[0])}
    return "".join(_letters(fold(login).partition("@")[0])) in forms - {""}


def _letters(text: str) -> list[str]:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return re.findall(r"[^\W\d_]+", plain)


def _login_in(address: str) -> str:
    found = _NO_REPLY.fullmatch(address)
    return found[1] or found[2] if found else ""


class Identities:
    """Tells these authors, and these logins that a host vouches for, apart."""

    def __init__(self, links: Links, authors: Iterable[str] = (), logins: Iterable[str] = ()) -> None:
        self._accounts = {alias: str(e.payload["account"]) for alias, e in links.items() if e.weight > 0}
        self._logins = {fold(login): login for login in sorted(logins, reverse=True)}
        everyone = sorted({*authors, *self._logins.values()})
        self._bare = {fold(who) for who in everyone if not halves(who)[1]}
        self._addresses: defaultdict[str, set[str]] = defaultdict(set)  # by name
        for name, address in map(halves, map(fold, everyone)):
            self._addresses[name].update(filter(None, [address]))
        # An address joins a login or an author with no address, if it is the only one under that name.
        self._joined = {
            min(addresses): name
            for name, addresses in sorted(self._addresses.items())
            if len(addresses) == 1 and name in self._bare
        }
        self._first: dict[str, str] = {}  # by key
        self._namesakes: defaultdict[str, set[str]] = defaultdict(set)
        for who in everyone:
            self._first.setdefault(self._key(who), who)
            self._namesakes[fold(halves(who)[0])].add(self._key(who))
            if login := self._login(who):
                self._namesakes[fold(login)].add(fold(login))
                self._logins[fold(login)] = self.account(who) or self._logins.get(fold(login), login)

    def account(self, who: str) -> str:
        """The account that a moderator linked this author to, if any. The address outranks the name."""
        name, address = halves(fold(who))
        return self._accounts.get(address) or self._accounts.get(_login_in(address) or name, "")

    def person(self, who: str) -> Person:
        key = self._key(who)
        if login := self._logins.get(key) or self._login(who):
            return Person(key, login, linked=True)
        first = self._first.get(key, who)
        name = halves(first)[0]
        return Person(key, name if name and len(self._namesakes[fold(name)]) < 2 else first, linked=False)

    def possibly(self, people: Collection[str]) -> frozenset[str]:
        """Every spelling that may be one of these people. It errs on the wide side, to bar a party."""
        found = set(spellings(*people))
        found |= {fold(self._accounts[each]) for each in found & self._accounts.keys()}
        return frozenset(found | {alias for alias, login in self._accounts.items() if fold(login) in found})

    def _login(self, who: str) -> str:
        return self.account(who) or _login_in(halves(fold(who))[1])

    def _key(self, who: str) -> str:
        if login := self._login(who):
            return fold(login)
        name, address = halves(fold(who))
        if address and not _NOBODYS.fullmatch(address):
            return self._joined.get(address, address)
        return name if not address or self._joined.get(address) == name else fold(who)


def plan_link(
    links: Links, login: str, aliases: Iterable[str], reason: str, logins: Collection[str]
) -> PlannedChanges:
    """`logins` are those of every account: one account cannot be made a name of another."""
    plan, others = PlannedChanges(), set(map(fold, logins)) - {fold(login)}
    for key, alias in _aliases(aliases).items():
        holder = _holder(links, key)
        if key in others:
            raise InputError(f"{alias} is the login of another account", hint="Link the author's address.")
        if holder and fold(holder) != fold(login):
            raise InputError(f"{alias} is linked to {holder}", hint="Unlink it from that account first.")
        if holder:
            plan.note("unchanged", alias)
        else:
            plan.note("linked", alias, _change(login, alias, 1, reason))
    return plan


def plan_unlink(links: Links, login: str, aliases: Iterable[str], reason: str, by: str) -> PlannedChanges:
    """A moderator who could shed a link could then resolve their own dispute."""
    if fold(login) in Identities(links).possibly([by]):
        raise NotAllowedError(
            f"{by} may not unlink a name from their own account", hint="Another moderator must do this."
        )
    plan = PlannedChanges()
    for key, alias in _aliases(aliases).items():
        if key not in links or fold(links[key].payload["account"]) != fold(login):
            raise InputError(f"{alias} is not linked to {login}")
        if _holder(links, key):
            plan.note("unlinked", alias, _change(login, alias, -1, reason))
        else:
            plan.note("unchanged", alias)
    return plan


def _holder(links: Links, key: str) -> str:
    return str(links[key].payload["account"]) if key in links and links[key].weight > 0 else ""


def _change(login: str, alias: str, weight: int, reason: str) -> WeightChange:
    payload = {"account": login, "alias": alias, "reason": reason}
    return WeightChange(IDENTITY, ("", fold(alias), fold(login)), weight, payload)


def _aliases(given: Iterable[str]) -> dict[str, str]:
    """By folded spelling. Of `Name <address>` the address is taken, since others may have the name."""
    found = {}
    for text in given:
        name, address = halves(" ".join(text.split()))
        alias = address or name
        if not (0 < len(alias) <= MAX_ALIAS_CHARACTERS and alias.isprintable()) or set(alias) & set("<>"):
            raise InputError(f"{text[:100]!r} is not a git name or an e-mail address")
        found[fold(alias)] = alias
    if not found:
        raise InputError("no git name or e-mail address was given")
    return found
