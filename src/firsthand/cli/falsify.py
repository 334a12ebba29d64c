"""`firsthand falsify`."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from cyclopts import Parameter

from firsthand.cli.flags import (
    FILE_OR_DASH,
    FORMAT,
    Everything,
    OutputName,
    Switch,
    TextOrJson,
    group,
    indexes_beside,
    inputs,
)
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.falsify.options import ANALYST, REMEDIES, FalsifyOptions
from firsthand.errors import InputError
from firsthand.options import SETTINGS
from firsthand.render.json_text import json_text

if TYPE_CHECKING:
    from firsthand.commands.falsify.result import Falsification

Format = Literal["text", "json", "markdown", "html"]

EXAMPLES = """Examples:

  firsthand falsify report.md --corpus papers/

  firsthand falsify --scope dimension:tech --searxng-url http://localhost:8080 --dry-run

  firsthand falsify claims.csv --plan -o attempts.json

  firsthand falsify claims.csv --attempts attempts.json

  firsthand falsify --restore f_tech_3"""

_STATUSES = {"pass": ExitStatus.DONE, "fail": ExitStatus.GATE_FAILED, "untested": ExitStatus.UNFINISHED}


def falsify(
    path: Annotated[str | None, FILE_OR_DASH, Parameter(name="PATH")] = None,
    /,
    *,
    options: FalsifyOptions,
    plan: Annotated[Switch, Parameter(group=group(ANALYST))] = False,
    restore: Annotated[str | None, Parameter(group=group(REMEDIES), metavar="ID")] = None,
    reason: Annotated[str, Parameter(group=group(REMEDIES), metavar="TEXT", show_default=False)] = "",
    writer: Annotated[str | None, Parameter(name="--as", group=group(REMEDIES), metavar="NAME")] = None,
    everything: Everything = False,
    format: Annotated[Format | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Look for evidence against each claim, apply the remedies, and gate what comes next.

    Parameters
    ----------
    path
        A research folder, a report or a table of claims; - for standard input.
        By default, the latest research under this folder. Only a research folder is ever changed.
    plan
        Only print the claims and their queries, as JSON to fill in and hand back with --attempts.
    restore
        Only bring this finding back from quarantine, with the confidence that it had.
        With --ledger, set its verdicts aside there too.
    reason
        Why it is restored, for the ledger.
    writer
        Who restores it. The default is the login name.
    """
    if sum(map(bool, (plan, options.attempts, restore is not None))) > 1:
        raise InputError("--plan, --attempts and --restore are separate steps", hint="Pass one of them.")
    if restore is None and (reason or writer):
        raise InputError("--reason and --as go with --restore")
    used = inputs(*_spared(path, output), *options.files(), ledger=options.ledger)
    formats = ["json"] if plan else get_args(Format if restore is None else TextOrJson)
    target: Output[Any] = Output(output, used, formats, format)
    if restore is not None:
        from firsthand.commands.falsify.run import restore_finding

        folder = restore_finding(
            restore, path, dry_run=options.dry_run, ledger=options.ledger, reason=reason, writer=writer
        )
        target.write(_restored(restore, str(folder), options.dry_run, target))
        return ExitStatus.DONE

    from firsthand.commands.falsify.run import run_falsify, run_plan

    if plan:
        return _plan(run_plan(options), target)
    with Meter() as progress:
        result = run_falsify(replace(options, progress=progress))
    warn(*result.warnings)
    target.write(_report(result, target, everything))
    if result.gate != "pass":
        from firsthand.commands.falsify.report.text import gate_sentence

        say(f"firsthand: {gate_sentence(result)}")
    return _STATUSES[result.gate]


def _spared(path: str | None, output: str | None) -> list[str | None]:
    """A result may be kept inside a research folder, but not in place of a file that is used there."""
    from firsthand.commands.falsify.research.folder import is_read
    from firsthand.commands.falsify.research.journal import is_managed

    is_folder = path and os.path.isdir(path)  # noqa: PTH112  Path.is_dir raises on a name that is too long
    is_ours = output and (is_managed(output) or is_read(output))
    return [None if is_folder else path, *indexes_beside(path), output if is_ours else None]


def _restored(name: str, folder: str, dry_run: bool, target: Output[Format]) -> Iterator[str]:
    if target.format == "json":
        return json_text(
            {"schema": "firsthand/falsify-restore/v1", "id": name, "folder": folder, "dry_run": dry_run}
        )
    return iter([target.screen.line(f"{'Would restore' if dry_run else 'Restored'} {name} in {folder}")])


def _plan(document: dict[str, Any], target: Output[Format]) -> ExitStatus:
    warn(*document.pop("warnings"))
    target.write(json_text({**document, "claims": iter(document["claims"])}))
    if not document["claims"]:
        say("firsthand: there is no claim to test")
    return ExitStatus.DONE if document["claims"] else ExitStatus.UNFINISHED


def _report(result: "Falsification", target: Output[Format], everything: bool) -> Iterator[str]:
    from firsthand.commands.falsify.report import text

    match target.format:
        case "text":
            return text.falsify_text(result, target.screen, everything=everything)
        case "json":
            return text.falsify_json(result)
        case "markdown":
            return text.falsify_markdown(result)
        case "html":
            from firsthand.commands.falsify.report.html import falsify_html

            return falsify_html(result)
