import shutil
import sqlite3
from pathlib import Path

import pytest

from firsthand.commands.reuse.code.git import Git
from firsthand.commands.reuse.run import disputes
from firsthand.commands.reuse.run import scan as reuse_scan
from firsthand.commands.reuse.run.pushes import record_push
from firsthand.commands.reuse.run.scan import matched_sources, scan
from firsthand.errors import InputError
from firsthand.ledger.verbs import Ledger
from tests.ledger.conftest import execute
from tests.reuse.scanned import OTHER, ROUTES, ZERO, edges, names

COPIED = [("tides", "ferry", "claimed")]
SAMPLES = Path(__file__).parents[1] / "ledger"


@pytest.fixture
def pair(repo):
    tides = repo("tides", {"routes.py": ROUTES})
    return tides, repo("ferry", {"plan.py": ROUTES}, author="bob", date="2024-06-01")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "ledger.db"


@pytest.fixture
def read(monkeypatch):
    """The ids of the objects that git is asked for."""
    asked, objects = [], Git.objects

    def noted(git, wanted):
        asked.extend(wanted := list(wanted))
        return objects(git, wanted)

    monkeypatch.setattr(Git, "objects", noted)
    return asked


def push(ledger, repository, pusher, received, before=ZERO, branch="main"):
    ref = f"refs/heads/{branch}"
    said = {"pusher": pusher, "ref": ref, "before": before, "after": repository.git("rev-parse", ref)}
    return record_push(ledger, repository, name=repository.path.stem, received=received, **said)


def test_credit_follows_a_dispute_through_a_rescan_and_back(pair, place):
    def credit():
        return {each.name: each.credit for each in disputes.credit(place).repositories}

    (dispute,) = scan(pair, ledger=place).disputes
    disputes.answer(place, dispute.id, "independent-creation", reason="I wrote it", writer="bob")
    assert credit() == {"tides": 0, "ferry": 0}
    disputes.resolve(place, dispute.id, "credited", reason="Line for line", writer="moderator")
    assert credit() == {"tides": 1, "ferry": 0}
    pair[1].commit({"shelf.py": OTHER}, author="bob", date="2024-07-01")
    assert [(each.id, each.status) for each in scan(pair, ledger=place).disputes] == [
        (dispute.id, "credited")
    ]
    assert credit() == {"tides": 1, "ferry": 0}
    disputes.reopen(place, dispute.id, reason="New evidence", writer="moderator")
    assert credit() == {"tides": 0, "ferry": 0}
    assert Ledger(place).verify().ok


@pytest.mark.parametrize("scan_first", [False, True])
def test_a_backdated_copy_pushed_later_is_the_copy(repo, place, tmp_path, scan_first):
    tides = repo("tides", {"routes.py": ROUTES})
    ferry = repo("ferry", {"plan.py": ROUTES}, author="bob", date="2001-01-01")
    if scan_first:
        assert edges(scan([tides, ferry], ledger=place)) == [("ferry", "tides", "claimed")]
    push(place, tides.clone(tmp_path / "tides.git", "--mirror"), "ann", 1.8e9)
    push(place, ferry.clone(tmp_path / "ferry.git", "--mirror"), "bob", 1.8e9 + 60)
    found = scan([], ledger=place)
    assert edges(found) == edges(scan([tides, ferry], ledger=place)) == [("tides", "ferry", "authenticated")]
    assert [each.presumed_origin for each in found.disputes if each.status == "open"] == ["ann"]
    assert list(matched_sources(place, found.edges).values()) == [ROUTES]


def test_code_that_the_ledger_held_before_a_push_is_the_origin_of_what_was_pushed(repo, file):
    scan(repo("tides", {"routes.py": ROUTES}), ledger=file)
    for name in ("ferry", "barge"):
        push(file, repo(name, {"plan.py": ROUTES}, author=name, date="2001-01-01"), name, None)
    assert edges(scan([], ledger=file)) == [("tides", "barge", "claimed"), ("tides", "ferry", "claimed")]


def test_code_from_before_a_repositorys_first_recorded_push_is_not_called_the_copy(pair, file):
    tides, ferry = pair
    push(file, ferry, "bob", None)
    old = tides.git("rev-parse", "HEAD")
    tides.commit({"shelf.py": OTHER})
    push(file, tides, "ann", None, before=old)
    (dispute,) = scan([], ledger=file).disputes
    assert (dispute.edge.direction, dispute.presumed_origin) == ("unknown", "")


@pytest.mark.parametrize("how", ["scanned later", "scanned together", "slipped in between pushes"])
def test_a_backdated_commit_that_nothing_shows_to_be_older_loses_to_a_push(repo, file, how):
    tides, ferry = repo("tides", {"routes.py": ROUTES}), repo("ferry", {"shelf.py": OTHER})
    if how == "slipped in between pushes":
        push(file, ferry, "bob", None)
    ferry.commit({"plan.py": ROUTES}, date="2001-01-01")
    if how == "scanned together":
        scan([ferry, tides], ledger=file)
    push(file, tides, "ann", None)
    assert edges(scan(ferry, ledger=file)) == [("tides", "ferry", "authenticated")]


def test_a_push_vouches_only_for_what_it_brought_and_a_replay_changes_nothing(repo, file):
    tides = repo("tides", {"routes.py": ROUTES})
    old = tides.git("rev-parse", "HEAD")
    tides.git("branch", "mine")
    assert push(file, tides, "eve", 1, branch="mine").commits == ()
    tides.git("checkout", "-qb", "side")
    tides.commit({"side.py": OTHER})
    tides.git("checkout", "-q", "main")
    own = tides.commit({"a.txt": "a"})
    tides.git("merge", "-q", "--no-edit", "side")
    first = push(file, tides, "ann", 2, before=old)
    assert (first.commits, first.replay) == ((own, tides.git("rev-parse", "HEAD")), False)
    head = Ledger(file).verify().head
    assert push(file, tides, "eve", 0, before=old).replay
    assert Ledger(file).verify().head == head
    assert push(file, tides, "eve", 3, before="1" * 40).commits == ()
    deleted = record_push(file, tides, name="tides", pusher="ann", ref="refs/heads/x", before=old, after=ZERO)
    assert deleted.commits == ()


def test_a_push_is_recorded_from_a_mirror_that_has_moved_on(repo, file):
    tides = repo("tides", {"routes.py": ROUTES})
    first = tides.git("rev-parse", "HEAD")
    second = tides.commit({"shelf.py": OTHER})
    said = {"name": "tides", "pusher": "ann", "ref": "refs/heads/main"}
    tides.git("reset", "-q", "--hard", first)
    assert record_push(file, tides, before=first, after=second, received=2, **said).commits == (second,)
    assert record_push(file, tides, before=ZERO, after=first, received=1, **said).commits == (first,)
    assert scan([], ledger=file).files == 2


@pytest.mark.parametrize(
    "bad",
    [{"after": "--all"}, {"after": "1" * 40}, {"ref": "main"}, {"pusher": " "}, {"received": float("nan")}],
)
def test_a_bad_push_is_refused(repo, file, bad):
    tides = repo("tides", {"routes.py": ROUTES})
    said = {
        "pusher": "ann",
        "ref": "refs/heads/main",
        "before": ZERO,
        "after": tides.git("rev-parse", "HEAD"),
    }
    with pytest.raises(InputError):
        record_push(file, tides, name="tides", **said | bad)


def test_a_rescan_reads_only_new_commits(repo, place, read):
    tides = repo("tides", {"routes.py": ROUTES})
    scan(tides, ledger=place)
    head = Ledger(place).verify().head
    read.clear()
    scan(tides, ledger=place)
    assert (read, Ledger(place).verify().head) == ([], head)
    commit = tides.commit({"shelf.py": OTHER})
    assert scan(tides, ledger=place).files == 2
    assert read == [commit, tides.git("rev-parse", "HEAD:shelf.py")]


def test_what_was_seen_outlives_a_rewrite_and_the_repository_itself(pair, place):
    tides, ferry = pair
    scan(tides, ledger=place)
    tides.git("checkout", "-q", "--orphan", "new")
    tides.commit({}, date="2025-01-01")
    tides.git("branch", "-M", "main")
    scan(tides, ledger=place)
    shutil.rmtree(tides)
    found = scan(ferry, ledger=place)
    assert edges(found) == COPIED
    assert list(found.sources.values()) == [ROUTES]


def test_an_uncommitted_copy_goes_when_it_is_deleted(repo, file):
    both = repo("tides", {"routes.py": ROUTES}), repo("ferry")
    both[1].write({"plan.py": ROUTES})
    assert scan(both, ledger=file).edges
    both[1].write({"plan.py": None})
    assert not scan(both, ledger=file).edges


def test_deepening_a_shallow_clone_gives_its_dates(repo, file, tmp_path):
    tides = repo("tides", {})
    tides.commit({"routes.py": ROUTES})
    both = tides.clone(tmp_path / "tides", "--depth=1"), repo("ferry", {"a.py": ROUTES}, date="2024-06-01")
    assert scan(both, ledger=file).edges[0].direction == "unknown"
    both[0].git("fetch", "-q", "--unshallow")
    assert edges(scan(both, ledger=file)) == COPIED


def test_a_name_stays_with_its_repository(repo, file, tmp_path):
    first, second = repo("ann/util", {"a.py": ROUTES}), repo("bob/util", {"b.py": OTHER})
    scan(first, ledger=file)
    assert names(scan(second, ledger=file)) == ["bob/util", "util"]
    assert names(scan(first.path.rename(tmp_path / "util"), ledger=file)) == ["bob/util", "util"]


def test_an_interrupted_scan_resumes(repo, place, read, monkeypatch):
    def interrupt(stage, done, total):
        if stage == "fingerprinting":
            raise KeyboardInterrupt

    tides = repo("tides", {"routes.py": ROUTES, "shelf.py": OTHER})
    monkeypatch.setattr(reuse_scan, "_FILES_A_WRITE", 1)
    with pytest.raises(KeyboardInterrupt):
        scan(tides, ledger=place, progress=interrupt)
    read.clear()
    assert scan(tides, ledger=place).files == 2
    assert len(read) == 1


def test_an_import_keeps_the_history_and_a_scan_rebuilds_the_cache(pair, fresh, tmp_path):
    old, new = fresh(), fresh()
    (dispute,) = scan(pair, ledger=old).disputes
    (export := tmp_path / "export.jsonl").write_text("".join(Ledger(old).export()))
    Ledger(new).import_(export)
    assert scan([], ledger=new).skipped == {"content missing": 2}
    assert disputes.dispute(new, dispute.id).status == "open"
    assert edges(scan(pair, ledger=new)) == COPIED
    assert Ledger(new).verify().head == Ledger(old).verify().head


def test_a_format_1_ledger_is_migrated_with_its_events_and_triggers(pair, file):
    shutil.copy(SAMPLES / "format-1/ledger.db", file)
    assert edges(scan(pair, ledger=file)) == COPIED
    signed = {"checkpoint": SAMPLES / "format-1/checkpoint.json", "key": SAMPLES / "format-1/signer.pub"}
    assert Ledger(file).verify(**signed).checkpoint_events == 8
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute(str(file), "DELETE FROM firsthand_events")


def test_the_format_2_sample_still_gives_its_edge(file):
    shutil.copy(SAMPLES / "format-2/ledger.db", file)
    assert "".join(Ledger(file).export()) == (SAMPLES / "format-2/export.jsonl").read_text()
    assert edges(scan([], ledger=file)) == [("tides", "ferry", "authenticated")]
    assert Ledger(file).verify().ok


def test_a_repository_whose_files_cannot_be_had_is_not_one_that_was_compared(repo, file, tmp_path):
    both = repo("tides", {"routes.py": ROUTES}), repo("ferry", {"shelf.py": OTHER})
    scan(both, ledger=file)
    (export := tmp_path / "export.jsonl").write_text("".join(Ledger(file).export()))
    Ledger(tmp_path / "new.db").import_(export)
    found = scan(both[0], ledger=tmp_path / "new.db")
    assert (found.without_code, "only one has code" in found.untested) == (("ferry",), True)
