"""Chooses each claim's edits, whatever the report's format. A changed claim must pass when checked again.

Nothing is made up: every address, figure and detail comes from a page or a record that was read. A citation
is dropped, and a claim is tagged, only for what is known: never for a page that was not read or not judged.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from firsthand.commands.check.citations.addresses import is_url
from firsthand.commands.check.citations.sentences import quotation
from firsthand.commands.check.claims import Citation, Claim
from firsthand.commands.check.references.works import ListedWork, Lookup
from firsthand.commands.check.repair.edits import Edit, EditKind
from firsthand.commands.check.repair.other_pages import likeliest_pages
from firsthand.commands.check.result import Check, CitationCheck, ClaimCheck, Concern, Status
from firsthand.commands.check.statuses.evidence import Opened, Reading
from firsthand.commands.check.statuses.rule import study_address
from firsthand.commands.check.support.by_wording import other_figure_reason
from firsthand.commands.check.support.judging import Support
from firsthand.commands.check.support.passages import ELLIPSIS
from firsthand.pages.page import GIVEN, Fetch, Page, address_of
from firsthand.text.credentials import is_redacted
from firsthand.text.figure import Figure, comparable, missing
from firsthand.text.numbers import figures

Recheck = Callable[[Sequence[Claim]], Check]
"""Checks these claims as the report's own were checked."""

DETAILS: dict[str, EditKind] = {
    Concern.WRONG_AUTHOR: EditKind.AUTHOR,
    Concern.WRONG_YEAR: EditKind.YEAR,
    Concern.WRONG_VENUE: EditKind.VENUE,
    Concern.WRONG_TITLE: EditKind.TITLE,
    Concern.WRONG_ADDRESS: EditKind.ADDRESS,
}
_SUPPORTED = (Status.SINGLE_SOURCE, Status.VERIFIED)
_GONE = (Fetch.DEAD, Fetch.SOFT_404)
_SET_ASIDE = (Concern.RETRACTED, Concern.OTHER_PERIOD)
_CHALLENGED = frozenset({Concern.FALSIFIED, Concern.WEAKENED})
_UNFIT = frozenset(
    {*_SET_ASIDE, Concern.QUOTE_MISSING, Concern.EXPRESSION_OF_CONCERN, Concern.STUDY_DISAGREES}
    | {Concern.AFTER_AS_OF}
)
_MOST_HOPS = 3  # from a page to the study that it credits, and on


@dataclass(frozen=True, slots=True)
class Plan:
    """A claim as it is checked with its edits made."""

    checked: ClaimCheck
    readings: tuple[Reading, ...]
    opened: Mapping[str, Opened]
    edits: tuple[Edit, ...] = ()

    def page(self, url: str) -> Page:
        return self.opened[address_of(url)].page

    def edit(self, kind: EditKind, old: Sequence[str], new: str, reason: str, url: str = "") -> Edit:
        return Edit(kind, self.checked.line, self.checked.text, tuple(old), new, reason, url)


Proposal = tuple[Claim, Edit]


def concerns_of(claim: ClaimCheck) -> set[Concern]:
    return {found.concern for found in claim.findings}


def is_no_worse(after: ClaimCheck, before: ClaimCheck) -> bool:
    order = list(Status)
    return order.index(after.status) >= order.index(before.status) and after.paths >= before.paths


def propose(check: Check, pages: Mapping[str, Page], recheck: Recheck) -> list[Plan]:
    """A plan for each of the check's claims. `pages` are all those at hand, with their text."""
    plans = _plans(check)
    failed = [
        at
        for at, claim in enumerate(check.claims)
        if claim.status is Status.UNVERIFIED and _CHALLENGED.isdisjoint(concerns_of(claim))
    ]
    others = dict(zip(failed, likeliest_pages([check.claims[at].claim for at in failed], pages), strict=True))
    for turn in range(max(map(len, others.values()), default=0)):
        untried = {at: urls[turn] for at, urls in others.items() if urls[turn:] and not plans[at].edits}
        _try({at: _cite(plans[at], url, pages[url]) for at, url in untried.items()}, plans, recheck)
    _try({at: _figure(plans[at]) for at in failed if not plans[at].edits}, plans, recheck)
    for step in (_origin, _archived_copy):
        places = list(range(len(plans)))
        for _ in range(_MOST_HOPS):
            places = _try({at: step(plans[at]) for at in places}, plans, recheck)
    works = check.report.works
    return [
        replace(plan, edits=_finished(plan, claim, works))
        for plan, claim in zip(plans, check.claims, strict=True)
    ]


def entry_edits(work: ListedWork) -> tuple[Edit, ...]:
    """The corrections to a reference, for one that no claim cites."""
    return tuple(
        Edit(DETAILS[each.concern], work.line, work.text, (each.stated,), each.right, each.message, work.url)
        for each in work.faults
        if each.concern in DETAILS and each.stated and each.right
    )


def _plans(check: Check) -> list[Plan]:
    assert check.evidence is not None
    read = zip(check.claims, check.evidence.readings, strict=True)
    return [Plan(claim, readings, check.evidence.opened) for claim, readings in read]


def _try(proposals: Mapping[int, Proposal | None], plans: list[Plan], recheck: Recheck) -> list[int]:
    """Takes into the plans the proposals that pass, and returns their places."""
    made = {at: proposal for at, proposal in proposals.items() if proposal}
    results = _plans(recheck([claim for claim, _ in made.values()])) if made else []
    passed = []
    for (at, (_, edit)), after in zip(made.items(), results, strict=True):
        before = plans[at]
        shown = next((one for one in after.checked.citations if one.url == edit.url), None)
        if shown and _passes(edit, shown, after.checked, before.checked):
            edits = _joined(before.edits, replace(edit, passage=shown.passage))
            plans[at] = replace(before if edit.kind is EditKind.TAG else after, edits=edits)
            passed.append(at)
    return passed


def _passes(edit: Edit, shown: CitationCheck, after: ClaimCheck, before: ClaimCheck) -> bool:
    if after.status not in _SUPPORTED or shown.support is not Support.SUPPORTED:
        return False
    if before.status in _SUPPORTED:
        return is_no_worse(after, before) and concerns_of(after) <= concerns_of(before)
    unfit = (found for found in after.findings if found.concern in _UNFIT)
    return not any(found.url == edit.url or found.concern is Concern.STUDY_DISAGREES for found in unfit)


def _joined(edits: tuple[Edit, ...], edit: Edit) -> tuple[Edit, ...]:
    """Where an edit replaces the address that the last one brought, the two are one."""
    if not edits or edits[-1].new not in edit.old:
        return (*edits, edit)
    last = edits[-1]
    old = (*last.old, *(url for url in edit.old if url != last.new))
    return (*edits[:-1], replace(edit, kind=last.kind, old=old, reason=last.reason))


def _citing(claim: Claim, dropped: Sequence[str], url: str) -> Claim:
    kept = [each for each in claim.citations if each.url not in dropped]
    if claim.rows:  # a row's quote belongs to its own page
        return replace(claim, citations=(*kept, Citation(url)))
    quote = "" if kept else quotation(claim.text)  # as the readers do
    return replace(claim, citations=tuple(replace(each, quote=quote) for each in (*kept, Citation(url))))


def _citable(url: str, page: Page) -> str:
    """The address to write for a page; empty where there is none, or it held a credential."""
    if page.fetch in _GONE:
        url = page.archived_url
    elif url.lower().startswith("doi:"):
        url = f"https://doi.org/{url[4:].strip()}"
    elif not is_url(url) and not url.startswith(GIVEN):
        url = page.final_url
    return "" if is_redacted(url) else url


def _has_failed(cited: CitationCheck, plan: Plan) -> bool:
    """Whether this citation is known not to support the claim."""
    if any(found.url == cited.url and found.concern in _SET_ASIDE for found in plan.checked.findings):
        return True
    if cited.support is Support.UNREADABLE:
        return cited.fetch in _GONE and not cited.not_judged
    page = plan.page(cited.url)
    return cited.support is Support.CONTRADICTED or not (page.abstract_only or page.is_teaser)


def _cite(plan: Plan, address: str, page: Page) -> Proposal | None:
    checked = plan.checked
    if not (url := _citable(address, page)):
        return None
    if checked.contradicted:  # citing only the page that agrees would hide the one that does not
        reason = f"a cited page says otherwise, but {url} supports it"
        alone = _citing(checked.claim, [one.url for one in checked.citations], url)
        return alone, plan.edit(EditKind.TAG, (), Status.CONTESTED.value, reason, url)
    dropped = [one.url for one in checked.citations if _has_failed(one, plan)]
    edit = plan.edit(EditKind.CITATION, dropped, url, "this page supports the claim", url)
    return _citing(checked.claim, dropped, url), edit


def _figure(plan: Plan) -> Proposal | None:
    """Only where one sentence contradicts the claim, and the two differ in one figure."""
    claim = plan.checked.claim
    against = next((one for one in plan.checked.citations if one.support is Support.CONTRADICTED), None)
    if not against or not plan.checked.contradicted or ELLIPSIS in against.passage:
        return None
    if len(swaps := _swaps(claim, against)) != 1:
        return None
    ((old, right),) = swaps
    if (right.hedge, right.range_end) != (old.hedge, old.range_end):
        return None
    new = " ".join(right.text.split())
    text = claim.text[: old.start] + new + claim.text[old.end :]
    if claim.read_as and claim.read_as.count(old.text) != 1:
        return None
    citations = tuple(replace(each, quote=each.quote.replace(old.text, new)) for each in claim.citations)
    revised = replace(claim, text=text, read_as=claim.read_as.replace(old.text, new), citations=citations)
    return revised, plan.edit(EditKind.FIGURE, [old.text], new, "the cited page gives this", against.url)


def _swaps(claim: Claim, against: CitationCheck) -> list[tuple[Figure, Figure]]:
    """Each wrong figure with one that could replace it; only the judge's pair, where it names one."""
    claimed, stated = figures(claim.text), figures(against.passage)
    wrong = missing(claimed, stated)
    pairs = [(old, new) for old in wrong for new in missing(stated, claimed) if comparable(new, old)]
    named = [(old, new) for old, new in pairs if other_figure_reason(new, old) in against.reason]
    return named or (pairs if len(wrong) == 1 else [])


def _origin(plan: Plan) -> Proposal | None:
    study = plan.checked.study
    if not study or study.support is not Support.SUPPORTED or plan.checked.status not in _SUPPORTED:
        return None
    relays = [one.check.url for one in plan.readings if study_address([one], plan.opened) == study.url]
    if not relays or not (url := _citable(study.url, plan.page(study.url))):
        return None
    reason = "the cited pages credit this work, which states the claim"
    return _citing(plan.checked.claim, relays, url), plan.edit(EditKind.ORIGIN, relays, url, reason, url)


def _archived_copy(plan: Plan) -> Proposal | None:
    claim = plan.checked.claim
    for cited in plan.checked.citations if plan.checked.status in _SUPPORTED else ():
        is_gone = cited.fetch in _GONE and cited.support is Support.SUPPORTED
        if is_gone and (url := _citable(cited.url, plan.page(cited.url))):
            moved = (replace(each, url=url) if each.url == cited.url else each for each in claim.citations)
            reason = "the page is gone, and this copy of it supports the claim"
            edit = plan.edit(EditKind.ARCHIVED_COPY, [cited.url], url, reason, url)
            return replace(claim, citations=tuple(moved)), edit
    return None


def _finished(plan: Plan, stands: ClaimCheck, works: Sequence[ListedWork]) -> tuple[Edit, ...]:
    edits = [*plan.edits, *_details(plan)]
    # What a corrected address leads to has yet to be judged.
    if not any(edit.kind in (EditKind.TAG, EditKind.ADDRESS) for edit in edits) and _needs_tag(plan, works):
        edits.append(plan.edit(EditKind.TAG, (), plan.checked.status.value, plan.checked.reason))
    tagged = stands.claim.tag
    return tuple(
        replace(edit, claim=stands.text, status=plan.checked.status.value)
        for edit in edits
        if edit.kind is not EditKind.TAG or not (tagged in (edit.new, "inference") or stands.claim.rows)
    )


def _details(plan: Plan) -> Iterator[Edit]:
    for found in plan.checked.findings:
        if found.concern in DETAILS and found.stated and found.right and not is_redacted(found.right):
            yield plan.edit(DETAILS[found.concern], [found.stated], found.right, found.message, found.url)


def _needs_tag(plan: Plan, works: Sequence[ListedWork]) -> bool:
    checked = plan.checked
    if checked.status is not Status.UNVERIFIED:
        return checked.status is Status.CONTESTED
    if checked.contradicted or not _CHALLENGED.isdisjoint(concerns_of(checked)):
        return True
    lookups = (works[each.entry].lookup for each in checked.claim.unlinked if each.entry is not None)
    return all(lookup is Lookup.NO_SUCH_WORK for lookup in lookups) and all(
        _has_failed(one, plan) for one in checked.citations
    )
