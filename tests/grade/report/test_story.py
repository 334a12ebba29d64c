import json

import pytest

from firsthand import grade
from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.html import grade_html
from firsthand.commands.grade.report.markdown import grade_markdown
from firsthand.commands.grade.report.text import grade_text
from firsthand.commands.grade.story import story
from firsthand.render.text import Screen
from firsthand.text.retelling import differences

RELAY = "A burst flooded 400 homes in Eastwick, according to Harbour Gazette. Old pipes caused the burst."
POSTS = [
    (
        "Harbour Gazette",
        "06:00",
        "for",
        "Our reporter saw 40 homes flooded in Eastwick after a burst. Old pipes may have caused the burst.",
    ),
    ("Coast Radio", "08:00", "for", "Eastwick has 40 homes under water today, according to Harbour Gazette."),
    ("Daily Blare", "09:30", "for", RELAY),
    ("<b>pat</b>", "10:00", "for", RELAY),
    (
        "Water Board",
        "15:00",
        "against",
        "We inspected every street this morning and found no flooding at all.",
    ),
]


def graded(time=lambda clock: f"2026-03-02T{clock}:00Z"):
    rows = [
        {
            "id": f"p{n}",
            "claim": "Eastwick flooded",
            "author": by,
            "time": time(at),
            "stance": side,
            "content": text,
        }
        for n, (by, at, side, text) in enumerate(POSTS, 1)
    ]
    return grade(rows[::-1], ignore=["rewrite"])


def reports(result):
    return [
        "".join(each) for each in (grade_text(result, Screen()), grade_markdown(result), grade_html(result))
    ]


def test_a_story_runs_from_the_earliest_item_through_credits_and_changes_to_the_denial():
    told = json.loads("".join(grade_json(graded())))["claims"][0]["story"]
    names = ("kind", "item", "source", "earlier", "old", "new")
    assert [tuple(step[name] for name in names if name in step) for step in told["steps"]] == [
        ("first", "p1"),
        ("credit", "p2", "Harbour Gazette"),
        ("figure", "p3", "p1", "40", "400"),
        ("hedge", "p3", "p1", "may"),
        ("denial", "p5"),
    ]
    assert told["span"] == ["2026-03-02T06:00:00Z", "2026-03-02T15:00:00Z"]


def test_every_report_tells_it():
    for said in reports(graded()):
        assert "says 400 where p1 says 40" in said and "denies the claim, 9 hours in" in said
    assert "The items over time" in said and "<b>pat" not in said


@pytest.mark.parametrize("time", ["", "2026-03-02"])
def test_with_no_usable_time_nothing_is_first_and_no_timeline_is_drawn(time):
    result = graded(lambda _: time)
    told = story(result.claims[0], 1)
    assert told.span is None and "first" not in [step.kind for step in told.steps]
    assert not any("is the earliest" in said or "The items over time" in said for said in reports(result))


def test_among_very_many_claims_no_link_is_read_and_the_story_says_so():
    told = story(graded().claims[0], 10_000)
    assert ([step.kind for step in told.steps], told.links_not_read) == (["first", "denial"], 3)


@pytest.mark.parametrize(
    ("earlier", "later", "found"),
    [
        ("Bus fares rose 5% in the city.", "City bus fares are up 15 percent.", [("5%", "15 percent")]),
        ("The fire burned 1,204 hectares of forest.", "About 1,200 hectares of forest burned.", []),
        ("The bus crash left 40 people hurt.", "In the bus crash 12 people died.", []),
        ("The crash left 12 dead and 40 injured.", "The crash left 12 dead and 50 injured.", [("40", "50")]),
        ("Coffee may cause memory loss.", "Coffee causes memory loss, a study says.", [("may", "")]),
        ("Coffee causes memory loss.", "Coffee might cause memory loss.", [("", "might")]),
        (
            "Vote for the park: https://x.example/p/2 today.",
            "Vote for the park: https://x.example/p/71 today.",
            [],
        ),
        ("Coffee may cause memory loss.", "Coffee could cause memory loss.", []),
        ("The bridge closed in May for repairs.", "The bridge closed for repairs.", []),
        ("The bridge closed for repairs and may reopen soon.", "The bridge closed for repairs.", []),
    ],
)
def test_a_retelling_differs_only_where_it_says_something_else_of_the_same_thing(earlier, later, found):
    assert [(each.old, each.new) for each in differences(later, earlier)] == found
