"""A file that a report includes is read with it, or else listed."""

from pathlib import Path

import pytest

from firsthand.cli import main
from firsthand.commands.check.readers.claim_lists import read_claims
from firsthand.commands.check.readers.folders import reports_in
from firsthand.commands.check.readers.reader import parse_report, read_report
from firsthand.errors import InputError

CRABS = "Crabs left the bay \\cite{roe}."


def document(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.fixture
def paper(tmp_path):
    def write(body, files=(), preamble=""):
        bibliography = "@misc{roe, title={Crabs}, url={https://bay.example/a}}"
        for name, text in {
            "main.tex": document(body, preamble),
            "w.bib": bibliography,
            **dict(files),
        }.items():
            (path := tmp_path / "paper" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "paper" / "main.tex"

    return write


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("\\input{parts/a}", {"parts/a.tex": f"\n\n{CRABS} % a remark"}),
        ("\\input parts/a.tex", {"parts/a.tex": f"{CRABS}\r\n\\endinput\r\nGulls came \\cite{{roe}}."}),
        ("\\include{parts/a}", {"parts/a.tex": "\\input{parts/b}", "parts/b.tex": CRABS}),
        ("\\subfile{parts/a}", {"parts/a.tex": document(CRABS)}),
        ("\\import{parts/}{a}", {"parts/a.tex": "\\input{b}", "parts/b.tex": CRABS}),
    ],
)
def test_an_included_claim_has_the_line_of_its_command(paper, command, files):
    path = paper(f"{command} Silt rose \\cite{{roe}}.\n\nTides fell \\cite{{roe}}.", files)
    report = read_report(path)
    said = [(claim.line, claim.text) for claim in report.claims]
    assert said == [(3, "Crabs left the bay."), (3, "Silt rose."), (5, "Tides fell.")]
    assert (report.claims[0].citations[0].url, report.unresolved) == ("https://bay.example/a", ())
    assert reports_in([str(path.parent)], [])[0] == [str(path)]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("\\input{gone}", "no such file"),
        ("\\input{../outside}", "outside the report's folder"),
        ("\\input{linked}", "outside the report's folder"),
        ("\\input{notes.txt}", "not a LaTeX file"),
        ("\\input{main}", "includes itself"),
        ("\\input{\\folder/a}", "a macro"),
    ],
)
def test_a_file_that_is_not_read_is_unresolved(paper, tmp_path, command, cause):
    path = paper(command, {"notes.txt": CRABS})
    (tmp_path / "outside.tex").write_text(CRABS)
    (path.parent / "linked.tex").symlink_to(tmp_path / "outside.tex")
    report = read_report(path)
    assert [(each.marker, each.line, cause in each.reason) for each in report.unresolved] == [
        (command, 3, True)
    ]
    assert "Crabs" not in report.text


def test_a_report_with_no_folder_lists_what_it_includes():
    assert [each.marker for each in parse_report(document("\\input{a}").encode(), "-").unresolved] == [
        "\\input{a}"
    ]


def test_what_is_not_typeset_as_prose_is_not_missed(paper):
    body = f"{CRABS}\n% \\input{{old}}\n\\verb|\\input{{x}}| \\input{{plot.pgf}}"
    assert read_report(paper(body, preamble="\\input{glyphtounicode}")).unresolved == ()


@pytest.mark.parametrize(
    "macro", ["\\newcommand{\\part}[1]{\\input{#1}}", "\n\\newcommand{\\part}{\n\\input{a}\n}"]
)
def test_a_file_that_a_macro_includes_is_unresolved(paper, macro):
    assert len(read_report(paper("Text. \\part{a}", {"a.tex": CRABS}, macro)).unresolved) == 1


def test_files_that_multiply_are_refused(paper):
    files = {f"{n}.tex": f"\\input{{{n + 1}}}" * 2 for n in range(30)}
    with pytest.raises(InputError, match="included files"):
        read_report(paper("\\input{0}", files))


def test_falsify_reads_them_too_and_no_result_is_written_over_one(paper):
    path = paper("\\input{a}", {"a.tex": CRABS})
    assert [claim.text for claim in read_claims(path).claims] == ["Crabs left the bay."]
    part = Path(path.parent, "a.tex")
    assert main(["check", str(path), "--offline", "--judge", "wording", "-o", str(part)]) == 2
    assert part.read_text() == CRABS


@pytest.mark.parametrize(
    "line", ["{{< include _crabs.qmd >}}", '```{r, child="crabs.Rmd"}\n```', '--8<-- "crabs.md"']
)
def test_a_markdown_file_that_is_included_is_unresolved(line):
    report = parse_report(f"Tides rose (https://bay.example/a).\n\n{line}\n".encode(), "report.qmd")
    assert [(each.line, each.reason) for each in report.unresolved] == [(3, "the included file was not read")]
