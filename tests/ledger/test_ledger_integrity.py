import gzip
import json
import shutil
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from firsthand import grade
from firsthand.errors import InputError
from firsthand.ledger import view
from firsthand.ledger.in_force import standing
from firsthand.ledger.verbs import Ledger

SAMPLE = Path(__file__).with_name("format-1")
SAMPLE_STATE = "87b44db807671bccff27ba350792e4d133012616143595b35b25960a844701b5"


def saved(name, text):
    Path(name).write_text(text)
    return name


@pytest.mark.parametrize(
    "statement", ["UPDATE firsthand_events SET weight = 2", "DELETE FROM firsthand_events"]
)
def test_the_database_refuses_to_change_an_event(ledger, sql, statement):
    with pytest.raises(Exception, match="append-only"):
        sql(statement)


EDITS = {
    **dict.fromkeys(("weight", "scope_tag", "name_tag"), "-1"),
    **dict.fromkeys(("kind", "actor", "previous", "hash"), "'x'"),
    "seq": "9",
    "key": """'["","b"]'""",
    "payload": "replace(payload, 'locked', 'open')",
    "received": "'2001-01-01T00:00:00.000000Z'",
}


@pytest.mark.parametrize("name", view.EVENTS.c.keys())
def test_an_edit_to_any_stored_column_fails_verification(ledger, tamper, name):
    tamper(f"UPDATE firsthand_events SET {name} = {EDITS[name]} WHERE seq = 2")
    found = ledger.verify()
    assert (found.ok, found.events, found.state) == (False, 1, None)
    assert "event 2" in found.problems[0]


@pytest.mark.parametrize("name", view.EVENTS.c.keys())
def test_no_grade_is_given_from_a_short_ledger_with_any_edit(ledger, place, tamper, name):
    ledger.retract("a", reason="a hoax")
    edit = {"weight": "0", "payload": "'{}'"}.get(name, EDITS[name])
    tamper(f"UPDATE firsthand_events SET {name} = {edit} WHERE seq = 5")
    with pytest.raises(InputError, match="cannot be relied on"):
        grade("posts.csv", ledger=place)


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        (f"UPDATE firsthand_events SET payload = {EDITS['payload']}", "event 2 was changed"),
        ("UPDATE firsthand_events SET weight = 0 WHERE seq = 3", "event 3 was changed"),
        ("DELETE FROM firsthand_events WHERE seq = 2", "holds 3 events, and the last is event 4"),
    ],
)
def test_a_long_ledger_is_checked_where_it_is_read(ledger, place, tamper, monkeypatch, statement, problem):
    monkeypatch.setattr(view, "_CHAIN_CHECKED_UP_TO", 0)
    assert grade(ledger=place, claim="The pier is closed").claims[0].items == 3
    tamper(statement)
    with pytest.raises(InputError, match=problem):
        grade(ledger=place, claim="The pier is closed")
    assert len(list(ledger.export())) > 3


def test_a_checkpoint_finds_a_shortened_then_rewritten_history(ledger, tamper, key):
    against = {"checkpoint": saved("head.json", json.dumps(ledger.checkpoint(key))), "key": f"{key}.pub"}
    ledger.retract("a")
    assert ledger.verify(**against).checkpoint_events == 4
    tamper("DELETE FROM firsthand_events WHERE seq > 3")
    assert ledger.verify().ok and "shortened" in ledger.verify(**against).problems[0]
    ledger.retract("b")
    assert ledger.verify().ok and "rewritten" in ledger.verify(**against).problems[0]


def test_a_checkpoint_by_another_key_vouches_for_nothing(ledger, key):
    name = saved("head.json", json.dumps(ledger.checkpoint(key)))
    assert "not signed by this key" in ledger.verify(checkpoint=name, key=SAMPLE / "signer.pub").problems[0]


def test_an_export_imports_to_the_same_history_and_can_be_topped_up(ledger, fresh):
    copy = Ledger(fresh())
    assert copy.import_(saved("1.jsonl", "".join(ledger.export()))).written == 4
    ledger.retract("a")
    assert copy.import_(saved("2.jsonl", "".join(ledger.export()))).written == 1
    assert copy.import_("1.jsonl").written == 0
    assert copy.verify() == ledger.verify()
    with pytest.raises(InputError, match="different histories"):
        copy.import_(SAMPLE / "export.jsonl")


def test_an_export_that_was_saved_as_utf_16_and_packed_still_imports(ledger):
    Path("export.gz").write_bytes(gzip.compress("".join(ledger.export()).encode("utf-16")))
    assert Ledger("copy.db").import_("export.gz").head == ledger.verify().head


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines[:-1], lines[-1][:40]], "not an event"),
        (lambda lines: [line.replace("gate", "door") for line in lines], "line 3: event 2 was changed"),
        (lambda lines: lines[1:], "not a ledger's export"),
        (lambda lines: [lines[0].replace('"version":1', '"version":2')], "newer"),
    ],
)
def test_a_spoiled_export_is_refused_and_makes_no_ledger(spoil, message):
    lines = (SAMPLE / "export.jsonl").read_text().splitlines(keepends=True)
    with pytest.raises(InputError, match=message):
        Ledger("new.db").import_(saved("bad.jsonl", "".join(spoil(lines))))
    assert not Path("new.db").exists()


def test_the_format_1_samples_replay_to_their_stored_hash(place):
    shutil.copy(SAMPLE / "ledger.db", "old.db")
    Ledger(place).import_(SAMPLE / "export.jsonl")
    for each in ("old.db", place):
        found = Ledger(each).verify(checkpoint=SAMPLE / "checkpoint.json", key=SAMPLE / "signer.pub")
        assert (found.state, found.checkpoint_events) == (SAMPLE_STATE, 8)
        assert (len(standing(each).items), len(standing(each).overrules)) == (4, 1)
        assert Ledger(each).add(SAMPLE / "items.jsonl").written == 0
        assert Ledger(each).retract("a").written == 1


def test_the_listed_revisions_are_the_migrations():
    scripts = ScriptDirectory(Path(view.__file__).with_name("migrations")).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == view.REVISIONS
