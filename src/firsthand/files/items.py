"""Tables to items. Every row that is read becomes an item, and whatever was guessed is in the warnings."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any

from firsthand.columns import BASIS, ROOT, ROOT_COLUMNS, SOURCE, one_spelling
from firsthand.errors import InputError
from firsthand.files.exports.recognition import Exports, declare_reposts
from firsthand.files.tables.grid import some_rows
from firsthand.files.tables.reader import Inputs, read_tables
from firsthand.files.tables.records import collector_paused
from firsthand.files.tables.schema import Field, PageReader, Schema, normal, quoted
from firsthand.files.tables.spread import SpreadReader
from firsthand.files.tables.table import BLANK_CELLS, Linked, Table, other_columns, settle_ids
from firsthand.files.tables.times import DateOrder, parse_times, require_sure_order
from firsthand.model import Item, Items, Progress, ReadAs, Stance, no_progress
from firsthand.parallel.work import Runner, Spread

_STANCE_WORDS = {
    Stance.FOR: "for pro support supports supporting supported agree agrees favor favour confirms yes true "
    "positive + +1 1",
    Stance.AGAINST: "against con contra anti oppose opposes opposing opposed refute refutes refuting refuted "
    "contradict contradicts contradicting disagree disagrees deny denies disputes no false negative -1",
    Stance.NEUTRAL: "neutral mixed neither unclear unrelated off off-topic "
    "discuss discusses comment query nei 0",
}
_STANCES: dict[str, Stance | None] = {
    **dict.fromkeys(BLANK_CELLS),
    **{word: stance for stance, words in _STANCE_WORDS.items() for word in words.split()},
    **{"in favor": Stance.FOR, "in favour": Stance.FOR, "not enough info": Stance.NEUTRAL},
}
_CLOCK = re.compile(r"\s*\d\d?:\d\d[\d:.+ -]*[A-Za-z. ]{0,9}")


def follow_links(table: Table, may_borrow: bool) -> None:
    """In a spreadsheet an item's address is often behind a label, or behind its title."""
    if Linked in map(type, table.columns.get("url", ())):
        table.columns["url"] = [getattr(cell, "target", cell) for cell in table.columns["url"]]
    elif may_borrow and "url" not in table.columns and Linked in map(type, table.columns.get("title", ())):
        table.columns["url"] = [getattr(cell, "target", None) for cell in table.columns["title"]]
        table.warn("read the links behind the titles as url; ignore them with --column url=")


def join_day_and_clock(table: Table) -> None:
    """Many exports keep the day in `date` and only the time of day in `time`."""
    if "time" not in table.columns or table.columns.get("date") in (None, table.columns["time"]):
        return
    clocks = table.trimmed("time")
    if any(clocks) and all(map(_CLOCK.fullmatch, filter(None, clocks))):
        days = [day.removesuffix("T00:00:00") for day in table.trimmed("date")]
        table.columns["time"] = [day and f"{day} {clock}" for day, clock in zip(days, clocks, strict=True)]


def read_as_v3(table: Table) -> None:
    for name in ("thread", "source_id"):
        table.text(name)  # refuses what is nested too deep for `str`
    pairs = zip(table.cells("thread"), table.cells("source_id"), strict=True)
    table.columns["thread"] = [str(thread or source_id or "") for thread, source_id in pairs]
    for name in ("content", "title"):
        table.columns[name] = [cell or "" for cell in table.cells(name)]


def thread_ids(table: Table) -> list[str]:
    if "source_id" not in table.columns:
        return table.trimmed("thread")
    pairs = zip(table.trimmed("thread"), table.trimmed("source_id"), strict=True)
    return [thread or source_id for thread, source_id in pairs]


def stances(table: Table, lenient: bool) -> list[Stance | None]:
    words = table.trimmed("stance")
    meanings = {}
    for word in dict.fromkeys(words):
        plain = " ".join(unicodedata.normalize("NFKC", word).lower().replace("_", " ").rstrip(".!").split())
        if plain in _STANCES:
            meanings[word] = _STANCES[plain]
        elif not lenient:
            raise InputError(
                f"{table.where(words.index(word))}: {quoted(word)} is not a stance",
                hint="Write for, against, neutral or nothing, or ignore the column with --column stance=",
            )
    if unknown := [index for index, word in enumerate(words) if word not in meanings]:
        place = some_rows([table.rows[index] for index in unknown])
        table.warn(f"{place}: {quoted(words[unknown[0]])} is not a stance; read as blank")
    return list(map(meanings.get, words))


_NESTED = "provenance"
_ROOT_KEYS = (normal(ROOT), "root", "authority")


def declaring_fields(*, keep_all: bool) -> tuple[Field, ...]:
    names = (BASIS, SOURCE) if keep_all else (BASIS, SOURCE, ROOT, _NESTED)
    aliases = {ROOT: ROOT_COLUMNS[1:]}
    return tuple(Field(name, aliases.get(name, ()), shares=True) for name in names)


def with_declarations(
    others: Mapping[str, list[str]], tables: Sequence[Table], schema: Schema
) -> dict[str, list[str]]:
    """The other columns with these. Where all are kept, they are there already unless the user chose one."""
    names = [name for name in (BASIS, SOURCE, ROOT) if name in schema.chosen or not schema.keep_all]
    kept = {name: cells for name, cells in others.items() if normal(name) not in map(normal, names)}
    for name in names:
        found = [_roots(table) if name == ROOT else _given(table, name) for table in tables]
        if any(map(any, found)):
            pairs = zip(tables, found, strict=True)
            kept[name] = [cell for table, cells in pairs for cell in cells or [""] * len(table)]
    return kept


def _given(table: Table, name: str) -> list[str]:
    return table.trimmed(name) if name in table.columns else []


def _roots(table: Table) -> list[str]:
    if _NESTED not in table.columns:
        return _given(table, ROOT)
    nested = replace(table, columns={ROOT: list(map(_root_in, table.columns[_NESTED]))}, sound=False)
    return [own or inner for own, inner in zip(table.trimmed(ROOT), nested.trimmed(ROOT), strict=True)]


def _root_in(cell: object) -> object:
    if not isinstance(cell, Mapping):
        return None
    parts = {normal(str(key)): part for key, part in cell.items()}
    return next(filter(None, map(parts.get, _ROOT_KEYS)), None)


def _field(name: str, aliases: str = "", guesses: str = "") -> Field:
    return Field(name, tuple(aliases.split()), tuple(guesses.split()))


ITEM_FIELDS: tuple[Field, ...] = (
    _field("id", "item_id id_str comment_id tweet_id message_id doc_id document_id article_id post_id uuid"),
    _field("claim", "claim_text claim_id"),
    _field(
        "content",
        "text full_text body contents message selftext page_content post_text tweet_text comment_text "
        "body_text article_text comment_body tweet post comment",
        "passage excerpt snippet quote abstract summary description article",
    ),
    _field("title", "headline post_title article_title heading", "subject"),
    _field(
        "author",
        "authors author_name byline username screen_name user.screen_name author.username handle user "
        "posted_by created_by poster creator writer account by author_id user_id account_id",
        "agent sender from speaker",
    ),
    _field(
        "thread",
        "thread_id conversation_id conversation discussion_id discussion",
        "root_id submission_id link_id story_id post_id",
    ),
    _field(
        "url",
        "link permalink uri href post_url article_url tweet_url page_url web_url canonical_url",
        "source_url doi",
    ),
    _field(
        "time",
        "timestamp datetime created_at created_utc published_at published publish_date published_date "
        "publication_date date_published pub_date posted_at date_posted posted created created_time "
        "created_date creation_date post_date date ts",
        "year",
    ),
    _field("publisher", "outlet publication publisher_name news_outlet newspaper", "site source_name"),
    _field("funder", "funders funded_by sponsor sponsors funding_source", "funding"),
    _field("stance"),
    _field("source_id"),
    Field("date", shares=True),
)
PROVENANCE = Field("provenance", ("root_authority", "root", "authority", "root_id"), shares=True)


_EXTRA = "extra: "


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read a table of items.

    Attributes:
        by: The column that groups items into claims; `claim` by default.
        columns: The user's own column for a field, or "" to ignore the field.
        encoding: The text encoding, where it is not to be detected.
        date_order: Whether 01/02/2024 has the day or the month first.
        extra: Further columns to keep, in `Items.extra`.
        verbatim: Read threads as the v3 rule does: untrimmed, and with 0 and false as blank. That rule
            reads no time, stance or id, so a fault in one is only a warning.
        keep_all: Keep in `Items.extra`, under its own name, every column that is not itself a field. A column
            read under another name is kept too, unless it is the content. An object's keys become `a.b`.
        text_optional: Accept a table with no text if it has a column of `extra`, or provenance.
        declarations: Keep in `Items.extra` the columns that declare a basis.
        recognise: Read platforms' exports and feeds, and tell columns by their values. `verbatim` never does.
        read_page: What reads a saved page, for a WARC or a folder of them.
    """

    by: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: DateOrder | None = None
    extra: tuple[str, ...] = ()
    verbatim: bool = False
    keep_all: bool = False
    text_optional: bool = False
    declarations: bool = False
    recognise: bool = True
    read_page: PageReader | None = None


@dataclass(frozen=True, slots=True)
class ItemsRead:
    """The items, and what the user should know about how they were read."""

    items: Items
    warnings: tuple[str, ...]
    numbered: Sequence[int] = ()  # the rows that gave no id, and so took their number
    read_as: tuple[ReadAs, ...] = ()  # each way in which some input was read


@collector_paused()
def read_items(
    inputs: Inputs, options: ReadOptions, progress: Progress = no_progress, runner: Runner | None = None
) -> ItemsRead:
    """Reads files, dicts or a dataframe as one run of items, in the order given.

    With a runner its workers read the files and keep the content, as a `Spread`. All else is the same.
    """
    reader = None if runner is None else SpreadReader(runner, "content")
    schema = _schema(options)
    tables = read_tables(inputs, schema, options.encoding, progress, reader)
    if schema.chosen.get(BASIS) != "":
        declare_reposts(tables)
    read_as = tuple(dict.fromkeys(_read_as(table) for table in tables if table))
    others = other_columns(tables, Item.__slots__) if options.keep_all else {}
    if options.declarations:
        others = with_declarations(others, tables, schema)
    columns: dict[str, list[Any]] = {_EXTRA + n: c for n, c in others.items() if n not in options.extra}
    for table in tables:
        for name, cells in _convert(table, options, reader).items():
            if columns.setdefault(name, cells) is not cells:
                columns[name] += cells
        table.columns.clear()
    if not options.verbatim:
        require_sure_order(tables, columns["time"])
    warnings = [warning for table in tables for warning in table.warnings]

    claims = columns["claim"] = one_spelling(columns["claim"])
    if 0 < (blank := claims.count("")) < len(claims):
        warnings.append(f"no claim is given in {blank:,} of {len(claims):,} rows; they form one group")

    content: Sequence[str] = columns["content"]
    if runner is not None:
        parts, sizes = zip(*columns["content"], strict=True)
        content = Spread(runner, parts, (0, *accumulate(sizes)))
    del columns["content"]
    marks = cache(lambda: _digests(content) if isinstance(content, Spread) else content)

    def same(first: int, second: int) -> bool:
        return all(cells[first] == cells[second] for cells in (*columns.values(), marks()))

    given = columns["id"]
    numbered = [row for row, name in enumerate(given) if not name] if any(given) else range(len(given))
    # A post that was collected twice may have been edited or liked in between.
    lenient = options.verbatim or any(table.post_keys for table in tables)
    columns["id"], id_warnings = settle_ids(tables, given, claims, same, lenient=lenient)
    extra = {name: columns.pop(_EXTRA + name) for name in dict.fromkeys((*others, *options.extra))}
    items = Items(**columns, content=content, extra=extra)
    return ItemsRead(items, (*warnings, *id_warnings), numbered, read_as)


def _read_as(table: Table) -> ReadAs:
    """Also warns of a table that gave no text."""

    def where(*fields: str) -> str | None:
        filled = [
            name for name in fields if any(cell not in (None, "") for cell in table.columns.get(name, ()))
        ]
        named = (column for name in filled for column in table.sources.get(name, ()))
        return ", ".join(named) or None

    found = ReadAs(table.format, where("title", "content"), where("author"), where("time"))
    if table.format != "table" and (mapped := where("content")):
        found = replace(found, text=mapped)
    if found.text is None and PROVENANCE.name not in table.columns:
        table.warn("no row has any text; if a column holds it, name it with --column content=NAME")
    return found


def _digests(content: Spread) -> list[bytes]:
    asked = [content.runner.submit(_digested, part) for part in content.parts]
    return [digest for held in asked for digest in held.result()]


def _digested(texts: Sequence[str]) -> list[bytes]:
    return [blake2b(text.encode(), digest_size=16).digest() for text in texts]


def _schema(options: ReadOptions) -> Schema:
    fields = ITEM_FIELDS
    if options.verbatim:  # the v3 rule links by no guessed column
        fields = tuple(replace(each, guesses=()) if each.name == "thread" else each for each in fields)
    if options.declarations:
        fields += declaring_fields(keep_all=options.keep_all)
    texts = ["content", "title", "url"]
    if options.text_optional:
        fields += (PROVENANCE,)
        texts += [PROVENANCE.name, *(_EXTRA + name for name in options.extra)]
    schema = Schema(fields, required=(tuple(texts),), keep_all=options.keep_all).choosing(options.columns)
    if options.recognise and not options.verbatim:
        schema = replace(schema, recogniser=Exports(options.read_page))
    if schema.chosen.get("thread") == "":
        schema = schema.choosing({"source_id": ""})
    kept = {_EXTRA + name: name for name in options.extra}
    if options.by is not None:
        schema = replace(schema, fields=tuple(each for each in fields if each.name != "claim"))
        kept["claim"] = options.by
    return schema.keeping(kept)


def _convert(table: Table, options: ReadOptions, reader: SpreadReader | None) -> dict[str, list[Any]]:
    follow_links(table, may_borrow="url" not in map(str.lower, options.columns))
    join_day_and_clock(table)
    if options.verbatim:
        read_as_v3(table)
    short = ("id", "claim", "author", "url", "publisher", "funder", *(_EXTRA + n for n in options.extra))
    return {
        **{name: table.trimmed(name) for name in short},
        "content": table.text("content") if reader is None else reader.texts(table, options.verbatim),
        "title": table.text("title"),
        "thread": table.text("thread") if options.verbatim else thread_ids(table),
        "time": parse_times(table, "time", options.date_order, lenient=options.verbatim),
        "stance": stances(table, lenient=options.verbatim),
    }
