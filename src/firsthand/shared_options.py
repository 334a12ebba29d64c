"""The groups of options that several commands have."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from firsthand.options import ANYONE, REQUEST, SETTINGS, Option, Options, Section, Valid

File = str | os.PathLike[str]

READING = Section("Reading", 1.2)
GATE = Section("Gate", 4)
_SEARCHING = Section("Searching", 1.5)
_OPENING = Section("Opening pages", 2)
_JUDGING = Section("Judging", 3)

CLUSTERS = (
    "this Dask scheduler (HOST:PORT, with or without tcp:// or tls://), or of one started here: local, or "
    "local:workers=4,memory=2GB."
)


def columns_option(fields: str) -> Option:
    return Option(
        READING,
        f"Read FIELD from the column NAME, or ignore it with FIELD=. Fields: {fields}.",
        "FIELD=NAME",
        who=ANYONE,
        flag="column",
        keyword_help=f'For a field, the column that holds it; "" leaves the field out. Fields: {fields}.',
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class ReadingText(Options):
    encoding: Annotated[
        str | None,
        Option(
            READING,
            "The text encoding, such as cp1251. Detected if not given.",
            "NAME",
            who=SETTINGS | REQUEST,
            pattern=r"^[A-Za-z0-9_ -]{1,40}$",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ReadingTables(ReadingText):
    columns: Annotated[
        Mapping[str, str] | None,
        columns_option(
            "id, claim, content, title, author, thread, url, time, publisher, funder, stance, basis, "
            "basis_source"
        ),
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy"] | None,
        Option(READING, "How to read a date such as 03/04/2026.", "ORDER", who=ANYONE),
    ] = None


@dataclass(frozen=True, kw_only=True, repr=False)
class OpeningPages(Options):
    archive: Annotated[
        File | None,
        Option(_OPENING, "Read pages from this WARC, and record new ones to it.", "FILE", file=True),
    ] = None
    offline: Annotated[bool, Option(_OPENING, "Never touch the network.", who=SETTINGS)] = False
    allow_hosts: Annotated[
        Iterable[str],
        Option(
            _OPENING,
            "A private or local host, with or without a port, that may be opened. Behind a proxy, it also "
            "opens a site that has only plain HTTP.",
            "HOST",
            flag="allow-host",
        ),
    ] = ()
    cache: Annotated[
        bool,
        Option(
            _OPENING,
            "Neither read nor write the cache of pages and verdicts.",
            who=SETTINGS,
            flag="no-cache",
            keyword_help="Whether to keep pages and verdicts between runs.",
        ),
    ] = True
    timeout_s: Annotated[
        float | None,
        Option(
            _OPENING,
            "The time allowed for a page.",
            "SECONDS",
            who=SETTINGS,
            flag="timeout",
            valid=Valid(lambda seconds: seconds > 0, "a number of seconds above 0"),
        ),
    ] = None
    wayback_url: Annotated[
        str | None, Option(_OPENING, 'Where the Wayback Machine is; "" turns it off.', "URL")
    ] = None
    crossref_url: Annotated[str | None, Option(_OPENING, 'Where Crossref is; "" turns it off.', "URL")] = None
    pubmed_url: Annotated[
        str | None, Option(_OPENING, 'Where NCBI\'s E-utilities are; "" turns them off.', "URL")
    ] = None
    arxiv_url: Annotated[
        str | None, Option(_OPENING, 'Where arXiv\'s site for programs is; "" turns it off.', "URL")
    ] = None
    openalex_url: Annotated[str | None, Option(_OPENING, 'Where OpenAlex is; "" turns it off.', "URL")] = None
    contact: Annotated[
        str | None,
        Option(
            _OPENING,
            "Your e-mail or web address, told to sites. Wikipedia asks for one.",
            "ADDRESS",
            who=SETTINGS,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Judging(Options):
    judge: Annotated[
        Literal["auto", "wording", "model", "endpoint"],
        Option(
            _JUDGING,
            "What decides support. auto takes the endpoint if one is given, else the local model, which is "
            "downloaded on first use, else wording. The result says which one did.",
            "JUDGE",
            who=SETTINGS,
        ),
    ] = "auto"
    model: Annotated[
        str | None,
        Option(_JUDGING, "An entailment model's name or folder, or the endpoint's model.", "NAME", file=True),
    ] = None
    endpoint: Annotated[
        str | None,
        Option(
            _JUDGING,
            "An OpenAI-compatible server, which is sent claims and passages. Its key is read from "
            "FIRSTHAND_API_KEY.",
            "URL",
            keyword_help="The base URL of an OpenAI-compatible API. Claims and passages are sent to it.",
        ),
    ] = None
    api_key: Annotated[str | None, Option(_JUDGING, "The endpoint's key.", secret="FIRSTHAND_API_KEY")] = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Searching(Options):
    corpus: Annotated[
        File | None,
        Option(
            _SEARCHING, "Search this folder of documents, table or WARC, and not the web.", "PATH", file=True
        ),
    ] = None
    searxng_url: Annotated[
        str | None,
        Option(
            _SEARCHING,
            "Search the web through this SearXNG server. For Brave Search, set FIRSTHAND_BRAVE_KEY.",
            "URL",
            keyword_help="Search the web through this SearXNG server.",
        ),
    ] = None
    brave_key: Annotated[
        str | None,
        Option(_SEARCHING, "Search the web with this Brave Search key.", secret="FIRSTHAND_BRAVE_KEY"),
    ] = None
    brave_url: Annotated[str | None, Option(_SEARCHING, "Where the Brave Search API is.", "URL")] = None
    trusted: Annotated[
        Iterable[str], Option(_SEARCHING, "A source whose contradiction is enough to falsify.", "HOST_OR_URL")
    ] = ()
    also_judges: Annotated[
        Iterable[str],
        Option(
            _SEARCHING,
            "A further judge with a vote: model, or an endpoint as URL#MODEL. Its key is read from a "
            "variable named for its host and any port, such as FIRSTHAND_API_KEY_LLM_EXAMPLE_ORG.",
            "JUDGE",
            flag="also-judge",
        ),
    ] = ()
