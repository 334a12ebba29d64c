"""The reports that a list of files and folders stands for."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from firsthand.commands.check.citations.given import NONE_GIVEN
from firsthand.commands.check.readers import limits
from firsthand.commands.check.readers.api_answers import read_answer
from firsthand.commands.check.readers.reader import files_used_by
from firsthand.errors import InputError
from firsthand.files.decoding import read_text
from firsthand.files.tables.inputs import read_bytes
from firsthand.files.tables.reader import walk
from firsthand.files.tables.schema import listed

_SUFFIXES = {".md", ".markdown", ".qmd", ".rmd", ".tex", ".txt", ".html", ".htm", ".docx", ".pdf"}


def reports_in(names: Sequence[str], others: Sequence[str]) -> tuple[list[str], list[str]]:
    """Each report once, and warnings. A folder's do not include the run's `others`, such as its sources."""
    found: dict[str, str] = {}
    warnings = []
    for name in names:
        if name == "-" or not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
            found.setdefault(os.path.realpath(name), name)
            continue
        root = Path(name).resolve()
        apart = [path for other in others if not root.is_relative_to(path := Path(os.path.realpath(other)))]
        files = {file: Path(os.path.realpath(file)) for file in walk(Path(name)) if file.name[0] not in ".~"}
        files = {file: real for file, real in files.items() if not any(map(real.is_relative_to, apart))}
        reports = {
            file: real for file, real in files.items() if real.is_relative_to(root) and _is_report(file)
        }
        if not reports:
            hint = "In a folder, reports are Markdown, text, HTML, DOCX, PDF, ledger.json and APIs' answers."
            raise InputError(f"{name}: no report in this folder", hint=hint)
        parts = _included(reports)
        for file, real in reports.items():
            if real not in parts:
                found.setdefault(str(real), str(file))
        if skipped := [file.relative_to(name).as_posix() for file in files if file not in reports]:
            warnings.append(f"{name}: not taken for reports: {listed(skipped, 5)}")
    return list(found.values()), warnings


def _included(reports: Mapping[Path, Path]) -> set[Path]:
    """The LaTeX files that are checked as part of another. Files that only include each other are not."""
    uses = {real: files_used_by(file) for file, real in reports.items() if file.suffix.lower() == ".tex"}
    used = {part for parts in uses.values() for part in parts}
    return {part for real, parts in uses.items() if real not in used for part in parts}


def _is_report(file: Path) -> bool:
    if not file.is_file():
        return False
    if file.suffix.lower() in _SUFFIXES or file.name == "ledger.json":
        return True
    if file.suffix.lower() != ".json" or file.stat().st_size > limits.MAX_FILE_BYTES:
        return False
    text = read_text(read_bytes(str(file), str(file)), str(file), errors="replace")
    return read_answer(text, str(file), NONE_GIVEN) is not None
