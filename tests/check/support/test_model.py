import pytest

from firsthand.commands.check.support.by_meaning import judge_meaning
from firsthand.commands.check.support.judging import Question
from firsthand.models import entailment

pytestmark = pytest.mark.model

PAGE = "Acme makes pumps. Last spring the firm bought its rival Borg for $1,200,000. Profits rose afterwards."
CLAIMS = {
    "Borg was acquired by its rival Acme for $1.2 million.": "supported",
    "Borg was acquired by its rival Acme for $2 million.": "contradicted",
    "Acme's profits fell afterwards.": "contradicted",
    "Acme sponsors a youth orchestra in the capital.": "not-found",
}


@pytest.fixture(scope="module")
def model():
    return entailment.EntailmentModel(entailment.default_model(offline=False))


@pytest.mark.parametrize(("claim", "expected"), CLAIMS.items())
def test_the_default_model_judges_meaning(model, claim, expected):
    answer = judge_meaning(Question(claim, PAGE), model.scores)
    assert answer.support == expected, answer


def test_other_pairs_in_the_batch_do_not_move_a_score(model):
    pair = ("The shop is open.", "The shop is shut.")
    others = [(PAGE, "Pumps exist."), ("The door is open.", "The door is red.")]
    assert model.scores([*others, pair])[-1:] == model.scores([pair])


STORY = (
    "Acme plans to buy Borg in March 2021. Mira Holt runs Acme. She turned down a seat on the Leeds council."
)


@pytest.mark.parametrize(
    "claim",
    [
        "Acme bought Borg in March 2021.",
        "Borg plans to buy Acme in March 2021.",
        "Mira Holt, who runs Acme, took a seat on the Leeds council.",
    ],
)
def test_matching_names_and_dates_do_not_carry_a_false_claim(model, claim):
    assert judge_meaning(Question(claim, STORY), model.scores).support != "supported"


REPORT = """Harbour accounts
The Tarn ferry carried 41,000 passengers in 2025, while the Wick ferry carried 18,000.
The council lent the port $3 million for dredging.
Gale Ida formed on May 2. Ida weakened on May 5.
Alerts went out on May 3. At dusk that day, Ida peaked at 90 mph.
Yard | Boats built | Staff
Norvale | 12 | 40
Eastholm | 7 | 19"""
TWINS = [
    ("In 2025 some 18,000 people rode the Wick ferry.", "In 2025 some 41,000 people rode the Wick ferry."),
    ("The port borrowed $3 million from the council.", "The council borrowed $3 million from the port."),
    ("Ida reached its peak of 90 mph on May 3.", "Ida reached its peak of 90 mph on May 5."),
    ("The Norvale yard has 40 staff.", "The Norvale yard built 40 boats."),
    (
        "Dredging was funded by a $3 million loan from the council.",
        "Dredging was funded by a $3 million loan from the council, repayable over thirty years.",
    ),
]


@pytest.mark.parametrize(("true", "false"), TWINS)
def test_a_paraphrase_passes_and_its_false_twin_does_not(model, true, false):
    answers = [judge_meaning(Question(claim, REPORT), model.scores) for claim in (true, false)]
    assert [answer.support == "supported" for answer in answers] == [True, False], answers
