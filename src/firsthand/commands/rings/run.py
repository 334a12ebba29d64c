"""`rings`: find the accounts that act together, and compare two periods."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Literal

from firsthand.commands.rings.events import EventReading, Form, Reason, read_events, read_moment
from firsthand.commands.rings.model import (
    Edges,
    Events,
    Pair,
    Ring,
    Settings,
    Ties,
    Wider,
    as_edges,
    chosen,
    stake_changes,
    time_step_s,
)
from firsthand.commands.rings.options import RingsOptions
from firsthand.commands.rings.ties import find_ties, try_wider
from firsthand.errors import InputError
from firsthand.files.tables.reader import Inputs  # noqa: F401  the signature quotes it
from firsthand.model import Progress
from firsthand.options import with_keywords

if TYPE_CHECKING:
    from firsthand.commands.rings.periods import PeriodChange

_UNTIMED = "the events have no times, so these groups may only share an interest; none is shown to be a ring"


@dataclass(frozen=True, slots=True, repr=False)
class Coordination:
    """Who acts together. Where two periods are compared, all but `change` and the rows are of the later.

    Attributes:
        edges: The co-activity graph. The weight of a → b is how many of a's events b was close to.
        pairs: The pairs that beat chance, or None where none were tested.
        rings: The groups that beat chance as a whole, or None where none were looked for.
        wider: What wider windows show, where the default one showed no ring.
        change: The comparison of two periods, if one was asked for.
        rows: How many rows were read, of which `left_out` counts, by reason, those that gave no event.
        span: The first and last time in Unix seconds, or None where there are no times.
        time_step_s: The largest of a second, minute, hour and day that every time is a multiple of.
        caps: Each limit that was reached, and what it left out.
        log: The events themselves, or None for an edge list.
    """

    settings: Settings
    form: Form
    edges: Edges
    pairs: tuple[Pair, ...] | None
    pairs_tested: int
    rings: tuple[Ring, ...] | None
    change: "PeriodChange | None"
    rows: int
    left_out: Mapping[Reason, int]
    events: int
    authors: int
    objects: int
    span: tuple[float, float] | None
    time_step_s: int | None
    caps: tuple[str, ...]
    warnings: tuple[str, ...]
    wider: tuple[Wider, ...] = ()
    log: Events | None = field(default=None, compare=False)

    def ring_numbers(self) -> dict[str, int]:
        """Each member's ring, numbered from 1."""
        return {name: number for number, ring in enumerate(self.rings or (), 1) for name in ring.members}

    def __repr__(self) -> str:
        rings = "untested" if self.rings is None else len(self.rings)
        return f"Coordination(events={self.events}, edges={len(self.edges.source)}, rings={rings})"


def run_rings(options: RingsOptions) -> Coordination:
    """Find the accounts that act together more often than chance allows.

    Args:
        inputs: Events or posts: a file, several of them, "-" for standard input, dicts, or a dataframe.
            With `baseline` or `split`, also a weighted edge list.

    Raises:
        InputError: The input is unreadable, ambiguous or past a limit.
    """
    inputs, baseline, split, progress = options.inputs, options.baseline, options.split, options.progress
    settings = Settings(float(options.window), int(options.min_weight), float(options.fdr), int(options.seed))
    if baseline is not None and split is not None:
        raise InputError("--baseline and --split both name the earlier period", hint="Keep one of them.")
    readings = [
        read_events(each, options.columns or {}, options.encoding, options.date_order, progress)
        for each in ([inputs] if baseline is None else [inputs, baseline])
    ]
    form = readings[0].form
    before, events = _periods(readings, split, options.date_order)
    tested = not options.edges_only and form != "edges"
    ties = _ties(form, events, settings, progress, tested)
    caps, change = ties.caps, None
    if before is not None:
        from firsthand.commands.rings.periods import compare_periods, redealer

        earlier = _ties(form, before, settings, progress, False)
        progress("comparing periods", 0, None)
        redeal = None if form == "edges" else redealer(before, events, settings)
        stakes = stake_changes(before, events)
        change = compare_periods(earlier.edges, ties.edges, seed=options.seed, stakes=stakes, redeal=redeal)
        caps = (*caps, *(f"in the earlier period, {cap}" for cap in earlier.caps), *change.caps)
    times = events.time if events.time is not None and len(events.time) else None
    found_nothing = tested and not ties.rings and before is None and times is not None
    widens = found_nothing and settings.window_s == Settings().window_s
    warnings = tuple(warning for each in readings for warning in each.warnings)
    return Coordination(
        settings=settings,
        form=form,
        edges=ties.edges,
        pairs=ties.pairs if tested else None,
        pairs_tested=ties.pairs_tested,
        rings=ties.rings if tested else None,
        change=change,
        rows=sum(each.rows for each in readings),
        left_out=dict(sum((Counter(each.left_out) for each in readings), Counter[Reason]())),
        events=len(events.author),
        authors=len(ties.edges.names if form == "edges" else events.authors),
        objects=len(events.objects),
        span=None if times is None else (float(times.min()), float(times.max())),
        time_step_s=None if times is None or form == "edges" else time_step_s(times),
        caps=caps,
        log=None if form == "edges" else events,
        wider=try_wider(events, settings, progress) if widens else (),
        warnings=warnings + ((_UNTIMED,) if ties.rings and times is None else ()),
    )


rings = with_keywords("rings", RingsOptions, run_rings)


def _periods(
    readings: list[EventReading], split: str | float | date | None, date_order: Literal["dmy", "mdy"] | None
) -> tuple[Events | None, Events]:
    """The earlier period, if there is one, and the later."""
    form, events = readings[0].form, readings[0].events
    if len(readings) > 1:
        earlier = readings[1]
        if (earlier.form == "edges") != (form == "edges"):
            raise InputError("only one of the two periods is an edge list", hint="Give both in one form.")
        if form != "edges" and (earlier.events.time is None) != (events.time is None):
            raise InputError("only one of the two periods has times", hint="Ignore them with --column time=")
        if earlier.form == "posts":
            from firsthand.commands.rings.posts import spelled_like

            return spelled_like(earlier.events, events.authors), events
        return earlier.events, events
    if split is None:
        if form == "edges":
            raise InputError(
                "this is an edge list, which can only be compared with another period",
                hint="Add --baseline FILE or --split TIME. If the rows are events, name the columns with "
                "--column author=NAME --column object=NAME.",
            )
        return None, events
    if events.time is None or not len(events.time):
        raise InputError("--split needs times, and there are none", hint="Name them with --column time=NAME.")
    early = events.time < read_moment("--split", split, events.time, date_order)
    if early.all() or not early.any():
        raise InputError(
            f"--split {split}: every event is {'before' if early.all() else 'at or after'} it",
            hint="Give a time within the log. One with no zone is in UTC.",
        )
    return chosen(events, early), chosen(events, ~early)


def _ties(form: Form, events: Events, settings: Settings, progress: Progress, validate: bool) -> Ties:
    if form == "edges":
        return Ties(as_edges(events, settings.min_weight), (), 0, ())
    return find_ties(events, settings, progress, validate=validate)
