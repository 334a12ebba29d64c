"""A claim's story in words, and where the marks of its picture go. Users' text is for each form to escape."""

from collections import Counter
from dataclasses import dataclass

from firsthand.commands.grade.result import ClaimGrade, listing
from firsthand.commands.grade.story import Step, Story
from firsthand.render.text import counted, duration, moment, one_line

_BINS = 48
_BAR_PX = 64
_LANE_PX = 24
_APART = 4.5  # hundredths of the width between two marks in one lane


def is_worth_telling(claim: ClaimGrade, told: Story) -> bool:
    """With no order in time, only a change says more than the origins do."""
    return claim.items > 1 and (told.span is not None or any(step.earlier for step in told.steps))


def heading(told: Story) -> str:
    if told.span is None:
        return "Story: the items have no usable times, so their order is unknown"
    start, end = told.span
    undated = f"; {counted(told.undated, 'item')} undated" if told.undated else ""
    return f"Story over {duration(end - start)}, {moment(start)} to {moment(end)} UTC{undated}"


def chosen(told: Story, most: int | None) -> list[Step]:
    """At most so many steps, in their order: one of each kind before a second of any, and credits last."""
    seen: Counter[str] = Counter()
    ranks = []
    for place, step in enumerate(told.steps):
        seen[step.kind] += 1
        ranks.append((seen[step.kind], step.kind == "credit", place))
    return [told.steps[place] for place in sorted(rank[-1] for rank in sorted(ranks)[:most])]


def sentence(step: Step, told: Story) -> str:
    who = (
        f"{one_line(step.author, 40)} ({one_line(step.item, 40)})" if step.author else one_line(step.item, 60)
    )
    more = step.items - 1
    also = f"; {counted(more, 'more item')} {'does' if more == 1 else 'do'} too" if more else ""
    earlier = one_line(step.earlier, 40)
    old, new = one_line(step.old, 40), one_line(step.new, 40)
    match step.kind:
        case "original":
            others = f" and {counted(more, 'more item')} repost" if more else " reposts"
            return f"{one_line(step.author, 40)} writes the post that {one_line(step.item, 40)}{others}"
        case "first":
            tied = f", with {counted(more, 'other')} at the same time" if more else ""
            repeats = f", but only reposts {one_line(step.source, 60)}" if step.source else ""
            return f"{who} is the earliest {'dated ' * bool(told.undated)}item{tied}{repeats}"
        case "credit":
            via = f" (passed on by {one_line(', '.join(step.via), 60)})" if step.via else ""
            return f"{who} credits {one_line(step.source, 60)}{via}{also}"
        case "denial":
            if told.span is None or step.time is None or step.time == told.span[0]:
                return f"{who} denies the claim{also}"
            return f"{who} denies the claim, {duration(step.time - told.span[0])} in{also}"
        case "figure":
            return f"{who} says {new} where {earlier} says {old}{also}"
    what = "a negation" if step.kind == "negation" else f"“{old or new}”"
    return f"{who} {f'drops {what} that is' if old else f'adds {what} that is not'} in {earlier}{also}"


def lines(told: Story, most: int | None) -> list[str]:
    """The chosen steps, each after its time where times give an order, and then what is left out."""
    steps = chosen(told, most)
    said = [f"{moment(step.time)} · " * bool(told.span) + sentence(step, told) for step in steps]
    return [*said, *filter(None, [left_out(told, len(steps))])]


def left_out(told: Story, shown: int) -> str:
    steps, links = told.steps_left_out + len(told.steps) - shown, told.links_not_read
    parts = [f"{counted(steps, 'more step')} not listed"] * bool(steps)
    parts += [f"{counted(links, 'link')} not read for credits and changes"] * bool(links)
    return f"… {'; '.join(parts)}" if parts else ""


@dataclass(frozen=True, slots=True)
class Picture:
    """Items by time as bars, denials below the line, under a numbered mark for each dated step.

    Across is in hundredths of the width and down is in pixels, so that text never shrinks.
    """

    bars: list[tuple[float, float, float, int, bool]]  # x, y, height, items, and whether they are against
    bar_width: float
    marks: list[tuple[int, Step, float, int]]  # number, step, x and y
    line: int
    height: int


def picture(claim: ClaimGrade, told: Story) -> Picture | None:
    if told.span is None or told.span[0] == told.span[1]:
        return None
    (start, end), found = told.span, listing(claim)
    sides = zip(found.rows.tolist(), found.tracing.against[found.rows].tolist(), strict=True)
    counts = Counter(
        (min(int((time - start) / (end - start) * _BINS), _BINS - 1), against)
        for row, against in sides
        if (time := found.items.time[row]) is not None
    )
    lanes: list[float] = []  # how far each is taken
    placed = []
    for number, step in enumerate(told.steps, 1):
        if step.time is not None:
            x = round(2 + 96 * (step.time - start) / (end - start), 1)
            lane = next((n for n, taken in enumerate(lanes) if x - taken >= _APART), len(lanes))
            lanes[lane : lane + 1] = [x]
            placed.append((number, step, x, lane))
    top = _LANE_PX * len(lanes)
    line, width, scale = top + _BAR_PX + 4, 96 / _BINS, _BAR_PX / max(*counts.values(), 3)
    bars = []
    for (place, against), items in sorted(counts.items()):
        height = round(max(items * scale, 3), 1)
        bars.append((2 + place * width, line if against else line - height, height, items, against))
    marks = [(number, step, x, _LANE_PX * lane + _LANE_PX // 2) for number, step, x, lane in placed]
    return Picture(bars, width, marks, line, round(max(y + height for _, y, height, _, _ in bars)) + 4)
