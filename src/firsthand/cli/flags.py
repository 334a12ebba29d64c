"""The flags of a command's declared options, and the arguments that only the command line has.

A flag that is written out in a verb's signature is the operator's alone, unless it is marked `SETTINGS`.
"""

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, CycloptsError, Group, Parameter

from firsthand.cli.messages import ExitStatus
from firsthand.errors import InputError
from firsthand.options import SETTINGS, Declared, Options, Section, declared, extended, set_parameters
from firsthand.shared_options import File


def _refuse_flags(_: object, value: str | tuple[str, ...] | None) -> None:
    """Letting `-` through lets every mistyped flag through too, so those are caught here."""
    for name in (value,) if isinstance(value, str) else value or ():
        if name.startswith("-") and name != "-" and not Path(name).exists():
            raise CycloptsError(msg=f"{name} is not a file, nor an option that can stand here")


FILE_OR_DASH = Parameter(allow_leading_hyphen=True, validator=_refuse_flags)
OUTPUT = Group("Output", sort_key=9)
FORMAT = Parameter(
    group=OUTPUT, metavar="FORMAT", help="The default follows the suffix of --output, and is otherwise text."
)

TextOrJson = Literal["text", "json"]
# A result that has one form still takes --format, which a setting may give to every command.
AnyFormat = Annotated[str | None, Parameter(show=False), SETTINGS]
OutputName = Annotated[
    str | None,
    FILE_OR_DASH,
    Parameter(alias="-o", group=OUTPUT, metavar="FILE", help="Write the result to this file."),
]
Everything = Annotated[
    bool,
    Parameter(
        name="--all",
        group=OUTPUT,
        show_default=False,
        help="Show all of a large result. Formats for programs, such as JSON, are always whole.",
    ),
    SETTINGS,
]
Switch = Annotated[bool, Parameter(negative=(), show_default=False)]
Repeated = Annotated[tuple[str, ...], Parameter(show_default=False)]
TrustedKeys = Annotated[
    Repeated,
    Parameter(
        metavar="PUBLIC",
        help="A public key that you trust; repeatable. A bundle that none of them signed then fails.",
    ),
]


SETTINGS_FILE = "firsthand.toml"


def with_flags(verb: Callable[..., ExitStatus]) -> Callable[..., ExitStatus]:
    """The verb with a flag for each option of those of its parameters that are `Options`.

    The verb's operand is their input. Where two of them have an option, it is one flag that sets both.
    """
    own = inspect.signature(verb).parameters
    kinds = {name: each.annotation for name, each in own.items() if _is_options(each.annotation)}
    takes_several = any(each.kind is each.VAR_POSITIONAL for each in own.values())

    @wraps(verb)
    def command(*operands: Any, **given: Any) -> ExitStatus:
        source = operands if takes_several else next(iter(operands), None)
        options = {name: extended(kind, source, **_chosen(kind, given)) for name, kind in kinds.items()}
        return verb(*operands, **{name: given[name] for name in given.keys() & own}, **options)

    parameters: dict[str, inspect.Parameter] = {}
    for name, parameter in own.items():
        flags = (
            [_flag(each) for each in declared(kinds[name]) if not each.option.secret]
            if name in kinds
            else [parameter]
        )
        parameters |= {flag.name: flag for flag in flags if flag.name not in parameters}
    set_parameters(command, list(parameters.values()))
    return command


@cache
def group(section: Section) -> Group:
    return Group(section.title, sort_key=section.place)


def _is_options(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Options)


def _flag(each: Declared) -> inspect.Parameter:
    option = each.option
    parts = [
        Parameter(
            name=f"--{each.flag}",
            group=group(option.section),
            metavar=option.metavar,
            help=f"{option.help} Repeatable." if each.repeats else option.help,
            show_default=False if each.repeats or each.hint is bool else None,
        )
    ]
    if each.is_negated or SETTINGS not in option.who:  # --no-NAME is for overriding a setting
        parts.append(Parameter(negative=()))
    if option.stdin:
        parts.append(FILE_OR_DASH)
    if option.spaces:
        parts.append(Parameter(env_var_split=lambda _, value, **__: value.splitlines()))
    hint = Annotated[each.flag_type, *parts, option.who]  # type: ignore[name-defined]
    return inspect.Parameter(
        each.name, inspect.Parameter.KEYWORD_ONLY, default=each.flag_default, annotation=hint
    )


def _chosen(kind: type[Options], given: dict[str, Any]) -> dict[str, object]:
    chosen = {each.name: each.from_flag(given[each.name]) for each in declared(kind) if each.name in given}
    secrets = {each.name: each.option.secret for each in declared(kind)}
    return chosen | {name: os.environ.get(variable) or None for name, variable in secrets.items() if variable}


def inputs(*names: str | None, ledger: File | None = None) -> list[str]:
    """The files that a command uses, which its output must spare."""
    if names.count("-") > 1:
        raise InputError("standard input can be read only once", hint="Save the other inputs as files.")
    files = [name for name in names if name]
    if ledger is not None:
        from firsthand.ledger.verbs import Ledger

        if path := Ledger(ledger).path:
            files += [f"{path}{ending}" for ending in ("", "-wal", "-shm", "-journal")]
    return files


def indexes_beside(*reports: str | None) -> list[str]:
    """The files that reading these reports may open too."""
    from firsthand.commands.check.readers.reader import files_used_by, indexes_beside

    paths = [Path(report) for report in reports if report]
    return [str(file) for path in paths for file in (*indexes_beside(path), *files_used_by(path))]


@dataclass(frozen=True, slots=True)
class Verb:
    """A function as the command of its name. `operands` is how the usage line ends."""

    function: Callable[..., ExitStatus]
    operands: str = ""
    examples: str | None = None

    def under(self, parent: str) -> App:
        name = self.function.__name__.removesuffix("_")
        usage = f"Usage: {parent} {name} [OPTIONS] {self.operands}".rstrip()
        return App(
            name=name, default_command=with_flags(self.function), usage=usage, help_epilogue=self.examples
        )


def family(name: str, summary: str, examples: str, *verbs: Verb) -> App:
    """A command that only holds others."""
    app = App(name=name, help=summary, usage=f"Usage: firsthand {name} COMMAND", help_epilogue=examples)
    gather(app, f"firsthand {name}", *verbs)
    return app


def gather(app: App, name: str, *commands: Verb | App) -> None:
    """Add commands, which the help then lists in this order."""
    for place, command in enumerate(commands):
        made = command.under(name) if isinstance(command, Verb) else command
        made.sort_key = place
        app.command(made)
