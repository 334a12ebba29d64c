"""What the benchmarks share: where things are, the cost of a whole command, and Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
DATA = PROJECT.parent / "shared" / "data"
FIRSTHAND = Path(sys.executable).with_name("firsthand")
RULES = ("origins", "v3")
COST = ("wall s", "CPU s", "peak MB")

Command = Sequence[str | Path]


@dataclass(frozen=True, slots=True, order=True)
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float

    def cells(self) -> list[str]:
        return [f"{self.wall_s:.2f}", f"{self.cpu_s:.2f}", f"{self.peak_mb:,.0f}"]


def run(command: Command) -> Cost:
    """A child's peak memory is never shown as less than ours, so do large things in other processes."""
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        child = subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, used = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode(errors='replace')}")
    peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(wall_s, used.ru_utime + used.ru_stime, peak_bytes / 1e6)


def best(command: Command, repeat: int) -> Cost:
    return min(run(command) for _ in range(repeat))


def at_most(scores: Sequence[float], wrong: Sequence[bool], allowed: int) -> list[bool]:
    """What a peer flags at its lowest cut that flags no more than `allowed` of the `wrong` cases."""
    worst_first = sorted(
        (score for score, is_wrong in zip(scores, wrong, strict=True) if is_wrong), reverse=True
    )
    return [allowed >= len(worst_first) or score > worst_first[allowed] for score in scores]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print each row as soon as it is measured, so that a later failure loses nothing."""
    print(f"\n### {title}\n")
    _line(header)
    _line(["---", *["---:"] * (len(header) - 1)])
    for cells in rows:
        _line(cells)


def _line(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
