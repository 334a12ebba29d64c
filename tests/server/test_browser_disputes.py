"""People and their disputes, in real Chromium."""

import runpy
from dataclasses import replace

import pytest

from firsthand import reuse
from firsthand.cli import main
from firsthand.commands.reuse.report.html import scan_html
from firsthand.commands.reuse.run.disputes import record_edges
from tests.reuse.conftest import Repo
from tests.server.browsing import EXAMPLES, PHONE, browser, expect, fits, site, visit  # noqa: F401

# ruff: noqa: F811
CODE = runpy.run_path(EXAMPLES / "reuse" / "build_repositories.py")["SPANS"]


@pytest.fixture
def copied(site, tmp_path):
    """Records a copy between two new repositories, found apart from every other test's."""

    def make(name, first, later, code=CODE):
        for side, (author, email), date in (("lib", first, "2024-01-01"), ("app", later, "2024-06-01")):
            repo = Repo(tmp_path / f"{name}-{side}")
            repo.path.mkdir()
            repo.git("init", "-q", "-b", "main")
            repo.commit({f"{side}.py": code}, author=author, email=email, date=date)
        found = reuse.scan(sorted(tmp_path.glob(f"{name}-*")))
        return record_edges(site.ledger, found.repositories, found.edges, "host")[0].id

    return make


ANN, BO = ("Ann Lee", "ann@home.example"), ("Bo Ek", "bo@work.example")


def test_an_author_with_a_no_reply_address_answers_and_is_told_not_to_resolve(visit, site, copied):
    id = copied("reply", ANN, ("Jane Doe", "12+jdoe@users.noreply.github.com"))
    site.account("jdoe", "moderator")
    page = visit("jdoe", f"/disputes/{id}", viewport=PHONE)
    expect(page.get_by_role("note")).to_contain_text("You are a party")
    expect(page.locator("#people")).to_have_text("reply-lib: Ann Lee unlinkedreply-app: jdoe")
    assert fits(page)
    page.get_by_label("Licence grant").check()
    page.get_by_label("Reason").fill("It is MIT.")
    page.get_by_role("button", name="Send the answer").click()
    expect(page.locator(".said")).to_have_text("It is MIT.")
    decision = {"outcome": "dismissed", "reason": "Mine."}
    assert site.client("jdoe").post(f"/api/disputes/{id}/resolve", json=decision).status_code == 403


def test_a_moderator_links_an_author_who_can_then_answer_and_unlinks_them(visit, site, copied):
    id = copied("link", ANN, ("Cy Tam", "cy@work.example"))
    site.account("ctam")
    party = site.client("ctam")
    answer = {"ground": "licence-grant", "reason": "MIT"}
    assert "ctam" not in party.get("/api/credit").text
    page = visit("moderator", "/people", viewport=PHONE)
    page.get_by_role("link", name="Link Cy Tam").click()
    page.get_by_role("combobox").select_option("ctam")
    page.get_by_label("Reason").fill("Cy showed me the mailbox.")
    page.get_by_role("button", name="Link to the account").click()
    expect(page.get_by_text("Cy showed me the mailbox.")).to_be_visible()
    assert fits(page)
    assert "ctam" in party.get("/api/credit").text
    assert party.post(f"/api/disputes/{id}/answer", json=answer).status_code == 200
    page.get_by_text("Unlink cy@work.example").click()
    page.get_by_label("Why unlink it?").fill("It was another Cy.")
    page.get_by_role("button", name="Unlink").click()
    expect(page.get_by_role("link", name="Link Cy Tam")).to_be_visible()
    assert party.post(f"/api/disputes/{id}/answer", json=answer).status_code == 403
    again = {"account": "ctam", "aliases": ["Cy Tam"], "reason": "By name."}
    assert site.client("moderator").post("/api/people/link", json=again).json()["ids"] == {
        "linked": ["Cy Tam"]
    }
    assert "Cy Tam <cy@work.example>" not in party.get("/api/people").json()["unlinked"]


def test_two_roots_are_two_people_and_two_names_with_one_address_are_one(visit, copied):
    two = copied("root", ("root", "a@one.example"), ("root", "b@two.example"))
    one = copied("same", ("Di Ray", "di@home.example"), ("dray", "di@home.example"))
    page = visit("reader", f"/disputes/{two}", viewport=PHONE)
    expect(page.locator("main")).not_to_contain_text("own work")
    page.goto(f"/disputes/{one}")
    expect(page.locator("main")).to_contain_text("own work")
    page.goto("/reputation")
    expect(page.get_by_role("heading", name="root <")).to_have_count(2)
    expect(page.locator("li.card", has_text="same-lib → same-app")).to_contain_text("own work")
    expect(page.get_by_role("heading", name="dray")).to_have_count(0)
    assert fits(page)


def test_the_repository_credited_against_the_scan_is_shown_as_the_origin(visit, site, copied, tmp_path):
    id = copied("turn", ANN, BO)
    page = visit("moderator", f"/disputes/{id}", viewport=PHONE)
    page.get_by_role("radio", name="Credited").check()
    page.get_by_role("combobox").select_option("turn-app")
    page.get_by_label("Reason").fill("The commit is backdated.")
    page.get_by_role("button", name="Resolve the dispute").click()
    expect(page.locator("h1")).to_have_text("turn-app → turn-lib")
    expect(page.locator("dt:text('Credited origin') + dd")).to_have_text("Bo Ek")
    expect(page.locator(".code th").first).to_contain_text("turn-app")
    page.goto("/disputes")
    expect(page.get_by_role("link", name="turn-app → turn-lib")).to_be_visible()

    found = replace(reuse.scan(sorted(tmp_path.glob("turn-*"))), disputes=(reuse.dispute(site.ledger, id),))
    page.goto("about:blank")
    page.set_content("".join(scan_html(found)))
    expect(page.locator("article h3")).to_contain_text("turn-app → turn-lib")
    for width in (320, 360, 390):
        page.set_viewport_size({"width": width, "height": 740})
        assert fits(page), width


def test_a_new_token_keeps_the_role(visit, site, capsys):
    site.account("renewed", "moderator")
    assert main(["account", "add", "renewed", "--replace", "--ledger", site.ledger]) == 0
    site.tokens["renewed"] = capsys.readouterr().out.strip()
    expect(visit("renewed").locator("header .role")).to_contain_text("moderator")


def test_a_form_sent_twice_counts_once_and_a_stale_one_is_refused(visit, site):
    id = site.open_dispute("first", "later")
    page = visit("moderator", f"/disputes/{id}")
    page.get_by_role("radio", name="Dismissed").check()
    page.get_by_label("Reason").fill("An idiom.")
    form = page.locator("main form").evaluate("form => Object.fromEntries(new FormData(form))")
    assert site.client("moderator").post(f"/disputes/{id}/resolve", data=form).status_code == 303
    page.get_by_role("button", name="Resolve the dispute").click()
    expect(page.locator("#status")).to_have_text("dismissed")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert len(reuse.dispute(site.ledger, id).history) == 2

    reuse.reopen(site.ledger, id, reason="New facts.", writer="other")
    reuse.resolve(site.ledger, id, "credited", reason="The same bug.", writer="other")
    page.get_by_label("Reason").fill("I was hasty.")
    page.get_by_role("button", name="Reopen the dispute").click()
    expect(page.get_by_role("alert")).to_contain_text("has changed since you read it: other resolved it")
    expect(page.locator("#status")).to_have_text("credited")
    expect(page.get_by_label("Reason")).to_have_value("I was hasty.")


def test_a_second_clone_opens_no_dispute_and_a_long_passage_can_be_read_whole(visit, site, tmp_path):
    long = CODE.replace("    gaps, cursor =", "\n" * 450 + "    gaps, cursor =")
    for name, author, date in (("tides", "eve", "2023-01-01"), ("ferry", "fay", "2023-06-01")):
        (repo := Repo(tmp_path / name)).path.mkdir()
        repo.git("init", "-q", "-b", "main")
        repo.commit({f"{name}.py": long}, author=author, date=date)
    (dispute,) = reuse.scan([tmp_path / "tides", repo], ledger=site.ledger).disputes
    reuse.resolve(site.ledger, dispute.id, "credited", reason="The same.", writer="moderator")
    page = visit("reader", f"/disputes/{dispute.id}")
    expect(page.locator("main")).not_to_contain_text("return sorted(gaps")
    page.get_by_role("link", name="Show all that ferry.py shares").click()
    expect(page.locator("main")).to_contain_text("return sorted(gaps")

    page.goto("/disputes")
    before = page.locator("main").inner_text()
    clones = [Repo(tmp_path / name).clone(tmp_path / f"a-{name}") for name in ("tides", "ferry")]
    assert reuse.scan(clones, ledger=site.ledger, fail_on=["copy"]).gate == "pass"
    page.reload()
    assert page.locator("main").inner_text() == before


def test_a_moderator_named_like_an_unlinked_party_is_told_why_there_is_no_form(visit, site, copied):
    id = copied("like", ANN, ("Flo Kerr", "fk@work.example"))
    site.account("fkerr", "moderator")
    page = visit("fkerr", f"/disputes/{id}")
    expect(page.get_by_role("note")).to_contain_text("Your name is like that of Flo Kerr")
    expect(page.get_by_role("button", name="Resolve the dispute")).to_have_count(0)
