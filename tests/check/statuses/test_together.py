"""Pages that state a claim between them."""

import firsthand
from firsthand.commands.check.judges.one_by_one import OneByOne
from firsthand.commands.check.support.by_meaning import judge_meaning
from firsthand.text.words import terms
from tests.check.statuses.test_statuses import A, B, C, check, page  # noqa: F401

D = "https://herald.example/story"
FARES, PIER = "Ferry fares in Brack rose 12% in 2025", "the harbour pier was rebuilt for $3 million"
CLAIM = f"{FARES}, and {PIER}."
OWN_WORK = "We measured {} ourselves over the winter."


def by_words(pairs):
    return [(1.0, 0, 0) if set(terms(claim)) <= set(terms(text)) else (0, 1.0, 0) for text, claim in pairs]


def checked(check, monkeypatch, pages):  # noqa: F811
    judge = OneByOne("a stand-in", lambda question: judge_meaning(question, by_words))
    monkeypatch.setattr("firsthand.commands.check.run.choose_judge", lambda *_, **__: judge)
    return check(pages, claim=CLAIM)


def test_two_halves_are_supported_and_never_verified(check, monkeypatch):  # noqa: F811
    result = checked(
        check, monkeypatch, [page(A, f"{FARES}."), page(B, f"Last year {PIER}."), page(C, "Gulls nest.")]
    )
    (claim,) = result.claims
    assert (claim.status, claim.paths) == ("single-source", 1)
    assert "2 pages together" in claim.reason
    assert [cited.support for cited in claim.citations] == ["partial", "partial", "not-found"]
    assert [(found.concern, found.url) for found in claim.findings] == [("no-support", C)]
    assert firsthand.verify(firsthand.kit(result)).passed


def test_one_half_twice_is_no_support(check, monkeypatch):  # noqa: F811
    result = checked(check, monkeypatch, [page(A, f"{FARES}."), page(B, f"{FARES}.")])
    assert result.claims[0].status == "unverified"


def test_it_is_as_strong_as_its_weakest_part(check, monkeypatch):  # noqa: F811
    pages = [
        page(A, f"We counted the tickets, and found that {FARES}."),
        page(B, f"{FARES}, our reporter found in the printed timetables."),
        page(C, f"We obtained the contract, under which {PIER}."),
        page(
            D,
            f"Our audit of the accounts shows that {PIER}.",
            body=OWN_WORK.format("the deck at Gull Rock and Marram Sands"),
        ),
    ]
    statuses = [checked(check, monkeypatch, some).claims[0].status for some in (pages, pages[:3])]
    assert statuses == ["verified", "single-source"]
