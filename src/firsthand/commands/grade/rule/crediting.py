"""`credit` links of version 2: which groups rest on one party, with credits followed to their end.

Groups are taken one at a time, dated ones in their order, and each joins at most one origin. So a group that
credits two origins leaves them apart. Only a chain that a text spells out ("B, citing C") can join two.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from firsthand.commands.grade.rule.backing import Backing, Ground, How, quotation_keys
from firsthand.commands.grade.rule.tracing import Footing
from firsthand.model import Details
from firsthand.text.parties import name_keys

SUBJECT_SHARE = 0.3  # of the shorter opening, which two articles on one subject have in common
NEARLY = 0.7  # a group on firm ground joins another origin only by a credit this near to it in weight


@dataclass(frozen=True, slots=True)
class ItemGroup:
    """Items that other links have joined, read as the member that speaks for them."""

    root: int
    row: int
    backing: Backing
    dated: bool
    names: tuple[str, ...] = ()  # whose story it is: its dateline's outlet, publisher, site or author
    signed: str = ""  # the one of those that it gives itself, in a dateline or as its declared root
    given: Footing | None = None  # where it is the work or party itself, or the input says what it rests on
    held_by: Mapping[Ground, int] = field(default_factory=dict)  # the grounds that are other members'

    @property
    def ground(self) -> Ground | None:
        """The weightiest that can make an origin, and one with a name before one without."""
        able = (ground for ground in self.backing.grounds if ground.founds)
        return min(able, key=lambda ground: ground.how is How.OFFICE, default=None)


@dataclass(slots=True, eq=False)
class Tied:
    """Groups that are one origin. `ground` is the one that its first two have in common."""

    ground: Ground | None
    members: list[tuple[ItemGroup, Details]] = field(default_factory=list)  # each with what ties it
    taken: set[Ground] = field(default_factory=set)  # the grounds by which groups have joined
    merged_into: "Tied | None" = None

    def top(self) -> "Tied":
        origin = self
        while origin.merged_into:
            origin = origin.merged_into
        return origin


def tie_by_credit(groups: Sequence[ItemGroup], *, mixed: bool) -> list[Tied]:
    """Sort one side's groups, given earliest first, into origins.

    In a `mixed` pile, on many subjects, only the credit that leads a text ties it.
    """
    side = _Side(mixed)
    undated = [group for group in groups if not group.dated]
    credited: Counter[str] = Counter()
    for group in undated:
        for ground in group.backing.grounds:
            credited.update(dict.fromkeys(_all_keys(_source(ground)), int(100 * ground.weight)))

    def standing(group: ItemGroup) -> int:
        return max((credited[key] for key in _all_keys(_source(group.ground))), default=0)

    # With no dates, the sources that are credited most make their origins first.
    for group in (
        *(each for each in groups if each.dated),
        *sorted(undated, key=lambda each: -standing(each)),
    ):
        side.add(group)
    for group in undated:
        side.doubt(group)
    return [origin for origin in side.origins if not origin.merged_into]


def is_one_of(name: str, others: Iterable[str]) -> bool:
    full, short = name_keys(name)
    return any(full & (keys | shorter) or short & keys for keys, shorter in map(name_keys, others))


def _all_keys(names: Iterable[str]) -> set[str]:
    return {key for name in names for key in name_keys(name)[0]}


def _source(ground: Ground | None) -> tuple[str, ...]:
    return (*ground.chain[:1], *ground.also) if ground else ()


def _is_an_outlet(ground: Ground) -> bool:
    return ground.how in (How.REPORT, How.SOURCES) and not ground.made


def _reworded(keys: Sequence[str]) -> list[str]:
    """A short quotation with any one word left open, since each relay may translate it in its own way."""
    said = keys[0].split() if len(keys) == 1 else []
    return [" ".join([*said[:at], "*", *said[at + 1 :]]) for at in range(len(said))]


def _ties_a_pile(group: ItemGroup, ground: Ground) -> bool:
    """An article's speaker may be speaking on anything, and to any number of reporters."""
    return ground.leads and not (group.backing.subject and ground.how is How.STATEMENT and not ground.made)


def _is_firm(ground: Ground | None) -> bool:
    """Whether it shows where the word started, as "X reported" does not."""
    return ground is not None and ground.how in (How.WITNESS, How.SOURCES)


class _Index:
    """Origins by name. Until a second group joins an origin, any of its first's credits may lead to it."""

    def __init__(self) -> None:
        self._entries: dict[tuple[bool, str], list[tuple[Tied, Ground | None]]] = {}

    def add(self, names: Iterable[str], origin: Tied, ground: Ground | None = None) -> None:
        for full, short in map(name_keys, names):
            for key in (*((True, key) for key in full), *((False, key) for key in short)):
                entries = self._open(key)
                if not any(known.top() is origin for known, _ in entries[-1:]) and len(entries) < 8:
                    self._entries[key] = [*entries, (origin, ground)]

    def find(self, names: Iterable[str]) -> Iterator[tuple[Tied, Ground | None]]:
        for full, short in map(name_keys, names):
            for key in (
                *((True, key) for key in sorted(full | short)),
                *((False, key) for key in sorted(full)),
            ):
                yield from ((origin.top(), ground) for origin, ground in self._open(key))

    def _open(self, key: tuple[bool, str]) -> list[tuple[Tied, Ground | None]]:
        entries = self._entries.get(key, ())
        return [
            (origin, by) for origin, by in entries if by is None or not origin.taken or by in origin.taken
        ]


class _Side:
    """The origins on one side of one claim, as its groups arrive."""

    def __init__(self, mixed: bool) -> None:
        self.origins: list[Tied] = []
        self._is_mixed = mixed
        self._sources, self._relays, self._owners = _Index(), _Index(), _Index()
        self._quoted: dict[str, Tied] = {}
        self._home: dict[int, Tied] = {}

    def add(self, group: ItemGroup) -> None:
        grounds = self._tying(group)
        ties = (each for each in self._ties(group, grounds) if self._is_on_subject(each[0], group))
        if found := next(ties, None):
            origin, met, ground, tie = found
            self._settle(origin, met)
            origin.members.append((group, tie))
            if ground:
                self._follow(origin, ground)
            if ground and _source(origin.ground) and is_one_of(_source(origin.ground)[0], group.names):
                self._join_source(origin, ground)
        else:
            origin = Tied(group.ground, [(group, _tie(group.ground))])
            self.origins.append(origin)
            for ground in grounds:
                # An outlet that two stories credit, however far down, is more than the background of one.
                if ground.founds or _is_an_outlet(ground):
                    self._lead_to(origin, ground)
        self._home[group.root] = origin
        self._owners.add(group.names, origin)
        for key, _ in self._quotations(group):
            self._quoted.setdefault(key, origin)

    def doubt(self, group: ItemGroup) -> None:
        """With no dates, an origin that is only a relay joins one that a chain or a quotation leads to."""
        for ground in () if self._is_mixed else self._tying(group):
            for origin, _ in list(self._sources.find(_source(ground)))[:1]:
                self._merge_relays(origin, ground)
        for key, quotation in self._quotations(group):
            pair = self._home[group.root].top(), self._quoted[key].top()
            weaker, stronger = sorted(
                pair, key=lambda each: (bool(_source(each.ground)), _is_firm(each.ground), len(each.members))
            )
            is_relay = not (weaker.ground and weaker.ground.chain) or weaker.ground.how is How.REPORT
            if (
                weaker is not stronger
                and is_relay
                and not any(each.dated or each.given for each, _ in weaker.members)
            ):
                weaker.members[0] = (weaker.members[0][0], Details(quotation=quotation))
                self._merge(weaker, stronger)

    def _is_on_subject(self, origin: Tied, group: ItemGroup) -> bool:
        """One outlet is credited for many stories, so in a mixed pile two articles must be on one."""
        ours, theirs = group.backing.subject, origin.members[0][0].backing.subject
        return not self._is_mixed or len({*ours} & {*theirs}) >= SUBJECT_SHARE * min(len(ours), len(theirs))

    def _tying(self, group: ItemGroup) -> list[Ground]:
        """The credits by which a group can be one with another."""
        best = group.ground
        least = NEARLY * best.weight if best and _is_firm(best) else 0
        if group.given or (best and best.how is How.WITNESS):
            return []
        named = [ground for ground in group.backing.grounds if ground.chain and ground.weight >= least]
        named = [each for each in named if not least or each is best or _is_an_outlet(each)]
        return [ground for ground in named if _ties_a_pile(group, ground)] if self._is_mixed else named

    def _quotations(self, group: ItemGroup) -> Iterator[tuple[str, str]]:
        if not self._is_mixed and not group.given and not (group.ground and group.ground.how is How.WITNESS):
            is_relay = group.ground is not None and group.ground.how is How.REPORT and not group.ground.made
            for each in group.backing.quotations:
                keys = quotation_keys(each)
                yield from ((key, each) for key in (*keys, *(_reworded(keys) if is_relay else ())))

    def _ties(
        self, group: ItemGroup, grounds: Sequence[Ground]
    ) -> Iterator[tuple[Tied, Ground | None, Ground | None, Details]]:
        """What a group may join, best first, with the origin's ground, its own, and the evidence."""
        for name in group.names:
            for origin, met in (*self._sources.find([name]), *self._relays.find([name])):
                if met is origin.ground or origin.taken:
                    yield origin, met, group.ground, Details(key=name.casefold(), name=name)
        for origin, _ in self._owners.find(filter(None, [group.signed])):
            yield origin, None, group.ground, Details(key=group.signed.casefold(), name=group.signed)
        for ground in grounds:
            names = _source(ground)
            found = [*self._sources.find(names), *self._owners.find(names), *self._behind(ground.chain[1:])]
            if ground.how is not How.STATEMENT:
                found += self._relays.find(names)
            yield from ((origin, met, ground, _tie(ground)) for origin, met in found)
        if not (group.ground and group.ground.chain and _is_firm(group.ground)):
            for key, quotation in self._quotations(group):
                if key in self._quoted:
                    yield self._quoted[key].top(), None, group.ground, Details(quotation=quotation)

    def _behind(self, relays: Sequence[str]) -> Iterator[tuple[Tied, Ground | None]]:
        """The origins that rest on one of these outlets, and know nothing of that outlet's own source."""
        for origin, met in self._sources.find(relays):
            if met and met.how is not How.STATEMENT and (met is origin.ground or not origin.taken):
                yield origin, met

    def _settle(self, origin: Tied, met: Ground | None) -> None:
        """The credit by which the second group joins is the one that the origin rests on."""
        if not origin.taken and (ground := met or origin.ground):
            origin.ground = ground
            origin.members[0] = (origin.members[0][0], _tie(ground))
            origin.taken.add(ground)

    def _follow(self, origin: Tied, ground: Ground) -> None:
        """Take in the credit by which a group has joined, and the origins that it shows to be only relays."""
        if not _source(origin.ground) or (_is_firm(ground) and not _is_firm(origin.ground)):
            origin.ground = ground if ground.chain or not origin.ground else origin.ground
        self._merge_relays(origin, ground)
        origin.taken.add(ground)
        if not self._is_mixed or ground.leads:
            self._lead_to(origin, ground)

    def _join_source(self, origin: Tied, ground: Ground) -> None:
        """The credited outlet's own story has come, and credits another origin in its turn."""
        for source, met in list(self._sources.find(_source(ground))):
            if source is not origin.top() and met is source.ground and not self._is_mixed:
                self._merge(origin.top(), source)
                return

    def _merge_relays(self, origin: Tied, ground: Ground) -> None:
        for other, met in list(self._behind(ground.chain[1:])):
            is_relay = met is other.ground and not _is_firm(met)
            if other.top() is not origin and is_relay and self._is_on_subject(other, origin.members[0][0]):
                self._merge(other.top(), origin)

    def _lead_to(self, origin: Tied, ground: Ground) -> None:
        self._sources.add(_source(ground), origin, ground)
        self._relays.add(ground.chain[1:], origin, ground)

    def _merge(self, origin: Tied, into: Tied) -> None:
        self._settle(origin, None)
        self._settle(into, None)
        origin.merged_into = into
        into.members += origin.members
        into.taken |= origin.taken
        into.ground = into.ground or origin.ground


def _tie(ground: Ground | None) -> Details:
    if ground is None or not ground.chain:
        return Details()
    return Details(key=ground.chain[0].casefold(), name=ground.chain[0], words=ground.words)
