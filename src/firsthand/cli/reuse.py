"""`firsthand reuse` and its verbs."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, get_args

from cyclopts import Parameter

from firsthand.cli.flags import FORMAT, Everything, OutputName, Switch, TextOrJson, Verb, family, inputs
from firsthand.cli.ledger_flags import DEFAULT_LEDGER, LedgerFlags, Reason, Writer
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.reuse.options import CompareOptions, ScanOptions
from firsthand.errors import InputError, NoLedgerError
from firsthand.options import SETTINGS

if TYPE_CHECKING:
    from firsthand.commands.reuse.disputes import Dispute
    from firsthand.commands.reuse.result import Barred, Scan

_CLOSED_TOO = Parameter(help="List closed disputes too, or show every file of one. JSON is always whole.")


def dispute(
    id: str | None = None,
    /,
    *,
    answer: Annotated[
        Literal["independent-creation", "shared-upstream", "licence-grant"] | None,
        Parameter(metavar="GROUND"),
    ] = None,
    reason: Reason = "",
    writer: Writer = None,
    everything: Annotated[Everything, _CLOSED_TOO] = False,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """List the disputes that scans have opened, show one, or answer it.

    Parameters
    ----------
    id
        Show this dispute, with its evidence and history.
    answer
        Answer it, as the later party.
    reason
        What the moderator should know; an answer needs one.
    """
    if answer and not id:
        raise InputError("an answer needs a dispute's id", hint="`firsthand reuse dispute` lists them.")
    if reason and not answer:
        raise InputError("--reason goes with an answer", hint="Pass --answer GROUND too.")
    target = _target(flags)

    from firsthand.commands.reuse.report import disputes as render
    from firsthand.commands.reuse.run import disputes as api

    if id and answer:
        return _acknowledge(api.answer(flags.ledger, id, answer, reason=reason, writer=writer), target)
    screen = target.screen
    if id:
        from firsthand.commands.reuse.run.scan import matched_sources

        one = api.dispute(flags.ledger, id)
        if target.is_text:
            sources = matched_sources(flags.ledger, [one.edge])
            report = render.dispute_text(one, screen, everything=everything, sources=sources)
        else:
            report = render.dispute_json(one)
    else:
        queue = api.disputes(flags.ledger)
        report = (
            render.queue_text(queue, screen, everything=everything)
            if target.is_text
            else render.queue_json(queue)
        )
    target.write(report)
    return ExitStatus.DONE


def resolve(
    id: str,
    outcome: Literal["credited", "dismissed", "shared-origin"] | None = None,
    /,
    *,
    reopen: Switch = False,
    attest: Switch = False,
    reason: Reason = "",
    origin: Annotated[str | None, Parameter(metavar="REPOSITORY")] = None,
    if_version: Annotated[int | None, Parameter(metavar="N")] = None,
    key: Annotated[str | None, Parameter(metavar="PRIVATE")] = None,
    writer: Writer = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Decide a dispute as a moderator, reopen it, or export its resolution signed.

    Parameters
    ----------
    id
        The dispute. A party to it may neither decide nor reopen it.
    outcome
        Only credited moves credit.
    reopen
        Set the resolution aside, and with it any credit that it gave.
    attest
        Write the resolution in force as a signed attestation, which `firsthand verify` checks.
    reason
        Why; deciding and reopening need one.
    origin
        The repository to credit, where the direction is unknown or the scan has it wrong.
    if_version
        Refuse if the dispute has changed since `reuse dispute ID` showed this version.
    key
        The private key to attest with, from `firsthand keygen`.
    """
    if bool(outcome) + reopen + attest != 1:
        raise InputError(
            "resolve does one thing at a time",
            hint="After the id, give one of: credited, dismissed, shared-origin, --reopen, --attest.",
        )
    if origin and outcome != "credited":
        raise InputError("--origin goes only with credited", hint="Leave it out.")
    target = _target(flags, key)

    from firsthand.commands.reuse.run import disputes as api

    if outcome:
        decided = api.resolve(
            flags.ledger, id, outcome, reason=reason, writer=writer, origin=origin, version=if_version
        )
        return _acknowledge(decided, target)
    if reopen:
        return _acknowledge(
            api.reopen(flags.ledger, id, reason=reason, writer=writer, version=if_version), target
        )
    if not key:
        raise InputError("an attestation needs a key", hint="Pass --key; `firsthand keygen` makes one.")
    target.write([json.dumps(api.attest(flags.ledger, id, key=key), indent=2), "\n"], exact=True)
    return ExitStatus.DONE


def credit(
    *,
    rings_from: Annotated[str | None, Parameter(metavar="FILE")] = None,
    everything: Everything = False,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Recompute from the ledger how many others reuse each account's work.

    Parameters
    ----------
    rings_from
        The JSON that `firsthand rings` wrote, or lists of accounts. The accounts of one ring count once.
    """
    target = _target(flags, rings_from)

    from firsthand.commands.reuse.report.disputes import credit_json, credit_text
    from firsthand.commands.reuse.run import disputes as api

    result = api.credit(flags.ledger, rings=rings_from or ())
    warn(*result.warnings)
    report = (
        credit_text(result, target.screen, everything=everything) if target.is_text else credit_json(result)
    )
    target.write(report)
    return ExitStatus.DONE


def _target(flags: LedgerFlags, *files: str | None) -> Output[TextOrJson]:
    if not all(map(os.path.exists, inputs(ledger=flags.ledger)[:1])):
        hint = "Name one with --ledger, or start one with `firsthand reuse scan PATH --ledger FILE`."
        raise NoLedgerError(f"there is no ledger at {flags.ledger}", hint=hint)
    return flags.target(*files)


def _acknowledge(changed: "Dispute", target: Output[TextOrJson]) -> ExitStatus:
    from firsthand.commands.reuse.report.disputes import dispute_json, receipt_text

    target.write(receipt_text(changed, target.screen) if target.is_text else dispute_json(changed))
    return ExitStatus.DONE


ScanFormat = Literal["text", "json", "sarif", "html"]
CompareFormat = Literal["text", "json", "csv", "html"]


def scan(
    *paths: Annotated[str, Parameter(name="PATH")],
    options: ScanOptions,
    everything: Everything = False,
    format: Annotated[ScanFormat | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Find which repositories reuse which, declared or not, and which came first.

    Parameters
    ----------
    paths
        Git repositories (bare ones too), plain folders, or a folder of them.
        They are compared with each other, and with all that the ledger has indexed.
        Write DIR/* if DIR has code of its own.
    """
    if not paths and not options.ledger:
        raise InputError("no repository was given", hint="Name two or more, or a folder that holds them.")
    # A scan multiplies no matrices, and numpy is slow to start the threads for that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    used = inputs(_if_read(output, [*paths, *options.files()]), ledger=options.ledger)
    target: Output[ScanFormat] = Output(output, used, get_args(ScanFormat), format)
    barred = frozenset(options.barred)

    from firsthand.commands.reuse.report import wording
    from firsthand.commands.reuse.result import failing
    from firsthand.commands.reuse.run.scan import run_scan

    with Meter() as progress:
        result = run_scan(replace(options, progress=progress))
    warn(*result.warnings)
    target.write(_report(result, barred, target, everything))
    if failed := failing(result, barred):
        say(f"firsthand: {wording.gate_failure(failed)}")
        return ExitStatus.GATE_FAILED
    if result.gate == "untested":
        say(f"firsthand: no copy could be looked for: {result.untested}")
        return ExitStatus.UNFINISHED
    if barred:
        say(f"firsthand: the gate passes. {wording.scope(result)}")
    return ExitStatus.DONE


def _if_read(output: str | None, folders: Iterable[str]) -> str | None:
    """The output, if it is one of the files to read. A report may be kept among them, and be replaced."""
    from firsthand.commands.reuse.code.folders import is_read_from

    return output if output and any(is_read_from(folder, output) for folder in folders) else None


def _report(
    result: "Scan", barred: "frozenset[Barred]", target: Output[ScanFormat], everything: bool
) -> Iterator[str]:
    from firsthand.commands.reuse.report import data, wording

    match target.format:
        case "text":
            return wording.scan_text(result, target.screen, everything=everything)
        case "json":
            return data.scan_json(result)
        case "sarif":
            return data.scan_sarif(result, barred)
        case "html":
            from firsthand.commands.reuse.report.html import scan_html

            return scan_html(result, everything=everything)


def compare(
    folder: Annotated[str, Parameter(name="DIR")],
    /,
    *,
    options: CompareOptions,
    everything: Everything = False,
    format: Annotated[CompareFormat | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """List every pair of files in a folder that share code.

    Parameters
    ----------
    folder
        The files in it, at any depth, are compared as they are now.
    """
    target: Output[CompareFormat] = Output(
        output, inputs(_if_read(output, [folder])), get_args(CompareFormat), format
    )

    from firsthand.commands.reuse.report import comparison, wording
    from firsthand.commands.reuse.run.compare import run_compare

    with Meter() as progress:
        result = run_compare(replace(options, progress=progress))
    match target.format:
        case "text":
            report = comparison.comparison_text(result, target.screen, everything=everything)
        case "json":
            report = comparison.comparison_json(result)
        case "csv":
            report = comparison.comparison_csv(result)
            if any(result.skipped.values()):
                warn(wording.skips(result.skipped))
        case "html":
            from firsthand.commands.reuse.report.html import comparison_html
            from firsthand.commands.reuse.run.compare import texts

            report = comparison_html(result, lambda names: texts(folder, names), everything=everything)
    target.write(report)
    if result.files < 2:
        say("firsthand: fewer than two files of code were read, so nothing was compared")
        return ExitStatus.UNFINISHED
    return ExitStatus.DONE


_EXAMPLES = """Examples:

  firsthand reuse scan repos/ -o reuse.html

  firsthand reuse scan . --upstream ../library --fail-on copy -o reuse.sarif

  firsthand reuse compare submissions/ --min-score 0.5

  firsthand reuse scan repos/ --ledger host.db

  firsthand reuse resolve ID credited --reason "one function" --ledger host.db

  firsthand reuse credit --ledger host.db"""

app = family(
    "reuse",
    "Find undeclared copies of code, and move the credit.",
    _EXAMPLES,
    Verb(scan, "PATH..."),
    Verb(compare, "DIR"),
    Verb(dispute, "[ID]"),
    Verb(resolve, "ID [OUTCOME]"),
    Verb(credit),
)
