"""`firsthand reuse` beside PMD CPD, jscpd and Dolos: `python -m benchmarks.code_speed`.

The input is real Python files of this environment and its standard library. `pmd` and `jscpd` are looked
for on PATH, and Dolos in the `node_modules` that holds jscpd. Memory is the peak of a command's whole
process tree, read from /proc, so this needs Linux.
"""

import argparse
import os
import random
import shutil
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.measure import COST, FIRSTHAND, Command, Cost, run, table

REPOSITORIES = 20
MEAN_BYTES = 13_000
CPD = "cpd --minimum-tokens 50 --language python --no-fail-on-violation --no-fail-on-error"
DOLOS = """
const [library, folder] = process.argv.slice(1), {Dolos} = await import(library);
const files = (await import("fs")).readdirSync(folder, {recursive: true}).filter(f => f.endsWith(".py"));
const report = await new Dolos({language: "python"}).analyzePaths(files.map(f => `${folder}/${f}`));
console.log(report.allPairs().length);
"""


def real_files(roots: list[Path], count: int) -> list[Path]:
    """Files with different bytes, drawn at random while keeping the mean size near `MEAN_BYTES`."""
    paths = sorted({path for root in roots for path in root.rglob("*.py") if path.is_file()})
    random.Random(0).shuffle(paths)
    chosen: dict[int, Path] = {}
    total = 0
    for path in paths:
        size = path.stat().st_size
        if size and total + size <= MEAN_BYTES * (len(chosen) + 20):
            total += size * (chosen.setdefault(hash(path.read_bytes()), path) is path)
        if len(chosen) == count:
            return list(chosen.values())
    raise SystemExit(f"only {len(chosen):,} files were found: name more folders with --source")


def write(paths: list[Path], folder: Path) -> str:
    """Neighbouring files go to the same repository, as a package's do."""
    for number, path in enumerate(sorted(paths)):
        repository = folder / f"r{number * REPOSITORIES // len(paths)}"
        repository.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, repository / f"{number}_{path.name}")
    return f"{len(paths):,} Python files, {sum(path.stat().st_size for path in paths) / 1e6:.0f} MB"


def resident_mb(pid: int | str) -> float:
    with suppress(OSError):
        children = (
            c for task in Path(f"/proc/{pid}/task").iterdir() for c in (task / "children").read_text().split()
        )
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6 + sum(
            map(resident_mb, children)
        )
    return 0


def race(command: Command, timeout_s: float) -> list[str]:
    """`measure.run` will not do: peers may fail or never end, and its peak is that of one process."""
    began, cpu_before_s, peak_mb = time.perf_counter(), children_cpu_s(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None and time.perf_counter() - began < timeout_s:
            peak_mb = max(peak_mb, resident_mb(child.pid))
            time.sleep(0.03)
        wall_s, status = time.perf_counter() - began, child.returncode
        child.kill()
    cost = Cost(wall_s, children_cpu_s() - cpu_before_s, peak_mb)
    return [*cost.cells(), "stopped unfinished" if status is None else f"exit {status}"]


def children_cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def peers(args: argparse.Namespace, folder: Path) -> dict[str, Command]:
    """Those that are installed. The others are named."""
    dolos = args.dolos or (args.jscpd and Path(args.jscpd).parents[1] / "@dodona" / "dolos-lib")
    library = dolos and dolos.is_dir() and dolos.resolve() / "dist" / "index.js"
    commands = {
        "PMD CPD": args.pmd and [args.pmd, *CPD.split(), "--dir", folder],
        "jscpd": args.jscpd and [args.jscpd, folder, "--reporters", "json", "--output", f"{folder}-jscpd"],
        "Dolos": library and ["node", "--input-type=module", "-e", DOLOS, library, folder],
    }
    if missing := [name for name, command in commands.items() if not command]:
        print(f"Left out: {', '.join(missing)} (not installed, or not on PATH).")
    return {name: command for name, command in commands.items() if command}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time firsthand reuse beside other clone detectors.")
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--source", type=Path, action="append", default=[], help="more Python files")
    parser.add_argument("--pmd", default=shutil.which("pmd"))
    parser.add_argument("--jscpd", default=shutil.which("jscpd"))
    parser.add_argument("--dolos", type=Path, help="the folder of @dodona/dolos-lib")
    parser.add_argument("--timeout", type=float, default=45, help="seconds for each peer")
    parser.add_argument("--tenfold", action="store_true", help="also time ten times as many files")
    args = parser.parse_args()
    roots = [Path(sysconfig.get_path(name)) for name in ("purelib", "stdlib")] + args.source
    for count in (args.files, 10 * args.files)[: 1 + args.tenfold]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name, "code")
            title = write(real_files(roots, count), folder)
            output = ["--format", "json", "-o", Path(name, "out.json")]
            ours = {
                f"`reuse {verb}`": [FIRSTHAND, "reuse", verb, folder, *output] for verb in ("compare", "scan")
            }
            others = {}
            if count == args.files:
                others = peers(args, folder)
                for command in ours.values():
                    run(command)  # fills the system's cache
            rows = (
                [label, *race(command, args.timeout if label in others else 600)]
                for label, command in (ours | others).items()
            )
            table(title, ["command", *COST, "end"], rows)


if __name__ == "__main__":
    main()
