import pytest

from firsthand.commands.check.citations.subjects import resolve
from firsthand.commands.check.readers.reader import parse_report

CITE = "([a](https://example.org/a))"

READINGS = {
    "it": ("Moss Rail runs trams. It hired 40 drivers@.", "Moss Rail", "Moss Rail hired 40 drivers."),
    "its": ("Moss Rail runs trams. Its fares rose@.", "Moss Rail", "Moss Rail's fares rose."),
    "a chain": (
        "Moss Rail runs trams. It grew fast. In 2020, the company hired 40 drivers@.",
        "Moss Rail",
        "In 2020, Moss Rail hired 40 drivers.",
    ),
    "a name within the subject": (
        "The Tarn bridge opened in 1990. It fell@.",
        "Tarn",
        "The Tarn bridge fell.",
    ),
    "she": ("Ines Varga led the survey. She left in May@.", "Ines Varga", "Ines Varga left in May."),
    "an event in mid-sentence": (
        "Typhoon Mora hit the coast.\n\n# Schools\n\nSchools shut due to the storm, for a week@.",
        "Typhoon Mora",
        "Schools shut due to Typhoon Mora, for a week.",
    ),
    "this drug": ("# Velunex\n\nVelunex was approved. This drug cut pain@.", "Velunex", "Velunex cut pain."),
    "a thing of the name's": (
        "Moss Rail opened a depot. It holds 9 trams@.",
        "Moss Rail",
        "Moss Rail: it holds 9 trams.",
    ),
    "a bullet": ("## 2. Moss Rail\n\n### Strengths\n\n- Low fares@", "Moss Rail", "Moss Rail: low fares"),
    "a parent bullet": (
        "- Moss Rail\n  - Low fares\n- Fen Bus\n  - New depot@",
        "Fen Bus",
        "Fen Bus: new depot",
    ),
    "a lead-in": ("- **Fen Bus**: rural routes. It hired 9 drivers@.", "Fen Bus", "Fen Bus hired 9 drivers."),
    "a row": (
        "| # | Firm | Staff | Rating | Source |\n|-|-|-|-|-|\n| 1 | Fen Bus | 90 | ★★★ | @ |",
        "",
        "Fen Bus has Staff: 90; Rating: 3 stars.",
    ),
    "a ranked row": (
        "| Rank | Firm | Safety rating | Our verdict |\n|-|-|-|-|\n| 4 | Fen Bus | Good@ | Avoid |",
        "",
        "Fen Bus has Rank: 4; Safety rating: Good.",
    ),
    "a number that is not the row's": (
        "| Firm | No. |\n|-|-|\n| Fen Bus | 12@ |",
        "",
        "Fen Bus has No.: 12.",
    ),
    "a row under a name": (
        "# Fen Bus\n\n| Year | Staff |\n|-|-|\n| 2020 | 90@ |",
        "Fen Bus",
        "Fen Bus: Year: 2020; Staff: 90.",
    ),
}
LEFT_ALONE = {
    "a dummy it": "Moss Rail runs trams. It is important to book early@.",
    "it is said": "Moss Rail runs trams. It is estimated that fares will rise@.",
    "two names": "Moss Rail bought Fen Bus in 2020. It was founded in 1950@.",
    "a source and a firm": "Reuters reported that Fen Bus grew. The company hired 9 drivers@.",
    "its own earlier name": "Moss Rail runs trams. When Fen Bus opened, it hired 9 drivers@.",
    "a name after the pronoun": "Ines Varga led it. In his last year, Tom Reed wrote a book@.",
    "another person": "Tom Reed loved his aunt. She kept bees@.",
    "a common subject between": "Moss Rail runs trams. The weather was bad. It got worse@.",
    "a generic heading": "## Key Findings\n\n- Low fares@",
    "a heading of ordinary words": "## Night Buses\n\nThe night buses are full.\n\n- Low fares@",
    "a sibling bullet": "- Moss Rail\n- Low fares everywhere in the north@",
    "a bullet with a subject": "## Moss Rail\n\n- Fen Bus hired 9 drivers@",
    "a section on others": "# Moss Rail\n\n## Competitors\n\n- Low fares@",
    "two storms": "Typhoon Mora and Typhoon Sela hit. Roads shut.\n\nThe storm killed four@.",
    "a compound": "Typhoon Mora hit. The storm drains were blocked@.",
    "German": "## Preise\n\nDie Preise sind für viele Kunden ein großes Problem.\n\n- Neue Tarife ab Mai@",
}


def reading(text):
    (claim,) = parse_report(text.replace("@", f" {CITE}").encode(), "report.md").claims[-1:]
    return claim.subject, claim.read_as


@pytest.mark.parametrize(("text", "subject", "read_as"), READINGS.values(), ids=READINGS)
def test_a_claim_keeps_its_subject(text, subject, read_as):
    assert reading(text) == (subject, read_as)


@pytest.mark.parametrize("text", LEFT_ALONE.values(), ids=LEFT_ALONE)
def test_no_subject_is_guessed(text):
    assert reading(text) == ("", "")


def test_one_sentence_is_resolved_without_a_report():
    assert resolve("It grew.", ["Fen Bus runs coaches."]) == ("Fen Bus", "Fen Bus grew.")
    assert resolve("Low fares", headings=["Fen Bus"], is_bullet=True) == ("Fen Bus", "Fen Bus: low fares")
