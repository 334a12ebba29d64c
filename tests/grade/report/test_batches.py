"""A large grade is written in batches, wherever its texts are."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.commands.grade.report.data import grade_json
from firsthand.commands.grade.report.html import grade_html
from firsthand.commands.grade.report.table import grade_csv
from firsthand.commands.grade.run import assess, grade
from firsthand.errors import FirsthandError
from firsthand.parallel import processes
from firsthand.parallel.work import Spread, Threads
from firsthand.render.text import cell, cells, one_line, visible


@pytest.mark.parametrize("write", [grade_json, grade_csv, grade_html])
def test_batches_and_spread_texts_change_no_byte(mixed, write, monkeypatch):
    expected = "".join(write(mixed))
    monkeypatch.setattr("firsthand.commands.grade.result.BATCH", 2)
    monkeypatch.setattr("firsthand.commands.grade.rule.tracing.BATCH_ROWS", 2)
    monkeypatch.setattr("firsthand.commands.grade.report.table.BATCH", 2)
    with ThreadPoolExecutor(1) as pool:
        runner, texts = Threads(pool), mixed.items.content
        content = Spread(runner, [runner.hold(texts[:4]), runner.hold(texts[4:])], [0, 4, len(texts)])
        spread = assess(replace(mixed.items, content=content), mixed.terms)
        monkeypatch.setattr(Spread, "__getitem__", lambda *_: pytest.fail("a text was fetched alone"))
        assert "".join(write(replace(spread, read_as=mixed.read_as))) == expected


@pytest.mark.parametrize("write", [grade_json, grade_csv])
def test_other_processes_word_the_links_as_this_one_does_and_then_end(write, monkeypatch):
    text = "The council said that {} of the old harbour cranes will be taken down before the winter storms"
    graded = grade([{"content": text.format(count), "time": 1e9 + n} for n, count in enumerate("334355")])
    expected, workers, start = "".join(write(graded)), [], processes.Child
    assert "changes 3 to 4" in expected and "same text" in expected
    monkeypatch.setattr("firsthand.commands.grade.rule.links.JOB_LINKS", 1)
    monkeypatch.setattr("firsthand.commands.grade.report.data._FEWEST_JOBS", 2)
    monkeypatch.setattr(processes, "usable_cores", lambda: 2)
    monkeypatch.setattr(processes, "Child", lambda: workers.append(start()) or workers[-1])
    assert "".join(write(graded)) == expected
    assert [worker.is_alive for worker in workers] == [False, False]


def test_other_processes_read_credits_as_this_one_does(monkeypatch):
    rows = [
        {"content": "The pier is shut, according to Harbour Gazette."},
        {"content": "Harbour Gazette reported that nobody may walk there."},
        {"content": "I saw the locked gates myself this morning."},
    ]
    expected, workers, start = "".join(grade_json(grade(rows))), [], processes.Child
    assert '"source": "Harbour Gazette"' in expected
    monkeypatch.setattr("firsthand.commands.grade.rule.basis._TEXTS_A_JOB", 1)
    monkeypatch.setattr("firsthand.commands.grade.run._FEWEST_JOBS", 2)
    monkeypatch.setattr(processes, "usable_cores", lambda: 2)
    monkeypatch.setattr(processes, "Child", lambda: workers.append(start()) or workers[-1])
    assert "".join(grade_json(grade(rows))) == expected
    assert [worker.is_alive for worker in workers] == [False, False]


def test_a_worker_that_stops_is_an_error_and_not_a_shorter_result(monkeypatch):
    monkeypatch.setattr(processes, "usable_cores", lambda: 2)
    with pytest.raises(FirsthandError, match="a worker stopped while doing 7"):
        list(
            processes.map_in_processes(os._exit, [7], fewest_jobs=1, most_workers=2, doing="doing {}".format)
        )


@given(st.lists(st.text("ab =-1\t\x1b\u00a0＠", max_size=4), max_size=3))
def test_a_column_is_escaped_as_its_cells_are(texts):
    assert list(cells(texts)) == list(map(cell, texts))


@given(st.text("ab \n\x1b", max_size=12), st.integers(3, 9))
def test_a_line_is_cut_only_past_its_limit(text, limit):
    line = visible(" ".join(text.split()))
    assert one_line(text, limit) == (line if len(line) <= limit else line[: limit - 1].rstrip() + "…")
