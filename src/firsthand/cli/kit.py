"""`firsthand kit`, `verify` and `keygen`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from cyclopts import Group, Parameter

from firsthand.cli.flags import (
    FILE_OR_DASH,
    FORMAT,
    AnyFormat,
    OutputName,
    Switch,
    TextOrJson,
    TrustedKeys,
    indexes_beside,
    inputs,
)
from firsthand.cli.messages import ExitStatus, Meter, say, warn
from firsthand.cli.output import Output
from firsthand.commands.check.options import CheckingSources, CheckOptions
from firsthand.commands.grade.options import GradeOptions, Grading
from firsthand.errors import InputError
from firsthand.options import SETTINGS, declared, extended
from firsthand.render.text import counted

if TYPE_CHECKING:
    from firsthand.commands.check.result import Check

EXAMPLES = """Examples:

  firsthand kit posts.csv -o bundle.json

  firsthand kit posts.csv --min-paths 2 --key newsroom.key -o bundle.json

  firsthand kit report.md --archive pages.warc.gz -o bundle.json

  firsthand kit --spotcheck --rule v3 -o kit.json"""

_BUNDLE = Group("Bundle", sort_key=0)
_REPORT_SUFFIXES = {".md", ".markdown", ".html", ".htm", ".docx", ".pdf", ".txt"}


def kit(
    *files: Annotated[str, FILE_OR_DASH, Parameter(name="FILE")],
    key: Annotated[str | None, Parameter(group=_BUNDLE, metavar="PRIVATE")] = None,
    check: Annotated[bool | None, Parameter(group=_BUNDLE), SETTINGS] = None,
    spotcheck: Annotated[Switch, Parameter(group=_BUNDLE), SETTINGS] = False,
    grading: Grading,
    checking: CheckingSources,
    format: AnyFormat = None,
    output: OutputName = None,
) -> ExitStatus:
    """Bundle a grade or a check with all that a stranger needs to recompute it, and its gate.

    Parameters
    ----------
    files
        Tables of items, as for grade, or one report, as for check.
    key
        Sign the bundle with this Ed25519 private key.
    check
        Check the file as a report. Assumed for Markdown, text, HTML, DOCX, PDF and a ledger.json.
    spotcheck
        Write a kit of fixtures and a stand-alone verifier for --rule. It holds none of your items.
    """
    used = inputs(
        *files, *indexes_beside(*files), key, *grading.files(), *checking.files(), ledger=grading.ledger
    )
    target = Output(output, used, ["json"], format)

    from firsthand.bundle.report import bundle_text
    from firsthand.bundle.run import kit as make_bundle

    if spotcheck:
        target.write(bundle_text(_spotcheck(grading, files, key)), exact=True)
        return ExitStatus.DONE
    if key is not None:
        from firsthand.files.signing import private_key

        private_key(key)  # refuses a bad key before the work
    if any(map(_is_report, files)) if check is None else check:
        checked = _check(files, grading, checking)
        warn(*checked.report.warnings, *checked.warnings)
        bundle = make_bundle(checked, key=key, fail_on=checking.barred)
    else:
        from firsthand.commands.grade.run import run_grade

        _unused("grade", {"fail-on": checking.fail_on, "as-of": checking.as_of, "archive": checking.archive})
        with Meter() as progress:
            graded = run_grade(replace(extended(GradeOptions, files or None, grading), progress=progress))
        warn(*progress.untold(graded.warnings))
        bundle = make_bundle(graded, key=key, min_paths=grading.min_paths)
    target.write(bundle_text(bundle), exact=True)
    return _status(bundle)


def _check(files: tuple[str, ...], grading: Grading, checking: CheckingSources) -> "Check":
    from firsthand.commands.check.run import run_check

    if len(files) != 1:
        raise InputError("a check takes one report", hint="To grade texts as items, pass --no-check.")
    others = (each for each in declared(Grading) if not hasattr(checking, each.name))
    _unused("check", {each.flag: getattr(grading, each.name) != each.default for each in others})
    with Meter() as progress:
        return run_check(replace(extended(CheckOptions, files[0], checking), repair=False, progress=progress))


def _is_report(name: str) -> bool:
    path = Path(name.lower())
    return path.suffix in _REPORT_SUFFIXES or path.name == "ledger.json"


def _spotcheck(grading: Grading, files: tuple[str, ...], key: str | None) -> dict[str, Any]:
    from firsthand.compat.spotcheck.run import spotcheck

    if files or key:
        raise InputError(
            "a spot-check kit holds none of your items, and its format has no signature",
            hint="Leave out the file and --key, or --spotcheck.",
        )
    return spotcheck(grading.rule, grading.rule_version)


def _unused(kind: str, flags: Mapping[str, object]) -> None:
    """A warning and no error, since a settings file may give these to every command."""
    for name in (name for name, given in flags.items() if given):
        warn(f"--{name} has no effect on a bundle of a {kind}")


def _status(bundle: Mapping[str, Any]) -> ExitStatus:
    """The bundle is written whatever its gate says: a failing result can be proved too."""
    results = bundle["results"]
    signed = "signed" if "signature" in bundle else "unsigned"
    say(f"firsthand: bundled {counted(len(results['claims']), 'claim')}, {signed}; digest {bundle['digest']}")
    if results["gate"] == "fail":
        say("firsthand: the gate failed, and the bundle records that")
        return ExitStatus.GATE_FAILED
    if not results["claims"] or results["gate"] == "untested":
        say("firsthand: nothing could be tested")
        return ExitStatus.UNFINISHED
    return ExitStatus.DONE


KEYGEN_EXAMPLES = """Examples:

  firsthand keygen newsroom.key"""


def keygen(path: Annotated[str, Parameter(name="PATH")], /) -> ExitStatus:
    """Make an Ed25519 key pair to sign with.

    Parameters
    ----------
    path
        Where to write the private key; the public key goes to PATH.pub. Neither is ever overwritten.
    """
    from firsthand.files.signing import generate_key

    key_id = generate_key(path)
    say(f"firsthand: made the key {key_id}")
    say(f"  Keep {path} secret. Give {path}.pub to those who verify.")
    return ExitStatus.DONE


VERIFY_EXAMPLES = """Examples:

  firsthand verify bundle.json

  firsthand verify bundle.json --key newsroom.key.pub --format json"""


def verify(
    bundle: Annotated[str, FILE_OR_DASH, Parameter(name="BUNDLE")],
    /,
    *,
    key: TrustedKeys = (),
    format: Annotated[TextOrJson | None, FORMAT, SETTINGS] = None,
    output: OutputName = None,
) -> ExitStatus:
    """Recompute a bundle's results, and check its digest, signature and signer.

    Parameters
    ----------
    bundle
        What kit wrote, or a ccsi/research-spotcheck/v1 kit; - for standard input. No code in it is run.
    """
    target: Output[TextOrJson] = Output(output, inputs(bundle, *key), get_args(TextOrJson), format)

    from firsthand.bundle.report import conclusion, verify_json, verify_text
    from firsthand.bundle.run import verify as verify_bundle

    with Meter() as progress:
        result = verify_bundle(bundle, keys=key, progress=progress)
    target.write(verify_text(result, target.screen) if target.is_text else verify_json(result))
    if result.passed:
        return ExitStatus.DONE
    if output or not target.is_text:
        say(f"firsthand: {conclusion(result)}")
    return ExitStatus.GATE_FAILED if result.outcome == "fail" else ExitStatus.UNFINISHED
