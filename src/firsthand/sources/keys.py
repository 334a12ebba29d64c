"""One key for every spelling of a work. What might tell two works apart is kept.

The scheme, `www.`, mobile and AMP forms, index pages, tracking parameters, parameter order and section
anchors are dropped. The path's case, other parameters, a port and a route after `#` stay. Like headlines in
two sites' addresses do not prove one story, so reprints are left to the `text` link.
"""

import re
from functools import lru_cache
from urllib.parse import unquote

from firsthand.sources.address import MAX_REFERENCE_CHARS, Address, parse_address, public_suffixes, unwrap
from firsthand.sources.identifiers import DOI_PREFIX, doi_key, identifier_key, trim_end
from firsthand.sources.sites import is_platform, site_key

_TRACKING = re.compile(
    r"""(?:utm|mtm|hsa|oly|vero|itm|gad|guce|__twitter)_\w+|wt[._]mc(?:_id)?|mc_[ce]id|amp_(?:js_v|gsa|ct)
    |(?:pk|at|ns)_(?:campaign|medium|source|kwd|mchannel|linkname|fee|custom\d)|(?:g|d|fb|ms|tw|tt|y)clid
    |[gw]braid|srsltid|_hs(?:enc|mi)|__hs\w+|hsctatracking|_ga|_gl|igsh(?:id)?|mkt_tok|mibextid|ref_src|ref_url
    |s_cid|s_kwcid|cmpid|ncid|ocid|icid|smid|smtyp|mbid|xtor|spm|trk|trkinfo|trackingid|guccounter|sc_cid|amp
    |usqp|referrer|referer|casa_token|phpsessid|jsessionid|cfid|cftoken|__cf_chl_\w+|triedredirect|sfnsn""",
    re.I | re.X,
)
# These names select content on some sites, so they go only with a value that is plainly a referrer or a view.
_TRACKING_PAIR = re.compile(
    r"""(?:ref|source|src|via|from)=(?:[\w.-]+\.(?:com|org|net|io|ai|co)|rss|feed|twitter|facebook|linkedin
    |reddit|hn|hackernews|producthunt|newsletter|email|share|social|homepage|ihub)
    |(?:output|outputtype|format|view)=amp|share=(?:twitter|facebook|linkedin|email)|hl=[a-z]{2}(?:[_-]\w+)?""",
    re.I | re.X,
)
_EDITION = re.compile(r"(?:www\d?|m|mobile|amp|wap)\.(?=.+\.)")
_SHARED_DOMAIN_STARTS = ("co.", "com.", "org.", "net.", "ac.", "github.", "gitlab.", "blogspot.")
_HOST_ALIASES = [
    (re.compile(pattern), host)
    for pattern, host in [
        (r"(\w+(?:-\w+)*)\.m\.(wik\w+\.org)", r"\1.\2"),
        (r"(?:edition|us|lite)\.cnn\.com", "cnn.com"),
        (r"(?:old|new|np|i|sh)\.reddit\.com", "reddit.com"),
        (r"(?:[a-z]{2}|web|mbasic|touch)\.(linkedin\.com|facebook\.com|reuters\.com)", r"\1"),
        (r"([\w-]+)\.blogspot\.(?:com?\.)?[a-z]{2,3}", r"\1.blogspot.com"),
        (r"hf\.co", "huggingface.co"),
        (r"google\.(?:com?\.)?[a-z]{2}", "google.com"),
    ]
]
_PATH_NOISE = re.compile(
    r";jsessionid=[^/]*$|/(?:index|default)\.(?:s?html?|php|aspx?)$|(?<=[^/])\.amp(?=(?:\.html)?$)"
    r"|^/amp(?=/.*[-\d])",
    re.I,
)
_AMP_ENDING = re.compile(r"(.*/[^/]*[-\d][^/]*)/amp")
_KEPT_ENCODED = re.compile(r"%(?=2[0356BF]|3[DF]|[01][0-9A-F]|7F)", re.I)
_ROUTE = re.compile(r"!?/.+|!.+|(?!:~:)[\w-]+/.+|(?:id|gid|p|post|article|doc|v)=.+", re.I)
# A platform's home page, search page or community front page lists works and is none.
_LISTING = re.compile(
    r"(?:/(?:search(?:/[^?]*)?|results|scholar|s|home|feed|explore|login|papers|pubmed|pmc|watch|url|abs"
    r"|[rm]/\w+|(?:tag|hashtag|topics)/[^/?]+))?(?:\?.*)?"
)
_MAX_RULE_CHARS = 1024  # rules may backtrack, so a longer path and query is its own key
_DOI_IN_PATH = re.compile(
    r"/(?:doi(?:/(?!suppl)[a-z-]+)?|articles?|chapter|book|content|abstract|pdf|epub|protocol|referenceworkentry"
    rf"|rwe|full|lookup|(?:mono|edit)(?:graph)?)/({DOI_PREFIX}[^?]+)|[?&](?:id|doi)=(?:info:doi/)?({DOI_PREFIX}[^&]+)",
    re.I,
)
_DOI_VIEW = re.compile(
    r"(?:/(?:full|abstract|e?pdf|epub|meta|html|xml|fulltext(?:\.html)?|metrics|references|figures/\d+|tables/\d+)"
    r"|\.pdf)$",
    re.I,
)
# Silverchair's sites put their own article number, and perhaps a title, after the DOI.
_OWN_NUMBER = re.compile(r"(/[\w-]*article[\w-]*/doi/10\.\d+/.+?)/\d{5,}(?:/[^?]*)?(?=\?|$)")
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\((\S+)\)")
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[_*()\[\]#&~.-])")


def source_key(reference: str) -> str | None:
    """The canonical key of the work that a URL or identifier names; None where it names none."""
    return _source_key(reference) if len(reference) <= MAX_REFERENCE_CHARS else None


def tidy_reference(reference: str) -> str:
    """A reference less what Markdown, HTML or quoting left on it."""
    text = reference.strip()
    if link := _MARKDOWN_LINK.fullmatch(text):
        text = link[1]
    elif text.startswith(("<", '"', "'", "(", "[")):
        text = trim_end(text[1:]).strip()
    return _MARKDOWN_ESCAPE.sub("", text).replace("&amp;", "&")


def tidy_host(host: str) -> str:
    """A host less its `www.`, mobile or regional form."""
    while (edition := _EDITION.match(host)) and _is_site(host[edition.end() :]):
        host = host[edition.end() :]
    for pattern, alias in _HOST_ALIASES:
        if match := pattern.fullmatch(host):
            return match.expand(alias)
    return host


@lru_cache(maxsize=8192)
def _source_key(reference: str) -> str | None:
    text = tidy_reference(reference)
    if key := identifier_key(text):
        return key
    address = parse_address(unwrap(text))
    return _address_key(address) if address else None


def _address_key(address: Address) -> str | None:
    host, query = tidy_host(address.host), _tidy_query(address.query)
    target = _tidy_path(address.path) + query
    if len(target) <= _MAX_RULE_CHARS:
        decoded = "/" + target.replace("%2F", "/").removeprefix("/")
        if key := site_key(host, decoded) or _embedded_doi(decoded):
            return key
    if is_platform(host) and _LISTING.fullmatch(target):
        return None
    port = f":{address.port}" if address.port not in ("", "80", "443") else ""
    route = _decode(address.fragment.partition(":~:")[0]).rstrip("/")
    return host + port + target + (f"#{route.lstrip('!')}" if _ROUTE.fullmatch(route) else "")


def _is_site(host: str) -> bool:
    """False for `co.uk` or `github.io`, where a label such as `amp` is the site's own name."""
    maybe_suffix = host.count(".") == 1 and host.startswith(_SHARED_DOMAIN_STARTS)
    return not maybe_suffix or bool(public_suffixes()(host).domain)


def _tidy_path(path: str) -> str:
    path = _PATH_NOISE.sub("", _decode(path).rstrip("/")).rstrip("/")
    article = path.endswith("/amp") and _AMP_ENDING.fullmatch(path[-300:])
    return path.removesuffix("/amp") if article else path


def _tidy_query(query: str) -> str:
    pairs = (_decode(pair.replace("+", "%20")) for pair in query.split("&") if pair)
    kept = [p for p in pairs if not (_TRACKING.fullmatch(p.partition("=")[0]) or _TRACKING_PAIR.fullmatch(p))]
    kept.sort(key=lambda pair: pair.partition("=")[0])
    return "?" + "&".join(kept) if kept else ""


def _decode(part: str) -> str:
    """Undo percent-encoding, except of characters that would change how the address is split."""
    if "%" not in part:
        return part
    upper = re.sub(r"%[0-9a-f]{2}", lambda escape: escape[0].upper(), part, flags=re.I)
    try:
        return unquote(_KEPT_ENCODED.sub("%25", upper), errors="strict")
    except UnicodeDecodeError:
        return upper


def _embedded_doi(target: str) -> str | None:
    if "10." not in target or "type=supplementary" in target:
        return None
    match = _DOI_IN_PATH.search(_OWN_NUMBER.sub(r"\1", target))
    return doi_key(unquote(_DOI_VIEW.sub("", match[1] or match[2]))) if match else None
