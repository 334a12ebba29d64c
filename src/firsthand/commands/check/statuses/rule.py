"""From evidence to statuses. Pure, so that a stored check replays with no network and no model."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from firsthand.commands.check.claims import Claim, Reference
from firsthand.commands.check.result import (
    Check,
    CitationCheck,
    ClaimCheck,
    Concern,
    Finding,
    SourceCheck,
    Status,
    paths_among,
)
from firsthand.commands.check.statuses.advice import (
    joint_reason_and_advice,
    reason_and_advice,
    remedies,
    uncompared_reason_and_advice,
)
from firsthand.commands.check.statuses.attribution import hides_its_source, speaks_of_a_study, work_key
from firsthand.commands.check.statuses.concerns import concerns, entry_findings
from firsthand.commands.check.statuses.evidence import Evidence, MeaningComparison, Opened, Reading, Together
from firsthand.commands.check.statuses.page_origins import (
    CitedPage,
    Traced,
    circles,
    own_keys,
    report_origins,
    trace_voices,
    voice_of,
)
from firsthand.commands.check.statuses.scrutiny import Scrutiny
from firsthand.commands.check.statuses.second_look import scrutinised
from firsthand.commands.check.support.judging import Support
from firsthand.pages.page import address_of
from firsthand.sources.address import host_of
from firsthand.sources.identifiers import is_scholarly
from firsthand.sources.scanning import mentions

_NAMED = ("name:", "title:")


def study_address(readings: Sequence[Reading], opened: Mapping[str, Opened]) -> str | None:
    """The study's address; None if there is none, several tie, or the claim cites it already."""
    cited = {key for reading in readings for key in own_keys(opened[reading.address].page)}
    addresses: dict[str, str] = {}
    votes: Counter[str] = Counter()
    for reading in readings:
        if reading.supports:
            found = dict(_studies_in(reading))
            votes.update(found.keys() - set(own_keys(opened[reading.address].page)))
            addresses = found | addresses
    best = votes.most_common(2)
    if not best or (len(best) == 2 and best[0][1] == best[1][1]) or best[0][0] in cited:
        return None
    return addresses[best[0][0]]


def study_findings(
    readings: Sequence[Reading], study: Reading | None, opened: Mapping[str, Opened]
) -> Iterator[Finding]:
    if study is None:
        yield from _named_only([reading for reading in readings if reading.supports], opened)
        return
    check, page = study.check, opened[study.address].page
    credited = f"the passages credit {check.url}"
    if page.retracted:
        yield Finding(Concern.RETRACTED, check.url, f"{credited}, which has been retracted")
    elif page.expression_of_concern:
        message = f"{credited}, which is under an expression of concern"
        yield Finding(Concern.EXPRESSION_OF_CONCERN, check.url, message)
    if check.support is Support.UNREADABLE:
        yield Finding(Concern.STUDY_UNREAD, check.url, f"{credited}, which was not read: {check.reason}")
    elif page.abstract_only and check.support is not Support.CONTRADICTED:
        concern = Concern.ABSTRACT_ONLY if study.supports else Concern.STUDY_UNREAD
        yield Finding(concern, check.url, f"{credited}, of which only the abstract was read")
    elif not study.supports:
        yield Finding(
            Concern.STUDY_DISAGREES, check.url, f"{credited}, which does not bear this out: {check.reason}"
        )


def _studies_in(reading: Reading) -> Iterator[tuple[str, str]]:
    """Each study's key and address. A link within the page's own site is one only if it is a PDF."""
    written = [(key, key) for key in mentions(reading.context).works if not key.startswith(_NAMED)]
    for key, url in (*written, *((work_key(url) or "", url) for url in reading.links)):
        elsewhere = host_of(url) != host_of(reading.address) or key.endswith(".pdf")
        if is_scholarly(key) or (key and elsewhere and speaks_of_a_study(reading.context)):
            yield key, url


def _named_only(supporting: Sequence[Reading], opened: Mapping[str, Opened]) -> Iterator[Finding]:
    """Every passage names the same study, none gives its address, and none is on a paper's own page."""
    pages = [opened[reading.address].page for reading in supporting]
    if (
        len(supporting) < 2
        or any(r.links for r in supporting)
        or any(is_scholarly(k) for p in pages for k in own_keys(p))
    ):
        return
    named = set.intersection(*(set(mentions(reading.context).works) for reading in supporting))
    for key in sorted(key for key in named if key.startswith(_NAMED))[:1]:
        message = (
            f'the passages credit "{key.partition(":")[2]}" and give no address for it, so it was not read'
        )
        yield Finding(Concern.STUDY_UNREAD, supporting[0].check.url, message)


_NO_CORROBORATION = (Concern.RETRACTED, Concern.OTHER_PERIOD)
_KEY_SECTION = re.compile(
    r"summary|conclu|key (?:findings|takeaways|points)|abstract|tl;? ?dr|bottom line|recommend|摘要|结论",
    re.I,
)
_FIGURE = re.compile(r"(?<![\w.-])(?!(?:19|20)\d\d\b)\d")


def conclude(evidence: Evidence) -> Check:
    """Every claim's status, and the report's sources sorted into origins."""
    report = evidence.report
    claims, supporting = _claims(evidence)
    traced = [(claim.origins, claim.links) for claim in claims]
    cited = [reference.url for reference in report.references if reference.cited]
    hidden = [url for url in cited if hides_its_source(evidence.opened[url].page)]
    origins, links = report_origins([url for url in cited if url not in hidden], supporting, traced, evidence)

    counts = Counter(address_of(citation.url) for claim in report.claims for citation in claim.citations)
    any_marked = any(claim.load_bearing for claim in report.claims)
    relied_on = dict.fromkeys([*cited, *(study.address for study in evidence.studies if study)])
    check = Check(
        report=report,
        judge=evidence.judge,
        claims=claims,
        sources=tuple(_source(reference, counts[reference.url], evidence) for reference in report.references),
        origins=tuple(sorted(origins, key=lambda origin: -sum(counts[url] for url in origin.members))),
        links=links,
        unknown=tuple(hidden),
        as_of=evidence.as_of,
        warnings=report.warnings,
        evidence=evidence,
        retraction_unknown=tuple(url for url in relied_on if evidence.opened[url].page.retraction_unknown),
        uncited=tuple(replace(each, load_bearing=_bears_load(each, any_marked)) for each in report.uncited),
    )
    return with_scrutiny(check, evidence.scrutiny)


def with_scrutiny(check: Check, scrutiny: Scrutiny) -> Check:
    """A check that has had no challenge or review yet, with these."""
    claims = tuple(scrutinised(claim, place, scrutiny) for place, claim in enumerate(check.claims))
    evidence = check.evidence and replace(check.evidence, scrutiny=scrutiny)
    return replace(check, claims=claims, evidence=evidence, scrutiny=scrutiny)


def verified_voices(evidence: Evidence) -> dict[int, list[CitedPage]]:
    """The pages of every part of each claim that this evidence verifies, by the claim's place."""
    claims, _ = _claims(evidence)
    voices = {}
    for place, claim in enumerate(claims):
        if claim.status is Status.VERIFIED:
            findings = [_findings(claim.claim, one, evidence) for one in evidence.readings[place]]
            parts = _parts(evidence, place, findings)
            voices[place] = list({voice.address: voice for part in parts for voice in part}.values())
    return voices


def _claims(evidence: Evidence) -> tuple[tuple[ClaimCheck, ...], list[list[CitedPage]]]:
    """Each claim before any challenge or review, and the pages that are counted for it."""
    stated = evidence.report.claims
    findings = [
        [_findings(claim, one, evidence) for one in readings]
        for claim, readings in zip(stated, evidence.readings, strict=True)
    ]
    supporting = [_voices(evidence, place, found) for place, found in enumerate(findings)]
    rewrites = {place: compared.rewrites for place, compared in evidence.meaning.items()}
    traced = trace_voices(supporting, evidence.overrules, evidence.rule.origins, rewrites)
    any_marked = any(claim.load_bearing for claim in stated)
    claims = tuple(
        _claim(evidence, place, findings[place], traced[place], _bears_load(claim, any_marked))
        for place, claim in enumerate(stated)
    )
    return claims, supporting


def _findings(claim: Claim, reading: Reading, evidence: Evidence) -> list[Finding]:
    page = evidence.opened[reading.address].page
    found = list(concerns(claim, reading, page, evidence.as_of, evidence.rule))
    if reading.address in evidence.retracted:
        found.append(Finding(Concern.RETRACTED, reading.check.url, "this source is retracted in the ledger"))
    return found


def _voices(evidence: Evidence, place: int, findings: Sequence[list[Finding]]) -> list[CitedPage]:
    """One voice for each page that may be counted: for pages that support it together, its weakest part's."""
    parts = _parts(evidence, place, findings)
    if not parts[1:]:
        return parts[0]
    compared = evidence.meaning.get(place, MeaningComparison())
    rewrites = dict.fromkeys(range(len(parts)), compared.rewrites)
    traced = trace_voices(parts, evidence.overrules, evidence.rule.origins, rewrites)
    paths = [paths_among(origins, _uncompared(evidence, place)) for origins, _ in traced]
    return parts[paths.index(min(paths))]


def _parts(evidence: Evidence, place: int, findings: Sequence[list[Finding]]) -> list[list[CitedPage]]:
    """The pages that may be counted for each part of a claim. Most claims are one part."""
    claim, joint = evidence.report.claims[place], evidence.together.get(place)
    voices: dict[str, CitedPage] = {}
    for one, found in zip(evidence.readings[place], findings, strict=True):
        if (one.supports or joint) and not any(finding.concern in _NO_CORROBORATION for finding in found):
            voice = voice_of(claim.text, one, evidence.opened[one.address], evidence.rule.origins)
            voices.setdefault(one.address, voice)
    if not joint:
        return [list(voices.values())]
    return [[voices[url] for url in part if url in voices] for part in joint.parts or zip(joint.pages)]


def _in_part(check: CitationCheck, joint: Together) -> CitationCheck:
    if address_of(check.url) not in joint.pages:
        return check
    reason = "The passage states part of the claim, and the other cited pages state the rest."
    return replace(check, support=Support.PARTIAL, reason=reason)


def _claim(
    evidence: Evidence, number: int, by_citation: Sequence[list[Finding]], traced: Traced, load_bearing: bool
) -> ClaimCheck:
    claim, readings, study = (
        evidence.report.claims[number],
        evidence.readings[number],
        evidence.studies[number],
    )
    origins, links = traced
    findings = [finding for found in by_citation for finding in found]
    findings += (finding for citation in claim.unlinked for finding in entry_findings(citation))
    findings += study_findings(readings, study, evidence.opened)
    findings += (
        Finding(Concern.CIRCULAR, item, f"this page and {earlier} cite each other for it, in a circle")
        for item, earlier in circles(_voices(evidence, number, by_citation), links)
    )
    joint = evidence.together.get(number)
    if origins and evidence.rule.finds_idle_citations and not claim.covered:
        findings += (
            Finding(Concern.NO_SUPPORT, one.check.url, "this page was not found to support any of the claim")
            for one in readings
            if one.check.support is Support.NOT_FOUND and not (joint and one.address in joint.pages)
        )
    # A page about another period, or a retracted one, can no more dispute a claim than support it.
    set_aside = {finding.url: finding.concern for finding in findings if finding.concern in _NO_CORROBORATION}
    against = [
        one.check
        for one in (*readings, *filter(None, [study]))
        if one.check.support is Support.CONTRADICTED and one.check.url not in set_aside
    ]
    uncompared = _uncompared(evidence, number)
    if not origins:
        status = Status.UNVERIFIED
    elif against:
        status = Status.CONTESTED
    else:
        status = Status.VERIFIED if paths_among(origins, uncompared) > 1 else Status.SINGLE_SOURCE
    checks = tuple(one.check for one in readings)
    reason, advice = reason_and_advice(status, checks, origins, against, set_aside)
    if joint and origins and not against:
        reason, advice = joint_reason_and_advice(status, len({*joint.pages}.union(*joint.parts)))
        checks = tuple(_in_part(check, joint) for check in checks)
    if status is Status.SINGLE_SOURCE and paths_among(origins) > 1:
        reason, advice = uncompared_reason_and_advice(*uncompared[0], evidence.meaning[number].fault)
    advice = " ".join(filter(None, (advice, *remedies(findings))))
    return ClaimCheck(
        claim, status, reason, advice, load_bearing, checks, origins, links,
        tuple(dict.fromkeys(findings)), study.check if study else None, uncompared=uncompared,
    )  # fmt: skip


def _uncompared(evidence: Evidence, place: int) -> tuple[tuple[str, str], ...]:
    """Each page that may be a rewrite, and of which. Whoever ruled on two pages has compared them."""
    if place not in evidence.meaning:
        return ()
    ruled = {frozenset((each.a, each.b)) for each in evidence.overrules}
    return tuple(pair for pair in evidence.meaning[place].uncompared if frozenset(pair) not in ruled)


def _bears_load(claim: Claim, any_marked: bool) -> bool:
    if claim.load_bearing is not None:
        return claim.load_bearing
    return not any_marked and bool(_KEY_SECTION.search(claim.section) or _FIGURE.search(claim.text))


def _source(reference: Reference, citations: int, evidence: Evidence) -> SourceCheck:
    opened = evidence.opened[reference.url]
    page = opened.page
    return SourceCheck(
        url=reference.url,
        key=next(iter(own_keys(page)), ""),
        cited=reference.cited,
        citations=citations,
        line=reference.line,
        fetch=page.fetch,
        reason=page.reason,
        readable=opened.readable,
        final_url=page.final_url,
        title=page.title,
        author=page.author,
        publisher=page.publisher,
        published=page.published,
        updated=page.updated,
        sha256=page.sha256,
        in_part=opened.readable and (page.abstract_only or page.is_teaser),
        given=page.given,
    )
