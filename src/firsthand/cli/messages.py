"""What a command says besides its result: exit statuses, warnings and progress."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import IntEnum
from typing import TYPE_CHECKING, Self

from firsthand.model import Notice, early_warning
from firsthand.render.text import one_line, visible
from firsthand.text.credentials import redact

if TYPE_CHECKING:
    from rich.progress import Progress


class ExitStatus(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    UNFINISHED = 3
    INTERRUPTED = 130


def say(line: str) -> None:
    """Write a line on standard error. If that is closed, the exit status must speak alone."""
    _write(redact(line))


def _write(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(visible(line).replace("\r", " "), file=sys.stderr, flush=True)


def warn(*messages: str) -> None:
    for message in dict.fromkeys(messages):
        say(f"firsthand: warning: {message}")


def complain(message: str, hint: str | None = None) -> None:
    say(f"firsthand: error: {message}")
    if hint:
        _write(f"  {hint}")  # our own words, which may show where a password goes


_BAR_AFTER_S = 1.0
_LINE_EVERY_S = 10.0


class Meter:
    """A `Progress` for the API. Leaving its `with` block takes the bar off the screen."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._since = clock()
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._stage = ""
        self._told: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        waited = self._clock() - self._since
        if isinstance(stage, Notice):
            self._told.add(stage)
            say(f"firsthand: {stage}")
        elif self._on_terminal:
            if waited >= _BAR_AFTER_S:
                self._draw(one_line(stage), done, total)
        elif waited >= _LINE_EVERY_S:
            self._since += waited
            say(f"firsthand: {stage}: {done:,}" + (f" of {total:,}" if total else ""))

    def untold(self, warnings: Iterable[str]) -> list[str]:
        """Those that were not told while the work went on."""
        return [each for each in warnings if early_warning(each) not in self._told]

    def _draw(self, stage: str, done: int, total: int | None) -> None:
        bar = self._bar = self._bar or _started_bar()
        if stage != self._stage or not bar.task_ids:
            self._stage = stage
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=total)
        bar.update(bar.task_ids[0], completed=done, total=total)


def _started_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.start()
    return bar
