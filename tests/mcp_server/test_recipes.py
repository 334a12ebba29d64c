import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from firsthand.cli import main
from firsthand.cli.pre_commit import check_each

PROJECT = Path(__file__).resolve().parents[2]
OFFLINE = ["--offline", "--no-cache", "--judge", "wording", "--archive", "report.warc"]
GOOD = "Harbour noise fell by 6 decibels ([survey](https://marlow-city.example/noise-survey)).\n"
BAD = GOOD.replace("6", "60")


@pytest.fixture(autouse=True)
def folder(folder):
    for name in ("report.md", "report.warc"):
        shutil.copy(PROJECT / "examples" / name, folder)
    for name, text in {"good.md": GOOD, "also good.md": GOOD, "bad.md": BAD, "bare.md": "Hello."}.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["good.md", "also good.md"], 0),
        (["bad.md", "good.md"], 1),
        (["good.md", "bad.md"], 1),
        (["good.md", "bare.md"], 3),
        (["--fail-on", "single-source", "good.md", "also good.md"], 1),
        (["--fail-on=retracted", "good.md", "bad.md"], 0),
        (["--fail-om", "unverified", "good.md", "bad.md"], 2),
        (["-o", "out.json", "good.md", "bad.md"], 1),
        ([], 2),
    ],
)
def test_the_hook_fails_if_any_report_does(arguments, status):
    assert check_each([*OFFLINE, *arguments]) == status


@pytest.mark.parametrize(
    ("flags", "settings", "status"),
    [
        ([], "", 1),
        (["--fail-on", "contested"], "", 1),
        ([], 'fail-on = ["unverified"]', 1),
        ([], 'fail-on = ["retracted"]', 0),
    ],
)
def test_leaving_a_citation_out_does_not_pass_the_hook(folder, flags, settings, status):
    (folder / "firsthand.toml").write_text(f"[check]\n{settings}\n")
    (folder / "good.md").write_text(f"{GOOD}\nThe harbour master was dismissed for fraud.\n")
    assert check_each([*OFFLINE, *flags, "good.md"]) == status


def test_the_hook_runs_as_its_manifest_says_and_imports_nothing_from_the_repository(folder):
    (folder / "cyclopts.py").write_text("raise SystemExit(9)")
    entry = re.search(r"entry: python (.*)", (PROJECT / ".pre-commit-hooks.yaml").read_text())[1].split()
    done = subprocess.run(
        [sys.executable, *entry, *OFFLINE, "bad.md", "good.md"], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "bad.md:1: unverified" in done.stderr
    assert "== good.md" in done.stdout


def test_the_ci_recipe_accepts_its_baseline_and_fails_on_a_new_finding(folder):
    command = re.search(r"run: firsthand (.*)", (PROJECT / "examples/ci/check.yml").read_text())[1]
    command = shlex.split(command) + OFFLINE
    assert main(["check", "report.md", *OFFLINE, "--write-baseline", "known.json"]) == 0
    assert main(command) == 0
    (folder / "report.md").write_text(BAD + "\n" + (folder / "report.md").read_text())
    assert main(command) == 1
    results = json.loads((folder / "firsthand.sarif").read_text())["runs"][0]["results"]
    assert [result["ruleId"] for result in results if not result.get("suppressions")] == ["unverified"]
