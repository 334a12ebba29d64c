"""What looks like a citation is followed or listed, and what is listed passes no gate."""

from dataclasses import replace

import pytest

from firsthand.commands.check.gate import FINDINGS, gate
from firsthand.commands.check.readers.reader import parse_report, report_of_rows
from firsthand.commands.check.statuses.evidence import Evidence
from firsthand.commands.check.statuses.rule import conclude

A, B = "https://tides.example/a", "https://crabnews.example/b"
FIRST, HIDDEN = f"Tides rose ([Atlas]({A})).", f"The crabs left the bay ([Log]({B}))."
BOTH = [("Tides rose.", [A]), ("Crabs left.", [B])]


def read(text):
    return parse_report(text.encode(), "report")


def cited(text):
    return [(claim.text, [each.url for each in claim.citations]) for claim in read(text).claims]


STRAYS = [
    *(
        r"\cite{oku19}",
        "[@oku]",
        "(Okun 2020)",
        "(see Okun and Wu 2020: 14)",
        "[Okun2020]",
        "[Oku20]",
        "[S4]",
    ),
    *("[cite: tide-notes]", "[doc2]", "[2:1]", "[3, Table 2]", "(okun2020tides pages 1-2)", "(Source 3)"),
    *("<cite>Tide Atlas</cite>", "<ref>Okun, Tides</ref>", '<ref name="a"/>', "{{cite book|title=Tides}}"),
    *(
        "(Source: Tide Board)",
        "(ibid., p. 4)",
        "(Okun, op. cit.)",
        "(ISBN 978-0-00-000000-2)",
        "{Okun, 2020 #12}",
    ),
    *("[citation needed]", '<cite index="1-2"></cite>', "(출처: 조수청)"),
]


@pytest.mark.parametrize("stray", STRAYS)
def test_a_citation_that_cannot_be_followed_is_listed_among_ones_that_can(stray):
    report = read(f"{FIRST} {FIRST} Crabs left {stray}.")
    assert len(report.unresolved) == 1
    assert report.claims[-1].text.startswith("Crabs left")
    assert not report.claims[-1].citations


@pytest.mark.parametrize(
    "sentence",
    ["Okun (2020) found crabs.", "Okun et al. [2020] saw crabs.", "Crabs left³.", "Source: Crab Board"],
)
def test_so_is_an_author_a_raised_number_or_a_source_line_with_no_entry(sentence):
    assert len(read(f"{FIRST}\n\nGulls came in May.\n\n{sentence}").unresolved) == 1


@pytest.mark.parametrize(
    "words",
    [
        *(
            "[sic]",
            "a[0]",
            "(2020)",
            "[ask nia@tides.example]",
            "@okun",
            "@okun1985",
            "(March 2020)",
            "[10:30]",
        ),
        *("(Spring 2021)", "(in Oslo 2020)", "(Euro2024)", "[@fig-map]", "(see page 4)", "[x]", "[FY2024]"),
        *("(Source: our own count)", "Jaws (1975)", "9 metres²", "[emphasis added]", "(pages 1-2)"),
    ],
)
def test_ordinary_brackets_are_words(words):
    report = read(f"{FIRST} Crabs left {words}.")
    assert (len(report.claims), report.unresolved) == (1, ())


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("The last Games (Tokyo 2020) had 33 sports.", []),
        ("She won 3 medals (Rio 2016; Paris 2024).", []),
        ("The fair (Expo 2025) drew 25 million people.", []),
        ("Crowds were thin at Nagano 1998.\n\nOnly 72 nations came (Nagano 1998).", []),
        ("Snow fell in Calgary.\n\nThe Olympics (Calgary 1988) ran for 16 days.", []),
        ("The last Games had 33 sports (Okun 2020).", ["Okun, 2020"]),
        ("The last Games had 33 sports (Davis 2020).", ["Davis, 2020"]),
        ("The last Games had 33 sports (Jordan, 2020).", ["Jordan, 2020"]),
        ("Peace held for 5 years (Paris 2004).", ["Paris, 2004"]),
        ("As in Okun 2020, the Games had 33 sports (Okun 2020).", ["Okun, 2020"]),
    ],
)
def test_an_event_and_its_year_are_words_where_the_report_shows_that(text, dead):
    report = read(f"{FIRST}\n\n{text}")
    assert [each.marker for each in report.unresolved] == dead
    assert dead or text.split("\n")[-1] in [each.text for each in report.uncited]


@pytest.mark.parametrize(
    "text",
    [
        f"Tides rose (Okun 2020) ([Atlas]({A})).",
        f"<cite>Atlas</cite> says that tides rose ([Atlas]({A})).",
        f"|Rise|From|\n|-|-|\n|4 cm (Okun 2020)|{A}|",
    ],
)
def test_a_work_that_is_named_beside_an_address_is_not_dead(text):
    report = read(text)
    assert (len(report.claims), report.unresolved) == (1, ())
    assert "<cite>" not in report.text


@pytest.mark.parametrize(
    "between",
    ["```\nx", "~~~sh", "> ```\n> x", "```\nx\n\n{}\n\n```python\ny = 1\n```", "An <code>open tag", "<!--"],
)
def test_prose_after_something_left_open_is_read(between):
    text = (
        between.format(HIDDEN) if "{}" in between else f"{between}\n\nThe crabs left the bay [1].\n\n[1] {B}"
    )
    assert cited(f"{FIRST}\n\n{text}")[1:] == [("The crabs left the bay.", [B])]


PAGE = f'<html><p>Tides rose (<a href="{A}">Atlas</a>).</p>\n\n'
LINKED = f'The crabs left the bay (<a href="{B}">Log</a>).'
SKIPPED = {
    "a fence": f"{FIRST}\n```\n{HIDDEN}\n```",
    "a comment": f"{FIRST}\n\nCalm. <!-- {HIDDEN} -->",
    "stray backticks": f"{FIRST}\n\nIt`s so. {HIDDEN} It`s so.",
    "front matter": f"---\ntitle: Bay\nsummary: {HIDDEN}\n---\n{FIRST}",
    "pre": f"{PAGE}<pre>{LINKED}</pre>",
    "a hidden span": f'{PAGE}<span style="display:none">{LINKED}</span>',
    **{f"an open {tag}": f"{PAGE}{tag}<p>{LINKED}" for tag in ("<script>", "<nav>", "<pre>", "<!--")},
}


@pytest.mark.parametrize("text", SKIPPED.values(), ids=SKIPPED)
def test_cited_prose_that_is_not_read_is_listed_with_its_line(text):
    report = read(text)
    assert [each.line for each in report.unresolved] == [3]
    assert [each.url for each in report.references] == [A]


def test_code_is_not_cited_prose():
    code = f"# see the guide to the tides ({B})\nlevel = rows [1]\ncurl {B}\nfor row in rows[1]:"
    assert not read(f"{FIRST}\n\n```\n{code}\n```").unresolved


def test_a_cited_sentence_below_a_reference_list_is_no_entry():
    assert cited(f"Tides rose [1].\n\n# Sources\n\n1. {A}\n\n{HIDDEN}")[1:] == [
        ("The crabs left the bay.", [B])
    ]


def test_two_linked_numbers_stay_in_a_sentence_that_needs_them():
    assert cited(f"Tides rose [3:1]({A}). Oslo won [3:1]({B}).") == [BOTH[0], ("Oslo won 3:1.", [B])]


def test_prose_between_two_rules_is_no_front_matter():
    assert cited(f"---\nNote: a draft\n\n{FIRST}\n\n---\n") == BOTH[:1]


@pytest.mark.parametrize(
    "listed",
    [
        f"# Sources\n\n[1] Atlas: {A} [2] Log: {B}",
        f"# Sources\n\n1. Atlas, vol. 2. {A}; 2. [Log]({B})",
        f"Sources: [1] [Atlas]({A}) | [2] [Log]({B})",
        f"[^1]: {A} [^2]: {B}",
    ],
)
def test_entries_that_share_a_line_keep_their_own_addresses(listed):
    assert cited(f"Tides rose [1]. Crabs left [2].\n\n{listed}") == BOTH


def test_an_entry_with_no_address_does_not_take_its_neighbours():
    text = f"Tides rose [1]. Crabs left [2].\n\n# Sources\n\n[1] A book. [2] Log: {B}"
    assert cited(text) == [("Tides rose.", []), BOTH[1]]


@pytest.mark.parametrize("separator", [":", ""], ids=["definitions", "list"])
def test_a_label_of_two_numbers_is_a_marker(separator):
    text = f"Tides rose [3:1][3:12]. Crabs left [3:12].\n\n[3:1]{separator} {A}\n[3:12]{separator} {B}"
    assert cited(text) == [("Tides rose.", [A, B]), BOTH[1]]


@pytest.mark.parametrize(
    "work", ["Okun and Wu [2019a]", "Okun et al. [2019a, p. 3]", "Okun's (2019a: 14) log"]
)
def test_a_year_in_either_brackets_cites_its_author(work):
    text = f"{work} saw crabs.\n\n# References\n\nOkun, N., and Wu, P. (2019a). Crabs. {B}"
    assert cited(text) == [(f"{work} saw crabs.", [B])]


SICI = "10.5555/(SICI)0000-1111(199901)3:2<{}::AID-TID7>3.0.CO;2-9"


@pytest.mark.parametrize(
    ("written", "urls"),
    [
        ("(PMIDs 11111111; 22222222 and 33333333)", ["PMID:11111111", "PMID:22222222", "PMID:33333333"]),
        ("[PubMed ID: 11111111,22222222]", ["PMID:11111111", "PMID:22222222"]),
        ("(arXiv:2401.00001, 2401.00002)", ["arXiv:2401.00001", "arXiv:2401.00002"]),
        ("(DOIs: 10.5555/a,10.5555/b)", ["DOI:10.5555/a", "10.5555/b"]),
        (f"(doi:{SICI.format('S12')})", [f"doi:{SICI.format('S12')}"]),
        (f"https://doi.org/{SICI.format(12)}", [f"https://doi.org/{SICI.format(12)}"]),
        (f"(공식: tides.example, [src]({A}); 2차 요약: Crab News — 미검증, [src]({B}))", [A, B]),
        (f"(Source: Tide Board, 2020, [report]({A}))", [A]),
        (f"<ref>Okun, Tides, {A}</ref>", [A]),
    ],
)
def test_a_citation_is_taken_whole_and_leaves_nothing_in_the_claim(written, urls):
    assert cited(f"Tides rose {written}.") == [("Tides rose.", urls)]


@pytest.mark.parametrize("words", ["up 12%", "Winner: Alder Bay", "Warning: crabs bite"])
def test_an_aside_that_says_something_stays_in_the_claim(words):
    assert words in cited(f"Tides rose ({words}, [link]({A})).")[0][0]


def test_rows_of_one_group_are_judged_by_their_own_words_and_subject():
    rows = [("Tides rose.", A, "Oslo"), ("Crabs left.", B, ""), ("", A, ""), ("Tides rose.", B, "Bergen")]
    report = report_of_rows(
        {"group": "bay", "claim": claim, "url": url, "claim_subject": subject} for claim, url, subject in rows
    )
    assert [(each.read_as or each.text, [one.url for one in each.citations]) for each in report.claims] == [
        ("Oslo: Tides rose.", [A]),
        ("Crabs left.", [B, A]),
        ("Bergen: Tides rose.", [B]),
    ]


@pytest.mark.parametrize("finding", FINDINGS)
def test_a_dead_marker_fails_every_gate_unless_a_baseline_or_an_older_rule_accepts_it(finding):
    report = replace(read("Tides rose [3]."), claims=())
    evidence = Evidence(report, "wording", "", {}, (), ())
    check, asked = conclude(evidence), [FINDINGS[finding]]
    failing = gate(check, asked).failing
    assert [each.claim for each in failing] == ["[3]"]
    assert not gate(check, asked, failing).failing
    older = gate(conclude(replace(evidence, version=1)), asked)
    assert bool(older.failing) == (finding in ("unverified", "contested", "single-source"))
