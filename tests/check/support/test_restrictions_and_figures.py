"""A claim that drops a restriction, or that has one wrong figure in a paraphrase."""

import pytest

import firsthand
from firsthand.commands.check.support.by_meaning import judge_meaning
from firsthand.commands.check.support.candidate import gather
from firsthand.commands.check.support.judging import Question
from firsthand.models import entailment

BOOTS = "Buyers may return unworn boots within 14 days for a refund. Worn boots cannot be refunded."
FERRY = "Weekday tickets cost $12. Weekend tickets cost $18."
PARCEL = "Parcels can be collected at the depot if they were paid online."
ORCHARD = "The estate planted 38 hectares of pears in 2022. It employs 17 pickers and 4 drivers."
SHOP = "You can return most items within 30 days of delivery. Refunds take 5 to 7 days to reach your card."
CASES = [
    (SHOP, "Refunds reach your card within 5 days.", "partial"),
    (SHOP, "Refunds reach your card within 7 days.", "supported"),
    (SHOP, "You will wait at least 5 days for a refund.", "supported"),
    ("The repairs will cost between $40 and $60 million.", "The repairs will cost $60 million.", "partial"),
    ("The share of wet homes rose from 5 to 7 percent.", "The share of wet homes rose to 7%.", "supported"),
    (SHOP, "Items can be returned within 30 days of delivery.", "partial"),
    (SHOP, "Most items can be returned within 30 days of delivery.", "supported"),
    (SHOP, "Most items can be returned within 30 days of purchase.", "partial"),
    (SHOP, "Most items can be returned within 30 days of arrival.", "supported"),
    ("Parcels sent by courier cost $9.", "Parcels cost $9.", "partial"),
    ("Orders placed before 2 pm ship the same day.", "Orders ship the same day.", "partial"),
    (BOOTS, "Buyers may return boots within 14 days for a refund.", "partial"),
    (BOOTS, "You can return your footwear within 14 days and get your money back.", "partial"),
    (BOOTS, "You can return unworn boots within 14 days and get your money back.", "supported"),
    (BOOTS, "Buyers may return boots they have not worn within 14 days for a refund.", "supported"),
    (FERRY, "Tickets cost $12.", "partial"),
    (FERRY, "A ticket is $12 on weekdays.", "supported"),
    (PARCEL, "Parcels can be collected at the depot.", "partial"),
    (PARCEL, "Parcels paid online can be collected at the depot.", "supported"),
    ("First-time visitors get a free locker.", "Visitors get a free locker.", "partial"),
    ("Members can borrow any book except atlases.", "Members can borrow any book.", "partial"),
    ("Delivery is free on orders over $40.", "Delivery is free.", "partial"),
    ("Delivery takes 3 days and is free on orders over $40.", "Delivery takes three days.", "supported"),
    (BOOTS, "You can return unworn boots within 28 days for a refund.", "contradicted"),
    (BOOTS, "You can return unworn boots within 14 days for a refund.", "supported"),
    ("Guests who book direct get a free breakfast.", "Guests get a free breakfast.", "partial"),
    (
        "Guests can use the spacious sauna until midnight.",
        "Guests can use the sauna until midnight.",
        "supported",
    ),
    ("Thieves stole unused bicycles from the shed.", "Thieves stole bicycles from the shed.", "supported"),
    (BOOTS, "You can send unworn boots back within 28 days and get your money back.", "contradicted"),
    (ORCHARD, "In 2022 the estate put 83 hectares of pears in the ground.", "contradicted"),
    (FERRY, "The weekend fare is $25.", "contradicted"),
]


@pytest.fixture(scope="module")
def model():
    return entailment.EntailmentModel(entailment.default_model(offline=False))


@pytest.mark.model
@pytest.mark.parametrize(("page", "claim", "expected"), CASES)
def test_verdict(model, page, claim, expected):
    answer = judge_meaning(Question(claim, page), model.scores)
    assert answer.support == expected, answer


@pytest.mark.model
@pytest.mark.parametrize(
    ("page", "claim"),
    [
        (FERRY, "The fare for a bicycle is $5."),
        (ORCHARD, "The estate put 12 hectares of plums in the ground."),
        (ORCHARD, "In 2019 the estate put 83 hectares of pears in the ground."),
        (ORCHARD, "The estate has 9 tractors."),
        ("12 January 2026\n\nThe team sampled the wells last year.", "The team sampled the wells in 2025."),
        (ORCHARD, "The estate put more than 10 hectares of pears in the ground."),
    ],
)
def test_a_figure_for_something_else_is_no_contradiction(model, page, claim):
    assert judge_meaning(Question(claim, page), model.scores).support != "contradicted"


@pytest.mark.model
def test_repair_offers_the_figure_that_the_judge_names():
    sources = [{"id": "doc1", "content": ORCHARD}]
    result = firsthand.check(
        text="The estate has 71 pickers on its staff [doc1].", sources=sources, judge="model"
    )
    assert "17, not 71" in result.claims[0].citations[0].reason
    assert b"+The estate has 17 pickers" in result.patch


def test_the_reason_for_no_passage_is_true():
    assert (
        "other than common ones" in gather(Question("We have the best prices.", "We have the boats.")).reason
    )
    page = "Home | Prices | Boats | Contact\nThe ferry leaves at noon."
    assert "only in menus" in gather(Question("We have the best prices.", page)).reason
