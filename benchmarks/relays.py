"""Whether `grade` finds the origins of real news stories: `python -m benchmarks.relays [--stories]`.

The articles have no dates, addresses or outlet names, and their origins are model-labelled.
"""

import gzip
import json
import sys
from collections import defaultdict
from itertools import combinations

import firsthand
from benchmarks.measure import DATA, table


def stories():
    """By claim, the articles for it whose origin is known."""
    found = defaultdict(list)
    with gzip.open(DATA / "relays" / "relays.jsonl.gz", "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["stance"] == "for" and row["origin"] != "unclear":
                found[row["claim"]].append(row)
    return found


def graded(by_claim, **options):
    rows = [
        {name: row[name] for name in ("id", "claim", "content")} for each in by_claim.values() for row in each
    ]
    return firsthand.grade(rows, **options).claims


def score(by_claim, claims):
    one, several, together, apart = [], [], [], []
    for claim in claims:
        rows = by_claim[claim.claim]
        first = {member: origin.first for origin in claim.origins for member in origin.members}
        if len({row["origin"] for row in rows}) == 1:
            one.append(claim.paths == 1)
        else:
            several.append(claim.paths > 1)
        for a, b in combinations(rows, 2):
            joined = first.get(a["id"], a["id"]) == first.get(b["id"], b["id"])
            (together if a["origin"] == b["origin"] else apart).append(joined)
    return {
        "one": sum(one),
        "of_one": len(one),
        "several": sum(several),
        "of_several": len(several),
        "paths": sum(claim.paths for claim in claims),
        "origins": sum(len({row["origin"] for row in rows}) for rows in by_claim.values()),
        "together": sum(together) / len(together),
        "apart": 1 - sum(apart) / len(apart),
    }


def main():
    by_claim = stories()
    settings = {"version 1": {"rule_version": 1}, "no model": {"ignore": ["rewrite"]}, "default": {}}
    results = {name: graded(by_claim, **options) for name, options in settings.items()}
    line = "{one} of {of_one}|{several} of {of_several}|{paths} for {origins}|{together:.1%}|{apart:.1%}"
    table(
        "Real news stories",
        [
            "`origins`",
            "one origin, graded 1",
            "several, graded 2 or more",
            "paths",
            "pairs together",
            "pairs apart",
        ],
        [[name, *line.format(**score(by_claim, claims)).split("|")] for name, claims in results.items()],
    )
    for claim in results["default"] if "--stories" in sys.argv else ():
        label = {row["id"]: row["origin"] for row in by_claim[claim.claim]}
        print(f"\n{claim.paths} for {len(set(label.values()))}: {claim.claim}")
        for origin in claim.origins:
            print(" ", origin.basis, origin.source, origin.via, [label[member] for member in origin.members])


if __name__ == "__main__":
    main()
