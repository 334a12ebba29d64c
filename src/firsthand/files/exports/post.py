"""What every platform's mapping gives, and the few tools that the mappings share.

A mapping never raises: a part that is missing or of the wrong type is blank.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from firsthand.files.tables.schema import normal
from firsthand.files.tables.table import spell

Row = Mapping[str, Any]
"""One record, less its nulls. Its top keys are spelt as in `Export.columns`."""


@dataclass(frozen=True, slots=True)
class Post:
    """A post in the words of an item. All that it links to, reposts or quotes is an address in `content`."""

    id: str
    content: str
    author: str
    time: Any  # as the export wrote it, so with its zone
    url: str = ""
    title: str = ""
    thread: str = ""
    parent: str = ""  # the key of the post that it replies to, or shares without an address
    original: str = ""  # the key of the post that it reposts or quotes
    credited: str = ""  # whose post that is; set for a repost alone
    written: Any = None  # when the reposted post was, as the export wrote it
    publisher: str = ""  # the platform, where the address would pass for a publisher's
    key: str = ""  # by which other posts name it, if not by its id
    mark: str = ""  # by which reposts name it, if not by its key


@dataclass(frozen=True, slots=True)
class Export:
    """One platform's format. `text`, `author` and `time` tell the user where those were found."""

    name: str
    columns: str  # all that `fits` and `post` read, with spaces between
    fits: Callable[[Row], bool]
    post: Callable[[Row], Post]
    text: str
    author: str
    time: str

    @property
    def spellings(self) -> dict[str, str]:
        return {normal(column): column for column in self.columns.split()}


def at(value: Any, path: str) -> Any:
    """What stands at a dotted path, whether objects are nested or a table has flattened them."""
    if isinstance(value, Mapping) and path in value:
        return value[path]
    for step in path.split("."):
        value = value.get(step) if isinstance(value, Mapping) else None
    return value


def text_at(value: Any, *paths: str) -> str:
    """The first of these that holds text or a number."""
    found = (at(value, path) for path in paths)
    texts = (spell(each).strip() for each in found if not isinstance(each, Mapping | list))
    return next(filter(None, texts), "")


def objects_at(value: Any, path: str) -> list[Row]:
    found = at(value, path)
    return [each for each in found if isinstance(each, Mapping)] if isinstance(found, list) else []


def with_links(text: str, links: Iterable[str]) -> str:
    """The text, and after it each address that it does not hold already."""
    held = set(text.split())
    return " ".join(filter(None, [text, *(link for link in dict.fromkeys(links) if link not in held)]))


_BLOCKS = ("p", "br", "div", "li", "blockquote", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_BLANK_LINES = re.compile(r"\n\s+")


def without_markup(markup: str) -> str:
    """HTML as its words, with each link's address after them. A link to a tag or an account cites nothing."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    tree = etree.fromstring(b"<body>" + markup.replace("\0", "").encode(errors="replace"), parser)
    etree.strip_elements(tree, "script", "style", with_tail=False)
    pieces: list[str] = []
    opened: list[int] = []
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        gap = "\n" if element.tag in _BLOCKS else ""
        if event == "start":
            opened.append(len(pieces))
            pieces += [gap, element.text or ""]
            continue
        start, target = opened.pop(), element.get("href", "")
        if element.tag == "a" and target.startswith(("http://", "https://")):
            shown = "".join(pieces[start:]).strip()
            if not shown.startswith(("#", "@")):
                pieces[start:] = [f" {target} " if shown.rstrip("….") in target else f"{shown} {target} "]
        pieces += [gap, element.tail or ""]
    return _BLANK_LINES.sub("\n", re.sub(" {2,}", " ", "".join(pieces))).strip()
