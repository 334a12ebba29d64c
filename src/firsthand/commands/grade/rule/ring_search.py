"""Rings as a grade needs them: who counts once, and a reason that a reader can look up in the events.

A ring's items link however far apart in time they are. Unrelated bots that all answer each new thread at
once do act together, and are found.
"""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from firsthand.commands.grade.rule.links import excerpt
from firsthand.commands.grade.rule.rings import RINGS_VERSION, Event, RingSearch, RingTerms, RingVoice
from firsthand.commands.rings.model import Events, Ring, Settings
from firsthand.commands.rings.posts import events_of_posts, left_out
from firsthand.commands.rings.ties import as_events, find_ties
from firsthand.errors import InputError
from firsthand.model import Items, Progress, RingActs
from firsthand.sources.parties import party_key

_NAMED = 3
_UNTIMED = "the events have no times, so accounts that only share an interest can look like a ring"


def search_rings(items: Items, terms: RingTerms, progress: Progress) -> RingSearch:
    """Look for rings in the events of `terms` or, without any, in the items of all claims."""
    check_terms(terms)
    if terms.events is None:
        events, limits = events_of_posts(items, repeats=terms.counts_repeats), _unused_posts(items)
    else:
        events = as_events((author, time, acted_on) for author, acted_on, time in terms.events)
        limits = _unseen_authors(items, events)
    seen = len(events.author)
    if not seen and terms.events is None:
        return RingSearch(not_searched=_why_no_events(items))
    if len(set(zip(events.author.tolist(), events.object.tolist(), strict=True))) == len(events.objects):
        return RingSearch((), seen, "no two authors acted on the same thing", limits)
    if not {party_key(name) for name in set(items.author)} & {*events.authors}:
        return RingSearch((), seen, "none of the items' authors is in the events")
    settings = Settings(window_s=terms.window_s, fdr=terms.fdr)
    ties = find_ties(events, settings, progress, timing=False, repeats=terms.counts_repeats)
    rings = sorted(ties.rings, key=lambda ring: (-len(ring.members), sorted(ring.members)))
    found = tuple(_voice(number, ring, terms.window_s) for number, ring in enumerate(rings, 1))
    return RingSearch(found, seen, None, (*limits, *ties.caps, *([_UNTIMED] if events.time is None else [])))


def check_terms(terms: RingTerms) -> None:
    if not 1 <= terms.version <= RINGS_VERSION:
        raise InputError(
            f"unknown version {terms.version} of the search for rings; this release has 1 to {RINGS_VERSION}"
        )
    if not 0 <= terms.window_s < np.inf:
        raise InputError(f"the window is {terms.window_s}", hint="Give a number of seconds, 0 or more.")
    if not 0 < terms.fdr < 1:
        raise InputError(f"the false discovery rate is {terms.fdr}", hint="Give a share between 0 and 1.")


def by_row(events: Events) -> tuple[Event, ...]:
    """Events as a grade keeps them: sorted, with authors spelled as the items' are, and none by nobody."""
    authors = [party_key(name) for name in events.authors]
    times = [None] * len(events.author) if events.time is None else events.time.tolist()
    rows = zip(events.author.tolist(), events.object.tolist(), times, strict=True)
    return tuple(sorted((name, events.objects[on], time) for by, on, time in rows if (name := authors[by])))


def _why_no_events(items: Items) -> str:
    missing = left_out(items)
    if missing.no_author == len(items):
        return "no item names an author"
    if missing.no_author + missing.no_time == len(items):
        return "no item has both an author and a time"
    return "no item has a link, a hashtag, a thread or a copied text"


def _unused_posts(items: Items) -> tuple[str, ...]:
    missing = left_out(items)
    counts = {"author": missing.no_author, "time": missing.no_time}
    return tuple(f"no {what} on {n:,} of {len(items):,} items" for what, n in counts.items() if n)


def _unseen_authors(items: Items, events: Events) -> tuple[str, ...]:
    authors = {party_key(name) for name in set(items.author)} - {None}
    unseen = len(authors.difference(events.authors))
    return (f"no events for {unseen:,} of the items' {len(authors):,} authors",) if unseen else ()


def _voice(number: int, ring: Ring, window_s: float) -> RingVoice:
    members = tuple(sorted(ring.members))
    acts = RingActs(number, len(members), tuple(map(excerpt, members[:_NAMED])), window_s)
    if ring.occasions:
        fullest = min(ring.occasions, key=lambda each: (-len(set(each.authors)), each.times, each.object))
        acts = replace(
            acts,
            objects=len({each.object for each in ring.occasions}),
            example=excerpt(fullest.object),
            present=len(set(fullest.authors)),
            start=_moment(fullest.times[0]) if fullest.times else "",
        )
    return RingVoice(members, acts)


def _moment(time: float) -> str:
    try:
        return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
    except (ValueError, OverflowError, OSError):
        return f"{time:g} s"
