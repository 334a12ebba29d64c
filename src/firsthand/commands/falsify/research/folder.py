"""Finds a research folder and opens it. No path is ever built from a slug."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import msgspec

from firsthand.commands.falsify.remedies.findings import (
    FOLLOWUPS,
    QUARANTINE,
    STATE,
    ResearchFinding,
    dig,
    dump,
    first_text,
    item_list,
    parse,
    read_finding,
    read_findings,
    records,
    returned_warnings,
    shape_fault,
    working_set,
)
from firsthand.commands.falsify.remedies.model import FileChanges, WorkingSet
from firsthand.commands.falsify.remedies.planning import decide_all, plan_restore, plan_round
from firsthand.commands.falsify.research import journal
from firsthand.commands.falsify.research.journal import managed_files, read_file, read_json
from firsthand.commands.falsify.research.markdown import markdown_report
from firsthand.commands.falsify.result import Falsification
from firsthand.errors import FirsthandError, InputError

_CONFIG = "sigint.config.json"
_LOOSE = "findings_*.json"


def is_research(path: Path) -> bool:
    """Whether this is a project root, a topic's folder, its `state.json` or a `findings_*.json`."""
    if path.is_dir():
        if (path / STATE).is_file():
            return is_research(path / STATE)
        return (path / _CONFIG).is_file() or any(path.glob(_LOOSE)) or any(path.glob(f"reports/*/{STATE}"))
    if not path.is_file():
        return False
    if path.name != STATE:
        return path.match(_LOOSE)
    if path.absolute().parent.parent.name == ".research-pipeline":
        return False
    try:
        return isinstance(dig(read_json(path), "findings"), list)
    except InputError:
        return not path.with_name("ledger.json").exists()  # opening it then says what is broken


def is_read(name: str) -> bool:
    """Whether this is an existing file that configures research or lists its findings."""
    return os.path.isfile(name) and any(  # noqa: PTH113  Path.is_file raises on a name that is too long
        path.name in (_CONFIG, STATE)
        or path.match(_LOOSE)
        or (path.match("findings/*.json") and (path.parent.parent / STATE).exists())
        for path in (Path(name).absolute(), Path(name).resolve())
    )


def locate(path: Path | None, warnings: list[str]) -> tuple[Path, list[Path]]:
    """The topic's folder, and the files that list its findings."""
    path = path or Path()
    if path.is_file():
        return path.parent, [path]
    if not path.is_dir():
        raise InputError(f"{path}: no such file or folder")
    if is_research(path / STATE):
        return path, [path / STATE]
    if folder := _latest_topic(path, warnings):
        return folder, [folder / STATE]
    if loose := sorted(path.glob(_LOOSE)):
        return path, loose
    raise InputError(
        "; ".join([f"{path.absolute()}: no active or complete research found", *warnings]),
        hint="Start research first (/sigint:start TOPIC), or name a research folder or a report.",
    )


def _latest_topic(root: Path, warnings: list[str]) -> Path | None:
    """By the dates in each state, or else its file's time. One with no `status` is the last resort."""
    configured = _configured(root, warnings)
    folders = list(configured.values())
    for file in sorted(root.glob(f"reports/*/{STATE}")):
        if file.parent.resolve().is_relative_to(root.resolve()):
            folders.append(file.parent)
        else:
            warnings.append(f"{file.parent}: passed over, as a link leads it out of the project")
    found, broken = [], []
    for folder in dict.fromkeys(folders):
        try:
            state = read_json(folder / STATE)
        except InputError as error:
            warnings.append(f"passed over: {error}")
            broken.append((folder / STATE, error))
            continue
        status = first_text(dig(state, "status")).lower()
        home = configured.get(first_text(dig(state, "topic_slug"), dig(state, "slug")), folder)
        if status in ("active", "complete", "") and isinstance(dig(state, "findings"), list):
            found.append((bool(status), *_updated(state, folder / STATE), home))
    if not found:
        return None
    *_, modified, home = max(found)
    for file, fault in broken:
        if file.exists() and file.stat().st_mtime > modified:
            # It may be the research that is meant, and the remedies would then change another topic.
            raise InputError(str(fault), hint="Repair it, or name the research folder that you mean.")
    return home


def _configured(root: Path, warnings: list[str]) -> dict[str, Path]:
    """The folders that the configuration names and that hold a state, by slug."""
    if not (root / _CONFIG).exists():
        return {}
    try:
        config = read_json(root / _CONFIG)
        topics = config.get("topics", {}) if isinstance(config, dict) else None
        if not isinstance(topics, dict):
            raise InputError(f"{root / _CONFIG}: `topics` is not an object")
    except InputError as error:
        warnings.append(f"{error}; looking in reports/ alone")
        return {}
    named = {slug: first_text(dig(topic, "reports_dir")) for slug, topic in topics.items()}
    return {slug: root / name for slug, name in named.items() if name and (root / name / STATE).is_file()}


def _updated(state: object, file: Path) -> tuple[float, float]:
    modified = file.stat().st_mtime
    for key in ("last_updated", "updated", "started"):
        try:
            moment = datetime.fromisoformat(first_text(dig(state, key)))
        except ValueError:
            continue
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), modified
    return modified, modified


@dataclass(frozen=True, slots=True)
class _Receipt:
    """What is told of a change, by the run that began it or the one that completes it."""

    result: Falsification | None = None  # its `written` has bare names, as the folder may be moved
    restored: str = ""


class Folder:
    """Made by `open_folder`.

    Attributes:
        unchangeable: Why the remedies cannot be applied; empty if they can.
        recovered: The result of the interrupted run that opening the folder completed.
    """

    def __init__(self, path: Path, lists: list[Path], warnings: list[str], *, read_only: bool) -> None:
        self.path = path
        self.warnings = warnings
        self.recovered: Falsification | None = None
        self._lists = lists
        self._writable = not read_only
        self._restored = ""
        if self._writable and lists == [path / STATE]:
            self._recover()
        elif (path / journal.JOURNAL).exists():
            warnings.append("an interrupted run is waiting; the next run that may write completes it")
        self._read()
        if (path / QUARANTINE).is_file() and not self.unchangeable:
            warnings.extend(returned_warnings(self._findings, read_json(path / QUARANTINE)))

    def targets(self, scope: str, force: bool = False) -> WorkingSet:
        """The findings in scope. Without `force`, those really tested as they now read are skipped."""
        return working_set(self._findings, scope, force=force)

    def apply(self, result: Falsification) -> Falsification:
        """The result with its remedies, applied all or none. Opened read-only, it is a dry run."""
        if self.unchangeable:
            actions = decide_all(self._findings, result.claims)
            return replace(result, actions=actions, unchanged=self.unchangeable)
        files = self._unchanged_files()
        markdown = partial(markdown_report, result.claims, result.run)
        plan = plan_round(files, result.claims, result.run, self.path.resolve().name, markdown)
        result = replace(result, actions=plan.actions, followups=plan.followups)
        if not self._writable:
            return replace(result, unchanged="this was a dry run")
        if not plan.files:
            return replace(result, unchanged="there was nothing new to record")
        result = replace(result, written=tuple(plan.files))
        self._commit(files, plan, _Receipt(result))
        return self._placed(result)

    def _placed(self, result: Falsification) -> Falsification:
        written = tuple(str(self.path / name) for name in result.written)
        return replace(result, name=str(self.path), written=written)

    def restore(self, finding_id: str, now: datetime) -> None:
        """Brings a quarantined finding back. A folder opened read-only only checks that it could."""
        if self.unchangeable:
            raise InputError(f"{self.path}: cannot be changed safely: {self.unchangeable}")
        if self._restored and finding_id == self._restored:
            return
        files = self._unchanged_files()
        plan = plan_restore(files, finding_id, now)
        if self._writable:
            self._commit(files, plan, _Receipt(restored=finding_id))

    def _commit(self, files: dict[str, bytes], plan: FileChanges, receipt: _Receipt) -> None:
        journal.commit(self.path, files, plan.files, dump(msgspec.to_builtins(receipt)))
        self._restored = ""
        self._read()

    def _recover(self) -> None:
        if (data := journal.recover(self.path)) is None:
            return
        receipt = msgspec.convert(parse(data, journal.JOURNAL), _Receipt)
        self._restored = receipt.restored
        if receipt.result:
            self.recovered = self._placed(receipt.result)
        else:
            self.warnings.append(f"completed the interrupted restoration of {receipt.restored!r}")

    def _unchanged_files(self) -> dict[str, bytes]:
        files = managed_files(self.path)
        if files.get(STATE) != self._seen[0]:
            raise FirsthandError(
                f"{self.path / STATE}: changed during the searches, so no remedy was applied",
                hint="Run again once nothing else is writing to the folder.",
            )
        return files

    def _read(self) -> None:
        self._seen = [read_file(path) for path in self._lists]
        self._findings: list[ResearchFinding] = []
        for path, data in zip(self._lists, self._seen, strict=True):
            self._findings += read_findings(parse(data, str(path)), str(path), len(self._findings) + 1)
        is_index = not any(one.target.text for one in self._findings)
        if is_index and (separate := sorted(self.path.glob("findings/*.json"))):
            self._findings = _indexed(self._findings, separate, self.warnings)
            self.unchangeable = (
                f"{STATE} is only an index of the files in findings/, which another tool keeps; "
                "apply the remedies with that tool"
            )
        else:
            self.unchangeable = self._fault()

    def _fault(self) -> str:
        if self._lists != [self.path / STATE]:
            names = ", ".join(path.name for path in self._lists)
            return f"remedies apply only to a {STATE}; to have them, list the findings of {names} in one"
        try:
            if fault := shape_fault(parse(self._seen[0], STATE, exact=True)):
                return f"{STATE}: {fault}. Mend that to have the remedies applied"
            files = managed_files(self.path)
            for name in files:
                if name == QUARANTINE or name.endswith(FOLLOWUPS):
                    item_list(files, name, {})
        except InputError as error:
            return str(error)
        if not os.access(self.path / STATE, os.W_OK):
            return f"{STATE} is read-only"
        return "" if os.access(self.path, os.W_OK) else "there is no permission to write in the folder"


def _indexed(index: list[ResearchFinding], paths: list[Path], warnings: list[str]) -> list[ResearchFinding]:
    """The findings of separate files. An entry of the index that has none stays, to be listed as skipped."""
    found: list[ResearchFinding] = []
    for number, path in enumerate(paths, 1):
        try:
            found += [read_finding(record, number) for record in records(read_json(path))]
        except InputError as error:
            warnings.append(f"passed over: {error}")
    names = {one.target.id for one in found}
    if missing := [one for one in index if one.target.id not in names]:
        warnings.append(f"{STATE} lists findings that have no file in findings/: {len(missing)}")
    return found + missing


@contextmanager
def open_folder(path: Path | None, *, read_only: bool = False) -> Iterator[Folder]:
    """Opens the research at `path`, or the latest under the working directory.

    It holds the folder's lock, and first completes any interrupted run. With `read_only` it does neither.
    """
    warnings: list[str] = []
    home, lists = locate(path, warnings)
    with ExitStack() as stack:
        if not read_only:
            stack.enter_context(journal.locked(home))
        yield Folder(home, lists, warnings, read_only=read_only)
