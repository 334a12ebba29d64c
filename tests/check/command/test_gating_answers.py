import subprocess
import sys

import pytest

import firsthand
from firsthand.render.basis import site_or_source

OFFLINE = {"offline": True, "judge": "wording", "cache": False}
FERRY = "The ferry carried 52,000 passengers in 2024"
DOCUMENTS = [{"id": "doc1", "content": f"{FERRY}."}]
PARTY = "Marrow Harbour Board"
RELAY = {
    "id": "b",
    "url": "https://gazette.example/ferry",
    "content": f"{FERRY}. That is according to the {PARTY}.\n\n{FERRY}, according to the {PARTY}.",
}
COUNTED = f"We counted them at the gate. {FERRY}."


def gated(text):
    return firsthand.check(text=text, sources=DOCUMENTS, fail_on=["unverified", "uncited"], **OFFLINE)


@pytest.mark.parametrize(
    ("page", "origins"),
    [
        ({"title": f"{PARTY} annual report 2024"}, 1),
        ({"title": f"A busy summer | {PARTY}", "author": "Ida Roe"}, 1),
        ({"title": f"Accounts of the {PARTY}"}, 1),
        ({"title": f"{PARTY} has a busy summer"}, 1),
        ({"url": "https://harbour-board.example/2024"}, 1),
        ({"content": f"{PARTY} yearbook\n\n{COUNTED}"}, 1),
        ({"content": f"{COUNTED} All of us at the {PARTY} thank the crew."}, 1),
        ({"title": "A summer on the quay"}, 2),
        ({"url": "https://board.example/2024"}, 2),
        ({"title": f"{PARTY} figures put to the test"}, 2),
    ],
)
def test_a_partys_own_page_is_one_origin_with_those_that_credit_it(page, origins):
    sources = [{"id": "a", "url": "https://quay.example/2024", "content": COUNTED} | page, RELAY]
    result = firsthand.check(text=f"{FERRY} [1][2].", sources=sources, **OFFLINE)
    (claim,) = result.claims
    assert [cited.support for cited in claim.citations] == ["supported"] * 2
    assert (claim.paths_at_most, result.paths_at_most) == (origins, origins)
    assert all(origin.shown for origin in claim.origins)
    assert firsthand.verify(firsthand.kit(result)).passed


def test_an_origin_that_is_a_given_file_is_named_by_the_file():
    sources = [{"source": "gate.txt", "content": COUNTED}]
    (origin,) = firsthand.check(text=f"{FERRY} [1].", sources=sources, **OFFLINE).origins
    assert site_or_source(origin) == "given:gate.txt"


@pytest.mark.parametrize("text", ["", " \n", "---"])
def test_a_blank_answer_is_untested(text):
    assert gated(text).gate == "untested"


def test_an_answer_that_cites_only_an_unknown_id_fails():
    result = gated(f"{FERRY} [doc9].")
    assert (result.gate, ["doc9" in dead.marker for dead in result.unresolved]) == ("fail", [True])


@pytest.mark.parametrize(
    ("above", "below", "outcome"),
    [
        ("# We sail to Norway at night", "", "fail"),
        ("## Tickets Are Free", "", "fail"),
        ("**Dogs are welcome aboard**", "", "fail"),
        ("# The ferry has carried 90,000 passengers", "", "fail"),
        ("", "**Free meals on all crossings**", "fail"),
        ("", "## Free Meals On Board", "fail"),
        ("# Norvik ships to Brazil", "", "fail"),
        ("## The ferry replaced 14 buses", "", "fail"),
        ("**Our line partners with Hanse Cargo**", "", "fail"),
        ("# Ferry fares in 2024\n\n## 2. Key results of the count", "", "pass"),
        ("# The ferry fares in 2024", "", "pass"),
        ("# Ferry figures behind the 52,000", "", "pass"),
        ("# The ferry has carried 52,000 passengers", "", "pass"),
        ("# Ferry traffic in 2024\n\n**A short look at the year**\n\n## Why the ferry is full", "", "pass"),
        ("# We sail to Norway [unverified]", "", "pass"),
        ("", "## Code for the chart\n\n```\nplot()\n```", "pass"),
    ],
)
def test_a_statement_cannot_pass_as_a_heading(above, below, outcome):
    assert gated(f"{above}\n\n{FERRY} [doc1].\n\n{below}").gate == outcome


@pytest.mark.parametrize(
    "sentence",
    [
        "Don't worry, bicycles are free on every crossing.",
        "Don't panic: the ticket includes a cabin.",
        "Keep in mind that day tickets are refundable.",
        "Remember that the night boat stops at Wick.",
        "Did you know that dogs are welcome too?",
        "I'm sure the cafe is open all night.",
        "If you miss the boat, the company pays for a hotel.",
        "Parking is free if you book online.",
        "You should book early, but parking costs $4.",
        "I've moved your booking to Friday.",
        "We have now refunded your fare.",
    ],
)
def test_a_statement_cannot_hide_behind_advice_or_a_question(sentence):
    result = gated(f"{FERRY} [doc1]. {sentence}")
    assert (result.gate, [each.text for each in result.uncited]) == ("fail", [sentence])


@pytest.mark.parametrize(
    "sentence",
    [
        "I couldn't find anything on cabins in the documents.",
        "Sorry, I don't know about parking.",
        "Let me know if you need anything else.",
        "If you have more questions, ask at the desk.",
        "Make sure that your ticket is valid.",
        "Check the times, prices and routes before you go.",
        "Do you know which day you want to sail?",
        "I've answered your question from the timetable.",
        "Don't worry, I will look into it.",
    ],
)
def test_advice_and_talk_that_state_nothing_need_no_source(sentence):
    assert gated(f"{FERRY} [doc1]. {sentence}").gate == "pass"


def test_a_repair_reuses_the_footnote_that_cites_the_page():
    pier = "The east pier reopened after a repair of nine months"
    sources = [
        {"url": "https://a.example/x", "content": f"{FERRY}."},
        {"url": "https://b.example/y", "content": f"{pier}. The quay has four cranes."},
    ]
    text = (
        f"{FERRY} [1]. {pier} [1]. The quay has four cranes.[^q]\n\n"
        "[^q]: Minutes, https://b.example/y\n\n## References\n\n1. Figures. https://a.example/x\n"
    )
    patch = firsthand.check(text=text, sources=sources, **OFFLINE).patch.decode()
    assert "[^q]. The quay" in patch and "2. https" not in patch


def test_importing_the_page_reader_prints_nothing():
    run = subprocess.run(
        [sys.executable, "-c", "import firsthand.pages.reader"], capture_output=True, check=True
    )
    assert run.stderr == b""
