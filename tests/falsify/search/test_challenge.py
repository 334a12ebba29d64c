import pytest

from firsthand.commands.falsify.challenge import challenge, part_named
from firsthand.commands.falsify.judges import LocalChallenger
from firsthand.commands.falsify.model import Hit, Relation, Search
from firsthand.commands.falsify.passages import SENTENCES
from firsthand.commands.falsify.verdicts import assess
from firsthand.models.entailment import EntailmentModel, default_model
from firsthand.pages.page import Fetch, Page
from tests.falsify.search.claims import planned

CLAIM = "Heat pumps reduce winter bills."
AGAINST = "In the trial, heat pumps did not reduce winter bills."
FOR = "Heat pumps reduce winter bills in most homes."
DENIES, AGREES, SILENT = (0.0, 0.001, 0.999), (0.99, 0.01, 0.0), (0.0, 1.0, 0.0)


def hits(*texts):
    return tuple(Hit(Page(f"corpus:{n}", Fetch.OK, text=text), (), 1.0) for n, text in enumerate(texts))


def offers(readings, claim=CLAIM):
    def scores(pairs):
        return [readings[premise][:: 1 if said == claim else -1] for premise, said in pairs]

    return [(offer.relation, offer.snippet) for offer in challenge(claim, hits(*readings), scores)]


def test_a_close_sentence_that_contradicts_is_offered():
    assert offers({AGAINST: DENIES, "Heat pumps hum.": SILENT}) == [(Relation.DISCONFIRMS, AGAINST)]


def test_a_sentence_on_another_subject_is_no_evidence_however_sure_the_model():
    assert offers({"The winter timetable was dropped.": DENIES, CLAIM: SILENT}) == []


def test_a_better_match_that_agrees_cancels_a_contradiction():
    assert offers({FOR: AGREES, "Gas boilers reduce winter bills.": DENIES}) == [(Relation.SUPPORTS, FOR)]


def test_a_page_that_repeats_the_claim_does_not_hide_its_rebuttal():
    assert (Relation.DISCONFIRMS, AGAINST) in offers({FOR: AGREES, AGAINST: DENIES})


@pytest.mark.parametrize("question", ["Do heat pumps reduce winter bills?", '"Do heat pumps reduce bills?".'])
def test_a_question_states_nothing(question):
    assert offers({question: DENIES}) == []


def test_the_model_reads_a_few_sentences_however_many_were_found():
    asked = []
    pages = hits(*(f"Heat pumps reduce winter bills in town {n}." for n in range(50)))
    challenge(CLAIM, pages, lambda pairs: asked.extend(pairs) or [SILENT] * len(pairs))
    assert len(asked) == SENTENCES


def test_a_rebuttal_is_read_however_many_echoes_match_better():
    echoes = {f"Heat pumps reduce winter bills, {n} say.": AGREES for n in range(50)}
    rebuttal = "In a long trial across many northern towns, heat pumps did not reduce bills."
    assert (Relation.DISCONFIRMS, rebuttal) in offers({**echoes, rebuttal: DENIES})


def test_another_figure_is_read_however_many_echoes_match_better():
    echoes = {f"The toll bridge carries 9,000 cars a day, {name} says.": AGREES for name in "ABCDEFGH"}
    count = "The toll bridge carries 4,100 cars a day."
    found = offers({**echoes, count: DENIES}, "The toll bridge carries 9,000 cars a day.")
    assert (Relation.DISCONFIRMS, count) in found


def test_a_fact_check_is_quoted_by_its_denial_and_not_by_the_myth():
    page = hits(f"Myth: {CLAIM} {AGAINST}")
    (offer,) = challenge(CLAIM, page, lambda pairs: [DENIES] * len(pairs))
    assert offer.snippet == AGAINST


def test_a_page_is_read_as_a_passage_and_quoted_by_its_most_contrary_sentence():
    opening, closing = "We asked whether heat pumps reduce winter bills.", "Heat pumps raised bills."
    asked = []

    def scores(pairs):
        asked.extend(premise for premise, _ in pairs)
        return [DENIES if closing in premise else SILENT for premise, _ in pairs]

    found = challenge(CLAIM, hits(f"{opening} It snowed. {closing}"), scores)
    assert asked[0] == f"{opening} {closing}"
    assert [offer.snippet for offer in found] == [closing]


def test_a_sentence_close_in_meaning_is_read_before_those_that_only_share_words():
    close, asked = "Heat pumps made heating dearer.", []
    pages = hits(close, *(f"Winter bills for heat rose in town {n}." for n in range(20)))
    challenge(
        CLAIM,
        pages,
        lambda pairs: asked.extend(pairs) or [SILENT] * len(pairs),
        lambda _, texts: [0.9 if text == close else 0.1 for text in texts],
    )
    assert asked[0] == (close, CLAIM)


def test_a_second_contrary_page_must_be_clearer_than_the_first():
    doubtful = (0.2, 0.1, 0.7)
    mild = [f"Heat pumps reduce winter bills only for owners in town {n}." for n in (1, 2)]
    assert len(offers(dict.fromkeys(mild, doubtful))) == 1
    assert len(offers(dict.fromkeys(mild, DENIES))) == 2


def test_a_long_sentence_is_quoted_where_it_meets_the_claim():
    sentence = f"Of {'very ' * 80}many homes, heat pumps did not reduce winter bills in one."
    ((_, quoted),) = offers({sentence: DENIES})
    assert len(quoted) <= 300
    assert quoted in sentence
    assert "heat pumps did not reduce winter bills" in quoted


@pytest.mark.parametrize(
    ("text", "verdict"),
    [(CLAIM, "survived"), ("Wärmepumpen senken im Winter die Heizkosten der Haushalte.", "inconclusive")],
)
def test_the_local_judges_silence_clears_only_an_english_claim(monkeypatch, text, verdict):
    class Silent:
        name = "silent"

        def scores(self, pairs, progress):
            return [SILENT] * len(pairs)

    monkeypatch.setattr("firsthand.commands.falsify.judges.can_be_had", lambda *_, **__: False)
    claim = planned(text)
    search = Search(claim.queries, (), hits(text))
    assert assess(claim, search, [LocalChallenger(Silent()).challenge(claim, search)]).verdict == verdict


@pytest.mark.parametrize(
    ("passage", "part"),
    [
        ("En Europe, la société emploie 300 personnes.", "En Europe"),
        ("La société emploie 300 personnes.", ""),
        ("En Europe, la société emploie 2000 personnes.", ""),
    ],
)
def test_a_figure_for_a_part_is_known_in_another_language(passage, part):
    assert part_named("La société emploie 900 personnes.", passage) == part


@pytest.mark.model
def test_the_real_model_tells_a_rebuttal_from_support():
    judge, claim = LocalChallenger(EntailmentModel(default_model(offline=False))), planned(CLAIM)
    opinions = [judge.challenge(claim, Search(claim.queries, (), hits(text))) for text in (AGAINST, FOR)]
    assert [[offer.relation for offer in one.offers] for one in opinions] == [
        [Relation.DISCONFIRMS],
        [Relation.SUPPORTS],
    ]
