"""`firsthand grade`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from firsthand.cli.flags import FILE_OR_DASH, FORMAT, OUTPUT, Everything, OutputName, inputs
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.grade.options import GradeOptions
from firsthand.errors import InputError
from firsthand.options import SETTINGS
from firsthand.render.text import counted, one_line

if TYPE_CHECKING:
    from firsthand.commands.grade.result import Grade

Format = Literal["text", "json", "csv", "markdown", "html"]

EXAMPLES = """Examples:

  firsthand grade posts.csv

  firsthand grade posts.csv --explain p07

  firsthand grade export.jsonl --about "The harbour bridge has been closed"

  firsthand grade export.jsonl --find-claims

  firsthand grade posts.jsonl.gz -o report.html

  firsthand grade evidence.json --min-paths 2 --format json

  firsthand grade estimates.csv --value cost

  firsthand grade posts.csv --ring-events shares.csv --window 30

  firsthand grade --ledger case.db --at 2026-03-01

  firsthand grade parts/*.jsonl --cluster local:workers=4,memory=2GB

  firsthand grade export.xlsx --column content=Body --by Topic --ignore thread"""

_CLAIMS_NAMED = 20


def grade(
    *files: Annotated[str, FILE_OR_DASH, Parameter(name="FILE")],
    options: GradeOptions,
    everything: Everything = False,
    explain: Annotated[str | None, Parameter(group=OUTPUT, metavar="ID"), SETTINGS] = None,
    format: Annotated[Format | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Count the independent origins behind each claim in a table of items.

    Parameters
    ----------
    files
        JSONL, JSON, CSV, TSV, Parquet, xlsx or a platform's export, also as gzip or zstd;
        a folder of tables or of texts; - for standard input.
    explain
        Show this item's chain of links back to its origin, as text or JSON.
    """
    used = inputs(*files, *options.files(), ledger=options.ledger)
    target: Output[Format] = Output(output, used, get_args(Format), format)
    if explain is not None and target.format not in ("text", "json"):
        raise InputError(
            f"--explain cannot be written as {target.format}", hint="Use --format text or --format json."
        )

    from firsthand.commands.grade.run import run_grade

    with Meter() as progress:
        result = run_grade(replace(options, inputs=files or None, progress=progress))
    min_paths = result.needed(options.min_paths)
    warn(*progress.untold(result.warnings))
    if explain is None:
        pieces = _report(result, target, everything, min_paths)
    else:
        pieces = _explanation(result, explain, target, min_paths)
    target.write(pieces)
    return _status(result, min_paths, everything)


def _report(
    result: "Grade", target: Output[Format], everything: bool, min_paths: int | None
) -> Iterator[str]:
    match target.format:
        case "text":
            from firsthand.commands.grade.report.text import grade_text

            return grade_text(result, target.screen, everything=everything, min_paths=min_paths)
        case "json":
            from firsthand.commands.grade.report.data import grade_json

            return grade_json(result, min_paths=min_paths)
        case "csv":
            from firsthand.commands.grade.report.table import grade_csv

            return grade_csv(result)
        case "markdown":
            from firsthand.commands.grade.report.markdown import grade_markdown

            return grade_markdown(result, everything=everything, min_paths=min_paths)
        case "html":
            from firsthand.commands.grade.report.html import grade_html

            return grade_html(result, everything=everything, min_paths=min_paths)


def _explanation(
    result: "Grade", item_id: str, target: Output[Format], min_paths: int | None
) -> Iterator[str]:
    from firsthand.commands.grade.report.explanation import explanation_json, explanation_text

    if target.format == "json":
        return explanation_json(result, item_id, min_paths=min_paths)
    return explanation_text(result, item_id, target.screen)


def _status(result: "Grade", min_paths: int | None, everything: bool) -> ExitStatus:
    """The exit status, with its reason on standard error."""
    from firsthand.commands.grade.report.findings import roots_reason
    from firsthand.commands.grade.report.outline import weakest_first
    from firsthand.commands.grade.report.wording import claim_name, gate_sentence

    if result.gate == "untested":
        why = "every item has been retracted" if result.retracted else "there are no items"
        if result.selection and result.selection.items:
            why = "no item on the claim was found" if result.selection.about else "no claim was found"
        say(f"firsthand: {why}, so nothing was graded")
        return ExitStatus.UNFINISHED
    if min_paths is None or result.gate == "pass":
        return ExitStatus.DONE
    short = weakest_first(result.short_of(min_paths))
    say(f"firsthand: {gate_sentence(result, min_paths)}")
    named = short if everything else short[:_CLAIMS_NAMED]
    for claim in named:
        count = counted(claim.gated, "root" if claim.provenance else "path")
        if not claim.items:
            count += ", as every item has been retracted"
        elif claim.paths > claim.shown and not claim.provenance:
            count += ", with no origin shown"
        say(f"  {count}: {one_line(claim_name(claim), 200)}")
        if claim.provenance:
            say(f"    {one_line(roots_reason(claim.provenance), 500)}")
    if len(named) < len(short):
        say(f"  and {len(short) - len(named):,} more; --all names them")
    return ExitStatus.GATE_FAILED
