"""Rings in words, for the terminal and the page. Acting together shows dependence, never intent."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from firsthand.commands.rings.model import Occasion, Ring, Risk, Wider
from firsthand.commands.rings.report.figures import heaviest
from firsthand.commands.rings.run import Coordination
from firsthand.render.text import Screen, Tone, counted, moment, one_line, timestamp

if TYPE_CHECKING:
    from firsthand.commands.rings.periods import GrowingGroup, PeriodChange

_WEAK_P = 0.05
_LEFT_OUT = {
    "no_author": "with no author",
    "no_object": "with nothing acted on",
    "no_time": "with no usable time",
    "no_weight": "with no weight",
    "repeated_id": "with the id of an earlier message",
}


def headline(result: Coordination) -> str:
    if not result.events:
        return "Nothing could be tested: no row gave an event."
    if result.rings is None and result.change:
        return verdict(result.change)
    if result.rings is None:
        ties = counted(len(result.edges.source), "edge")
        return f"{ties} among {counted(result.authors, 'account')}, not tested against chance."
    if hint := wider_finding(result):
        return (
            f"No ring found among {counted(result.authors, 'account')} within "
            f"{seconds(result.settings.window_s)}; a wider window of {seconds(hint.window_s)} "
            f"shows {counted(len(hint.rings or ()), 'ring')}."
        )
    if not result.rings:
        return f"No ring found among {counted(result.authors, 'account')}."
    members = sum(len(ring.members) for ring in result.rings)
    if result.span is None:
        return (
            f"{counted(len(result.rings), 'group')}: {members:,} of {counted(result.authors, 'account')} "
            "pick the same objects. With no times, whether they act together is untested."
        )
    return (
        f"{counted(len(result.rings), 'ring')}: {members:,} of {counted(result.authors, 'account')} "
        "act together more often than chance allows."
    )


def scope(result: Coordination) -> str:
    """What was looked at."""
    what = f"{counted(result.events, 'event')} on {counted(result.objects, 'object')}"
    if result.form == "edges":
        what = f"An edge list of {counted(result.events, 'row')}"
    if result.change:
        what = f"Later period: {what[0].lower()}{what[1:]}"
    if result.span is None:
        return what + (
            "."
            if result.form == "edges" or not result.events
            else ", with no times: together means on the same object."
        )
    what += f", {moment(result.span[0])} to {moment(result.span[1])} UTC"
    if result.form == "edges":
        return f"{what}."
    return f"{what}. Together means on the same object within {seconds(result.settings.window_s)}."


def method(result: Coordination) -> str:
    if result.pairs is None or not result.events:
        return ""
    edges = counted(len(result.edges.source), "directed edge")
    if result.settings.min_weight > 1:
        edges += f" of weight {result.settings.min_weight} or more"
    tested, rate = counted(result.pairs_tested, "pair"), f"{result.settings.fdr * 100:g}%"
    if result.rings and not result.pairs:
        return (
            f"{edges}. {'The' if len(result.rings) == 1 else 'Each'} ring beats chance as a group, on the "
            "evidence of all its members together; that needs no single pair to stand out."
        )
    pairs = f"Of {tested} tested, {len(result.pairs):,} beat chance at a false discovery rate of {rate}"
    if result.pairs and not result.rings:
        pairs += ", but too narrowly to make a ring, which must also beat the shuffles"
    return f"{edges}. {pairs}."


def weight_meaning(result: Coordination) -> str:
    said = "Weight is how many of one account's events had one of the other's on the same object"
    if result.span is not None:
        said += f" within {seconds(result.settings.window_s)}; --window SECONDS changes that time"
    return f"{said}. Of a pair's two weights, the larger is shown. These pairs are no finding."


def wider_finding(result: Coordination) -> Wider | None:
    return next((each for each in result.wider if each.rings), None)


def wider(result: Coordination) -> list[str]:
    """What each wider window showed."""
    lines = []
    if empty := [seconds(each.window_s) for each in result.wider if each.rings == ()]:
        lines.append(f"A wider window of {' or '.join(empty)} shows no ring either.")
    if crowded := [seconds(each.window_s) for each in result.wider if each.rings is None]:
        lines.append(f"The log is too crowded to try {' or '.join(crowded)} unasked; --window does.")
    if hint := wider_finding(result):
        lines.append(
            f"What follows was found only within {seconds(hint.window_s)}, at a false discovery rate of "
            f"{hint.fdr * 100:.2g}% to allow for the extra tries. That is weaker evidence: people who keep "
            f"the same hours are that close too. --window {hint.window_s:g} gives its edges and pairs."
        )
    return lines + [f"At {seconds(each.window_s)}: {cap}" for each in result.wider for cap in each.caps]


def unseen(result: Coordination) -> list[str]:
    """Rows that were left out, times that are too coarse, and limits that were reached."""
    lines = []
    if result.left_out:
        why = ", ".join(f"{rows:,} {_LEFT_OUT[reason]}" for reason, rows in result.left_out.items())
        lines.append(f"Left out {sum(result.left_out.values()):,} of {counted(result.rows, 'row')}: {why}.")
    if result.time_step_s and result.time_step_s > result.settings.window_s:
        unit = {1: "second", 60: "minute", 3_600: "hour", 86_400: "day"}[result.time_step_s]
        lines.append(
            f"The times are no finer than the {unit}, so a window of {seconds(result.settings.window_s)} "
            f"only finds events with the same time. To go by shared objects alone, pass --column time="
        )
    return lines + [f"A limit was reached: {cap}" for cap in result.caps]


def caveat(result: Coordination) -> str:
    if result.rings is None and result.change:
        return (
            "Drawing together shows dependence, not intent: an honest community that forms does it too. "
            "Finding no group is no proof of independence."
        )
    if result.rings is None:
        return "An edge is no finding: busy accounts and popular objects make many by chance."
    if not result.rings and not wider_finding(result):
        return (
            "That is no proof of independence: accounts that act further apart than the window, on few "
            "objects, or on objects that nobody else touches cannot be told from chance."
        )
    if result.span is None:
        return (
            "Honest accounts with a common interest pick the same objects too, and only times can tell them "
            "from a ring. Accounts in no group are not shown to be independent."
        )
    return (
        "Acting together shows that accounts are not independent, not why: a newsroom's own pages do it too."
        " Accounts in no ring are not shown to be independent."
    )


def verdict(change: "PeriodChange") -> str:
    if change.flagged is None:
        return "The two periods could not be compared."
    if not change.groups:
        return "No group drew together more than chance allows between the two periods."
    said = []
    if grown := [group for group in change.groups if not _is_new(group)]:
        said.append(f"{_sizes(grown)} drew together more than chance allows.")
    if new := list(filter(_is_new, change.groups)):
        verb = "is" if len(new) == 1 else "are"
        said.append(f"{_sizes(new)} {verb} new in the later period, and closer than chance allows.")
    return " ".join(said)


def _is_new(group: "GrowingGroup") -> bool:
    """Whether no pair of its members was in the earlier period, so that no tie can be seen to have grown."""
    return len(group.members) - len(group.new_members) < 2


def _sizes(groups: list["GrowingGroup"]) -> str:
    members = sum(len(group.members) for group in groups)
    return f"{counted(len(groups), 'group')} of {counted(members, 'account')}"


def changes(change: "PeriodChange", most: int | None = None) -> list[tuple[str, str]]:
    """The groups that drew together, then how the graph as a whole changed, each line under a label."""
    lines = []
    for number, group in enumerate(change.groups, 1):
        names = some([one_line(name, 60) for name in group.members[:most]], len(group.members))
        shape = _figures(exclusivity=group.exclusivity, conductance=group.conductance)
        before = "" if _is_new(group) else f"{figure(group.density_before)} → "
        density = f"density {before}{figure(group.density_after)}"
        lines += [(f"group {number}", names), ("shape", f"{density} · {shape}")]
        if new := len(group.new_members):
            lines.append(("new", f"the earlier period lacks {new:,} of its {len(group.members):,} accounts"))
        if group.stake_covariance is not None:
            stakes = _figures(covariance=group.stake_covariance, acceleration=group.covariance_acceleration)
            lines.append(("stakes", stakes))
        lines.append(("risk", _risk(group.risk)))
    if not change.groups:
        lines.append(("risk", _risk(change.risk)))
    growth = "undefined" if change.eigenvalue_growth is None else f"{change.eigenvalue_growth:+,.0%}"
    eigenvalue = f"{figure(change.eigenvalue_before)} → {figure(change.eigenvalue_after)}"
    modularity = f"{figure(change.modularity_before)} → {figure(change.modularity_after)}"
    return [
        *lines,
        ("eigenvalue", f"{eigenvalue} · growth {growth}"),
        ("modularity", f"{modularity} · spike {figure(change.modularity_spike)}"),
        ("centrality", f"drift {figure(change.centrality_drift)}"),
        *(("undefined", why) for why in dict.fromkeys(change.undefined.values())),
    ]


def objects_of(ring: Ring) -> int:
    return len({occasion.object for occasion in ring.occasions})


def title(number: int, ring: Ring, hint: Wider | None = None) -> str:
    objects = counted(objects_of(ring), "object")
    if ring.occasions and not ring.occasions[0].times:
        return f"Group {number}: {counted(len(ring.members), 'account')} share {objects}"
    if len(ring.occasions) > objects_of(ring):
        objects += f", on {len(ring.occasions):,} occasions"
    if hint:
        objects += f" (wider window, {seconds(hint.window_s)})"
    return f"Ring {number}: {counted(len(ring.members), 'account')} act together on {objects}"


def facts(ring: Ring) -> list[tuple[str, str]]:
    """A ring's figures, each line under a label."""
    lines = []
    if timing := ring.timing:
        lead = "nobody is first more often than chance allows"
        if timing.leader is not None:
            occasions = counted(len(ring.occasions), "occasion")
            lead = f"{one_line(timing.leader, 60)}, first on {timing.first_on:,} of {occasions}"
            if timing.lag_s is not None:
                lead += f"; the others follow after a median of {seconds(timing.lag_s)}"
        rhythm = _figures(
            correlation=timing.correlation, phase_locking=timing.phase_locking, coherence=timing.coherence
        )
        lines += [("leads", lead), ("timing", rhythm)]
    shape = _figures(density=ring.density, exclusivity=ring.exclusivity, conductance=ring.conductance)
    lines += [("shape", shape), ("risk", _risk(ring.risk))]
    if ring.risk.p is not None and ring.risk.p > _WEAK_P:
        lines.append(("caution", "as a whole this group is within chance; only some of its pairs beat it"))
    return lines


def chance(risk: Risk) -> str:
    return "-" if risk.p is None else f"{risk.p:.2g}"


def _risk(risk: Risk) -> str:
    score = "not scored" if risk.score is None else f"score {risk.score:,.1f}"
    if risk.p is not None:
        score += f", p = {chance(risk)}"
    return f"{score} · {risk.reason}"


def fullest_first(ring: Ring) -> list[Occasion]:
    return sorted(ring.occasions, key=lambda each: -len(set(each.authors)))


def began(occasion: Occasion) -> str:
    return timestamp(occasion.times[0]).replace("T", " ").removesuffix("Z") if occasion.times else ""


def movers(occasion: Occasion, most: int) -> str:
    """Who acted, in order, each with the delay after the first."""
    names = [one_line(name, 40) for name in occasion.authors[:most]]
    for place, time in enumerate(occasion.times[1:most], 1):
        names[place] += f" +{seconds(time - occasion.times[0])}"
    return some(names, len(occasion.authors))


def some(names: list[str], of: int) -> str:
    return ", ".join(names) + (f" and {of - len(names):,} more" if of > len(names) else "")


def seconds(length_s: float) -> str:
    return f"{round(length_s, 1 if length_s >= 1 else 3):,.10g} s"


def figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:,.2f}"


def _figures(**values: float | None) -> str:
    return " · ".join(f"{name.replace('_', ' ')} {figure(value)}" for name, value in values.items())


_RINGS_LISTED = 15
_RINGS = 3
_MEMBERS = 12
_OCCASIONS = 3
_MOVERS = 4
_EDGES = 10


def rings_text(result: Coordination, screen: Screen, *, everything: bool = False) -> Iterator[str]:
    yield screen.line(headline(result), Tone.STRONG)
    yield screen.line(scope(result))
    if how := method(result):
        yield screen.line(how, Tone.QUIET)
    yield from (screen.line(line, Tone.WARNING) for line in unseen(result))
    if result.change:
        yield "\n"
        if result.rings is not None:
            yield screen.line(verdict(result.change), Tone.STRONG)
        lines = changes(result.change, None if everything else _MEMBERS)
        yield from (screen.line(line, lead=f"  {label:12}") for label, line in lines)
    yield from map(screen.line, wider(result))
    hint = wider_finding(result)
    rings = (hint or result).rings or ()
    if len(rings) > 1:
        yield "\n" + "".join(_overview("ring" if result.span else "group", rings, screen, everything))
    shown = rings if everything else rings[:_RINGS]
    for number, ring in enumerate(shown, 1):
        yield "\n" + "".join(_ring(title(number, ring, hint), ring, screen, everything))
    if more := len(rings) - len(shown):
        yield "\n" + screen.line(
            f"… and {counted(more, 'more ring' if result.span else 'more group')}; --all shows each in full.",
            Tone.QUIET,
        )
    if not rings and (edges := heaviest(result.edges, _EDGES)):
        yield "\n" + screen.line("Heaviest edges (--format csv lists all)", Tone.STRONG)
        for start, end, weight in edges:
            yield screen.line(f"{one_line(start, 50)} → {one_line(end, 50)}", lead=f"  {weight:>7,.7g}  ")
    yield "\n" + screen.line(caveat(result), Tone.QUIET)


def _overview(noun: str, rings: tuple[Ring, ...], screen: Screen, everything: bool) -> Iterator[str]:
    row = " {:>5}  {:>8}  {:>7}  {:>7}  {:>5}  ".format
    yield screen.line("members", Tone.QUIET, lead=row(noun, "accounts", "objects", "risk", "p"))
    for number, ring in enumerate(rings if everything else rings[:_RINGS_LISTED], 1):
        risk = "-" if ring.risk.score is None else f"{ring.risk.score:,.1f}"
        lead = row(number, f"{len(ring.members):,}", f"{objects_of(ring):,}", risk, chance(ring.risk))
        yield screen.line(one_line(", ".join(ring.members), screen.room(len(lead))), lead=lead)


def _ring(heading: str, ring: Ring, screen: Screen, everything: bool) -> Iterator[str]:
    yield screen.line(heading, Tone.STRONG)
    names = list(ring.members) if everything else [one_line(name, 40) for name in ring.members[:_MEMBERS]]
    yield screen.line(some(names, len(ring.members)), lead="  members  ")
    yield from (screen.line(line, lead=f"  {label:9}") for label, line in facts(ring))
    shown = ring.occasions if everything else fullest_first(ring)[:_OCCASIONS]
    for place, each in enumerate(shown):
        what = " · ".join(filter(None, [began(each), one_line(each.object, None if everything else 70)]))
        yield screen.line(what, lead=" " * 11 if place else "  events   ")
        yield screen.line(
            movers(each, len(each.authors) if everything else _MOVERS), Tone.QUIET, lead=" " * 13
        )
    if more := len(ring.occasions) - len(shown):
        yield screen.line(f"… and {more:,} more; --all lists them.", Tone.QUIET, lead=" " * 11)
