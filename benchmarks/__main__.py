"""Every benchmark beside its peers, as Markdown: `python -m benchmarks [NAME...]`.

Each runs in a process of its own. One that cannot run here is left out and one that fails is passed over;
the last table says which, and why. The exit status is 1 if any failed or none ran.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import groupby

from benchmarks.measure import DATA, PROJECT, table


@dataclass(frozen=True, slots=True)
class Benchmark:
    title: str
    data: tuple[str, ...] = ()  # folders of DATA
    modules: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    server: str = ""  # the variable that holds its address

    def lacks(self) -> list[str]:
        return [
            *(f"no data in ../shared/data/{name}" for name in self.data if not (DATA / name).is_dir()),
            *(f"the module {name} is not installed" for name in self.modules if not find_spec(name)),
            *(f"{name} is not on PATH" for name in self.programs if not shutil.which(name)),
            *([f"{self.server} names no server"] if self.server and not os.environ.get(self.server) else []),
        ]


BENCHMARKS = {
    "relays": Benchmark("Real news stories", ("relays",)),
    "relays_check": Benchmark("Real news stories through `check`", ("relays",)),
    "claims": Benchmark("Claims in a raw pile", ("relays", "posts")),
    "accuracy": Benchmark("Finding origins", ("origins",)),
    "rewrites": Benchmark("Finding rewrites", ("origins",)),
    "sources": Benchmark("Source keys", ("sources", "kit", "origins", "posts")),
    "scale": Benchmark("`grade` on one machine", modules=("rensa", "datasketch")),
    "citations": Benchmark("Reading citations", ("reports",)),
    "references": Benchmark("Looking up references"),
    "pages": Benchmark("Reading pages", ("pages",)),
    "fetching": Benchmark("Fetching"),
    "support": Benchmark("Judging support", ("support",)),
    "answer": Benchmark("A chat answer with its passages"),
    "repair": Benchmark("Repairing reports", ("audits",), programs=("patch",)),
    "models": Benchmark("Running models", ("support",), ("torch", "transformers")),
    "refute": Benchmark("Finding contrary evidence", ("refute", "support")),
    "rings": Benchmark("Finding rings", ("coordination",)),
    "cartel": Benchmark("Finding cartels"),
    "rings_speed": Benchmark("The speed of `rings`", modules=("coordination_network_toolkit",)),
    "copies": Benchmark("Ranking copies of code", ("code",), ("tree_sitter", "copydetect")),
    "known_copies": Benchmark("Copies between published packages", modules=("tree_sitter", "pip")),
    "moved_functions": Benchmark("Moved functions", modules=("tree_sitter", "pip")),
    "code_speed": Benchmark("The speed of `reuse`", modules=("tree_sitter",)),
    "rescan": Benchmark("Scanning again", modules=("tree_sitter",), programs=("git",)),
    "ledger": Benchmark("The ledger"),
    "server": Benchmark("The server", modules=("fastapi", "psycopg"), server="FIRSTHAND_TEST_POSTGRES"),
    "cluster": Benchmark("`grade` on a cluster", modules=("distributed",)),
}
_LEFT_OUT = "Left out: "


def as_markdown(lines: Iterable[str]) -> Iterator[str]:
    """Headings and tables pass as they are. Other lines are fenced, which keeps their alignment."""

    def kind(line: str) -> str:
        return "table" if line.startswith("|") else "prose" if line.startswith(("#", _LEFT_OUT)) else "text"

    for which, block in groupby(filter(str.strip, lines), kind):
        fence = ["```text"] if which == "text" else []
        yield from ["", *fence]
        yield from (line.rstrip() for line in block)
        yield from (mark[:3] for mark in fence)


def outcome(name: str) -> tuple[str, str]:
    """Run one benchmark and print its section. Returns how it ended, and why or without what."""
    if lacking := BENCHMARKS[name].lacks():
        return "left out", "; ".join(lacking)
    print(f"\n## {BENCHMARKS[name].title}\n\n`python -m benchmarks.{name}`", flush=True)
    command, without = [sys.executable, "-u", "-m", f"benchmarks.{name}"], []
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with subprocess.Popen(
            command, cwd=PROJECT, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as child:
            for line in as_markdown(child.stdout or ()):
                print(line, flush=True)
                without += [line] if line.startswith(_LEFT_OUT) else []
        errors.seek(0)
        complaints = errors.read().strip()
    if child.returncode:
        print(complaints, file=sys.stderr)
        last = complaints.rpartition("\n")[2].replace("|", "\\|")
        return "failed", f"exit status {child.returncode}. {last}".strip()
    return "ran in part" if without else "ran", " ".join(without)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--list", action="store_true", help="only say which can run here")
    args = parser.parse_args()
    if strange := set(args.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(strange)!r}; use any of {', '.join(BENCHMARKS)}")
    names = args.names or list(BENCHMARKS)
    if args.list:
        rows = ([n, BENCHMARKS[n].title, "; ".join(BENCHMARKS[n].lacks()) or "nothing"] for n in names)
        table("Benchmarks", ["name", "what it measures", "what it lacks here"], rows)
        return 0
    system = f"{platform.system()} {platform.machine()}"
    print(f"# Benchmarks\n\n{os.cpu_count()} cores, {system}, Python {platform.python_version()}.")
    ended = []
    for name in names:
        began = time.perf_counter()
        ended.append([name, *outcome(name), f"{time.perf_counter() - began:.0f}"])
    table("What ran", ["benchmark", "outcome", "why", "wall s"], ended)
    outcomes = {row[1] for row in ended}
    return int("failed" in outcomes or outcomes == {"left out"})


if __name__ == "__main__":
    sys.exit(main())
