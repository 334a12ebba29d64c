"""docs/commands.md is the code's own help. To write it again: python tests/cli/test_reference.py"""

import inspect
import io
import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from enum import EnumType
from importlib import import_module
from pathlib import Path

from rich.console import Console

from firsthand.cli.app import app

REFERENCE = Path(__file__).resolve().parents[2] / "docs" / "commands.md"
MODULES = ("firsthand", "firsthand.reuse", "firsthand.stats")
# Other classes are results, and to show their fields would promise more than docs/python.md does.
CONSTRUCTED = {"Ledger", "Claim", "Provenance"}
MOST_KEYWORDS = 8
HEAD = """# Reference

This page lists each command's flags, and then the public names of the [Python API](python.md).
It is generated from the help and the docstrings by `python tests/cli/test_reference.py`.
In a signature, `…` stands for the keywords that mirror the command's flags; `help()` describes them.
"""


def sections(command, words):
    text = io.StringIO()
    app.help_print(words, console=Console(file=text, width=100, color_system=None))
    lines = "\n".join(line.rstrip() for line in text.getvalue().strip().splitlines())
    yield f"## {' '.join(['firsthand', *words])}\n\n```text\n{lines}\n```\n"
    for verb in command:
        if not verb.startswith("-"):
            yield from sections(command[verb], [*words, verb])


def parameter(each):
    if each.default is each.empty:
        return each.name
    return f"{each.name}={getattr(each.default, '__name__', repr(each.default))}"


def call(name, value):
    signature = inspect.signature(value)
    parameters = [each for each in signature.parameters.values() if each.name != "progress"]
    shown = [parameter(each) for each in parameters if each.kind != each.KEYWORD_ONLY]
    keywords = [parameter(each) for each in parameters if each.kind == each.KEYWORD_ONLY]
    if keywords and not is_dataclass(value):
        shown += ["*", *keywords] if len(keywords) <= MOST_KEYWORDS else ["…"]
    result = getattr(signature.return_annotation, "__name__", None)
    is_public = any(result in import_module(module).__all__ for module in MODULES)
    return f"{name}({', '.join(shown)})" + (f" -> {result}" if is_public else "")


def summary(value):
    """A docstring's prose. A result's later paragraphs are about attributes that are not promised."""
    prose = re.split(r"\n\n(?:Args|Attributes|Raises|Returns):", inspect.cleandoc(value.__doc__))[0]
    is_result = is_dataclass(value) and not issubclass(value, Mapping)
    return " ".join((prose.split("\n\n")[0] if is_result else prose).split())


def entry(name, value):
    if name == "__version__":
        return f"`{name}`: The release."
    if not callable(value):
        return f"`{name} = {dict(value) if isinstance(value, Mapping) else value!r}`"
    assert value.__doc__ and not value.__doc__.startswith(f"{name}("), f"{name} needs a docstring"
    if isinstance(value, EnumType):
        return f"`{name}`: {summary(value)} Members: {', '.join(f'`{each}`' for each in value)}."
    is_called = inspect.isfunction(value) or name in CONSTRUCTED
    return f"`{call(name, value) if is_called else name}`: {summary(value)}"


def public_names(module):
    values = {name: getattr(import_module(module), name) for name in import_module(module).__all__}
    yield f"## Python: `{module}`\n"
    for belongs in (inspect.isfunction, inspect.isclass, lambda value: not callable(value)):
        if lines := [f"- {entry(name, value)}\n" for name, value in values.items() if belongs(value)]:
            yield "".join(lines)


def reference():
    python = (part for module in MODULES for part in public_names(module))
    return "\n".join([HEAD, *sections(app, []), *python])


def test_the_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference(), __doc__


def test_the_reference_names_no_attribute_of_a_result_that_is_not_promised():
    page = REFERENCE.with_name("python.md").read_text(encoding="utf-8")
    promised = dict(re.findall(r"^- `(\w+)`(.*)", page, re.MULTILINE))
    assert "`paths`" in promised["ClaimGrade"]
    for module in map(import_module, MODULES):
        for name in set(module.__all__) - CONSTRUCTED:
            if is_dataclass(kind := getattr(module, name)):
                for attribute in set(re.findall(r"`(\w+)`", summary(kind))) & set(dir(kind)):
                    assert f"`{attribute}`" in promised[name], f"{name}.{attribute}"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
