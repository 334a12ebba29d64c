"""Each platform's export is read as it comes. The samples are made up."""

import csv
import gzip
import io
import json
import sys

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import firsthand
from firsthand.commands.grade.report import timeline
from firsthand.commands.grade.report.table import grade_csv
from firsthand.commands.grade.report.wording import basis_lead
from firsthand.commands.grade.story import story
from firsthand.commands.rings.events import read_events
from firsthand.errors import InputError
from firsthand.files.items import ReadOptions, read_items
from firsthand.files.tables.inputs import InMemory
from firsthand.pages.items import page_fields

SAW = "I saw the mill burn down myself last night"
LINK = "https://paper.example/mill-fire"
NOON, NOON_S = "2024-05-01T12:00:00Z", 1714564800
AT = "at://did:plc:a/app.bsky.feed.post/3a"


def read(data, **options):
    data = data if isinstance(data, str | bytes) else json.dumps(data)
    data = data.encode() if isinstance(data, str) else data
    return read_items(InMemory("export", data), ReadOptions(read_page=page_fields, **options))


def tweet(number, name, text, **more):
    return {"id_str": str(number), "user": {"screen_name": name}, "created_at": NOON, "text": text, **more}


def page(*tweets, included=()):
    users = [{"id": "1", "username": "ann"}, {"id": "2", "username": "bo"}]
    return {"data": list(tweets), "includes": {"users": users, "tweets": list(included)}}


def toot(name, content, **more):
    return {"id": name, "account": {"acct": name}, "created_at": NOON, "content": content, **more}


def chat(**more):
    message = {"id": 2, "type": "message", "date": "2024-05-01T15:00:00", "date_unixtime": str(NOON_S)}
    service = {"id": 1, "type": "service", "date": "2024-05-01T10:00:00", "text": ""}
    return {"name": "ann", "id": 7, "messages": [service, {**message, **more}]}


def skeet(**record):
    return {"uri": AT, "author": {"handle": "ann"}, "indexedAt": NOON, "record": {"text": SAW, **record}}


REDDIT = {"id": "ab1", "subreddit": "mills", "author": "ann", "created_utc": NOON_S, "selftext": SAW}
SHORT = {"entities": {"urls": [{"url": "https://t.co/a1", "expanded_url": LINK}]}}
V2 = {"id": "5", "author_id": "1", "created_at": NOON}
FACET = {"index": {"byteStart": len(SAW) + 1, "byteEnd": 99}, "features": [{"uri": LINK}]}
ESCAPED = f"&lt;p&gt;{SAW} &lt;a href='{LINK}'&gt;paper.example&lt;/a&gt;&lt;/p&gt;"
POSTS = {
    "X API v1.1": [
        tweet(5, "ann", "I saw…", extended_tweet={"full_text": f"{SAW} https://t.co/a1", **SHORT})
    ],
    "X API v2": page({**V2, "text": f"{SAW} https://t.co/a1", **SHORT}),
    "X information": "tweetid,user_screen_name,tweet_text,tweet_time,urls\n"
    f"5,ann,{SAW} https://t.co/a1,2024-05-01 12:00,['{LINK}']\n",
    "Bluesky": {"posts": [skeet(text=f"{SAW} paper.example/mi...", createdAt="0000-01-01", facets=[FACET])]},
    "Mastodon": [toot("ann", f"<p>{SAW} <a href='{LINK}'><span>https://</span>paper.example</a></p>")],
    "Telegram": chat(text=[{"type": "text_link", "text": SAW, "href": LINK}]),
    "Reddit": [{**REDDIT, "url": LINK}],
    "Meta": "id,creation_time,post_owner.name,text,link_attachment.link\n"
    f"5,2024-05-01T14:00:00+02:00,ann,{SAW},{LINK}\n",
    "CrowdTangle": f"Page Name;Post Created;Message;Link\nann;2024-05-01 09:00:00 BRT;{SAW};{LINK}\n",
    "RSS": "<rss><channel><item><author>ann</author><pubDate>Wed, 01 May 2024 08:00:00 -0400</pubDate>"
    f"<description>{ESCAPED}</description></item></channel></rss>",
    "RSS or Atom": "<feed xmlns='http://www.w3.org/2005/Atom'><author><name>ann</name></author>"
    f"<entry><updated>{NOON}</updated><content type='html'>{ESCAPED}</content></entry></feed>",
}
REPOSTS = {
    "v1.1": ([tweet(6, "bo", "RT @ann: I saw…", retweeted_status=tweet(5, "ann", SAW))], "@ann"),
    "v2": (
        page(
            {
                "id": "6",
                "author_id": "2",
                "text": "…",
                "referenced_tweets": [{"type": "retweeted", "id": "5"}],
            },
            included=[{**V2, "text": SAW}],
        ),
        "@ann",
    ),
    "archive": (f"tweetid,tweet_text,tweet_time,retweet_tweetid\n6,RT @ann: {SAW},{NOON},5\n", "@ann"),
    "Bluesky": ({"feed": [{"post": skeet(), "reason": {"by": {"handle": "bo"}, "indexedAt": NOON}}]}, "@ann"),
    "Mastodon": ([toot("bo", "", reblog=toot("ann", SAW))], "@ann"),
    "Telegram": (chat(text=SAW, forwarded_from="Mill Watch"), "Mill Watch"),
    "Reddit": ([{**REDDIT, "id": "c2", "author": "bo", "crosspost_parent_list": [REDDIT]}], "ann"),
    "Meta": (
        f"id,creation_time,post_owner.name,text,shared_post_id\n6,{NOON},bo,{SAW},5\n",
        "Facebook post 5",
    ),
}


def origins(tmp_path, data):
    (path := tmp_path / "export").write_text(data if isinstance(data, str) else json.dumps(data))
    return firsthand.grade(path, ignore=["rewrite"]).claims[0].origins


@pytest.mark.parametrize("name", POSTS)
@pytest.mark.parametrize("keep_all", [False, True])
def test_an_export_gives_text_links_author_and_time(name, keep_all):
    reading = read(POSTS[name], keep_all=keep_all)
    (item,) = (reading.items[row] for row in range(len(reading.items)))
    assert (" ".join(item.content.split()), item.author, item.time) == (f"{SAW} {LINK}", "ann", NOON_S)
    assert reading.read_as[0].format.startswith(name)
    assert reading.warnings == ()


@pytest.mark.parametrize("name", POSTS)
def test_rings_reads_the_same_files(name, tmp_path):
    data = POSTS[name]
    (path := tmp_path / "export").write_text(data if isinstance(data, str) else json.dumps(data))
    reading = read_events(path, {})
    assert (reading.form, list(reading.events.authors)) == ("posts", ["ann"])


@pytest.mark.parametrize("name", REPOSTS)
def test_a_repost_credits_an_original_outside_the_file(name, tmp_path):
    data, source = REPOSTS[name]
    assert [(each.basis, each.source) for each in origins(tmp_path, data)] == [("credited", source)]
    (stored,) = read(data, keep_all=True).items.extra["basis"]  # as a ledger stores it
    assert stored.removesuffix(" at 2024-05-01T12:00:00+00:00") == f"credited: repost of {source}"


def retweets(*texts, names=("ann", "cy")):
    """Each original is written an hour before the last, and reposted a minute after it."""
    return [
        tweet(
            20 + n,
            f"fan{n}",
            "RT",
            created_at=f"2024-05-01T12:0{n}:00Z",
            retweeted_status=tweet(n + 1, name, text, created_at=f"Wed May 01 0{9 - n}:00:00 +0000 2024"),
        )
        for n, (name, text) in enumerate(zip(names, texts, strict=True))
    ]


CREDITS_LUND = "The old mill will be pulled down next week, mayor Ida Lund says."


@pytest.mark.parametrize(
    "other",
    [
        'LUND: "We have no choice but to demolish that building"',
        "BREAKING: Ida Lund: demolition of the mill starts on Monday",
        "Demolition of the mill starts on Monday, according to Ida Lund.",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_reposts_credit_is_followed_to_whom_its_text_credits(other, step, tmp_path):
    (origin,) = origins(tmp_path, retweets(*[CREDITS_LUND, other][::step]))
    assert "lund" in origin.source.lower()
    assert (origin.basis, sorted(origin.via)) == ("credited", ["@ann", "@cy"])


def test_reposts_are_joined_by_their_account_and_not_by_a_heading(tmp_path):
    texts = f"BREAKING: {SAW}", 'BREAKING: the "old mill" is a heap of ash'
    assert [each.source for each in origins(tmp_path, retweets(*texts))] == ["@ann", "@cy"]
    texts = CREDITS_LUND, "Demolition starts on Monday, according to Bo Berg."
    assert len(origins(tmp_path, retweets(*texts))) == 2
    assert len(origins(tmp_path, retweets(*texts, names=("ann", "ann")))) == 1


def test_a_repost_is_told_as_one_and_never_in_quotation_marks(tmp_path):
    (path := tmp_path / "export").write_text(json.dumps(retweets(SAW, "The mill is a heap of ash")))
    (claim,) = firsthand.grade(path, ignore=["rewrite"]).claims
    assert timeline.lines(story(claim, 1), None)[:3] == [
        "2024-05-01 08:00 · @cy writes the post that 21 reposts",
        "2024-05-01 09:00 · @ann writes the post that 20 reposts",
        "2024-05-01 12:00 · fan0 (20) is the earliest item, but only reposts @ann",
    ]
    origin = claim.origins[0]
    assert (basis_lead(origin), origin.basis_words) == ("shown by 20, a repost of @ann", "")
    table = csv.DictReader("".join(grade_csv(firsthand.grade(path, ignore=["rewrite"]))).splitlines())
    assert {row["id"]: row["basis_note"] for row in table}["20"] == "a repost of @ann"


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("@{name}/{n}", 2),
        ("users/{name}/statuses/{n}", 2),
        ("notice/Ab{n}", 2),
        ("@{name}/2024/{n}", 1),
        ("@{name}/{n}-mill-fire", 1),
        ("news/{n}", 1),
    ],
)
def test_a_server_of_accounts_is_no_publisher_but_a_news_site_is(path, count, tmp_path):
    said = {"ann": SAW, "bo": "We measured the heat by the ruin this morning"}
    toots = [
        toot(name, text, url="https://tarn.example/" + path.format(name=name, n=n))
        for n, (name, text) in enumerate(said.items(), 1)
    ]
    assert len(origins(tmp_path, toots)) == count


def test_a_rumour_gains_no_source_by_being_reposted_or_quoted(tmp_path):
    rumour = tweet(5, "ann", "The old mill will be pulled down next week")
    later = {"created_at": "2024-05-02T12:00:00Z"}
    repost = tweet(6, "bo", "RT @ann: The old", retweeted_status=rumour, **later)
    quote = tweet(7, "cy", "What a loss for our whole valley", quoted_status=rumour, **later)
    (origin,) = origins(tmp_path, [rumour, repost, quote])
    assert (origin.basis, origin.members) == ("unsourced", ("5", "6", "7"))


def test_a_chain_of_replies_is_one_thread():
    toots = [toot("c", SAW, in_reply_to_id="b"), toot("b", SAW, in_reply_to_id="a"), toot("a", SAW)]
    assert read([*toots, toot("d", SAW)]).items.thread == ["a", "a", "a", ""]


def test_the_users_own_columns_count_beside_an_exports():
    items = read([tweet(5, "ann", SAW, claim="fire", who="Ann Lee")], columns={"author": "who"}).items
    assert (items.claim, items.author) == (["fire"], ["Ann Lee"])


def test_a_dump_may_be_packed_with_zstd():
    zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    packed = zstd.compress(json.dumps(REDDIT).encode())
    assert read(packed).items.content == [SAW]
    with pytest.raises(InputError, match="cut short"):
        read(packed[:-9])


PAGE = (
    f"<!-- saved from url=(0031){LINK} --><html><head><title>Fire</title>"
    "<meta name='author' content='Ann Lee'>"
    f"<meta property='article:published_time' content='{NOON}'></head><body><article><p>{SAW}. "
    f"{'The roof fell in before the engines came, and nobody was hurt. ' * 5}</p></article></body></html>"
)


def test_a_warc_and_a_folder_of_pages_give_the_same_item(tmp_path):
    writer = WARCWriter(out := io.BytesIO(), gzip=False)
    http = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    body = PAGE.encode()
    writer.write_record(
        writer.create_warc_record(LINK, "response", io.BytesIO(body), len(body), http_headers=http)
    )
    (tmp_path / "fire.html").write_text(PAGE)
    (tmp_path / "fire_files").mkdir()
    (tmp_path / "fire_files" / "advert.html").write_text("<p>Buy now</p>")
    for items in (
        read(gzip.compress(out.getvalue())).items,
        firsthand.grade(tmp_path, ignore=["rewrite"]).items,
    ):
        assert (list(items.url), list(items.author), list(items.time)) == (
            [LINK],
            ["Ann Lee"],
            [NOON_S - 43200],
        )
        assert SAW in items.content[0]


def test_columns_are_told_by_their_values():
    reading = read(f"Wer,Beitrag,Wann,account_made\n@ann,{SAW},{NOON},2011-01-01\n")
    assert str(reading.read_as[0]) == "Read as table: text from Beitrag; author from Wer; time from Wann."
    assert reading.items.time == [NOON_S]


def test_of_two_columns_of_times_neither_is_guessed():
    reading = read(f"text,a,b\n{SAW},{NOON},2011-01-01\n")
    assert reading.items.time == [None]
    assert "'a', 'b' could each be the time" in reading.warnings[0]


def test_a_first_row_of_data_is_not_taken_for_a_header():
    with pytest.raises(InputError, match="no content, title or url column"):
        read(f"@ann,{SAW}\n@bo,{SAW}\n")


def test_a_file_with_no_text_says_so():
    assert "no row has any text" in read(f"id,url\n1,{LINK}\n").warnings[0]
