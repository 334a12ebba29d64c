"""The pre-commit hook: `check`, with a gate even where none is set."""

import sys
from collections.abc import Sequence

from cyclopts import CycloptsError

from firsthand.cli import main
from firsthand.cli.app import app
from firsthand.commands.check.gate import FINDINGS
from firsthand.commands.check.result import Concern, Status
from firsthand.errors import InputError
from firsthand.options import barred


def check_each(arguments: Sequence[str]) -> int:
    """With no gate set, an unverified claim fails.

    A gate on a status also fails on every uncited sentence, or deleting a citation would pass it.
    """
    try:
        asked = barred(app.parse_known_args(["check", *arguments])[1].kwargs.get("fail_on", ()), FINDINGS)
    except (CycloptsError, InputError):
        return main(["check", *arguments])  # which words the fault
    gate = list(asked or [Status.UNVERIFIED])
    if any(isinstance(kind, Status) for kind in gate):
        gate.append(Concern.UNCITED)
    return main(["check", "--fail-on", ",".join(gate), *arguments])


if __name__ == "__main__":
    sys.exit(check_each(sys.argv[1:]))
