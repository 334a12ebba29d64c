"""`firsthand check`."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from firsthand.cli.flags import FILE_OR_DASH, FORMAT, Everything, OutputName, group, indexes_beside, inputs
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.check.options import CheckOptions
from firsthand.errors import InputError
from firsthand.options import SETTINGS
from firsthand.render.text import counted, one_line
from firsthand.shared_options import GATE

if TYPE_CHECKING:
    from firsthand.commands.check import result
    from firsthand.commands.check.gate import CheckGate
    from firsthand.commands.check.report.summary import Gated

Format = Literal["text", "json", "table", "csv", "markdown", "sarif", "html", "diff"]

EXAMPLES = """Examples:

  firsthand check report.md

  firsthand check reports/ --sources papers/ --fail-on unverified,uncited

  firsthand check report.md -o fixes.diff

  firsthand check report.pdf --archive pages.warc.gz -o report.html

  firsthand check report.md --archive pages.warc.gz --offline --format json

  firsthand check report.md --tier deep --corpus papers/ --reviewer "URL#MODEL" --reviewer "COMMAND"

  firsthand check ledger.json --fail-on unverified --fail-on retracted --baseline known.json"""

_FORMATS = f"{FORMAT.help} A table is a ledger.json, and a diff is a patch that repairs the report."
_FOR_SEVERAL = ("text", "json", "markdown", "sarif", "diff")
_PROBLEMS_NAMED = 20


def check(
    *reports: Annotated[str, FILE_OR_DASH, Parameter(name="REPORT")],
    options: CheckOptions,
    write_baseline: Annotated[str | None, Parameter(group=group(GATE), metavar="FILE")] = None,
    everything: Everything = False,
    format: Annotated[Format | None, FORMAT, Parameter(help=_FORMATS), SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Check that a report's sources exist, say what it claims, and have more than one origin.

    Parameters
    ----------
    reports
        Markdown, text, LaTeX, HTML, DOCX or PDF; a claim table (ledger.json, CSV, xlsx);
        a list of references; an API's answer as JSON; - for standard input.
        Several, or a folder, are checked under one gate.
    write_baseline
        Record this run's findings in this file, and accept them. A run that tested nothing leaves it alone.
    """
    from firsthand.commands.check.baseline import baseline_text
    from firsthand.commands.check.gate import gate, to_accept
    from firsthand.commands.check.readers.folders import reports_in

    if not reports:
        raise InputError("no report was named", hint="Name a file or a folder, or - for standard input.")
    _refuse_one_file_twice(output, write_baseline)
    spared = replace(options, baseline=None).files()  # a baseline may be written again
    inputs(*reports)  # refuses standard input twice
    names, skipped = reports_in(reports, options.files())
    are_several = len(reports) > 1 or names != list(reports)
    used = inputs(*names, *indexes_beside(*names), *spared, ledger=options.ledger)
    if not format and Path(output or "").name == "ledger.json":
        format = "table"
    target: Output[Format] = Output(output, [*used, *options.files()], get_args(Format), format)
    record = None if write_baseline is None else Output(write_baseline, used, ["json"])
    if are_several and target.format not in _FOR_SEVERAL:
        hint = f"Choose from: {', '.join(_FOR_SEVERAL)}."
        raise InputError(f"the {target.format} format holds one report", hint=hint)
    known = options.accepted
    if options.baseline is not None and not options.barred and target.format != "sarif":
        warn("without --fail-on there is no gate for the baseline to act on")

    from firsthand.commands.check.run import run_checks

    options = replace(options, repair=options.repair or target.format == "diff")
    with Meter() as progress:
        checks = run_checks(replace(options, baseline=None, progress=progress), names)  # gated below
    warn(*skipped, *(note for each in checks for note in (*each.report.warnings, *each.warnings)))
    if record and any(each.tested for each in checks):
        known = [problem for each in checks if each.tested for problem in to_accept(each)]
        record.write([baseline_text(known)])
        say(f"firsthand: recorded {counted(len(set(known)), 'finding')} in {write_baseline}")
    elif record:
        warn(f"{write_baseline} was not written, as nothing could be tested")
    gated = [(each, gate(each, options.barred, known)) for each in checks]
    if target.format == "diff":
        _write_patches(checks, target)
    else:
        target.write(
            _summary(gated, target, everything) if are_several else _report(*gated[0], target, everything)
        )
    statuses = {_status(*each, everything, named=are_several) for each in gated}
    return ExitStatus.GATE_FAILED if ExitStatus.GATE_FAILED in statuses else max(statuses)


def _refuse_one_file_twice(output: str | None, write_baseline: str | None) -> None:
    written = [os.path.realpath(name) for name in (output, write_baseline) if name]
    if len(set(written)) < len(written) or write_baseline == "-":
        raise InputError("--write-baseline needs a file of its own", hint="Name one that -o does not.")


def _report(
    checked: "result.Check", verdict: "CheckGate", target: Output[Format], everything: bool
) -> Iterator[str]:
    from firsthand.commands.check.report import data, sarif, text

    match target.format:
        case "text":
            return text.check_text(checked, verdict, target.screen, everything=everything)
        case "json":
            return data.check_json(checked, verdict)
        case "table":
            return data.check_table(checked)
        case "csv":
            return data.check_csv(checked)
        case "markdown":
            return text.check_markdown(checked, verdict, everything=everything)
        case "sarif":
            return sarif.check_sarif(checked, verdict)
        case _:
            from firsthand.commands.check.report.html import check_html

            return check_html(checked, verdict)


def _write_patches(checks: "list[result.Check]", target: Output[Format]) -> None:
    """What a patch leaves out is said beside it. A report that cannot be patched has its edits listed."""
    from firsthand.commands.check.report.text import edit_line

    lists = (edit_line(each, edit) + "\n" for each in checks if each.patch is None for edit in each.edits)
    target.write_bytes(b"".join([*map(str.encode, lists), *(each.patch or b"" for each in checks)]))
    for checked in checks:
        if checked.patch is None:
            warn(f"{checked.report.name} is not Markdown or text, so its edits are listed and not patched")
        else:
            warn(*(edit_line(checked, edit) for edit in checked.edits if edit.by_hand))


def _summary(gated: "Gated", target: Output[Format], everything: bool) -> Iterator[str]:
    from firsthand.commands.check.report import sarif, summary

    match target.format:
        case "json":
            return summary.summary_json(gated)
        case "markdown":
            return summary.summary_markdown(gated, everything=everything)
        case "sarif":
            return sarif.summary_sarif(gated)
        case _:
            return summary.summary_text(gated, target.screen, everything=everything)


def _status(checked: "result.Check", verdict: "CheckGate", everything: bool, *, named: bool) -> ExitStatus:
    """The exit status, with its reason on standard error."""
    from firsthand.commands.check.report.wording import gate_sentence

    if verdict.outcome in (None, "pass"):
        return ExitStatus.DONE
    where = f"{checked.report.name}: " if named else ""
    say(f"firsthand: {where}{gate_sentence(checked, verdict)}")
    if verdict.outcome == "untested":
        return ExitStatus.UNFINISHED
    shown = verdict.failing if everything else verdict.failing[:_PROBLEMS_NAMED]
    for problem in shown:
        kind = "dead marker" if problem.is_marker else problem.finding
        say(f"  {checked.report.name}:{problem.line}: {kind}: {one_line(problem.claim, 200)}")
    if len(shown) < len(verdict.failing):
        say(f"  and {len(verdict.failing) - len(shown):,} more; --all names them")
    return ExitStatus.GATE_FAILED
