"""The mappings for Bluesky, Mastodon, Telegram Desktop, Reddit, Meta Content Library and CrowdTangle."""

import html
import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from firsthand.files.exports.post import (
    Export,
    Post,
    Row,
    at,
    objects_at,
    text_at,
    with_links,
    without_markup,
)
from firsthand.files.tables.times import read_exact

_AT_POST = re.compile(r"at://([^/]+)/app\.bsky\.feed\.post/(\w+)")


def _bluesky_address(uri: str) -> str:
    """By the account's DID, as a quote may give no handle."""
    found = _AT_POST.fullmatch(uri)
    return f"https://bsky.app/profile/{found[1]}/post/{found[2]}" if found else ""


def _bluesky_words(record: Any) -> str:
    """A facet gives the address behind a range of the text's bytes, which shows it cut short."""
    text = at(record, "text")
    data = text.encode(errors="replace") if isinstance(text, str) else b""
    links = sorted(
        (start, end, uri)
        for facet in objects_at(record, "facets")
        for feature in objects_at(facet, "features")
        if (uri := text_at(feature, "uri"))
        and isinstance(start := at(facet, "index.byteStart"), int)
        and isinstance(end := at(facet, "index.byteEnd"), int)
    )
    pieces, done = [], 0
    for start, end, uri in links:
        shown = data[max(start, done) : end].decode(errors="ignore")
        label = "" if shown.rstrip(".…") in uri else shown
        pieces += [data[done:start].decode(errors="ignore"), f"{label} {uri} "]
        done = max(done, end)
    return ("".join(pieces) + data[done:].decode(errors="ignore")).strip()


def _from_bluesky(row: Row) -> Post:
    post = row["post"] if isinstance(row.get("post"), Mapping) else row  # a feed wraps each post
    record, uri = post.get("record") or post.get("value"), text_at(post, "uri")
    author = text_at(post, "author.handle", "author.did") or uri.removeprefix("at://").partition("/")[0]
    quoted = text_at(record, "embed.record.uri", "embed.record.record.uri")
    card = text_at(record, "embed.external.uri", "embed.media.external.uri")
    words = with_links(_bluesky_words(record), [card, _bluesky_address(quoted)])
    if by := text_at(row, "reason.by.handle", "reason.by.did"):
        words, time = with_links(words, [_bluesky_address(uri)]), at(row, "reason.indexedAt")
        name, written = f"{by} reposts {uri}", at(record, "createdAt")
        return Post(name, words, by, time, original=uri, credited=f"@{author}", written=written)
    # The poster's own program sets the time, and may set it to the year 0.
    time = next(filter(read_exact, (at(record, "createdAt"), post.get("indexedAt"))), None)
    thread = text_at(record, "reply.root.uri")
    return Post(uri, words, author, time, _bluesky_address(uri), thread=thread, original=quoted)


def _is_bluesky(row: Row) -> bool:
    has_record = any(isinstance(at(row, path), Mapping) for path in ("record", "value", "post.record"))
    return has_record and text_at(row, "uri", "post.uri").startswith("at://")


# Other servers' software names no account in a post's address. A news site that federates gives its article's
# address, and stays its publisher.
_SERVERS_POST = re.compile(r"https?://[^/]+/(?:notice|notes|objects|statuses|p/[^/]+)/(?:\w+|[\da-f-]{36})")


def _from_mastodon(row: Row) -> Post:
    boosted = row.get("reblog") if isinstance(row.get("reblog"), Mapping) else None
    status = boosted or row
    quoted = at(status, "quote.quoted_status") or at(status, "quote")
    links = [text_at(status, "card.url"), text_at(quoted, "url", "uri"), text_at(boosted, "url", "uri")]
    return Post(
        text_at(row, "id"),
        with_links(without_markup(text_at(status, "content")), links),
        text_at(row, "account.acct", "account.username"),
        row.get("created_at"),
        "" if boosted else text_at(row, "url", "uri"),
        text_at(status, "spoiler_text"),
        parent=text_at(row, "in_reply_to_id"),
        original=text_at(boosted or quoted, "id"),
        credited=f"@{text_at(boosted, 'account.acct', 'account.username')}" if boosted else "",
        written=at(boosted, "created_at"),
        publisher="Mastodon" if not boosted and _SERVERS_POST.fullmatch(text_at(row, "url", "uri")) else "",
    )


def messages_of_chats(export: Row) -> list[Row] | None:
    """The messages of one Telegram chat, or of a whole account's, less service notes such as joins."""
    chats = [*objects_at(export, "chats.list"), *objects_at(export, "left_chats.list")] or [export]
    found = [(chat, message) for chat in chats for message in objects_at(chat, "messages")]
    if not found or not {"id", "type", "date"} <= found[0][1].keys():
        return None
    return [
        {
            "from": chat.get("name"),
            **message,
            "telegram_chat": text_at(chat, "id", "name"),
            "id": f"{text_at(chat, 'id')}/{text_at(message, 'id')}" if chats[1:] else message.get("id"),
        }
        for chat, message in found
        if message.get("type") != "service"
    ]


def _telegram_piece(piece: object) -> str:
    if not isinstance(piece, Mapping):
        return piece if isinstance(piece, str) else ""
    shown, target = str(piece.get("text", "")), text_at(piece, "href")
    return f"{shown} {target} " if target else shown


def _from_telegram(row: Row) -> Post:
    text, chat, message = row.get("text"), text_at(row, "telegram_chat"), text_at(row, "id")
    words = "".join(map(_telegram_piece, text if isinstance(text, list) else [text])).strip()
    author, source = text_at(row, "from", "from_id"), text_at(row, "forwarded_from")
    parent = text_at(row, "reply_to_message_id")
    # A forward names no message, only who wrote it.
    mark = blake2b(f"{source or author}\n{words}".encode(errors="replace"), digest_size=16).hexdigest()
    return Post(
        message,
        words,
        author,
        row.get("date_unixtime") or row.get("date"),  # `date` is in the exporter's zone, which it leaves out
        parent=parent and f"{text_at(row, 'reply_to_peer_id') or chat}/{parent}",
        original=mark if source else "",
        credited=source,
        key=f"{chat}/{message.rpartition('/')[2]}",
        mark="" if source else mark,
    )


def _from_reddit(row: Row) -> Post:
    shared = next(iter(objects_at(row, "crosspost_parent_list")), None)
    original = text_at(row, "crosspost_parent").removeprefix("t3_") or text_at(shared, "id")
    words = html.unescape(text_at(row, "body", "selftext") or text_at(shared, "selftext"))
    path, link, post = text_at(row, "permalink"), html.unescape(text_at(row, "url")), text_at(row, "id")
    links = [link if link.startswith("http") and f"/comments/{post}/" not in link else ""]
    links.append(original and f"https://www.reddit.com/comments/{original}")
    author, source = text_at(row, "author"), text_at(shared, "author")
    thread = text_at(row, "link_id").removeprefix("t3_")
    if not path and not thread:
        path = f"/comments/{post}"
    return Post(
        post,
        with_links("" if words in ("[deleted]", "[removed]") else words, links),
        "" if author == "[deleted]" else author,
        row.get("created_utc"),
        f"https://www.reddit.com{path}" if path.startswith("/") else path,
        html.unescape(text_at(row, "title")),
        thread or post,
        original=original,
        credited=original and (source if source not in ("", "[deleted]") else f"Reddit post {original}"),
        written=at(shared, "created_utc"),
    )


def _from_meta(row: Row) -> Post:
    shared = text_at(row, "shared_post_id")
    return Post(
        text_at(row, "id"),
        with_links(text_at(row, "text"), [text_at(row, "link_attachment.link", "link_attachment.url")]),
        text_at(row, "post_owner.name", "post_owner.username", "post_owner.id", "surface.name"),
        row.get("creation_time"),
        parent=shared,
        original=shared,
        credited=shared and f"Facebook post {shared}",
    )


_SHORT_AND_FULL = re.compile(r"(?<!\S)\S+?:=:(?=http)")  # CrowdTangle writes a short link as short:=:full


def _from_crowdtangle(row: Row) -> Post:
    words = text_at(row, "message", "description", "image_text", "link_text")
    address, link = text_at(row, "url"), text_at(row, "final_link", "link")
    return Post(
        "",
        with_links(_SHORT_AND_FULL.sub("", words), [link] if link != address else []),
        text_at(row, "page_name", "group_name", "account", "user_name"),
        text_at(row, "post_created", "created"),
        address,
        key=address,
        original=link if link != address else "",
    )


BLUESKY = Export(
    "Bluesky",
    "uri author record value indexedAt post reason",
    _is_bluesky,
    _from_bluesky,
    *("record.text", "author.handle", "record.createdAt"),
)
MASTODON = Export(
    "Mastodon",
    "id created_at url uri account content spoiler_text reblog quote card in_reply_to_id",
    lambda row: isinstance(at(row.get("account"), "acct"), str) and ("content" in row or "reblog" in row),
    _from_mastodon,
    *("content", "account.acct", "created_at"),
)
TELEGRAM = Export(
    "Telegram Desktop, less service messages",
    "id telegram_chat date date_unixtime from from_id text forwarded_from reply_to_message_id "
    "reply_to_peer_id",
    lambda row: "telegram_chat" in row,
    _from_telegram,
    *("text", "from", "date_unixtime or date"),
)
REDDIT = Export(
    "Reddit",
    "id subreddit author created_utc title selftext body url permalink link_id crosspost_parent "
    "crosspost_parent_list",
    lambda row: {"subreddit", "created_utc", "id"} <= row.keys() and ("body" in row or "selftext" in row),
    _from_reddit,
    *("title, selftext or body", "author", "created_utc"),
)
META = Export(
    "Meta Content Library",
    "id creation_time text mcl_url shared_post_id post_owner post_owner.name post_owner.username "
    "post_owner.id surface surface.name link_attachment link_attachment.link link_attachment.url",
    lambda row: (
        "creation_time" in row and any(key.startswith(("post_owner", "mcl_", "surface")) for key in row)
    ),
    _from_meta,
    *("text", "post_owner.name", "creation_time"),
)
CROWDTANGLE = Export(
    "CrowdTangle",
    "page_name group_name account user_name post_created created url message description image_text "
    "link_text link final_link",
    lambda row: (
        ("post_created" in row and "user_name" in row)
        or (("page_name" in row or "group_name" in row) and ("post_created" in row or "final_link" in row))
    ),
    _from_crowdtangle,
    *("Message or Description", "Page Name, Group Name or Account", "Post Created"),
)
