import pytest

from firsthand import grade

ROWS = [{"id": name, "author": name, "cost": cost} for name, cost in (("ann", 10), ("bo", 11), ("cy", 15))]
LAST_ROWS = {
    "labelled in the id": ({"id": "Total", "cost": 30}, 3),
    "labelled in the author": ({"id": "z", "author": "AVERAGE:", "cost": 12}, 3),
    "labelled in a column that is not read": ({"id": "z", "site": "Median", "cost": 11}, 3),
    "a longer label, and the mean": ({"id": "z", "author": "Average of all three", "cost": 12}, 3),
    "a label beside other words, and the sum": ({"id": "Total", "note": "before tax", "cost": 36}, 3),
    "a bare sum": ({"id": "z", "cost": 36}, 3),
    "someone's figure that equals the sum": ({"id": "z", "author": "di", "cost": 36}, 4),
    "someone's word for the mean": ({"id": "z", "author": "di", "rating": "Average", "cost": 12}, 4),
    "a name that starts alike": ({"id": "z", "author": "Total Energy", "cost": 12}, 4),
    "a firm called Total": ({"id": "z", "author": "Total", "content": "We paid this", "cost": 12}, 4),
}


@pytest.mark.parametrize(("last", "counted"), LAST_ROWS.values(), ids=LAST_ROWS)
def test_a_summary_row_is_left_out_and_named(last, counted):
    result = grade([*ROWS, last], value="cost")
    assert result.claims[0].items == result.claims[0].figure.items == counted
    assert any(f"{last['id']!r}: left out" in text for text in result.warnings) == (counted == 3)


def test_an_exact_sum_is_known_under_a_label_in_any_language():
    costs = {"Aino": "10,5", "Eero": "11,25", "Ilmi": "12", "Yhteensä": "33,75"}
    result = grade([{"author": name, "cost": cost} for name, cost in costs.items()], value="cost")
    assert result.claims[0].figure.mean == 11.25


def test_the_total_of_several_claims_is_no_claim():
    rows = [row | {"claim": claim} for row in ROWS for claim in ("roof", "wall")]
    result = grade([*rows, {"claim": "Grand total", "cost": 72}], value="cost")
    assert [claim.claim for claim in result.claims] == ["roof", "wall"]


def test_a_column_that_says_what_kind_each_figure_is_drops_nothing():
    rows = [{"kind": kind, "cost": cost} for kind, cost in (("mean", 10), ("mean", 11), ("median", 12))]
    assert grade(rows, value="cost").claims[0].figure.items == 3


def test_version_1_still_counts_a_total_and_warns():
    result = grade([*ROWS, {"id": "Total", "cost": 36}], value="cost", rule_version=1)
    assert result.claims[0].figure.items == 4
    assert any("'Total': looks like a table's total" in text for text in result.warnings)
