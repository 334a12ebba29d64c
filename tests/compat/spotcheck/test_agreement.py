"""The real rules and their references find the same origins, with the same members."""

import gzip
import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import firsthand
from firsthand.commands.grade.result import Terms
from firsthand.commands.grade.rule.grading import choose_rule, grade_items
from firsthand.compat.spotcheck import v3
from firsthand.compat.spotcheck.basis import find_shown
from firsthand.compat.spotcheck.keys import keyed_rows
from firsthand.compat.spotcheck.origins import find_origins
from firsthand.compat.spotcheck.words import words_of
from firsthand.matching.shingles import read_words
from firsthand.model import Item, Items, Stance

WORDS = [
    a + b for a in ("ba", "ke", "li", "mo", "nu", "ra", "so") for b in ("dan", "fel", "gor", "mit", "sup")
]
SCRIPTS = [
    WORDS,
    WORDS,
    WORDS[:7],
    list("河水桥岸商铺清晨停业漫过老两今天"),
    list("かきくけこさしすせそ川橋"),
]
PAGES = [f"https://site{n % 3}.example.org/page{n}" for n in range(4)]
NOTICES = [
    "Sign up for our newsletter and never miss a story. All rights reserved.",
    "I am a bot, be kind to me",
]
EXTRAS = [
    *PAGES,
    *PAGES,
    "@ada",
    "@bo_b",
    "via @ada",
    "#a_b",
    "(Reuters)",
    "according to Acme's survey",
    "the Tarn Basin report",
]
EXTRAS += [". I saw it myself.", ". The Valley Post reported it, citing Reuters."]
EXTRAS += ["doi:10.5555/ab1", "PMID: 1234567", "doi:10.5555/ab1. PMID: 1234567"]
SMALL_TALK = ["", "+1", "so true", "@ada thanks", "badan kefel", "👍"]


def assert_origins_agree(items):
    for version in (1, 2):
        assert_version_agrees(items, choose_rule("origins", ["rewrite"], version))


def assert_version_agrees(items, rule):
    rows = keyed_rows(items, rule.settings)
    for claim in grade_items(items, Terms(rule)).claims:
        mine = [row for row in rows if row.get("claim") == claim.claim]
        for stance, origins in (("for", claim.origins), ("against", claim.against)):
            if rule.version == 1:
                assert find_origins(mine, stance) == [list(origin.members) for origin in origins]
            else:
                assert find_shown(mine, stance) == [(list(o.members), o.basis) for o in origins]


def assert_v3_agrees(items):
    for claim in grade_items(items, Terms(choose_rule("v3"))).claims:
        mine = [items[n] for n in range(len(items)) if items.claim[n] == (claim.claim or "")]
        groups = v3.find_groups([{"content": i.content, "title": i.title, "thread": i.thread} for i in mine])
        assert {frozenset(mine[n].id for n in group) for group in groups} == {
            frozenset(origin.members) for origin in claim.origins
        }


def passage(dice, most=45):
    script = dice.choice(SCRIPTS)
    return (" " if len(script[0]) > 1 else "").join(dice.choices(script, k=dice.randint(3, most)))


def cut(dice, text):
    start = dice.randint(0, len(text) * 2 // 3)
    return text[start : start + dice.randint(12, 200)]


def next_text(dice, texts, footer):
    old = dice.choice(texts)
    ways = [
        lambda: passage(dice),
        lambda: passage(dice, 120),
        lambda: old,
        lambda: old.upper().replace("A", "Á\u200b"),
        lambda: cut(dice, old),
        lambda: old.replace("a", "а").replace("n", "η"),
        lambda: passage(dice, 7),
        lambda: f"{dice.choice(['#tag', *WORDS])} {old.rpartition(' ')[0]} {dice.choice(WORDS)}",
        lambda: f"{passage(dice, 20)} {cut(dice, old)} {passage(dice, 20)}",
        lambda: f"{old}\n{dice.choice(texts)}",
        lambda: " ".join(w if dice.random() < 0.7 else dice.choice(WORDS) for w in old.split()),
        lambda: passage(dice) + dice.choice([' "{}" ', " “{}” "]).format(footer) + passage(dice, 9),
        lambda: f"{passage(dice)} {dice.choice(NOTICES)}",
        lambda: dice.choice([footer, *SMALL_TALK]),
    ]
    return dice.choice(ways)()


@st.composite
def piles(draw):
    """Each pile has its own mix, so that one kind of link does not hide all the others."""
    dice = random.Random(draw(st.integers(0, 2**32)))
    footers, citing, declaring, undated, sides = (dice.choice([0, 0, 0.3, 0.8]) for _ in range(5))

    def sometimes(chance, choices, otherwise=""):
        return dice.choice(choices) if dice.random() < chance else otherwise

    footer = " ".join(dice.choices(WORDS, k=dice.randint(7, 18))) + dice.choice(["", "", ". We measured it."])
    texts, items = [passage(dice)], []
    for number in range(draw(st.integers(4, 18))):
        signed = passage(dice, 30) + dice.choice([" ", "\n", " -- "]) + footer
        texts.append(sometimes(footers, [signed], next_text(dice, texts, footer)))
        items.append(
            Item(
                id=dice.choice([f"p{number}", str(number)]),
                claim=sometimes(sides / 3, ["other"]),
                content=texts[-1] + "".join(sometimes(citing, [f" {e}" for e in EXTRAS]) for _ in range(2)),
                title=sometimes(0.1, [passage(dice, 6), "Thanks"]),
                author=sometimes(
                    declaring, ["ada", "bo_b", "Reuters", "anonymous", "admin", "Cy Dee; ada", "eve"]
                ),
                thread=sometimes(declaring, ["p0", "p3", "1", "t", "N/A"]),
                url=sometimes(
                    citing, [*PAGES, "https://acme.example/news", f"https://x.com/ada/status/{number}"]
                ),
                time=sometimes(1 - undated, range(12), None),
                publisher=sometimes(declaring / 3, ["Acme", "Valley Post"]),
                funder=sometimes(declaring / 3, ["Oak Trust", "Elm Fund"]),
                stance=sometimes(sides / 2, list(Stance), None),
            )
        )
    return Items.of(items)


@settings(max_examples=max(400, settings().max_examples))
@given(piles())
def test_origins_agrees_with_its_reference(items):
    assert_origins_agree(items)


@given(st.lists(st.tuples(st.sets(st.integers(0, 6), max_size=3), st.none() | st.integers(0, 5)), max_size=7))
def test_origins_agrees_on_any_web_of_citations(pages):
    address = "https://example{}.org/page".format
    items = [
        Item(f"p{n}", content=" ".join(map(address, sorted(cited))), url=address(n), time=time)
        for n, (cited, time) in enumerate([({1}, 3), *pages])
    ]
    assert_origins_agree(Items.of(items))


@given(piles())
def test_v3_agrees_with_its_reference(items):
    assert_v3_agrees(items)


@given(
    st.lists(
        st.sampled_from([*'"“”@_- \n\u200b\u0301ﬁ٣水かßa#ηⓐے', " b c d ", "http://", "HTTPS:/"])
        | st.text(max_size=2)
    ),
    st.sampled_from([1, 2]),
)
def test_both_read_the_same_words(pieces, version):
    text = "".join(pieces)
    real = read_words([text], version == 2)
    assert [(w.start, w.end, w.weight, w.named, w.quoted) for w in words_of(text, version)] == list(
        zip(real.start, real.end, real.weight, real.named, real.quoted, strict=True)
    )


def sample(path, start, count):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return firsthand.grade([json.loads(line) for line in list(lines)[start : start + count]]).items


@pytest.mark.parametrize(
    ("name", "start", "count"),
    [
        ("posts/posts", 0, 600),
        ("posts/posts", 12_000, 600),
        ("origins/news", 0, 250),
        ("origins/answers", 0, 100),
        ("origins/counter", 0, 80),
    ],
)
def test_both_rules_agree_with_their_references_on_real_items(data, name, start, count):
    items = sample(data / f"{name}.jsonl.gz", start, count)
    blank = [""] * len(items)
    bare = replace(items, claim=blank, thread=blank, author=blank, time=[None] * len(items))
    assert_version_agrees(items, choose_rule("origins", version=1))
    assert_version_agrees(bare, choose_rule("origins", ["rewrite"]))
    assert_v3_agrees(items)


def test_a_credit_in_another_claim_links_nothing():
    ours = [
        Item("a", "flood", "The river rose two metres overnight", author="Reuters"),
        Item("b", "flood", "Cellars filled along the quay by dawn", url="https://reuters.com/quay"),
    ]
    items = Items.of([*ours, Item("c", "other", "(Reuters) - Grain prices fell again")])
    assert grade_items(items, Terms(choose_rule("origins", version=1))).claims[0].paths == 2
    assert_origins_agree(items)
