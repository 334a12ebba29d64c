"""Whole `grade` commands on a forum, beside the rensa script: `python -m benchmarks.scale [--rows N]`.

Each command runs once, after a run that fills numba's cache. Needs the `bench` extra.
"""

import argparse
import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.measure import COST, DATA, FIRSTHAND, PROJECT, RULES, Command, Cost, best, run, table

REAL_POSTS = DATA / "posts" / "posts.jsonl.gz"
SHAPES = {"identical": "identical rows", "thread": "one thread", "link": "one link cited by all"}
PARTS = ("forum", "fifth", "growth", "shapes", "real", "small")
_JSON = ("--format", "json")


class Bench:
    def __init__(self, folder: Path, rows: int, repeat: int, peers: Sequence[str]) -> None:
        self.folder, self.rows, self.repeat, self.peers = folder, rows, repeat, peers
        self._costs: dict[tuple[str | Path, ...], Cost] = {}

    def cost(self, command: Command) -> Cost:
        if tuple(command) not in self._costs:
            self._costs[tuple(command)] = best(command, self.repeat)
        return self._costs[tuple(command)]

    def grade(self, path: Path, rule: str, *options: str) -> Cost:
        return self.cost([FIRSTHAND, "grade", path, "--rule", rule, *options])

    def generated(self, rows: int, shape: str | None = None) -> Path:
        """Named for the generator's source, so that a kept file is never another generator's."""
        version = hashlib.sha256((PROJECT / "benchmarks" / "generate.py").read_bytes()).hexdigest()[:8]
        path, draft = self.folder / f"{shape or 'forum'}-{rows}-{version}.jsonl", self.folder / "draft"
        if not path.exists():
            options = ["--shape", shape, "--posts", self.generated(rows)] if shape else []
            run([sys.executable, "-m", "benchmarks.generate", str(rows), draft, *options])
            draft.replace(path)
        return path

    def beside_peers(self, title: str, path: Path, *more: str) -> None:
        peers = {
            peer: self.cost([sys.executable, "-m", f"benchmarks.peers.with_{peer}", path])
            for peer in dict.fromkeys((*self.peers, *more))
        }

        def rows() -> Iterator[list[str]]:
            for rule in RULES:
                for options in ((), _JSON):
                    yield row(f"`{' '.join(('--rule', rule, *options))}`", self.grade(path, rule, *options))
            yield from (row(f"the {peer} script", cost) for peer, cost in peers.items())

        def row(name: str, cost: Cost) -> list[str]:
            return [name, *cost.cells(), *(f"{peer.wall_s / cost.wall_s:.2f}" for peer in peers.values())]

        table(title, ["command", *COST, *(f"times as fast as {peer}" for peer in peers)], rows())

    def forum(self) -> None:
        self.beside_peers(f"{self.rows:,} generated rows", self.generated(self.rows))

    def fifth(self) -> None:
        """Few enough rows to wait for datasketch."""
        self.beside_peers(f"{self.rows // 5:,} generated rows", self.generated(self.rows // 5), "datasketch")

    def growth(self) -> None:
        rows = []
        for rule in RULES:
            small, large = (self.grade(self.generated(n), rule) for n in (self.rows // 10, self.rows))
            ratios = (large.wall_s / small.wall_s, large.cpu_s / small.cpu_s, large.peak_mb / small.peak_mb)
            rows.append([f"`{rule}`", *small.cells(), *(f"{ratio:.1f}" for ratio in ratios)])
        header = ["rule", *COST, "times the wall", "times the CPU", "times the memory"]
        table(f"{self.rows // 10:,} rows, and what ten times as many cost", header, rows)

    def shapes(self) -> None:
        def row(shape: str, rule: str) -> list[str]:
            cost, plain = (self.grade(self.generated(self.rows, each), rule) for each in (shape, None))
            return [SHAPES[shape], f"`{rule}`", *cost.cells(), f"{cost.wall_s / plain.wall_s:.2f}"]

        header = ["input", "rule", *COST, "times the ordinary wall"]
        table(f"{self.rows:,} degenerate rows", header, (row(s, rule) for s in SHAPES for rule in RULES))

    def real(self) -> None:
        if not REAL_POSTS.is_file():
            print("\nLeft out: the real posts and the likeness to them (no data in ../shared/data/posts).")
            return
        with gzip.open(REAL_POSTS) as packed, (self.folder / "real.jsonl").open("wb") as plain:
            shutil.copyfileobj(packed, plain)
        self.beside_peers("The real posts", self.folder / "real.jsonl")
        self.start_up(self.folder / "real.jsonl")
        subprocess.run([sys.executable, "-m", "benchmarks.likeness"], cwd=PROJECT, check=True)

    def start_up(self, posts: Path) -> None:
        """What a run costs before it has done any work, and what the first run after installing adds."""
        few = self.folder / "few.jsonl"
        with posts.open("rb") as lines:
            few.write_bytes(b"".join(islice(lines, 200)))
        with tempfile.TemporaryDirectory() as empty:
            first = run(["env", f"NUMBA_CACHE_DIR={empty}", FIRSTHAND, "grade", posts])
        costs = {
            "`firsthand --help`": self.cost([FIRSTHAND, "--help"]),
            "200 posts, which is enough to load the compiled loops": self.grade(
                few, RULES[0], "--ignore", "rewrite"
            ),
            "all the posts, the first time": first,
        }
        table("Start-up", ["command", *COST], ([name, *cost.cells()] for name, cost in costs.items()))

    def small(self) -> None:
        """The long word's input is small, so that it is also charged for loading the compiled loops."""
        plain, long = self.generated(10), self.folder / "long.jsonl"
        row = json.dumps({"id": "long", "content": "a" * 1_000_000})
        long.write_bytes(plain.read_bytes() + row.encode() + b"\n")
        lines = ("--help", "grade examples/posts.csv")
        costs = {f"`firsthand {line}`": self.cost([FIRSTHAND, *line.split()]) for line in lines}
        for rule in RULES:
            costs[f"`{rule}`, 10 rows"] = self.grade(plain, rule)
            costs[f"`{rule}`, 10 rows and a word of 1,000,000 letters"] = self.grade(long, rule)
        table("Small commands", ["command", *COST], ([name, *cost.cells()] for name, cost in costs.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `firsthand grade` beside MinHash scripts.")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeat", type=int, default=1, help="show the quickest of this many runs")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse the generated files here")
    parser.add_argument("--datasketch", action="store_true", help="also time datasketch, the slower peer")
    args = parser.parse_args()
    if strange := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(strange)!r}")
    if args.rows < 10 or args.repeat < 1:
        parser.error("--rows must be at least 10, and --repeat at least 1")
    with tempfile.TemporaryDirectory() as name:
        folder = (args.keep or Path(name)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(folder, args.rows, args.repeat, ["rensa", "datasketch"][: 1 + args.datasketch])
        for rule in RULES:
            run([FIRSTHAND, "grade", bench.generated(min(args.rows, 100_000)), "--rule", rule, *_JSON])
        for part in args.parts or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
