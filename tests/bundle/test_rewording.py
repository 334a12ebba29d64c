"""Stored results outlive the wording of the release that made them."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import firsthand
from firsthand.bundle.format import seals_of
from firsthand.server.uploads import check_again, keep_check

# Runs firsthand with each phrase in its modules of messages spelt in capitals.
REWORDED = """
import ast, json, re, sys
from importlib.machinery import SourceFileLoader

WORDED = re.compile(
    r"firsthand.commands.(grade.(result|rule.(link_evidence|ring_search))"
    r"|check.statuses.(advice|rule|second_look))"
)
get_code = SourceFileLoader.get_code

def reworded(loader, name):
    if not WORDED.fullmatch(name):
        return get_code(loader, name)
    tree = ast.parse(loader.get_source(name))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
            node.value = node.value if re.search(r"[|%\\\\]|^The $", node.value) else node.value.upper()
    return compile(tree, loader.path, "exec")

SourceFileLoader.get_code = reworded
import firsthand

checked = firsthand.check("report.md", offline=True, cache=False, judge="wording", archive="report.warc")
links = [link for claim in firsthand.grade("posts.csv").claims for link in claim.links]
print(json.dumps({
    "said": " ".join([*(link.evidence for link in links), *(claim.reason for claim in checked.claims)]),
    "outcomes": {name: firsthand.verify(name).outcome for name in sys.argv[1:]},
}))
"""
OLD = [f"{name}-v1.json" for name in ("grade", "links", "rings", "signed", "check", "report", "review")]


def test_old_and_new_bundles_verify_after_every_message_is_reworded():
    checked = firsthand.check("report.md", offline=True, cache=False, judge="wording", archive="report.warc")
    graded = firsthand.grade("posts.csv", rings=True, require_provenance=True)
    Path("new-check.json").write_text(json.dumps(firsthand.kit(checked)))
    Path("new-grade.json").write_text(json.dumps(firsthand.kit(graded)))
    names = [*OLD, "new-check.json", "new-grade.json"]
    done = subprocess.run([sys.executable, "-c", REWORDED, *names], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert "OF THE SHORTER TEXT" in found["said"]
    assert any(claim.reason not in found["said"] for claim in checked.claims)
    assert found["outcomes"] == dict.fromkeys(names, "pass")


@pytest.mark.parametrize(
    ("sample", "old", "new"),
    [
        ("links", "90% of the shorter", "91% of the shorter"),
        ("links", 'including \\"homes', 'including \\"shops'),
        ("links", "changes 40 to 400", "changes 40 to 41"),
        ("links", "adds a negation", "drops a negation"),
        ("links", "are not one origin", "are one origin"),
        ("links", "desk ruled", "court ruled"),
        ("links", "takes no side", "no text"),
        ("links", "signature fails", "no source_id"),
        ("rings", "within 60 s", "within 6 s"),
        ("signed", "Jaccard 0.", "Jaccard 1."),
    ],
)
def test_the_data_in_an_old_sentence_is_compared(load, sample, old, new):
    bundle = load(f"{sample}-v1.json")
    results = json.dumps(bundle["results"])
    assert old in results
    bundle["results"] = json.loads(results.replace(old, new))
    bundle.pop("signature", None)
    result = firsthand.verify(bundle | seals_of(bundle))
    assert (result.outcome, result.digest.standing) == ("fail", "holds")


@pytest.mark.parametrize("sample", ["report", "review"])
@pytest.mark.parametrize("field", ["reason", "message"])
@pytest.mark.parametrize(("old", "new"), [("^", "not "), (r"\d|one", "7"), (".+", "what the evidence gives")])
def test_an_edited_sentence_of_an_old_check_fails_even_with_new_digests(load, sample, field, old, new):
    bundle, edited = load(f"{sample}-v1.json"), []
    for claim in bundle["results"]["claims"]:
        before = json.dumps(claim)
        for record in [claim] if field == "reason" else claim["findings"][-1:]:
            record[field] = re.sub(old, new, record[field])
        edited.append(json.dumps(claim) != before)
    result = firsthand.verify(bundle | seals_of(bundle))
    assert any(edited) and result.digest.standing == "holds"
    assert [not claim.passed for claim in result.claims] == edited


def test_a_check_that_a_released_server_kept_opens_under_its_own_rule(load):
    firsthand.Ledger("case.db").add("posts.csv")
    checked = check_again("case.db", Path("kept-check-v1.json").read_bytes())
    stated = load("report-v1.json")["results"]["claims"]
    assert [(each.status, each.paths) for each in checked.claims] == [
        (each["status"], each["paths"]) for each in stated
    ]
    assert check_again("case.db", keep_check(checked)).evidence.version == 1
