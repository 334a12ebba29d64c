"""The queue of disputes, one dispute with its code, and the credit that follows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from firsthand.commands.reuse import disputes
from firsthand.commands.reuse.disputes import Dispute, DisputeStatus, Outcome
from firsthand.commands.reuse.report import wording
from firsthand.commands.reuse.report.html import blocks
from firsthand.commands.reuse.run import disputes as api
from firsthand.errors import InputError, NotFoundError
from firsthand.ledger.account_rows import Account, Role
from firsthand.server.context import Context, Contributor, Moderator, Reader
from firsthand.server.pages.frame import Field, PageNumber, Rejected, go_to, paged, show

router = APIRouter()

_FILES = 10
_PASSAGES = 20
_LINES = 400

Version = Annotated[int | None, Form()]


@router.get("/disputes")
def queue(account: Reader, context: Context, request: Request, page: PageNumber = 1) -> Response:
    found = api.disputes(context.ledger)
    return show(
        request,
        "disputes.html",
        listing=paged(found, page),
        waiting=sum(each.status is DisputeStatus.OPEN for each in found),
        may_answer=lambda each: _may_answer(each, account),
        is_party=lambda each: disputes.is_party(each, account.name),
        wording=wording,
    )


@router.get("/disputes/{id}")
def dispute(
    account: Reader,
    context: Context,
    request: Request,
    id: str,
    page: PageNumber = 1,
    file: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """With `file`, that pair of files alone, and nothing of it cut."""
    return _dispute(request, context.ledger, account, id, page, file=file)


@router.post("/disputes/{id}/answer")
def answer(
    account: Contributor, context: Context, request: Request, id: str, ground: Field = "", reason: Field = ""
) -> Response:
    return _act(request, context.ledger, account, id, api.answer, ground=ground, reason=reason)


@router.post("/disputes/{id}/resolve")
def resolve(
    account: Moderator,
    context: Context,
    request: Request,
    id: str,
    outcome: Field = "",
    origin: Field = "",
    reason: Field = "",
    version: Version = None,
) -> Response:
    named = origin if outcome == Outcome.CREDITED else ""  # the form sends one whatever the outcome
    verb = partial(api.resolve, version=version)
    return _act(request, context.ledger, account, id, verb, outcome=outcome, origin=named, reason=reason)


@router.post("/disputes/{id}/reopen")
def reopen(
    account: Moderator,
    context: Context,
    request: Request,
    id: str,
    reason: Field = "",
    version: Version = None,
) -> Response:
    return _act(request, context.ledger, account, id, partial(api.reopen, version=version), reason=reason)


@router.get("/reputation")
def reputation(_: Reader, context: Context, request: Request, page: PageNumber = 1) -> Response:
    credit = api.credit(context.ledger)
    return show(request, "reputation.html", credit=credit, listing=paged(credit.accounts, page))


def _may_answer(dispute: Dispute, account: Account) -> bool:
    return account.may(Role.CONTRIBUTOR) and disputes.may_answer(dispute, account.name)


def _act(
    request: Request, ledger: str, account: Account, id: str, verb: Callable[..., Dispute], **typed: str
) -> Response:
    try:
        done = verb(ledger, id, **typed, writer=account.name)
    except InputError as error:
        return _dispute(request, ledger, account, id, 1, Rejected(error, typed))
    return go_to(f"/disputes/{done.id}#history")


def _dispute(
    request: Request,
    ledger: str,
    account: Account,
    id: str,
    page: int,
    why: Rejected | None = None,
    file: int | None = None,
) -> Response:
    from firsthand.commands.reuse.run.scan import matched_sources

    found = api.dispute(ledger, id)
    edge = found.ruled_edge
    numbered = list(enumerate(wording.largest_first(edge), 1))
    if file and file > len(numbered):
        raise NotFoundError("the dispute has no such pair of files")
    listing = paged([numbered[file - 1]], 1) if file else paged(numbered, page, _FILES)
    sources = matched_sources(ledger, [replace(edge, matches=tuple(each for _, each in listing.rows))])
    passages, lines = (None, None) if file else (_PASSAGES, _LINES)
    files = [
        (number, each, blocks(each, sources, most_passages=passages, most_lines=lines))
        for number, each in listing.rows
    ]
    return show(
        request,
        "dispute.html",
        why,
        dispute=found,
        listing=listing,
        edge=edge,
        files=files,
        whole=bool(file),
        is_party=disputes.is_party(found, account.name),
        namesake=disputes.namesake(found, account.name),
        may_answer=_may_answer(found, account),
        may_moderate=account.may(Role.MODERATOR) and disputes.may_moderate(found, account.name),
        wording=wording,
    )
