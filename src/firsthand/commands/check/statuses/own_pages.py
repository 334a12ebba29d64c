"""Whether a page is a credited party's own: by its title, its host, or the name that it gives itself.

Only the page says so, and it could lie. So this may join two origins, and never shows one.
"""

import re

from firsthand.commands.check.statuses.attribution import squash
from firsthand.commands.check.statuses.evidence import Opened
from firsthand.commands.grade.rule.crediting import is_one_of
from firsthand.pages.page import GIVEN, Page
from firsthand.sources.parties import publisher_key
from firsthand.text.words import listed, words

_HEADING_CHARACTERS, _TITLE_CHARACTERS, _EDGE_CHARACTERS = 150, 300, 20_000
_MOST_NAMES = 8
_NAME = r"(?:[Tt]he )?([A-Z][\w&'’-]{0,30}(?: (?:(?:of|for|and|&) (?:the )?)?[A-Z][\w&'’-]{0,30}){0,6})"
_ITSELF = [
    re.compile(pattern, re.M)
    for pattern in (
        rf"\b(?:[Ww]e(?: at| are|,)|[Hh]ere at|(?:[Oo]ur \w+|[Uu]s) at|(?:Published|Issued) by) {_NAME}",
        rf"\bAt {_NAME},? (?:we|our)\b",
        rf"\b{_NAME} \(\W?(?:[Ww]e|us|our)\b",
        rf"(?:©|\bCopyright)(?!.{{0,80}}(?i:photo|image|picture))[ ©\d,–-]{{0,16}}{_NAME}",
    )
]
_TITLE_PARTS = re.compile(r" [-–—·•»] |[|:]")
# All that a party adds to its name in the title of its own paper.
_OWN_PAPER = frozenset(
    listed(
        "the of for from and on by our about annual quarterly monthly interim year full half "
        "financial impact official report reports review accounts results statement minutes newsletter "
        "bulletin update press news release blog home ltd limited inc plc"
    )
)
_OUTSIDER = re.compile(
    r"\b(?:test|review|investigat|audit|inspect|fact.?check|benchmark|independent|vs\b)", re.I
)


def heading_of(page: Page) -> str:
    """The first line of a page that has no title, unless that line is a sentence."""
    line, _, rest = page.text[: 2 * _HEADING_CHARACTERS].strip().partition("\n")
    is_heading = rest and len(line) <= _HEADING_CHARACTERS and not line.endswith((".", "!", '"', "”"))
    return line if is_heading and not page.title else ""


def names_for_itself(page: Page) -> tuple[str, ...]:
    """As in "we at Acme" and "© Acme"."""
    texts = (page.text[:_EDGE_CHARACTERS], page.text[-_EDGE_CHARACTERS:], page.other_text[-_EDGE_CHARACTERS:])
    found = (name for text in dict.fromkeys(texts) for pattern in _ITSELF for name in pattern.findall(text))
    return tuple(dict.fromkeys(found))[:_MOST_NAMES]


def is_own_page(opened: Opened, party: str, *, credits_another: bool) -> bool:
    """A title that only opens with the name is enough if nothing shows that the page is somebody else's."""
    page, name = opened.page, words(party.removeprefix("the ").removeprefix("The "))
    if not name:
        return False
    if is_one_of(party, opened.own_names) or _is_in_host(name, page.final_url or page.url):
        return True
    title = (page.title or opened.heading)[:_TITLE_CHARACTERS]
    if any(_is_own_title(name, words(part)) for part in _TITLE_PARTS.split(title)):
        return True
    is_anothers = credits_another or page.publisher or page.author or page.doi or _OUTSIDER.search(title)
    return not is_anothers and words(title.removeprefix("The "))[: len(name)] == name


def _is_own_title(name: list[str], title: list[str]) -> bool:
    rest = [word for word in title if word not in name and not any(map(str.isdigit, word))]
    return set(name) <= set(title) and _OWN_PAPER.issuperset(rest) and rest != ["review"]


def _is_in_host(name: list[str], url: str) -> bool:
    """Whether the site's name is the party's first word, or several of its words in their order."""
    site = "" if url.startswith(GIVEN) else publisher_key("", url) or ""
    label = rest = squash(site.partition(".")[0]).removeprefix("the")
    for word in name:
        rest = rest.removeprefix(word.removeprefix("the") if rest == label else word)
    return bool(label) and not rest and label not in name[1:]
