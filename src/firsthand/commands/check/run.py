"""`check`: does a report's evidence exist, say so, and come from more than one place?"""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from firsthand.commands.check.citations.given import GivenNames
from firsthand.commands.check.claims import Citation, Claim, Reference, Report
from firsthand.commands.check.gate import gate
from firsthand.commands.check.given_sources import Pages, read_sources
from firsthand.commands.check.judges.choosing import choose_judge
from firsthand.commands.check.judges.reviewers import Command, ask_reviewers, choose_reviewers
from firsthand.commands.check.judges.verdict_cache import Remembering
from firsthand.commands.check.looking_up import look_up
from firsthand.commands.check.options import CheckOptions
from firsthand.commands.check.readers.api_answers import answer_bytes
from firsthand.commands.check.readers.reader import (
    NoTextError,
    ReportFile,
    report_file,
    report_of_rows,
)
from firsthand.commands.check.references.deciding import with_credits
from firsthand.commands.check.repair.patch import TextFile
from firsthand.commands.check.repair.repairing import Patchable, repaired
from firsthand.commands.check.result import Check
from firsthand.commands.check.setup import challengers_for, rulings_in, searcher_for, web_settings
from firsthand.commands.check.statuses.evidence import NO_RULINGS, Evidence, Reading, Rulings, with_rulings
from firsthand.commands.check.statuses.page_origins import compare_pages
from firsthand.commands.check.statuses.readings import open_pages, question, reading, redacted_report
from firsthand.commands.check.statuses.rule import conclude, study_address, verified_voices, with_scrutiny
from firsthand.commands.check.statuses.scrutiny import Challenge, CounterPassage, Scrutiny, Tier
from firsthand.commands.check.statuses.second_look import weightiest
from firsthand.commands.check.support.judging import Judge
from firsthand.commands.check.support.together import judge_together
from firsthand.commands.falsify.model import CONTRARY, Assessment, Target, Verdict
from firsthand.commands.falsify.panel import Panel, challenge
from firsthand.commands.falsify.plan import MAX_CLAIM_BUDGET, MAX_CLAIM_CHARACTERS, Budget, plan
from firsthand.commands.falsify.search import Searcher
from firsthand.commands.grade.rule.rewriting import LoadEncoder
from firsthand.errors import InputError
from firsthand.files.decoding import open_text
from firsthand.files.tables.inputs import InMemory
from firsthand.model import Progress
from firsthand.models.chat import Chat
from firsthand.models.shared_encoder import sentence_encoder
from firsthand.options import several, with_keywords
from firsthand.pages.page import Page, address_of
from firsthand.shared_options import File
from firsthand.text.credentials import redacted
from firsthand.web.session import Web
from firsthand.web.settings import default_cache_dir

_CLAIMS_CHALLENGED = {"quick": 0, "standard": 5, "deep": 25}


def challenges(
    check: Check, tier: Tier, panel: Panel, searcher: Searcher, web: Web, progress: Progress
) -> tuple[Challenge, ...]:
    """A challenge for each claim that the tier takes. One in several parts has the worst verdict."""
    chosen = {place: check.claims[place] for place in weightiest(check, _CLAIMS_CHALLENGED[tier])}
    targets = [
        Target(str(place), claim.text, urls=tuple(cited.url for cited in claim.citations), line=claim.line)
        for place, claim in chosen.items()
        if len(claim.text) <= MAX_CLAIM_CHARACTERS
    ]
    parts = defaultdict(list)
    for each in challenge(plan(targets, Budget(claims=MAX_CLAIM_BUDGET)), panel, searcher, web, progress):
        parts[int(each.claim.target.id)].append(each)
    return tuple(_worst(place, parts[place]) for place in chosen)


def _worst(place: int, parts: Sequence[Assessment]) -> Challenge:
    if not parts:
        return Challenge(place, "inconclusive", "Not tested: it is empty or too long.", "", (), tested=False)
    worst = min(parts, key=lambda part: (list(Verdict).index(part.verdict), part.tested))
    against = [source for source in worst.sources if source.counts and source.relation in CONTRARY]
    return Challenge(
        place,
        worst.verdict.value,
        worst.basis,
        worst.stands_if,
        tuple(dict.fromkeys(query for part in parts for query in part.queries_executed)),
        worst.tested,
        tuple(CounterPassage(source.url, source.snippet) for source in against),
    )


def run_check(options: CheckOptions) -> Check:
    """Open a report's citations, judge whether each page says what is claimed, and count the origins.

    With no search set up, only the sources are checked.

    Args:
        report: The path of a report or claim table, "-" for standard input, its content as bytes, a claim
            table's rows as dicts, or an answer of the OpenAI, Anthropic, Gemini or Perplexity API.
        text: The report itself, in place of `report`.

    Raises:
        InputError: The report or a setting is unreadable. A bad page is a finding, never an error.
    """
    if (options.report is None) == (options.text is None):
        raise InputError("give either a report or its text")
    text = options.text
    report = options.report if text is None else InMemory("input", text.encode(errors="replace"), "utf-8")
    return run_checks(options, [report])[0]


def run_checks(options: CheckOptions, reports: Sequence[Any]) -> list[Check]:
    """Check these in place of the options' report. All are read first, and share the pages and the judge."""
    progress = options.progress
    _ = options.accepted  # a bad baseline is refused before the work
    asked = choose_reviewers(several(options.reviewers), offline=options.offline)
    given = read_sources(options.sources, options.encoding, list(filter(None, map(_path, reports))))
    try:
        loaded = [_report(report, options.encoding, given.names_from(_path(report))) for report in reports]
    except NoTextError:
        if options.text is None:  # an empty file is a mistake, but an empty answer is one that cites nothing
            raise
        loaded = [(Report("input", "", "", (), ()), None)]
    read = [report for report, _ in loaded]
    rulings = rulings_in(options.ledger)
    load = partial(sentence_encoder, progress, offline=options.offline)
    chosen = choose_judge(
        options.judge,
        model=options.model,
        endpoint=options.endpoint,
        api_key=options.api_key,
        offline=options.offline,
        cache_dir=default_cache_dir() if options.cache else None,
        encoder=load,
        progress=progress,
    )
    with Web(web_settings(options)) as web:
        pages = Pages(web, given)
        if read[1:]:  # so that no report waits for the slowest site of the one before
            pages.open([reference.url for report in read for reference in report.references], progress)
        checks = []
        for source, (report, file) in zip(reports, loaded, strict=True):
            judge = Remembering(chosen)
            checked = _check(options, _path(source), report, pages, judge, rulings, load, asked)
            if options.repair:
                checked = with_repairs(checked, file, pages, judge, progress, rulings, load)
            checks.append(checked)
        return checks


def _check(
    options: CheckOptions,
    own: File | None,
    read: Report,
    pages: Pages,
    chosen: Judge,
    rulings: Rulings,
    load: LoadEncoder,
    asked: dict[str, Chat | Command],
) -> Check:
    tier, progress, web = options.tier, options.progress, pages.web
    searcher = None if tier == "quick" else searcher_for(options, web, own)
    challengers = challengers_for(options) if searcher else []
    evidence = gather(read, pages, chosen, options.as_of or "", progress, rulings, load)
    scrutiny = Scrutiny(tier)
    checked = conclude(replace(evidence, scrutiny=scrutiny))
    if searcher:
        panel = Panel(challengers, trusted=redacted(several(options.trusted)), rulings=rulings, encoder=load)
        found = challenges(checked, tier, panel, searcher, web, progress)
        scrutiny = Scrutiny(tier, searcher.description, panel.names, found)
    if asked:
        answered, reviews = ask_reviewers(asked, checked, options.review_timeout_s, progress)
        scrutiny = replace(scrutiny, reviewers=answered, reviews=reviews)
    checked = with_scrutiny(checked, scrutiny)
    notes = [f"reviewer {each.name} {each.fault}" for each in scrutiny.reviewers if each.fault]
    if unchecked := len(checked.retraction_unknown):
        notes.append(
            f"with no record of the paper, retraction was not checked for {unchecked:,} of the sources"
        )
    warnings = (*checked.warnings, *pages.given.warnings, *(searcher.warnings if searcher else ()), *notes)
    return replace(checked, warnings=warnings, gate=gate(checked, options.barred, options.accepted).outcome)


check = with_keywords("check", CheckOptions, run_check)


def gather(
    report: Report,
    web: Web | Pages,
    judge: Judge,
    as_of: str,
    progress: Progress,
    rulings: Rulings = NO_RULINGS,
    load: LoadEncoder = sentence_encoder,
) -> Evidence:
    """Open and judge every citation, and then each study that the supporting passages credit.

    A study adds no origin, and its own sources are not followed. Meaning is compared only for the claims
    that would otherwise be verified.
    """
    web.remember(cited.url for claim in report.claims for cited in claim.citations)
    web.remember(reference.url for reference in report.references)
    report = look_up(redacted_report(report), web, progress)
    asked = [(claim, citation) for claim in report.claims for citation in claim.citations]
    wanted = [reference.url for reference in report.references]
    pages = web.open(list(dict.fromkeys([*wanted, *(address_of(cited.url) for _, cited in asked)])), progress)
    pages = with_credits(pages, report.works)
    answers = iter(_read(asked, pages, judge, progress))
    readings = tuple(tuple(next(answers) for _ in claim.citations) for claim in report.claims)
    opened = open_pages(pages)

    addresses = [study_address(found, opened) for found in readings]
    hops = [(claim, Citation(url)) for claim, url in zip(report.claims, addresses, strict=True) if url]
    further = web.open(sorted({address_of(cited.url) for _, cited in hops} - pages.keys()), progress)
    answers = iter(_read(hops, pages | further, judge, progress))
    studies = tuple(next(answers) if url else None for url in addresses)

    seen = Evidence(report, judge.description, as_of, open_pages(further) | opened, readings, studies)
    joint = judge_together(report.claims, readings, pages, lambda asked: judge.judge(asked, progress))
    evidence = with_rulings(replace(seen, together=joint), rulings)
    meaning = {place: compare_pages(own, pages, load) for place, own in verified_voices(evidence).items()}
    return replace(evidence, meaning=meaning)


def _path(report: object) -> File | None:
    return report if isinstance(report, str | os.PathLike) and report != "-" else None


def _report(report: Any, encoding: str | None, given: GivenNames) -> tuple[Report, ReportFile | None]:
    if answer := answer_bytes(report):
        file = ReportFile(answer, "input", "utf-8", given=given)
    elif isinstance(report, bytes):
        file = ReportFile(report, "input", encoding, given=given)
    elif isinstance(report, str | os.PathLike | InMemory):
        file = report_file(report, encoding=encoding, given=given)
    else:
        return report_of_rows(report, given), None
    read = file.read()
    return read, file if read.is_markdown and not file.name.lower().endswith((".gz", ".zst")) else None


def with_repairs(
    checked: Check,
    file: ReportFile | None,
    pages: Pages,
    judge: Judge,
    progress: Progress,
    rulings: Rulings = NO_RULINGS,
    load: LoadEncoder = sentence_encoder,
) -> Check:
    """The check with its edits, and with a patch if there is a `file` of Markdown or text."""
    assert checked.evidence is not None
    looked_up = tuple(work for work in checked.report.works if work.lookup)

    def recheck(claims: Sequence[Claim]) -> Check:
        cited = dict.fromkeys(address_of(each.url) for claim in claims for each in claim.citations)
        references = tuple(Reference(url, 0, cited=True) for url in cited)
        part = Report(checked.report.name, "", "", tuple(claims), references, works=looked_up)
        return conclude(gather(part, pages, judge, checked.as_of, progress, rulings, load))

    at_hand = pages.at_hand(list(checked.evidence.opened))
    return repaired(checked, at_hand, recheck, _patchable(file, pages, progress) if file else None)


def _patchable(file: ReportFile, pages: Pages, progress: Progress) -> Patchable | None:
    def read(data: bytes) -> Report:
        return look_up(redacted_report(replace(file, data=data).read()), pages, progress)

    with open_text(file.data, file.name, file.encoding) as stream:
        text, encoding = stream.read(), stream.encoding
    try:
        return Patchable(
            TextFile(file.data, text, encoding), read, {**file.given.named, **file.given.numbered}
        )
    except ValueError:  # an encoding with several spellings of one text
        return None


def _read(
    asked: Sequence[tuple[Claim, Citation]], pages: Mapping[str, Page], judge: Judge, progress: Progress
) -> list[Reading]:
    cited = [pages[address_of(citation.url)] for _, citation in asked]
    questions = [
        question(*pair, page) if page.text else None for pair, page in zip(asked, cited, strict=True)
    ]
    distinct = list(dict.fromkeys(filter(None, questions)))
    answers = dict(zip(distinct, judge.judge(distinct, progress) if distinct else (), strict=True))
    return [
        reading(claim.text, citation, page, answers[put] if put else None)
        for (claim, citation), page, put in zip(asked, cited, questions, strict=True)
    ]
