"""`grade`: count the independent origins behind each claim."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from firsthand.columns import OWN_CLAIM, folded, named_column, only, regrouped
from firsthand.commands.grade.claims.selection import Models, Selection
from firsthand.commands.grade.options import GradeOptions
from firsthand.commands.grade.result import Grade, Terms, empty_claims, gate
from firsthand.commands.grade.rule.basis import declaring_columns
from firsthand.commands.grade.rule.grading import choose_rule, emptied_claims, grade_items
from firsthand.commands.grade.rule.provenance import column_names
from firsthand.commands.grade.rule.redaction import redacted_items
from firsthand.commands.grade.rule.totals import without_totals
from firsthand.commands.grade.signed_items import check_signatures
from firsthand.errors import InputError, ModelUnavailable
from firsthand.files.items import ReadOptions, read_items
from firsthand.files.tables.reader import Inputs
from firsthand.model import Chances, Encoder, Items, LinkKind, Progress, ReadAs, early_warning, no_progress
from firsthand.models.shared_encoder import sentence_encoder
from firsthand.options import with_keywords
from firsthand.pages.items import page_fields
from firsthand.parallel.cluster import Cluster, connect
from firsthand.parallel.processes import map_in_processes, usable_cores
from firsthand.parallel.work import Runner, threads
from firsthand.text.credentials import redact, redacted
from firsthand.text.words import words

_FEWEST_JOBS, _MOST_WORKERS = 12, 8  # fewer jobs are done before workers could start
_NO_MEANING = "meaning was not compared, so rewrites and translations may count as origins: "


def run_grade(options: GradeOptions) -> Grade:
    """Sort items into origins and their echoes, claim by claim.

    Args:
        inputs: A file or folder, several of them, "-" for standard input, dicts, or a dataframe. With none,
            what is in the ledger.

    Raises:
        InputError: The input is unreadable, ambiguous or past a limit.
        FirsthandError: The cluster cannot be reached, or cannot finish.
    """
    inputs, ledger, at, by, claim = options.inputs, options.ledger, options.at, options.by, options.claim
    ring_events, progress = options.ring_events, options.progress
    _check_choices(inputs, ledger, at, options.value)
    chooses = options.about is not None or options.find_claims
    if chooses:
        _check_choosing(options)
    rule = choose_rule(options.rule, options.ignore, options.rule_version)
    terms = Terms(rule, value=options.value, require_provenance=options.require_provenance)
    items: Items | None = None
    warnings: tuple[str, ...] = ()
    retracted: tuple[str, ...] = ()
    emptied: list[str] = []
    read_as: tuple[ReadAs, ...] = ()
    if (options.rings or ring_events is not None) and LinkKind.RING not in terms.rule.ignore:
        from firsthand.commands.grade import ring_terms

        terms = ring_terms.with_rings(terms, options.window, options.fdr)
        if ring_events is not None:
            terms, warnings = ring_terms.with_events(terms, ring_events, options.date_order, progress)
    elif (options.window, options.fdr) != (None, None):
        warnings = ("--window and --fdr have no effect unless rings are looked for",)
    across = (claim is not None or chooses) and terms.rings is not None and ring_events is None
    runner = None
    if options.cluster is not None:
        inputs, runner = on_cluster(options.cluster, inputs, terms)
    if inputs is not None:
        reading = ReadOptions(
            by, options.columns or {}, options.encoding, options.date_order, verbatim=options.rule == "v3"
        )
        items, notes, read_as = _read(inputs, reading, terms, progress, runner)
        warnings += notes
    elif options.columns:
        raise InputError("--column is for reading a file", hint="Give it to `firsthand ledger add`.")
    if ledger is not None:
        from firsthand.ledger.in_force import standing

        regroup = by if items is None else None
        if across:
            terms = ring_terms.with_events_of(terms, standing(ledger, items=items, at=at).items)
        stood = standing(ledger, items=items, at=at, claim=None if regroup else claim)
        items = regrouped(stood.items, named_column(stood.items, regroup)) if regroup else stood.items
        terms = replace(terms, overrules=tuple(stood.overrules))
        warnings, retracted = (*warnings, *stood.warnings), tuple(stood.retracted)
        gone = stood.left_out
        if regroup:
            gone = regrouped(gone, _groups(gone, regroup))
        emptied = emptied_claims(items, gone, terms, claim)
    assert items is not None
    if terms.value is not None and terms.rule.settings.leaves_out_totals:
        items, notes = without_totals(items, terms.value)
        warnings += notes
    if across and ledger is None:
        terms = ring_terms.with_events_of(terms, items)
    if claim is not None:
        items = _one_claim(items, claim, may_be_gone=bool(retracted) and (by is None or inputs is not None))
    selection = None
    if chooses:
        if any(items.stance):
            warnings += ("the stance column was not used: each item's side was read from its text",)
        items, selection = _chosen(items, options.about, progress)
        warnings, emptied = (*warnings, *selection.limits), []
    result = assess(redacted_items(_needed(items, terms)), redacted(terms), progress)
    if result.meaning and (why := result.meaning.unavailable):
        warnings += (_NO_MEANING + why,)
    if options.min_paths == 1 and not terms.require_provenance:
        warnings += _passed_unshown(result)
    warnings, retracted, emptied = redacted(((*warnings, *result.warnings), retracted, emptied))
    result = replace(
        result, selection=selection, warnings=warnings, retracted=retracted, emptied=empty_claims(emptied)
    )
    return replace(result, read_as=redacted(read_as), gate=gate(result, options.min_paths).outcome)


grade = with_keywords("grade", GradeOptions, run_grade)


def assess(items: Items, terms: Terms, progress: Progress = no_progress) -> Grade:
    """Everything that follows reading. A grade's own `items` and `terms` give that grade again."""
    search = None
    if terms.rings is not None:
        from firsthand.commands.grade.rule.ring_search import search_rings

        search = search_rings(items, terms.rings, progress)
    signers = check_signatures(items) if terms.reads_provenance else {}
    mapper = partial(
        map_in_processes,
        fewest_jobs=_FEWEST_JOBS,
        most_workers=_MOST_WORKERS,
        doing=lambda _: "reading credits",
    )
    with threads(usable_cores()) as runner:
        return grade_items(
            items, terms, progress, signers, search, runner, lambda: _encoder(progress), mapper
        )


def _encoder(progress: Progress) -> Encoder:
    """Asked for only once texts are known to need it, so that other inputs never reach for the hub."""
    try:
        return sentence_encoder(progress)
    except ModelUnavailable as error:
        progress(early_warning(redact(f"{_NO_MEANING}{error}")), 0, None)
        raise


def _passed_unshown(result: Grade) -> tuple[str, ...]:
    bare = sum(claim.paths > claim.shown for claim in result.claims)
    said = f"{bare:,} of {len(result.claims):,} claims reach 1 path with no origin shown"
    return (f"{said}, since unsourced items together count as one",) if bare else ()


def _check_choices(inputs: object, ledger: object, at: object, value: str | None) -> None:
    if inputs is None and ledger is None:
        raise InputError(
            "no file to grade",
            hint="Name one, as in `firsthand grade posts.csv`, or - for standard input, or give a --ledger.",
        )
    if at is not None and ledger is None:
        raise InputError("--at needs a ledger", hint="Name one with --ledger.")
    if value is not None and not value.strip():
        raise InputError("--value names no column")


def _check_choosing(options: GradeOptions) -> None:
    flag = "--find-claims" if options.about is None else "--about"
    clashes = {
        "--find-claims": options.find_claims and options.about is not None,
        "--claim": options.claim is not None,
        "--by": options.by is not None,
        "--cluster": options.cluster is not None,
        "--require-provenance": options.require_provenance,
        "--rule v3": options.rule == "v3",  # it would count an item whose stance is unknown
    }
    for other in filter(clashes.get, clashes):
        raise InputError(f"{flag} cannot be used with {other}", hint="Leave out one of the two.")
    if options.about is not None and len(words(options.about)) < 2:
        raise InputError(
            "--about needs a claim", hint='Give a sentence, such as "The harbour bridge has been closed".'
        )


def _chosen(items: Items, about: str | None, progress: Progress) -> tuple[Items, Selection]:
    from firsthand.commands.grade.claims.choosing import choose_items
    from firsthand.models import entailment

    def scores(pairs: Sequence[tuple[str, str]], english: bool) -> list[Chances]:
        name = entailment.SMALLER_MODEL if english else entailment.MULTILINGUAL_MODEL
        return entailment.shared_model(name, offline=False).scores(pairs, progress)

    claim = about and redact(" ".join(about.split()))
    return choose_items(
        redacted_items(items), claim, Models(lambda: sentence_encoder(progress), scores), progress
    )


def _read(
    inputs: Inputs, options: ReadOptions, terms: Terms, progress: Progress, runner: Runner | None
) -> tuple[Items, tuple[str, ...], tuple[ReadAs, ...]]:
    options = replace(options, read_page=page_fields, declarations=terms.rule.settings.needs_basis)
    if terms.reads_provenance:
        extra = () if terms.value is None else (terms.value,)
        options = replace(options, extra=extra, keep_all=True, text_optional=True)
    reading = read_items(inputs, options, progress, runner)
    items = reading.items
    if options.keep_all and options.by is not None:  # a signature covers the item's own claim, not its group
        items = replace(items, extra={OWN_CLAIM: [""] * len(items), **items.extra})
    return items, reading.warnings, reading.read_as


def _groups(gone: Items, column: str) -> Sequence[str]:
    """The items that stand have this column, but the retracted ones need not."""
    try:
        return named_column(gone, column)
    except InputError:
        return [""] * len(gone)


def _one_claim(items: Items, claim: str, *, may_be_gone: bool) -> Items:
    wanted = {name for name in set(items.claim) if folded(redact(name)) == folded(redact(claim))}
    if not wanted and not may_be_gone:
        raise InputError(f"no item has the claim {claim!r}", hint="Without --claim, the claims are listed.")
    return only(items, [row for row, name in enumerate(items.claim) if name in wanted])


def _needed(items: Items, terms: Terms) -> Items:
    """The items less the columns that this grade does not read, which a bundle would otherwise publish."""
    wanted = declaring_columns(items) if terms.rule.settings.needs_basis else []
    if terms.reads_provenance:
        wanted += [name for names in column_names(items).values() for name in names]
    extra = {name: items.extra[name] for name in wanted}
    if terms.value is not None:
        extra[terms.value] = named_column(items, terms.value)
    return replace(items, extra=extra)


_FILES_HINT = "Save the items as files that every worker can read, or leave out --cluster."


def on_cluster(cluster: Cluster, inputs: Inputs | None, terms: Terms) -> tuple[list[str], Runner]:
    """The files, and a runner whose workers can read them. It lasts as long as their texts are in use."""
    _check_terms(terms)
    files = _files(inputs)
    runner = connect(cluster)
    try:
        runner.check_files([Path(file).absolute() for file in files])
    except BaseException:
        runner.close()
        raise
    return files, runner


def _check_terms(terms: Terms) -> None:
    if terms.reads_provenance:
        flag = "--require-provenance" if terms.require_provenance else "--value"
        raise InputError(
            f"{flag} needs all the text in one process, so it cannot run on a cluster",
            hint="Leave out one of the two.",
        )
    if terms.rings is not None and terms.rings.events is None:
        raise InputError(
            "--rings needs all the text in one process, so it cannot run on a cluster",
            hint="Give the events with --ring-events, or leave out --cluster.",
        )


def _files(inputs: Inputs | None) -> list[str]:
    many = isinstance(inputs, Iterable) and not isinstance(inputs, str) and not hasattr(inputs, "columns")
    files = []
    for each in inputs if many and isinstance(inputs, Iterable) else [inputs]:
        if not isinstance(each, str | os.PathLike):
            what = "a ledger's own items" if inputs is None else "rows in memory"
            raise InputError(f"a cluster's workers read files, not {what}", hint=_FILES_HINT)
        file = os.fspath(each)
        if file == "-":
            raise InputError("a cluster's workers cannot read standard input", hint=_FILES_HINT)
        if not os.path.exists(file):  # noqa: PTH110 (Path.exists raises on an overlong name)
            raise InputError(f"{file}: there is no such file")
        if not (Path(file).is_file() or Path(file).is_dir()):
            raise InputError(f"{file}: a cluster's workers cannot read a pipe", hint=_FILES_HINT)
        files.append(file)
    return files
