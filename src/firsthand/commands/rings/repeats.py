"""Finds accounts that come back to one object together, burst after burst.

The tests of pairs and groups see only an author's first event on an object. Here every visit counts, and a
group must beat two kinds of chance: the clock, by which its members could have come at any hour, and the
object's own pace, by which anyone who comes often meets somebody.

1. Two authors meet when their visits open within the window of each other.
2. A pair with enough meetings is tested against the clock, under the Benjamini-Hochberg rule.
3. An accepted pair's surprise is -ln of the chance of its meetings at the object's own pace. Its tie is kept
   if that is strong, or if they meet on half of the busier one's visits. Groups are the connected parts.
4. A group's evidence is its ties' surprises, for an average member. It must reach ln(1 / fdr) and the best on
   any object in each shuffle. Where three or more meet on half of their visits, their meetings are added and
   only their own object's shuffles are compared. No error rate is guaranteed for groups.

A few accounts that have an object to themselves, and each skip some bursts, meet about as often as in the
best shuffles, which keep the bursts. They are often missed; a lower bar would find rings in shuffled logs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from firsthand.commands.rings.groups import components, strong
from firsthand.commands.rings.model import FEWEST_BURSTS, Edges, Floats, Ints, Risk, Settings, time_step_s
from firsthand.commands.rings.pairs import discoveries
from firsthand.commands.rings.sweep import Timeline, capped, starts_of
from firsthand.commands.rings.ties import Null, shuffles_for, surprise
from firsthand.model import Progress

_PAUSE_WINDOWS = 10  # an author's event after so long a pause opens a new visit
_SHORTEST_PAUSE_S = 600
_HALF_A_WAKING_DAY_S = 6 * 3_600
_LARGEST_P = 0.05


@dataclass(frozen=True, slots=True)
class Repeaters:
    """Authors who met in separate bursts on one object, beyond chance."""

    authors: Ints
    evidence: float
    risk: Risk


@dataclass(frozen=True, slots=True)
class _Search:
    """What one deal of the times shows. A visitor is one author on one object."""

    ties: Edges  # the pairs of visitors that beat the clock, weighted by their meetings
    visits: Ints  # by visitor
    group: Ints  # by visitor, or -1
    surprises: Floats  # by group, for an average member
    evidence: Floats  # those and its meetings, since none is a surprise where a group fills its object
    object: Ints  # by group
    caps: list[str]


def find_repeaters(
    line: Timeline, settings: Settings, progress: Progress
) -> tuple[list[Repeaters], list[str]]:
    """The groups, greatest evidence first, and the limits reached. An author may be in several."""
    line, author, tested = _by_visitor(line)
    if not tested:
        return [], []
    # Times that are rounded to the minute or the day meet more often than the window alone would have it.
    reach_s = line.window_s + (time_step_s(line.time) or 1) / 2
    found = _search(line, reach_s, tested, settings.fdr)
    if not len(found.evidence):
        return [], found.caps

    shuffles, random = shuffles_for(line), np.random.PCG64(settings.seed)
    best_here, best_anywhere = np.zeros((shuffles, len(found.object))), np.zeros(shuffles)
    for done in range(shuffles):
        progress("shuffling repeats", done, shuffles)
        dealt = _search(replace(line.shuffled(random), runs=shuffles), reach_s, tested, settings.fdr)
        best = np.zeros(len(line.events.objects))
        np.maximum.at(best, dealt.object, dealt.evidence)
        best_here[done], best_anywhere[done] = best[found.object], dealt.surprises.max(initial=0)

    accepted, searched = [], "group that meets in repeated bursts"
    anywhere = Null(best_anywhere.tolist(), "the times inside each object", searched)
    for number, (members, is_habit) in enumerate(_members(found)):
        here = Null(best_here[:, number].tolist(), "the times inside its object", searched)
        # People who each come once a day meet more often than in a shuffle, so meetings alone need a habit.
        null, scores = (here, found.evidence) if is_habit else (anywhere, found.surprises)
        evidence = float(scores[number])
        if not is_habit and np.exp(-evidence) > settings.fdr:
            continue  # the shuffles often show no group at all, and then any evidence would beat them
        risk = null.risk(evidence)
        # A few accounts that have an object to themselves are now and then dealt just as they were.
        if evidence >= max(null.best) and (risk.p or 1) <= _LARGEST_P:
            accepted.append(Repeaters(author[members], evidence, risk))
    return sorted(accepted, key=lambda each: -each.evidence), [*found.caps, *anywhere.caps]


def _by_visitor(line: Timeline) -> tuple[Timeline, Ints, int]:
    """The objects that two authors or more keep acting on, with visitors in place of authors.

    Also gives each visitor's author, and the number of pairs who act often enough to be tested.
    """
    authors = max(len(line.events.authors), 1)
    keys, events = np.unique(line.object * authors + line.author, return_counts=True)
    regulars = np.bincount(keys // authors, events >= FEWEST_BURSTS).astype(np.int64)
    line = line.only(regulars[line.object] >= 2)
    keys, visitor = np.unique(line.object * authors + line.author, return_inverse=True)
    names = [line.events.authors[each] for each in (keys % authors).tolist()]
    line = replace(line, events=replace(line.events, authors=names), author=visitor)
    return line, keys % authors, int(regulars @ (regulars - 1)) // 2


def _search(line: Timeline, reach_s: float, tested: int, fdr: float) -> _Search:
    visitors = len(line.events.authors)
    object_of = np.zeros(visitors, np.int64)
    object_of[line.author] = line.object
    pause_s = max(_PAUSE_WINDOWS * line.window_s, _SHORTEST_PAUSE_S)
    line = replace(line.only(_opens_a_visit(line, pause_s)), runs=line.runs)
    visits = np.bincount(line.author, minlength=visitors)
    regulars = replace(line.only(visits[line.author] >= FEWEST_BURSTS), runs=line.runs)
    _, met, caps = capped(regulars, FEWEST_BURSTS, one_way=True)
    swap = visits[met.source] > visits[met.target]
    rarer, busier = np.where(swap, met.target, met.source), np.where(swap, met.source, met.target)
    meetings = met.weight.astype(np.int64)

    around_s = max(_HALF_A_WAKING_DAY_S, 2 * pause_s)
    rate = _visits_around(line, around_s) / visits
    by_clock = (np.maximum(rate[rarer], rate[busier]) * reach_s / around_s).clip(max=1)
    at = discoveries(_at_least(meetings, visits[rarer], by_clock), tested, fdr)
    rarer, busier, meetings = rarer[at], busier[at], meetings[at]

    company = np.bincount(line.author, line.high - line.low - 1, visitors)[rarer] / visits[rarer]
    others = np.bincount(line.object)[object_of[rarer]] - visits[rarer]
    by_pace = (visits[busier] * company / others).clip(max=1)
    weighed = Edges(met.names, rarer, busier, surprise(_at_least(meetings, visits[rarer], by_pace)))
    kept = strong(weighed) | (2 * meetings >= visits[busier])
    group = components(weighed, kept)
    size = np.bincount(group[group >= 0])
    # Rounded, so that equal deals are equal whatever the order of the sum.
    surprises, evidence = (
        (2 * np.bincount(group[rarer[kept]], each[kept], len(size)) / size).round(6)
        for each in (weighed.weight, weighed.weight + meetings)
    )
    objects = np.zeros(len(size), np.int64)
    objects[group[group >= 0]] = object_of[group >= 0]
    return _Search(replace(weighed, weight=meetings), visits, group, surprises, evidence, objects, caps)


def _at_least(meetings: Ints, visits: Ints, chance: Floats) -> Floats:
    from scipy.special import bdtrc

    return np.asarray(bdtrc(meetings - 1, visits, chance), np.float64)


def _opens_a_visit(line: Timeline, pause_s: float) -> NDArray[np.bool_]:
    _, at = line.by_author()
    opens = np.ones(len(at), bool)
    opens[at[1:]] = (np.diff(line.author[at]) != 0) | (np.diff(line.time[at]) > pause_s)
    return opens


def _visits_around(line: Timeline, around_s: float) -> Floats:
    """By visitor, the sum over its visits of how many of them are at most this far away."""
    _, at = line.by_author()
    place = line.author[at] * (np.ptp(line.time) + 2 * around_s) + (line.time[at] - line.time.min())
    near = np.searchsorted(place, place + around_s, "right") - np.searchsorted(place, place - around_s)
    return np.asarray(np.bincount(line.author[at], near, len(line.events.authors)), np.float64)


def _members(found: _Search) -> Iterator[tuple[Ints, bool]]:
    """Each group's visitors, and whether they are three or more who meet on half of their visits.

    A visitor with no strong tie joins a group if it meets one member on half of its own visits.
    """
    ties, group, count = found.ties, found.group.copy(), len(found.evidence)
    inside = (group[ties.source] >= 0) & (group[ties.source] == group[ties.target])
    met, could = (
        np.bincount(group[ties.source[inside]], each[inside], count)
        for each in (ties.weight, found.visits[ties.source])
    )
    for mine, theirs in ((ties.source, ties.target), (ties.target, ties.source)):
        joins = (found.group[mine] < 0) & (2 * ties.weight >= found.visits[mine])
        np.maximum.at(group, mine[joins], found.group[theirs[joins]])
    size = np.bincount(group + 1, minlength=count + 1)[1:]  # a log holds too many pairs to judge each alone
    members = np.split(np.argsort(group, kind="stable"), starts_of(group + 1, count + 1)[1:-1])[1:]
    return zip(members, ((2 * met >= could) & (size > 2)).tolist(), strict=True)
