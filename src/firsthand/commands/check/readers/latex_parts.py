"""A LaTeX document with the files that it includes put in their places.

A report is somebody else's text, so only LaTeX files under its own folder are read. What is not read leaves
a mark, so that the reader can list it.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from firsthand.commands.check.readers import limits
from firsthand.errors import InputError
from firsthand.files.decoding import read_text

BEGIN, END = "\\begin{document}", "\\end{document}"
UNREAD = re.compile("\ue302(\\d+)\ue303")
"""Stands where a file was not read, with its place in `WholeLatex.unread`."""

_COMMAND = re.compile(
    r"\\[\\%]|%.*|\\verb\*?(?P<mark>[^\w\s]).{0,200}?(?P=mark)"
    r"|\\begin\{(?P<shown>verbatim|Verbatim|lstlisting|minted|comment)\}(?s:.*?)(?:\\end\{(?P=shown)\}|\Z)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]{0,500})\}\s*\{(?P<within>[^{}]{1,500})\}"
    r"|\\(?:input|include|subfile|subfileinclude|InputIfFileExists)\s*\{(?P<braced>[^{}]{1,500})\}"
    r"|\\input(?![A-Za-z@])[ \t]*(?P<bare>[^\s{}%]{0,500})"
    r"|(?P<stop>^[ \t]*\\endinput\b)",
    re.M,
)
_TEXT = (".tex", ".ltx", ".bbl")
_DRAWINGS = (".tikz", ".pgf", ".pdf_tex", ".eps_tex")
_MAX_FILES = 2000


class Unread(NamedTuple):
    command: str
    reason: str
    is_computed: bool  # a macro makes its name, so it may be used anywhere


@dataclass(slots=True)
class WholeLatex:
    text: str = ""
    lines: list[int] = field(default_factory=lambda: [1])  # of each line, that of the main file
    unread: list[Unread] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # resolved


def whole_latex(text: str, name: str, path: Path | None, encoding: str | None = None) -> WholeLatex:
    """With no `path`, as for standard input, no file is read."""
    joiner = _Joiner(name, path.parent.resolve() if path else None, encoding)
    joiner.add(text, Path(), (path.resolve() if path else Path(),))
    joiner.whole.text = "".join(joiner.pieces)
    return joiner.whole


class _Joiner:
    def __init__(self, name: str, root: Path | None, encoding: str | None) -> None:
        self.whole, self.pieces = WholeLatex(), list[str]()
        self._name, self._root, self._encoding = name, root, encoding
        self._characters = 0

    def add(self, text: str, folder: Path, chain: tuple[Path, ...]) -> None:
        """`chain` is the main file and those included on the way to this text."""
        self._characters += len(text)
        limits.check_text(self._name, self._characters)
        if len(self.whole.files) > _MAX_FILES or len(chain) > limits.MAX_NESTING:
            limit = f"{_MAX_FILES:,} included files, or {limits.MAX_NESTING} levels of them"
            raise limits.too_large(self._name, limit)
        text, at, is_main = text.replace("\ue302", ""), 0, len(chain) == 1
        for found in _COMMAND.finditer(text):
            if found.lastgroup == "stop" and not is_main:
                text = text[: found.start()]
                break
            if found.lastgroup in ("within", "braced", "bare"):
                self._write(text[at : found.start()], is_main)
                self._include(found, folder, chain)
                self._write("\n{}" * found[0].count("\n"), is_main)
                at = found.end()
        self._write(text[at:], is_main)

    def _write(self, text: str, is_main: bool) -> None:
        self.pieces.append(text)
        last = self.whole.lines[-1]
        self.whole.lines += (last + step * is_main for step in range(1, text.count("\n") + 1))

    def _include(self, command: re.Match[str], folder: Path, chain: tuple[Path, ...]) -> None:
        named = command[command.lastgroup or 0].strip().strip('"')
        if named.endswith(_DRAWINGS):
            return
        is_computed = not named or bool(re.search(r"[#\\]", named))
        try:
            if is_computed:
                raise InputError("a macro makes its name")
            path = self._find(Path(command["folder"] or "", named), folder)
            if path in chain:
                raise InputError("it includes itself")
            if path.stat().st_size > limits.MAX_FILE_BYTES:
                raise InputError(f"it is past the limit of {limits.MAX_FILE_BYTES // limits.MB} MB")
            text = read_text(path.read_bytes(), named, self._encoding)
        except (InputError, OSError, ValueError, RuntimeError) as error:
            why = f"the included file was not read: {getattr(error, 'strerror', None) or error}"
            self.pieces.append(f"\ue302{len(self.whole.unread)}\ue303")
            self.whole.unread.append(Unread(" ".join(command[0].split()), why, is_computed))
            return
        self.whole.files.append(path)
        text = re.sub(r"\r\n?", "\n", text)
        live = re.sub(r"(?<!\\)%.*", "", text)
        if BEGIN in live and END in live and "\\documentclass" in live:  # it can also be typeset alone
            text = live.partition(BEGIN)[2].partition(END)[0]
        moves = command["folder"] is not None or command[0].startswith("\\subfile")
        gap = "\n\n" if command[0].startswith(("\\include", "\\subfile")) else ""
        self._write(gap, False)
        self.add(text.removesuffix("\n"), path.parent if moves else folder, (*chain, path))
        self._write(gap or "\n{}", False)  # its last line may end in a comment

    def _find(self, named: Path, folder: Path) -> Path:
        """As TeX does: from the folder of an `\\import` or the main file's, and first with `.tex` added."""
        if self._root is None:
            raise InputError("the report has no folder")
        paths = [
            (self._root / base / f"{named}{suffix}").resolve()
            for base in (folder, Path())
            for suffix in (".tex", "")
        ]
        inside = [path for path in paths if path.is_relative_to(self._root)]
        if not (found := next((path for path in inside if path.is_file()), None)):
            raise InputError(
                "there is no such file" if inside == paths else "it is outside the report's folder"
            )
        if found.suffix.lower() not in _TEXT:
            raise InputError("it is not a LaTeX file")
        return found
