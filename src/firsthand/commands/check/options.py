"""What can be chosen about `check`."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from firsthand.errors import InputError
from firsthand.model import Progress, no_progress
from firsthand.options import ANYONE, REQUEST, SETTINGS, Option, Options, Section, Valid, barred
from firsthand.shared_options import GATE, File, Judging, OpeningPages, ReadingText, Searching

if TYPE_CHECKING:
    from firsthand.commands.check.gate import Problem
    from firsthand.commands.check.result import Concern, Status
    from firsthand.files.tables.inputs import InMemory


_CHECKING = Section("Checking", 1)
_REVIEW = Section("Cross-model review", 3.5)


@dataclass(frozen=True, kw_only=True, repr=False)
class CheckingSources(Judging, OpeningPages, ReadingText):
    """The options that `kit` has too."""

    as_of: Annotated[
        str | None,
        Option(
            _CHECKING,
            "The date that the report speaks for, such as 2026-03. Stale and later sources are flagged.",
            "DATE",
            who=ANYONE,
        ),
    ] = None
    sources: Annotated[
        "File | InMemory | Sequence[Any] | None",
        Option(
            _CHECKING,
            "Sources in hand, which are read before the web: a folder of PDF, DOCX, HTML and text files, or "
            "a table with id or url, title and content.",
            "PATH",
            who=REQUEST,
            keyword_help="Sources in hand, which are read before the web: the path of a folder or table, or "
            "a list of dicts (id or url, title, content), texts, or LangChain or LlamaIndex documents.",
            file=True,
            max_characters=1_000_000,
        ),
    ] = None
    ledger: Annotated[
        File | None,
        Option(
            _CHECKING,
            "Honour this ledger's overrules and retractions of addresses. It is only read.",
            "PATH_OR_URL",
        ),
    ] = None
    fail_on: Annotated[
        Iterable[str],
        Option(
            GATE,
            "Fail the gate on this status or a worse one (single-source; unverified or contested, which each "
            "fail on both, and on load-bearing sentences that cite nothing), or on this finding (such as "
            "uncited, retracted or wrong-year). To gate an agent's answer, name unverified and uncited.",
            "STATUS",
            who=ANYONE,
        ),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.as_of and not _is_date(self.as_of):
            raise InputError(
                f"--as-of: {self.as_of!r} is not a date", hint="Write YYYY, YYYY-MM or YYYY-MM-DD."
            )
        object.__setattr__(self, "fail_on", self.barred)  # an iterator can be read only once

    @property
    def barred(self) -> "tuple[Status | Concern, ...]":
        from firsthand.commands.check.gate import FINDINGS

        return barred(self.fail_on, FINDINGS)


@dataclass(frozen=True, kw_only=True, repr=False)
class Accepting(Options):
    baseline: Annotated[
        File | None,
        Option(
            GATE, "Accept the findings recorded in this file, unless they have got worse.", "FILE", file=True
        ),
    ] = None

    @cached_property
    def accepted(self) -> "list[Problem]":
        """The baseline's findings. It is read once, as it may be a pipe."""
        from firsthand.commands.check.baseline import read_baseline

        return [] if self.baseline is None else read_baseline(os.fspath(self.baseline))


@dataclass(frozen=True, kw_only=True, repr=False)
class Reviewing(Options):
    reviewers: Annotated[
        Iterable[str],
        Option(
            _REVIEW,
            "Send the load-bearing claims and their passages to this model: an endpoint as URL#MODEL, or a "
            'command such as "codex exec". A command runs without a shell in an empty folder, so give it '
            "absolute paths. It does not go with --offline.",
            "REVIEWER",
            flag="reviewer",
            spaces=True,
        ),
    ] = ()
    review_timeout_s: Annotated[
        float,
        Option(
            _REVIEW,
            "How long to wait for the reviewers.",
            "SECONDS",
            who=SETTINGS,
            flag="review-timeout",
            valid=Valid(lambda seconds: 0 < seconds <= 86_400, "above 0 and at most 86,400 seconds"),
        ),
    ] = 420


@dataclass(frozen=True, repr=False)
class CheckOptions(Reviewing, Accepting, Searching, CheckingSources):
    report: "File | bytes | InMemory | Any" = None  # or rows, or an API's answer
    _: KW_ONLY
    text: str | None = None
    tier: Annotated[
        Literal["quick", "standard", "deep"],
        Option(
            _CHECKING,
            "quick checks the sources alone. standard also searches for evidence against 5 load-bearing "
            "claims, if a search is set up. deep takes 25, and expects reviewers.",
            "TIER",
            who=ANYONE,
        ),
    ] = "standard"
    repair: Annotated[
        bool,
        Option(
            _CHECKING,
            "Propose no edits, which spares the judge a few questions.",
            flag="no-repair",
            keyword_help="Whether to propose edits, such as another page to cite.",
        ),
    ] = True
    progress: Progress = no_progress


@dataclass(frozen=True, kw_only=True, repr=False)
class ServedChecks(Accepting, Searching, Judging, OpeningPages):
    """What the operator of `serve` or `mcp` chooses for every check and falsification."""


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat((text + "-01-01")[:10])
    except ValueError:
        return False
    return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", text))
