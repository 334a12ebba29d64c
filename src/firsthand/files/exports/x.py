"""X (Twitter): API v1.1, API v2 with twarc's pages and flat lines, and the information-operations archive."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from firsthand.files.exports.post import Export, Post, Row, at, objects_at, text_at, with_links

_RETWEET = re.compile(r"RT @([\w+/=]+): ?")  # the archive hashes names, in base 64
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")
_OWN_MEDIA = re.compile(r"https?://(?:twitter|x)\.com/\w+/status/\d+/(?:photo|video)/")
_LISTED_LINK = re.compile(r"https?://(?:(?!, )[^\s'\"\]])+")
_NAME = re.compile(r"\w{1,15}")


def _address(tweet_id: str, name: str = "") -> str:
    return tweet_id and f"https://x.com/{name if _NAME.fullmatch(name) else 'i'}/status/{tweet_id}"


def _expanded(text: str, entities: Iterable[Row]) -> str:
    """The text with each t.co link as its target. A link to the tweet's own picture is left out."""
    targets = {
        text_at(each, "url"): text_at(each, "unwound_url", "unwound.url", "expanded_url", "url")
        for each in entities
    }
    targets = {short: "" if _OWN_MEDIA.match(target) else target for short, target in targets.items()}
    text = _SHORT_LINK.sub(lambda link: targets.get(link[0], link[0]), html.unescape(text))
    return with_links(text.strip(), (target for target in targets.values() if target not in text))


def _words(tweet: Any) -> str:
    """A long tweet has its whole text in an object of its own."""
    whole = at(tweet, "extended_tweet") or at(tweet, "note_tweet")
    tweet = whole if text_at(whole, "full_text", "text") else tweet
    entities = [*objects_at(tweet, "entities.urls"), *objects_at(tweet, "entities.media")]
    return _expanded(text_at(tweet, "full_text", "text"), entities)


def _name(tweet: Any) -> str:
    return text_at(tweet, "user.screen_name", "author.username")


def _id(tweet: Any) -> str:
    return text_at(tweet, "id_str", "id")


def _tweet(row: Row, reposted: Any, quoted: Any, parent: str) -> Post:
    words, credited = _words(row), ""
    marked = _RETWEET.match(words)
    if reposted or marked:
        name = _name(reposted) or (marked[1] if marked else "")
        credited = f"@{name}" if name else _address(_id(reposted))
        words = _words(reposted) or words[marked.end() if marked else 0 :]  # its own text is cut short
    carried = [each for each in (reposted, quoted) if _id(each)]
    links = [_address(_id(each), _name(each)) for each in carried if f"/status/{_id(each)}" not in words]
    return Post(
        _id(row),
        with_links(words, links),
        _name(row) or text_at(row, "author", "username", "author_id", "user.id_str", "user.id"),
        row.get("created_at"),
        _address(_id(row), _name(row)),
        thread=text_at(row, "conversation_id"),
        parent=parent,
        original=_id(carried[0]) if carried else "",
        credited=credited,
        written=at(reposted, "created_at"),
    )


def _from_v1(row: Row) -> Post:
    quoted = row.get("quoted_status") or {"id": text_at(row, "quoted_status_id_str", "quoted_status_id")}
    parent = text_at(row, "in_reply_to_status_id_str", "in_reply_to_status_id")
    return _tweet(row, row.get("retweeted_status"), quoted, parent)


def _from_v2(row: Row) -> Post:
    named = {text_at(each, "type"): each for each in objects_at(row, "referenced_tweets")}
    return _tweet(row, named.get("retweeted"), named.get("quoted"), _id(named.get("replied_to")))


def _is_v1(row: Row) -> bool:
    marks = ("id_str", "entities", "retweeted_status", "quoted_status", "in_reply_to_status_id", "full_text")
    return isinstance(at(row.get("user"), "screen_name"), str) and any(mark in row for mark in marks)


def _is_v2(row: Row) -> bool:
    marks = ("referenced_tweets", "edit_history_tweet_ids", "public_metrics")
    is_marked = any(isinstance(row.get(mark), list | Mapping) for mark in marks)
    has_links = any("expanded_url" in each for each in objects_at(row, "entities.urls"))
    return "text" in row and "id" in row and (is_marked or has_links)


def tweets_of_page(page: Row) -> list[Row] | None:
    """A v2 response's tweets, each with its author and the tweets that it refers to, as twarc flattens it."""
    data = page.get("data")
    tweets = [data] if isinstance(data, Mapping) else objects_at(page, "data")
    if not tweets:
        return [] if at(page, "meta.result_count") == 0 or ("__twarc" in page and "id" not in page) else None
    if "text" not in tweets[0] or not ("includes" in page or "author_id" in tweets[0] or _is_v2(tweets[0])):
        return None
    users = {_id(user): user for user in objects_at(page, "includes.users")}

    def with_author(tweet: Row) -> Row:
        return {"author": users.get(text_at(tweet, "author_id")), **tweet}

    included = {_id(tweet): with_author(tweet) for tweet in objects_at(page, "includes.tweets")}

    def referred(tweet: Row) -> list[Row]:
        return [{**included.get(_id(each), {}), **each} for each in objects_at(tweet, "referenced_tweets")]

    return [{**with_author(tweet), "referenced_tweets": referred(tweet)} for tweet in tweets]


def _from_archive(row: Row) -> Post:
    name, reposted = text_at(row, "user_screen_name", "userid"), text_at(row, "retweet_tweetid")
    links = _LISTED_LINK.findall(str(row.get("urls", "")))
    text = text_at(row, "tweet_text")
    tweet = {
        "id": text_at(row, "tweetid"),
        "text": with_links(_SHORT_LINK.sub("", text).strip(), links) if links else text,
        "user": {"screen_name": name},
        "created_at": row.get("tweet_time"),
    }
    quoted = {"id": text_at(row, "quoted_tweet_tweetid")}
    return _tweet(tweet, reposted and {"id": reposted}, quoted, text_at(row, "in_reply_to_tweetid"))


_SHARED = "id id_str text full_text created_at entities user author author_id username conversation_id"
X_V1 = Export(
    "X API v1.1",
    f"{_SHARED} extended_tweet retweeted_status quoted_status quoted_status_id quoted_status_id_str "
    "in_reply_to_status_id in_reply_to_status_id_str",
    _is_v1,
    _from_v1,
    *("full_text or text", "user.screen_name", "created_at"),
)
X_V2 = Export(
    "X API v2",
    f"{_SHARED} note_tweet referenced_tweets edit_history_tweet_ids public_metrics",
    _is_v2,
    _from_v2,
    *("text", "author.username or author_id", "created_at"),
)
X_ARCHIVE = Export(
    "X information-operations archive",
    "tweetid userid user_screen_name tweet_text tweet_time retweet_tweetid quoted_tweet_tweetid "
    "in_reply_to_tweetid urls",
    lambda row: "tweetid" in row and "tweet_text" in row and "tweet_time" in row,
    _from_archive,
    *("tweet_text", "user_screen_name", "tweet_time"),
)
