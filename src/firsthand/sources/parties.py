"""Keys for authors, publishers and funders. Nobody in particular has no key.

A leading "By", `@` or `u/` is no part of a name, but other punctuation is: `bot_1` and `bot1` are two.
"Ada Lund, Bo Berg" is two people and "Lund, Ada" is one. A well-known outlet and its site have one key.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from firsthand.sources.address import domains_of, parse_address, public_suffixes, unwrap
from firsthand.sources.keys import tidy_host, tidy_reference
from firsthand.sources.names import originator_key
from firsthand.sources.sites import BLOG_HOSTS, PLATFORMS, is_platform
from firsthand.text.credit_words import outlet_site

_NOBODY = re.compile(
    r"""(?:the\ |an?\ |our\ )?(?:anon(?:ymous|yme?|imo)?(?:\ (?:user|author|coward|donor))?|unknown(?:\ \w+)?
    |staff(?:\ (?:writers?|reporters?|reports?))?|editor(?:s|ial(?:\ (?:staff|team
    |board))?)?|news\ ?(?:desk|room)
    |n[/.]?a|n\.d|none(?:\ (?:declared|reported|stated|listed))?
    |null|nil|nan|undefined|deleted(?:\ user)?|removed|redacted
    |admin(?:istrator)?|webmaster|guest(?:\ (?:author|post|writer))?|user|author
    |contributor|correspondent|team
    |various(?:\ authors)?|others?|et\ al|tb[ad]|un(?:specified|disclosed|attributed
    |named|funded)|self(?:.funded)?
    |no\ (?:author|name|publisher|funder|(?:external\ )?funding)|not\ (?:applicable
    |available|stated|specified|known|reported|disclosed|declared|provided|given|listed|funded|found)
    |匿名|佚名|未知|аноним)""",
    re.X,
)
_LEAD_IN = re.compile(r"^(?:(?:written |posted )?by:? )?(?:@|/?u/)?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad")) | {ord("’"): "'"}
_SEPARATOR = re.compile(r"[;|\n；]")
_COMMA = re.compile(r", ?(?:and )?")
_COMMA_OR_AND = re.compile(r",? and |, ?")
_ROLE = re.compile(
    r"(?:\w+ ){0,2}(?:editor|writer|reporter|correspondent|columnist|contributor)|ph\.?d|m\.?d|et al"
)
_FUNDER = re.compile(
    r"nih|nsf|darpa|nasa|erc|ukri|epsrc|dfg|nserc|jsps|nsfc|usaid"
    r"|.+ (?:foundation|trust|fund|council|university)|(?:\w+ )?(?:institutes?|university) (?:of|for) .+"
)
_INSTITUTION = re.compile(
    r"\b(?:of|for|the|foundation|fund|trust|institutes?|university|college|school"
    r"|council|cent(?:er|re)s?|agency"
    r"|department|ministry|office|administration|association|society|commission"
    r"|committee|board|bureau|services?"
    r"|research|sciences?|health|news|report|press|media|group|company|partners"
    r"|program(?:me)?|inc|ltd|llc|co|times|post|journal|new|united)\b"
)
_PARTICLE = re.compile(r"(?:van|von|de|del|della|da|di|dos|le|la|al|el|st\.?) ")
_PLATFORM_NAMES = frozenset(
    {domain.split(".")[-2] for domain in PLATFORMS | BLOG_HOSTS if domain.count(".") == 1}
    | {
        "pubmed",
        "pubmedcentral",
        "pmc",
        "ncbi",
        "hackernews",
        "bluesky",
        "telegram",
        "blogger",
        "githubpages",
    }
    | {
        "x(twitter)",
        "twitter/x",
        "x/twitter",
        "x(formerlytwitter)",
        "arxivpreprint",
        "ieee",
        "ieeexplore",
        "acm",
    }
    | {
        "springernature",
        "springerlink",
        "taylorandfrancis",
        "sage",
        "frontiers",
        "wileyonlinelibrary",
        "cision",
    }
    | {"internetarchive", "waybackmachine", "googlescholar", "googlenews", "yahoonews", "yahoofinance"}
)


@lru_cache(maxsize=16_384)
def party_key(name: str) -> str | None:
    """One key for a name in any case, spacing or Unicode form. Punctuation inside it is kept."""
    key = " ".join(unicodedata.normalize("NFKC", name).translate(_INVISIBLE).casefold().split())
    key = _LEAD_IN.sub("", key).rstrip(".,; ").replace(" & ", " and ")
    if not key.strip("-–—_?*/ ") or _NOBODY.fullmatch(key.strip("[]()<>#\"'. ")):
        return None
    return key


def party_keys(cell: str) -> tuple[str, ...]:
    """The distinct keys, sorted, of a cell that may list several parties."""
    listed = filter(None, map(party_key, _SEPARATOR.split(cell)))
    return tuple(sorted({key for entry in listed for key in _split_list(entry)}))


def publisher_key(publisher: str, url: str) -> str | None:
    """The named publisher, else the site of `url`. A platform is no publisher."""
    return _named_publisher(publisher) or _site_of(url)


def own_credits(party: str, credited: Mapping[str, list[str]]) -> list[str]:
    """The credits, out of `credits_by_label`, that name the author, publisher or site with this key."""
    name = originator_key(party.removesuffix(" staff").split())
    labels = {_label(name)}
    if "." in name and " " not in name:
        labels.add(_label(name.partition(".")[0]))
    return [key for label in sorted(labels) for key in credited.get(label, ())]


def credits_by_label(credits: Iterable[str]) -> dict[str, list[str]]:
    """Credits under the form that their names take in a site's address."""
    found: dict[str, list[str]] = {}
    for key in sorted(set(credits)):
        found.setdefault(_label(key), []).append(key)
    return found


def _label(name: str) -> str:
    return re.sub("[ -]", "", name.replace(" & ", " and "))


def _split_list(entry: str) -> list[str]:
    """Split at commas and "and" only where every part is a whole name by itself."""
    if "," not in entry and " and " not in entry:
        return [entry]
    for separator in (_COMMA_OR_AND, _COMMA):
        parts = [
            key for part in separator.split(entry) if (key := party_key(part)) and not _ROLE.fullmatch(key)
        ]
        if parts and all(_is_full_name(part) or _FUNDER.fullmatch(part) for part in parts):
            return parts
    return [entry]


def _is_full_name(part: str) -> bool:
    return 1 <= part.count(" ") <= 3 and not _PARTICLE.match(part) and not _INSTITUTION.search(part)


@lru_cache(maxsize=4096)
def _named_publisher(publisher: str) -> str | None:
    name = party_key(publisher)
    if name is None or name.replace(" ", "") in _PLATFORM_NAMES:
        return None
    if " " not in name and parse_address(name):
        return _site_of(name)
    return outlet_site(name) or name.removeprefix("the ")


def _site_of(url: str) -> str | None:
    address = parse_address(unwrap(tidy_reference(url))) if url else None
    if address is None:
        return None
    if address.host == "open.substack.com" and (blog := re.match(r"/pub/([\w-]+)", address.path)):
        return f"{blog[1].lower()}.substack.com"
    return _site_of_host(address.host)


@lru_cache(maxsize=16_384)
def _site_of_host(host: str) -> str | None:
    host = tidy_host(host)
    if is_platform(host):
        return None
    for domain in domains_of(host):
        if domain.partition(".")[2] in BLOG_HOSTS:
            return domain
    if host.endswith((".example", ".test", ".example.com", ".example.org", ".example.net")):
        return host
    site = public_suffixes()(host).top_domain_under_public_suffix or host
    return outlet_site(site) or site
