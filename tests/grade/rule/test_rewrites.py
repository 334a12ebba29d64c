"""The `rewrite` link. Outside `model` tests, a small encoder that knows a few synonyms is the model."""

import json
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firsthand
from firsthand import Flag, LinkKind
from firsthand.bundle.format import seals_of
from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.wording import rule_sentence
from firsthand.commands.grade.rule.rewrite_scores import Prose, best_rewrites, candidates, scored
from firsthand.commands.grade.rule.versions import MeaningBudget
from firsthand.errors import InputError
from firsthand.text.words import terms

SOURCE = (
    "A crack of 14 millimetres opened in the spillway at Karsk on Tuesday. Engineers from Velna lowered "
    "the reservoir by 3 metres overnight. Farmers along the Orsa river fear losing their harvest. Repairs"
    " will cost 9 million euros and take until November. Divers led by Ilse Brandt examine the "
    "foundations next week. Schools in Lower Tamm stay closed meanwhile."
)
REWRITE = (
    "On Tuesday the Karsk overflow showed a fissure, 14 millimetres wide. Overnight, Velna technicians "
    "dropped the lake 3 metres. Growers beside the Orsa dread a lost crop. Mending it, at a price of 9 "
    "million, lasts into November. Next week Brandt and her frogmen inspect its footings. For now, "
    "classrooms across Tamm remain shut to all of their pupils."
)
OWN_REPORT = (
    "Karsk has a spillway crack, found Tuesday, and its reservoir is lowered. At the Hotel Adler in "
    "Brenn, 40 guests were moved upstairs. Mayor Otto Lenz walked the Orsa banks with farmers at 6 in the"
    " morning. The dam was built in 1961 by the Holm company. Its last repairs, in 2009, cost 2 million "
    "euros and closed the road to Pirna."
)
SYNONYMS = dict(
    terms(pair)
    for pair in (
        *("fissure crack", "overflow spillway", "technicians engineers", "dropped lowered", "lake reservoir"),
        *("growers farmers", "dread fear", "crop harvest", "mending repairs", "price cost", "frogmen divers"),
        *("inspect examine", "footings foundations", "classrooms schools", "remain stay", "shut closed"),
    )
)


class Synonyms:
    name = "synonyms"

    def __init__(self):
        self.read = []

    def encode(self, texts):
        self.read += texts
        vectors = np.full((len(texts), 512), 1e-3, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(SYNONYMS.get(term, term).encode()) % 512 for term in terms(text)]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def encoder(monkeypatch):
    fake = Synonyms()
    monkeypatch.setattr("firsthand.commands.grade.run.sentence_encoder", lambda _: fake)
    return fake


def dated(*texts, claim="dam"):
    return [
        {"id": str(day), "claim": claim, "content": text, "time": f"2026-03-{day:02}"}
        for day, text in enumerate(texts, 1)
    ]


def rewrites(grade):
    links = (link for claim in grade.claims for link in claim.links)
    return [(link.item, link.earlier) for link in links if link.kind is LinkKind.REWRITE]


def test_a_rewrite_joins_its_source_and_shows_the_aligned_sentences(encoder):
    grade = firsthand.grade(dated(SOURCE, OWN_REPORT, REWRITE))
    (claim,) = grade.claims
    (link,) = claim.links
    assert [origin.members for origin in claim.origins] == [("1", "3"), ("2",)]
    assert (link.kind, link.state) == ("rewrite", "detected")
    aligned = {pair.item: pair.earlier for pair in link.details.aligned}
    assert aligned["Overnight, Velna technicians dropped the lake 3 metres."].startswith(
        "Engineers from Velna"
    )
    assert (grade.meaning.model, grade.meaning.compared, grade.meaning.not_compared) == ("synonyms", 3, 0)
    assert "Meaning was compared for 3 groups." in rule_sentence(grade)


@pytest.mark.parametrize(
    "added",
    [
        ' "We heard it split from our kitchen," one grower said.',
        " Lenz, Holm and Adler counted 40 leaks in Brenn, 61 in Pirna and 17 near Dorn.",
    ],
    ids=["a quotation", "names and figures"],
)
def test_a_text_that_adds_something_of_its_own_is_no_rewrite(encoder, added):
    assert not rewrites(firsthand.grade(dated(SOURCE, REWRITE + added)))


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (dated(SOURCE, REWRITE), {"ignore": "rewrite"}),
        (dated(SOURCE, REWRITE), {"rule_version": 1}),
        (dated(SOURCE, OWN_REPORT), {}),
        (dated("The Karsk dam has a crack.", "There is a fissure at Karsk."), {}),
        (dated(SOURCE) + dated("", REWRITE, claim="another"), {}),
        (
            [
                {**row, "stance": side}
                for row, side in zip(dated(SOURCE, REWRITE), ("for", "against"), strict=True)
            ],
            {},
        ),
    ],
    ids=["ignored", "version 1", "other names", "short posts", "two claims", "two sides"],
)
def test_the_model_is_not_loaded_where_nothing_could_be_a_rewrite(monkeypatch, rows, options):
    monkeypatch.setattr(
        "firsthand.commands.grade.run.sentence_encoder", lambda _: pytest.fail("the model was loaded")
    )
    assert not rewrites(firsthand.grade(rows, **options))


def test_terse_english_is_not_taken_for_a_translation(encoder):
    post = "A fire is burning at the tyre depot. Flames are over the roof, and "
    post += "the smoke is drifting across a school playground nearby."
    terse = "Fire burning, tyre depot. Huge flames, roof gone. Thick smoke "
    terse += "drifting across school playground nearby. Stay indoors, everybody."
    assert not rewrites(firsthand.grade(dated(post, terse)))
    assert not encoder.read


def test_without_the_model_the_result_says_what_was_not_compared():
    stages = []
    rows = dated(SOURCE, REWRITE, "The Karsk dam has a crack.")
    grade = firsthand.grade(rows, progress=lambda stage, *_: stages.append(stage))
    meaning = json.loads("".join(grade_json(grade)))["meaning"]
    assert meaning["not_compared"] == {"too_short": 1, "past_budget": 0, "without_model": 2}
    assert f"warning: {grade.warnings[0]}" in stages
    assert any("meaning was not compared" in each and "not downloaded" in each for each in grade.warnings)
    assert "Meaning was not compared for 3 groups" in rule_sentence(grade)


@pytest.mark.parametrize(
    "budget", [MeaningBudget(groups=1), MeaningBudget(groups_a_claim=1), MeaningBudget(characters=100)]
)
def test_past_the_budget_nothing_is_read_and_the_result_says_so(encoder, monkeypatch, budget):
    monkeypatch.setattr("firsthand.commands.grade.rule.grading.MeaningBudget", lambda: budget)
    grade = firsthand.grade(dated(SOURCE, REWRITE))
    assert (grade.meaning.compared, grade.meaning.past_budget, encoder.read) == (0, 2, [])
    assert "2 past the budget" in rule_sentence(grade)


def test_copies_use_none_of_the_budget(encoder, monkeypatch):
    budget = MeaningBudget(2, 2, len(SOURCE + REWRITE))
    monkeypatch.setattr("firsthand.commands.grade.rule.grading.MeaningBudget", lambda: budget)
    (claim,) = firsthand.grade(dated(SOURCE, REWRITE, *[SOURCE, REWRITE] * 5)).claims
    assert claim.paths_at_most == 1


def test_a_later_text_that_holds_two_origins_does_not_merge_them(encoder):
    (claim,) = firsthand.grade(dated(SOURCE, OWN_REPORT, f"{REWRITE} {OWN_REPORT}", REWRITE)).claims
    assert [origin.first for origin in claim.origins] == ["1", "2"]


def test_a_source_may_come_after_its_summary_only_where_dates_do_not_say(encoder):
    more = " Guests left the Adler in Brenn, Pirna and Dorn, and 40 of them slept at the Holm barracks. See https://a.example/x"
    rows = dated(REWRITE, SOURCE + more)
    assert not rewrites(firsthand.grade(rows))
    (claim,) = firsthand.grade([{**row, "time": ""} for row in rows]).claims
    assert [(link.item, link.earlier, link.flags) for link in claim.links] == [
        ("1", "2", (Flag.GUESSED_ORDER,))
    ]


@given(st.permutations(dated(SOURCE, OWN_REPORT, REWRITE, REWRITE)), st.booleans())
def test_row_order_changes_nothing(rows, has_dates):
    rows = [{**row, "time": row["time"] * has_dates} for row in rows]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("firsthand.commands.grade.run.sentence_encoder", lambda _: Synonyms())
        shuffled, ordered = firsthand.grade(rows), firsthand.grade(sorted(rows, key=lambda row: row["id"]))
    assert len(rewrites(shuffled)) == 1
    assert json.loads("".join(grade_json(shuffled))) == json.loads("".join(grade_json(ordered)))


def test_plain_texts_that_retell_each_other_give_one_link_from_the_later():
    prose = list(map(Prose.of, [SOURCE, OWN_REPORT, "", REWRITE]))
    (found,) = best_rewrites(scored(prose, candidates(prose), Synonyms()), range(4))
    assert (found.text, found.earlier) == (3, 0)


def test_a_bundle_replays_its_rewrites_with_no_model(encoder, monkeypatch, tmp_path):
    bundle = firsthand.kit(firsthand.grade(dated(SOURCE, OWN_REPORT, REWRITE)))
    monkeypatch.setattr(
        "firsthand.commands.grade.run.sentence_encoder", lambda _: pytest.fail("the model was loaded")
    )
    assert firsthand.verify(bundle).passed


@pytest.mark.parametrize("edit", [{"score": 0.51}, {"earlier": "2"}])
def test_a_bundle_whose_recorded_rewrite_was_edited_does_not_pass(encoder, edit):
    bundle = firsthand.kit(firsthand.grade(dated(SOURCE, OWN_REPORT, REWRITE)))
    bundle["meaning"]["rewrites"][0] |= edit
    assert not firsthand.verify(bundle | seals_of(bundle)).passed


@pytest.mark.parametrize("edit", [{"earlier": "9"}, {"earlier": "3"}, {"item": "1", "earlier": "3"}])
def test_a_recorded_rewrite_that_the_rule_could_not_have_found_is_refused(encoder, edit):
    bundle = firsthand.kit(firsthand.grade(dated(SOURCE, OWN_REPORT, REWRITE)))
    bundle["meaning"]["rewrites"][0] |= edit
    with pytest.raises(InputError, match="malformed"):
        firsthand.verify(bundle | seals_of(bundle))


FIRE = (
    "Huge fire at the tyre depot on Canal Road right now, I can see the flames from my kitchen window and"
    " the smoke is drifting over the school. Three engines just went past."
)
POSTS = {
    "translated": (
        "Énorme incendie au dépôt de pneus de Canal Road en ce moment, je vois les flammes depuis la "
        "fenêtre de ma cuisine et la fumée se dirige vers l'école. Trois camions viennent de passer.",
        True,
    ),
    "reworded": (
        "Massive blaze at the Canal Road tyre warehouse at the moment. Flames visible from my kitchen, "
        "smoke blowing across the school, and three fire trucks have just driven by.",
        True,
    ),
    "another witness": (
        "Big blaze at the Canal Road tyre warehouse. From my office there is black smoke going right "
        "across the town centre. Sirens have not stopped for ten minutes.",
        False,
    ),
}


@pytest.mark.model
def test_the_model_tells_a_retold_post_from_another_witness():
    found = {name: bool(rewrites(firsthand.grade(dated(FIRE, post)))) for name, (post, _) in POSTS.items()}
    assert found == {name: is_rewrite for name, (_, is_rewrite) in POSTS.items()}


@pytest.mark.model
def test_the_model_ties_a_rewritten_and_a_translated_article_to_their_source():
    german = (
        "Am Dienstag öffnete sich im Überlauf von Karsk ein Riss von 14 Millimetern. Ingenieure aus Velna"
        " senkten den Stausee über Nacht um 3 Meter ab. Die Bauern an der Orsa fürchten um ihre Ernte. "
        "Die Reparatur kostet 9 Millionen Euro und dauert bis November. Taucher unter Ilse Brandt prüfen "
        "nächste Woche die Fundamente. Die Schulen in Tamm bleiben vorerst geschlossen."
    )
    assert rewrites(firsthand.grade(dated(SOURCE, OWN_REPORT, REWRITE, german))) == [("3", "1"), ("4", "1")]
