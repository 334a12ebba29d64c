"""Pages as sites really build them: tabs, footnotes, banners, walls and numbered manuscripts."""

import pytest

from firsthand.commands.check.claims import Citation
from firsthand.commands.check.statuses.readings import reading
from firsthand.commands.check.support.by_wording import judge_wording
from firsthand.commands.check.support.judging import Question
from firsthand.pages.page import Fetch, Page
from firsthand.pages.reader import read_page
from tests.pages.test_reading_pages import PROSE, URL, article, meta, pdf, read

FACT = "Pilots board at the outer buoy."
PAPER = meta("citation_title", "Dues") + meta("citation_doi", "10.1234/own")
PUBMED = "https://pubmed.ncbi.nlm.nih.gov/123/"


def supports(page, claim=FACT):
    return judge_wording(Question(claim, page.text)).support == "supported"


SHOWN = {
    "a later article": f"<article><h2>Pilots</h2><div>{FACT}</div></article>",
    "a definition": f"<section><dl><dt>Pilots</dt><dd>{FACT}</dd></dl></section>",
    "an accordion": f"<button aria-controls=p>Pilots</button><div id=p hidden>{FACT}</div>",
    "a tab": f"<b role=tab>Pilots</b><div role=tabpanel style='display:none'><p>{FACT}</p></div>",
    "a linked tab": f"<ul><li><a href=#p>Pilots</a></ul><div id=p style='display:none'>{FACT}</div>",
    "a toggle": f"<h3><button aria-expanded=false>Pilots</button></h3><div hidden>{FACT}</div>",
    "details": f"<details><summary>Pilots</summary>{FACT}</details>",
    "a footnote": "<p>Pilots board<sup>2</sup> at the outer buoy.</p>",
    "footnotes": "<p>Pilots board<sup>2,4</sup> at the outer buoy.<sup><i>7</i></sup></p>",
    "a lettered note": "<p>Pilots board<sup>b</sup> at the outer buoy.</p>",
}
NOT_SHOWN = {
    "hidden": f"<button aria-controls=q>Menu</button><div id=p hidden>{FACT}</div>",
    "a hidden control": f"<button hidden aria-controls=p>Pilots</button><div id=p hidden>{FACT}</div>",
    "struck in a tab": f"<button aria-controls=p>Pilots</button><div id=p hidden><s>{FACT}</s></div>",
    "struck by a class": f"<style>.x, p.old {{text-decoration: line-through}}</style><p class=old>{FACT}</p>",
    "a teaser": f"<article><h3><a href=/other>Pilots</a></h3><p>{FACT}</p></article>",
}


@pytest.mark.parametrize("name", [*SHOWN, *NOT_SHOWN])
def test_main_text_is_what_a_visitor_can_read_in_the_main_part(name):
    page = read(f"<main><article><h1>Dues</h1>{PROSE}</article>{(SHOWN | NOT_SHOWN)[name]}</main>")
    assert supports(page) is (name in SHOWN)


def test_an_exponent_is_no_footnote():
    page = article(
        "<p>The quay takes up 90 m<sup>2</sup> of land.</p><p>It is 80 feet<sup>2</sup> in all.</p>"
    )
    assert supports(page, "The quay takes up 90 m² of land.")
    assert not supports(page, "The quay takes up 90 m of land.")
    assert not supports(page, "It is 80 feet in all.")


def test_struck_markdown_is_left_out():
    assert read_page(URL, b"Dues are ~~41 pounds~~ 45 pounds.", "text/markdown").text == "Dues are 45 pounds."


STATES = {
    "taken down": ("Port", "<p>This press release has been taken down.</p>", Fetch.SOFT_404),
    "sought": ("Port", "<p>The tide table you were looking for has expired.</p>", Fetch.SOFT_404),
    "german": ("Hafen", "<p>Dieser Artikel ist leider nicht mehr verfügbar.</p>", Fetch.SOFT_404),
    "news of a removal": ("Port", "<p>The crane has been removed from the quay.</p>", Fetch.OK),
    "help": ("404 Not Found - Help", "<p>This status code indicates a wrong address.</p>", Fetch.OK),
    "help that quotes": ("Help", "<p>Set the text “This page does not exist” in the theme.</p>", Fetch.OK),
    "a long story": ("Not found: the lost ferry", PROSE, Fetch.OK),
    "a long apology": ("Page not found", f"<p>Sorry, try one of these.</p>{PROSE}", Fetch.SOFT_404),
    "browser check": ("Checking your browser - reCAPTCHA", "<p>Wait five seconds.</p>", Fetch.BLOCKED),
    "anubis": ("Moment", f"<script id=anubis_challenge>{{}}</script>{PROSE}", Fetch.BLOCKED),
    "aws": ("", "<script>window.gokuProps = {}</script><div id=challenge-container></div>", Fetch.BLOCKED),
    "cloudflare": ("Un instant…", "<p>Patientez.</p><script>window._cf_chl_opt={}</script>", Fetch.BLOCKED),
    "about walls": ("Walls", f"{PROSE}<p>Look for <code>window.gokuProps</code>.</p>", Fetch.OK),
}


@pytest.mark.parametrize("url", [PUBMED, "https://news.example/2021/03/04/dues"])
@pytest.mark.parametrize(("title", "body", "fetch"), STATES.values(), ids=STATES)
def test_a_notice_or_wall_is_known_at_any_address(title, body, fetch, url):
    page = read(body, f"<title>{title}</title>", url)
    assert (page.fetch, bool(page.text)) == (fetch, fetch is Fetch.OK)


NOTICES = {
    "arxiv": ("<span class=error>This paper has been withdrawn by A. Kim</span>", "", PAPER, "retracted"),
    "pubmed": ("<div><h3>Retracted article</h3><a href=/9>See the notice</a></div>", "", PAPER, "retracted"),
    "dated": ("<p>This article was <a href=/n>retracted</a> on 3 May 2021</p>", "", PAPER, "retracted"),
    "by authors": ("<p>The authors have withdrawn this manuscript.</p>", "", PAPER, "retracted"),
    "below": ("", "<p>This article has been retracted. See the notice.</p>", PAPER, "retracted"),
    "news": ("<p>Editor's note: This story has been retracted.</p>", "", "", "retracted"),
    "concern": ("<p>There is an expression of concern about this article.</p>", "", PAPER, "concern"),
    "concern in": ("", "<h3>Expression of concern in</h3><p>Ports, 2021.</p>", PAPER, "concern"),
    "concern issued": (
        "",
        "<div role=alert>An Editorial Expression of Concern to this article was published in May</div>",
        PAPER,
        "concern",
    ),
    "discussed": ("", "<p>This study was retracted in 2010, as we reported.</p>", PAPER, ""),
    "quoted": ("<blockquote>This article has been retracted.</blockquote>", "", "", ""),
    "denied": ("<p>The editors have not retracted this article.</p>", "", PAPER, ""),
    "another's stamp": ("", "<ul class=similar><li>Retracted article</ul>", PAPER, ""),
    "the notice": (
        "<p>We retract this article.</p>",
        "",
        meta("citation_title", "Retraction Note: Dues"),
        "",
    ),
}


@pytest.mark.parametrize(("above", "below", "head", "expected"), NOTICES.values(), ids=NOTICES)
def test_only_a_works_own_notice_marks_it(above, below, head, expected):
    page = read(f"<main>{above}<h1>Dues</h1>{PROSE}{below}</main>", head)
    assert (page.retracted, page.expression_of_concern) == (expected == "retracted", expected == "concern")


@pytest.mark.parametrize(
    "notice",
    [
        "Hinweis der Redaktion: Dieser Artikel wurde am 3. Mai 2021 von den Autoren zurückgezogen.",
        "Cet article a été rétracté à la demande de l’éditeur.",
        "Este artículo ha sido retractado.",
        "Este artigo foi retratado pelos editores.",
        "Quest'articolo è stato ritirato.",
        "Dit artikel is ingetrokken.",
        "Artykuł został wycofany.",
        "Статья отозвана 3 мая 2021 года.",
        "Bu makale geri çekilmiştir.",
        "本文已被编辑部撤稿。",
        "この論文は著者により撤回されました。",
        "이 논문은 철회되었습니다.",
        "ARTIGO RETRATADO",
    ],
)
def test_a_notice_of_retraction_is_read_in_other_languages(notice):
    assert read(f"<main><p>{notice}</p><h1>Dues</h1>{PROSE}</main>", PAPER).retracted
    assert not read(f"<main><h1>Dues</h1>{PROSE}<blockquote>{notice}</blockquote></main>", PAPER).retracted


@pytest.mark.parametrize(
    "line",
    [
        "Dieser Artikel wurde nicht zurückgezogen.",
        "Dieser Artikel erklärt, warum die Studie zurückgezogen wurde.",
        "Cet article a été rétracté ?",
        "El estudio de Kim ha sido retractado.",
        "本文未被撤稿。",
        "本文讨论撤稿的原因。",
    ],
)
def test_other_words_about_a_retraction_are_no_notice(line):
    assert not read(f"<main><p>{line}</p><h1>Dues</h1>{PROSE}</main>", PAPER).retracted


@pytest.mark.parametrize(
    ("title", "retracted"),
    [("RETRACTADO: Tasas", True), ("【撤稿】港口费", True), ("Zurückgezogen: Ein Leben im Wald", False)],
)
def test_a_title_is_stamped_in_other_languages(title, retracted):
    assert read(PROSE, f"<title>{title}</title>").retracted == retracted


LINES = [f"and the board then heard from pilot {name} about the state of" for name in "ABCDEFGHIJKLMNO"]
NUMBERED = {
    "left": [f"{n} {line}" for n, line in enumerate(LINES, 98)],
    "right": [f"{line} {n}" for n, line in enumerate(LINES, 1)],
    "every fifth": [line if n % 5 else f"{n} {line}" for n, line in enumerate(LINES, 1)],
    "a column": [*map(str, range(1, 16)), *LINES],
}


@pytest.mark.parametrize("lines", NUMBERED.values(), ids=NUMBERED)
def test_a_manuscripts_line_numbers_are_no_part_of_its_text(lines):
    assert read_page(URL, pdf(lines), "").text == " ".join(LINES)


def test_the_numbers_of_a_table_or_list_are_kept():
    rows = [f"{n} Port of the north side, with {n + 20}" for n in range(1, 9)]
    years = [f"{year} saw more ships come into the port" for year in range(1990, 1999)]
    text = read_page(URL, pdf(rows + years), "").text
    assert all(line in text for line in rows + years)


@pytest.mark.parametrize("abstract_only", [True, False])
def test_a_quote_is_not_missing_from_a_work_of_which_only_the_abstract_was_read(abstract_only):
    page = Page(URL, Fetch.OK, text="We describe how dues are set.", abstract_only=abstract_only)
    judgement = judge_wording(Question(FACT, page.text, quote=FACT))
    found = reading(FACT, Citation(URL, quote=FACT), page, judgement)
    assert (found.check.support == "unreadable", not found.findings) == (abstract_only, abstract_only)


def test_words_struck_by_a_style_sheet_are_left_out_of_their_sentence():
    sentence = "<p>Dues for a visiting ship are now <span class=was>41</span> 45 pounds a night.</p>"
    assert "now 45 pounds" in article(sentence, "<style>.was { text-decoration: line-through }</style>").text
