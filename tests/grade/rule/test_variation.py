"""Version 2 sees through trivial variation and reads accounts. Version 1 stays as it was released."""

import pytest

from firsthand.commands.grade.result import Terms
from firsthand.commands.grade.rule.grading import choose_rule, grade_items
from firsthand.model import Item, Items

STORY = "Every ferry on the northern route was checked over the winter and seven had rust in the hull"
RUSSIAN = "Вчера вечером река вышла из берегов и затопила несколько домов около старого моста"
OWN_WORDS = ("Our cellar filled with mud overnight.", "Two swans paddled across the football pitch.")


def count(version, *rows):
    items = [
        Item(f"r{n}", time=n, **({"content": r} if isinstance(r, str) else r)) for n, r in enumerate(rows)
    ]
    return len(grade_items(Items.of(items), Terms(choose_rule("origins", version=version))).claims[0].origins)


def swapped(text, old, new):
    return text.translate(str.maketrans(old, new))


def in_letters_from(first):
    return "".join(chr(first + ord(c) - ord("a")) if c != " " else c for c in STORY.lower())


@pytest.mark.parametrize(
    "texts",
    [
        ("Rail fares doubled #angry", "Rail fares doubled #vote_now #may", "#news Rail fares doubled @ed"),
        ("Tolls ruin small towns honestly", "Tolls ruin small towns folks", "Wow, tolls ruin small towns"),
        ("Tolls ruin small towns", "Tolls ruin our small towns"),
        (STORY, swapped(STORY, "aeoc", "аеос")),
        (STORY, swapped(STORY, "onvu", "οηνυ")),
        (STORY, swapped(STORY.upper(), "EHNT", "ΕΗΝΤ")),
        (STORY, swapped(STORY, "ehnr", "ᴇʜɴʀ")),
        (RUSSIAN, swapped(RUSSIAN, "аеос", "aeoc")),
        ("وزیر نے 27 نئے اسکول کھولے", "وزےر نی27نئی اسکول کہولے"),
    ],
)
def test_trivial_variation_is_one_origin_from_version_2(texts):
    assert count(2, *texts) == 1
    assert count(1, *texts) > 1


@pytest.mark.parametrize("first", ["ａ", "𝐚", "🅐"])
def test_wide_mathematical_and_ringed_letters_are_plain_ones(first):
    disguised = in_letters_from(ord(first))
    assert (count(2, disguised), count(2, STORY, disguised)) == (1, 1)


@pytest.mark.parametrize(
    "texts",
    [
        ("I saw the Mill Lane bridge collapse", "We filmed the Mill Lane bridge collapse"),
        ("The Mill Lane bridge collapsed behind my van", "Sirens woke us: the Mill Lane bridge collapsed"),
        tuple(
            f"{text} #flood #tarn #valley #rain #storm #help #news #live #now #uk #wet" for text in OWN_WORDS
        ),
        (RUSSIAN, "Наш сосед спас корову, когда вода поднялась до самого крыльца"),
        ("Το ποτάμι πλημμύρισε χθες το βράδυ", "Η γέφυρα έκλεισε νωρίς το πρωί"),
    ],
)
def test_witnesses_in_their_own_words_stay_apart(texts):
    assert count(2, *texts) == 2


@pytest.mark.parametrize(
    ("first", "second", "origins"),
    [
        ("x.com/Ida/status/1234567", "mobile.twitter.com/ida/status/7654321", 1),
        ("x.com/ida/status/1234567", "x.com/jon/status/7654321", 2),
        ("x.com/i/web/status/1234567", "x.com/i/web/status/7654321", 2),
        ("medium.com/@ida/mud-0123456789ab", "ida.medium.com/swans-ba9876543210", 1),
        ("github.com/ida/one", "raw.githubusercontent.com/ida/two/main/a.md", 1),
        ("github.com/ida/one/issues/1", "github.com/ida/one/issues/2", 2),
        ("www.youtube.com/@ida/videos", "youtube.com/c/ida", 1),
        ("youtube.com/watch?v=aaaaaaaaaaa", "youtube.com/watch?v=bbbbbbbbbbb", 2),
        ("tiktok.com/@ida/video/1", "tiktok.com/@ida/video/2", 1),
        ("bsky.app/profile/ida.bsky.social/post/a", "bsky.app/profile/ida.bsky.social/post/b", 1),
        (
            "mastodon.social/@ida/111111111111111111",
            "toot.example/@ida@mastodon.social/111111111111111112",
            1,
        ),
        ("toot.example/@ida/111111111111111111", "toot.example/@jon/111111111111111112", 2),
        ("social.example/ida/status/1", "social.example/jon/status/2", 2),
        ("social.example/ida/status/1", "social.example/ida/status/2", 1),
        ("t.me/floods/1", "t.me/s/floods/2", 1),
        ("reddit.com/user/ida/comments/abc1/x", "old.reddit.com/u/ida/comments/abc2/y", 1),
        ("reddit.com/r/floods/comments/abc1/x", "reddit.com/r/floods/comments/abc2/y", 2),
        ("instagram.com/ida/p/Aa1", "instagram.com/ida/reel/Bb2", 1),
        ("instagram.com/p/Aa1", "instagram.com/p/Bb2", 2),
        ("facebook.com/permalink.php?story_fbid=1&id=77", "facebook.com/77/posts/2", 1),
        ("facebook.com/groups/9/posts/1", "facebook.com/groups/9/posts/2", 2),
    ],
)
def test_the_account_in_an_address_is_the_author(first, second, origins):
    rows = (
        {"content": text, "url": f"https://{url}"}
        for text, url in zip(OWN_WORDS, (first, second), strict=True)
    )
    assert count(2, *rows) == origins


@pytest.mark.parametrize(
    ("urls", "origins"), [(("", ""), 1), (("https://one.example/a", "https://two.example/b"), 2)]
)
def test_a_generic_account_is_one_author_within_a_site(urls, origins):
    rows = [
        {"content": text, "url": url, "author": "Admin"} for text, url in zip(OWN_WORDS, urls, strict=True)
    ]
    assert (count(1, *rows), count(2, *rows)) == (2, origins)


@pytest.mark.parametrize(
    ("form", "origins"),
    [
        *((form, 1) for form in ("RT @ida: {}", "{} (via @ida)", "{} h/t @ida", "According to @ida, {}")),
        *((form, 1) for form in ("@ida reports: {}", "{} Source: @ida")),
        *((form, 2) for form in ("@ida {}", "{} cc @ida", "{} Please help, @ida!", "@ida report this: {}")),
    ],
)
def test_a_handle_is_a_source_only_when_credited(form, origins):
    texts = [form.format(text) for text in OWN_WORDS]
    assert (count(1, *texts), count(2, *texts)) == (1, origins)
