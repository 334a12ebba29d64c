"""A grade as CSV: one row an item, with its origin and the link that decided it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from firsthand.commands.grade.report.data import every_link
from firsthand.commands.grade.report.wording import opening_of, shown_and_unsourced
from firsthand.commands.grade.result import BATCH, Grade, LinkFields, Listing, listing
from firsthand.commands.grade.rule.declared import runs
from firsthand.commands.grade.rule.link_evidence import sentence
from firsthand.commands.grade.rule.tracing import NOBODY, Ints
from firsthand.model import Basis, LinkKind
from firsthand.parallel.work import stream, take
from firsthand.render.text import cells, one_line, timestamp

_COLUMNS = (
    *("claim", "paths", "id", "role", "side", "origin"),
    *("earlier", "kind", "state", "evidence", "flags", "other_links"),
    *("author", "time", "url", "excerpt"),
)
_BASIS_COLUMNS = ("paths_at_most", "basis", "source", "via", "basis_item", "basis_words", "basis_note")
_NAMES = {kind: (kind.value, kind.state.value) for kind in LinkKind}
_NO_LINK = ("",) * 6


def grade_csv(grade: Grade) -> Iterator[str]:
    with_basis = grade.rule.settings.needs_basis
    yield ",".join(_COLUMNS + _BASIS_COLUMNS * with_basis) + "\r\n"
    if not grade.claims:
        return
    claims = list(map(listing, grade.claims))
    whole = Listing.joined(claims)
    rows = np.concatenate([part for claim in claims for part in _largest_first(claim)])
    heads = [f"{_cells([claim.claim or ''])[0]},{claim.paths}" for claim in grade.claims]
    at_most = [str(claim.paths_at_most) for claim in grade.claims]
    claim_at = np.repeat(np.arange(len(claims)), [len(claim.rows) for claim in claims])
    link_counts = np.bincount(whole.tracing.item[whole.links], minlength=len(whole.items))
    link_starts = np.zeros_like(link_counts)
    link_starts[whole.rows] = np.cumsum(link_counts[whole.rows]) - link_counts[whole.rows]
    links = every_link(whole, whole.links[runs(link_starts[rows], link_counts[rows])])
    contents = stream(whole.items.content, rows.tolist())
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        whys = [_why(islice(links, count)) if count else _NO_LINK for count in link_counts[batch].tolist()]
        rest = _columns(whole, batch, whys, islice(contents, len(batch)))
        numbers = claim_at[start : start + BATCH].tolist()
        columns = [take(heads, numbers), *rest]
        if with_basis:
            columns += [take(at_most, numbers), _bases(whole, batch)]
        yield "\r\n".join(map(",".join, zip(*columns, strict=True))) + "\r\n"


def _largest_first(claim: Listing) -> Iterator[Ints]:
    for against in (False, True):
        yield from (groups.rows for groups in shown_and_unsourced(claim, against=against))
    yield np.array(claim.unknown(), np.int64)


def _columns(
    whole: Listing, batch: Ints, whys: list[tuple[str, ...]], contents: Iterable[str]
) -> Iterator[Sequence[str]]:
    items, rows, roots = whole.items, batch.tolist(), whole.tracing.root[batch]
    places = np.where(whole.tracing.against[batch], 2, 0) + (roots != batch)
    standing = take(("origin,for", "echo,for", "origin,against", "echo,against"), places.tolist())
    firsts = take(items.id, roots.tolist())
    unknown = np.flatnonzero(roots == NOBODY).tolist()
    for at, reason in zip(unknown, whole.reasons_unknown(batch[unknown].tolist()), strict=True):
        standing[at], firsts[at], whys[at] = "unknown,", "", ("", "", "unknown", reason, "", "")
    urls = take(items.url, rows)
    openings = map(opening_of, take(items.title, rows), contents, urls)
    yield from (_cells(take(items.id, rows)), standing, _cells(firsts))
    yield from map(_cells, zip(*whys, strict=True))
    yield from (_cells(take(items.author, rows)), [timestamp(items.time[row]) for row in rows], _cells(urls))
    yield _cells([one_line(opening, 120) for opening in openings])


def _bases(whole: Listing, batch: Ints) -> list[str]:
    """For each row, the cells that say what its origin rests on."""
    roots, footings = whole.tracing.root[batch].tolist(), whole.tracing.footings or {}
    origins = {root: whole.origin([root]) for root in footings.keys() & set(roots)}
    fields = (
        (o.basis or "", o.source or "", " | ".join(o.via), o.basis_item or "", o.basis_words, o.basis_note)
        for o in origins.values()
    )
    written = map(",".join, zip(*map(_cells, zip(*fields, strict=True)), strict=True))
    by_root, unsourced = (
        {NOBODY: ",,,,,", **dict(zip(origins, written, strict=True))},
        f"{Basis.UNSOURCED},,,,,",
    )
    return [by_root.get(root, unsourced) for root in roots]


def _why(links: Iterable[LinkFields]) -> tuple[str, ...]:
    decided = ("", "", "", "")
    others: list[str] = []
    flags: list[str] = []
    for _, earlier, kind, decisive, (details, own_flags) in links:
        flags += own_flags
        if decisive:
            decided = (earlier, *_NAMES[kind], sentence(kind, details))
        else:
            others.append(f"{_NAMES[kind][0]} to {earlier}")
    return (*decided, " ".join(dict.fromkeys(flags)), " | ".join(others))


def _cells(texts: Sequence[str]) -> Sequence[str]:
    """A column as RFC 4180 writes it. The `csv` module takes several times as long, a character at a time."""
    safe = cells(texts)
    if not _needs_quotes("".join(safe)):
        return safe
    return ['"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text for text in safe]


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text
