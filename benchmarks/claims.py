"""Whether `--about` and `--find-claims` sort a pile of real news: `python -m benchmarks.claims`.

Thresholds were chosen on every other story, in alphabetical order. The stances are model-labelled.
"""

import gzip
import json
from collections import Counter
from math import comb

import firsthand
from benchmarks.measure import COST, DATA, FIRSTHAND, run, table


def read(name):
    with gzip.open(DATA / "relays" / name, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def adjusted_rand(a, b):
    def pairs(labels):
        return sum(comb(size, 2) for size in Counter(labels).values())

    expected = pairs(a) * pairs(b) / comb(len(a), 2)
    return (pairs(zip(a, b, strict=True)) - expected) / ((pairs(a) + pairs(b)) / 2 - expected)


def halves(names):
    names = sorted(set(names))
    return {"tuned on": names[::2], "the other half": names[1::2], "all": names}


def selection(pile, **options):
    rows = [{"id": row["id"], "content": row["content"]} for row in pile]
    return firsthand.grade(rows, ignore=["rewrite"], **options).selection


def about(pile, relays, select=selection):
    by_id = {row["id"]: row for row in pile}
    claims = {row["id"].rsplit("-", 1)[0]: row["claim"] for row in relays}
    labels = {(row["claim"], row["content"]): row["stance"] for row in relays}
    placed = {story: select(pile, about=claim).placed for story, claim in claims.items()}
    lines = []
    for half, stories in halves(claims).items():
        right = [by_id[each.item]["story"] == story for story in stories for each in placed[story]]
        wanted = sum(row["story"] in stories for row in pile)
        lines.append([half, f"{sum(right) / len(right):.3f}", f"{sum(right) / wanted:.3f}"])
    table("`--about`", ["stories", "precision", "recall"], lines)
    said = Counter(
        (labels.get((each.claim, by_id[each.item]["content"])), each.stance)
        for found in placed.values()
        for each in found
    )
    stances = ("for", "against", "unknown")
    lines = [[label, *(str(said[label, each]) for each in stances)] for label in ("for", "against", "off")]
    table("Stance", ["label", *stances], lines)


def find_claims(pile, select=selection):
    claim = {each.item: each.claim for each in select(pile, find_claims=True).placed}
    lines = []
    for half, stories in halves(row["story"] for row in pile).items():
        pairs = [(row["story"], claim.get(row["id"], row["id"])) for row in pile if row["story"] in stories]
        lines.append([half, f"{adjusted_rand(*zip(*pairs, strict=True)):.3f}"])
    table("`--find-claims`", ["stories", "ARI"], lines)


def speed():
    """Whole commands, before this process holds a model. The first run fills the caches."""
    grade = [FIRSTHAND, "grade", DATA / "posts" / "posts.jsonl.gz"]
    flags = (["--about", "Agents lose their memory when their context is compressed"], ["--find-claims"])
    run([*grade, *flags[0]])
    table("The real posts", ["flag", *COST], ([f"`{each[0]}`", *run(grade + each).cells()] for each in flags))


def main():
    speed()
    pile = read("pile.jsonl.gz")
    about(pile, read("relays.jsonl.gz"))
    find_claims(pile)


if __name__ == "__main__":
    main()
