import csv
import io
import json
import re
from dataclasses import make_dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.explanation import explanation_json, explanation_text
from firsthand.commands.grade.report.html import descent, grade_html
from firsthand.commands.grade.report.markdown import grade_markdown
from firsthand.commands.grade.report.outline import Limits, outline
from firsthand.commands.grade.report.table import grade_csv
from firsthand.commands.grade.report.text import grade_text
from firsthand.render.json_text import json_text, record, records
from firsthand.render.page import excerpt
from firsthand.render.text import Screen

REPORTS = {
    "text": lambda grade, **options: grade_text(grade, Screen(), **options),
    "markdown": grade_markdown,
    "html": grade_html,
}


def test_json_keeps_its_contract(mixed):
    data = json.loads("".join(grade_json(mixed, min_paths=2)))
    assert (data["rule"]["id"], data["gate"], data["short"]) == (
        "firsthand/origins",
        "fail",
        ["bridge", "ferry"],
    )
    bridge = data["claims"][0]
    assert [bridge[key] for key in ("claim", "items", "authors", "paths")] == ["bridge", 5, 5, 1]
    own = {"basis": "own", "source": None, "via": [], "basis_words": ""}
    own["basis_note"] = "as declared in the column basis"
    assert bridge["origins"] == [{"first": "a", "members": ["a", "b", "c"], "basis_item": "a", **own}]
    assert bridge["against"] == [{"first": "d", "members": ["d"], "basis_item": "d", **own}]
    assert (bridge["unknown"], bridge["unknown_reasons"]) == (["e"], {"e": "too little to compare"})
    fields = ("item", "earlier", "kind", "state", "decisive", "flags")
    assert [[link[field] for field in fields] for link in bridge["links"]] == [
        ["b", "a", "text", "detected", True, ["altered"]],
        ["c", "b", "thread", "declared", True, []],
    ]


@given(st.lists(st.text() | st.just('}, {"id": '), max_size=3), st.sampled_from([1, 1_500]))
def test_streamed_json_parses_to_what_was_given(texts, times):
    rows = [{"id": text} for text in texts] * times
    text = "".join(json_text({"parts": iter([{"rows": records(rows)}]), "none": iter([])}))
    assert json.loads(text) == {"parts": [{"rows": rows}], "none": []}


def test_csv_has_one_row_an_item(mixed):
    rows = csv.DictReader(io.StringIO("".join(grade_csv(mixed))))
    assert [
        tuple(row[key] for key in ("id", "role", "side", "origin", "earlier", "flags")) for row in rows
    ] == [
        ("a", "origin", "for", "a", "", ""),
        ("b", "echo", "for", "a", "a", "altered"),
        ("c", "echo", "for", "a", "b", ""),
        ("d", "origin", "against", "d", "", ""),
        ("e", "unknown", "", "", "", ""),
        ("c", "origin", "for", "c", "", ""),
    ]


@pytest.mark.parametrize("report", REPORTS.values(), ids=REPORTS)
def test_a_report_gives_the_answer_then_the_reasons_then_the_doubts(mixed, report):
    text = "".join(report(mixed))
    parts = [
        "3 items → 1 origin: ada. 1 more is against the claim. 1 more could not be judged.",
        "changed a number",
        "Against the claim",
        "too little to",
    ]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert "not proof of independence" in text


@pytest.mark.parametrize("basis", ["own", "unsourced"])
@pytest.mark.parametrize("claims", [1, 3, 100])
@pytest.mark.parametrize("report", REPORTS.values(), ids=REPORTS)
def test_a_large_result_is_summarised_unless_all_is_asked_for(crowd, report, claims, basis):
    grade = crowd(claims, basis)
    summary, whole = "".join(report(grade)), "".join(report(grade, everything=True))
    assert "--all" in summary
    assert len(set(re.findall(r"post-\d+-", summary))) < 700
    assert len(set(re.findall(r"post-\d+-", whole))) == 700


@pytest.mark.parametrize("claims", [1, 3, 100])
def test_a_terminal_summary_is_about_a_screen(crowd, claims):
    lines = "".join(grade_text(crowd(claims), Screen(width=80))).splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 80


def test_an_explanation_follows_the_id_in_each_claim(mixed):
    bridge, ferry = json.loads("".join(explanation_json(mixed, "c")))["claims"]
    assert [(link["item"], link["earlier"]) for link in bridge["chain"]] == [("c", "b"), ("b", "a")]
    assert (bridge["role"], ferry["role"], ferry["chain"]) == ("echo", "origin", [])


@pytest.mark.parametrize(
    ("item_id", "verdict"),
    [
        ("a", "a stands for an origin"),
        ("c", "c is an echo of a, 2 links away"),
        ("d", "against the claim"),
        ("e", "e could not be judged: too little to compare"),
    ],
)
def test_an_explanation_opens_with_what_the_item_is(mixed, item_id, verdict):
    assert verdict in "".join(explanation_text(mixed, item_id, Screen())).splitlines()[0]


def test_html_marks_the_shared_words_and_not_the_changed_ones(mixed):
    marked = " ".join(re.findall("<mark>(.*?)</mark>", "".join(grade_html(mixed))))
    assert marked.count("during the winter storms") == 2
    assert "90" not in marked


def test_echoes_are_drawn_by_time_or_else_by_order(mixed, crowd):
    dated, undated = (
        descent(outline(grade.claims[0], Limits()).origins.shown[0]) for grade in (mixed, crowd(1))
    )
    assert (dated.start, dated.scale, dated.end) == ("2026-05-01", "2 days", "2026-05-03")
    assert [dot.x for dot in dated.dots] == [2, 35, 68]
    assert undated.scale == "undated"
    assert len({dot.x for dot in undated.dots}) == 10


def test_an_excerpt_finds_shared_words_deep_in_a_long_text():
    runs = excerpt("filler " * 1_000 + "the copied part" + " filler" * 1_000, [(7_000, 7_015)], 100)
    assert [text for text, marked in runs if marked] == ["the copied part"]
    assert sum(len(text) for text, _ in runs) <= 104


def test_a_large_html_report_lists_like_echoes_once_with_their_number(crowd):
    page = "".join(grade_html(crowd(1)))
    assert page.count("and 8 more like it") == page.count("<details") == 60
    assert "Left out: 10 more origins with 90 echoes" in page


def test_a_field_that_a_result_gains_comes_last_in_its_record():
    result = make_dataclass("Result", ["new", "inner", "b", "a"])(1, 2, 3, 4)
    assert list(record(result, "a", {"b": None}, omit="inner").items()) == [("a", 4), ("b", None), ("new", 1)]
