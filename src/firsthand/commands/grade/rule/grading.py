"""Grades items under a named rule."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from firsthand.columns import folded, named_column, one_spelling, only, regrouped
from firsthand.commands.grade.result import Grade, Particulars, Rule, Terms, claim_grades
from firsthand.commands.grade.rule import origins
from firsthand.commands.grade.rule.basis import Bases, basis_warnings, declared_footings, with_signers
from firsthand.commands.grade.rule.link_evidence import Reason
from firsthand.commands.grade.rule.provenance import Declarations, Signers, claim_names, find_roots
from firsthand.commands.grade.rule.quantities import read_quantities
from firsthand.commands.grade.rule.rewriting import LoadEncoder, compare_meaning, no_encoder, with_rewrites
from firsthand.commands.grade.rule.rings import RingSearch, ring_entries, with_acts
from firsthand.commands.grade.rule.totals import total_warnings
from firsthand.commands.grade.rule.tracing import Ints, NewLink, Tracing, values, with_links
from firsthand.commands.grade.rule.versions import LATEST, V3, VERSIONS, MeaningBudget
from firsthand.compat.v3 import rule
from firsthand.errors import InputError
from firsthand.model import Details, Flag, Items, LinkKind, Overrule, Progress, no_progress
from firsthand.parallel.work import Mapper, Runner
from firsthand.sources import SOURCES_VERSION
from firsthand.statistics.scores import provenance_completeness

Ruling = tuple[int, int, Overrule]
"""The earlier row, the later row, and what was ruled of them."""


def overruled(
    tracing: Tracing, ids: Sequence[str], group: Ints, overrules: Sequence[Overrule]
) -> tuple[Tracing, tuple[str, ...]]:
    """The tracing with the rulings honoured, and a warning for each that others make impossible.

    Pairs ruled apart are parted first and pairs ruled one are then joined, so a conflict lowers the count.
    """
    if not overrules:
        return tracing, ()
    forest = _Forest(tracing)
    rulings = list(_rulings(ids, 2 * group + tracing.against, forest.rank, overrules))
    apart = [ruling for ruling in rulings if not ruling[2].same]
    for ruling in apart:
        forest.part(ruling)
    forest.relink(apart)
    for ruling in rulings:
        if ruling[2].same:
            forest.join(ruling)
    warnings = (
        f"{ruling.a} and {ruling.b} were ruled apart, but other rulings join them, so they count as one"
        for a, b, ruling in apart
        if forest.top(a) == forest.top(b)
    )
    return forest.tracing(), tuple(dict.fromkeys(warnings))


def _rulings(ids: Sequence[str], side: Ints, rank: Ints, overrules: Sequence[Overrule]) -> Iterator[Ruling]:
    """The last ruling on each pair, wherever both are on one side of one claim."""
    latest = {frozenset((ruling.a, ruling.b)): ruling for ruling in overrules if ruling.a != ruling.b}
    named = frozenset().union(*latest)
    rows: dict[str, dict[int, int]] = defaultdict(dict)
    for row, item_id in enumerate(ids):
        if item_id in named:
            rows[item_id][int(side[row])] = row
    for ruling in latest.values():
        for on in sorted(rows[ruling.a].keys() & rows[ruling.b].keys()):
            a, b = rows[ruling.a][on], rows[ruling.b][on]
            yield (a, b, ruling) if rank[a] < rank[b] else (b, a, ruling)


class _Forest:
    """The decisive links as a parent for each row."""

    def __init__(self, found: Tracing) -> None:
        self._found = found
        self.rank = np.argsort(found.order)
        self._explains = np.ones(len(self.rank), np.bool_) if found.explains is None else found.explains
        self._parent = np.arange(len(self.rank))
        self._parent[found.item[found.decisive]] = found.earlier[found.decisive]
        self._decisive = found.decisive.copy()
        self._cut: list[int] = []
        self._struck: dict[int, Overrule] = {}
        self._added: list[Ruling] = []

    def top(self, row: int) -> int:
        return self._path(row)[-1]

    def part(self, ruling: Ruling) -> None:
        """Cut the later item loose, with its own echoes, unless the other is one of those."""
        a, b, overrule = ruling
        above = self._path(a)
        if above[-1] != self.top(b):
            return
        row = a if b in above else b
        (link,) = np.flatnonzero((self._found.item == row) & self._decisive).tolist()
        self._decisive[link], self._parent[row], self._struck[link] = False, row, overrule
        self._cut.append(row)

    def relink(self, apart: Sequence[Ruling]) -> None:
        """An item cut loose follows its strongest link that no ruling forbids."""
        found = self._found
        for row in sorted(self._cut, key=lambda row: self.rank[row]):
            links = np.flatnonzero(found.item == row)
            for link in links[np.lexsort((self.rank[found.earlier[links]], found.kind[links]))].tolist():
                tops = {row, self.top(int(found.earlier[link]))}
                if link in self._struck or len(tops) == 1:
                    continue
                if against := [ruling for a, b, ruling in apart if {self.top(a), self.top(b)} == tops]:
                    self._struck[link] = against[0]
                else:
                    self._decisive[link], self._parent[row] = True, found.earlier[link]
                    break

    def join(self, ruling: Ruling) -> None:
        """Hang the later of the two origins from the other's item. An unknown item hangs from a known one."""
        a, b, overrule = ruling
        kept, moved = sorted(
            (a, b), key=lambda row: (not self._explains[self.top(row)], self.rank[self.top(row)])
        )
        if self.top(a) != self.top(b) and self._explains[self.top(kept)]:
            self._added.append((kept, self.top(moved), overrule))
            self._parent[self.top(moved)] = kept

    def tracing(self) -> Tracing:
        parted = replace(self._found, decisive=self._decisive, reasons=self._reasons)
        added = [NewLink(b, a, LinkKind.OVERRULE, Details(ruling=ruling)) for a, b, ruling in self._added]
        return with_links(parted, added)

    def _reasons(self, links: Ints, mapper: Mapper) -> Iterator[Reason]:
        for link, (details, flags) in zip(values(links), self._found.reasons(links, mapper), strict=True):
            if link in self._struck:
                yield details._replace(ruling=self._struck[link]), (*flags, Flag.OVERRULED)
            else:
                yield details, flags

    def _path(self, row: int) -> list[int]:
        path = [row]
        while (above := int(self._parent[path[-1]])) != path[-1]:
            path.append(above)
        return path


RuleName = Literal["origins", "v3"]
_UNSIGNED: Signers = {}


def choose_rule(name: str, ignore: Iterable[LinkKind | str] = (), version: int | None = None) -> Rule:
    """The rule that a user means by this name, less these kinds of link; by default its latest version."""
    if name not in get_args(RuleName):
        raise InputError(f"there is no rule {name!r}", hint=f"Use one of: {', '.join(get_args(RuleName))}.")
    ignored = {str(kind).lower() for kind in ([ignore] if isinstance(ignore, str) else ignore)}
    if strange := ignored - set(LinkKind):
        raise InputError(
            f"there is no link kind {min(strange)!r}", hint=f"Use one of: {', '.join(LinkKind)}."
        )
    kinds = tuple(kind for kind in LinkKind if kind in ignored)
    latest = LATEST[name]
    if version is not None and (latest.id, version) not in VERSIONS:
        known = ", ".join(str(number) for rule_id, number in VERSIONS if rule_id == latest.id)
        raise InputError(f"the rule {name} has no version {version}", hint=f"Use one of: {known}.")
    return Rule(latest.id, version or latest.version, None if latest is V3 else SOURCES_VERSION, kinds)


def grade_items(
    items: Items,
    terms: Terms,
    progress: Progress = no_progress,
    signers: Signers = _UNSIGNED,
    rings: RingSearch | None = None,
    runner: Runner | None = None,
    encoder: LoadEncoder = no_encoder,
    mapper: Mapper = map,
) -> Grade:
    """Group the items by claim and find each claim's origins.

    `signers` is what checking signatures found, and `rings` what looking for rings did. The `runner` and
    the `mapper` never change the result; texts that are a `Spread` bring their own runner. The `encoder` is
    loaded only if there is meaning to compare, and `terms` does not already record it.
    """
    traced, particulars, notes = _particulars(with_signers(items, signers), terms, signers)
    if terms.rule.settings.needs_basis:
        notes += basis_warnings(traced)
    names = sorted(particulars.roots or set(traced.claim))
    numbers = {name: number for number, name in enumerate(names)}
    group = np.fromiter(map(numbers.__getitem__, traced.claim), np.int64, len(traced))
    ignore = frozenset(terms.rule.ignore)
    bases = None
    if terms.rule.settings is V3:
        tracing = rule.trace(traced, group, ignore, progress, runner=runner)
    else:
        valued = [row for row, figure in enumerate(particulars.figures or ()) if figure]
        declared = declared_footings(traced) if terms.rule.settings.needs_basis else {}
        known = {LinkKind.RING: ring_entries(traced.author, traced.claim, rings.found if rings else ())}
        tracing = origins.trace(
            traced, group, terms.rule.settings, ignore, progress, known, [*valued, *declared], runner=runner
        )
        if terms.rule.settings.needs_basis:
            progress("reading credits", 0, None)
            bases = Bases(traced, 2 * group + tracing.against, declared, mapper=mapper)
            tracing = bases.tied(tracing, ignore)
    tracing = with_acts(tracing, rings.found if rings else ())
    if terms.rule.settings.compares_meaning and LinkKind.REWRITE not in ignore:
        meaning = terms.meaning or compare_meaning(tracing, traced, group, encoder, progress, MeaningBudget())
        terms, tracing = replace(terms, meaning=meaning), with_rewrites(tracing, traced, meaning)
    overrules = () if LinkKind.OVERRULE in ignore else terms.overrules
    tracing, warnings = overruled(tracing, traced.id, group, overrules)
    if bases is not None:
        tracing = bases.footed(tracing)
        notes += bases.warnings()
    particulars = replace(particulars, sees_variation=terms.rule.settings.sees_variation)
    claims = claim_grades(names, group, traced, tracing, particulars)
    return Grade(terms, claims, items, (*notes, *(rings.warnings if rings else ()), *warnings), rings=rings)


def emptied_claims(items: Items, gone: Items, terms: Terms, only_claim: str | None = None) -> list[str]:
    """The claims of the retracted items `gone` that none of `items` speaks for."""
    if not len(gone):
        return []
    names = [*items.claim, *gone.claim]
    if terms.require_provenance:
        names = claim_names(names, [*Declarations.of(items).keys(), *Declarations.of(gone).keys()])
    standing = set(map(folded, set(names[: len(items)])))
    wanted = (
        name
        for name, own in zip(names[len(items) :], gone.claim, strict=True)
        if folded(name) not in standing and (only_claim is None or folded(own) == folded(only_claim))
    )
    return sorted(set(one_spelling(list(wanted))))


def _particulars(items: Items, terms: Terms, signers: Signers) -> tuple[Items, Particulars, list[str]]:
    """The items that are left to trace, their figures and provenance, and warnings."""
    if not terms.reads_provenance:
        return items, Particulars(), []
    declared = Declarations.of(items)
    roots = None
    if terms.require_provenance:
        records, keys = [declared.record(row, signers) for row in range(len(items))], declared.keys()
        if any(keys):
            items = regrouped(items, claim_names(items.claim, keys))
        roots = find_roots(items, records, keys, signers)
        gone = {
            (claim, each.item) for claim in roots for each in roots[claim].attestations if not each.stands
        }
        rows = [row for row, name in enumerate(zip(items.claim, items.id, strict=True)) if name not in gone]
        items, stated = only(items, rows), [records[row].provenance for row in rows]
    else:
        stated = [declared.provenance(row, signers.get(row) is not None) for row in range(len(items))]
    completeness = [
        provenance_completeness(each if each.source_id else replace(each, source_id=url))
        for each, url in zip(stated, items.url, strict=True)
    ]
    if terms.value is None:
        return items, Particulars(None, completeness, roots), []
    figures, warnings = read_quantities(items, named_column(items, terms.value), terms.rule.settings.reading)
    return items, Particulars(figures, completeness, roots), [*warnings, *total_warnings(items, figures)]
