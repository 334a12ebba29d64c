"""A column of times to Unix seconds. Neither today's date nor this machine's zone plays a part."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache
from operator import itemgetter
from typing import Any, Literal

from firsthand.errors import InputError
from firsthand.files.tables import limits
from firsthand.files.tables.grid import some_rows
from firsthand.files.tables.schema import quoted
from firsthand.files.tables.table import BLANK_CELLS, Table, spell

DateOrder = Literal["dmy", "mdy"]

_UNDATED = BLANK_CELLS | {"n.d.", "nat", "undated", "no date", "tbd"}
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:e\+?\d{1,2})?", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_AND_MONTH = re.compile(r"([12]\d{3})[/-](\d\d?)|(\d\d?(?=[/-])|0[1-9]|1[0-2])[/.-]((?:19|20)\d\d)")
_MONTH_END = re.compile(r"\d{4}-(?:0[2469]|11)-(?:29|30|31)(?!\d)")
_CJK_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_DOTTED_CLOCK = re.compile(r"(?<=[\d,][ T])(\d\d?)\.(\d\d)(?:\.(\d\d))?(?![\d:])")
_NAMED_OFFSET = re.compile(
    r"\b(?:GMT|UTC) ?(?=[+-]\d)|(?<=[+-]\d{4}) [A-Z]{3,4}$|(?<=\d{4}) ?\([^()]*\)$|\[[\w/+-]+\]$"
)
_ZONE_HOURS: dict[str, float] = {
    **{"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
    **{"BRT": -3, "BRST": -2, "ART": -3, "CLT": -4, "CLST": -3, "COT": -5, "PET": -5, "VET": -4, "HST": -10},
    **{"AKST": -9, "AKDT": -8, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "TRT": 3, "PKT": 5, "IST": 5.5},
    **{"ICT": 7, "WIB": 7, "MYT": 8, "PHT": 8, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "NZST": 12, "NZDT": 13},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
# Names that several zones go by. The first is the one in `_ZONE_HOURS`.
_SHARED_NAMES: dict[str, dict[str, float]] = {
    "CST": {"North America": -6, "China": 8},
    "PST": {"North America": -8, "the Philippines": 8},
    "BST": {"Britain": 1, "Bangladesh": 6},
    "IST": {"India": 5.5, "Israel": 2, "Ireland": 1},
}
_REGIONS = (  # a column with several of one region's names, and no others, is from that region
    {"EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT", "AKST", "AKDT", "HST"},
    {"GMT", "BST"},
)
_ZONE_NAME = re.compile(r"(?<![A-Za-z])[A-Z]{3,4}(?![A-Za-z])")
_PLACEHOLDER_DAYS = ("0000-00-00", "0001-01-01", "9999-12-31")
_ISO_MARKS = itemgetter(slice(4, 14, 9))  # after the year and the hour; a dot there is not ISO's fraction
_YEARS = range(1000, 3000)
_EPOCH = datetime(1970, 1, 1)
_EPOCH_UTC = _EPOCH.replace(tzinfo=UTC)
LEAST_UNIX_S = 10**8  # 1973
MOST_UNIX_S = 3 * 10**10  # past this a number counts thousandths, millionths or billionths
_MAX_TIME_CHARS = 100


def read_all_iso(cells: list[Any]) -> list[float] | None:
    """What `read_exact` gives for each, if all are ISO 8601, and all with a zone or all without."""
    with suppress(ValueError, TypeError):
        moments = list(map(datetime.fromisoformat, cells))
        if min(cells) >= "1" and max(cells) < "3" and set(map(_ISO_MARKS, cells)) <= {"-", "-:"}:
            epoch = _EPOCH_UTC if moments[0].tzinfo else _EPOCH
            return [(moment - epoch).total_seconds() for moment in moments]
    return None


def read_exact(cell: object) -> float | None:
    """The quick way, for ISO 8601 and for cells that are dates already."""
    if isinstance(cell, str):
        if cell[4:5] != "-" or cell[0] not in "12" or cell[13:14] == ".":
            return None
        try:
            return unix_seconds(datetime.fromisoformat(cell))
        except ValueError:
            return None
    if isinstance(cell, date) and cell.year in _YEARS:
        return unix_seconds(cell if isinstance(cell, datetime) else datetime(cell.year, cell.month, cell.day))
    if isinstance(cell, int | float) and LEAST_UNIX_S <= cell < MOST_UNIX_S:
        return float(cell)
    return None


def unix_seconds(moment: datetime) -> float:
    return (moment - (_EPOCH_UTC if moment.tzinfo else _EPOCH)).total_seconds()


def is_undated(text: str) -> bool:
    return text.lower() in _UNDATED or text.startswith(_PLACEHOLDER_DAYS)


def overruns_month(text: str) -> bool:
    """Whether this is a date like 2014-09-31: a slip that real archives hold, and no sign of a misreading."""
    return bool(_MONTH_END.match(text)) and read_exact(text[:10]) is None


def is_number(text: str) -> bool:
    return len(text) < 30 and bool(_NUMBER.fullmatch(text)) and not _YEAR_AND_MONTH.fullmatch(text)


def day_and_month(text: str) -> tuple[int, int, str] | None:
    """Where both are written as numbers: the first, the second, and the mark between them."""
    found = _DAY_AND_MONTH.search(text) if len(text) <= _MAX_TIME_CHARS else None
    return None if found is None else (int(found[1]), int(found[3]), found[2])


def may_have_year_first(texts: Iterable[str]) -> bool:
    """Whether dates like 24-03-15 vary more in their last number than in a first that could be a year."""
    dates = [found for text in texts if (found := _DAY_AND_MONTH.search(text[:_MAX_TIME_CHARS]))]
    firsts, lasts = {int(found[1]) for found in dates}, {found[4] for found in dates}
    return len(firsts) < len(lasts) and min(firsts) > 12 and all(len(last) == 2 for last in lasts)


def read_written(text: str, order: DateOrder) -> float:
    if len(text) > _MAX_TIME_CHARS or is_number(text):
        raise ValueError(text)
    if found := _YEAR_AND_MONTH.fullmatch(text):
        return unix_seconds(datetime(int(found[1] or found[4]), int(found[2] or found[3]), 1))
    if found := _DAY_AND_MONTH.search(text):
        day, month = (found[1], found[3]) if order == "dmy" else (found[3], found[1])
        named = date(_full_year(int(found[4])), int(month), int(day))
        text = f"{text[: found.start()]}{named.isoformat()}{text[found.end() :]}"
    # dateutil takes "GMT+2" in the POSIX sense, two hours behind, which no person means.
    text = _NAMED_OFFSET.sub("", _CJK_DATE.sub(r"\1-\2-\3 ", text)).strip()
    text = _DOTTED_CLOCK.sub(lambda clock: ":".join(filter(None, clock.groups())), text).replace(" · ", " ")
    exact = read_exact(text)
    return _read_words(text) if exact is None else exact


def _full_year(year: int) -> int:
    return year if year >= 100 else year + (1900 if year >= 69 else 2000)


def _read_words(text: str) -> float:
    # Year 4 is a leap year that no input means, so it marks a time that names no year.
    moment = _word_parser().parse(text, default=datetime(4, 1, 1), tzinfos=_zone)
    if moment.year not in _YEARS:
        raise ValueError(text)
    return unix_seconds(moment)


def _zone(name: str | None, offset_s: int | None) -> Any:
    if offset_s is not None:
        return timezone(timedelta(seconds=offset_s))
    if name is not None and name not in _ZONE_HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name])) if name else UTC


@cache
def _word_parser() -> Any:
    from dateutil.parser import parser, parserinfo

    class FixedCentury(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified else _full_year(year)

    return parser(FixedCentury())


_SPREADSHEET_EPOCH_DAY = 25_569
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_RECENT_YEARS, _RECENT_DAYS = (1900, 2100), (32_874, 54_789)  # the days are 1990 to 2049


def read_numbers(numbers: dict[str, float], *, recent: bool) -> dict[str, float]:
    """Small numbers are years or spreadsheet days only if all of them can be; else they count seconds."""
    dates = {
        text: None if recent and _is_far_off(number) else _calendar_number(number)
        for text, number in numbers.items()
    }
    counts = any(dates[text] is None and 0 < number < LEAST_UNIX_S for text, number in numbers.items())
    seconds = {}
    for text, number in numbers.items():
        if not counts and (day := dates[text]) is not None:
            seconds[text] = day
        elif abs(number) < MOST_UNIX_S * 10**9:
            seconds[text] = number / next(n for n in (1, 1e3, 1e6, 1e9) if abs(number) < MOST_UNIX_S * n)
    return seconds


def _is_far_off(number: float) -> bool:
    """Whether, as a year or a spreadsheet's day, it is not recent."""
    is_recent = any(low <= number < high for low, high in (_RECENT_YEARS, _RECENT_DAYS))
    return number < _SPREADSHEET_DAYS[1] and not is_recent


def _calendar_number(number: float) -> float | None:
    """A year, a spreadsheet's count of days, or the digits of a date run together."""
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        return float(round((number - _SPREADSHEET_EPOCH_DAY) * 86_400))
    digits = f"{number:.0f}"
    form = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}.get(len(digits))
    earliest = "1000" if len(digits) == 4 else "1800"
    if form is None or not number.is_integer() or not earliest <= digits[:4] < "2200":
        return None
    try:
        return unix_seconds(datetime.strptime(digits, form))
    except ValueError:
        return None


Where = Callable[[int], str]

_READ_TOGETHER = 256


def parse_times(
    table: Table, name: str, order: DateOrder | None = None, *, lenient: bool = False, of_events: bool = False
) -> list[float | None]:
    """A field of the table in Unix seconds, with None for an undated row.

    A time that is unreadable or ambiguous is an error or, if `lenient`, undated with a warning.
    Times `of_events` are compared by the second: doubt over whether days or months come first is an error
    even then, and a small number is a date only if it is a recent one.
    """
    cells = table.cells(name)
    if order not in (None, "dmy", "mdy"):
        raise InputError(f"--date-order: {quoted(order)} is neither dmy nor mdy")
    times: list[float | None] = []
    for start in range(0, len(cells), _READ_TOGETHER):
        batch = cells[start : start + _READ_TOGETHER]
        times += read_all_iso(batch) or map(read_exact, batch)
    if None in times:
        for index, seconds in _read_spelled(table, name, times, order, lenient, of_events).items():
            times[index] = seconds
    return times


def _read_spelled(
    table: Table,
    name: str,
    times: list[float | None],
    order: DateOrder | None,
    lenient: bool,
    of_events: bool,
) -> dict[int, float | None]:
    """The times that the quick way left. Each spelling is read once, in the light of all the others."""
    cells, where = table.cells(name), table.where
    texts = {
        index: _text(cells[index], index, where)
        for index, time in enumerate(times)
        if time is None and cells[index] is not None
    }
    first_rows = {text: index for index, text in reversed(texts.items()) if not is_undated(text)}
    first_rows = dict(sorted(first_rows.items(), key=lambda pair: pair[1]))
    numbers = {text: float(text.replace(",", ".")) for text in first_rows if is_number(text)}
    seconds = read_numbers(numbers, recent=of_events)
    written = {text: index for text, index in first_rows.items() if text not in seconds}
    try:
        order = order or _settle_order(written, where)
    except InputError:
        if of_events or not lenient:
            raise
    if order == "dmy" and may_have_year_first(written):
        table.warn(f"{name} was read as day, month, year; if the year comes first, write it in four digits")
    overruns = set(filter(overruns_month, written))
    _warn_undated(table, texts, overruns, "the month has no such day as {}")
    for text, index in written.items():
        if text in overruns:
            continue
        try:
            seconds[text] = read_written(text, order or _settle_order({text: index}, where))
        except (ValueError, ArithmeticError, InputError) as error:
            if lenient:
                continue
            raise InputError(
                f"{where(index)}: cannot read {quoted(text)} as a time",
                hint="Write it like 2024-03-01 or 2024-03-01T14:30Z, leave it blank, "
                f"or ignore the column with --column {name}=",
            ) from error
    unread = written.keys() - seconds.keys() - overruns
    _warn_undated(table, texts, unread, "the time {} is unreadable or ambiguous")
    doubts = _doubtful_zones({text: seconds[text] for text in written if text in seconds}, order)
    table.doubtful_zones = {index: doubts[text] for index, text in texts.items() if text in doubts}
    for zone in sorted(set(doubts.values())):
        first, *others = _SHARED_NAMES[zone]
        table.warn(
            f"{zone} was read as the time of {first}; for {' or '.join(others)}, write an offset in its place"
        )
    return {index: seconds.get(text) for index, text in texts.items()}


def _doubtful_zones(seconds: dict[str, float], order: DateOrder | None) -> dict[str, str]:
    """The times whose reading rests on a name that several zones share, each with that name."""
    named = {text: _ZONE_HOURS.keys() & _ZONE_NAME.findall(text) for text in seconds}
    names = set().union(*named.values()) - {"UTC"}
    if any(len(names & region) > 1 and names <= {*region, "GMT"} for region in _REGIONS):
        return {}
    doubts = {}
    for text, own in named.items():
        for name in own & _SHARED_NAMES.keys():
            with suppress(ValueError, ArithmeticError, InputError):
                # Beside an offset the name decides nothing, and another gives the same time.
                if (
                    read_written(text.replace(name, "JST"), order or _settle_order({text: 0}, str))
                    != seconds[text]
                ):
                    doubts[text] = name
    return doubts


def require_sure_order(tables: Sequence[Table], times: Sequence[float | None]) -> None:
    """Refuses a zone's name whose other meaning would change which row came first."""
    doubts: dict[int, tuple[str, Table, int]] = {}
    start = 0
    for table in tables:
        doubts |= {start + index: (name, table, index) for index, name in table.doubtful_zones.items()}
        start += len(table)
    for name in sorted({name for name, _, _ in doubts.values()}):
        own = {row: (table, index) for row, (its, table, index) in doubts.items() if its == name}
        others = sorted(time for row, time in enumerate(times) if time is not None and row not in own)
        shifts = [3600 * (_ZONE_HOURS[name] - hours) for hours in _SHARED_NAMES[name].values()]
        for row, (table, index) in own.items():
            time = times[row] or 0
            if bisect_left(others, time + min(shifts)) < bisect_right(others, time + max(shifts)):
                zones = (f"{_offset(hours)} for {place}" for place, hours in _SHARED_NAMES[name].items())
                raise InputError(
                    f"{table.where(index)}: {name} names several time zones, and which row came first "
                    "depends on which is meant",
                    hint=f"Replace {name} with its offset: {', '.join(zones)}.",
                )


def _offset(hours: float) -> str:
    return f"{int(hours):+03}:{round(hours % 1 * 60):02}"


def _warn_undated(table: Table, texts: dict[int, str], faulty: Container[str], fault: str) -> None:
    if rows := [index for index, text in texts.items() if text in faulty]:
        place = some_rows([table.rows[index] for index in rows])
        table.warn(f"{place}: {fault.format(quoted(texts[rows[0]]))}; read as undated")


def _text(cell: object, index: int, where: Where) -> str:
    try:
        return " ".join(spell(cell).split()).removeprefix("'")
    except RecursionError:
        raise limits.too_deep(where(index)) from None


def _settle_order(written: dict[str, int], where: Where) -> DateOrder:
    """Day first or month first, as the column as a whole shows."""
    shown: dict[DateOrder, str] = {}
    unsure = None
    for text in written:
        if found := day_and_month(text):
            first, second, mark = found
            if (first > 12) != (second > 12):
                shown.setdefault("dmy" if first > 12 else "mdy", text)
            elif first != second and first <= 12 and mark != ".":  # with dots, the day comes first
                unsure = unsure or text
    if len(shown) == 2:
        day_first, month_first = (f"{quoted(shown[k])} ({where(written[shown[k]])})" for k in sorted(shown))
        raise InputError(
            f"{day_first} has the day first, but {month_first} has the month first",
            hint="Write all the dates in one order, or like 2024-03-01.",
        )
    if unsure and not shown:
        raise InputError(
            f"{where(written[unsure])}: {quoted(unsure)} could have the day or the month first",
            hint="Say which with --date-order dmy or --date-order mdy.",
        )
    return next(iter(shown), "dmy")
