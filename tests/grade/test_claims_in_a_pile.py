"""`about` and `find_claims`. Only the tests marked `model` have one."""

import json

import pytest

import firsthand
from firsthand.cli import main
from firsthand.commands.grade.claims.choosing import choose_items
from firsthand.commands.grade.claims.selection import Budget, Models
from firsthand.commands.grade.claims.statements import headlines, is_statement, statements
from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.findings import pile_sections
from firsthand.errors import InputError, ModelUnavailable
from firsthand.model import Item, Items

BRIDGE = "The Lowmarsh harbour bridge has been closed after a barge struck it."
BAKERY = "Pellam Bakery recalled its rye loaves over glass fragments."
TEXTS = {
    "b1": BRIDGE,
    "b2": f"{BRIDGE} Traffic is terrible.",
    "b3": "A barge struck the Lowmarsh harbour bridge, and police closed it this morning.",
    "b4": f"{BRIDGE} That is not true.",
    **{f"r{n}": BAKERY for n in range(5)},
    **{f"h{n}": "Hello everyone, welcome to our lovely forum!" for n in range(6)},
    "x": "Tomatoes ripen sooner against a south wall.",
}
ROWS = [{"id": name, "content": text, "author": f"user_{name}"} for name, text in TEXTS.items()]


def stances(selection):
    return {each.item: each.stance for each in selection.placed}


def test_without_a_model_only_the_claim_itself_is_for_it_and_the_result_says_so():
    result = firsthand.grade(ROWS, about=BRIDGE)
    assert stances(result.selection) == {"b1": "for", "b2": "for", "b3": "unknown", "b4": "unknown"}
    assert sorted(result.claims[0].unknown) == ["b3", "b4"]
    assert result.selection.apart == 12
    assert len(result.selection.limits) == 2
    assert set(result.selection.limits) <= set(result.warnings)


def test_a_missing_model_is_told_before_the_work_goes_on_and_only_once(tmp_path, capsys):
    stages = []
    firsthand.grade(ROWS, about=BRIDGE, progress=lambda stage, *_: stages.append(stage))
    told = next(n for n, stage in enumerate(stages) if "found by words alone" in stage)
    assert told < stages.index("reading which side each takes")
    (tmp_path / "pile.json").write_text(json.dumps(ROWS))
    main(["grade", str(tmp_path / "pile.json"), "--about", BRIDGE])
    assert capsys.readouterr().err.count("warning: items were found by words alone") == 1


def test_explaining_an_item_that_was_left_out_says_why(tmp_path, capsys):
    (tmp_path / "pile.json").write_text(json.dumps(ROWS))
    assert main(["grade", str(tmp_path / "pile.json"), "--about", BRIDGE, "--explain", ROWS[-1]["id"]]) == 2
    assert "12 of the 16 items were not found to be on a claim" in " ".join(capsys.readouterr().err.split())


def test_one_path_with_no_origin_shown_does_not_pass_in_silence():
    result = firsthand.grade([{"content": BRIDGE}], min_paths=1)
    assert result.gate == "pass" and "no origin shown" in result.warnings[-1]


def test_a_claim_that_nobody_makes_passes_no_gate():
    assert firsthand.grade(ROWS, about="Comets hit the moon base", min_paths=1).gate == "untested"


def test_claims_are_ranked_by_echoes_in_any_row_order_and_spam_is_none():
    spam = [
        {"id": f"s{n}", "content": "Zorp coin pays holders daily.", "author": f"z{n % 2}"} for n in range(9)
    ]
    rows = ROWS + spam
    one, other = ("".join(grade_json(firsthand.grade(each, find_claims=True))) for each in (rows, rows[::-1]))
    assert json.loads(one)["selection"] == json.loads(other)["selection"]
    assert json.loads(one)["selection"]["ranking"] == [BAKERY, BRIDGE]


def test_a_bundle_holds_only_the_chosen_items_and_replays():
    bundle = firsthand.kit(firsthand.grade(ROWS, about=BRIDGE))
    assert "Pellam" not in json.dumps(bundle)
    assert firsthand.verify(bundle).outcome == "pass"


def test_items_past_the_budget_are_unknown():
    def no_encoder():
        raise ModelUnavailable("none here")

    models = Models(no_encoder, lambda pairs, _: [(1, 0, 0)] * len(pairs))
    items = Items.of([Item(name, content=text) for name, text in TEXTS.items()])
    _, selection = choose_items(items, BRIDGE, models, budget=Budget(0, 1))
    assert [each.how for each in selection.placed] == ["wording", "wording", "model", "past-budget"]
    assert stances(selection)["b4"] == "unknown"
    assert "budget of 1 " in selection.limits[-1]


@pytest.mark.parametrize("options", [{"about": BRIDGE}, {"find_claims": True}])
def test_a_pile_with_no_words_has_no_claims(options):
    assert not firsthand.grade([{"content": "…"}, {"content": "!"}], **options).claims


@pytest.mark.parametrize("other", [{"find_claims": True}, {"claim": "x"}, {"rule": "v3"}, {"about": " "}])
def test_choices_that_do_not_go_together_are_refused(other):
    with pytest.raises(InputError, match="about"):
        firsthand.grade(ROWS, **{"about": BRIDGE, **other})


@pytest.mark.parametrize(
    "sentence",
    [
        "Did the council close the bridge?",
        "Follow Zorp for daily coin drops.",
        "#Zorp #Coins #Moon #Gains #Now",
    ],
)
def test_questions_calls_and_tags_state_nothing(sentence):
    assert not is_statement(sentence)


def claims_in(*texts):
    rows = [{"content": text, "author": f"user{n}"} for n, text in enumerate(texts)]
    return [claim.claim for claim in firsthand.grade(rows, find_claims=True).claims]


POOL = "The Orwick swimming pool has closed"


@pytest.mark.parametrize(
    "said",
    [
        "{}, a lifeguard told me.",
        "{}!",
        "I heard that {}.",
        "{} and I am furious.",
        "{}, somebody should resign.",
        "We drove there for fun, but {}.",
    ],
)
def test_a_claim_is_found_and_worded_without_the_remarks_around_it(said):
    assert claims_in(said.format(POOL), f"{POOL}! Sign the petition.") == [f"{POOL}."]


def test_details_that_few_give_do_not_word_the_claim():
    detailed = f"{POOL} over cracked tiles near its diving boards."
    assert claims_in(detailed, f"Sad. {POOL}.", f"{POOL} today, we hear.") == [f"{POOL}."]


def test_a_headline_words_the_claim_where_every_full_sentence_has_its_own_details():
    assert claims_in(
        "Black oil on Sennet beach, according to the coastguard.",
        "Black oil on Sennet beach yet again, somebody should be jailed.",
        "Walkers found black oil on Sennet beach before breakfast.",
    ) == ["Black oil on Sennet beach."]


def test_a_demand_that_all_report_is_the_claim():
    order = "Orwick residents must boil their tap water."
    assert claims_in(order, f"{order} Pipes burst near Orwick water tower.") == [order]


@pytest.mark.parametrize(
    "sentence",
    [
        f"{POOL}, which is a lie.",
        f"Nobody said that {POOL}.",
        f"{POOL}, if we trust the gossip.",
        f"{POOL}, I take it?",
        "The Orwick pool has lost its roof, boiler, and slide.",
        "Just got verified on the Orwick swimming forum!",
        "The Orwick swimming pool is not just closed; it is gone.",
        "After the Orwick swimming pool closed, we went home.",
        "The newly elected Orwick mayor, who we like, should resign.",
    ],
)
def test_a_clause_that_its_sentence_does_not_assert_words_no_claim(sentence):
    assert set(statements(sentence) + headlines(sentence)) <= {sentence}


def test_the_report_counts_the_graded_items_by_side():
    (section,) = pile_sections(firsthand.grade(ROWS, about=BRIDGE))
    assert section.notes[0].startswith("Graded: 4 items, with 2 for the claim, 0 against it and 2 on no")


def test_a_large_pile_with_no_claim_points_to_both_flags():
    (section,) = pile_sections(firsthand.grade([{"content": BAKERY}] * 200))
    assert "--about" in section.notes[0] and "--find-claims" in section.notes[0]


@pytest.mark.parametrize("later", ["The port says the story is not true.", "In fact no barge came near it."])
def test_a_later_denial_is_never_for_the_claim_whatever_the_model_says(later):
    def no_encoder():
        raise ModelUnavailable("none here")

    models = Models(no_encoder, lambda pairs, _: [(1, 0, 0)] * len(pairs))
    text = f"{BRIDGE} {'Drivers queued for hours on the coast road. ' * 5}{later}"
    _, selection = choose_items(Items.of([Item("a", content=text)]), BRIDGE, models)
    assert stances(selection) == {"a": "unknown"}


@pytest.mark.model
def test_rewordings_translations_and_denials_are_found():
    spanish = "El puente del puerto de Lowmarsh fue cerrado después de que una barcaza chocara contra él."
    denial = "The Lowmarsh harbour bridge has not been closed, and no barge struck it."
    rows = [*ROWS, {"id": "es", "content": spanish}, {"id": "no", "content": denial}]
    found = stances(firsthand.grade(rows, about=BRIDGE).selection)
    assert found.pop("b4") != "for"
    assert found == {"b1": "for", "b2": "for", "b3": "for", "es": "for", "no": "against"}
