import json
from dataclasses import replace
from pathlib import Path

import pytest

from firsthand.commands.check.gate import Cause, Problem
from firsthand.commands.check.result import Status

VERIFIED = (
    "Harbour noise fell by 6 decibels ([a](https://marlow-city.example/noise-survey); "
    "[b](https://acoustics-lab.example/harbour-route)).\n\n"
)
SINGLE = "The new depot will cost $14 million to build ([a](https://marlow-council.example/budget)).\n\n"
CONTESTED = SINGLE.replace("))", "); [b](https://audit-office.example/depot))")
BLOCKED = "Diesel buses are losing value ([a](https://trade-journal.example/resale)).\n\n"
STALE = "A fast charger currently costs about $90,000 to install ([a](https://charger-guide.example/prices))."
DEAD_MARKER = "Tyres wear faster under the weight. \ue200cite\ue202turn0search1\ue201\n"


@pytest.mark.parametrize(
    ("text", "fail_on", "status"),
    [
        pytest.param(VERIFIED, "single-source", 0, id="verified passes the strictest gate"),
        pytest.param(SINGLE, "single-source", 1, id="the named status fails"),
        pytest.param(SINGLE, "unverified", 0, id="a better status passes"),
        pytest.param(VERIFIED + BLOCKED, "single-source", 1, id="a worse status fails"),
        pytest.param(CONTESTED, "unverified", 1, id="unverified fails on contested"),
        pytest.param(VERIFIED + BLOCKED, "contested", 1, id="contested fails on unverified"),
        pytest.param(VERIFIED + DEAD_MARKER, "unverified", 1, id="a dead marker is unverified"),
        pytest.param(STALE, "retracted, Stale", 1, id="a concern fails"),
        pytest.param(CONTESTED, "stale", 0, id="a concern fails on nothing else"),
        pytest.param(BLOCKED, "stale", 3, id="no page read never passes"),
        pytest.param("Buses are good.", "stale", 3, id="no citation never passes"),
        pytest.param(VERIFIED, "verified", 2, id="verified is no failure"),
    ],
)
def test_the_gate(check, text, fail_on, status):
    Path("report.md").write_text(text, encoding="utf-8")
    assert check("--fail-on", fail_on).status == status


@pytest.mark.parametrize("finding", ["retracted", "expression-of-concern", "stale", "quote-missing"])
@pytest.mark.parametrize(
    "text",
    [VERIFIED + BLOCKED, SINGLE.replace("))", "); [b](https://trade-journal.example/resale))")],
    ids=["cited alone", "beside a page that supports the claim"],
)
def test_an_unread_page_leaves_a_gate_on_pages_untested_until_it_is_accepted(check, text, finding):
    Path("report.md").write_text(text, encoding="utf-8")
    run = check("--fail-on", finding)
    assert run.status == 3
    assert "https://trade-journal.example/resale could not be read" in run.err
    check("--write-baseline", "known.json")
    assert check("--fail-on", finding, "--baseline", "known.json").status == 0
    Path("report.md").write_text(text + BLOCKED.replace("resale", "other"), encoding="utf-8")
    assert check("--fail-on", finding, "--baseline", "known.json").status == 3


@pytest.mark.parametrize("finding", ["stale", "after-as-of"])
def test_a_page_with_no_date_leaves_a_gate_on_dates_untested_until_it_is_accepted(check, finding):
    Path("report.md").write_text("The ferry carried 41,000 passengers [doc1].", encoding="utf-8")

    def run(date, *flags):
        row = {"id": "doc1", "content": "The ferry carried 41,000 passengers.", "date": date}
        Path("sources.json").write_text(json.dumps([row]), encoding="utf-8")
        return check("--sources", "sources.json", "--fail-on", finding, *flags)

    assert run("2026-01-05").status == 0
    assert run("").status == 3
    assert "none was found for given:doc1" in run("").err
    run("", "--write-baseline", "known.json")
    assert run("", "--baseline", "known.json").status == 0


def test_a_failed_gate_names_the_claims(check):
    assert "report.md:13: unverified: Ridership" in check("--fail-on", "unverified").err


def test_a_baseline_survives_moved_lines_but_not_a_new_finding(check):
    gated = ("--fail-on", "single-source", "--fail-on", "stale")
    assert check(*gated, "--write-baseline", "known.json").status == 0
    report = Path("report.md")
    report.write_text("An opening.\n\n" + report.read_text())
    assert check(*gated, "--baseline", "known.json").status == 0
    report.write_text(BLOCKED + report.read_text())
    run = check(*gated, "--baseline", "known.json", "--format", "json")
    assert (run.status, [one["line"] for one in json.loads(run.out)["failing"]]) == (1, [1])


def test_a_version_1_baseline_still_opens(check):
    sample = Path(__file__).with_name("baseline-v1.json")
    Path("report.md").write_text(SINGLE + BLOCKED)
    assert check("--fail-on", "single-source", "--baseline", str(sample)).status == 0


def test_an_untested_run_neither_passes_nor_replaces_the_baseline(check):
    check("--write-baseline", "known.json")
    before = Path("known.json").read_bytes()
    run = check("--baseline", "known.json", "--write-baseline", "known.json", pages=False)
    assert (run.status, Path("known.json").read_bytes()) == (3, before)


def test_a_finding_that_got_worse_is_new():
    single = Problem(Status.SINGLE_SOURCE, "claim", ())
    unread = replace(single, finding=Status.UNVERIFIED, cause=Cause.UNREAD)
    contradicted = replace(unread, cause=Cause.CONTRADICTED)
    for milder, worse in [(single, unread), (unread, contradicted)]:
        assert worse.covers(milder)
        assert not milder.covers(worse)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[]", "not a baseline"), ('{"format": "firsthand-baseline", "version": 99}', "too new")],
)
def test_a_bad_baseline_is_refused(check, text, cause):
    Path("known.json").write_text(text)
    run = check("--baseline", "known.json")
    assert run.status == 2
    assert cause in run.err


@pytest.mark.parametrize(
    "key", ["endpoint", "allow_host", "model", "archive", "wayback-url", "crossref-url", "write-baseline"]
)
def test_a_settings_file_cannot_choose_where_text_goes(check, key):
    Path("firsthand.toml").write_text(f'[check]\n{key} = "x"\n')
    run = check()
    assert run.status == 2
    assert "a file may choose" in run.err


def test_a_settings_file_can_set_the_gate(check, monkeypatch):
    monkeypatch.setenv("FIRSTHAND_API_KEY", "not-a-real-key")
    Path("firsthand.toml").write_text('[check]\nfail-on = ["unverified"]\n')
    assert check().status == 1


@pytest.mark.parametrize("flag", ["-o", "--write-baseline"])
@pytest.mark.parametrize("name", ["report.md", "report.warc"])
def test_an_input_is_never_overwritten(check, flag, name):
    before = Path(name).read_bytes()
    assert (check(flag, name).status, Path(name).read_bytes()) == (2, before)
