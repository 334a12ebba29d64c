"""`grade` on local clusters beside one machine: `python -m benchmarks.cluster [--rows N] [--memory-mb N]`.

Exits with status 1 if any output differs from one machine's. Needs the `cluster` extra.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from benchmarks.generate import write
from benchmarks.measure import FIRSTHAND, RULES, table
from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.result import Terms
from firsthand.commands.grade.rule.grading import choose_rule
from firsthand.commands.grade.run import assess
from firsthand.files.items import ReadOptions, read_items
from firsthand.parallel import processes
from firsthand.parallel.work import Threads

ROWS_A_FILE = 25_000
_LOOK_EVERY_S = 0.1
_HEADER = ("run", "wall s", "coordinator MB", "scheduler MB", "each worker MB", "same bytes")


@dataclass(frozen=True, slots=True)
class Run:
    wall_s: float
    coordinator_mb: float
    scheduler_mb: float
    workers_mb: list[float]  # a worker that was replaced is listed beside its successor
    digest: str

    def cells(self, name: str, alone: "Run") -> list[str]:
        workers = " / ".join(f"{mb:,.0f}" for mb in self.workers_mb)
        scheduler = f"{self.scheduler_mb:,.0f}" if workers else ""
        same = "yes" if self.digest == alone.digest else "NO"
        return [name, f"{self.wall_s:.1f}", f"{self.coordinator_mb:,.0f}", scheduler, workers, same]


def peak_mb(process: psutil.Process) -> float:
    """Linux keeps the true peak. Elsewhere it is the most that was seen."""
    with suppress(OSError):
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024 / 1e6
    return float(process.memory_info().rss / 1e6)


def watched(files: Sequence[Path], options: Sequence[str], kill_at_s: float | None = None) -> Run:
    peaks: dict[tuple[str, int], float] = {}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        child = subprocess.Popen([FIRSTHAND, "grade", *files, *options], stdout=out, stderr=errors)
        coordinator = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                for role, process in _roles(coordinator):
                    peaks[role, process.pid] = max(peaks.get((role, process.pid), 0), peak_mb(process))
                    if role == "worker" and kill_at_s and time.perf_counter() - began > kill_at_s:
                        process.kill()
                        kill_at_s = None
            time.sleep(_LOOK_EVERY_S)
        wall_s = time.perf_counter() - began
        errors.seek(0)
        if child.returncode or kill_at_s:
            sys.exit(f"{' '.join(options)} failed, or ended before the kill:\n{errors.read().decode()}")
        out.seek(0)
        digest = hashlib.file_digest(out, "sha256").hexdigest()

    def of(wanted: str) -> list[float]:
        return [mb for (role, _), mb in peaks.items() if role == wanted]

    return Run(wall_s, max(of("coordinator")), max(of("scheduler"), default=0), of("worker"), digest)


def _roles(coordinator: psutil.Process) -> Iterator[tuple[str, psutil.Process]]:
    yield "coordinator", coordinator
    for keeper in coordinator.children():
        if processes.__name__ in keeper.cmdline():  # words evidence, and is no part of the cluster
            continue
        yield "scheduler", keeper
        yield from (("worker", each) for each in keeper.children() if "spawn_main" in str(each.cmdline()))


def generated(folder: Path, megabytes: float) -> list[Path]:
    """Files that together have at least this size, each a forum of its own."""
    files: list[Path] = []
    for seed in count():
        if _megabytes(files) >= megabytes:
            break
        files.append(folder / f"{seed:04}.jsonl")
        write(ROWS_A_FILE, files[-1], seed)
    return files


def _megabytes(files: Sequence[Path]) -> float:
    return sum(file.stat().st_size for file in files) / 1e6


def worker_counts(files: Sequence[Path], rule: str) -> list[list[str]]:
    options = ["--rule", rule, "--format", "json"]
    alone = watched(files, options)
    runs = {"one machine": alone}
    for workers in (1, 2, 4):
        runs[f"workers={workers}"] = watched(files, [*options, "--cluster", f"local:workers={workers}"])
    halfway_s = runs["workers=2"].wall_s / 2
    runs["workers=2, one killed"] = watched(files, [*options, "--cluster", "local:workers=2"], halfway_s)
    return [run.cells(f"{rule}, {name}", alone) for name, run in runs.items()]


def past_memory(files: Sequence[Path], rule: str, memory_mb: int) -> list[list[str]]:
    options = ["--rule", rule, "--format", "csv"]
    alone = watched(files, options)
    spread = watched(files, [*options, "--cluster", f"local:workers=2,memory={memory_mb}MB"])
    return [alone.cells(f"{rule}, one machine", alone), spread.cells(f"{rule}, workers=2", alone)]


class _Timed(Threads):
    """Stands for the workers, and counts their CPU time."""

    cpu_s = 0.0

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Any:
        def timed(*values: Any) -> Any:
            began = time.thread_time()
            value = function(*values)
            self.cpu_s += time.thread_time() - began
            return value

        return super().submit(timed, *arguments)


def _own_cpu_s() -> float:
    """With that of the processes that word the evidence, once they have ended."""
    return sum(os.times()[:4])


def stages(path: Path, rule: str) -> list[list[str]]:
    """CPU time by stage, in the plan that a cluster runs but without Dask's own cost."""
    rows = []
    with ThreadPoolExecutor(1) as pool:
        runner = _Timed(pool)

        @contextmanager
        def stage(name: str) -> Iterator[None]:
            runner.cpu_s, began = 0.0, _own_cpu_s()
            yield
            rest_s = _own_cpu_s() - began - runner.cpu_s
            rows.append([f"{rule}, {name}", f"{runner.cpu_s:.1f}", f"{rest_s:.1f}"])

        with stage("reading"):
            items = read_items(path, ReadOptions(verbatim=rule == "v3"), runner=runner).items
        with stage("the rule"):
            result = assess(items, Terms(choose_rule(rule)))
        with stage("evidence and JSON"):
            deque(grade_json(result, min_paths=None), maxlen=0)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000, help="for the worker counts; 0 leaves them out")
    parser.add_argument("--memory-mb", type=int, default=700, help="a worker's limit; 0 leaves that run out")
    parser.add_argument(
        "--rule", choices=RULES, action="append", help="by default both, and past the memory the first"
    )
    arguments = parser.parse_args()
    rules, memory_mb = arguments.rule or RULES, arguments.memory_mb
    rows: list[list[str]] = []
    with tempfile.TemporaryDirectory() as name:
        if arguments.rows:
            write(arguments.rows, path := Path(name) / "posts.jsonl")
            rows = [row for rule in rules for row in worker_counts([path], rule)]
            table(f"{arguments.rows:,} generated posts on a local cluster, as JSON", _HEADER, rows)
            costs = [row for rule in rules for row in stages(path, rule)]
            table("Cost of each stage", ("stage", "workers' CPU s", "coordinator's CPU s"), costs)
        if memory_mb:
            files = generated(Path(name), 3 * memory_mb)
            large = [
                row for rule in arguments.rule or RULES[:1] for row in past_memory(files, rule, memory_mb)
            ]
            size = f"{len(files) * ROWS_A_FILE:,} posts ({_megabytes(files):,.0f} MB)"
            table(f"{size} on workers limited to {memory_mb:,} MB, as CSV", _HEADER, large)
            rows += large
    if any(row[-1] != "yes" for row in rows):
        sys.exit("a cluster's output differs from one machine's")


if __name__ == "__main__":
    main()
