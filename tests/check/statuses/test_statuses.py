"""Whole checks of a claim table against pages in a WARC, judged by wording."""

import io

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import firsthand
from firsthand.commands.check.gate import gate
from firsthand.commands.check.report.wording import tie
from firsthand.commands.check.result import Concern
from tests.grade.rule.test_rewrites import REWRITE, SOURCE, Synonyms

CLAIM = "Ferry fares in Brack rose 12% in 2025."
A, B, C = (f"https://{name}.example/story" for name in ("gazette", "courier", "bulletin"))
BODIES = {
    A: "Commuters queued along Tarn Quay, Holm Steps and Eider Wharf before sunrise, clutching "
    "flasks and tickets. We counted "
    "heads on the morning crossing, which now leaves half empty while the bus turns people away.",
    B: "Islanders need the boats for medicine, post and school. Our reporter compared printed timetables "
    "kept in the Norhaven Library, and priced a month of travel for the Ostby family of Skerry Point.",
    C: "Fuel contracts expired in the spring and were renewed on worse terms. Two vessels also need new "
    "engines, which the operator had hoped to pay for with a grant that never arrived.",
}


def page(url, passage=CLAIM, *, head="", body=None, published=None):
    if published:
        head += f'<meta property="article:published_time" content="{published}">'
    paragraphs = f"<p>{body or BODIES[url]}</p><p>{passage}</p>"
    return (
        url,
        f"<html><head><title>Ferries</title>{head}</head><body><article>{paragraphs}</article></body></html>",
    )


@pytest.fixture
def check(tmp_path):
    def run(pages, *, cite=None, claim=CLAIM, row=None, **options):
        archive = tmp_path / "pages.warc"
        with archive.open("wb") as stream:
            writer = WARCWriter(stream, gzip=False)
            for url, html in pages:
                status = "200 OK" if html else "404 Not Found"
                headers = StatusAndHeaders(status, [("Content-Type", "text/html")], protocol="HTTP/1.1")
                body = io.BytesIO(html.encode())
                writer.write_record(
                    writer.create_warc_record(url, "response", body, len(html.encode()), http_headers=headers)
                )
        rows = [{"claim": claim, "url": url, **(row or {})} for url in cite or [url for url, _ in pages]]
        return firsthand.check(rows, archive=archive, offline=True, judge="wording", **options)

    return run


def test_a_claim_that_was_not_judged_passes_no_gate_and_is_not_called_wrong(check):
    result = check([page(A, "In 2025 a crossing from Brack cost 12% more.")])
    claim = only(result)
    assert (claim.status, claim.citations[0].support) == ("unverified", "unreadable")
    assert "by meaning" in claim.advice and "Narrow" not in claim.advice
    assert gate(result, [claim.status]).outcome == "untested"


def only(result):
    (claim,) = result.claims
    return claim


def concerns(claim):
    return {finding.concern for finding in claim.findings}


def test_two_unlinked_pages_verify_a_claim(check):
    claim = only(check([page(A), page(B)]))
    assert (claim.status, claim.paths, claim.findings) == ("verified", 2, ())


SILENT = "Winter timetables begin next week, and the late boat will not run on Sundays until the spring."


@pytest.mark.parametrize("first", [BODIES[A], BODIES[C]], ids=["one shows its own", "neither does"])
def test_a_page_that_shows_nothing_is_no_second_origin(check, first):
    claim = only(check([page(A, body=first), page(B, body=SILENT)]))
    assert (claim.status, claim.paths, claim.paths_at_most) == ("single-source", 1, 2)
    assert "independence was not shown" in claim.reason


def test_pages_that_credit_different_parties_verify_a_claim_and_name_them(check):
    told = f"{CLAIM[:-1]}, harbour master Ada Quill told Coast Radio."
    claim = only(check([page(A, RELAYED, body=SILENT), page(B, told, body=BODIES[C])]))
    assert claim.status == "verified"
    assert {(each.basis, each.source, each.via) for each in claim.origins} == {
        ("credited", "Tideline", ()),
        ("credited", "Ada Quill", ("Coast Radio",)),
    }


def test_links_for_further_reading_show_no_source(check):
    linked = CLAIM.replace("Brack", '<a href="https://{}.example/places/brack">Brack</a>').format
    pages = [page(A, linked("atlas"), body=SILENT), page(B, linked("maps"), body=BODIES[C])]
    assert only(check(pages)).status == "single-source"


@pytest.mark.parametrize(
    "back", ["", f', according to <a href="{B}">The Courier</a>'], ids=["a dead end", "a circle"]
)
def test_pointing_to_a_page_that_shows_nothing_shows_nothing(check, back):
    pointing = page(B, f'{CLAIM}</p><p>Source: <a href="{C}">a story on the ferries</a>', body=SILENT)
    claim = only(check([page(A), pointing, page(C, f"{CLAIM[:-1]}{back}.")]))
    assert (claim.status, claim.paths_at_most) == ("single-source", 2)


def test_an_abstract_is_the_study_itself(check):
    abstract = "METHODS: Fares on nine routes were read from archived tariffs. RESULTS: Each was higher."
    claim = only(check([page(A), page(B, body=abstract)]))
    assert [origin.basis for origin in claim.origins] == ["own", "own"]


CRACK = "The old concrete dam above the town has begun to leak."
RETOLD = [
    page(A, f"{CRACK} We inspected it.", body=SOURCE, published="2026-03-01"),
    page(B, f"{CRACK} We examined it.", body=REWRITE, published="2026-03-02"),
]


def test_a_rewrite_is_no_second_origin_and_replays_without_the_model(check, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("firsthand.commands.check.run.sentence_encoder", lambda *_, **__: Synonyms())
        result = check(RETOLD, claim=CRACK)
    (link,) = only(result).links
    assert (only(result).status, link.item, link.kind, len(result.origins)) == (
        "single-source",
        B,
        "rewrite",
        1,
    )
    assert link.details.aligned
    assert firsthand.verify(firsthand.kit(result)).passed


def test_a_possible_rewrite_is_no_second_origin_until_meaning_is_compared(check):
    result = check(RETOLD, claim=CRACK, fail_on=["single-source"])
    claim = only(result)
    assert (claim.status, claim.paths, claim.paths_at_most, result.paths) == ("single-source", 1, 2, 1)
    assert f"{B} may be a rewrite of {A}, and meaning was not compared" in claim.reason
    assert (result.gate, claim.links) == ("fail", ())
    assert firsthand.verify(firsthand.kit(result)).passed


def test_a_possible_rewrite_leaves_a_third_origin_standing(check):
    claim = only(check([*RETOLD, page(C, CRACK, body=BODIES[B])], claim=CRACK))
    assert (claim.status, claim.paths, claim.paths_at_most) == ("verified", 2, 3)


def test_the_model_is_not_loaded_for_a_claim_that_falls_short_anyway(check, monkeypatch):
    monkeypatch.setattr(
        "firsthand.commands.check.run.sentence_encoder", lambda *_, **__: pytest.fail("loaded")
    )
    pages = [page(A, CRACK, body=SOURCE), page(B, CRACK, body=REWRITE)]
    assert only(check(pages, claim=CRACK)).status == "single-source"


def test_an_incoming_status_is_never_trusted(check):
    assert only(check([page(A)], row={"status": "verified"})).status == "single-source"


AUTHOR = '<meta name="author" content="Grey Heron">'
LINKED = f'{CLAIM[:-1]}, <a href="https://port.example/fares">figures</a> show.'
RELAYED = f"{CLAIM[:-1]}, according to Tideline."
PASTED = (
    f"{CLAIM[:-1]}, and Tideline closed the night crossing to the outer islands for the whole winter of 2025."
)
LONG = {url: " ".join(f"{url[8:11]}{n}" for n in range(200)) + "." for url in (A, B)}
ONE_ORIGIN = {
    "text, in the passage": [page(url, PASTED, body=LONG[url]) for url in (A, B)],
    "text": [page(A), page(B, body=BODIES[A])],
    "source": [page(A), page(B, head=f'<link rel="canonical" href="{A}">')],
    "source, in the passage": [page(A, LINKED), page(B, LINKED)],
    "credit": [page(url, body=f"BRACK (Reuters) - {BODIES[url]}") for url in (A, B)],
    "credit, in the passage": [page(A, RELAYED), page(B, RELAYED)],
    "credit, to the other page's owner": [
        page(A, RELAYED),
        page("https://tideline.example/x", body=BODIES[B]),
    ],
    "credit, to a study's authors": [
        page(A, RELAYED),
        page(B, f"{CLAIM[:-1]}, researchers at Tideline found."),
    ],
    "credit, to the owner of a private site": [
        page(A, RELAYED),
        page(
            "http://wiki.internal/x", body=BODIES[B], head='<meta property="og:site_name" content="Tideline">'
        ),
    ],
    "source, in the next sentence": [
        page(A),
        page(B, f'{CLAIM} <a href="{A}">The paper</a> has the details.'),
    ],
    "source, in the sentence before": [page(A), page(B, f'See <a href="{A}">these prices</a>. {CLAIM}')],
    "source, in a closing line": [
        page(A),
        page(B, f'{CLAIM}</p><p>{BODIES[C]}</p><p>Source: <a href="{A}">a story on the ferries</a>'),
    ],
    "source, in a Via line": [
        page(url, f'{CLAIM}</p><p>Via <a href="{C}">a story on the ferries</a>') for url in (A, B)
    ],
    "source, of a block quotation": [page(A), page(B, f'</p><blockquote cite="{A}">{CLAIM}</blockquote><p>')],
    "author": [page(A, head=AUTHOR), page(B, head=AUTHOR)],
    "publisher": [page(A), page("https://gazette.example/other", body=BODIES[B])],
}


@pytest.mark.parametrize("case", ONE_ORIGIN)
def test_linked_pages_are_a_single_source(check, case):
    claim = only(check(ONE_ORIGIN[case]))
    assert (claim.status, claim.paths, len(claim.origins[0].members)) == ("single-source", 1, 2)
    assert case.partition(",")[0] in {link.kind for link in claim.links}


def test_relaying_someone_for_another_claim_does_not_count_against_this_one(check):
    pages = [page(url, body=f"Bookings doubled, according to Tideline. {BODIES[url]}") for url in (A, B)]
    assert only(check(pages)).status == "verified"


def test_two_fragments_of_one_page_are_one_source(check):
    result = check([page(A)], cite=[f"{A}#top", f"{A}#:~:text=Ferry"])
    assert (only(result).paths, [(s.url, s.citations) for s in result.sources]) == (1, [(A, 2)])


def test_support_and_a_contrary_page_are_contested(check):
    assert only(check([page(A), page(B, CLAIM.replace("12", "21"))])).status == "contested"


def test_a_dead_page_is_unreadable_and_tests_nothing(check):
    result = check([(A, "")])
    assert (only(result).status, only(result).citations[0].support) == ("unverified", "unreadable")
    assert (result.sources[0].fetch, result.tested) == ("dead", False)


def test_a_missing_quote_is_a_finding(check):
    claim = only(check([page(A)], row={"passage": "Ferry fares in Brack have doubled since the strike"}))
    assert (claim.status, concerns(claim)) == ("unverified", {"quote-missing"})


def test_what_a_paywall_hides_is_unread_and_not_missing(check):
    walled = page(A, "Subscribe to continue reading.")
    claim = only(check([walled], row={"passage": CLAIM}))
    assert (claim.citations[0].support, claim.citations[0].fetch, claim.findings) == (
        "unreadable",
        "blocked",
        (),
    )


def test_a_gate_on_stale_sources_tests_nothing_without_a_date(check):
    outcomes = [
        gate(check([page(A, published="2025-12-01")], as_of=date), [Concern.STALE]).outcome
        for date in (None, "2026")
    ]
    assert outcomes == ["untested", "pass"]


def test_a_retraction_that_could_not_be_looked_up_is_a_warning(check):
    paper = page(A, head='<meta name="citation_doi" content="10.5555/fares">')
    broken = ("https://crossref.example/works/10.5555/fares", "<p>Not JSON</p>")
    result = check([paper, broken], cite=[A], crossref_url="https://crossref.example")
    assert "retraction was not checked for 1 of the sources" in result.warnings[0]


STUDY = "https://institute.example/fares-study"
CREDITING = f'{CLAIM[:-1]}, a <a href="{STUDY}">study</a> found.'


@pytest.mark.parametrize(
    ("study", "status", "found"),
    [
        ([page(STUDY, body=BODIES[C])], "single-source", set()),
        ([page(STUDY, CLAIM.replace("12", "2"), body=BODIES[C])], "contested", {"study-disagrees"}),
        ([], "single-source", {"study-unread"}),
    ],
)
def test_the_credited_study_is_read_in_its_turn(check, study, status, found):
    claim = only(check([page(A, CREDITING), page(B, CREDITING), *study], cite=[A, B]))
    assert (claim.study.url, claim.status, concerns(claim)) == (STUDY, status, found)


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        ([page(A), page(B, f'<a href="{A}">{CLAIM}</a>')], f"leads back to {A}"),
        (ONE_ORIGIN["source, in the passage"], "has the same source as"),
        ([page(A), page(f"{A}?utm_source=chat", body=BODIES[A])], f"is the same work as {A}"),
    ],
    ids=["one of them", "a third work", "both"],
)
def test_a_shared_source_is_told_by_which_page_it_is(check, pages, said):
    links = [link for link in only(check(pages)).links if link.kind == "source"]
    assert said in tie(links[0])


def test_a_page_that_only_relays_a_party_joins_it_in_the_whole_report(check):
    assert len(check([page(A, RELAYED), page(B, RELAYED)]).origins) == 1


def test_a_gate_on_retraction_is_untested_for_a_doi_that_crossref_was_not_heard_on(check):
    paper = page(A, head='<meta name="citation_doi" content="10.5555/fares">')
    assert gate(check([paper, page(B)]), [Concern.RETRACTED]).outcome == "untested"
    assert gate(check([page(B)]), [Concern.RETRACTED]).outcome == "pass"


def test_a_report_is_not_part_of_the_corpus_that_it_lies_in(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "report.md").write_text(f"{CLAIM} [1]({A})")
    with pytest.raises(firsthand.errors.InputError, match="no readable text"):
        firsthand.check(folder / "report.md", corpus=folder, offline=True, cache=False, judge="wording")


@pytest.mark.parametrize("second", [B, "http://wiki.internal/fares"])
def test_pages_that_cite_each_other_are_circular(check, second):
    pages = [
        page(A, f'<a href="{second}">{CLAIM}</a>'),
        page(second, f'<a href="{A}">{CLAIM}</a>', body=BODIES[B]),
    ]
    claim = only(check(pages))
    assert (claim.paths, concerns(claim)) == (1, {"circular"})


def test_a_page_about_another_period_does_not_corroborate(check):
    text = "Ferry fares in Brack rose 12% in a year."
    pages = [page(A, text, published="2025-11-02"), page(B, text, published="2019-03-04")]
    claim = only(check(pages, claim=text, row={"dates": {"period": "2025"}}))
    assert (claim.status, [(f.concern, f.url) for f in claim.findings]) == (
        "single-source",
        [("other-period", B)],
    )


@pytest.mark.parametrize(
    ("as_of", "found"),
    [(None, set()), ("2020", set()), ("2026-12-01", {"stale"}), ("2018-01", {"after-as-of"})],
)
def test_age_is_judged_from_the_as_of_date(check, as_of, found):
    text = "Ferry fares in Brack are the highest on the coast."
    assert concerns(only(check([page(A, text, published="2019-03-04")], claim=text, as_of=as_of))) == found


def test_an_as_of_date_must_be_a_date(check):
    with pytest.raises(firsthand.InputError, match="not a date"):
        check([page(A)], as_of="2026-13")


@pytest.mark.parametrize(
    ("row", "found"),
    [
        ({"author": "Heron et al.", "venue": "The Gazette", "year": "2025"}, set()),
        ({"author": "Tern"}, {"wrong-author"}),
        ({"venue": "Maritime Review"}, {"wrong-venue"}),
        ({"year": "2021"}, {"wrong-year"}),
    ],
)
def test_details_that_the_page_contradicts_are_flagged(check, row, found):
    head = f'{AUTHOR}<meta property="og:site_name" content="Brack Gazette">'
    assert concerns(only(check([page(A, head=head, published="2025-11-02")], row=row))) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Tideline boats are the fastest on the coast.", {"self-interest"}),
        ("According to Tideline, most crossings are made before noon.", set()),
    ],
)
def test_a_vendor_speaking_about_itself_is_flagged(check, text, found):
    assert (
        concerns(only(check([page("https://tideline.example/x", text, body=BODIES[A])], claim=text))) == found
    )


def test_with_no_pages_the_addresses_are_still_sorted_into_origins(check):
    cite = [
        "https://arxiv.org/abs/2601.00042",
        "https://arxiv.org/pdf/2601.00042v2",
        A,
        "https://bit.ly/3abcDEF",
    ]
    result = check([], cite=cite)
    assert [sorted(origin.members) for origin in result.origins] == [cite[:2], [A]]
    assert result.unknown == (cite[3],)


LONG = (
    "Ferry fares between Brack and the three outer islands rose 12% in 2025 for foot passengers, cyclists "
    "and drivers alike, on weekdays as well as at weekends and on public holidays, whether booked ahead or "
    "bought aboard."
)
DATELINE = f"BRACK (AP) — {BODIES[A]}"


@pytest.mark.parametrize(
    ("claim", "bodies"),
    [(CLAIM, ("I paid it today.", "We checked our receipts.")), (LONG, (None, None))],
    ids=["short pages", "a long sentence"],
)
def test_sharing_only_the_sentence_of_the_claim_is_no_copy(check, claim, bodies):
    pages = [page(url, claim, body=body) for url, body in zip((A, B), bodies, strict=True)]
    assert only(check(pages, claim=claim)).status == "verified"


@pytest.mark.parametrize(
    ("sign_off", "status"),
    [
        ("Source: AP", "single-source"),
        ("Copyright 2025 The Associated Press. All rights reserved.", "single-source"),
        ("Source: Reuters", "verified"),
        ("Copyright 2025 AP Photo", "verified"),
    ],
)
def test_a_closing_credit_ties_a_page_to_its_wire(check, sign_off, status):
    signed = page(B, f"{CLAIM}</p><p>{BODIES[C]}</p><p>{sign_off}")
    assert only(check([page(A, body=DATELINE), signed])).status == status


@pytest.mark.parametrize("credit", ["the company said", "according to a press release"])
def test_an_unnamed_issuer_is_the_company_that_the_passage_is_about(check, credit):
    claim = "Tideline ordered 14 electric ferries for the Brack route."
    pages = [page(A, f"BRACK, May 2 /PRNewswire/ -- {claim}"), page(B, f"{claim[:-1]}, {credit}.")]
    assert only(check(pages, claim=claim)).status == "single-source"


@pytest.mark.parametrize(
    ("ports", "status"),
    [((8001,), "single-source"), ((8001, 8001), "single-source"), ((8001, 8002), "verified")],
    ids=["one page", "one site", "two sites"],
)
def test_pages_on_a_private_network_are_origins(check, ports, status):
    pages = [
        page(f"http://127.0.0.1:{port}/story-{number}", body=BODIES[(A, B)[number]])
        for number, port in enumerate(ports)
    ]
    result = check(pages, allow_hosts=["127.0.0.1"])
    assert (only(result).status, result.unknown) == (status, ())
