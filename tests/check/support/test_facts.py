"""What is withheld even from a model that agrees with everything."""

import pytest

from firsthand.commands.check.citations.subjects import resolve
from firsthand.commands.check.support.by_meaning import judge_meaning
from firsthand.commands.check.support.by_wording import judge_wording
from firsthand.commands.check.support.judging import Question
from firsthand.commands.check.support.passages import sentences


def agrees(pairs):
    return [(1.0, 0.0, 0.0)] * len(pairs)


SPEAKERS = (
    '"The quay will need new piles within ten years," said Ines Varga, the harbour engineer.\n'
    "The council meets in June.\n"
    '"Ferry fares are far too high for commuters," said Tomas Reed, who chairs the passenger group.'
)
TWINS = {
    "speaker": (
        SPEAKERS,
        "Ines Varga warned that the quay needs new piles within ten years.",
        "Tomas Reed warned that the quay needs new piles within ten years.",
        "gives this to Ines Varga",
    ),
    "speaker, in a credit": (
        SPEAKERS,
        "According to Tomas Reed, commuters pay ferry fares that are too high.",
        "According to Ines Varga, commuters pay ferry fares that are too high.",
        "gives this to Tomas Reed",
    ),
    "hedge": (
        "The new dye may damage coral larvae in shallow water.",
        "In shallow water, the new dye could damage coral larvae.",
        "In shallow water, the new dye damages coral larvae.",
        'says "may"',
    ),
    "plan": (
        "Acme plans to buy Borg in March 2021.",
        "Acme intends to purchase Borg in March 2021.",
        "Acme bought Borg in March 2021.",
        'says "plans to"',
    ),
    "proof": (
        "The logs suggest that a faulty valve flooded the engine room.",
        "The logs point to a faulty valve as having flooded the engine room, it appears to us.",
        "The logs prove that a faulty valve flooded the engine room.",
        'says "prove"',
    ),
    "cause": (
        "Night work was associated with higher blood pressure among nurses.",
        "Among nurses, night work was linked to higher blood pressure.",
        "Among nurses, night work caused higher blood pressure.",
        'only "associated with"',
    ),
    "condition": (
        "The bridge is open to lorries only when the tide is low.",
        "When the tide is low, the bridge is open to lorries.",
        "The bridge is open to lorries.",
        "sets a condition",
    ),
    "narrower subject": (
        "Rural rents doubled over the decade.",
        "Over the decade, rural rents doubled.",
        "Rents doubled over the decade.",
        "Rural rents",
    ),
    "a share": (
        "Only 8% of tenants paid their rent on time.",
        "Rent was paid on time by only 8% of tenants.",
        "Tenants paid their rent on time.",
        "8% of tenants",
    ),
    "a group": (
        "Among tenants with children, arrears doubled over the winter.",
        "Over the winter, arrears doubled among tenants with children.",
        "Over the winter, arrears doubled among tenants.",
        "with children",
    ),
    "an age": (
        "The jab prevented shingles in adults over 60.",
        "In adults over 60, shingles was prevented by the jab.",
        "In adults, shingles was prevented by the jab.",
        "over 60",
    ),
    "some of them": (
        "The gale damaged 300 boats, many of them beyond repair.",
        "300 boats were damaged by the gale.",
        "300 boats were damaged beyond repair by the gale.",
        'only of "many"',
    ),
    "column": (
        "Yard | Sales 2021 (£m) | Sales 2022 (£m)\nTarn | 12 | 40\nWick | 7 | 9",
        "Tarn had sales of £40 million in 2022.",
        "Tarn had sales of £12 million in 2022.",
        'under "Sales 2021"',
    ),
    "the page's pronoun": (
        "Tarnco mends nets.\nWickle builds dinghies. It hired forty welders over the winter.",
        "Wickle took on forty welders over the winter.",
        "Tarnco took on forty welders over the winter.",
        "about Tarnco",
    ),
    "sign": (
        "The firm rewrote its router in C# last winter.",
        "Last winter the router was rewritten in C#.",
        "Last winter the router was rewritten in C++.",
        "sign",
    ),
}


@pytest.mark.parametrize(("page", "true", "false", "why"), TWINS.values(), ids=TWINS)
def test_a_changed_fact_is_withheld_and_named(page, true, false, why):
    assert judge_meaning(Question(true, page), agrees).support == "supported"
    answer = judge_meaning(Question(false, page), agrees)
    assert answer.support == "partial"
    assert why in answer.reason


@pytest.mark.parametrize(("subject", "expected"), [("Tarn Boats", "supported"), ("Wick Boats", "partial")])
def test_the_passage_must_be_about_the_claims_subject(subject, expected):
    page = "Wick Boats mends nets.\nTarn Boats builds dinghies.\nIt hired forty welders over the winter."
    asked = Question(
        "It took on forty welders.", page, subject=subject, read_as=f"{subject} took on forty welders."
    )
    assert judge_meaning(asked, agrees).support == expected


def test_words_alone_never_give_support():
    page = "The ferry company sold the pier to the town in 2020."
    unsure = judge_meaning(
        Question("In 2020 the town sold the pier to the ferry company.", page), lambda p: [(0.3, 0.7, 0)]
    )
    assert unsure.support == "partial"


@pytest.mark.parametrize("comment", ["underscoring its frailty", "indicating the council's negligence"])
def test_a_closing_comment_must_be_supported_too(comment):
    question = Question(f"Gales shut the pier for a week, {comment}.", "Gales shut the pier for a week.")

    def scores(pairs):
        return [(0, 1, 0) if comment in hypothesis else (1, 0, 0) for _, hypothesis in pairs]

    assert judge_meaning(question, scores).support == "partial"
    assert judge_wording(question).support == "unreadable"


@pytest.mark.parametrize(
    "table",
    [
        "Yard | Boats | Staff\nTarn | 12 | 40\nWick | 7 | 9",
        "| Yard | Boats | Staff |\n| --- | --- | --- |\n| Tarn | 12 | 40 |\n| Wick | 7 | 9 |",
    ],
)
def test_a_row_is_read_with_the_names_of_its_columns(table):
    last = sentences(f"Shipyards\n{table}")[-1]
    assert (last.heading, last.reading) == ("Shipyards", "Wick (Yard) has Boats: 7; Staff: 9.")


@pytest.mark.parametrize(
    ("column", "read"),
    [
        ("Sales (€ million)", "Sales: €12 million"),
        ("Sales, USD bn", "Sales: USD 12bn"),
        ("Riders (in thousands)", "Riders: 12 thousand"),
        ("Share (%)", "Share: 12%"),
        ("Length (m)", "Length (m): 12"),
    ],
)
def test_a_bare_number_takes_the_unit_of_its_column(column, read):
    assert sentences(f"Yard | {column}\nTarn | 12")[-1].reading == f"Tarn (Yard) has {read}."


YARDS = """Boatyards to visit
1. Tarnco
The yard builds dinghies from larch.
Prices
A mooring costs $70 a month.
2. Wickle Works
The yard repairs trawlers at night.
Prices
A mooring costs $95 a month."""


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Tarnco makes its dinghies of larch.", "Wickle Works makes its dinghies of larch."),
        ("Wickle Works mends trawlers at night.", "Tarnco mends trawlers at night."),
        ("Tarnco offers a mooring at $70 a month.", "Tarnco offers a mooring at $95 a month."),
    ],
)
def test_what_stands_under_another_name_is_no_support(true, false):
    def finds_the_last_word(pairs):
        return [(1.0, 0, 0) if claim.split()[-1] in premise else (0, 1.0, 0) for premise, claim in pairs]

    assert judge_meaning(Question(true, YARDS), finds_the_last_word).support == "supported"
    assert judge_meaning(Question(false, YARDS), finds_the_last_word).support != "supported"


def test_a_subject_may_be_named_only_by_a_heading_further_up():
    claim = "A mooring costs $70 a month"
    asked = Question(claim, YARDS, subject="Tarnco", read_as=f"Tarnco: {claim}")
    assert judge_meaning(asked, agrees).support == "supported"


@pytest.mark.parametrize("judge", [judge_wording, lambda asked: judge_meaning(asked, agrees)])
@pytest.mark.parametrize(("name", "passes"), [("Wickle", True), ("Tarnco", False), ("Norby", False)])
def test_an_unresolved_pronoun_is_held_to_the_sentence_before(judge, name, passes):
    page = "Tarnco mends nets.\nWickle builds dinghies. It hired forty welders."
    answer = judge(Question("It hired forty welders.", page, context=f"{name} runs a boatyard."))
    assert (answer.support == "supported") is passes


def test_a_claim_that_is_all_comment_is_judged_whole():
    answer = judge_meaning(Question("It is, underscoring the danger.", "The danger has passed."), agrees)
    assert "comment" not in answer.reason


def test_a_bullet_in_note_form_is_about_its_heading():
    assert resolve("Main customer is Wick Ferries", headings=["Tarnco"], is_bullet=True).subject == "Tarnco"
