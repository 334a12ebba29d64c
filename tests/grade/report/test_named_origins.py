"""A grade says who its origins are, what shows that, and which items show nothing."""

import csv
import io
import json

import pytest

from firsthand import Basis, Origin, grade
from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.explanation import explanation_json, explanation_text
from firsthand.commands.grade.report.html import grade_html
from firsthand.commands.grade.report.markdown import grade_markdown
from firsthand.commands.grade.report.table import grade_csv
from firsthand.commands.grade.report.text import grade_text
from firsthand.commands.grade.report.wording import gate_sentence, headline
from firsthand.render.basis import credit_chain
from firsthand.render.text import Screen

CREDIT = "The Skerry ferry will stop running in May, the Harbour Gazette reported."
TEXTS = {
    "u1": "Islanders fear a long summer with nothing afloat between them and the mainland.",
    "u2": "Islanders fear a long summer with nothing afloat between them and the mainland.",
    "u3": "Islanders fear a long summer with nothing afloat between them and the mainland.",
    "c1": CREDIT,
    "c2": "No more sailings on the Skerry ferry after April, according to the Harbour Gazette.",
    "u4": "Buy your season tickets elsewhere, because that old boat is finished.",
}
REPORTS = {"text": lambda g: grade_text(g, Screen()), "markdown": grade_markdown, "html": grade_html}


def rows(ids=TEXTS):
    claim = "The Skerry ferry will stop running"
    return [
        {"id": name, "claim": claim, "content": TEXTS[name], "time": f"2026-02-0{day}"}
        for day, name in enumerate(ids, 1)
    ]


@pytest.fixture(scope="module")
def ferry():
    return grade(rows())


@pytest.fixture(scope="module")
def rumour():
    return grade(rows(["u1", "u2", "u4"]))


def test_the_headline_names_the_origin_and_counts_the_rest(ferry, rumour):
    assert headline(ferry.claims[0]) == "2 items → 1 origin: Harbour Gazette. 4 more name no source."
    assert headline(rumour.claims[0]) == "3 items → no origin shown. None of them names a source."


@pytest.mark.parametrize(("titles", "noun"), [(["Ferry", "Boats"], "articles"), (["Ferry", ""], "items")])
def test_items_are_called_articles_only_if_all_are(titles, noun):
    both = zip(rows(["c1", "c2"]), titles, ["Isle Times", "Coast News"], strict=True)
    result = grade([{**row, "title": title, "publisher": paper} for row, title, paper in both])
    assert headline(result.claims[0]).startswith(f"2 {noun} → ")


@pytest.mark.parametrize("report", REPORTS.values(), ids=REPORTS)
def test_a_shown_origin_comes_before_a_larger_and_earlier_unsourced_group(ferry, report):
    text = "".join(report(ferry))
    parts = ["at most 3", "Origin 1", "outside the input", "of credit", "shown by c1", "4 items in 2 groups"]
    places = [text.index(part) for part in parts]
    assert places == sorted(places)
    assert CREDIT in text[places[-2] : places[-2] + 150]
    assert "Origin 2" not in text


@pytest.mark.parametrize("report", REPORTS.values(), ids=REPORTS)
def test_one_path_from_unsourced_items_is_not_called_an_origin(rumour, report):
    text = "".join(report(rumour))
    assert "no origin shown" in text
    assert "1 path, only because unsourced items together count as one" in text
    assert "Origin 1" not in text


def test_those_who_passed_a_source_on_are_one_step_of_the_chain():
    origin = Origin("a", ("a",), Basis.CREDITED, "Port Office", ("Isle Times", "Coast News"))
    assert credit_chain(origin, "5 items") == ["Port Office", "via Isle Times, Coast News", "5 items"]
    assert credit_chain(Origin("a", ("a",), Basis.OWN), "5 items") == []


def test_json_gives_each_origin_its_basis(ferry):
    (claim,) = json.loads("".join(grade_json(ferry)))["claims"]
    assert (claim["paths"], claim["shown"], claim["paths_at_most"]) == (1, 1, 3)
    fields = ("first", "basis", "source", "via", "basis_item", "basis_words")
    assert [[origin[field] for field in fields] for origin in claim["origins"]] == [
        ["u1", "unsourced", None, [], None, ""],
        ["c1", "credited", "Harbour Gazette", [], "c1", CREDIT],
        ["u4", "unsourced", None, [], None, ""],
    ]
    assert json.loads("".join(explanation_json(ferry, "c2")))["claims"][0]["origin"] == claim["origins"][1]


def test_csv_gives_each_item_the_basis_of_its_origin(ferry):
    table = list(csv.DictReader(io.StringIO("".join(grade_csv(ferry)))))
    assert [row["id"] for row in table] == ["c1", "c2", "u1", "u2", "u3", "u4"]
    assert [
        (row["basis"], row["source"], row["basis_words"], row["paths_at_most"]) for row in table[1:3]
    ] == [
        ("credited", "Harbour Gazette", CREDIT, "3"),
        ("unsourced", "", "", "3"),
    ]


def test_an_explanation_ends_at_the_source(ferry):
    assert "Harbour Gazette → 2 items" in "".join(explanation_text(ferry, "c2", Screen()))
    assert "".join(explanation_text(ferry, "u4", Screen())).startswith("u4 is no shown origin")


def test_a_gate_says_what_it_counts(ferry, rumour):
    assert "origins that are shown. To declare" in gate_sentence(ferry, 2)
    assert "no origin was shown" in gate_sentence(rumour, 1)


@pytest.mark.parametrize("rule", [{"rule_version": 1}, {"rule": "v3"}], ids=str)
def test_a_rule_that_asks_for_no_basis_shows_none(rule):
    result = grade(rows(), **rule)
    for render in (*REPORTS.values(), grade_csv):
        text = "".join(render(result)).rpartition("</style>")[2]
        assert not [word for word in ("basis", "nsourced", "at most", "shown") if word in text]
    (claim,) = json.loads("".join(grade_json(result)))["claims"]
    assert "paths_at_most" not in claim
    assert list(claim["origins"][0]) == ["first", "members"]
