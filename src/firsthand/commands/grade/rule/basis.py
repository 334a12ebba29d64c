"""The steps that version 2 adds: tie the groups that credit one party, and say what each origin rests on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, compress, count, groupby, islice

import numpy as np

from firsthand.columns import BASIS, ROOT, ROOT_COLUMNS, SOURCE, merged, repost_in, spellings
from firsthand.commands.grade.rule.backing import Backing, Ground, How, read_backing
from firsthand.commands.grade.rule.compared_text import texts_of
from firsthand.commands.grade.rule.crediting import ItemGroup, Tied, is_one_of, tie_by_credit
from firsthand.commands.grade.rule.footing import footing_alone, footing_together
from firsthand.commands.grade.rule.provenance import Signers, column_names
from firsthand.commands.grade.rule.relevance import is_stated
from firsthand.commands.grade.rule.reposts import repost_backing
from firsthand.commands.grade.rule.tracing import (
    KINDS,
    NOBODY,
    UNSOURCED,
    Footing,
    Ints,
    NewLink,
    Tracing,
    with_links,
)
from firsthand.model import Basis, Details, Items, LinkKind
from firsthand.parallel.work import Mapper
from firsthand.sources.accounts import publishing_site
from firsthand.sources.identifiers import is_primary
from firsthand.sources.keys import source_key
from firsthand.sources.parties import party_key, publisher_key
from firsthand.text.parties import is_named_in

MOST_READ = 4  # members of a group, besides its first; one in a mixed pile
MOST_ON_ONE_SUBJECT = 100  # more groups than this, with no claim stated, are taken for a mixed pile
_COPIES = [KINDS.index(LinkKind.TEXT), KINDS.index(LinkKind.REWRITE)]
_NOTHING = Backing()
_TEXTS_A_JOB = 500
_A_REPOST = "a repost of "


@dataclass(slots=True)
class Bases:
    """Reads what items show, each at most once. Call `tied`, apply any further links, then `footed`."""

    items: Items
    side: Ints  # by row: its claim and stance
    declared: Mapping[int, Footing]
    backings: dict[int, Backing] = field(default_factory=dict)  # by row; a caller may have read them already
    mixed: set[int] = field(default_factory=set)  # the sides that are on many subjects
    mapper: Mapper = map
    _footings: dict[int, Footing] = field(default_factory=dict)  # by the root that each group had in `tied`

    def tied(self, tracing: Tracing, ignore: frozenset[LinkKind]) -> Tracing:
        """The tracing with `credit` links between its groups."""
        rank = np.argsort(tracing.order)
        roots = _roots(tracing, self.side)
        for first, *rest in (list(each) for _, each in groupby(roots, self.side.__getitem__)):
            if len(rest) >= MOST_ON_ONE_SUBJECT and not is_stated(self.items.claim[first]):
                self.mixed.add(int(self.side[first]))
        groups = self._groups(tracing, roots)
        links: list[NewLink] = []
        for _, listed in groupby(groups, lambda group: self.side[group.root]):
            side = list(listed)
            self._footings |= {group.root: footing_alone(group) for group in side}
            if LinkKind.CREDIT in ignore or len(side) < 2:
                continue
            if LinkKind.SOURCE in ignore:
                side = list(map(_without_works, side))
            links += self._tie(side, rank)
        return with_links(tracing, links) if links else tracing

    def footed(self, tracing: Tracing) -> Tracing:
        """The tracing with what each of its origins rests on."""
        roots = _roots(tracing, self.side)
        new = [root for root in roots if root not in self._footings]  # cut loose by an overrule
        self._footings |= {group.root: footing_alone(group) for group in self._groups(tracing, new)}
        footings = {root: found for root in roots if (found := self._footings[root]) is not UNSOURCED}
        copied = set(tracing.item[tracing.decisive & np.isin(tracing.kind, _COPIES)].tolist())
        joined = [row for row in self._footings if tracing.root[row] not in (row, NOBODY)]
        ruled = set(
            tracing.item[tracing.decisive & (tracing.kind == KINDS.index(LinkKind.OVERRULE))].tolist()
        )
        for row in sorted(joined, key=np.argsort(tracing.order).__getitem__):
            may_be_first = row in ruled or (row in copied and self.items.time[row] is None)
            if may_be_first and (found := self._footings[row]).basis is not Basis.UNSOURCED:
                footings.setdefault(int(tracing.root[row]), found)
        return replace(
            tracing,
            footings={r: self._noted(f) for r, f in footings.items() if f.basis is not Basis.UNSOURCED},
        )

    def _noted(self, footing: Footing) -> Footing:
        declared = None if footing.row is None else self.declared.get(footing.row)
        return footing._replace(note=declared.note) if declared else footing

    def _reposted(self, row: int) -> str:
        """The account whose post, outside the input, this row repeats."""
        declared = self.declared.get(row)
        return declared.source or "" if declared and declared.note.startswith(_A_REPOST) else ""

    def alone(self, row: int) -> ItemGroup:
        """One item, read as a group by itself."""
        self._read([row])
        return self._group(row, row)

    def warnings(self) -> list[str]:
        """Says how many groups may be unsourced only for their language."""
        silent = (root for root, found in self._footings.items() if found is UNSOURCED)
        if not (foreign := sum(not self.backings[root].english for root in silent)):
            return []
        return [
            f"credits and own evidence are read in English only, so {foreign:,} text{'s' * (foreign > 1)} in "
            "another language can show no basis but a link; a basis column can declare one"
        ]

    def _tie(self, side: Sequence[ItemGroup], rank: Ints) -> Iterator[NewLink]:
        mixed = self.side[side[0].root] in self.mixed
        rumours: list[tuple[int, str]] = []
        for origin in tie_by_credit([group for group in side if _can_tie(group)], mixed=mixed):
            origin.members.sort(key=lambda member: rank[member[0].root])
            groups = [group for group, _ in origin.members]
            if len(groups) > 1:
                yield from _links(origin)
                self._footings[groups[0].root] = footing_together(groups, origin.taken)
            if not mixed and groups[0].backing.rumour and self._footings[groups[0].root] is UNSOURCED:
                rumours.append((groups[0].root, groups[0].backing.rumour))
        # Those that say they pass on the rumour, and show no more, rest on that one thing.
        rumours.sort(key=lambda each: rank[each[0]])
        for root, words in rumours[1:]:
            yield NewLink(root, rumours[0][0], LinkKind.CREDIT, Details("rumour", "a rumour", words))

    def _groups(self, tracing: Tracing, roots: Sequence[int]) -> list[ItemGroup]:
        """Each group as its first, with what a few other members add."""
        self._read(roots)
        groups = {root: self._group(root, root) for root in roots}
        asked = self._other_members(tracing, groups)
        self._read(asked)
        for row, root in zip(asked, tracing.root[asked].tolist(), strict=True):
            backing = self.backings[row]
            if backing.grounds or backing.quotations or row in self.declared:
                groups[root] = _with_member(groups[root], self._group(root, row))
        return list(groups.values())

    def _other_members(self, tracing: Tracing, groups: Mapping[int, ItemGroup]) -> list[int]:
        """Those that may add to a group: any if it is undated; else no copy, and none if it has ground."""
        is_open, is_undated, is_copy = np.zeros((3, len(tracing.root) + 1), np.bool_)
        closed = {root for root, each in groups.items() if each.given or (each.dated and each.ground)}
        is_open[list(groups.keys() - closed)] = True
        is_undated[[root for root, each in groups.items() if not each.dated]] = True
        is_copy[tracing.item[tracing.decisive & np.isin(tracing.kind, _COPIES)]] = True
        rows = tracing.order[np.argsort(tracing.root[tracing.order], kind="stable")]
        roots = tracing.root[rows]
        rows = rows[is_open[roots] & (roots != rows) & (is_undated[roots] | ~is_copy[rows])]
        roots = tracing.root[rows]
        most = np.where(np.isin(self.side, list(self.mixed)), 1, MOST_READ)
        early = np.arange(len(rows)) - np.searchsorted(roots, roots) < most[roots]
        asked: list[int] = rows[(early & ~is_undated[roots]) | np.isin(rows, list(self.declared))].tolist()
        # Repeats of one text must not crowd out the others, or a further copy could change the count.
        undated = rows[is_undated[roots]].tolist()
        seen: dict[int, set[str]] = defaultdict(set)
        for row, root, text in zip(
            undated, roots[is_undated[roots]].tolist(), texts_of(self.items, undated), strict=True
        ):
            if len(texts := seen[root]) < most[root] and text not in texts:
                texts.add(text)
                asked.append(row)
        return asked

    def _read(self, rows: Iterable[int]) -> None:
        unread = [row for row in rows if row not in self.backings]
        claims, mixed = (
            map(self.items.claim.__getitem__, unread),
            np.isin(self.side[unread], list(self.mixed)),
        )
        texts = zip(
            texts_of(self.items, unread), claims, mixed.tolist(), map(self._reposted, unread), strict=True
        )
        jobs = iter(lambda: list(islice(texts, _TEXTS_A_JOB)), [])
        self.backings.update(zip(unread, chain.from_iterable(self.mapper(_backings, jobs)), strict=True))

    def _group(self, root: int, row: int) -> ItemGroup:
        items, backing = self.items, self.backings[row]
        names = self._names(row)
        declared = self.declared.get(row)
        if declared and declared.basis is Basis.CREDITED and declared.source:
            if not self._reposted(row):
                backing = Backing((Ground(How.REPORT, 1, "", (declared.source,), leads=True),))
        elif declared:
            backing = _NOTHING
        elif backing.grounds and names:
            backing = replace(
                backing, grounds=tuple(g for g in backing.grounds if not _is_own_link(g, names))
            )
        given = self._itself(row, names) or (None if backing.grounds else declared)
        signed = (declared.source if declared and given else None) or backing.outlet
        names = (*names, signed) if signed else names
        return ItemGroup(root, row, backing, items.time[root] is not None, names, signed, given)

    def _names(self, row: int) -> tuple[str, ...]:
        items = self.items
        names = [self.backings[row].outlet]
        if items.url[row] or items.publisher[row]:
            named = items.publisher[row] if publisher_key(items.publisher[row], "") else ""
            names += (named, publishing_site(items.url[row], items.publisher[row]) or "")
        if items.author[row] and party_key(items.author[row]):
            names.append(items.author[row])
        return tuple(dict.fromkeys(filter(None, names)))

    def _itself(self, row: int, names: Sequence[str]) -> Footing | None:
        """An item that is the paper, data set or filing, or that the claim's own subject published."""
        items = self.items
        if row in self.declared or not (items.url[row] or items.publisher[row]):
            return None
        if (key := source_key(items.url[row])) and is_primary(key):
            return Footing(Basis.OWN, key, (), row, items.url[row])
        publishers = (name for name in names if name != items.author[row])
        if party := next((name for name in publishers if is_named_in(name, items.claim[row])), None):
            return Footing(Basis.OWN, party, (), row, items.url[row] or items.publisher[row])
        return None


def _backings(texts: Sequence[tuple[str, str, bool, str]]) -> list[Backing]:
    return [
        repost_backing(text, reposted, claim, mixed=mixed)
        if reposted
        else read_backing(text, claim, mixed=mixed)
        for text, claim, mixed, reposted in texts
    ]


def _roots(tracing: Tracing, side: Ints) -> list[int]:
    """By side, earliest first."""
    rows = tracing.order[tracing.root[tracing.order] == tracing.order]
    roots: list[int] = rows[np.argsort(side[rows], kind="stable")].tolist()
    return roots


def _with_member(group: ItemGroup, member: ItemGroup) -> ItemGroup:
    """A member speaks for a group that shows nothing. With no dates, its credits can also tie the group."""
    if not (group.given or group.ground) and (member.given or member.ground):
        group, member = replace(member, names=(*group.names, *member.names)), group
    if group.dated or group.given:
        return group
    more = {replace(each, founds=False): member.row for each in member.backing.grounds if each.chain}
    backing = replace(
        group.backing,
        grounds=(*group.backing.grounds, *more),
        quotations=(*group.backing.quotations, *member.backing.quotations),
    )
    return replace(group, backing=backing, held_by={**more, **group.held_by})


def _can_tie(group: ItemGroup) -> bool:
    backing = group.backing
    return bool(
        group.names or backing.rumour or backing.quotations or any(ground.chain for ground in backing.grounds)
    )


def _without_works(group: ItemGroup) -> ItemGroup:
    grounds = tuple(ground for ground in group.backing.grounds if ground.how is not How.WORK)
    return replace(group, backing=replace(group.backing, grounds=grounds))


def _is_own_link(ground: Ground, names: Sequence[str]) -> bool:
    """A link to a site's own pages is no credit."""
    return ground.how is How.WORK and any(is_one_of(site, names) for site in ground.also)


def _links(origin: Tied) -> Iterator[NewLink]:
    """Each group to the first that has the same credit or quotation, or else to the origin's first."""
    (first, first_tie), *rest = origin.members
    holder = {first_tie.key or first_tie.quotation: first.root}
    for group, tie in rest:
        tie = tie if tie.key or tie.quotation else first_tie
        earlier = holder.setdefault(tie.key or tie.quotation, group.root)
        yield NewLink(group.root, first.root if earlier == group.root else earlier, LinkKind.CREDIT, tie)


_SIGNER, _FAILED = "\0signer", "failed"  # no reader gives a column this name
_VALUES_NAMED = 5


def declared_footings(items: Items) -> dict[int, Footing]:
    """By row, for those that declare a basis. The column outranks provenance, and may say `unsourced`.

    Footings with the same `source` rest on one party, whether it is credited or a declared root.
    """
    found = dict(_by_provenance(items))
    for row, cell, source in _stated(items):
        if read := _read(cell, source):
            repost = repost_in(cell)
            note = _A_REPOST + repost.account if repost else f"as declared in the column {BASIS}"
            found[row] = Footing(*read, row=row, note=note)
    return found


def basis_warnings(items: Items) -> list[str]:
    """The cells that declare nothing, though they are not blank."""
    unread = [cell for _, cell, source in _stated(items) if _read(cell, source) is None]
    strange = [cell for cell in unread if _basis_of(cell) is None]
    warnings = []
    if strange:
        values = sorted(set(strange))
        named = ", ".join(repr(value[:60]) for value in values[:_VALUES_NAMED])
        more = f" and {len(values) - _VALUES_NAMED:,} more" if values[_VALUES_NAMED:] else ""
        warnings.append(
            f"{BASIS} is not own, credited or unsourced in {len(strange):,} of {len(items):,} rows "
            f"({named}{more}), so they count as not declared"
        )
    if nameless := len(unread) - len(strange):
        warnings.append(
            f"{BASIS} is credited but names no party in {nameless:,} of {len(items):,} rows, so they count "
            f"as not declared; write 'credited: NAME', or give the name in a column {SOURCE}"
        )
    return warnings


def declaring_columns(items: Items) -> list[str]:
    """The extra columns that are read even where provenance is not asked for."""
    return spellings(items, [BASIS, SOURCE, *ROOT_COLUMNS])


def with_signers(items: Items, signers: Signers) -> Items:
    """The items with what checking their signatures found, in a column that follows them when rows go."""
    if not signers and _SIGNER not in items.extra:
        return items
    cells = [signers[row] or _FAILED if row in signers else "" for row in range(len(items))]
    return replace(items, extra={**items.extra, _SIGNER: cells})


def _stated(items: Items) -> Iterator[tuple[int, str, str]]:
    if spellings(items, [BASIS]):
        cells, sources = _column(items, BASIS), _column(items, SOURCE)
        yield from ((row, cells[row], sources[row]) for row in compress(count(), cells))


def _basis_of(cell: str) -> Basis | None:
    word = cell.partition(":")[0].strip().casefold()
    return Basis(word) if word in tuple(Basis) else None


def _read(cell: str, source: str) -> tuple[Basis, str | None] | None:
    if (basis := _basis_of(cell)) is None:
        return None
    repost = repost_in(cell)
    name = repost.account if repost else " ".join((cell.partition(":")[2].strip() or source).split())
    party = name if basis is not Basis.UNSOURCED and party_key(name) else None
    return None if basis is Basis.CREDITED and party is None else (basis, party)


def _by_provenance(items: Items) -> Iterator[tuple[int, Footing]]:
    if not items.extra:
        return
    signers = items.extra.get(_SIGNER) or [""] * len(items)
    is_party = cache(party_key)
    for row, (root, signer) in enumerate(zip(_declared_roots(items), signers, strict=True)):
        if signer == _FAILED:
            continue
        if root and is_party(root):
            yield row, Footing(Basis.OWN, root, row=row, note="whose provenance declares this root")
        elif signer:
            yield row, Footing(Basis.OWN, f"key {signer}", row=row, note="signed with this key")


def _declared_roots(items: Items) -> Sequence[str]:
    """A column such as `root_id` often holds a thread, so it names a root only beside a source and a hash."""
    plain, names = _column(items, *ROOT_COLUMNS), column_names(items)
    parts = [merged(items, names[name]) for name in (ROOT, "source_id", "artifact_hash")]
    return [sure or (cells[0] if all(cells) else "") for sure, *cells in zip(plain, *parts, strict=True)]


def _column(items: Items, *names: str) -> Sequence[str]:
    return merged(items, spellings(items, names))
