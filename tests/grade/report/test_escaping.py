"""Users' text stays text."""

import base64
import csv
import hashlib
import io
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.explanation import explanation_text
from firsthand.commands.grade.report.html import grade_html
from firsthand.commands.grade.report.markdown import grade_markdown
from firsthand.commands.grade.report.table import grade_csv
from firsthand.commands.grade.report.text import grade_text
from firsthand.commands.grade.run import grade
from firsthand.render.text import Screen, cell, markdown, one_line

AWKWARD = '=1+1 "><script>x</script> [bold]sic[/] ![i](http://img.example/i) \x1b[2J\x9b\u202e\ud800 | end'
MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


@pytest.fixture(
    scope="module", params=["unsourced", "own", f"credited: {AWKWARD}"], ids=lambda basis: basis[:8]
)
def awkward(request):
    same = dict.fromkeys(("claim", "content", "title", "author", "thread"), AWKWARD)
    return grade(
        [{**same, "id": f"{AWKWARD}{n}", "url": "javascript:x", "basis": request.param} for n in range(2)]
    )


def tags_of(page):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


RENDERERS = {
    "text": lambda result: grade_text(result, Screen()),
    "explanation": lambda result: explanation_text(result, result.claims[0].origins[0].members[1], Screen()),
    "json": grade_json,
    "csv": grade_csv,
    "markdown": grade_markdown,
    "html": grade_html,
}


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_no_control_or_half_character_reaches_the_output(awkward, render):
    text = "".join(render(awkward))
    assert "u202e" in text
    assert not re.search("[\x1b\x9b\u202e\ud800]", text)


def test_the_terminal_keeps_what_looks_like_markup(awkward):
    assert "[bold]sic[/]" in "".join(grade_text(awkward, Screen(colour=True)))


def test_html_runs_nothing_and_loads_nothing(awkward):
    page = "".join(grade_html(awkward))
    tags = tags_of(page)
    assert not {tag for tag, _ in tags} & {"script", "img", "link"}
    assert all(attributes["href"].startswith("#") for _, attributes in tags if "href" in attributes)
    style = re.search("<style>(.*?)</style>", page, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert f"default-src 'none'; style-src 'sha256-{digest}'" in page


def test_a_markdown_report_holds_no_link_image_or_script(awkward):
    tags = [tag for tag, _ in tags_of(MARKDOWN.render("".join(grade_markdown(awkward))))]
    assert "table" in tags
    assert not set(tags) & {"script", "img", "a"}


@given(st.text("ab1 .)-+=#>*_`~[]()<!&;:|\\\n", min_size=1).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    _, inline, _ = MARKDOWN.parse(markdown(text))
    assert {child.type for child in inline.children} == {"text"}
    assert "".join(child.content for child in inline.children) == one_line(text)


def test_no_csv_cell_is_a_formula(awkward):
    cells = [value for row in csv.reader(io.StringIO("".join(grade_csv(awkward)))) for value in row]
    assert any(value.startswith("'=1+1") for value in cells)
    assert not any(value.startswith("=") for value in cells)


@pytest.mark.parametrize(
    ("text", "written"),
    [("@ada", "'@ada"), ("\t=A1", "'\t=A1"), ("-2+3", "'-2+3"), ("-2", "-2"), ("007", "007")],
)
def test_only_what_a_spreadsheet_would_run_is_guarded(text, written):
    assert cell(text) == written
