"""Accounts: the one in a platform's address, a generic one such as `admin`, and those that a text credits.

One name on two platforms is taken for one author. A subreddit or a Facebook group has no account, since
anyone can write there. The cues for a credited @name are mostly English.
"""

import re
from urllib.parse import unquote

from firsthand.sources.address import Address, domains_of, parse_address, unwrap
from firsthand.sources.keys import tidy_host, tidy_reference
from firsthand.sources.parties import party_key, party_keys, publisher_key
from firsthand.sources.scanning import mentions

_NAME = r"([^/?&@]+)"
_FIRST = f"/@?{_NAME}"
# Anyone can write in a repository's issues, so those are not its owner's words.
_OWNER = rf"/(?:orgs/)?{_NAME}(?![^/?])(?!/[^/]+/(?:-/)?(?:issues|pull|pulls|discussions|merge_requests)\b)"
_PATHS = {
    "x.com twitter.com dev.to soundcloud.com twitch.tv pinterest.com": _FIRST,
    "instagram.com": f"(?:/stories)?{_FIRST}",
    "medium.com tiktok.com threads.net threads.com substack.com": f"/@{_NAME}",
    "github.com gitlab.com codeberg.org bitbucket.org": _OWNER,
    "raw.githubusercontent.com gist.githubusercontent.com": _FIRST,
    "huggingface.co hf.co": rf"(?:/datasets|/spaces|/blog)?{_OWNER}(?=/[^/?])",
    "youtube.com": f"/(?:@|c/|user/|channel/){_NAME}",
    "bsky.app quora.com": f"/profile/{_NAME}",
    "t.me telegram.me": f"(?:/s|/c)?{_FIRST}",
    "reddit.com": f"/(?:u/|user/|r/u_){_NAME}",
    "facebook.com": rf"(?:/\w+\.php\?(?:[^&]*&){{0,9}}?id=|/people/[^/]+/|/(?:pg/|p/)?){_NAME}",
    "linkedin.com": r"/(?:in|company|posts)/([^/?_]+)",
    "weibo.com": r"(?:/u)?/(\d+)",
    "vk.com": r"/wall(-?\d+)_",
}
_PATH_OF = {host: re.compile(path) for hosts, path in _PATHS.items() for host in hosts.split()}
_NO_ACCOUNT = re.compile(
    r"""i|p|s|c|tv|reels?|home|search|explore|hashtag|tags?|t|intent|share|sharer|login|about|help|settings
    |watch|groups|events|pages|photos?|videos?|stories|story|notes|marketplace|pin|joinchat|\+.*|.*\.php
    |topics|trending|features|sponsors|collections|advisories|apps|user-attachments|directory|statuses
    |docs|papers|blog|datasets|spaces""",
    re.X,
)
_PLATFORM_OWN = frozenset({"docs", "help", "support", "about", "blog", "developer", "developers", "policy"})
# Mastodon runs on any host, and is known by its posts' addresses. A short number must end the address and be
# no year, since a news site may file articles under /@name/2024/ or /@name/12-headline.
_MASTODON = re.compile(
    rf"""/(?:@|users/(?=[^/]+/(?:statuses/|\d{{17}}))){_NAME}(?:@([\w.-]+))?/
    (?:(?:statuses/)?\d{{17,19}}(?!\d)
    |(?:statuses/[\dA-Z]+|(?!(?:19|20)\d\d\b)\d+)(?:/embed|/activity)?/?$)""",
    re.X,
)
_STATUS = re.compile(rf"/@?{_NAME}/status(?:es)?/\d+/?$")  # X's form, which other platforms copy
_ON_ANY_HOST = re.compile("/@|/users/|/status")
_MAY_HOLD_ACCOUNT = re.compile("|".join([*map(re.escape, _PATH_OF), _ON_ANY_HOST.pattern]))
_GENERIC = re.compile(r"(?:site ?)?admin(?:istrator|istrador|istrateur)?|webmaster|moderator|root|sysop")

_HANDLES = re.compile(r"@[\w.@-]{0,99}\w(?:(?:,? |, and | and | & )@[\w.@-]{0,99}\w){0,9}")
_CREDIT_REACH = 24
_CREDIT_BEFORE = re.compile(
    r"""(?:\b(?:rt|mt|qt|via|vía|h/t|ht|hat[ -]tip(?:\ to)?|according\ to|per|citing|cites|quoting
    |según|selon|laut|(?:re-?post(?:ed|ing)?|retweet(?:ed|ing)?|stolen|copied)(?:\ from)?|courtesy(?:\ of)?
    |(?:reported|spotted|posted|shared|found|noted|filmed|photo|video|report|story|scoop|thread|data
    |analysis|study|research)\ (?:by|from))|\b(?:sources?|credits?|src):|\bcredits?\ to
    |[,"”]\ (?:says|reports|writes)|[📷📸🎥])[:.]?\ {0,2}$""",
    re.X | re.I,
)
_CREDIT_AFTER = re.compile(
    r"""\ (?:(?:has|have|is|just|first|also|now)\ ){0,2}(?:report(?:s|ed|ing)(?!\ of\b)|says|said
    |writes|wrote|found|confirm(?:s|ed)|reveal(?:s|ed)|claim(?:s|ed)|tweeted|posted|announce[sd]
    |show(?:s|ed)|point(?:s|ed)\ out)\b
    |['’]s\ (?:\w+\ )?(?:report|reporting|story|scoop|post|thread|tweet|analysis|study|data|findings?)\b""",
    re.X | re.I,
)


def authors_and_publisher(author: str, publisher: str, url: str) -> tuple[tuple[str, ...], str | None]:
    """An item's author keys, sorted, with the account in its address, and its publisher's key."""
    address = _address(url) if _MAY_HOLD_ACCOUNT.search(url.lower()) else None
    account = _account_at(address) if address else None
    names = {*party_keys(author), *party_keys(account or "")}
    for name in (author, account or ""):
        if is_generic(name):
            site = _address(url)
            place = tidy_host(site.host) if site else publisher_key(publisher, "")
            names -= {party_key(name)}
            names.add(f"{_bare(name)} on {place}" if place else _bare(name))
    return tuple(sorted(names)), publisher_key(publisher, "" if account or _is_mastodon(publisher) else url)


def publishing_site(url: str, publisher: str = "") -> str | None:
    """The key of the site that published an address. A server that only hosts the account is none."""
    address = _address(url) if _ON_ANY_HOST.search(url) else None
    is_hosted = _is_mastodon(publisher) or (address and _server_account(address))
    return None if is_hosted else publisher_key("", url)


def _is_mastodon(publisher: str) -> bool:
    return publisher.casefold() == "mastodon"


def is_generic(author: str) -> bool:
    """Whether every site has an account of this name, so that it is one author only within a site."""
    return _GENERIC.fullmatch(_bare(author)) is not None


def credited_handles(text: str, handles: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a text's handles that it credits or reposts. It only addresses the others."""
    credited = [
        found[0]
        for found in (_HANDLES.finditer(text) if handles else ())
        if _CREDIT_AFTER.match(text, found.end())
        or _CREDIT_BEFORE.search(text, max(0, found.start() - _CREDIT_REACH), found.start())
    ]
    return tuple(sorted({*mentions(" ".join(credited), "@").handles} & {*handles})) if credited else ()


def _bare(name: str) -> str:
    return name.strip().lower().removeprefix("by ").removeprefix("@")


def _address(url: str) -> Address | None:
    return parse_address(unwrap(tidy_reference(url))) if url else None


def _account_at(address: Address) -> str | None:
    host, path = tidy_host(address.host), unquote(address.path)
    label, _, parent = host.partition(".")
    if label in _PLATFORM_OWN and parent in _PATH_OF:
        return None
    if parent == "medium.com" and label != "link":
        return label
    for domain in (host,) if parent == "substack.com" else domains_of(host):
        if domain in _PATH_OF:
            found = _PATH_OF[domain].match(f"{path}?{address.query}")
            return found[1] if found and not _NO_ACCOUNT.fullmatch(found[1].lower()) else None
    return _server_account(address)


def _server_account(address: Address) -> str | None:
    host, path = tidy_host(address.host), unquote(address.path)
    if found := _MASTODON.match(path):
        return f"{found[1]}@{found[2] or host}"
    found = None if host in _PATH_OF else _STATUS.match(path)
    return f"{found[1]}@{host}" if found and not _NO_ACCOUNT.fullmatch(found[1].lower()) else None
