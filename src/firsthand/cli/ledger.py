"""`firsthand ledger` and its verbs."""

import json
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from firsthand.cli.flags import FILE_OR_DASH, AnyFormat, OutputName, Switch, TextOrJson, Verb, family, inputs
from firsthand.cli.ledger_flags import DEFAULT_LEDGER, DEFAULT_WHERE, LedgerFlags, Reason, Where, Writer
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.grade.options import AddOptions
from firsthand.errors import InputError
from firsthand.options import SETTINGS

if TYPE_CHECKING:
    from firsthand.ledger.writer import Receipt

Seen = Annotated[
    int | None,
    Parameter(metavar="N", help="Refuse if someone has decided on it after event N, the last that you saw."),
]


def log(
    id: str | None = None,
    /,
    *,
    last: Annotated[int | None, Parameter(metavar="N"), SETTINGS] = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Show the events, oldest first.

    Parameters
    ----------
    id
        Show only the events about this item, overrule or address.
    last
        Show only the newest so many.
    """
    from firsthand.ledger.report import log_json, log_text

    target, rest = flags.target(), flags.open().log(id, last=last)
    events = chain(list(islice(rest, 1)), rest)  # a ledger that cannot be opened fails before any output
    target.write(log_text(events, target.screen) if target.is_text else log_json(events))
    return ExitStatus.DONE


def verify(
    *,
    checkpoint: Annotated[str | None, Parameter(metavar="FILE")] = None,
    key: Annotated[str | None, Parameter(metavar="PUBLIC")] = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Recompute the chain of hashes. Exit with status 1 if it does not hold.

    Parameters
    ----------
    checkpoint
        A signed checkpoint, against which a rewritten or shortened history is found out.
    key
        The public key of the checkpoint's signer.
    """
    from firsthand.ledger.report import verification_json, verification_text

    target = flags.target(checkpoint, key)
    found = flags.open().verify(checkpoint=checkpoint, key=key)
    target.write(verification_text(found, target.screen) if target.is_text else verification_json(found))
    if found.ok:
        return ExitStatus.DONE
    if flags.output or not target.is_text:
        say(f"firsthand: the ledger does not verify: {found.problems[0]}")
    return ExitStatus.GATE_FAILED


def checkpoint(
    *,
    key: Annotated[str, Parameter(metavar="PRIVATE")],
    where: Where = DEFAULT_WHERE,
    format: AnyFormat = None,
    output: OutputName = None,
) -> ExitStatus:
    """Sign where the ledger ends, as JSON. Keep it where the ledger's writers cannot change it.

    Parameters
    ----------
    key
        A private key, from `firsthand keygen`.
    """
    target = Output(output, inputs(key, ledger=where.ledger), ["json"], format)
    target.write([json.dumps(where.open().checkpoint(key), indent=2), "\n"])
    return ExitStatus.DONE


def export(
    *, where: Where = DEFAULT_WHERE, format: AnyFormat = None, output: OutputName = None
) -> ExitStatus:
    """Write the whole history as JSONL."""
    Output(output, inputs(ledger=where.ledger), ["jsonl"], format).write(where.open().export(), exact=True)
    return ExitStatus.DONE


_EXAMPLES = """Examples:

  firsthand ledger add posts.csv --ledger case.db

  firsthand ledger retract p07 --reason "deleted by its author" --ledger case.db

  firsthand ledger overrule p01 p04 --same --reason "one press office" --ledger case.db

  firsthand grade --ledger case.db"""


def add(
    *files: Annotated[str, FILE_OR_DASH, Parameter(name="FILE")],
    options: AddOptions,
    writer: Writer = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Record items, all or none. Those already there are left alone.

    Parameters
    ----------
    files
        Tables of items, in any form that grade reads; - for standard input.
    """
    if not files:
        raise InputError("no file to add", hint="Name one, as in `firsthand ledger add posts.csv`.")
    target = flags.target(*files)
    with Meter() as progress:
        receipt = flags.open(writer).add(files, **vars(options), progress=progress)
    return _acknowledge(target, receipt)


def retract(
    id: str,
    /,
    *,
    reason: Reason = "",
    claim: Annotated[str | None, Parameter(metavar="TEXT"), SETTINGS] = None,
    undo: Switch = False,
    seen: Seen = None,
    writer: Writer = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Take something back with a negative weight. Nothing is deleted.

    Parameters
    ----------
    id
        The id of an item, an overrule or a verdict to set aside, or a web address or DOI.
    reason
        Why, for the log. It is needed.
    claim
        Retract the item in this claim only. It is needed where the id names different items or verdicts.
    undo
        Take back the retraction of an item or an address, or reinstate a verdict.
    """
    from firsthand.ledger.history.entries import required_reason

    target, why = flags.target(), required_reason(reason)
    return _acknowledge(target, flags.open(writer).retract(id, reason=why, claim=claim, undo=undo, seen=seen))


def overrule(
    a: str,
    b: str,
    /,
    *,
    same: Annotated[Switch, SETTINGS] = False,
    apart: Annotated[Switch, SETTINGS] = False,
    reason: Reason,
    seen: Seen = None,
    writer: Writer = None,
    flags: LedgerFlags = DEFAULT_LEDGER,
) -> ExitStatus:
    """Rule that two items are, or are not, one origin. They must not have opposite stances.

    Parameters
    ----------
    a
        An item's id, or a web address or DOI.
    b
        Another.
    same
        They are one origin.
    apart
        They are not one origin.
    reason
        Why; shown wherever the ruling decides something.
    """
    if same == apart:
        raise InputError("an overrule takes either --same or --apart", hint="Pass one of the two.")
    return _acknowledge(
        flags.target(), flags.open(writer).overrule(a, b, same=same, reason=reason, seen=seen)
    )


def import_(file: Annotated[str, FILE_OR_DASH], /, *, flags: LedgerFlags = DEFAULT_LEDGER) -> ExitStatus:
    """Append the events of an export that the ledger lacks, with their own names, times and hashes.

    Parameters
    ----------
    file
        What `firsthand ledger export` wrote; - for standard input.
    """
    return _acknowledge(flags.target(file), flags.open().import_(file))


def _acknowledge(target: Output[TextOrJson], receipt: "Receipt") -> ExitStatus:
    from firsthand.ledger.report import receipt_json, receipt_text

    warn(*receipt.warnings)
    target.write(receipt_text(receipt, target.screen) if target.is_text else receipt_json(receipt))
    return ExitStatus.DONE


app = family(
    "ledger",
    "Keep an append-only record of items, retractions and overrules.",
    _EXAMPLES,
    Verb(add, "FILE..."),
    Verb(retract, "ID"),
    Verb(overrule, "A B"),
    Verb(log, "[ID]"),
    Verb(verify),
    Verb(checkpoint),
    Verb(export),
    Verb(import_, "FILE"),
)
