import pytest

from firsthand.commands.check.readers.reader import parse_report

TABLE = "| Line | Riders |\n|-|-|\n| North | 900 |\n| South | 400 |\n"
ROWS = ["North | 900", "South | 400"]


def read(text):
    return parse_report(text.replace("@", "([a](https://example.org/a))").encode(), "report.md")


COVERED = {
    "a closing citation": (
        "Fares rose 4%. Is that much? Two lines shut. Staff left. @",
        ["Fares rose 4%.", "Two lines shut."],
    ),
    "a source line under a paragraph": ("Fares rose 4%. Two lines shut.\n\nSource: @", ["Fares rose 4%."]),
    "a source line under a list": ("- Fares rose 4%.\n- Two lines shut.\n\nSource: @", ["Fares rose 4%."]),
    "a source under a table": (TABLE + "\nSource: @", ROWS),
    "with no blank line": (TABLE + "Source: @", ROWS),
    "a note under a table": (TABLE + "\n*Note: night trams are left out @.*", ROWS),
    "a source after a note": (TABLE + "\nNote: rounded.\n\nData from the yearbook @.", ROWS),
    "a source above a table": ("# Riders\n\nSource: @\n\n" + TABLE, ROWS),
    "a caption": ("Riders by line were as follows @:\n\n" + TABLE, ROWS),
    "only the table beside it": (TABLE + "\nSource: @\n\n" + TABLE.replace("00", "11"), ROWS),
    "a caption between two tables": (TABLE.replace("00", "11") + "\nTable 2: Riders @\n\n" + TABLE, ROWS),
    "not the next paragraph's": (TABLE + "\nFares rose 4% @.", []),
    "not the paragraph before's": ("Fares rose 4% @.\n\n" + TABLE, []),
    "not a citation in mid-sentence": ("Fares rose 4%. Two lines shut @, and staff left.", []),
    "not another bullet's": ("- Fares rose 4%.\n- Two lines shut @.", []),
    "not where sentences have their own": (
        "Fares rose 4%. Staff left @.\n\nRiders fell @. Lines shut @.",
        [],
    ),
    "not a tagged sentence": ("Fares rose 4% [unverified]. Two lines shut. @", []),
    "not a lone citation inside the last sentence": ("Fares rose 4%. Two lines shut @.", []),
    "but one that is a habit": (
        "Fares rose 4%. Two lines shut @.\n\nRiders fell 9%. Staff left @.",
        ["Fares rose 4%.", "Riders fell 9%."],
    ),
}


@pytest.mark.parametrize(("text", "covered"), COVERED.values(), ids=COVERED)
def test_a_citation_covers_what_it_stands_for(text, covered):
    report = read(text)
    assert [claim.text for claim in report.claims if claim.covered] == covered
    assert all(claim.citations for claim in report.claims)
    assert not {each.text for each in report.uncited} & set(covered)


@pytest.mark.parametrize(
    "text",
    [
        "Coffee causes gout.",
        "Use of trams fell by half.",
        "- Founded: 1987",
        "- Partnership with Fen Bus",
        "The council should act, as riders fell 20%.",
        "This report finds that riders fell 20%.",
        "Riders fell by 20% [verified].",
        "노면전차 승객은 작년에 크게 줄었다.",
        "电车乘客去年减少了两成。",
        "Die Zahl der Fahrgäste sank deutlich.",
    ],
)
def test_a_checkable_sentence_that_cites_nothing_is_listed(text):
    assert len(read(text).uncited) == 1


@pytest.mark.parametrize(
    "text",
    [
        "# The 20% fall in riders in 2024",
        "**Key Findings for 2025**",
        "Did riders fall by 20%?",
        "Run the installer on port 8080.",
        "The council should buy more trams.",
        "There are three main causes:",
        "This report compares 10 tram lines. It ranks them by cost.",
        "Good planning is essential.",
        "Date: 3 May 2025",
        "Riders fell by 20% [unverified].",
        "Riders fell by 20%. [inference]",
        "Riders will fall by 20% (my inference).",
        "본 보고서는 노면전차 현황을 정리한 것이다.",
    ],
)
def test_other_sentences_are_not(text):
    assert read(text).uncited == ()
