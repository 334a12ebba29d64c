from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.errors import InputError
from firsthand.files.items import ReadOptions, read_items
from firsthand.files.tables.table import Table
from firsthand.files.tables.times import parse_times


def column(*cells):
    return Table("posts", range(2, len(cells) + 2), ["time"], {"time": list(cells)})


def times(*cells, order=None):
    return parse_times(column(*cells), "time", order)


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


SPELLINGS = {
    (2024, 3, 15, 14, 30): [
        *("2024-03-15T14:30:00Z", " 2024-03-15 14:30 ", "2024-03-15T16:30+02:00", "2024-03-15 14:30 UTC"),
        *("Fri, 15 Mar 2024 09:30:00 -0500", "Fri Mar 15 14:30:00 +0000 2024", "2024/03/15 15:30 CET"),
        *("March 15th, 2024 at 2:30 PM", "3/15/24 10:30 AM EDT", "15.03.2024 14:30", "20240315143000"),
        *("Fri Mar 15 2024 16:30:00 GMT+0200 (Eastern European Time)", "2024-03-15 16:30 GMT+2"),
        *(
            "2024-03-15 14.30",
            "15.3.2024 14.30.00",
            "2:30 PM · Mar 15, 2024",
            "2024-03-15 15:30:00 +0100 CET",
        ),
        *(1710513000, "1710513000.0", 1710513000000, "1710513000000000", 45366.604166667),
        datetime(2024, 3, 15, 14, 30),
    ],
    (2024, 3, 15): ["15-Mar-24", "15/03/2024", "2024年3月15日", 20240315, "45366", date(2024, 3, 15)],
    (2024, 3, 1): ["2024-03", "March 2024", "03/2024", "01.03.2024"],
    (2024, 1, 1): ["2024", 2024, 2024.0],
    (1972, 3, 15): ["15 Mar 72"],
}


@pytest.mark.parametrize(("cell", "parts"), [(c, parts) for parts, cells in SPELLINGS.items() for c in cells])
def test_a_spelling_gives_its_moment(cell, parts):
    assert times(cell) == [utc(*parts)]


def test_blanks_and_placeholders_are_undated():
    assert times(None, " ", "N/A", "unknown", float("nan"), "0001-01-01T00:00:00Z") == [None] * 6


@pytest.mark.parametrize(
    "cell", ["yesterday", "March 15", "14:30", "2024-13-45", "1 May 2024 9:00 XYZ", 1e40]
)
def test_an_unreadable_time_names_its_row(cell):
    with pytest.raises(InputError, match="posts, row 3: cannot read"):
        times("2024-01-01", cell)


def test_a_day_past_the_end_of_its_month_is_undated_with_a_warning():
    table = column("2023-02-30", "2024-02-29")
    assert parse_times(table, "time") == [None, utc(2024, 2, 29)]
    assert "row 2" in table.warnings[0]


def test_the_whole_column_settles_day_and_month():
    assert times("01/02/2024", "13/02/2024")[0] == utc(2024, 2, 1)
    assert times("01/02/2024", "02/13/2024")[0] == utc(2024, 1, 2)
    assert times("01/02/2024", order="mdy") == [utc(2024, 1, 2)]


def test_an_order_that_cannot_be_settled_is_not_guessed():
    with pytest.raises(InputError, match="posts, row 3: '01/02/2024'") as raised:
        times("01/01/2024", "01/02/2024")
    assert "--date-order" in raised.value.hint
    with pytest.raises(InputError, match=r"row 2.*day first.*row 3.*month first"):
        times("13/02/2024", "02/13/2024")


@pytest.mark.parametrize(("cells", "doubts"), [(("24-03-15", "24-03-16"), 1), (("15-03-24", "16-03-24"), 0)])
def test_dates_that_look_to_start_with_a_short_year_get_a_warning(cells, doubts):
    table = column(*cells)
    parse_times(table, "time")
    assert sum("if the year comes first" in warning for warning in table.warnings) == doubts


def test_small_numbers_count_seconds_unless_all_can_be_dates():
    assert times(5, 2024, 45366, "1234.5") == [5, 2024, 45366, 1234.5]


@given(st.text("0123456789-/:.,+ TZeMar", max_size=25) | st.text() | st.floats() | st.integers())
def test_any_cell_is_a_time_that_can_be_shown_or_is_refused(cell):
    try:
        [seconds] = times(cell)
    except InputError as error:
        assert "row 2" in str(error)
    else:
        assert seconds is None or datetime.fromtimestamp(seconds, UTC).year > 900


def read_dated(*cells):
    return read_items([{"content": "Fog", "time": cell} for cell in cells], ReadOptions())


@pytest.mark.parametrize(
    "cells",
    [
        ("2024-03-15 09:00 CST", "2024-03-15T05:00Z"),
        ("Fri Mar 15 09:00:00 CST 2024", "15 Mar 2024 12:00 JST", "2024-03-01 09:00 EST"),
        ("15-03-2024 12:00 IST", "2024-03-15 09:00 GMT"),
        ("2024-06-15 12:00 BST", "2024-06-15 14:00+05:30"),
    ],
)
def test_a_shared_zone_name_that_decides_who_was_first_is_refused(cells):
    with pytest.raises(InputError, match=r"row 1: [BCI]ST names several time zones") as raised:
        read_dated(*cells)
    assert "+0" in raised.value.hint


def test_a_shared_zone_name_is_weighed_against_the_other_files(tmp_path):
    (tmp_path / "a.csv").write_text("content,time\nFog,2024-03-15T05:00Z\n")
    (tmp_path / "b.csv").write_text("content,time\nMist,2024-03-15 09:00 CST\n")
    with pytest.raises(InputError, match=r"b.csv, row 2: CST"):
        read_items([tmp_path / "a.csv", tmp_path / "b.csv"], ReadOptions())


@pytest.mark.parametrize(
    ("cells", "hour", "warned"),
    [
        (("2024-03-15 09:00 CST", "2024-03-15 08:00 CST"), 15, True),
        (("2024-03-15 09:00 CST", "2024-03-17T05:00Z"), 15, True),
        (("2024-03-15 09:00 CST", "2024-03-15 08:00 EST"), 15, False),
        (("2024-03-15 09:00 BST", "2024-03-15 07:00 GMT"), 8, False),
        (("2024-03-15 09:00:00 +0800 CST", "2024-03-15T00:00Z"), 1, False),
        (("Fri Mar 15 09:00:00 +08:00 2024", "2024-03-15T00:00Z"), 1, False),
    ],
)
def test_a_shared_zone_name_is_read_where_the_order_is_sure(cells, hour, warned):
    reading = read_dated(*cells)
    assert (reading.items.time[0], bool(reading.warnings)) == (utc(2024, 3, 15, hour), warned)
