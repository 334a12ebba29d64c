import base64
import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from firsthand import reuse
from firsthand.bundle.result import replay_attestation
from firsthand.bundle.run import verify
from firsthand.cli import main
from firsthand.commands.reuse.first_seen import RepositoryRecord
from firsthand.commands.reuse.identities import Identities
from firsthand.commands.reuse.model import Direction
from firsthand.commands.reuse.run import disputes as api
from firsthand.commands.reuse.run import people
from firsthand.errors import InputError, NotAllowedError, NotFoundError
from firsthand.files.signing import generate_key
from firsthand.ledger.accounts import add_account
from firsthand.ledger.verbs import Ledger
from tests.reuse.scanned import ROUTES
from tests.reuse.test_disputes import copy, scan

AUTHORS = {"lib": "Ann Lee <ann@home.example>", "app": "Bo Ek <bo@work.example>"}
SPANS = runpy.run_path(Path(__file__).parents[2] / "examples/reuse/build_repositories.py")["SPANS"]
NO_OWNERS = {"lib": "", "app": ""}


@pytest.fixture
def db(tmp_path):
    for name, role in {"mod": "moderator", "owl": "moderator", "guest": "contributor"}.items():
        add_account(tmp_path / "case.db", name, role)
    return tmp_path / "case.db"


@pytest.fixture
def id(db):
    return scan(db, copy(known=Direction.CLAIMED, who=AUTHORS), owners=NO_OWNERS)[0].id


@pytest.mark.parametrize(
    ("names", "same"),
    [
        (["root <a@x.example>", "root <b@x.example>"], False),
        (["root <a@x.example>", "root <b@x.example>", "root"], False),
        (["Ann <a@x.example>", "A. Lee <A@X.example>"], True),
        (["Ann <you@example.com>", "Bo <you@example.com>"], False),
        (["Ann <root@localhost>", "Bo <root@localhost>"], False),
        (["Ann Lee <7+alee@users.noreply.github.com>", "ALee"], True),
        (["Ann Lee <7-alee@users.noreply.gitlab.com>", "alee"], True),
        (["ann <a@x.example>", "ann"], True),
    ],
)
def test_the_address_tells_people_apart(names, same):
    first, second = map(Identities({}, names).person, names[:2])
    assert (first == second, first.name == second.name) == (same, same)


def test_a_link_moves_the_rights_and_the_credit_and_unlinking_moves_them_back(db, id, capsys):
    def run(*arguments):
        return main(["account", *arguments, "--ledger", str(db)])

    def accounts():
        return {each.name: each.linked for each in api.credit(db).accounts}

    assert run("link", "OWL", "Bo@Work.example", "B. Ek", "--reason", "told me", "--as", "mod") == 0
    assert (accounts(), people.unlinked_authors(db)) == ({"Ann Lee": False, "owl": True}, [AUTHORS["lib"]])
    for name in ("owl", "b. ek"):
        with pytest.raises(NotAllowedError, match="party"):
            api.resolve(db, id, "dismissed", reason="r", writer=name)
    assert api.answer(db, id, "licence-grant", reason="r", writer="owl").respondents == ("owl",)
    capsys.readouterr()
    run("list")
    assert "Bo@Work.example" in capsys.readouterr().out
    assert run("unlink", "owl", "bo@work.example", "--reason", "wrong", "--as", "mod") == 0
    assert accounts() == {"Ann Lee": False, "Bo Ek": False}
    assert Ledger(db).verify().ok


@pytest.mark.parametrize(
    ("verb", "name", "alias", "reason", "writer", "error"),
    [
        (people.link, "mod", "bo@work.example", "r", "mod", InputError),
        (people.link, "mod", "guest", "r", "mod", InputError),
        (people.link, "mod", "Cy", " ", "mod", InputError),
        (people.link, "mod", "<>", "r", "mod", InputError),
        (people.link, "nobody", "Cy", "r", "mod", NotFoundError),
        (people.link, "guest", "Cy", "r", "guest", NotAllowedError),
        (people.unlink, "owl", "bo@work.example", "r", "Owl", NotAllowedError),
        (people.unlink, "guest", "bo@work.example", "r", "mod", InputError),
    ],
)
def test_a_refused_link_writes_nothing(db, verb, name, alias, reason, writer, error):
    head = people.link(db, "owl", [AUTHORS["app"]], reason="r", writer="mod").head
    with pytest.raises(InputError) as raised:
        verb(db, name, [alias], reason=reason, writer=writer)
    assert (raised.type, Ledger(db).verify().head) == (error, head)


def test_a_contributor_does_not_resolve_from_python_either(db, id):
    with pytest.raises(NotAllowedError, match="takes a moderator"):
        api.resolve(db, id, "dismissed", reason="r", writer="Guest")


def test_a_moderator_who_turns_out_to_be_a_party_is_noted_and_the_attestation_holds_the_links(
    db, id, tmp_path
):
    people.link(db, "guest", ["ann@home.example", "other@home.example"], reason="r", writer="mod")
    api.resolve(db, id, "dismissed", reason="r", writer="owl")
    people.link(db, "owl", ["Bo Ek"], reason="r", writer="mod")
    assert "found to be a party" in api.dispute(db, id).review
    generate_key(tmp_path / "host")
    envelope = api.attest(db, id, key=tmp_path / "host")
    assert verify(envelope, keys=tmp_path / "host.pub").passed
    events = json.loads(base64.b64decode(envelope["payload"]))["events"]
    assert {each["payload"]["account"] for each in events if each["kind"] == "identity"} == {"guest"}


@pytest.mark.parametrize("login", ["bek", "bo.ek", "Ek-Bo", "bo", "annl", "alee2"])
def test_a_login_like_an_unlinked_party_may_not_resolve_until_that_party_is_linked(db, id, login):
    with pytest.raises(NotAllowedError, match="linked to no account"):
        api.resolve(db, id, "dismissed", reason="r", writer=login)
    people.link(db, "guest", ["Bo Ek", "Ann Lee"], reason="r", writer="mod")
    assert api.resolve(db, id, "dismissed", reason="r", writer=login).status == "dismissed"


def test_an_attestation_names_the_parties_who_cannot_be_told_from_its_moderator(db, id, tmp_path):
    api.resolve(db, id, "dismissed", reason="r", writer="owl")
    generate_key(tmp_path / "host")
    stated = json.loads(base64.b64decode(api.attest(db, id, key=tmp_path / "host")["payload"]))
    assert AUTHORS["app"] in repr(replay_attestation(stated, "a.json")[0])


def test_new_evidence_makes_a_form_stale(db, id):
    read = api.dispute(db, id)
    scan(db, replace(read.edge, reason="more"), owners=NO_OWNERS)
    with pytest.raises(InputError, match="a scan updated it"):
        api.resolve(db, id, "dismissed", reason="r", writer="mod", version=read.version)


def test_a_commit_that_was_recorded_without_its_address_is_read_again():
    assert RepositoryRecord("lib", commits={"c1": {"author": "ann", "shallow": False}}).lacks("c1", False)


def test_a_clone_answers_only_for_what_it_added(repo, tmp_path):
    ledger = tmp_path / "host.db"
    tides = repo("tides", {"routes.py": ROUTES, "shelf.py": SPANS})
    ferry = repo("ferry", {"plan.py": ROUTES}, author="bob", date="2024-06-01")
    (settled,) = reuse.scan([tides, ferry], ledger=ledger).disputes
    api.resolve(ledger, settled.id, "dismissed", reason="r", writer="mod")
    clone = ferry.clone(tmp_path / "barge")
    clone.commit({"more.py": SPANS}, author="cy", date="2024-07-01")
    for _ in range(2):
        found = reuse.scan(clone, ledger=ledger).disputes
        assert [
            (d.consumer, d.status, d.review, [m.consumer_path for m in d.edge.matches]) for d in found
        ] == [
            ("barge", "open", "", ["more.py"]),
            ("ferry", "dismissed", "", ["plan.py"]),
        ]
