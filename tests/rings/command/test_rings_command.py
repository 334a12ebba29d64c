import csv
import io
import json
import random
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import pytest

from firsthand.cli import main

ROOT = Path(__file__).resolve().parents[3]
SHARES = (ROOT / "examples" / "shares.csv").read_text()
RING = ["daily_tips", "tips_east", "tips_north", "tips_south", "tips_west"]
ODD = '=<script>"a", &\x1b[2J'


@pytest.fixture
def run(folder, capsys):
    def run(*arguments, text=SHARES):
        (folder / "in.csv").write_text(text)
        return main(["rings", "in.csv", *arguments]), *capsys.readouterr()

    return run


def test_json_csv_and_graphml_hold_the_same_graph(run):
    document = json.loads(run("--format", "json")[1])
    assert [ring["members"] for ring in document["rings"]] == [RING]
    p = {ends: pair["p"] for pair in document["pairs"] for ends in permutations((pair["a"], pair["b"]))}
    edges = {(e["from"], e["to"]): (e["weight"], p.get((e["from"], e["to"]))) for e in document["edges"]}
    rows = list(csv.DictReader(io.StringIO(run("--format", "csv")[1])))
    assert {
        (r["from"], r["to"]): (int(r["weight"]), float(r["p"]) if r["p"] else None) for r in rows
    } == edges
    assert sorted({row["from"] for row in rows if row["ring"] == "1"}) == RING
    drawn = ElementTree.fromstring(run("--format", "graphml")[1]).findall(".//{*}edge")
    assert {(e.get("source"), e.get("target")): [float(d.text) for d in e] for e in drawn} == {
        ends: [value for value in values if value is not None] for ends, values in edges.items()
    }


def test_the_order_of_the_rows_changes_nothing(run):
    header, *rows = SHARES.splitlines()
    assert run("--format", "json", text="\n".join([header, *reversed(rows)])) == run("--format", "json")


def test_what_was_not_tested_is_not_shown_as_none_found(run):
    document = json.loads(run("--edges-only", "--min-weight", "999", "--format", "json")[1])
    assert (document["edges"], document["pairs"], document["rings"]) == ([], None, None)
    assert "not tested against chance" in run("--edges-only")[1]
    assert "no proof of independence" in run("--window", "0")[1]


@pytest.mark.parametrize("format", ["text", "json", "csv", "graphml", "html"])
def test_a_name_stays_text(run, format):
    out = run("--format", format, text=SHARES.replace("daily_tips", '"{}"'.format(ODD.replace('"', '""'))))[1]
    shown = ODD.replace("\x1b", r"\x1b")
    assert "\x1b" not in out
    if format == "json":
        assert ODD in {edge["from"] for edge in json.loads(out)["edges"]}
    elif format == "csv":
        assert f"'{shown}" in {row[0] for row in csv.reader(io.StringIO(out))}
    elif format == "graphml":
        assert shown in {node.get("id") for node in ElementTree.fromstring(out).findall(".//{*}node")}
    elif format == "html":
        page = lxml.html.fromstring(out)
        assert not page.xpath("//script") and shown in page.text_content()
        assert (len(page.xpath("//svg")), len(page.xpath("//circle"))) == (2, 5)


def test_coarse_times_are_pointed_out_and_can_be_ignored(run):
    text = "author,time,object\na,2024-03-01,x\nb,2024-03-02,x\n"
    assert "no finer than the day" in run(text=text)[1]
    assert "no finer than the day" in run("--format", "csv", text=text)[2]
    assert "a,b,1" in run("--column", "time=", "--format", "csv", text=text)[1]


@pytest.mark.parametrize("format", ["text", "json", "csv", "graphml", "html"])
def test_a_log_with_no_usable_row_is_unfinished(run, format):
    status, _, err = run("--format", format, text="author,time,object\na,,x\n")
    assert status == 3 and "nothing was tested" in err


def test_a_cartel_in_an_edge_list_is_found_by_baseline_or_split(run, folder):
    draw = random.Random(0)
    before, after = ([f"n{a},n{b},1" for a in range(50) for b in draw.sample(range(50), 3)] for _ in "ab")
    cartel = [f"n{each}" for each in range(5)]
    after += [f"{a},{b},3" for a, b in permutations(cartel, 2)]
    (folder / "may.csv").write_text("\n".join(["voter,candidate,votes", *before]))
    june = "\n".join(["source,target,weight", *after])
    change = json.loads(run("--baseline", "may.csv", "--format", "json", text=june)[1])["change"]
    assert [sorted(group["members"]) for group in change["groups"]] == [cartel]
    dated = [f"{row},2026-05-09" for row in before] + [f"{row},2026-06-01" for row in after]
    both = "\n".join(["from,to,weight,time", *dated])
    out = run("--split", "2026-06-01", text=both)[1]
    assert out.startswith("1 group of 5 accounts drew together") and "stakes" in out
    assert f"{change['eigenvalue_after']:.2f}" in out
    assert "drew together" in run("--split", "2026-06-01", "--format", "html", text=both)[1]


@pytest.mark.parametrize(("known", "said"), [(0, "is new in the later period"), (3, "drew together")])
def test_accounts_that_the_earlier_period_lacks_are_flagged_as_new_not_as_grown(run, folder, known, said):
    draw = random.Random(1)
    before, after = ([f"n{a},n{b},1" for a in range(50) for b in draw.sample(range(50), 3)] for _ in "ab")
    new = [f"fresh{each}" for each in range(known, 5)]
    after += [f"{a},{b},3" for a, b in permutations([f"n{each}" for each in range(known)] + new, 2)]
    (folder / "may.csv").write_text("\n".join(["from,to,weight", *before]))
    june = "\n".join(["from,to,weight", *after])
    change = json.loads(run("--baseline", "may.csv", "--format", "json", text=june)[1])["change"]
    assert change["flagged"] and [sorted(group["new_members"]) for group in change["groups"]] == [new]
    out = run("--baseline", "may.csv", text=june)[1]
    assert out.startswith(f"1 group of 5 accounts {said}") and f"lacks {len(new)} of its 5" in out
    assert ("drew together" in out) == bool(known)


@pytest.mark.parametrize("format", ["text", "html", "json"])
def test_with_no_times_a_common_interest_is_not_said_to_be_acting_together(run, format):
    draw = random.Random(2)
    niches = [
        f"{hobby} fan {fan},{hobby} {page}"
        for hobby in ("moss", "kites", "tuba", "chess", "wool", "bees")
        for fan in range(4)
        for page in draw.sample(range(12), 11)
    ]
    status, out, err = run("--format", format, text="\n".join(["author,object", *niches]))
    assert status == 0 and "none is shown to be a ring" in err
    if format == "json":
        assert "may only share an interest" in json.loads(out)["warnings"][0]
    else:
        assert "6 groups: 24 of 24 accounts pick the same objects" in out and "untested" in out
        assert "Ring 1" not in out and "accounts act together" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--window", "-1"], "--window"),
        (["--fdr", "5"], "between 0 and 1"),
        (["--min-weight", "0"], "1 or more"),
        (["--split", "soon"], "cannot read 'soon'"),
        (["--split", "2030-01-01"], "every event is before"),
        (["--split", "2026", "--baseline", "in.csv"], "Keep one"),
        (["-o", "in.csv"], "it is an input"),
    ],
)
def test_bad_usage_is_refused(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and message in err
