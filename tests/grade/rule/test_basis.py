"""What version 2 takes an origin to rest on, and which credits make groups one."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import firsthand
from firsthand.commands.grade.rule.backing import read_backing
from firsthand.text import credit_words

CLAIM = "The Tarn dam gates failed during the storm."
WORDINGS = (
    "The gates of the Tarn dam failed in the storm",
    "Storm water overwhelmed Tarn dam after both gates jammed and failed",
    "A failure left the dam gates at Tarn stuck as the storm peaked",
    "Engineers could not move Tarn's failed dam gates on the storm night",
)


def graded(*rows, claim=CLAIM, dated=True, **options):
    """Each row is a text, or a dict. A `{}` in a text is the claim, in a wording of its own."""
    items = []
    for n, row in enumerate(rows):
        item = {"content": row} if isinstance(row, str) else dict(row)
        item["content"] = item["content"].replace("{}", WORDINGS[n % len(WORDINGS)])
        items.append(
            {"id": "abcdefgh"[n], "claim": claim, **({"time": f"2026-03-0{n + 1}"} if dated else {}), **item}
        )
    (found,) = firsthand.grade(items, **{"ignore": ["rewrite"], **options}).claims
    return found


def groups(claim):
    return sorted("".join(sorted(origin.members)) for origin in claim.origins)


@pytest.mark.parametrize("claim", [CLAIM, ""])
@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("{}, the Valley Courier reported on Monday.", "Valley Courier"),
        ("{}, reports HydroWatch.", "HydroWatch"),
        ("{}, per Floodline.", "Floodline"),
        ("I have been told by the Rivers Agency that {}.", "Rivers Agency"),
        ("{}, according to a report in the Valley Courier.", "Valley Courier"),
        ("{}, according to the local news site Tarn24.", "Tarn24"),
        ("{}, two people familiar with the repairs told Floodline.", "Floodline"),
        ("{}, as first spotted by Floodline.", "Floodline"),
        ("{}, according to documents obtained by the Valley Courier.", "Valley Courier"),
        ("Citing an engineer, Floodline says that {}.", "Floodline"),
        ("{}, Ines Varga, the dam's manager, said.", "Ines Varga"),
        ("{}, said Ines Varga.", "Ines Varga"),
        ("{}, Lowmarsh police said.", "Lowmarsh police"),
        ("{}, a survey by Harbour Mutual found.", "Harbour Mutual"),
        ("{}, according to the Valley Courier's Ines Varga.", "Valley Courier"),
        ("{}.\nSource: Floodline", "Floodline"),
        ("{}.\nVia Floodline", "Floodline"),
        ("{}, USA Today reported.", "USA Today"),
        ("{}, the Sunday Courier reported.", "Sunday Courier"),
        ("{}, Floodline reports via HydroWatch.", "HydroWatch"),
        ("{}, a police spokesman told Floodline.", "police"),
        ("{}.\n© 2026 The Associated Press.", "Associated Press"),
        ("{}. h/t @floodline", "@floodline"),
        ("{}. That's according to Floodline.", "Floodline"),
        ("LOWMARSH (Reuters) - {}.", "Reuters"),
        ("{} https://floodline.example/tarn", "floodline.example/tarn"),
    ],
)
def test_a_credit_names_the_source_and_shows_its_words(text, source, claim):
    (origin,) = graded(text, claim=claim).origins
    assert (origin.basis, origin.source, origin.basis_item) == ("credited", source, "a")
    assert source.split()[-1] in origin.basis_words


@pytest.mark.parametrize(
    "text",
    [
        "I watched the gates fail from the road above the dam.",
        "We measured the flow below Tarn all night and it tripled.",
        "Filmed from the footbridge: water pouring over the stuck gates.",
        "Water came through our cellar an hour after the gates stuck.",
        "My own gauge read three metres at dawn.",
        "I could hear the gates grinding.",
        "I waded across the road under the dam.",
        "{}, a person briefed on the inspection said.",
        "{}, according to records that we obtained.",
    ],
)
def test_evidence_of_its_own_is_a_basis(text):
    (origin,) = graded(text).origins
    assert (origin.basis, origin.source) == ("own", None)
    assert origin.basis_words == text.replace("{}", WORDINGS[0])


@pytest.mark.parametrize(
    "text",
    [
        "{}.",
        "{}, sources say.",
        "{}, according to reports.",
        "{}, officials said.",
        "I think that {}.",
        "{}. I swam there last summer.",
        "I heard that {}!",
        "I just learned that {}.",
        "Just saw that {}!",
        "I watched the footage of the failed dam gates.",
        "I woke up to the news of the failed dam gates.",
        "We prayed for Tarn when the dam gates failed.",
        "{}. I ate at a new cafe.",
        "> We measured the flow when the gates of the dam failed.",
        "We measured the flow when the dam gates failed, it added.",
        "Everyone says {}.",
        "Science says {}.",
        "{}, according to ChatGPT.",
        "{}, an insider told the newspaper.",
        "A new report says {}. People familiar with the repairs said the dam gates failed.",
        "{}, a keeper told a Lowmarsh radio station.",
        "I saw a post saying that {}.",
        "My neighbour said that {}.",
        "Did we measure whether {}?",
        "{}. Hydro Holdings declined to comment, the firm told Floodline.",
        "{}. The reservoir was dug in 1932, according to the Lowmarsh History Society.",
        "{}. Tourism doubled last year, Floodline reported.",
        "An unconfirmed rumour has it that {}, Floodline reports.",
        "{} https://bit.ly/3abcdef",
        'Shocking: {}. "I watched every bit of it from the road above the dam," somebody shouted.',
        "Reportedly {}, a person briefed on the inspection said.",
    ],
)
def test_hearsay_opinion_and_background_are_no_basis(text):
    (origin,) = graded(text).origins
    assert (origin.basis, origin.source) == ("unsourced", None)


def test_unsourced_groups_are_one_path_alone_and_none_beside_a_shown_origin():
    alone = graded("{}.", "{}.", "{}.")
    beside = graded("{}.", "{}.", "I watched the gates fail from the road.", "{}, Floodline reported.")
    assert [(claim.paths, claim.paths_at_most) for claim in (alone, beside)] == [(1, 3), (2, 4)]


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The Wall Street Journal", "WSJ"),
        ("the Lowmarsh Evening Herald", "LEH"),
        ("Floodline.com", "Floodline"),
        ("WTRN-TV", "WTRN"),
        ("Korea Bizwire", "Korea Biz Wire"),
        ("TarnDaily", "Tarn"),
        ("Ines Varga", "Varga"),
        ("the Valley Courier", "the Courier"),
        ("the Washington Post", "WaPo"),
        ("the Tarn Bote", "the German newspaper the Tarn Bote"),
        ("Lowmarsh University", "the University of Lowmarsh"),
    ],
)
def test_names_match_through_short_forms(one, other, dated):
    claim = CLAIM.replace("Tarn ", "")
    assert groups(
        graded(f"{{}}, {one} reported.", f"{{}}, according to {other}.", claim=claim, dated=dated)
    ) == ["ab"]


@pytest.mark.parametrize(
    ("one", "other"), [("the Northfield Times", "the Southfield Times"), ("Ines Varga", "Tomas Varga")]
)
def test_names_that_only_look_alike_stay_apart(one, other):
    assert graded(f"{{}}, according to {one}.", f"{{}}, according to {other}.").paths == 2


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2), (0, 2, 1)])
def test_credits_are_followed_to_their_end(order, dated):
    rows = (
        "{}, the Valley Courier reported.",
        {"content": "{}, according to Floodline.", "publisher": "Valley Courier"},
        "{}, Floodline reports.",
    )
    (origin,) = graded(*(rows[n] for n in order), dated=dated).origins
    assert (origin.basis, origin.source, origin.via) == ("credited", "Floodline", ("Valley Courier",))


def test_a_chain_that_one_text_spells_out_joins_both_ends():
    rows = (
        "{}, Floodline reports.",
        "{}, the Valley Courier reported.",
        "{}, the Valley Courier said, citing Floodline.",
    )
    (origin,) = graded(*rows).origins
    assert (origin.source, origin.via) == ("Floodline", ("Valley Courier",))


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_an_item_that_credits_two_origins_does_not_merge_them(place, dated):
    rows = ["{}, Floodline reports.", "{}, the Valley Courier reported."]
    rows.insert(place, "{}, both Floodline and the Valley Courier reported.")
    assert graded(*rows, dated=dated).paths == 2


def test_one_witness_is_one_origin_whoever_quotes_her():
    (origin,) = graded("{}, Ines Varga told CNN.", "{}, Varga told the BBC.", "{}, CNN reported.").origins
    assert (origin.source, set(origin.via)) == ("Ines Varga", {"CNN", "BBC"})


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    "rows",
    [
        ("{}, a spokeswoman told CNN.", "{}, the operator told the BBC.", "{}, a spokesman told us."),
        ("{}, Hydroco Power said.", "{}, the company told CNN.", "{}, chief executive Ines Varga said."),
        ("{}, police said.", "{}, Lowmarsh Police said.", "{}, a police spokesman told CNN."),
        ("{}, Mayor Ines Varga said.", "{}, the mayor told CNN.", "{}, the mayor's office told the BBC."),
        ("{}, Ines Varga said.", "Ines Varga keeps the dam. {}, she told CNN."),
    ],
)
def test_one_office_is_one_origin_whichever_outlet_it_told(rows, dated):
    assert len(graded(*rows, claim=f"Hydroco: {CLAIM}", dated=dated).origins) == 1


def test_two_offices_stay_apart():
    assert graded("{}, police told CNN.", "{}, the mayor told the BBC.").paths == 2


def test_in_a_mixed_pile_only_plain_evidence_is_a_writers_own():
    pile = [{"content": " ".join(f"p{n}x{k}" for k in range(9))} for n in range(120)]
    posts = [{"content": "I drove to the coast on Friday."}, {"content": "We measured the flow below Tarn."}]
    (claim,) = firsthand.grade([*posts, *pile], ignore=["rewrite"]).claims
    assert [origin.members for origin in claim.origins if origin.shown] == [("2",)]


def test_shared_words_are_marked_through_look_alike_letters():
    disguised = WORDINGS[0].translate(str.maketrans("aeo", "\u0430\u0435\u043e"))
    claim = graded(WORDINGS[0], disguised)
    assert claim.shared_words(claim.links)[0].item_spans == ((0, len(disguised)),)


def test_the_same_quotation_ties_two_relays():
    said = '"The motors just hummed and nothing moved at all"'
    claim = graded(f"{{}}. {said}, a keeper recalled.", f"{{}}, Floodline reports: {said}.")
    assert groups(claim) == ["ab"]
    assert "motors just hummed" in claim.links[0].evidence


def test_reporters_who_each_saw_it_stay_apart_though_they_quote_one_speaker():
    said = '"Keep off the failed dam gates," Holm said.'
    rows = (
        f"I watched the gates fail in the storm, standing by the spillway as spray soaked the crowd. {said}",
        f"Our reporter saw Tarn dam give way under floodlights as sirens emptied the lower village. {said}",
    )
    assert graded(*rows).paths == 2


def test_an_outlets_own_story_is_one_with_those_that_credit_it():
    own = {"content": "{}, two people familiar with the repairs said.", "url": "https://floodline.com/tarn"}
    (origin,) = graded(own, "{}, Floodline reports.").origins
    assert (origin.basis, origin.source, origin.basis_item) == ("own", "Floodline", "a")


def test_two_pages_of_one_site_are_one_source():
    assert groups(graded("{} https://floodline.example/a", "{} https://floodline.example/b")) == ["ab"]


def test_a_mixed_pile_is_tied_by_an_outlet_only_on_one_subject():
    def article(seed, opening):
        words = " ".join(f"w{seed}x{n}" for n in range(200))
        return {
            "content": f"{opening}, Floodline reports. Work{seed} goes on. More{seed} is due{seed}.\n{words}"
        }

    pile = [{"content": " ".join(f"p{n}x{k}" for k in range(9))} for n in range(120)]
    stories = [
        article(1, WORDINGS[0]),
        article(2, WORDINGS[1]),
        article(3, "Ferry fares rise by a tenth across every island route from April, angering commuters"),
    ]
    (claim,) = firsthand.grade([*stories, *pile], ignore=["rewrite"]).claims
    assert [origin.members for origin in claim.origins if origin.shown] == [("3",), ("2", "1")]


def test_being_credited_gives_a_story_no_basis_that_it_lacks():
    bare = {"content": "{}.", "publisher": "Valley Courier"}
    claim = graded(bare, "{}, the Valley Courier reported.", "I watched the gates fail from the road.")
    assert (groups(claim), claim.paths) == (["ab", "c"], 1)


def test_a_paper_and_the_party_itself_are_their_own_basis():
    paper = {"content": "{}.", "url": "https://doi.org/10.5555/gates"}
    party = {"content": "{}.", "url": "https://hydroco.com/news/1"}
    claim = graded(paper, party, claim="The dam gates of Hydroco failed during the storm.")
    assert [(origin.basis, origin.source) for origin in claim.origins] == [
        ("own", "doi:10.5555/gates"),
        ("own", "hydroco.com"),
    ]


def test_a_later_copy_that_adds_a_credit_or_a_witness_adds_no_path():
    bare = "The gates of the Tarn dam failed in the storm and the lower village was under water by midnight."
    own = "We measured the flow below Tarn all night and it tripled."
    assert graded(bare, own, f"{bare} I saw it myself.", f"{bare} Source: Floodline").paths == 1


def test_those_that_pass_on_the_rumour_are_one_unsourced_group():
    (origin,) = graded("Rumour has it: {}.", "Unconfirmed: {}.").origins
    assert origin.basis == "unsourced"


def test_ignoring_credits_keeps_each_basis():
    assert graded("{}, Floodline reports.", "{}, per Floodline.", ignore=["credit", "rewrite"]).paths == 2


def test_another_language_is_said_to_be_unread():
    rows = [{"content": "Ich habe selbst gesehen, wie beide Tore des Staudamms nachts plötzlich versagten."}]
    result = firsthand.grade(rows)
    assert result.claims[0].origins[0].basis == "unsourced"
    assert any("English only" in warning for warning in result.warnings)


_PIECES = sorted(
    {*credit_words.PUBLISHES, *credit_words.CITES, *credit_words.AFTER_A_HEAD}
    | {*",.:\"“”'()\n", "told", "said", "according to", "a source", "the mayor", "I", "saw", "Source:", "via"}
    | {"CNN", "Ann Lee", "Acme's", "Mr", "the", "and", "Iraqi", "report", "@x", "(AP) -", "/PRNewswire/"}
)


@given(st.lists(st.sampled_from(_PIECES), max_size=14).map(" ".join))
def test_whatever_the_grammar_a_grounds_words_are_the_texts(text):
    for ground in read_backing(text, CLAIM).grounds:
        assert "".join(ground.words.split()) in "".join(text.split())


def test_real_stories_get_their_number_of_origins(data):
    from benchmarks import relays

    stories = relays.stories()
    found = relays.score(stories, relays.graded(stories, ignore=["rewrite"]))
    assert found["one"] == 7 and found["several"] >= 5
    assert found["together"] > 0.75 and found["apart"] > 0.5


def test_no_real_article_names_a_source_that_is_not_in_its_words(data):
    with gzip.open(data / "relays" / "pile.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["content"] for line in lines]
    named = [
        (ground.chain[0], text)
        for text in texts
        for ground in read_backing(text).grounds
        if ground.chain and ground.how == "report"
    ]
    assert len(named) > 100
    assert [name for name, text in named if name.split()[-1].lower() not in text.lower()] == []


def test_an_outlet_is_no_relay_of_its_own_story():
    claim = "The harbour pier will close in May."
    rows = [
        {"publisher": "Harbour Gazette", "content": f"{claim} Our reporter obtained the council's order."},
        {
            "publisher": "Coast Radio",
            "content": "Walkers lose the pier from May, the Harbour Gazette reported.",
        },
    ]
    (graded,) = firsthand.grade([row | {"claim": claim} for row in rows], ignore=["rewrite"]).claims
    assert [(origin.source, origin.via) for origin in graded.origins] == [("Harbour Gazette", ())]


WITNESS = "I watched the gates fail from the road."


@pytest.mark.parametrize(
    "advert",
    [
        "Get 20% off cellar pumps https://pumps.example/spring",
        "The finest handmade candles in the county: https://wax.example/range",
        "Lose weight fast with one odd trick!\nhttps://slim.example/trick",
        "Subscribe for more dam news https://letters.example/tarn",
        "Storm coming? Order yours today: https://sandbags.example/storm",
        "Please donate to the storm fund https://give.example/tarn-dam",
        "Sponsored by Brightside https://brightside.example/home",
    ],
)
def test_an_adverts_link_is_no_source(advert):
    claim = graded(WITNESS, f"{{}}. {advert}")
    assert [origin.basis for origin in claim.origins] == ["own", "unsourced"]


@pytest.mark.parametrize(
    "text",
    [
        "{}. More here: https://floodline.example/a1",
        "{}.\nhttps://floodline.example/a1",
        "{}. The best local coverage so far is at https://floodline.example/a1",
        "{}. Dreadful night for everyone living downstream https://floodline.example/a1/tarn-gates",
        "{}. Download our full report: https://floodline.example/a1",
        "{}. Details at https://floodline.example/a1. Buy my book at https://books.example/mine",
    ],
)
def test_a_link_that_is_offered_for_the_claim_is_a_source(text):
    (origin,) = graded(text).origins
    assert origin.source.startswith("floodline.example/a1")


def test_a_claim_about_an_offer_may_rest_on_the_offer():
    said = "Hydroco gives 20% off to flooded homes"
    assert graded(f"{said} https://floodline.example/a1", claim=said).origins[0].basis == "credited"


DOI, PMID, PREPRINT = "doi:10.5555/gates", "PMID: 31234567", "arXiv:2101.00042"


@pytest.mark.parametrize(
    ("one", "other", "both", "paths"),
    [
        (DOI, PMID, f"{DOI}. {PMID}.", 1),
        (
            DOI,
            "https://pmc.ncbi.nlm.nih.gov/articles/PMC7654321/",
            f"{DOI}. Epub 2021 Mar 4. {PMID}; PMCID: PMC7654321.",
            1,
        ),
        (DOI, "https://pubmed.ncbi.nlm.nih.gov/31234567/", f"({PMID}, https://doi.org/10.5555/gates)", 1),
        (PREPRINT, DOI, f"{PREPRINT}, now published as {DOI}", 1),
        ("doi:10.1101/2021.01.02.123456", DOI, f"{DOI} (preprint: doi:10.1101/2021.01.02.123456)", 1),
        ("as Okafor et al. (2020) found", DOI, f"Okafor et al. (2020), {DOI}", 1),
        (DOI, PMID, f"{DOI} and {PMID}", 2),
        (DOI, "doi:10.5555/other", f"{DOI}, doi:10.5555/other", 2),
        ("as Okafor et al. (2020) found", DOI, f"Okafor et al. (2020) agree with {DOI}", 2),
    ],
)
def test_references_that_an_item_gives_for_one_work_are_one(one, other, both, paths):
    rows = [f"{{}}, {reference}" for reference in (one, other, both)]
    assert (graded(*rows[:2]).paths, graded(*rows).paths) == (2, paths)


def test_a_paper_is_one_with_those_that_cite_its_other_identifier():
    rows = (
        {"content": "{}.", "url": "https://doi.org/10.5555/gates"},
        f"{{}}, {PMID}",
        f"{{}}, {PMID} {DOI}",
    )
    assert (graded(*rows).paths, graded(*rows, rule_version=1).paths) == (1, 2)


COMMENTS = (
    "Well, here is something that the county will be arguing about for many months, mark these words.",
    "Sharing for my cousins abroad, who keep asking what on earth is going on back home lately.",
    "Somebody ought to resign over this, though knowing our politicians nobody ever actually will.",
    "Grim reading over breakfast today, especially for anyone with a house close to that river.",
)


@pytest.mark.parametrize(
    ("paragraph", "claim", "origins"),
    [
        ("We measured the flow below the spillway all night and it tripled.", CLAIM, 1),
        ("We measured the flow below the spillway all night and it tripled.", "", 1),
        ("Both gates of the Tarn dam failed at the height of the storm.", CLAIM, 1),
        ("Tarn Dam Watch is run by volunteers from the three villages of the valley.", CLAIM, 4),
    ],
)
def test_a_paragraph_pasted_under_comments_is_no_footer(paragraph, claim, origins):
    rows = [f"{comment}\n{paragraph}" for comment in COMMENTS]
    found = graded(*rows, claim=claim)
    assert (found.paths, found.paths_at_most) == (1, origins)
    assert graded(*rows, claim=claim, rule_version=1).paths == 4


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize(
    ("one", "other", "paths"),
    [("Floodline reported", "the Valley Courier reported", 1), ("Ines Varga said", "Tomas Holm said", 2)],
)
def test_relays_that_translate_one_quotation_differently_are_one(one, other, paths, dated):
    rows = (
        f'{{}} with a "dreadful grinding noise", {one}.',
        f'{{}} amid "dreadful grinding sounds", {other}.',
    )
    assert graded(*rows, dated=dated).paths == paths


@pytest.mark.parametrize(
    ("text", "basis"),
    [
        ("{}, the Valley Courier reported. We tested our own cistern with a kit.", "credited"),
        ("{}, the Valley Courier reported. We inspected the failed dam gates ourselves.", "own"),
        ("{}. We tested our own cistern last spring.", "unsourced"),
        ("{}. I counted two failed gates in one photo.", "unsourced"),
        ("{}. I counted two failed gates in the photo I took.", "own"),
    ],
)
def test_own_evidence_is_of_the_claim_and_at_first_hand(text, basis):
    assert [origin.basis for origin in graded(text).origins] == [basis]


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lunde, a spokeswoman, said the Skerry route closes in May.",
        "The Skerry route will close in May, said Ada Lunde, the company's chief executive.",
        "The Skerry route will close in May, Ada Lunde, a company spokeswoman, said.",
    ],
)
def test_whoever_speaks_for_no_named_firm_speaks_for_the_claims_subject(text):
    claim = "Norvik Ferries will close its Skerry route in May"
    firm = "Norvik Ferries said on Monday that it will close its Skerry route in May."
    assert graded(firm, text, claim=claim).paths == 1
